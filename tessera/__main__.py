"""Starts the command line."""

import signal


def main() -> None:
    # The imports take a while, and a Ctrl-C among them should not print a traceback.
    handler = signal.signal(signal.SIGINT, signal.SIG_DFL)
    from tessera import cli

    signal.signal(signal.SIGINT, handler)
    cli.main()


if __name__ == "__main__":
    main()
