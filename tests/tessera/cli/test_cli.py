"""Help, and the mistakes that need no world."""

import signal
import subprocess
import sys
import tomllib

import pytest

from tests.support.live_world import ROOT, call_tessera, error_line, run_tessera


@pytest.mark.parametrize("arguments", [(), ("--help",)])
def test_help_lists_the_commands(arguments):
    result = run_tessera(*arguments)
    assert result.returncode == 0
    for word in ("Usage", "up", "gateway", "shard", "status", "admin"):
        assert word in result.stdout


def test_version_names_the_release():
    release = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert run_tessera("--version").stdout.startswith(f"tessera {release} (protocol ")


def test_a_command_s_help_gives_defaults():
    assert "7777" in call_tessera("up", "--help").stdout


@pytest.mark.parametrize(
    ("arguments", "settings", "explanation"),
    [
        (["dance"], {}, "'dance'. See 'tessera --help'."),
        (["up", "--loud"], {}, "See 'tessera up --help'."),
        (["admin", "teleport", "Ada", "1"], {}, "See 'tessera admin teleport --help'."),
        (["up", "--port", "many"], {}, "flag --port: port is 'many', but it must be a whole number"),
        (["up"], {"tick_ms": 1}, "variable TESSERA_TICK_MS"),
        (["status", "--json"], {}, "no world is running"),
    ],
)
def test_a_mistake_gives_one_line(tmp_path, arguments, settings, explanation):
    assert explanation in error_line(call_tessera(*arguments, data=tmp_path, **settings))


def test_ctrl_c_during_imports_prints_no_traceback(tmp_path):
    command = [sys.executable, "-X", "importtime", "-m", "tessera", "up", "--port", "0", "--data", tmp_path]
    with subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert any("typer" in line for line in process.stderr)
            process.send_signal(signal.SIGINT)
            assert "Traceback" not in process.stderr.read()
        finally:
            process.kill()
