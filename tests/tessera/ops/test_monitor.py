"""What ops notices while no page is open."""

import contextlib
import json
import os
import signal
import socket

import pytest

from store.client.connections import BlockingConnection
from store.world import identity, ownership
from tessera.ops.reports import Probed
from tessera.release import RELEASE
from tests.support.live_world import LIMIT_S, LiveWorld, error_line, fetch, read_metrics, run_tessera
from tests.support.wait import wait_until

pytestmark = pytest.mark.slow


def test_crashes_are_counted_and_events_kept_while_nobody_watches(tmp_path):
    with LiveWorld(data=tmp_path) as world:
        world.up()
        metrics_url = f"{world.ops_url}metrics"
        pid = world.process("shard")["pid"]
        wait_until(lambda: read_metrics(metrics_url).get("tessera_probe_up:gateway-1:shard-1"))
        os.kill(pid, signal.SIGSTOP)
        world.supervisor.wait_for_output("gateway-1 cannot reach shard-1 at 127.0.0.1")
        for _ in range(4):
            os.kill(pid, signal.SIGKILL)
            wait_until(lambda pid=pid: world.process("shard")["pid"] != pid, LIMIT_S)
            pid = world.process("shard")["pid"]
        world.supervisor.wait_for_output("The end of the break from gateway-1 to shard-1")
        wait_until(lambda: read_metrics(metrics_url)["tessera_process_recent_crashes:shard-1"] == 4)

        metrics, status = read_metrics(metrics_url), world.status()
        with fetch(f"{world.ops_url}state") as response:
            events = [event["text"] for event in json.load(response)["events"]]
        shards_own = read_metrics(world.process("shard")["metrics_url"])

    assert "shard-1 restarted" in events
    assert any(event.startswith("gateway-1 cannot reach shard-1") for event in events)
    assert metrics["tessera_process_recent_crashes:gateway-1"] == 0
    assert (
        0
        < metrics["tessera_health_unavailable_seconds_total"]
        < metrics["tessera_health_watched_seconds_total"]
    )
    digest = status["content"]["greed"]
    assert metrics[f"tessera_world_content_info:greed:{digest}"] == 1
    assert (
        shards_own[f"tessera_shard_content_info:{digest}"] == shards_own[f"tessera_build_info:{RELEASE}"] == 1
    )
    assert {each["release"] for each in status["processes"] if each["role"] != "redis"} == {RELEASE}


def test_the_last_backup_is_in_the_metrics_and_the_status(world, tmp_path):
    def last_backup_s():
        return read_metrics(f"{world.ops_url}metrics")["tessera_world_last_backup_timestamp_seconds"]

    assert (last_backup_s(), world.status()["last_backup_s"]) == (0, None)
    assert world.run("backup", tmp_path / "world.backup").returncode == 0
    assert last_backup_s() == world.status()["last_backup_s"] > 0


def test_each_public_address_is_probed_as_a_player_would_use_it(world):
    with socket.create_server(("127.0.0.1", 0)) as mute:
        wrong = f"tcp://127.0.0.1:{mute.getsockname()[1]}"
        web = f"ws://127.0.0.1:{world.port + 1}"
        ops = world.start_ops(public_urls=f"{world.url}, {web}, {wrong}")
        ops.wait_for_output(f"Players cannot connect to {wrong}: it does not answer")

        def found():
            samples = read_metrics(f"{ops.url}metrics").items()
            return {key.partition(":")[2]: value for key, value in samples if "address_up" in key}

        # Labels are in the order of their names: the gateway, and then the address.
        wanted = {f":{world.url}": 1, f":{web}": 1, f":{wrong}": 0}
        wait_until(lambda: found() == wanted | {f"gateway-1:{url}": 1 for url in (world.url, web)})
        ops.stop()


def test_a_public_address_that_is_none_starts_no_world(tmp_path):
    assert "public_urls" in error_line(
        run_tessera("up", "--port", 0, data=tmp_path, public_urls="tls://a:99999")
    )


def test_a_closed_door_is_in_the_metrics_and_the_status_and_fails_no_probe(world):
    assert world.call("admin", "door", "close").returncode == 0
    try:
        ops = world.start_ops(public_urls=world.url)
        wait_until(
            lambda: read_metrics(f"{ops.url}metrics").get(f"tessera_probe_address_up:gateway-1:{world.url}")
        )
        assert read_metrics(f"{ops.url}metrics")["tessera_world_door_closed"] == 1
        assert world.status()["door"] == "closed"
        ops.stop()
    finally:
        world.call("admin", "door", "open")


def test_a_shard_with_no_usable_address_fails_its_probe_and_nothing_else(redis_server):
    with LiveWorld(redis=redis_server.url).init() as world:
        world.start_shard("--game", "isles")
        gateway, addresses = world.start_gateway(), ["", "host", "..:1", "127.0.0.1:x"]
        with contextlib.closing(BlockingConnection(redis_server.url)) as connection:
            epoch = connection.call(identity.open_world()).epoch
            for number, address in enumerate(addresses):
                name = f"odd-{number}"
                connection.call(ownership.register("greed", epoch, name, address, name, restarted=False))

        with fetch(gateway.metrics_url.replace("/metrics", "/probe")) as response:
            results = Probed.model_validate_json(response.read()).results

        assert [bool(result.fault) for result in results] == [True] * len(addresses) + [False]
        gateway.check_alive()
