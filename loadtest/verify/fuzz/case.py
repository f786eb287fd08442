"""One case: a target's run from a fresh start, with its own dice and a tape of its inputs.

Each input is written to the tape before it is used, so a case that aborts the process can be replayed.
"""

from collections import Counter, deque
from pathlib import Path
from random import Random
from typing import BinaryIO, NamedTuple

import msgpack

from loadtest.errors import LoadError
from loadtest.verify.fuzz.mutation import mutated

MAX_TAPE_BYTES = 64 << 20


class Label(NamedTuple):
    target: str
    seed: int
    number: int

    def __str__(self) -> str:
        return f"target {self.target}, seed {self.seed}, case {self.number}"


class Case:
    def __init__(
        self, label: Label, tape: BinaryIO | None = None, replayed: list[bytes] | None = None
    ) -> None:
        self.label = label
        self.random = Random(f"{label}")
        self.counts = Counter[str]()
        """The inputs, and what became of them."""
        # Dice of their own, so that a replay, which makes no mutations, rolls the others as before.
        self._mutation_dice = Random(f"mutations of {label}")
        self._tape = tape
        self._replayed = None if replayed is None else deque(replayed)
        self._record(label)

    def mutate(self, data: bytes) -> bytes:
        self.counts["inputs"] += 1
        if self._replayed is not None:
            return self._replayed.popleft() if self._replayed else data
        self._record(data := mutated(data, self._mutation_dice))
        return data

    def _record(self, item: object) -> None:
        if self._tape is not None:
            self._tape.write(msgpack.packb(item))
            self._tape.flush()


def read_tape(path: Path) -> tuple[Label, list[bytes]]:
    try:
        with path.open("rb") as tape:
            items = list(msgpack.Unpacker(tape, max_buffer_size=MAX_TAPE_BYTES))
    except OSError as error:
        raise LoadError(f"cannot read {path}: {error.strerror}") from error
    except (ValueError, msgpack.UnpackException):
        items = []
    match items:
        case [[str(target), int(seed), int(number)], *inputs] if all(type(each) is bytes for each in inputs):
            return Label(target, seed, number), inputs
    raise LoadError(f"{path} is no saved finding")
