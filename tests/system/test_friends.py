"""Two friends on two real shards, from an invitation code to a clan."""

import pytest

from clients.python_bot import connect, notices
from shard.grid.zone_ids import zone_at
from tests.support.bots import place
from tests.support.wait import eventually

pytestmark = pytest.mark.slow


def heard(bot):
    return [(each.channel, each.text) for each in bot.notices if isinstance(each, notices.Chat)]


async def test_a_friend_is_invited_across_shards_and_joins_a_clan(world):
    async with connect(world.url, name="Ada") as ada, connect(world.url, name="Bo") as bo:
        far = world.teleport("Ada", 3900, 3900)
        world.run("admin", "move-zone", *far, "shard-1")
        world.run("admin", "move-zone", *place(bo.me), "shard-2")
        assert zone_at(*far) != zone_at(*place(bo.me))

        await ada.found_clan("Iron Wolves", "WOLF", 0xFF0000)
        await eventually(lambda: ada.view.clan.name)
        await ada.invite_to_clan("Bo")
        await eventually(lambda: notices.ClanInvitation("Ada", "Iron Wolves") in bo.notices)
        await bo.join_clan("Ada")
        await eventually(lambda: bo.me.clan == ada.me.clan)
        await ada.tell_clan("ours")
        await ada.tell_world("all")
        await eventually(lambda: sorted(heard(bo)) == [("clan", "ours"), ("world", "all")])

        await ada.make_invitation()
        await eventually(lambda: ada.view.invitation_code)
        await bo.accept_invitation(ada.view.invitation_code.code)
        await eventually(lambda: ada.me.id in bo.view.entities)
        await eventually(lambda: [each.place for each in ada.view.companions] == [place(bo.me)])
        assert bo.view.party_leader == "Ada"

        assert "Iron Wolves is now" in world.run("admin", "rename-clan", "Bo", "Sheep", "BAA").stdout
        await eventually(lambda: ada.view.clan.tag == "BAA")
        assert "rename-clan" in world.run("admin", "log").stdout
        world.run("audit")
