import asyncio
import contextlib
import hashlib
import re

import pytest

import tessera.connect
from clients.python_bot import connect
from protocol.common.cli import CommandError
from protocol.greed import NAME
from shard.admin import admin_log
from shard.games.greed.content.loader import SHIPPED_FOLDER
from shard.games.greed.content.stored import read_content_version
from shard.games.greed.tools import mech_actions, reload
from shard.games.greed.worldgen.world_plan import WorldPlan
from store.world import content, identity, ownership
from tessera.admin.audit import audit_world
from tessera.admin.status import read_status
from tessera.settings import Settings
from tests.support.bots import place
from tests.support.live_world import LiveWorld, RunningCommand, call_tessera, error_line, read_metrics
from tests.support.wait import eventually

pytestmark = pytest.mark.slow

RAILGUN = """
[turrets.railgun]
name = "railgun"
class = "cannon"
strength = 40
min_range = 2
max_range = 6
shots = 60
price = 700
"""
LICHEN = '[tiles.new_lichen]\nname = "lichen"\nsurface = "ground"\n'


def edit(folder, name, pattern, replacement):
    path = folder / name
    text = (path if path.exists() else SHIPPED_FOLDER / name).read_text()
    changed = re.sub(pattern, replacement, text, count=1, flags=re.MULTILINE)
    assert changed != text
    folder.mkdir(exist_ok=True)
    path.write_text(changed)


async def test_two_shards_switch_with_players_online_and_a_restart_does_not_undo_it(tmp_path):
    mine = tmp_path / "mine"
    edit(mine, "rules.toml", "^turn_ms = 200", "turn_ms = 20")
    with LiveWorld(data=tmp_path / "world", world_size=512, shards=2, content=mine) as running:
        settings = Settings(data=running.up().data)
        connection = tessera.connect.connect(settings)
        async with connect(running.url, name="Ada") as ada, connect(running.url, name="Bob") as bob:
            for name, x in (("Ada", 250), ("Bob", 260)):
                await asyncio.to_thread(mech_actions.teleport, connection, name, x, 100)
            await eventually(lambda: bob.me.id in ada.view.entities)
            shards = [each for each in read_status(connection)["processes"] if each["role"] == "shard"]

            edit(mine, "turrets.toml", r"\Z", RAILGUN)
            edit(mine, "tiles.toml", r"\A", LICHEN)
            edit(mine, "rules.toml", "^starter_turret = .*", 'starter_turret = "railgun"')
            ground = ada.view.tile(*place(ada.me))
            reloading = asyncio.create_task(asyncio.to_thread(running.run, "admin", "reload"))
            steps = 0
            while steps < 400 and not reloading.done():
                await ada.move("south")
                steps += 1
            assert "Changed: rules.toml, tiles.toml, turrets.toml" in (await reloading).stdout
            for shard in shards:
                figures = read_metrics(shard["metrics_url"])
                assert figures["tessera_shard_content_reloads_total"] == 1
                assert figures["tessera_shard_incarnations_total"] == 1
            await asyncio.gather(ada.wait(), bob.wait())
            assert place(ada.me) == (250, 100 + steps)
            assert ada.view.tile(*place(ada.me)) == ground
            assert bob.view.content("turrets", "railgun")["price"] == 700
            assert admin_log.read(connection, 1)[0]["verb"] == "reload"

            # The folder is broken when the next shard starts from it.
            edit(mine, "turrets.toml", "^strength = 40", "strength = ")
            with contextlib.closing(RunningCommand(["shard", "--id", "late"], running.settings)) as late:
                await asyncio.to_thread(late.wait_for_output, "this shard's files have a mistake")
                await eventually(
                    lambda: "late" in [each["id"] for each in read_status(connection)["processes"]]
                )
                async with connect(running.url, name="Cat") as cat:
                    assert cat.me.turret == "railgun"
        connection.close()
        assert audit_world(settings).problems == []
        assert "restarting" not in running.supervisor.output


@pytest.fixture(scope="module")
def shipped():
    return read_content_version(None)[0]


@pytest.fixture
def stored(connection, shipped):
    """A world of the shipped content, without shards."""
    connection.call(identity.create(bytes))
    connection.call(identity.open_game(NAME, WorldPlan(seed=1, size=512).encode()))
    connection.call(content.open_content(NAME, shipped))
    return connection


