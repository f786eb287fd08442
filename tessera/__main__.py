"""Starts the command line."""

import gc
import os
import signal


def main() -> None:
    # Nothing here multiplies matrices of floats, and numpy's idle threads would spin at every start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # The imports take a while, and a Ctrl-C among them should not print a traceback.
    handler = signal.signal(signal.SIGINT, signal.SIG_DFL)
    # What they make lives until the end, so searching it for garbage would only slow the start and the exit.
    gc.disable()
    from tessera import cli

    gc.freeze()
    gc.enable()
    signal.signal(signal.SIGINT, handler)
    cli.main()


if __name__ == "__main__":
    main()
