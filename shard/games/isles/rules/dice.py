"""Chance, as a keyed hash of the match's seed: no number of rolls gives the seed or the next roll away."""

from collections.abc import Iterable, Sequence
from hashlib import blake2b
from typing import TypeVar

T = TypeVar("T")
DIE_FACES = 6


class Dice:
    def __init__(self, seed: bytes, purpose: str) -> None:
        self._hash = blake2b(purpose.encode(), key=seed, digest_size=8)

    def below(self, limit: int) -> int:
        self._hash.update(b"\0")
        return int.from_bytes(self._hash.digest()) % limit

    def die(self) -> int:
        return 1 + self.below(DIE_FACES)

    def chance(self, percent: int) -> bool:
        return percent > 0 and self.below(100) < percent

    def pick(self, choices: Sequence[T]) -> T:
        return choices[self.below(len(choices))]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        return sorted(items, key=lambda _: self.below(2**32))
