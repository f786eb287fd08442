"""`tessera bench`."""

import json
import os
from collections.abc import Mapping, Set
from pathlib import Path
from typing import Any

from clients.desktop.cli import require_desktop
from loadtest.bench import suite
from loadtest.bench.options import WINDOW_S, Options, Results
from loadtest.bench.targets import judge
from loadtest.bench.workloads.registry import WORKLOADS, measure
from loadtest.bench.worst.run import run_worst
from loadtest.commands.bench_tables import print_drawing, print_results, print_suite, print_worst
from loadtest.commands.output import progress, show
from protocol.common.cli import CommandError, require_extra
from shard.plugins.setting_types import split_list

SUITE_OPTIONS = frozenset({"seconds", "runs", "only", "scale", "plot"})
PLOT_SUFFIXES = (".png", ".svg", ".pdf")


def run_bench(name: str | None, given: Mapping[str, Any], as_json: bool) -> None:
    """`given` has the flags that were given. With no name, it runs the suite."""
    if name is None:
        _refuse_other_flags(given, SUITE_OPTIONS, "the suite; name a workload")
        _run_suite(given, as_json)
    elif name == "draw":
        _refuse_other_flags(given, {"seconds", "browser"}, name)
        show(
            _run_drawing(given.get("seconds", WINDOW_S), given.get("browser", False)), as_json, print_drawing
        )
    elif name == "worst":
        _refuse_other_flags(given, {"runs"}, name)
        show(run_worst(given.get("runs", suite.DEFAULT_RUNS), progress(quiet=as_json)), as_json, print_worst)
    else:
        workload = WORKLOADS[name]
        _refuse_other_flags(given, workload.flags | {"players"}, name)
        options = Options(**{"players": workload.players, "seconds": workload.seconds, **given})
        show(measure(name, options, progress(quiet=as_json)), as_json, print_results)


def _refuse_other_flags(given: Mapping[str, Any], allowed: Set[str], what: str) -> None:
    if others := sorted(given.keys() - allowed):
        raise CommandError(f"--{others[0].replace('_', '-')} does not apply to {what}")


def _run_drawing(seconds: float, in_browser: bool) -> Results:
    require_desktop()
    if in_browser:
        require_extra("dev", "--browser", "playwright")
    from loadtest.bench.workloads.draw import run_drawing

    results = run_drawing(seconds)
    if in_browser:
        from loadtest.bench.workloads.draw_browser import run_in_browser

        results["browser"] = run_in_browser(seconds, (results["width"], results["height"]))
    return results


def _run_suite(given: Mapping[str, Any], as_json: bool) -> None:
    runs, seconds = given.get("runs"), given.get("seconds", WINDOW_S)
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
        asked = {"runs": runs or suite.DEFAULT_RUNS, "seconds": seconds, "scale": scale}
        print(json.dumps(asked | {"cases": found, "targets": targets}))
    else:
        print_suite(results, verdicts, seconds)
    if plot:
        from loadtest.bench.plot import save_plot

        try:
            save_plot(results, plot)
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
