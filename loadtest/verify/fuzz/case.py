"""One case: a target's run from a fresh start, with its own random numbers and a tape of its inputs.

Each input is written to the tape before it is used, so a case that aborts the process can be replayed.
"""

from collections import Counter, deque
from pathlib import Path
from random import Random
from typing import BinaryIO, NamedTuple

import msgpack

from loadtest.errors import LoadError
from loadtest.limits import MAX_TAPE_BYTES
from loadtest.verify.fuzz.mutation import mutated


class CaseId(NamedTuple):
    target: str
    seed: int
    number: int

    def __str__(self) -> str:
        return f"target {self.target}, seed {self.seed}, case {self.number}"


class FuzzCase:
    def __init__(
        self, case_id: CaseId, tape: BinaryIO | None = None, replayed: list[bytes] | None = None
    ) -> None:
        self.case_id = case_id
        self.random = Random(f"{case_id}")
        self.counts = Counter[str]()
        """The inputs, and what became of them."""
        # A generator of their own, so that a replay, which makes no mutations, draws the others as before.
        self._mutation_random = Random(f"mutations of {case_id}")
        self._tape = tape
        self._replayed = None if replayed is None else deque(replayed)
        self._record(case_id)

    def mutate(self, data: bytes) -> bytes:
        self.counts["inputs"] += 1
        if self._replayed is not None:
            return self._replayed.popleft() if self._replayed else data
        self._record(data := mutated(data, self._mutation_random))
        return data

    def _record(self, item: object) -> None:
        if self._tape is not None:
            self._tape.write(msgpack.packb(item))
            self._tape.flush()


def read_tape(path: Path) -> tuple[CaseId, list[bytes]]:
    try:
        with path.open("rb") as tape:
            items = list(msgpack.Unpacker(tape, max_buffer_size=MAX_TAPE_BYTES))
    except OSError as error:
        raise LoadError(f"cannot read {path}: {error.strerror}") from error
    except (ValueError, msgpack.UnpackException):
        items = []
    match items:
        case [[str(target), int(seed), int(number)], *inputs] if all(type(each) is bytes for each in inputs):
            return CaseId(target, seed, number), inputs
    raise LoadError(f"{path} is no saved finding")
