import json
import random
import re
from pathlib import Path

import pytest

from clients.python_bot import Pilot, Quester
from loadtest.commands.playtest import playtest_greed
from loadtest.playtest import run
from loadtest.playtest.player import PilotedClient
from loadtest.playtest.run import Playtest
from loadtest.verify.simulation.timeline import Process
from protocol.common.cli import CommandError
from shard.games.greed import content
from shard.games.greed.worldgen.world_plan import WorldPlan
from tessera.settings import load_settings
from tests.support.live_world import call_tessera, error_line

pytestmark = pytest.mark.slow

CONTENT = content.load_content()


@pytest.mark.timeout(600)
def test_a_bot_with_a_bare_mech_finishes_the_quest_tree_with_its_army(capsys):
    playtest_greed(load_settings(None, {"seed": 1}), "counters", as_json=True)

    report = json.loads(capsys.readouterr().out)
    assert report["quests_done"] == report["quests_total"] == len(CONTENT.quests)
    assert {quest["title"] for quest in report["quests"]} == {each.title for each in CONTENT.quests.values()}
    assert report["deaths"] <= 4
    assert report["fight_turn_share"] == round(report["fight_turns"] / report["turns"], 3) > 0.2
    assert report["damage_by_army"] > report["damage_by_mech"]
    assert report["collections"] > 0.8 * report["deployments"] > 100
    assert max(quest["turns"] for quest in report["quests"]) < 2000
    assert {"buy", "sell", "use", "give", "stow", "order", "merge", "swap_turrets"} < set(report["commands"])


def test_bots_that_share_a_village_and_lose_their_connections_all_get_on(connection):
    playtest = Playtest(connection, WorldPlan(seed=4), CONTENT)
    network = playtest.network
    fighter, *questers = (
        PilotedClient(Process(playtest.timeline, f"Bot {number}"), network, pilot(random.Random(number)))
        for number, pilot in enumerate([Pilot, *[Quester] * 4])
    )
    for second in range(20, 200, 10):
        playtest.timeline.at(1000 * second, network.cut_one)

    report = playtest.run(8)

    assert report["failure"] is None
    assert min(len(each.stats.quests) for each in questers) >= 5
    assert fighter.stats.kills >= 5


def test_a_seed_always_plays_out_alike(connection):
    first, again, other = (Playtest(connection, WorldPlan(seed=seed), CONTENT).run(3) for seed in (2, 2, 3))

    assert first["quests_done"] == 3
    assert first == again
    assert first["digest"] != other["digest"]


def test_content_that_cannot_be_finished_ends_the_playtest_with_the_open_quest(tmp_path, monkeypatch, capsys):
    quests = (Path(content.__file__).parent / "quests.toml").read_text()
    endless = quests.replace('action = "defeat"\n', 'action = "defeat"\ncount = 100\n', 1)
    (tmp_path / "quests.toml").write_text(endless)
    monkeypatch.setattr(run, "STALL_LIMIT_S", 30)

    with pytest.raises(CommandError, match=r"with seed 0, the bot finished no quest in 30 s.*Windfall"):
        playtest_greed(load_settings(None, {"content": str(tmp_path)}), "counters", as_json=False)

    assert re.search(rf"0 of {len(CONTENT.quests)} quests", capsys.readouterr().out)


@pytest.mark.parametrize("game", ["greed", "duels"])
def test_broken_content_gives_one_line(tmp_path, game):
    (tmp_path / "rules.toml").write_text("[rules")

    assert "rules.toml" in error_line(call_tessera("playtest", game, "--content", tmp_path))
