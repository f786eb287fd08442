"""How many players of a workload one core holds, found by a few runs of it."""

import bisect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from loadtest import machine
from loadtest.bench.options import Options, Progress, Results
from loadtest.limits import MAX_LATE_SHARE, MAX_LOAD_SHARE, MAX_SEARCH_RUNS, MAX_TURN_P99_MS

# About how busy a core is when its ticks begin to be late. It only steers the search.
FULL_SHARE = 0.85
TRIAL_KEYS = ("players", "late_tick_share", "turn_p99_ms", "server_cpu_share", "load_cpu_share")


def is_held(run: Results) -> bool:
    return bool(run["late_tick_share"] < MAX_LATE_SHARE and run["turn_p99_ms"] <= MAX_TURN_P99_MS)


def estimate_capacity(run: Results) -> int:
    return max(1, round(run["players"] * min(2, FULL_SHARE / run["server_cpu_share"])))


def sizes_up_to(most: int) -> list[int]:
    """Round numbers, each at most a tenth or one player above the last."""
    sizes, size = [], 1
    while size < most:
        sizes.append(size)
        size += max(
            unit * 10**power
            for unit in (1, 2, 5)
            for power in range(6)
            if unit * 10**power <= max(1, size / 10)
        )
    return [*sizes, most]


def find_capacity(
    run: Callable[[Options, Progress], Results], options: Options, progress: Progress
) -> Results:
    """`options.players` is the first guess. A run that does not count voids the search."""
    most, cap = machine.most_players()
    sizes = sizes_up_to(most)
    trials: dict[int, Results] = {}
    index: int | None = _index_of(options.players, sizes)
    while index is not None and len(trials) < MAX_SEARCH_RUNS:
        trials[index] = trial = run(replace(options, players=sizes[index]), progress)
        progress(f"{sizes[index]:,} players were {'held' if is_held(trial) else 'too many'}")
        index = _choose_next(trials, sizes)
    held, missed = _bounds(trials, sizes)
    if index is not None:
        ended_by = "runs"
    elif missed not in trials:
        ended_by = cap
    else:
        ended_by = "load" if trials[missed]["load_cpu_share"] > MAX_LOAD_SHARE else "lateness"
    return trials.get(held, trials[min(trials)]) | {
        "players_held": sizes[held] if held in trials else 0,
        "players_too_many": sizes[missed] if missed in trials else None,
        "ended_by": ended_by,
        "trials": [
            {key: each[key] for key in TRIAL_KEYS} | {"held": is_held(each)} for each in trials.values()
        ],
    }


def _index_of(players: int, sizes: Sequence[int]) -> int:
    return bisect.bisect_right(sizes, players) - 1


def _bounds(trials: Mapping[int, Results], sizes: Sequence[int]) -> tuple[int, int]:
    """The largest size that was held and the smallest that was not, or else the index beyond that end."""
    return (
        max((index for index, each in trials.items() if is_held(each)), default=-1),
        min((index for index, each in trials.items() if not is_held(each)), default=len(sizes)),
    )


def _choose_next(trials: Mapping[int, Results], sizes: Sequence[int]) -> int | None:
    held, missed = _bounds(trials, sizes)
    if missed - held == 1:
        return None
    if held in trials and missed in trials:
        return (held + missed) // 2
    # A world can be late while its core is half idle, so the stride grows whatever the estimate says.
    stride = 1 << len(trials) - 1
    if held in trials:
        return min(
            len(sizes) - 1, max(held + max(1, stride // 2), _index_of(estimate_capacity(trials[held]), sizes))
        )
    return max(0, min(missed - 2 * stride, _index_of(estimate_capacity(trials[missed]), sizes)))
