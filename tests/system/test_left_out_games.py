"""A world with one game, whether the other is left out by the setting `games` or is not installed."""

import json

import pytest

from clients.python_bot import LoginRefused, connect, isles
from protocol.session import ErrorCode
from tests.support.bots import StraightWalk, place
from tests.support.distributions import uninstall_game
from tests.support.live_world import LiveWorld, error_line, fetch, read_metrics
from tests.support.simulated_isles import RACE
from tests.support.wait import wait_until

pytestmark = [
    pytest.mark.slow,
    pytest.mark.parametrize("is_installed", [True, False], ids=["left out", "not installed"]),
    pytest.mark.parametrize(("kept", "absent"), [("greed", "isles"), ("isles", "greed")]),
]

CONNECT = {"greed": connect, "isles": isles.connect}
OWN_SETTINGS = {"greed": ("terrain", "seed"), "isles": ("isles_shards",)}
OWN_METRIC = {"greed": "tessera_ledger_created_total:units", "isles": "tessera_isles_matches:waiting"}


@pytest.fixture
def world_without(tmp_path, monkeypatch, kept, absent, is_installed):
    """Until `monkeypatch` is undone."""

    def make(data):
        if is_installed:
            return LiveWorld(data=data, isles_shards=1, games=kept)
        uninstall_game(monkeypatch, tmp_path / "site", absent)
        return LiveWorld(data=data, **{"isles_shards": 1} | dict.fromkeys(OWN_SETTINGS[absent]))

    return make


def run_json(world, *arguments):
    result = world.run(*arguments, "--json")
    assert result.returncode == 0, result
    return json.loads(result.stdout)


async def play(world, game, **login):
    """Returns the token, and what the player has to show for it."""
    async with CONNECT[game](world.url, **login) as bot:
        if game == "isles":
            return bot.token, await bot.host("Kept", RACE, isles.Settings(size="small"))
        await StraightWalk(bot).steps(2)
        return bot.token, place(bot.me)


async def progress_of(world, game, token):
    async with CONNECT[game](world.url, token=token) as bot:
        return bot.view.match.id if game == "isles" else place(bot.me)


def accounts(world, name):
    return json.loads(world.call("admin", "find", name, "--json").stdout)["accounts"]


async def assert_is_refused(world, game, **login):
    with pytest.raises(LoginRefused) as refused:
        await play(world, game, **login)
    assert refused.value.code == ErrorCode.UNKNOWN_GAME


async def test_a_new_world_works_with_one_game(tmp_path, world_without, kept, absent):
    with world_without(tmp_path / "data") as world:
        world.up()
        token, progress = await play(world, kept, name="Ada")
        await assert_is_refused(world, absent, name="Bo")
        assert {each["game"] for each in run_json(world, "status")["processes"]} == {kept, None}
        assert absent not in world.supervisor.output.replace(str(tmp_path), "").lower()
        for url in (world.web_url, *(world.ops_url + path for path in ("", "targets"))):
            fetch(url).close()
        with fetch(world.ops_url + "state") as state:
            assert json.load(state)["store_error"] is None
        assert OWN_METRIC[kept] in read_metrics(world.ops_url + "metrics")
        for verb in (("announce", "Hello"), ("mute", "Ada"), ("unmute", "Ada")):
            result = world.run("admin", *verb)
            assert (result.returncode, result.stderr) == (0, "")
        assert world.run("audit").stdout.endswith("The world is sound.\n")
        assert run_json(world, "repair", "--mend")["sound"]
        assert run_json(world, "backup", tmp_path / "world.backup")["sound"]
        assert world.supervisor.stop() == 0

        run_json(world, "restore", tmp_path / "world.backup", "--overwrite")
        assert await progress_of(world.up(), kept, token) == progress


async def test_a_game_that_is_put_back_plays_on(
    tmp_path, monkeypatch, world_without, kept, absent, is_installed
):
    with LiveWorld(data=tmp_path / "data", isles_shards=1) as world:
        world.up()
        ada, progress = await play(world, absent, name="Ada")
        bo, _ = await play(world, absent, name="Bo")
        await play(world, kept, token=bo)
        await play(world, kept, name="Cy")
        wait_until(lambda: not any(accounts(world, name)[0]["online"] for name in ("Ada", "Bo", "Cy")))
        assert world.supervisor.stop() == 0

    with world_without(tmp_path / "data") as world:
        world.up()
        await assert_is_refused(world, absent, token=ada)
        assert run_json(world, "audit")["unchecked"] == [absent] * (not is_installed)
        assert (f"{absent} is not installed" in world.run("repair", "--mend").stdout) == (not is_installed)
        assert (f"{absent} is not installed" in world.run("admin", "unmute", "Ada").stderr) == (
            not is_installed
        )

        assert world.run("admin", "delete", "Cy", "--yes").stdout == "Cy is deleted\n"
        deletion = world.run("admin", "delete", "Bo", "--yes")
        # What a mech holds is in the ledger, which only a shard writes.
        if is_installed and absent == "isles":
            assert deletion.stdout == "Bo is deleted\n"
        else:
            assert f"once one of {absent} runs" in error_line(deletion)
            assert accounts(world, "Bo")[0]["closed"]

        backup = world.run("backup", tmp_path / "world.backup")
        assert (backup.returncode, f"{absent} is not installed" in backup.stderr) == (0, not is_installed)
        assert world.supervisor.stop() == 0
        run_json(world, "restore", tmp_path / "world.backup", "--data", tmp_path / "restored")

    monkeypatch.undo()
    with LiveWorld(data=tmp_path / "restored", isles_shards=1) as world:
        assert await progress_of(world.up(), absent, ada) == progress
        wait_until(lambda: not accounts(world, "Bo"))
        audit = run_json(world, "audit")
        assert (audit["problems"], audit["unchecked"]) == ([], [])
