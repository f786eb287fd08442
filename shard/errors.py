"""What a game raises before it is played."""


class SetupError(ValueError):
    """Its settings or content cannot be used. The message is one line, for the operator."""
