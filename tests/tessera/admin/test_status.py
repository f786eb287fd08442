import psutil
import pytest

from clients.python_bot import connect
from tests.support.bots import new_name
from tests.support.live_world import read_metrics
from tests.support.wait import eventually

pytestmark = pytest.mark.slow


async def test_status_lists_players_processes_and_zones(world):
    async with connect(world.url, name=new_name()) as bot:
        status = await eventually(lambda: (found := world.status())["players"] == 1 and found)
        table = world.run("status").stdout

    assert status.keys() >= {"players", "processes", "zones"}
    assert {each["role"] for each in status["processes"]} == {"gateway", "shard", "redis"}
    assert "Players online: 1" in table
    assert status["ops_url"] == world.ops_url
    assert f"Ops page: {world.ops_url}\n" in table
    for process in status["processes"]:
        assert process.keys() >= {"role", "id", "pid", "metrics_url"}
        assert psutil.pid_exists(process["pid"])
        assert str(process["pid"]) in table
    (owner,) = (
        zone["shard"]
        for zone in status["zones"]
        if 0 <= bot.me.x - zone["x"] < zone["size"] and 0 <= bot.me.y - zone["y"] < zone["size"]
    )
    assert owner in [each["id"] for each in status["processes"] if each["role"] == "shard"]


async def test_each_process_serves_its_metrics_on_loopback(world):
    urls = {role: world.process(role)["metrics_url"] for role in ("gateway", "shard")}
    async with connect(world.url, name=new_name()) as bot:
        await bot.wait()
        for role, url in urls.items():
            assert url.startswith("http://127.0.0.1:")
            await eventually(lambda role=role: read_metrics(urls[role])[f"tessera_{role}_players"] == 1)
            metrics = read_metrics(url)
            assert metrics[f"tessera_{role}_tick_seconds_count"] > 0
            assert metrics[f"tessera_{role}_commit_seconds_count"] > 0
    assert read_metrics(urls["gateway"])["tessera_gateway_client_bytes_total:sent"] > 0
