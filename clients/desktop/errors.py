"""What the client raises."""

from protocol.common.cli import CommandError


class ClientError(CommandError):
    """A problem that the player can fix, in one line."""


class PasswordNeeded(ClientError):
    """The right password would fix it."""
