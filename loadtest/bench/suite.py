"""The runs behind the targets, taken in turns so that each meets the same machine as its peers."""

import statistics
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from loadtest.bench.options import WINDOW_S, Options, Progress, Results
from loadtest.bench.workloads.capacity import estimate_capacity
from loadtest.bench.workloads.recovery import RECOVERY_WINDOW_S
from loadtest.bench.workloads.registry import measure
from loadtest.errors import LoadError

DEFAULT_RUNS = 3


class Case(NamedTuple):
    workload: str
    options: Options
    runs: int = DEFAULT_RUNS
    """Unless another number is asked for. One for a case that no target judges, and for a search."""
    guess_from: str | None = None
    """The case whose share of the core gives a search its first guess."""


CASES = {
    "play": Case("play", Options(5000)),
    "play-strict": Case("play", Options(5000, delivery="strict"), runs=1),
    "play-2500": Case("play", Options(2500)),
    "play-shards": Case("play", Options(5000, shards=4)),
    "recovery": Case("recovery", Options(5000, seconds=RECOVERY_WINDOW_S)),
    "play-capacity": Case("play-capacity", Options(5000), runs=1, guess_from="play"),
    "walk-2k": Case("walk", Options(2000)),
    "walk-strict": Case("walk", Options(2000, delivery="strict")),
    "walk-ws": Case("walk", Options(2000, transport="ws")),
    "walk-tls": Case("walk", Options(2000, transport="tls")),
    "walk-wss": Case("walk", Options(2000, transport="wss")),
    "walk-1k": Case("walk", Options(1000), runs=1),
    "walk-10k": Case("walk", Options(10_000)),
    "walk-shards": Case("walk", Options(10_000, shards=4)),
    "walk-15k": Case("walk", Options(15_000), runs=1),
    "walk-capacity": Case("walk-capacity", Options(15_000), runs=1, guess_from="walk-15k"),
    "stateview": Case("stateview", Options(1500)),
    "handpacked": Case("handpacked", Options(2000)),
    "floor": Case("floor", Options(2000), runs=1),
    "crowd": Case("crowd", Options(2000), runs=1),
    "idle": Case("idle", Options(10_000), runs=1),
    "join": Case("join", Options(10_000), runs=1),
    "core": Case("core", Options(5000), runs=1),
}
"""In the order of the tables."""
# The order of a round, in which the two cases of each ratio are close together.
ROUND = (
    *("core", "play-strict", "recovery", "play-shards", "play-2500", "play", "handpacked", "walk-strict"),
    *(
        "stateview",
        "walk-2k",
        "walk-tls",
        "walk-wss",
        "walk-ws",
        "floor",
        "walk-1k",
        "walk-10k",
        "walk-shards",
    ),
    *("walk-15k", "crowd", "idle", "join"),
)
# After the last round, since they start from what the rounds have found.
SEARCHES = ("play-capacity", "walk-capacity")
GROUPS = {
    "walk": [name for name, case in CASES.items() if case.workload == "walk"],
    "peers": ["stateview", "handpacked", "floor"],
    "capacity": [*SEARCHES],
}


@dataclass
class CaseResults:
    runs: list[Results] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)

    @property
    def median(self) -> Results:
        """Of each figure by itself, over the runs that counted."""
        return _median_of(self.runs) if self.runs else {}


def _median_of(runs: Sequence[Mapping[str, Any]]) -> Results:
    """What is no figure, such as a search's trials, is left out unless all runs agree on it."""
    medians: Results = {}
    for key, first in runs[0].items():
        values = [run[key] for run in runs if key in run]
        if isinstance(first, dict):
            # A part that a run lacks, such as one cause of late ticks, was nothing there.
            nothing = {part: 0 for parts in values for part in parts}
            medians[key] = _median_of([nothing | parts for parts in values])
        elif isinstance(first, bool):
            medians[key] = all(values)
        elif values.count(first) == len(values):
            medians[key] = first
        elif all(isinstance(value, int | float) for value in values):
            medians[key] = statistics.median(values)
    return medians


def choose_cases(names: Iterable[str]) -> list[str]:
    """With no names, all."""
    chosen: set[str] = set()
    for name in names:
        if name not in CASES and name not in GROUPS:
            raise LoadError(f"the suite has no case {name!r}: choose from {', '.join([*GROUPS, *CASES])}")
        chosen.update(GROUPS.get(name, [name]))
    return [name for name in CASES if name in chosen or not chosen]


def plan_runs(cases: Sequence[str], runs: int | None) -> list[str]:
    counts = {name: runs or CASES[name].runs for name in cases}
    return [
        name
        for order in (ROUND, SEARCHES)
        for done in range(max(counts.values()))
        for name in order
        if done < counts.get(name, 0)
    ]


def run_suite(
    cases: Sequence[str], runs: int | None, seconds: int, scale: float, progress: Progress
) -> dict[str, CaseResults]:
    """`seconds` replaces the usual window, and a longer one grows in proportion."""
    results, plan = {name: CaseResults() for name in cases}, plan_runs(cases, runs)
    for number, name in enumerate(plan, 1):
        workload, options, _, guess_from = CASES[name]
        players = max(1, round(scale * options.players))
        if guess_from in results and results[guess_from].runs:
            players = estimate_capacity(results[guess_from].median)
        options = replace(options, players=players, seconds=options.seconds * seconds // WINDOW_S)

        def tell(message: str, label: str = f"[{number}/{len(plan)}] {name}") -> None:
            progress(f"{label}: {message}")

        try:
            results[name].runs.append(measure(workload, options, tell))
        # Whatever went wrong with one run, the others have taken too long to lose.
        except Exception as error:
            reason = str(error) if isinstance(error, LoadError) else f"{type(error).__name__}: {error}"
            results[name].failures.append(reason)
            tell(reason)
    return results
