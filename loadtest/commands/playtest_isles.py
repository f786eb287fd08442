"""`tessera playtest isles`."""

import os
import sys

from rich.console import Console
from rich.progress import track

from loadtest.playtest.isles import figures_of, fixtures, play_all
from protocol.cli import CommandError

# Fewer are done before another process has started.
MATCHES_PER_JOB = 20


def report_isles(matches: int, seed: int, as_json: bool) -> None:
    if matches < 1:
        raise CommandError("--matches must be at least 1")
    jobs = max(1, min(os.cpu_count() or 1, matches // MATCHES_PER_JOB))
    outcomes = track(
        play_all(fixtures(matches, seed), jobs),
        "Playing",
        total=matches,
        console=Console(stderr=True),
        transient=True,
        disable=as_json or not sys.stderr.isatty(),
    )
    figures = figures_of(list(outcomes))
    if as_json:
        print(figures.model_dump_json())
        return
    print(f"{'race':<12}{'played':>7}{'won':>6}")
    for race, rate in sorted(figures.win_rate.items(), key=lambda entry: -entry[1]):
        print(f"{race:<12}{figures.played[race]:>7}{rate:>6.0%}")
    print(
        f"{figures.finished} of {figures.matches} matches finished: "
        f"{figures.by_conquest} by conquest, {figures.draws} drawn"
    )
    print(
        f"Median length {figures.median_turns:g} turns; four in five took from "
        f"{figures.turns_10th_percentile} to {figures.turns_90th_percentile}"
    )
