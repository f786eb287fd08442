"""`tessera chaos`."""

import json
import math
import secrets
from dataclasses import asdict

from loadtest.commands.output import plain_console, plain_table, progress, right
from loadtest.verify.chaos.run import ChaosOptions, ChaosResult, run_chaos
from protocol.common.cli import CommandError

DEFAULT_SECONDS = 60


def report_chaos(seconds: int | None, faults: int | None, seed: int | None, as_json: bool) -> None:
    options = ChaosOptions(
        seed=secrets.randbits(32) if seed is None else seed,
        seconds=seconds or (math.inf if faults else DEFAULT_SECONDS),
        faults=faults or math.inf,
    )
    result = run_chaos(options, progress(quiet=as_json))
    if as_json:
        print(json.dumps(asdict(result)))
    else:
        print_result(result)
    if result.failure:
        raise CommandError(result.failure)


def print_result(result: ChaosResult) -> None:
    table = plain_table("", right(), "", show_header=False)
    table.add_row("Faults", str(result.faults), f"in {result.bursts} bursts")
    for kind, count in result.faults_by_kind.items():
        table.add_row(f"  {kind.replace('_', ' ')}", str(count))
    table.add_row("Repairs", str(result.repairs), f"for which bots had to wait {result.lockouts} times")
    table.add_row("Turns", f"{result.turns:,}", f"with {result.kills} kills and {result.deaths} deaths")
    for verb, count in result.actions.items():
        table.add_row(f"  {verb.replace('_', ' ')}", f"{count:,}")
    table.add_row("Crossings", f"{result.crossings:,}", "from one shard to another")
    if result.recovery_p99_s is not None:
        table.add_row("Recovery p50", f"{result.recovery_p50_s:.2f}", "s from a burst's end until all play")
        table.add_row("Recovery p99", f"{result.recovery_p99_s:.2f}", "s")
    table.add_row("Lost", str(result.lost))
    table.add_row("Duplicated", str(result.duplicated))
    table.add_row("Other audit problems", str(result.unsound))
    table.add_row("Never recovered", str(result.unrecovered))
    table.add_row("Crashes", str(result.crashes))
    console = plain_console()
    console.print(f"chaos: seed {result.seed}, {result.bots} bots, {result.seconds:.0f} s")
    console.print(table)
    for finding in result.findings:
        console.print(finding)
