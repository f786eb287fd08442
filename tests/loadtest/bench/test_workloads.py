"""Each workload at a small size, in this process. Its own checks decide whether the run counts."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from loadtest.bench.options import Options
from loadtest.bench.validity import FIGHTING, check_fighting
from loadtest.bench.workloads import core, idle, overload, play, populated_world, recovery, soak
from loadtest.bench.workloads.registry import measure
from loadtest.commands.bench_tables import print_results
from loadtest.errors import InvalidRun
from shard.games.greed.rules.terrain import GreedTerrain

pytestmark = pytest.mark.slow

FIGHTERS = 24
SERVERS = {"gateway-1", "shard-1", "redis"}


def quietly(_):
    pass


def test_fighters_on_the_core_deploy_kill_die_and_play_on(capsys):
    results = measure("core", Options(FIGHTERS, seconds=20), quietly)
    assert all(results[name] > 0 for name in FIGHTING)
    assert results["commands_confirmed"] == FIGHTERS * 2 * (play.WARM_UP_S + 20)
    assert 5 < results["active_units_per_player"] < 9
    assert results["unit_actions"] > 2 * results["commands_confirmed"]
    assert results["record_bytes_per_player_s"] > 0
    print_results(results)
    assert "24 sampled views match" in capsys.readouterr().out


def test_a_shard_finds_nothing_to_bring_up_to_date_in_the_populated_world():
    world = populated_world.WholeWorld()
    world.core.open_zone(0, 0, 0)
    world.generate_around(2, 2)
    assert not GreedTerrain(world.core, world.land, world.content).is_outdated(2, 2)


def test_the_wait_behind_a_wreck_s_commands_is_not_held_against_the_server():
    """On the core's own clock no tick is late, so any wait is the rules'."""
    driver = core._CoreDriver(populated_world.populate(100), strict=False)
    driver.run(1)
    driver.generator.start_walking(seed=1, period_s=0.5, steps=60, timed=range(1, 61), max_unconfirmed=3)
    driver.run(40)
    turns_ms = np.frombuffer(driver.generator.take_latencies_us(), np.int64) / 1000
    assert driver.generator.stats()["deaths"] > 20 and turns_ms.size > 0.9 * 100 * 60
    assert np.quantile(turns_ms, 0.999) <= 250


@pytest.mark.parametrize("fault", [*FIGHTING, "refused"])
def test_a_run_without_real_fighting_is_void(fault):
    counts = dict.fromkeys(FIGHTING, 1) | {"confirmed": 100, "refused": 5}
    check_fighting(counts)
    with pytest.raises(InvalidRun, match=fault):
        check_fighting(counts | {fault: 6 if fault == "refused" else 0})


def test_players_fight_all_over_a_populated_world_while_some_leave_and_return():
    with play.playing(Options(FIGHTERS, seconds=4, transport="ws"), quietly, sampled=range(4)) as run:
        generator, players = run.generator, run.players
        run.start_steps(600)
        with ThreadPoolExecutor(1) as sampler:
            samples = [sample.result() for sample in soak.churn(run, sampler)]
        players.wait_for_logouts()
        players.log_in([*players.offline])
        players.run_until(
            lambda: generator.stats()["playing"] == FIGHTERS and generator.stats()["deploys"], 60
        )
        run.finish_steps()
        run.check_world()
        assert generator.stats()["deploys"] > 0
        assert players.logins - FIGHTERS == players.logouts > 0
    assert len({(x // 1024, y // 1024) for _, x, y in map(generator.place, range(FIGHTERS))}) > 8
    summary = soak.summarise(samples)
    assert summary["memory_mb_per_minute_by_process"].keys() == SERVERS
    assert summary["journal_entries"] > 0


@pytest.fixture
def brief_fights(monkeypatch):
    """So few players for so short a time may have no death, which would void the run."""
    for workload in (play, recovery):
        monkeypatch.setattr(workload, "WARM_UP_S", 1)
    monkeypatch.setattr(play, "check_fighting", lambda counts: None)


def test_fighters_are_spread_over_the_shards_before_the_window(brief_fights, capsys):
    results = measure("play", Options(FIGHTERS, seconds=1, shards=2), quietly)
    assert results["mean_tick_ms_by_cause"]["core"] > 0
    players = results["players_by_process"]
    assert players.keys() == {"shard-1", "shard-2"} and min(players.values()) >= FIGHTERS / 3
    assert results["memory_mb_by_process"].keys() == SERVERS | {"shard-2"}
    assert results["memory_mb"] == pytest.approx(sum(results["memory_mb_by_process"].values()))
    print_results(results)
    assert "Players, by shard" in capsys.readouterr().out


def test_fighters_outlive_their_shard_and_lose_nothing(brief_fights, capsys):
    results = measure("recovery", Options(FIGHTERS, seconds=1), quietly)
    assert results["restart_s"] > 0 and 0 < results["recovery_p50_s"] <= results["recovery_s"]
    assert FIGHTERS / 2 < results["players_recovered"] <= FIGHTERS
    assert results["commands_sent"] == results["commands_confirmed"]
    assert (results["disconnects"], results["views_checked"]) == (0, FIGHTERS)
    print_results(results)
    assert "for the process to start" in capsys.readouterr().out


def test_a_trend_is_the_slope_of_the_second_half():
    samples = [
        {
            "at_s": 60 * at,
            "memory_mb_by_process": {"a": size},
            "journal_entries": 9,
            "longest_journal": 9 - at,
        }
        for at, size in enumerate([0, 50, 90, 100, 102, 104])
    ]
    summary = soak.summarise(samples)
    assert summary["memory_mb_per_minute"] == pytest.approx(2)
    assert summary["journal_entries_per_minute"] == pytest.approx(0, abs=1e-9)
    assert summary["longest_journal"] == 9


def test_idle_players_cost_memory_in_each_process(monkeypatch):
    monkeypatch.setattr(idle, "WARM_UP_S", 0.5)
    results = measure("idle", Options(20, seconds=1, world_size=100), quietly)
    assert (results["world_size"], results["views_checked"], results["disconnects"]) == (100, 20, 0)
    assert results["memory_mb_by_process"].keys() == SERVERS
    assert results["memory_kb_per_player"] > results["added_memory_kb_per_player"] > 0


def test_all_who_logged_out_come_back_to_their_own_mechs():
    results = measure("join", Options(30), quietly)
    assert (results["views_checked"], results["disconnects"]) == (30, 0)
    assert results["cpu_us_per_login_by_process"].keys() == SERVERS


def test_a_rush_comes_and_goes(monkeypatch, capsys):
    monkeypatch.setattr(overload, "WARM_UP_S", 0)
    results = measure("overload", Options(24, seconds=1), quietly)
    assert (results["residents"], results["views_checked"], results["processes_alive"]) == (6, 6, 3)
    assert results["commands_sent"] == results["commands_confirmed"] > 0
    print_results(results)
    assert "Late ticks afterwards" in capsys.readouterr().out
