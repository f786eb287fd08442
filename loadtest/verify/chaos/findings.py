"""What a fault run can find wrong."""

from typing import Literal, NamedTuple

Harm = Literal["lost", "duplicated", "unsound", "unrecovered", "crash"]


class Finding(NamedTuple):
    harm: Harm
    text: str
