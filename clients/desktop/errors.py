"""What the client raises."""


class ClientError(Exception):
    """A problem that the player can mend, in one line."""


class PasswordNeeded(ClientError):
    """The right password would mend it."""
