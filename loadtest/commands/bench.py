"""`tessera bench`."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from loadtest.bench import suite
from loadtest.bench.options import WINDOW_S, Options
from loadtest.bench.targets import judge
from loadtest.bench.workloads.registry import WORKLOADS, measure
from loadtest.bench.worst.run import run_worst
from loadtest.commands.bench_tables import print_results, print_suite, print_worst
from loadtest.commands.output import progress
from protocol.common.cli import CommandError, require_extra
from shard.plugins.setting_types import split_list

DEFAULT_RUNS = 3
SUITE_OPTIONS = frozenset({"seconds", "runs", "only", "scale", "plot"})
PLOT_SUFFIXES = (".png", ".svg", ".pdf")


def refuse_other_flags(given: Mapping[str, Any], allowed: frozenset[str], what: str) -> None:
    if others := sorted(given.keys() - allowed):
        raise CommandError(f"--{others[0].replace('_', '-')} does not apply to {what}")


def bench_workload(name: str, given: Mapping[str, Any], as_json: bool) -> None:
    workload = WORKLOADS[name]
    refuse_other_flags(given, workload.flags | {"players"}, name)
    options = Options(**{"players": workload.players, "seconds": workload.seconds, **given})
    results = measure(name, options, progress(quiet=as_json))
    if as_json:
        print(json.dumps(results))
    else:
        print_results(results)


def bench_worst(given: Mapping[str, Any], as_json: bool) -> None:
    refuse_other_flags(given, frozenset({"runs"}), "worst")
    results = run_worst(given.get("runs", DEFAULT_RUNS), progress(quiet=as_json))
    if as_json:
        print(json.dumps(results))
    else:
        print_worst(results)


def bench_suite(given: Mapping[str, Any], as_json: bool) -> None:
    refuse_other_flags(given, SUITE_OPTIONS, "the suite; name a workload")
    runs, seconds = given.get("runs", DEFAULT_RUNS), given.get("seconds", WINDOW_S)
    scale, plot = given.get("scale", 1.0), Path(given["plot"]) if "plot" in given else None
    if not 0 < scale <= 1:
        raise CommandError("--scale must be above 0, and at most 1")
    cases = suite.choose_cases(split_list(given.get("only", "").lower()))
    if plot:
        _check_plot(plot)
    # It takes many minutes, so even a script's user is told how far it has got.
    results = suite.run_suite(cases, runs, seconds, scale, progress())
    verdicts = judge(results, is_full_size=scale == 1)
    if as_json:
        targets = [
            {**each.target._asdict(), "measured": each.measured, "result": each.result} for each in verdicts
        ]
        found = {name: {"median": result.median, **vars(result)} for name, result in results.items()}
        print(
            json.dumps({"runs": runs, "seconds": seconds, "scale": scale, "cases": found, "targets": targets})
        )
    else:
        print_suite(results, verdicts, runs, seconds)
    if plot:
        from loadtest.bench.plot import draw

        try:
            draw(results, plot)
        except OSError as error:
            raise CommandError(f"cannot write {plot}: {error.strerror}") from error
    if failed := [name for name, result in results.items() if result.failures]:
        raise CommandError(f"some runs did not count: {', '.join(failed)}")


def _check_plot(path: Path) -> None:
    """Before the runs, and not after them."""
    if path.suffix.lower() not in PLOT_SUFFIXES:
        raise CommandError(f"the plot's name must end in {' or '.join(PLOT_SUFFIXES)}")
    if path.is_dir() or not (path.parent.is_dir() and os.access(path.parent, os.W_OK)):
        raise CommandError(f"cannot write {path}: name a file in a folder that you can write to")
    require_extra("load", "--plot", "matplotlib")
