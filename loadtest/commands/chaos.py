"""`tessera chaos`."""

import math
import secrets

from loadtest.bench.options import Results
from loadtest.commands.output import plain_console, plain_table, progress, right, show
from loadtest.verify.chaos.run import ChaosOptions, find_failure, run_chaos
from protocol.common.cli import CommandError

DEFAULT_SECONDS = 60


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
    table = plain_table("", right(), "", show_header=False)
    table.add_row("Faults", str(results["faults"]), f"in {results['bursts']} bursts")
    for kind, count in results["faults_by_kind"].items():
        table.add_row(f"  {kind.replace('_', ' ')}", str(count))
    table.add_row(
        "Repairs", str(results["repairs"]), f"for which bots had to wait {results['lockouts']} times"
    )
    table.add_row(
        "Turns", f"{results['turns']:,}", f"with {results['kills']} kills and {results['deaths']} deaths"
    )
    for verb, count in results["actions"].items():
        table.add_row(f"  {verb.replace('_', ' ')}", f"{count:,}")
    table.add_row("Crossings", f"{results['crossings']:,}", "from one shard to another")
    if results["recovery_p99_s"] is not None:
        table.add_row(
            "Recovery p50", f"{results['recovery_p50_s']:.2f}", "s from a burst's end until all play"
        )
        table.add_row("Recovery p99", f"{results['recovery_p99_s']:.2f}", "s")
    table.add_row("Lost", str(results["lost"]))
    table.add_row("Duplicated", str(results["duplicated"]))
    table.add_row("Other audit problems", str(results["unsound"]))
    table.add_row("Never recovered", str(results["unrecovered"]))
    table.add_row("Crashes", str(results["crashes"]))
    console = plain_console()
    console.print(f"chaos: seed {results['seed']}, {results['bots']} bots, {results['seconds']:.0f} s")
    console.print(table)
    for finding in results["findings"]:
        console.print(finding)
