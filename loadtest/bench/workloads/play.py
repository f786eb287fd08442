"""`play`: players roam the generated world, deploy and fight."""

import contextlib
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from loadtest.bench.options import Options, Progress, Results
from loadtest.bench.run import BenchRun, start_run
from loadtest.bench.validity import FIGHTING, check_fighting
from loadtest.bench.workloads import populated_world
from loadtest.bench.workloads.capacity import is_held
from shard.games.greed.content import load_content

# All start with their units aboard, so the first fights take this long to spread out.
WARM_UP_S = 8


@contextlib.contextmanager
def playing(options: Options, progress: Progress, sampled: Iterable[int] | None = None) -> Iterator[BenchRun]:
    progress(f"generating the land around {options.players:,} players")
    populated = populated_world.populate(options.players)
    with start_run(options, populated_world.WORLD_SETTINGS, progress, sampled) as run:
        populated_world.save(populated, run.world.redis_url)
        populated_world.enable_fighting(run.generator, load_content())
        run.join()
        yield run


def run_play(options: Options, progress: Progress) -> Results:
    with playing(options, progress) as run:
        first, last = run.step_through_window(WARM_UP_S)
        fighting = fighting_results(first.stats, last.stats)
        run.check_world()
        return run.results | fighting


def try_play(options: Options, progress: Progress) -> Results:
    """For a search. Players who are kept waiting stop deploying, so only those who were held must fight."""
    with playing(options, progress) as run:
        first, last = run.step_through_window(WARM_UP_S)
        fighting = fighting_results(first.stats, last.stats) if is_held(run.results) else {}
        run.check_world()
        return run.results | fighting


def fighting_results(first: Mapping[str, Any], last: Mapping[str, Any]) -> Results:
    """From the generator's stats at the edges of the window."""
    counts = {name: count - first[name] for name, count in last.items()}
    check_fighting(counts)
    return {name: counts[name] for name in FIGHTING} | {
        "commands_refused": counts["refused"],
        "active_units_per_player": counts["units_seen"] / counts["sent"],
    }
