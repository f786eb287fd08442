"""Each entry of the runbook for a data folder, followed to a sound audit."""

import json
import os
import re
import shlex
import shutil
import signal
from pathlib import Path

import psutil
import pytest

from clients.python_bot import connect
from store.local import aof, log_tracker
from store.local.log_tracker import LogTracker
from store.local.saved_world import LOG_FOLDER, PROGRESS_FILE, DamagedLog, SavedWorld
from tests.support.greed.stored_world import StoredWorld
from tests.support.live_world import LiveWorld, call_tessera, error_line, run_tessera
from tests.support.redis_server import RedisServer
from tests.support.wait import wait_until

pytestmark = pytest.mark.slow

RUNBOOK = (Path(__file__).parents[2] / "docs/runbook.md").read_text()
LATE_WRITES = 100


def last_file(data):
    return data / LOG_FOLDER / aof.read_manifest(data / LOG_FOLDER)[-1].name


def files_in(data):
    return {path: path.read_bytes() for path in data.rglob("*") if path.is_file() and path.name != "lock"}


def recorded_bytes(data):
    record = data / PROGRESS_FILE
    return record.exists() and json.loads(record.read_text()).get(last_file(data).name, [None])[0]


def is_sound(data):
    result = call_tessera("audit", "--json", "--data", data)
    assert result.returncode == 0, result
    return json.loads(result.stdout)["sound"]


def change(path, how):
    path.write_bytes(how(path.read_bytes()))


@pytest.fixture(scope="module")
def stopped(tmp_path_factory):
    """A folder whose world has stopped cleanly, with its backup beside it."""
    data = tmp_path_factory.mktemp("stopped") / "data"
    with LogTracker(data) as tracker:
        tracker.prepare()
        with RedisServer(data) as server:
            world = StoredWorld(server.url)
            for _ in range(LATE_WRITES):
                world.commit(ledger={"units.created": 1, "units.destroyed": 1})
    assert call_tessera("backup", data.with_name("backup"), "--data", data).returncode == 0
    return data


@pytest.fixture
def data(stopped, tmp_path):
    return Path(shutil.copytree(stopped, tmp_path / "a copy", ignore=shutil.ignore_patterns("*.sock")))


def in_the_middle(old, new):
    return lambda data: change(last_file(data), lambda log: log[:-5000] + log[-5000:].replace(old, new, 1))


def damage_unrecorded(data):
    (data / PROGRESS_FILE).unlink()
    in_the_middle(b"HSET", b"HSDT")(data)


DAMAGE = {
    "cut": ("shorter than it was", lambda data: change(last_file(data), lambda log: log[:-11_000])),
    "no manifest": ("is missing", lambda data: (data / LOG_FOLDER / aof.MANIFEST).unlink()),
    "empty manifest": ("cannot be read", lambda data: (data / LOG_FOLDER / aof.MANIFEST).write_text("")),
    "zeros within": ("has changed since it was written", in_the_middle(b"MULTI\r\n", bytes(7))),
    "unknown command": ("has changed since it was written", in_the_middle(b"HSET", b"HSDT")),
    "unknown command, and no record": ("Unknown command", damage_unrecorded),
    "junk after": ("cannot be read", lambda data: change(last_file(data), lambda log: log + b"junk")),
    "no file": ("is missing", lambda data: last_file(data).unlink()),
    "no log": ("is missing", lambda data: shutil.rmtree(data / "redis")),
}


def advice_in(line, verb):
    return shlex.split(re.search(rf"'tessera ({verb} .*?)'(,|$)", line.strip())[1])


@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_is_refused_untouched_and_each_piece_of_advice_works(stopped, data, damage, tmp_path):
    symptom, inflict = DAMAGE[damage]
    inflict(data)
    before = files_in(data)
    audit = call_tessera("audit", "--json", "--data", data)
    (problem,) = json.loads(audit.stdout)["problems"]
    assert (audit.returncode, problem["kind"]) == (1, "log")
    assert symptom in problem["text"] and f"`{symptom}`" in RUNBOOK
    assert problem["text"] in error_line(call_tessera("backup", tmp_path / "file", "--data", data))
    assert files_in(data) == before

    damaged = shutil.copytree(data, tmp_path / "damaged")
    words = advice_in(problem["text"], "restore")
    words[1] = stopped.with_name("backup")
    assert "its log is damaged" in call_tessera(*words).stdout
    assert is_sound(data)

    shutil.rmtree(data)
    damaged.rename(data)
    said = call_tessera(*advice_in(problem["text"], "salvage")).stdout
    if damage in ("no file", "no log"):
        assert "No world could be read" in said and not SavedWorld(data).has_had_world()
    else:
        assert is_sound(data)
        assert sorted(files_in(data / "damaged" / LOG_FOLDER).values()) == sorted(
            content for path, content in before.items() if path.parent == data / LOG_FOLDER
        )


