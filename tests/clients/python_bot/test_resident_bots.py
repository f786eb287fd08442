import asyncio
import json

import pytest

from clients.python_bot import LoginRefused, connect
from clients.python_bot.pilots.restraint import Restraint
from clients.python_bot.resident_bots import TokenFile, _keep_playing
from store.client.connections import BlockingConnection
from store.local.server import LocalRedis
from tessera.servers.bot_enrolment import BotEnrolment
from tests.support.wait import eventually

pytestmark = pytest.mark.slow


def start_bot(world, number, path):
    enrol = BotEnrolment(BlockingConnection(LocalRedis(world.data).url)).enrol
    return asyncio.create_task(_keep_playing(world.url, number, number, TokenFile(path), enrol, Restraint()))


async def test_a_bot_keeps_the_token_that_another_world_refuses_and_finds_its_mech_again(world, tmp_path):
    path = tmp_path / "bots.json"
    path.write_text(json.dumps({"1": "of a world that is away"}))

    async def play_until(condition):
        playing = start_bot(world, 1, path)
        await eventually(condition)
        playing.cancel()
        await asyncio.wait([playing])

    def bots():
        return json.loads(world.call("admin", "find", "Bot", "--json").stdout)["accounts"]

    await play_until(lambda: any(bot["online"] for bot in bots()))
    assert "of a world that is away" in path.read_text()

    ours, theirs = TokenFile(path).of(1)
    TokenFile(path).remember(1, theirs)
    await play_until(lambda: TokenFile(path).of(1)[0] == ours)
    async with connect(world.url, token=ours) as bot:
        assert [each["name"] for each in bots()] == [bot.name] == ["[Bot 1]"]
    with pytest.raises(LoginRefused, match="a name is"):
        async with connect(world.url, name="[Bot 2]"):
            pass


def test_a_damaged_token_file_is_not_overwritten(tmp_path):
    (tmp_path / "bots.json").write_text('{"1": "half a tok')
    TokenFile(tmp_path / "bots.json").remember(1, "new")
    assert any("half a tok" in path.read_text() for path in tmp_path.iterdir())


async def test_a_bot_waits_at_a_closed_door_and_comes_back_as_itself(world, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr("clients.python_bot.resident_bots.CLOSED_PAUSE_S", 0.2)

    def is_online():
        found = json.loads(world.call("admin", "find", "Bot 4", "--json").stdout)["accounts"]
        return [each["online"] for each in found]

    playing = start_bot(world, 4, tmp_path / "bots.json")
    try:
        await eventually(lambda: is_online() == [True])
        world.call("admin", "door", "close")
        await eventually(lambda: is_online() == [False])
    finally:
        world.call("admin", "door", "open")
    await eventually(lambda: is_online() == [True])
    playing.cancel()
    await asyncio.wait([playing])
    assert "bot 4" not in caplog.text
