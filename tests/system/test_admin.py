"""What only real processes with both games can show: that the shards heed the settings."""

import asyncio

import pytest

import tessera.connect
from clients.python_bot import Refused, connect, isles
from protocol.greed import Outcome
from store.keys import KEY_PREFIX
from tessera.cli import build_app
from tessera.settings import Settings
from tests.support.live_world import LiveWorld
from tests.support.wait import eventually

pytestmark = pytest.mark.slow


async def test_mutes_announcements_the_cap_on_hosting_and_expiry_span_both_games(tmp_path):
    async def admin(*arguments):
        await asyncio.to_thread(
            build_app(), ["admin", *arguments, "--data", str(tmp_path)], standalone_mode=False
        )

    with LiveWorld(
        data=tmp_path, isles_shards=1, hosted_matches_per_account=1, played_guest_expiry_days=365
    ) as world:
        async with isles.connect(world.up().url, name="Ada") as ada:
            race = ada.view.catalog.races[0].key
            await ada.host("One", race)
            with pytest.raises(Refused, match="at most 1"):
                await ada.host("Two", race)
            await ada.resign()
            await ada.until(lambda view: view.match is None and not view.lobby.mine)
            await ada.host("Two", race)

            await admin("mute", "Ada")
            async with connect(world.url, token=ada.token) as newcomer:
                await admin("announce", "Hello")
                await ada.until(lambda view: "Announcement: Hello" in view.info)
                await eventually(lambda: "Announcement: Hello" in str(newcomer.notices))
                with pytest.raises(Refused) as refusal:
                    await newcomer.say("hi")
                assert refusal.value.outcome == Outcome.MUTED

        redis = tessera.connect.connect(Settings(data=tmp_path)).client
        await eventually(lambda: redis.hexists(f"{KEY_PREFIX}game:isles:player:1", "record"))
        await eventually(lambda: redis.hexists(f"{KEY_PREFIX}game:greed:player:1", "record"))
        account = f"{KEY_PREFIX}account:1"
        redis.hset(
            account, mapping={field: 1 for field in redis.hkeys(account) if field.startswith(b"token:")}
        )
        redis.zadd(f"{KEY_PREFIX}guests", {"1": 1})
        await eventually(lambda: not redis.exists(f"{KEY_PREFIX}account:1"))
        await eventually(lambda: not redis.exists(f"{KEY_PREFIX}game:isles:cards"))
        assert world.call("audit").returncode == 0
