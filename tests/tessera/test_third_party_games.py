"""Another package adds a game or a command with no edit to Tessera, and a broken one hurts only itself."""

import json
import re
import shutil
import socket
import time
from pathlib import Path

import pytest

from protocol.rooms import Outcome
from tests.shard.rooms.auction import AuctionCore, Bid, Sell
from tests.support.distributions import install
from tests.support.live_world import LIMIT_S, LiveWorld, error_line, fetch, read_metrics, run_tessera

pytestmark = pytest.mark.slow

BARE = """
from shard.plugins.base import GamePlugin
from shard.plugins.setting_types import SettingsModel

class Settings(SettingsModel):
    {setting}

class Plugin(GamePlugin):
    name = "extra"
    settings_model = Settings
    outcomes = deletion_policy = prepare = None

PLUGIN = Plugin()
"""


@pytest.fixture
def add_package(tmp_path, monkeypatch):
    def add(source, group, name, target):
        install(monkeypatch, tmp_path / "site", "extra", {group: {name: target}})
        (tmp_path / "site/extra.py").write_text(source)

    return add


def play(world, core, *requests):
    """Returns their outcomes."""
    with socket.create_connection(world.address, LIMIT_S) as connection:

        def until(condition):
            while not condition():
                assert not core.ended, core.ended
                connection.sendall(core.data_to_send(time.monotonic()))
                data = connection.recv(65536)
                assert data, "the gateway has hung up"
                core.receive(data, time.monotonic())

        core.connection_made(time.monotonic())
        until(lambda: core.attached)
        turns = [core.request(request) for request in requests]
        until(lambda: all(turn.outcome for turn in turns))
        return [turn.outcome for turn in turns]


def test_a_package_brings_a_game_with_its_setting_verb_page_and_metric(tmp_path, monkeypatch):
    install(
        monkeypatch,
        tmp_path / "site",
        "auction_house",
        {"tessera.games": {"auction": "auction_house:PLUGIN"}},
    )
    shutil.copytree(Path(__file__).with_name("auction_house"), tmp_path / "site/auction_house")
    assert "Most lots" in run_tessera("up", "--help").stdout
    assert "Count the lots" in run_tessera("admin", "--help").stdout
    assert "from 1 to 9" in error_line(run_tessera("status", auction_lots=10))

    with LiveWorld(data=tmp_path / "data") as world:
        world.up("--games", "auction", "--auction-lots", 1)
        assert f"Auctions: bid at {world.url}\n" in world.supervisor.output
        ada = AuctionCore(name="Ada")
        outcomes = play(world, ada, Sell(seconds=600), Bid(by=7), Sell(seconds=600))
        assert (outcomes, ada.view["lot"]["price"]) == ([Outcome.DONE, Outcome.DONE, Outcome.ILLEGAL], 7)
        assert world.run("admin", "lots", "--auction-lots", 5).stdout == "1 of 5\n"
        with fetch(world.web_url) as page:
            assert b'href="auction"' in page.read()
        with fetch(world.web_url + "auction") as page:
            assert b"Auction house" in page.read()
        assert read_metrics(world.ops_url + "metrics")["auction_open"] == 1
        audit = json.loads(world.run("audit", "--json").stdout)
        assert (audit["sound"], audit["unchecked"], audit["counts"]["matches"]) == (True, [], 1)
        assert world.supervisor.stop() == 0

        # By default it runs beside Tessera's own, which stay the first.
        world.up()
        shards = {each["id"]: each["game"] for each in world.status()["processes"] if each["game"]}
        assert shards == {"shard-1": "greed", "auction-1": "auction"}
        with fetch(world.web_url) as page:
            assert re.findall(rb'<a [^>]*href="(\w+)"', page.read()) == [b"greed", b"isles", b"auction"]
        world.start_shard("--id", "late")
        assert {each["id"]: each["game"] for each in world.status()["processes"]}["late"] == "greed"
        back = AuctionCore(token=ada.token)
        assert (play(world, back, Bid(by=1)), back.view["lot"]["price"]) == ([Outcome.DONE], 8)


@pytest.mark.parametrize(
    ("name", "source", "cause"),
    [
        ("extra", "import nothing_of_the_kind", "No module named 'nothing_of_the_kind'"),
        ("extra", "raise RuntimeError('two\\nlines')", "RuntimeError: two lines"),
        ("extra", "PLUGIN = 7", "no instance of shard.plugins.base.GamePlugin"),
        ("extra-2", BARE.format(setting="pass"), "letters from a to z"),
        ("other", BARE.format(setting="pass"), "its plugin calls it 'extra'"),
        ("extra", BARE.format(setting="port: int = 1"), "there is a setting port already"),
        ("extra", BARE.format(setting="extra_size: int"), "extra_size has no default"),
    ],
    ids=["import", "raises", "type", "name", "other name", "taken setting", "no default"],
)
def test_a_broken_game_gets_one_line_and_the_others_work(add_package, tmp_path, name, source, cause):
    add_package(source, "tessera.games", name, "extra:PLUGIN")
    result = run_tessera("check", "--seed", 1)
    (line,) = result.stderr.splitlines()
    assert (result.returncode, line.startswith(f"warning: the game {name!r}"), cause in line) == (
        0,
        True,
        True,
    )
    assert cause in error_line(run_tessera("up", "--games", name, data=tmp_path / "data"))
    assert not (tmp_path / "data").exists()


def test_a_world_starts_without_a_broken_game_and_says_so_once(add_package, tmp_path):
    add_package("1 / 0", "tessera.games", "extra", "extra:PLUGIN")
    assert "ZeroDivisionError" in error_line(run_tessera("shard", "--game", "extra", data=tmp_path))
    with LiveWorld(data=tmp_path / "data", log_format="json") as world:
        (line,) = (each for each in world.up().supervisor.output.splitlines() if "'extra'" in each)
        assert json.loads(line)["level"] == "warning"


def test_a_game_cannot_take_the_name_of_another(add_package):
    add_package(
        BARE.format(setting="pass").replace('"extra"', '"greed"'), "tessera.games", "greed", "extra:PLUGIN"
    )
    result = run_tessera("check", "--seed", 1)
    assert (result.returncode, "another package has a game of that name" in result.stderr) == (0, True)


def test_a_package_adds_a_command_and_replaces_none(add_package):
    source = (
        "from protocol.common.cli import subcommand\n"
        "hello = subcommand('say hello')(lambda: print('Hello'))\n"
        "status = subcommand('status')(lambda: print('Mine'))\n"
    )
    add_package(source, "tessera.commands", "extra", "extra")
    result = run_tessera("say", "hello")
    assert (result.stdout, "cannot add 'tessera status'" in result.stderr) == ("Hello\n", True)
    assert "no world is running" in error_line(run_tessera("status", "--data", "nowhere"))


def test_a_broken_module_of_commands_gets_one_line(add_package):
    add_package("import nothing_of_the_kind", "tessera.commands", "extra", "extra")
    result = run_tessera("--help")
    (line,) = result.stderr.splitlines()
    assert ("the commands in extra cannot be loaded" in line, "playtest" in result.stdout) == (True, True)
