import pytest

from clients.python_bot import connect, notices
from tests.support.bots import new_name, place
from tests.support.live_world import LiveWorld, error_line
from tests.support.wait import eventually

pytestmark = pytest.mark.slow

# With seed 1 and a side of 2048, nearly a hundred tiles from any shore.
MIDDLE_OF_A_LAKE = 1572, 1552


async def test_teleport_moves_a_mech_online_or_offline_to_the_nearest_free_tile(world):
    async with connect(world.url, name=new_name()) as sleeper:
        pass
    async with connect(world.url, name=new_name()) as bot:
        identity = bot.me.id
        assert world.run("admin", "teleport", bot.me.name, 4095, 0).stdout == f"{bot.me.name} is at 4095, 0\n"
        await eventually(lambda: place(bot.me) == (4095, 0))
        assert bot.me.id == identity

        landed = world.teleport(sleeper.me.name.upper(), 4095, 0)
        assert landed in ((4094, 0), (4095, 1))
        async with connect(world.url, token=sleeper.token) as returned:
            assert (returned.me.id, place(returned.me)) == (sleeper.me.id, landed)


@pytest.mark.parametrize(
    ("x", "y", "explanation"),
    [(5, 5, "no player is called 'Nobody'"), (4096, 5, "from 0 to 4095"), (5, -1, "outside the world")],
)
def test_a_teleport_that_makes_no_sense_gives_one_line(world, x, y, explanation):
    assert explanation in error_line(world.call("admin", "teleport", "Nobody", x, y))


async def test_a_mech_stays_where_it_was_if_there_is_no_room(tmp_path):
    with LiveWorld(data=tmp_path, terrain="wild", world_size=2048) as world:
        async with connect(world.up().url, name="Ada") as bot:
            start = place(bot.me)
            assert "no free tile" in error_line(world.call("admin", "teleport", "Ada", *MIDDLE_OF_A_LAKE))
            await bot.wait()
            assert place(bot.me) == start


async def test_a_report_reaches_the_operator_with_the_lines_that_were_heard(world):
    async with connect(world.url, name=new_name()) as rude, connect(world.url, name=new_name()) as bot:
        await rude.whisper(bot.me.name, "[bold]nice mech")
        await eventually(lambda: any(isinstance(each, notices.Chat) for each in bot.notices))
        await bot.report(rude.me.name, "sarcasm")

    assert world.run("admin", "reports", "--last", 1).stdout.endswith(
        f"{bot.me.name} reports {rude.me.name}: sarcasm\n    {rude.me.name}: [bold]nice mech\n"
    )
