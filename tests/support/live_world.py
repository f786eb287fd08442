"""Real `tessera` processes, seen only from outside: their output, ports, metrics and `status`.

Keyword arguments are settings, and travel as TESSERA_* variables. Everything here blocks, so a test whose
event loop must go on meanwhile, as it must for a fault proxy, calls it through `asyncio.to_thread`.
"""

import contextlib
import io
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path
from unittest.mock import patch

import psutil
import pytest
from prometheus_client.parser import text_string_to_metric_families

from loadtest.world import TESSERA, environment_of
from protocol.common.cli import CommandError
from shard.games.greed.tools import mech_actions
from store.errors import StoreError
from tessera import cli, connect
from tessera.admin.status import read_status
from tessera.settings import Settings
from tests.support.wait import wait_until

ROOT = Path(__file__).parents[2]
LIMIT_S = 90
QUICK = {"terrain": "open", "seed": 1, "tick_ms": 20, "isles_shards": 0}

_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def environment(settings):
    return environment_of({key: value for key, value in settings.items() if value is not None})


def run_tessera(*arguments, **settings):
    """Run a command to its end."""
    return subprocess.run(
        [*TESSERA, *map(str, arguments)],
        env=environment(settings),
        cwd=ROOT,
        capture_output=True,
        text=True,
        timeout=LIMIT_S,
    )


def output_of(*arguments):
    """Run a command that must succeed."""
    result = run_tessera(*arguments)
    assert result.returncode == 0, result.stderr
    return result.stdout


def call_tessera(*arguments, **settings):
    """Like `run_tessera`, but in this process, which saves a second. Not for a server or a backup."""
    argv, out, errors = ["tessera", *map(str, arguments)], io.StringIO(), io.StringIO()
    with (
        patch.object(sys, "argv", argv),
        patch.dict(os.environ, environment(settings), clear=True),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(errors),
        pytest.raises(SystemExit) as ending,
    ):
        cli.main()
    return subprocess.CompletedProcess(argv, ending.value.code or 0, out.getvalue(), errors.getvalue())


def error_line(result):
    """Check that a command failed with one line and nothing else, and return that line."""
    assert result.returncode > 0, result
    assert result.stdout == ""
    assert re.fullmatch(r"error: .+\n", result.stderr), result.stderr
    return result.stderr


def fetch(url):
    return _DIRECT.open(url, timeout=LIMIT_S)


def read_metrics(url):
    """Every sample, keyed as `name` or `name:label value`."""
    with fetch(url) as response:
        families = text_string_to_metric_families(response.read().decode())
    return {
        ":".join([sample.name, *sample.labels.values()]): sample.value
        for family in families
        for sample in family.samples
    }


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class RunningCommand:
    """A command that runs until it is stopped."""

    def __init__(self, arguments, settings, variables=(), program=TESSERA):
        self._output = tempfile.TemporaryFile()  # noqa: SIM115
        self._popen = subprocess.Popen(
            [*program, *map(str, arguments)],
            env=environment(settings) | dict(variables),
            cwd=ROOT,
            stdin=subprocess.DEVNULL,
            stdout=self._output,
            stderr=subprocess.STDOUT,
        )
        self.pid = self._popen.pid

    @property
    def output(self):
        return os.pread(self._output.fileno(), 1 << 24, 0).decode(errors="replace")

    def check_alive(self):
        assert self._popen.poll() is None, f"it exited with {self._popen.returncode}:\n{self.output}"

    def wait_for_output(self, pattern):
        def search():
            self.check_alive()
            return re.search(pattern, self.output, re.MULTILINE)

        return wait_until(search, LIMIT_S)

    def descendants(self):
        return psutil.Process(self.pid).children(recursive=True) if self._popen.poll() is None else []

    def stop(self, number=signal.SIGINT):
        """Signal this process alone, and return its exit status."""
        self._popen.send_signal(number)
        return self._popen.wait(LIMIT_S)

    def kill(self):
        """kill -9 this process and all that it started."""
        descendants = self.descendants()
        self._popen.kill()
        for process in descendants:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()
        self._popen.wait()
        wait_until(lambda: all(map(is_gone, descendants)))

    def close(self):
        self.kill()
        print(self.output)  # pytest shows it if the test failed
        self._output.close()


