"""What the checks on content report."""

import difflib
from collections.abc import Iterable
from typing import NamedTuple


class Problem(NamedTuple):
    key: str
    cause: str


def suggestion(written: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(written, list(known), n=1, cutoff=0.7)
    return f"; did you mean {close[0]}?" if close else ""
