"""Guests of an earlier release carry no mark of having played, and stay all the same."""

import pytest

import tessera.connect
from clients.python_bot import connect
from store.keys import KEY_PREFIX, WORLD_KEY
from tessera.settings import Settings
from tests.compatibility.recordings import all_recordings
from tests.support.wait import eventually

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("recording", all_recordings(), ids=lambda each: each.folder.name)
async def test_years_away_cost_only_the_guest_who_never_played(recording, tmp_path):
    with recording.restored(tmp_path) as world:
        world.settings["grace_ms"] = 1000
        async with connect(world.up().url, name="Passer-by"):
            pass
        redis = tessera.connect.connect(Settings(data=world.data)).client

        def guests():
            accounts = [
                f"{KEY_PREFIX}account:{int(each)}" for each in redis.zrange(f"{KEY_PREFIX}guests", 0, -1)
            ]
            return {redis.hget(key, "name").decode(): key for key in accounts}

        await eventually(lambda: all(redis.hexists(key, "record") for key in redis.keys("*:player:*")), 60)
        before = guests()
        with redis.pipeline() as ageing:
            for key in before.values():
                ageing.hset(
                    key, mapping={field: 1 for field in redis.hkeys(key) if field.startswith(b"token:")}
                )
                ageing.zadd(f"{KEY_PREFIX}guests", {key.rpartition(":")[2]: 1})
            ageing.hset(WORLD_KEY, "stopped_s", 0).execute()
        await eventually(lambda: not redis.zcount(f"{KEY_PREFIX}guests", 0, 1))
        # Fay and Gus had only signed up when the world was recorded.
        assert before.keys() - guests().keys() == {"Passer-by", "Fay", "Gus"}
        assert {"Bo", "Hal", "Kim"} <= guests().keys()
