"""`tessera playtest isles`."""

import os

from loadtest.commands.output import with_progress_bar
from loadtest.playtest.isles import pairings, play_all, summarise

# Fewer are done before another process has started.
MATCHES_PER_JOB = 20


def report_isles(matches: int, seed: int, as_json: bool) -> None:
    jobs = max(1, min(os.cpu_count() or 1, matches // MATCHES_PER_JOB))
    summary = summarise(
        with_progress_bar(play_all(pairings(matches, seed), jobs), "Playing", matches, quiet=as_json)
    )
    if as_json:
        print(summary.model_dump_json())
        return
    print(f"{'race':<12}{'played':>7}{'won':>6}")
    for race, rate in sorted(summary.win_rate.items(), key=lambda entry: -entry[1]):
        print(f"{race:<12}{summary.played[race]:>7}{rate:>6.0%}")
    print(
        f"{summary.finished} of {summary.matches} matches finished: "
        f"{summary.by_conquest} by conquest, {summary.draws} drawn"
    )
    print(
        f"Median length {summary.median_turns:g} turns; four in five took from "
        f"{summary.turns_10th_percentile} to {summary.turns_90th_percentile}"
    )
