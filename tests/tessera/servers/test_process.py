import socket
import subprocess
import sys

import pytest

from loadtest.world import TESSERA
from tests.support.live_world import LIMIT_S, ROOT, environment, error_line

# `tessera gateway`, with a timer that fails once it is running.
FAILING_GATEWAY = """
import asyncio
import tessera.cli
import tessera.servers.gateway_process

def fail():
    raise OSError("a timer failed")

async def run_gateway(*arguments, run=tessera.servers.gateway_process.run_gateway):
    asyncio.get_running_loop().call_later(0.1, fail)
    await run(*arguments)

tessera.servers.gateway_process.run_gateway = run_gateway
tessera.cli.main()
"""


def test_an_error_in_a_timer_ends_the_process(redis_server):
    result = subprocess.run(
        [sys.executable, "-c", FAILING_GATEWAY, "gateway", "--port", "0"],
        env=environment({"redis": redis_server.url}),
        cwd=ROOT,
        capture_output=True,
        text=True,
        timeout=LIMIT_S,
    )
    assert result.returncode == 1
    assert "a timer failed" in result.stderr


@pytest.mark.parametrize(("setting", "value"), [("port", 1), ("host", "127.0.0.1")])
def test_a_setting_that_an_inherited_socket_contradicts_is_refused(setting, value):
    with socket.socket() as unbound:
        result = subprocess.run(
            [*TESSERA, "gateway", "--listening-fd", str(unbound.fileno())],
            env=environment({setting: value}),
            pass_fds=[unbound.fileno()],
            capture_output=True,
            text=True,
        )

    assert f"{setting} is {value}, but its inherited socket is at 0.0.0.0" in error_line(result)
