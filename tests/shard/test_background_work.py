from itertools import pairwise

import pytest

from protocol.greed import Outcome
from shard.limits import MIN_BACKGROUND_SHARE
from tests.support.simulated_world import ONE_SHARD, TICK_MS


@pytest.mark.parametrize("chunk_ms", [5, 60, 150])
def test_new_land_is_generated_between_ticks_as_time_allows(town, chunk_ms):
    world = town("A")
    game, shard = world.game_of("A"), world.servers.processes["shard-1"]
    generate, begin_tick = world.land.chunk, game.begin_tick
    started_ms, generated = [], []

    def slowly(*chunk):
        shard._offset_ms += chunk_ms
        generated[-1] += 1
        return generate(*chunk)

    def counting(*arguments):
        started_ms.append(shard.now_ms())
        generated.append(0)
        begin_tick(*arguments)

    world.land.chunk, game.begin_tick = slowly, counting
    corners = [(40, 40), (200, 40), (40, 200), (200, 200)]

    def is_all_loaded():
        for corner in corners:
            game.core.request_chunks(*corner)
        return all(game.core.is_loaded(*corner, 32) for corner in corners)

    world.run_until(is_all_loaded)
    world.run(2 * TICK_MS)

    longest_ms = max(later - earlier for earlier, later in pairwise(started_ms))
    assert max(generated) * chunk_ms > MIN_BACKGROUND_SHARE * TICK_MS
    assert longest_ms < 1.25 * TICK_MS + chunk_ms


def test_new_land_is_made_only_once_a_player_is_close_and_before_they_can_see_it(town):
    world = town("A", ONE_SHARD)
    world.play("e" * 8 + "s" * 8)
    world.land.generated.clear()
    outcomes = []
    for x in range(109, 140):
        outcomes += world.play("e")
        assert {chunk_x for chunk_x, _ in world.land.generated} == ({5} if x >= 160 - 24 else set())
    assert (outcomes, world.players["A"].pauses) == ([Outcome.MOVED] * 31, 0)
