"""What the store raises."""


class StoreError(Exception):
    """A failure with a one-line message for the operator."""
