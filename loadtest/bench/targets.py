"""What Tessera is meant to reach, and whether a suite's medians do."""

import operator
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from loadtest.bench.suite import CaseResults

Result = Literal["met", "missed", "void", "scaled"]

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
    process: str | None = None
    """The one process whose part of this case's figure is meant."""


def _ratio(title: str, case: str, over: str, bound: float, process: str | None = None) -> Target:
    return Target(title, case, COST, "at most", bound, "{:.3f}x", over, process)


def _storage(title: str, case: str) -> tuple[Target, ...]:
    return (
        _ratio(f"{title}: Redis's cost over hand-packed", case, "handpacked", 0.06, "redis"),
        Target(f"{title}: commits", case, "commit_bytes_per_player_s", "at most", 600, "{:.0f} B/s"),
        Target(f"{title}: memory", case, "memory_mb", "at most", 500, "{:.0f} MB"),
    )


_PAYLOAD, _HELD = "payload_bytes_per_player_s", "players_held"
TARGETS = (
    _ratio("play: cost over hand-packed", "play", "handpacked", 0.6),
    *_storage("play", "play"),
    # The usual window is shorter than a round of checkpoints, which the one before `recovery`'s kill is not.
    *_storage("play, long window", "recovery"),
    Target(
        "play: players held over walk's", "play-capacity", _HELD, "at least", 0.5, "{:.3f}x", "walk-capacity"
    ),
    _ratio("play: cost at 2,500 over 5,000", "play-2500", "play", 1.25),
    _ratio("play: cost on 4 shards over 1", "play-shards", "play", 1.25),
    Target("play: payload down", "play", _PAYLOAD, "at most", 400, "{:.0f} B/s"),
    Target("play: recovery from kill -9", "recovery", "recovery_s", "under", 5, "{:.1f} s"),
    _ratio("walk strict: cost over StateView's", "walk-strict", "stateview", 1 / 3),
    _ratio("walk strict: cost over hand-packed", "walk-strict", "handpacked", 1 / 1.8),
    _ratio("walk paced: cost over StateView's", "walk-2k", "stateview", 1 / 5),
    _ratio("walk paced: cost over hand-packed", "walk-2k", "handpacked", 1 / 3),
    Target("walk paced: payload down", "walk-2k", _PAYLOAD, "at most", 80, "{:.0f} B/s"),
    _ratio("walk: cost on 4 shards over 1", "walk-shards", "walk-10k", 1.25),
    _ratio("walk: WebSocket's cost over TCP's", "walk-ws", "walk-2k", 1.25),
    _ratio("walk: TLS's cost over TCP's", "walk-tls", "walk-2k", 1.5),
    _ratio("walk: wss's cost over TCP's", "walk-wss", "walk-2k", 1.5),
)


@dataclass(frozen=True)
class Verdict:
    target: Target
    measured: float | None
    result: Result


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
        median = results[target.case].median
        measured = (
            median[f"{target.key}_by_process"][target.process] if target.process else median[target.key]
        )
        if not (divisor := results[target.over].median[target.key] if target.over else 1):
            verdicts.append(Verdict(target, None, "void"))
            continue
        measured /= divisor
        result = _result_of(target, measured, results[target.case]) if is_full_size else "scaled"
        verdicts.append(Verdict(target, measured, result))
    return verdicts


def _result_of(target: Target, measured: float, case: CaseResults) -> Result:
    if not _HOLDS[target.relation](measured, target.bound):
        return "missed"
    # A full core costs no more however much is asked of it, so a case that fell behind proves nothing.
    behind = sum(run.get("held_rate") is False for run in case.runs)
    return "void" if 2 * behind >= len(case.runs) else "met"
