"""What the store raises."""

from typing import Any

import redis


class StoreError(Exception):
    """A failure with a one-line message for the operator."""


class Refused(StoreError):
    """A script said no, and changed nothing but a count of attempts. A retry would not help."""

    def __init__(self, reason: str, detail: Any = None) -> None:
        super().__init__(f"the store refused: {reason}")
        self.reason = reason
        self.detail = detail


class Unavailable(StoreError):
    """There was no usable answer. The request may or may not have been carried out."""


class Unusable(Unavailable):
    """Redis answers, but to use it could lose what players were shown. `reason` is one of REASONS."""

    REASONS = (
        "no_world",
        "other_world",
        "other_format",
        "gone_back",
        "not_durable",
        "no_replica",
        "slot_moving",
    )

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(message)
        self.reason = reason


class SlotMoving(redis.ConnectionError):
    """Some of the world's keys are on another node of the cluster."""


class Damaged(Unavailable):
    """A script met a key that it cannot use, or another script's unfinished writes."""

    def __init__(self, kind: str, key: bytes, message: str) -> None:
        super().__init__(message)
        self.kind = kind
        self.key = key


class DamagedRecord(StoreError):
    """Something that a whole game rests on fails its checksum."""
