import json
from importlib.resources import files

import pytest

from loadtest.commands.playtest_season import playtest_season
from loadtest.playtest.season import SeasonPlaytest
from loadtest.playtest.season_world import SeasonWorld
from shard.games.greed.content import load_content
from shard.games.greed.rules.holdings.management import Management
from shard.games.greed.startup import make_checked_land
from shard.games.greed.worldgen.world_plan import WorldPlan
from tessera.settings import load_settings

CONTENT = load_content()


def play(connection, seed, players, days):
    settings = CONTENT.holdings.model_copy(update={"season_days": days})
    content, plan = CONTENT.model_copy(update={"holdings": settings}), WorldPlan(seed=seed, size=1024)
    world = SeasonWorld(connection, plan, content, make_checked_land(plan, content))
    return SeasonPlaytest(world, settings, players).run(lambda message: None)


def test_a_small_season_is_played_and_scored(connection):
    results = play(connection, seed=1, players=3, days=1)

    assert (results["sound"], results["failure"]) == (True, None)
    points = [row["points"] for row in results["standings"]]
    assert results["players_who_held"] >= sum(map(bool, points)) > 0
    assert results["top_share"] == pytest.approx(max(points) / sum(points), abs=0.001)


@pytest.mark.slow
def test_a_seed_always_plays_out_alike(connection):
    first, again = (play(connection, seed=2, players=3, days=1) for _ in range(2))

    assert first == again


@pytest.mark.slow
@pytest.mark.usefixtures("rule_failures")
def test_a_season_in_which_a_rule_failed_is_not_sound(connection, monkeypatch):
    monkeypatch.setattr(Management, "_flag_near", lambda *_: 1 / 0)

    results = play(connection, seed=1, players=3, days=1)

    assert not results["sound"]
    assert "ZeroDivisionError" in results["failure"]


@pytest.mark.slow
@pytest.mark.timeout(600)
def test_land_changes_hands_and_the_rich_spend_on_it(tmp_path, capsys):
    holdings = (files("shard.games.greed.content") / "holdings.toml").read_text()
    (tmp_path / "holdings.toml").write_text(holdings.replace("season_days = 7", "season_days = 3"))

    playtest_season(load_settings(None, {"content": str(tmp_path)}), players=8, as_json=True)

    results = json.loads(capsys.readouterr().out)
    assert results["sound"]
    assert results["raids"] >= results["captures"] >= 2
    assert results["players_who_held"] >= 5
    assert results["top_share"] < 0.6
    assert min(row["fewest_credits"] / row["credits_at_start"] for row in results["standings"][:5]) < 0.5
