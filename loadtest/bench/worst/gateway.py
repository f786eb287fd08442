"""The costliest text that a gateway examines on its loop, before the store has counted the attempt."""

import time
from collections.abc import Callable, Iterator
from functools import partial

from gateway.auth.passwords import prepare
from loadtest.bench.worst.cost_meter import Cost, WorstCase
from protocol.limits import MAX_CLIENT_FRAME_BYTES, MAX_NAME_CHARACTERS
from protocol.name_rule import accept_name
from protocol.names import key_of_name, lookalike_key

# Each of these is allowed only beside certain others, so checking one reads the whole text.
DIGIT, DOT = "\u0660", "\u30fb"


def _sign_up(name: str) -> None:
    if accepted := accept_name(name):
        key_of_name(accepted)
        lookalike_key(accepted)


def _time(examine: Callable[[str], object], *texts: str) -> Iterator[Cost]:
    def cpu_s(text: str) -> float:
        started_s = time.thread_time()
        examine(text)
        return time.thread_time() - started_s

    while True:
        yield Cost(max(map(cpu_s, texts)))


def _costly_texts(lengths: range) -> list[str]:
    texts = (
        text
        for length in lengths
        for text in ("\u0627" + DIGIT * (length - 1), DOT * (length - 1) + "\u30a2", "\ud7a3" * length)
    )
    return [text for text in texts if len(text.encode()) < MAX_CLIENT_FRAME_BYTES]


_TEXTS = _costly_texts(range(MAX_NAME_CHARACTERS, MAX_CLIENT_FRAME_BYTES // 2, MAX_NAME_CHARACTERS))
CASES = [
    WorstCase("hello", "the name that is costliest to check", partial(_time, _sign_up, *_TEXTS)),
    WorstCase("account", "the password that is costliest to check", partial(_time, prepare, *_TEXTS)),
]
