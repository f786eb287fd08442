"""What the client raises."""

from protocol.cli import CommandError


class ClientError(CommandError):
    """A problem that the player can mend, in one line."""


class PasswordNeeded(ClientError):
    """The right password would mend it."""
