"""Real crashes and hangs in real shards are pinned on their cause, and nothing else is."""

import asyncio
import os
import signal
from uuid import uuid4

import psutil
import pytest

from clients.python_bot import Refused, connect, isles
from protocol.greed import Outcome
from protocol.greed.notices import Chat
from protocol.session import Hello
from tessera.servers.watchdog import ACTIVITY_LIMIT_MS
from tests.support.fatal_bugs import FIXED
from tests.support.live_world import LIMIT_S, ROOT, LiveWorld, read_metrics
from tests.support.raw_client import raw_client
from tests.support.simulated_isles import RACE
from tests.support.wait import wait_until

pytestmark = pytest.mark.slow

SITECUSTOMIZE = """
import sys
if "shard" in sys.orig_argv:
    from tests.support.fatal_bugs import plant
    plant()
"""


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    site = tmp_path_factory.mktemp("site")
    (site / "sitecustomize.py").write_text(SITECUSTOMIZE)
    with LiveWorld(data=tmp_path_factory.mktemp("buggy"), shards=1, isles_shards=1) as buggy:
        buggy.fixed = site / "fixed"
        yield buggy.up(
            variables={FIXED: str(buggy.fixed), "PYTHONPATH": os.pathsep.join([str(site), str(ROOT)])}
        )


def deaths(world):
    return world.supervisor.output.count("; restarting")


def join(world):
    return connect(world.url, name=f"p{uuid4().hex[:12]}")


async def outcome_of(command):
    try:
        return await asyncio.wait_for(command, LIMIT_S)
    except Refused as refusal:
        return refusal.outcome


async def test_a_kill_a_stop_and_a_signal_from_outside_blame_nothing(world):
    async with join(world) as bot:
        for number in (signal.SIGSTOP, signal.SIGSEGV, signal.SIGKILL):
            before, pid = deaths(world), greed_shard(world)["pid"]
            os.kill(pid, number)
            if number == signal.SIGSTOP:
                await asyncio.sleep(ACTIVITY_LIMIT_MS / 1000 + 1)
                os.kill(pid, signal.SIGCONT)
            else:
                wait_until(lambda before=before: deaths(world) > before, LIMIT_S)
            assert await bot.wait() == Outcome.WAITED
    assert deaths(world) == 2
    assert "crashed with SIGSEGV, and no rule is to blame" in world.supervisor.output
    assert "suspended" not in world.supervisor.output


def greed_shard(world):
    def living():
        shards = (each for each in world.status()["processes"] if each.get("game") == "greed")
        return next((each for each in shards if psutil.pid_exists(each["pid"])), None)

    return wait_until(living, LIMIT_S)


async def test_a_command_that_crashes_the_core_is_refused_after_at_most_two_restarts(world):
    before = deaths(world)
    async with join(world) as culprit, join(world) as bystander:
        assert [await outcome_of(culprit.target(1)) for _ in range(3)] == [Outcome.FAILED] * 3
        assert deaths(world) == before + 1
        assert [await outcome_of(culprit.target(each)) for each in range(2, 9)] == [Outcome.FAILED] * 7
        assert deaths(world) == before + 2
        assert [await culprit.wait(), await bystander.wait()] == [Outcome.WAITED] * 2
    assert "crashed with SIGSEGV in TARGET by account" in world.supervisor.output
    assert read_metrics(greed_shard(world)["metrics_url"])["tessera_shard_crash_culprits"] == 2


async def test_an_endless_loop_ends_by_itself_and_what_it_began_is_never_shown(world):
    before = deaths(world)
    async with join(world) as culprit:
        assert [await outcome_of(culprit.say("spin")) for _ in range(3)] == [Outcome.FAILED] * 3
        assert await culprit.say("hello") == Outcome.DONE
        assert [each.text for each in culprit.notices if isinstance(each, Chat)] == ["hello"]
    assert deaths(world) == before + 1
    assert "in _spin" in world.supervisor.output


async def test_a_loop_that_sleeps_ends_by_itself_too(world):
    before = deaths(world)
    async with join(world) as culprit:
        assert [await outcome_of(culprit.report("Ada", "doze")) for _ in range(3)] == [Outcome.FAILED] * 3
        assert await culprit.report("Ada", "rude") == Outcome.DONE
    assert deaths(world) == before + 1
    assert "in _doze" in world.supervisor.output


async def test_a_message_that_aborts_is_dropped_and_the_next_one_arrives(world):
    before = deaths(world)
    async with join(world) as sender, join(world) as hearer:
        for text in ("abort", "abort", "hello"):
            await sender.whisper(hearer.name, text)
        while not (heard := [each.text for each in hearer.notices if isinstance(each, Chat)]):
            await sender.whisper(hearer.name, "hello")
            await asyncio.sleep(1)
    assert (set(heard), deaths(world)) == ({"hello"}, before + 1)
    assert world.call("audit").returncode == 0


async def test_a_match_and_a_mech_are_quarantined_alone_and_play_again_after_a_repair(world):
    before = deaths(world)
    async with connect(world.url, name="Cursed") as cursed:
        token, mech = cursed.token, cursed.me.id
    async with raw_client(world.port) as returning:
        await returning.send(Hello("greed", token=token).encode())
        await asyncio.to_thread(world.supervisor.wait_for_output, "quarantined a message for account")
    async with isles.connect(world.url, name="Ada") as ada, isles.connect(world.url, name="Bo") as bo:
        matches = {}
        for player, title in ((ada, "segfault"), (bo, "calm")):
            matches[title] = await player.host(title, RACE, isles.Settings(size="small"))
            await player.start()
            await player.ready()
        await bo.until(lambda view: view.match.turn == 2)
        await ada.until(lambda view: view.match is None)
        world.fixed.touch()
        repaired = await asyncio.to_thread(world.run, "repair", "--mend")
        assert repaired.returncode == 0, repaired.stdout
        await ada.open(matches["segfault"])
        await ada.until(lambda view: view.match.turn == 2)
    async with connect(world.url, token=token) as cursed:
        assert (cursed.me.id, await cursed.wait()) == (mech, Outcome.WAITED)
    assert deaths(world) == before + 1
    assert "crashed with SIGSEGV in timer of match-" in world.supervisor.output
