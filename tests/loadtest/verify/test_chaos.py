"""`tessera chaos`: a short real run, and damage that its checks must find."""

import asyncio
import json
import os
import random
import signal
import subprocess
import sys
from dataclasses import replace
from functools import partial

import psutil
import pytest
import redis

from clients.python_bot import connect
from loadtest.commands.chaos import report_chaos
from loadtest.stored import read_stored
from loadtest.verify.assets import Carried, shown_assets
from loadtest.verify.chaos import bots, cluster, faults, run
from loadtest.verify.chaos.bot import BotRecord
from loadtest.verify.chaos.checks import SHOWN_FIELDS, compare
from loadtest.verify.chaos.faults import FAULTS, choose_faults
from loadtest.verify.chaos.process import SupervisedProcess
from loadtest.world import throwaway_world
from protocol.common.cli import CommandError
from store.keys import KEY_PREFIX
from store.local.process_group import ProcessGroup
from tests.support.live_world import is_gone
from tests.support.wait import wait_until

pytestmark = pytest.mark.slow

CHAOS = [sys.executable, "-m", "tessera", "chaos"]
GAME_KEYS = f"{KEY_PREFIX}game:greed:"
TURNS = 3
LOGS = r"exit('  | Traceback (most recent call last):\n  |   File\n  | {}\nerror: Redis is away')"