class LiveWorld:
    """The world in a `data` folder or a `redis`. Leaving the `with` kills whatever was started."""

    def __init__(self, *, data=None, redis=None, **settings):
        self.data = data
        self.settings = QUICK | {"data": data, "redis": redis} | settings
        self.supervisor = None
        self.port = None
        self._started = []

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        for running in reversed(self._started):
            running.close()

    @property
    def url(self):
        return f"tcp://127.0.0.1:{self.port}"

    @property
    def web_url(self):
        return f"http://127.0.0.1:{self.port + 1}/"

    @property
    def ops_url(self):
        return self.supervisor.wait_for_output(r"^Ops page: (\S+)\n")[1]

    @property
    def address(self):
        return "127.0.0.1", self.port

    def init(self):
        """For an outside Redis. It leaves the games to their first shards."""
        result = call_tessera("init", redis=self.settings["redis"], allow_weak_redis=True)
        assert result.returncode == 0, result.stderr
        return self

    def up(self, *arguments, variables=()):
        """Run `tessera up` on a new port, and wait until it is ready."""
        self.supervisor = self._start(["up", "--port", 0, *arguments], {}, variables=variables)
        self.port = int(self.supervisor.wait_for_output(r"^ready at (?:tcp|tls)://[\w.-]+:(\d+)\b.*\n")[1])
        return self

    def start_shard(self, *arguments, **settings):
        shard = self._start(["shard", *arguments], settings)
        self._wait_until_listed(shard)
        return shard

    def start_gateway(self, *, program=TESSERA, **settings):
        """The result has a `port`, which becomes the world's too if that has none."""
        gateway = self._start(["gateway", "--port", 0], settings, program=program)
        gateway.port = int(gateway.wait_for_output(r"listening at (?:tcp|tls)://127\.0\.0\.1:(\d+)\n")[1])
        self._wait_until_listed(gateway)
        self.port = self.port or gateway.port
        return gateway

    def start_ops(self, **settings):
        """The result has a `url`."""
        ops = self._start(["ops"], settings)
        ops.url = ops.wait_for_output(r"the ops page is at (\S+)\n")[1]
        return ops

    def run(self, *arguments):
        return run_tessera(*arguments, **self.settings)

    def call(self, *arguments):
        return call_tessera(*arguments, **self.settings)

    def status(self):
        result = self.call("status", "--json")
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)

    def process(self, role):
        """What `status` says of the first process with this role."""
        return wait_until(lambda: [each for each in self._processes() if each["role"] == role], LIMIT_S)[0]

    def teleport(self, name, x, y):
        """In this process, which is far cheaper than running the command."""
        with self._connect() as connection:
            return mech_actions.teleport(connection, name, x, y)

    def _connect(self):
        where = {key: self.settings[key] for key in ("data", "redis") if self.settings[key]}
        return contextlib.closing(connect.connect(Settings(**where)))

    def _start(self, arguments, settings, **options):
        self._started.append(RunningCommand(arguments, self.settings | settings, **options))
        return self._started[-1]

    def _wait_until_listed(self, running):
        def listed():
            running.check_alive()
            return [each for each in self._processes() if each["pid"] == running.pid]

        running.metrics_url = wait_until(listed, LIMIT_S)[0]["metrics_url"]

    def _processes(self):
        """Read in this process, since each run of `tessera status` costs most of a second."""
        time.sleep(0.05)
        try:
            with self._connect() as connection:
                return read_status(connection)["processes"]
        except (CommandError, StoreError):
            return []
