"""What Tessera is meant to reach, and whether a suite's medians do."""

import operator
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from loadtest.bench.suite import CaseResults

COST = "cpu_us_per_player_s"
_HOLDS = {"at most": operator.le, "under": operator.lt, "at least": operator.ge}


class Target(NamedTuple):
    title: str
    case: str
    key: str
    relation: Literal["at most", "under", "at least"]
    bound: float
    form: str
    over: str | None = None
    """The case whose figure this one's is divided by."""


def _ratio(title: str, case: str, over: str, bound: float) -> Target:
    return Target(title, case, COST, "at most", bound, "{:.3f}x", over)


_PAYLOAD, _LATE = "payload_bytes_per_player_s", "late_tick_share"
TARGETS = (
    _ratio("walk 2,000 strict: cost over StateView's", "walk-strict", "stateview", 1 / 3),
    _ratio("walk 2,000 strict: cost over hand-packed", "walk-strict", "handpacked", 1 / 1.8),
    _ratio("walk 2,000 strict: cost over the floor", "walk-strict", "floor", 1.2),
    _ratio("walk 2,000 paced: cost over StateView's", "walk-2k", "stateview", 1 / 5),
    _ratio("walk 2,000 paced: cost over hand-packed", "walk-2k", "handpacked", 1 / 3),
    Target("walk 2,000 paced: payload down", "walk-2k", _PAYLOAD, "at most", 80, "{:.0f} B/s"),
    Target("walk 15,000: disconnects", "walk-15k", "disconnects", "at most", 0, "{:g}"),
    Target("walk 15,000: late ticks", "walk-15k", _LATE, "under", 0.01, "{:.1%}"),
    Target("walk 15,000: turn p99", "walk-15k", "turn_p99_ms", "at most", 200, "{:.0f} ms"),
    _ratio("walk: WebSocket's cost over TCP's", "walk-ws", "walk-2k", 1.25),
    _ratio("walk 10,000: cost on 4 shards over 1", "walk-shards", "walk-10k", 1.25),
    Target("play 5,000: late ticks", "play", _LATE, "under", 0.01, "{:.1%}"),
    Target("play 5,000: payload down", "play", _PAYLOAD, "at most", 400, "{:.0f} B/s"),
    Target("crowd: shard tick p99", "crowd", "tick_p99_ms", "at most", 25, "{:.1f} ms"),
    Target("idle 10,000: share of a core", "idle", "server_cpu_share", "under", 0.03, "{:.1%}"),
    Target("idle 10,000: memory per player", "idle", "memory_kb_per_player", "at most", 20, "{:.1f} KB"),
    Target("join 10,000: all playing", "join", "join_s", "at most", 10, "{:.1f} s"),
    Target("core: unit actions a second", "core", "unit_actions_per_s", "at least", 2e6, "{:,.0f}"),
    _ratio("walk: cost at 10,000 over 1,000", "walk-10k", "walk-1k", 1.2),
)


@dataclass(frozen=True)
class Verdict:
    target: Target
    measured: float | None
    result: Literal["met", "missed", "void", "scaled"]


def judge(results: Mapping[str, CaseResults], *, is_full_size: bool) -> list[Verdict]:
    """Of the targets whose cases were run. One is void unless most runs of each of its cases counted."""
    verdicts = []
    for target in TARGETS:
        cases = [target.case, *filter(None, [target.over])]
        if not results.keys() >= set(cases):
            continue
        if any(len(results[case].runs) <= len(results[case].failures) for case in cases):
            verdicts.append(Verdict(target, None, "void"))
            continue
        measured = results[target.case].median[target.key]
        if target.over:
            measured /= results[target.over].median[target.key]
        is_met = _HOLDS[target.relation](measured, target.bound)
        verdicts.append(
            Verdict(target, measured, ("met" if is_met else "missed") if is_full_size else "scaled")
        )
    return verdicts
