from itertools import pairwise

import pytest

from shard.limits import MIN_BACKGROUND_SHARE
from tests.support.simulated_world import TICK_MS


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
    for corner in corners:
        game.core.request_chunks(*corner)
    world.run_until(lambda: all(game.core.is_loaded(*corner, 32) for corner in corners))
    world.run(2 * TICK_MS)

    longest_ms = max(later - earlier for earlier, later in pairwise(started_ms))
    assert max(generated) * chunk_ms > MIN_BACKGROUND_SHARE * TICK_MS
    assert longest_ms < 1.25 * TICK_MS + chunk_ms
