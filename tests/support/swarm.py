"""Runs of locust, which must be in a process of its own, from a folder outside the checkout."""

import json
import socket
import subprocess
import sys

from loadtest.world import TESSERA
from tests.support.live_world import LIMIT_S, environment

LOCUST = sys.executable, "-m", "locust"
# So that a busy machine fails no run.
SLOW_ANSWERS = "--timeout", LIMIT_S, "--max-p95-ms", 10**6, "--max-p99-ms", 10**6
PATIENT = *SLOW_ANSWERS, "--max-stall-ms", 10**6

# With these, a scenario ends its run on a condition instead of after a time.
PRELUDE = """
import pathlib, time
import gevent
from locust import HttpUser, LoadTestShape, constant, events, task
from loadtest.scenario import GreedUser, IslesUser

class UntilDone(LoadTestShape):
    use_common_options = True

    def tick(self):
        is_over = pathlib.Path("done").exists() or self.get_run_time() > 60
        return None if is_over else (self.runner.environment.parsed_options.num_users, 100)

def done():
    pathlib.Path("done").touch()
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def _run(folder, *command):
    return subprocess.run(
        [*map(str, command), "--accounts", "accounts"],
        env=environment({}),
        cwd=folder,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=LIMIT_S,
    )


def run_swarm(folder, url, *arguments):
    """The result has a `summary`, if the run came so far."""
    result = _run(folder, *TESSERA, "swarm", url, "--json", *arguments)
    result.summary = result.stdout and json.loads(result.stdout)
    return result


def run_locust(folder, url, *arguments):
    flags = "--headless", "--only-summary", "--host", url, "--summary", "summary.json"
    result = _run(folder, *LOCUST, *flags, *arguments)
    assert (folder / "summary.json").exists(), result.stderr
    result.summary = json.loads((folder / "summary.json").read_text())
    return result
