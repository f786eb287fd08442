"""Starts `tessera-play`."""

from protocol.common.startup import start


def main() -> None:
    start("clients.desktop.cli")


if __name__ == "__main__":
    main()
