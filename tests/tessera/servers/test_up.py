import json
import signal
import socket

import pytest

from clients.python_bot import LoginRefused, connect
from tests.support.bots import StraightWalk, new_name
from tests.support.live_world import LiveWorld, error_line, is_gone, run_tessera
from tests.support.raw_client import raw_client
from tests.support.wait import wait_until

pytestmark = pytest.mark.slow


async def test_a_second_world_runs_beside_the_first_and_stops_cleanly_on_ctrl_c(world, tmp_path):
    name = new_name()
    with LiveWorld(data=tmp_path) as second:
        second.up("--gateways", 2)
        assert second.supervisor.output.count("ready") == 1
        async with connect(world.url, name=name) as there, connect(second.url, name=name) as here:
            await StraightWalk(there).steps(1)
            await StraightWalk(here).steps(1)
            status = second.status()
            assert status["players"] == 1
            assert [each["role"] for each in status["processes"]].count("gateway") == 2

        async with raw_client(second.port) as client:
            await client.join()
            children = second.supervisor.descendants()
            assert second.supervisor.stop(signal.SIGINT) == 0
            assert (await client.last_error()).code == "stopping"
        assert all(map(is_gone, children))
        ending = second.supervisor.output.partition("up: stopping\n")[2]
        assert "shard-1: stopping" in ending and "warning" not in ending
        assert "Traceback" not in second.supervisor.output

    # A world that exists has its own content, so only the seed stops it.
    (tmp_path / "broken").mkdir()
    (tmp_path / "broken" / "rules.toml").write_text("turn_ms =")
    changed = run_tessera("up", port=0, data=tmp_path, seed=2, content=tmp_path / "broken", log_format="json")
    last = [json.loads(line) for line in changed.stderr.splitlines()][-1]
    assert (changed.returncode, last["level"], last["process"]) == (1, "critical", "up")
    assert last["message"].startswith("seed is 2, but this world was made with 1")


def test_bots_play_and_no_child_outlives_a_killed_supervisor(tmp_path):
    with LiveWorld(data=tmp_path) as world:
        world.up("--bots", 3)
        wait_until(lambda: world.status()["players"] == 3, timeout=60)
        children = world.supervisor.descendants()
        assert {each["pid"] for each in world.status()["processes"]} < {child.pid for child in children}
        world.supervisor.stop(signal.SIGKILL)
        wait_until(lambda: all(map(is_gone, children)))


@pytest.mark.parametrize("setting", ["port", "ops_port"])
def test_a_busy_port_gives_one_line(tmp_path, setting):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        line = error_line(run_tessera("up", "--data", tmp_path, **{"port": 0, setting: port}))
    assert f"port {port} on 127.0.0.1 is in use" in line


def test_a_folder_in_use_gives_one_line(world):
    assert f"in use by pid {world.supervisor.pid}" in error_line(world.run("up", "--port", 0))


async def test_a_weak_redis_is_refused_unless_the_risk_is_accepted(redis_server, tmp_path):
    with redis_server.client() as client:
        client.config_set("appendfsync", "everysec")
    line = error_line(run_tessera("up", "--port", 0, "--redis", redis_server.url, data=tmp_path))
    assert "appendfsync is everysec" in line
    assert "--allow-weak-redis" in line

    LiveWorld(redis=redis_server.url).init()
    with LiveWorld(data=tmp_path) as world:
        world.up("--redis", redis_server.url, "--allow-weak-redis")
        assert "may lose confirmed writes" in world.supervisor.output
        async with connect(world.url, name="Ada") as bot:
            await StraightWalk(bot).steps(1)
        assert str(redis_server.pid) in world.run("status", "--redis", redis_server.url).stdout
        assert list(tmp_path.iterdir()) == []


def test_bots_are_those_of_a_game_that_runs(tmp_path):
    assert "has bots" in error_line(run_tessera("up", "--bots", 1, data=tmp_path, games="isles"))
    with LiveWorld(data=tmp_path).up("--bots", 2) as world:
        wait_until(lambda: world.status()["players"] == 2)
        assert world.supervisor.stop(signal.SIGINT) == 0
        assert "Traceback" not in world.supervisor.output


async def test_a_game_that_has_run_but_is_left_out_is_refused_at_once(tmp_path):
    with LiveWorld(data=tmp_path).up() as world:
        assert world.supervisor.stop(signal.SIGINT) == 0
    with LiveWorld(data=tmp_path, games="isles").up() as world, pytest.raises(LoginRefused) as refused:
        async with connect(world.url, name=new_name()):
            pass
    assert refused.value.code == "unknown_game"