def test_a_short_run_loses_nothing(tmp_path):
    environment = os.environ | {"TMPDIR": str(tmp_path), "TESSERA_REDIS": f"unix://{tmp_path}/absent.sock"}
    done = subprocess.run(
        [*CHAOS, "--faults", "6", "--seed", "1", "--json"], env=environment, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")
    result = json.loads(done.stdout)
    assert result["faults"] == sum(result["faults_by_kind"].values()) == 6
    assert (result["lost"], result["duplicated"], result["crashes"], result["findings"]) == (0, 0, 0, [])
    assert result["turns"] > result["crossings"] > 0
    assert result["turns"] > sum(result["actions"].values()) > result["actions"]["move"] > 0
    assert result["claims"] > 0
    assert result["recovery_p99_s"] >= result["recovery_p50_s"] > 0
    assert result["inspections"] >= 2
    assert not any(tmp_path.iterdir())
    assert "does not count" in run.find_failure(result | {"crossings": 0})


def test_nothing_outlives_a_run_that_is_killed(tmp_path):
    with subprocess.Popen(CHAOS, env=os.environ | {"TMPDIR": str(tmp_path)}, process_group=0) as chaos:
        try:
            wait_until(lambda: list(tmp_path.glob("*/gateway-2.log")), timeout=90)
            family = psutil.Process(chaos.pid).children(recursive=True)
            (shard,) = (process for process in family if "shard-1" in process.cmdline())
            shard.suspend()
        finally:
            os.killpg(chaos.pid, signal.SIGKILL)
    wait_until(lambda: all(map(is_gone, family)))
    assert not any(tmp_path.iterdir())


def inject_only(monkeypatch, *kinds):
    """Each burst has those that have not taken effect yet."""
    owed = [fault for fault in FAULTS if fault.kind in kinds]

    async def inject(fault, cluster, rng):
        if took_effect := await fault.inject(cluster, rng):
            owed.remove(fault)
        return took_effect

    monkeypatch.setattr(
        run, "choose_faults", lambda *_: [each._replace(inject=partial(inject, each)) for each in owed]
    )
    monkeypatch.setattr(bots, "BOTS", 8)


def test_faults_of_the_store_and_of_the_rules_take_effect_and_lose_nothing(monkeypatch, capsys):
    kinds = ("redis_denied_command", "redis_failing_command", "redis_empty", "redis_failover")
    kinds += ("flipped_bit", "raising_rule")
    inject_only(monkeypatch, *kinds)
    report_chaos(seconds=120, faults=len(kinds), seed=1, as_json=True)
    result = json.loads(capsys.readouterr().out)
    assert (result["faults_by_kind"], result["repairs"]) == (dict.fromkeys(kinds, 1), 1)


def test_a_failover_that_forgets_confirmed_turns_fails_the_run(monkeypatch, capsys):
    inject_only(monkeypatch, "redis_failover")
    monkeypatch.setattr(cluster, "REPLICAS", 0)
    monkeypatch.setattr(faults, "SHORT_S", (2, 2))
    monkeypatch.setattr(run, "SETTLE_LIMIT_S", 0)
    with pytest.raises(CommandError, match=r"^seed 1: Bot \d.*(rolled back|turns confirmed)"):
        report_chaos(seconds=None, faults=1, seed=1, as_json=True)
    assert json.loads(capsys.readouterr().out)["lost"] > 0


def test_a_seed_chooses_the_faults():
    first, again, other = (choose_faults(random.Random(seed), 20) for seed in (1, 1, 2))
    assert first == again != other


class TestPlantedDamage:
    @pytest.fixture(scope="class")
    @classmethod
    def played(cls):
        """A world, and the record of a bot that has played in it and left."""

        async def play(url):
            async with connect(url, name="Ada") as bot:
                for _ in range(TURNS):
                    await bot.move("east")
                return BotRecord("Ada", replace(bot.me), shown_assets(bot.view), TURNS)

        with throwaway_world({"terrain": "open", "world_size": 32}) as world:
            yield world, asyncio.run(play(world.url))

    def test_a_record_that_differs_from_the_world(self, played):
        world, record = played
        stored, mech = read_stored(world.redis_url), record.mech
        assert compare([record], stored) == []
        cases = [
            ("lost", replace(record, confirmed=TURNS + 1)),
            ("duplicated", replace(record, confirmed=TURNS - 1)),
            ("duplicated", replace(record, seen_destroyed={mech.id})),
            *(
                ("lost", replace(record, mech=replace(mech, **{name: getattr(mech, name) + 1})))
                for name in ("id", *SHOWN_FIELDS)
            ),
            *(
                ("lost", replace(record, assets=record.assets._replace(**change)))
                for change in (
                    {"credits": mech.credits + 1},
                    {"xp": mech.xp + 1},
                    {"things": frozenset([Carried(9, 0, 1, "ammunition", None, 0, 0)])},
                    {"army": frozenset([9])},
                )
            ),
        ]
        for kind, damaged in cases:
            assert [finding.kind for finding in compare([damaged], stored)] == [kind], damaged

    @pytest.mark.parametrize(
        ("key", "field", "value", "kinds", "words"),
        [
            ("ledger", "credits.created", 101, {"lost"}, "1 fewer credits"),
            ("ledger", "units.created", 0, {"duplicated"}, "1 more units"),
            ("player:1", "record", b"junk", {"lost", "unsound"}, "the mech of Ada is gone"),
        ],
    )
    def test_a_damaged_key(self, played, key, field, value, kinds, words):
        world, record = played
        with redis.Redis.from_url(world.redis_url) as client:
            sound = client.hget(GAME_KEYS + key, field)
            client.hset(GAME_KEYS + key, field, value)
            findings = compare([record], read_stored(world.redis_url))
            client.hset(GAME_KEYS + key, field, sound)
        assert {finding.kind for finding in findings} == kinds
        assert words in findings[0].text

    def test_a_copied_mech(self, played):
        world, record = played
        with redis.Redis.from_url(world.redis_url) as client:
            client.copy(f"{GAME_KEYS}player:1", f"{GAME_KEYS}player:2")
            findings = compare([record], read_stored(world.redis_url))
            client.delete(f"{GAME_KEYS}player:2")
        assert any(each.kind == "duplicated" and "exists 2 times" in each.text for each in findings)


@pytest.mark.parametrize(
    ("program", "had_started", "complaints"),
    [
        ("pass", True, ["shard-1 exited with status 0: "]),
        ("1 / 0", False, ["shard-1 printed a traceback: ZeroDivisionError: division by zero"]),
        (LOGS.format("KeyError: 1"), False, ["shard-1 printed a traceback: KeyError: 1"]),
        (LOGS.format("loadtest.verify.rule_faults.PlantedBug"), False, []),
        ("exit('error: Redis is away')", True, ["shard-1 exited with status 1: error: Redis is away"]),
        ("exit('error: Redis is away')", False, []),
    ],
)
def test_an_exit_that_no_fault_explains_is_a_finding(tmp_path, program, had_started, complaints):
    with ProcessGroup() as group:
        server = SupervisedProcess("shard-1", [sys.executable, "-c", program], group, tmp_path / "log")
        if had_started:
            server.seen_running(server.pid)
        wait_until(lambda: not server.is_alive)
        server.close()
    assert [finding.text for finding in server.findings] == complaints
