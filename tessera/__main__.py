"""Starts the command line."""

from protocol.common.startup import start


def main() -> None:
    start("tessera.cli")


if __name__ == "__main__":
    main()
