"""`tessera simulate`."""

import json
import os
from collections import Counter

from loadtest.commands.output import with_progress_bar
from loadtest.verify.simulation.parallel import run_seeds
from protocol.common.cli import CommandError


def simulate(first_seed: int, count: int, jobs: int | None, as_json: bool) -> None:
    jobs = min(jobs or os.cpu_count() or 1, count)
    runs = run_seeds(range(first_seed, first_seed + count), jobs, with_logs=count == 1 and not as_json)
    results = with_progress_bar(runs, "Simulating", count, quiet=as_json or count == 1)
    failed = [result for result in results if result.failure]
    totals: Counter[str] = sum((result.counts for result in results), Counter())
    if as_json:
        failures = [{"seed": each.seed, "failure": each.failure, "digest": each.digest} for each in failed]
        print(json.dumps({"seeds": count, "failures": failures, "counts": totals}))
    else:
        for name, total in totals.most_common():
            print(f"{total:>10,}  {name.replace('_', ' ')}")
        for result in results if count == 1 else failed:
            print(f"seed {result.seed} (trace {result.digest}): {result.failure or 'passed'}")
        print(f"{count - len(failed)} of {count} seeds kept every promise")
    if failed:
        raise CommandError(
            f"replay the first failure with 'tessera simulate --seed {failed[0].seed} --seeds 1'"
        )
