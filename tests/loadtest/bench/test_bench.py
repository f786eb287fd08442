"""`tessera bench`, run as a user would."""

import contextlib
import json
import os
import resource
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from loadtest import machine
from loadtest.errors import LoadError
from loadtest.world import throwaway_world
from tests.support.live_world import is_gone
from tests.support.tls import needs_openssl
from tests.support.wait import wait_until

pytestmark = pytest.mark.slow

WALK = [sys.executable, "-m", "tessera", "bench", "walk"]


def walk(*arguments, **options):
    return subprocess.run([*WALK, *arguments], capture_output=True, text=True, **options)


def test_a_small_run_is_valid_and_ignores_the_settings_of_another_world(tmp_path):
    environment = os.environ | {"TESSERA_REDIS": f"unix://{tmp_path}/absent.sock"}
    done = walk("--players", "40", "--seconds", "2", "--delivery", "strict", "--json", env=environment)
    assert (done.returncode, done.stderr) == (0, "")
    result = json.loads(done.stdout)
    assert (result["players"], result["delivery"], result["world_size"]) == (40, "strict", 51)
    assert result["commands_sent"] == result["commands_confirmed"] == 40 * 2 * (3 + 2 + 1)
    assert result["moves_blocked"] < result["commands_sent"] / 2
    assert (result["disconnects"], result["views_checked"]) == (0, 40)
    assert result["pinned"] == (machine.choose_cores().servers is not None)
    costs = result["cpu_us_per_player_s_by_process"]
    assert costs.keys() == {"gateway-1", "shard-1", "redis"}
    assert sum(costs.values()) == pytest.approx(result["cpu_us_per_player_s"])
    assert result["payload_bytes_per_player_s"] > result["packets_per_player_s"] > 0
    assert result["turn_p99_ms"] >= result["turn_p50_ms"] > 0
    assert min(*costs.values(), result["tick_p99_ms"], result["load_cpu_share"], result["join_s"]) > 0
    assert 0 <= result["late_tick_share"] <= 1


def test_the_table_goes_to_stdout_and_progress_to_stderr():
    done = walk("--players", "1", "--seconds", "1", "--transport", "WS")
    assert done.returncode == 0
    assert "10 of 10 commands confirmed" in done.stdout
    assert "over ws" in done.stdout
    assert "16 by 16 tiles" in done.stderr


@pytest.mark.parametrize("transport", ["tls", "wss"])
def test_a_run_over_tls_is_valid(transport):
    needs_openssl()
    done = walk("--players", "20", "--seconds", "1", "--transport", transport, "--json")
    assert (done.returncode, done.stderr) == (0, "")
    result = json.loads(done.stdout)
    assert (result["transport"], result["disconnects"], result["views_checked"]) == (transport, 0, 20)
    assert result["commands_confirmed"] == 20 * 2 * (3 + 1 + 1)


def test_tls_without_openssl_is_refused_in_one_line(tmp_path):
    done = walk("--players", "1", "--transport", "tls", "--json", env=os.environ | {"PATH": str(tmp_path)})
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr == "error: a run over TLS needs the openssl program, to make a certificate\n"


def test_too_few_files_are_refused_in_one_line():
    done = walk("--players", "500", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256)))
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("error: 500 players need 628 open files")
    assert done.stderr.count("\n") == 1


def test_too_few_ports_are_refused(monkeypatch):
    monkeypatch.setattr(machine, "SPARE_PORTS", 65536)
    with pytest.raises(LoadError, match="local ports"):
        machine.ensure_capacity(1)


def test_a_world_that_cannot_start_says_why():
    with pytest.raises(LoadError, match=r"did not start: .*world_size"), throwaway_world({"world_size": 1}):
        pass


@contextlib.contextmanager
def running_bench(folder):
    with subprocess.Popen(
        [*WALK, "--players", "5", "--seconds", "1"],
        env=os.environ | {"TMPDIR": str(folder)},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        process_group=0,
    ) as bench:
        assert any("warming up" in line for line in bench.stderr)
        yield bench, psutil.Process(bench.pid).children(recursive=True)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL], ids=["ctrl-c", "kill -9"])
def test_nothing_is_left_behind(tmp_path, number):
    with running_bench(tmp_path) as (bench, family):
        assert any(tmp_path.iterdir())
        os.killpg(bench.pid, number)
        assert bench.wait() != 0
        assert "Traceback" not in bench.stderr.read()
    wait_until(lambda: all(map(is_gone, family)))
    assert not any(tmp_path.iterdir())


def test_a_run_in_which_a_server_died_fails_in_one_line(tmp_path):
    with running_bench(tmp_path) as (bench, family):
        (shard,) = (process for process in family if "shard-1" in process.cmdline())
        shard.kill()
        assert (bench.wait(), bench.stdout.read()) == (1, "")
        (line,) = bench.stderr.readlines()
        assert line.startswith("error: the run does not count: a server process died")


def test_a_measured_world_is_kept_out_of_tmp_which_may_be_memory(monkeypatch):
    monkeypatch.delenv("TMPDIR", raising=False)
    with throwaway_world({}) as world:
        folder = world.data
    assert (folder.parent, folder.exists()) == (Path("/var/tmp"), False)
