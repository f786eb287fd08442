"""The same state and inputs give the same bytes."""

import os
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest

from tests.support.greed.core_harness import ROUND_TICKS
from tests.support.greed.random_battle import RandomBattle, digest_of

ROOT = Path(__file__).parents[3]


def test_the_same_inputs_give_the_same_bytes():
    assert digest_of(1) == digest_of(1) != digest_of(2)


@pytest.mark.parametrize("hash_seed", ["1", "2"])
def test_another_process_gives_the_same_bytes(hash_seed):
    printed = subprocess.check_output(
        [sys.executable, "-m", "tests.support.greed.random_battle", "3"],
        cwd=ROOT,
        env=os.environ | {"PYTHONHASHSEED": hash_seed},
        text=True,
    )
    assert printed.strip() == digest_of(3)


@pytest.mark.parametrize("seed", range(2))
def test_a_recovered_world_evolves_alike_in_whatever_order_it_loads(seed):
    battle, random = RandomBattle(seed), Random(seed)
    list(battle.run(40))
    live = battle.harness
    # Turns under way are not saved, so let them end.
    for name in set(live.players) - set(battle.away):
        live.detach(name)
    live.tick(ROUND_TICKS)
    # A recovered core has had one tick, and timers are looked at by the count of ticks.
    live.tick((1 - live.ticks) % ROUND_TICKS)
    live.replace_clients()
    in_order = live.recovered()
    shuffled = live.recovered(lambda chunks: random.sample(chunks, len(chunks)))
    before = live.entities()
    for _ in range(40):
        name, key = random.choice(list(in_order.players)), random.choice("nesw.")
        for harness in (live, in_order, shuffled):
            harness.players[name].press(key)
            harness.tick()
        assert in_order.entities() == shuffled.entities() == live.entities()
        assert (in_order.journals, in_order.batch) == (shuffled.journals, shuffled.batch)
    assert live.entities() != before
