"""`tessera chaos`."""

import math
import secrets

from loadtest.bench.options import Results
from loadtest.commands.output import plain_console, progress, results_table, show
from loadtest.verify.chaos.run import ChaosOptions, find_failure, run_chaos
from protocol.common.cli import CommandError

DEFAULT_SECONDS = 60
ROWS = (
    ("faults", "Faults", "d", "in {bursts} bursts"),
    ("repairs", "Repairs", "d", "for which bots had to wait {lockouts} times"),
    ("turns", "Turns", ",", "with {kills} kills and {deaths} deaths"),
    ("crossings", "Crossings", ",", "from one shard to another"),
    ("claims", "Claims", ",", "with {captures} captures and {parcels} parcels"),
    ("recovery_p50_s", "Recovery p50", ".2f", "s from a burst's end until all play"),
    ("recovery_p99_s", "Recovery p99", ".2f", "s"),
    ("lost", "Lost", "d", ""),
    ("duplicated", "Duplicated", "d", ""),
    ("unsound", "Other audit problems", "d", ""),
    ("unrecovered", "Never recovered", "d", ""),
    ("crashes", "Crashes", "d", ""),
)


def report_chaos(seconds: int | None, faults: int | None, seed: int | None, as_json: bool) -> None:
    options = ChaosOptions(
        seed=secrets.randbits(32) if seed is None else seed,
        seconds=seconds or (math.inf if faults else DEFAULT_SECONDS),
        faults=faults or math.inf,
    )
    results = run_chaos(options, progress(quiet=as_json))
    show(results, as_json, _print_results)
    if failure := find_failure(results):
        raise CommandError(failure)


def _print_results(results: Results) -> None:
    console = plain_console()
    console.print(f"chaos: seed {results['seed']}, {results['bots']} bots, {results['seconds']:.0f} s")
    console.print(results_table(ROWS, results, {"faults": "faults_by_kind", "turns": "actions"}))
    for finding in results["findings"]:
        console.print(finding)
