"""Measures every case."""

from itertools import islice

from loadtest.bench.options import Progress, Results
from loadtest.bench.worst import gateway, greed, greed_holdings, greed_moves, greed_social, greed_world, isles
from loadtest.bench.worst.cost_meter import WorstCase
from loadtest.errors import InvalidRun

CASES = {
    "greed": greed.CASES + greed_moves.CASES + greed_social.CASES + greed_world.CASES + greed_holdings.CASES,
    "isles": isles.CASES,
    "gateway": gateway.CASES,
}


def measure_case(case: WorstCase, runs: int) -> Results:
    """The run of median CPU time."""
    try:
        costs = sorted(islice(case.measure(), runs), key=lambda cost: cost.cpu_s)
    except InvalidRun as error:
        raise InvalidRun(f"in {case.command}, {case.situation}: {error}") from None
    results = vars(costs[len(costs) // 2]).copy()
    cpu_ms = 1000 * results.pop("cpu_s")
    return {"command": case.command, "situation": case.situation, "cpu_ms": cpu_ms, **results}


def run_worst(runs: int, progress: Progress) -> Results:
    measured = []
    for part, cases in CASES.items():
        progress(f"measuring {len(cases)} cases of {part}")
        measured += [{"part": part, **measure_case(case, runs)} for case in cases]
    return {"workload": "worst", "runs": runs, "cases": measured}
