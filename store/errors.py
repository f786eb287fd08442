"""What the store raises."""

from typing import Any


class StoreError(Exception):
    """A failure with a one-line message for the operator."""


class Refused(StoreError):
    """A script said no, and changed nothing but a count of attempts. Asking again would not help."""

    def __init__(self, reason: str, detail: Any = None) -> None:
        super().__init__(f"the store refused: {reason}")
        self.reason = reason
        self.detail = detail


class Unavailable(StoreError):
    """There was no usable answer. The request may or may not have been carried out."""
