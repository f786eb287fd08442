"""`play`: players roam the generated world, deploy and fight."""

import contextlib
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from loadtest.bench import settlement
from loadtest.bench.load import Figures, Load, Progress
from loadtest.bench.rig import Rig, rigged
from loadtest.bench.validity import FIGHTING, check_fighting
from shard.games.greed.content import load_content

# All start with their units aboard, so the first fights take this long to spread out.
WARM_UP_S = 8


@contextlib.contextmanager
def playing(load: Load, progress: Progress, sampled: Iterable[int] | None = None) -> Iterator[Rig]:
    progress(f"generating the land around {load.players:,} players")
    settled = settlement.settle(load.players)
    with rigged(load, settlement.GROUND, progress, sampled) as rig:
        settlement.save(settled, rig.world.redis_url)
        settlement.arm(rig.generator, load_content())
        rig.join()
        yield rig


def run_play(load: Load, progress: Progress) -> Figures:
    with playing(load, progress) as rig:
        first, last = rig.step_through_window(WARM_UP_S)
        fighting = fighting_figures(first.stats, last.stats)
        rig.check_world()
        return rig.figures | fighting


def fighting_figures(first: Mapping[str, Any], last: Mapping[str, Any]) -> Figures:
    """From the generator's stats at the edges of the window."""
    counts = {name: count - first[name] for name, count in last.items()}
    check_fighting(counts)
    return {name: counts[name] for name in FIGHTING} | {
        "commands_refused": counts["refused"],
        "active_units_per_player": counts["units_seen"] / counts["sent"],
    }
