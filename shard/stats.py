"""What a game counts in one tick, for the shard's metrics."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum

from protocol.limits import FIRST_REFUSAL


@dataclass
class TickStats:
    outcomes: Counter[int] = field(default_factory=Counter)
    """The commands that were confirmed, by outcome."""
    waits: Mapping[int, int] = field(default_factory=dict)
    """Those of them that came in an earlier tick, by how many ticks earlier."""
    crossings: int = 0
    owned_chunks: int = 0
    ghost_chunks: int = 0
    work: int = 0
    """What was charged to players' budgets."""


def name_refusals(outcomes: Iterable[IntEnum]) -> dict[int, str]:
    return {outcome.value: outcome.name.lower() for outcome in outcomes if outcome >= FIRST_REFUSAL}
