"""Its last importers are on their way to protocol.cli."""

from protocol.cli import CommandError as CommandError
