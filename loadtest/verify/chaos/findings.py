"""What a fault run can find wrong."""

from typing import Literal, NamedTuple

FindingKind = Literal["lost", "duplicated", "unsound", "unrecovered", "crash"]


class Finding(NamedTuple):
    kind: FindingKind
    text: str