@pytest.mark.parametrize(
    ("name", "pattern", "replacement", "complaint"),
    [
        ("enemies.toml", '"crawler"', '"crawlr"', "enemies.scrap_crawler.base: there is no 'crawlr'"),
        ("rules.toml", r"^max_level = \d+", "max_level = 59", "rules.max_level: cannot fall below"),
        (
            "tiles.toml",
            r'^name = "grass"',
            r"\g<0>\nsafe = true",
            "tiles.grass.safe: cannot change in a world that exists",
        ),
        ("land.toml", r"^river_width = \d+", "river_width = 0", "land.water.river_width: cannot change"),
        ("sites.toml", r"^rebuild_s = \d+", "rebuild_s = 7", r"sites\.\w+\.rebuild_s: cannot change"),
        ("rules.toml", r"\Z", "#" * 2**20, "is too large"),
    ],
    ids=["mistake", "level", "tile", "land", "site", "size"],
)
def test_refused_content_leaves_the_old_in_force(
    stored, shipped, tmp_path, name, pattern, replacement, complaint
):
    edit(tmp_path, name, pattern, replacement)
    with pytest.raises(CommandError, match=f"^nothing was reloaded: {tmp_path / name}: {complaint}"):
        reload.reload_content(stored, tmp_path)
    assert stored.call(content.read_content(NAME)) == shipped
    assert name in admin_log.read(stored, 1)[0]["details"]["refused"]


def test_a_key_once_added_cannot_be_removed(stored, tmp_path):
    edit(tmp_path, "turrets.toml", r"\Z", RAILGUN)
    assert reload.reload_content(stored, tmp_path).changed == ["turrets.toml"]
    with pytest.raises(CommandError, match=r"turrets\.railgun: cannot be removed"):
        reload.reload_content(stored, None, shipped=True)


def test_a_world_keeps_its_own_land_when_it_takes_the_shipped_files(stored, shipped, tmp_path):
    edit(tmp_path, "land.toml", r"^river_width = \d+", "river_width = 0")
    edit(tmp_path, "rules.toml", "^turn_ms = 200", "turn_ms = 20")
    stored.call(content.replace_content(NAME, shipped, read_content_version(tmp_path)[0]))
    assert reload.reload_content(stored, None, shipped=True).changed == ["rules.toml"]


def test_the_shipped_files_replace_an_operators_only_when_asked_to(stored, shipped, shared_redis, tmp_path):
    def run(*arguments):
        return call_tessera("admin", "reload", *arguments, redis=shared_redis.url)

    edit(tmp_path / "mine", "rules.toml", "^turn_ms = 200", "turn_ms = 20")
    edit(tmp_path / "other", "items.toml", r"\Z", "# changed")
    mine = read_content_version(tmp_path / "mine")[0]
    stored.call(content.replace_content(NAME, shipped, mine))
    for arguments in ((), (tmp_path / "other",)):
        assert re.search(r"rules\.toml.*--shipped", error_line(run(*arguments)))
        assert stored.call(content.read_content(NAME)) == mine
    assert "Changed: rules.toml" in run("--shipped").stdout
    assert stored.call(content.read_content(NAME)) == shipped


def test_files_that_an_earlier_release_shipped_are_replaced_unasked(stored, shipped, tmp_path, monkeypatch):
    edit(tmp_path, "rules.toml", "^turn_ms = 200", "turn_ms = 20")
    stored.call(content.replace_content(NAME, shipped, read_content_version(tmp_path)[0]))
    digest = hashlib.sha256((tmp_path / "rules.toml").read_bytes()).hexdigest()[:16]
    monkeypatch.setattr("shard.games.greed.content.released.DIGESTS", {digest})
    assert reload.reload_content(stored, None).changed == ["rules.toml"]


def test_a_bom_and_crlf_are_no_change(stored, shipped, tmp_path):
    text = (SHIPPED_FOLDER / "items.toml").read_text()
    (tmp_path / "Items.TOML").write_text(text, "utf-8-sig", newline="\r\n")
    done = reload.reload_content(stored, tmp_path)
    assert (done.content, done.changed) == (shipped.digest, [])


def test_a_dead_shard_is_named_and_not_waited_for(stored, tmp_path, monkeypatch):
    monkeypatch.setattr(reload, "SILENCE_TIMEOUT_S", 0.1)
    epoch = stored.call(identity.open_world()).epoch
    stored.call(ownership.register(NAME, epoch, "shard-9", "", "nonce", restarted=False))
    edit(tmp_path, "turrets.toml", r"\Z", RAILGUN)
    assert reload.reload_content(stored, tmp_path).silent_shards == ["shard-9"]