def test_files_that_are_put_back_pass_and_a_whole_log_is_not_salvaged(stopped, data):
    shutil.rmtree(data / LOG_FOLDER)
    shutil.copytree(stopped / LOG_FOLDER, data / LOG_FOLDER)
    before = files_in(data)
    assert "nothing was changed" in call_tessera("salvage", "--data", data).stdout
    assert is_sound(data) and files_in(data) == before


def test_up_refuses_a_short_log_and_makes_no_second_world(data):
    whole = last_file(data).read_bytes()
    last_file(data).write_bytes(whole[:-11_000])
    before = files_in(data)
    assert "11,000 bytes shorter" in error_line(run_tessera("up", "--port", 0, "--data", data))
    assert files_in(data) == before

    last_file(data).write_bytes(whole)
    damage_unrecorded(data)
    assert "'tessera salvage" in error_line(run_tessera("up", "--port", 0, "--data", data))

    last_file(data).write_bytes(whole)
    (data / PROGRESS_FILE).unlink()
    with RedisServer(data) as server:
        server.client().flushall()
    assert "has had a world" in (line := error_line(run_tessera("up", "--port", 0, "--data", data)))
    assert "No world could be read" in call_tessera(*advice_in(line, "salvage")).stdout


async def test_a_torn_tail_is_repaired_and_a_restart_of_redis_is_checked_too(tmp_path):
    with LiveWorld(data=tmp_path / "first") as world:
        async with connect(world.up().url, name="Ada") as ada:
            await ada.wait()
        assert world.supervisor.stop() == 0
    data = world.data.rename(tmp_path / "moved")
    assert recorded_bytes(data) == last_file(data).stat().st_size
    change(last_file(data), lambda log: log + bytes(512))

    with LiveWorld(data=data) as world:
        world.up()
        (redis,) = [each for each in world.supervisor.descendants() if "redis" in each.name()]
        redis.suspend()
        wait_until(lambda: redis.status() == psutil.STATUS_STOPPED)
        log = last_file(data)
        whole = log.read_bytes()
        log.write_bytes(whole[: recorded_bytes(data) - 1])
        redis.kill()
        world.supervisor.wait_for_output("cannot start redis: .* shorter than it was")
        log.write_bytes(whole)
        async with connect(world.url, token=ada.token) as again:
            await again.wait()
        assert world.supervisor.stop(signal.SIGTERM) == 0
        assert "unfinished last write of 512 bytes" in world.supervisor.output
    assert is_sound(data)


@pytest.fixture
def tracked(tmp_path, monkeypatch):
    monkeypatch.setattr(log_tracker, "INTERVAL_S", 0.002)
    with LogTracker(tmp_path) as tracker:
        tracker.prepare()
        with RedisServer(tmp_path) as server:
            yield server


def test_the_record_follows_a_running_redis_through_rewrites(tracked, tmp_path, caplog):
    client = tracked.client()
    for number in range(3):
        client.bgrewriteaof()
        while client.info("persistence")["aof_rewrite_in_progress"]:
            client.rpush("list", os.urandom(2000))
        client.set("last", number)
        wait_until(lambda: recorded_bytes(tmp_path) == last_file(tmp_path).stat().st_size)
    tracked.kill()
    SavedWorld(tmp_path).check()
    assert caplog.text == ""
    change(last_file(tmp_path), lambda log: log[:-1])
    with pytest.raises(DamagedLog, match="shorter"):
        SavedWorld(tmp_path).check()


@pytest.mark.parametrize("damage", ["cut", "no manifest", "no file"])
def test_files_that_are_damaged_under_a_running_redis_are_written_again(tracked, tmp_path, damage, caplog):
    client = tracked.client()
    client.set("key", bytes(20_000))
    wait_until(lambda: recorded_bytes(tmp_path))
    DAMAGE[damage][1](tmp_path)
    wait_until(lambda: "writes them anew" in caplog.text)
    wait_until(lambda: not client.info("persistence")["aof_rewrite_in_progress"])
    tracked.kill()
    SavedWorld(tmp_path).check()
    tracked.start()
    assert tracked.client().get("key") == bytes(20_000)
