"""The runs behind the targets, taken in turns so that each meets the same machine as its peers."""

import statistics
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from loadtest.bench.options import Options, Progress, Results
from loadtest.bench.workloads.registry import measure
from loadtest.errors import LoadError

CASES = {
    "stateview": ("stateview", Options(1500)),
    "walk-strict": ("walk", Options(2000, delivery="strict")),
    "handpacked": ("handpacked", Options(2000)),
    "walk-2k": ("walk", Options(2000)),
    "floor": ("floor", Options(2000)),
    "walk-ws": ("walk", Options(2000, transport="ws")),
    "walk-1k": ("walk", Options(1000)),
    "walk-10k": ("walk", Options(10_000)),
    "walk-shards": ("walk", Options(10_000, shards=4)),
    "walk-15k": ("walk", Options(15_000)),
    "play": ("play", Options(5000)),
    "crowd": ("crowd", Options(2000)),
    "idle": ("idle", Options(10_000)),
    "join": ("join", Options(10_000)),
    "core": ("core", Options(5000)),
}
GROUPS = {
    "walk": [name for name, (workload, _) in CASES.items() if workload == "walk"],
    "peers": ["stateview", "handpacked", "floor"],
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
    medians: Results = {}
    for key, first in runs[0].items():
        values = [run[key] for run in runs]
        if isinstance(first, dict):
            medians[key] = _median_of(values)
        elif isinstance(first, bool):
            medians[key] = all(values)
        else:
            medians[key] = first if values.count(first) == len(values) else statistics.median(values)
    return medians


def choose_cases(names: Iterable[str]) -> list[str]:
    """With no names, all."""
    chosen: set[str] = set()
    for name in names:
        if name not in CASES and name not in GROUPS:
            raise LoadError(f"the suite has no case {name!r}: choose from {', '.join([*GROUPS, *CASES])}")
        chosen.update(GROUPS.get(name, [name]))
    return [name for name in CASES if name in chosen or not chosen]


def run_suite(
    cases: Sequence[str], runs: int, seconds: int, scale: float, progress: Progress
) -> dict[str, CaseResults]:
    results = {name: CaseResults() for name in cases}
    for number, name in enumerate([*cases] * runs, 1):
        workload, options = CASES[name]
        options = replace(options, players=max(1, round(scale * options.players)), seconds=seconds)

        def tell(message: str, label: str = f"[{number}/{runs * len(cases)}] {name}") -> None:
            progress(f"{label}: {message}")

        try:
            results[name].runs.append(measure(workload, options, tell))
        # Whatever went wrong with one run, the others have taken too long to lose.
        except Exception as error:
            reason = str(error) if isinstance(error, LoadError) else f"{type(error).__name__}: {error}"
            results[name].failures.append(reason)
            tell(reason)
    return results
