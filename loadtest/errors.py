"""What load runs raise."""

from protocol.common.cli import CommandError


class LoadError(CommandError):
    """A run that could not be made, told in one clear line."""


class InvalidRun(LoadError):
    """A run whose results would mislead, since the world did not do all the work."""

    def __init__(self, reason: str) -> None:
        super().__init__(f"the run does not count: {reason}")


class Violation(Exception):
    """The world has broken one of its guarantees."""
