"""A signal that a command was started ignoring stays ignored."""

import contextlib
import os
import pty
import re
import signal
import subprocess
import sys

import psutil
import pytest

from clients.python_bot import connect
from loadtest.world import TESSERA
from tests.support.live_world import LIMIT_S, QUICK, LiveWorld, environment, is_gone
from tests.support.wait import eventually

pytestmark = pytest.mark.slow


def ignoring(*names):
    return "/bin/sh", "-c", f"trap '' {' '.join(names)}; exec \"$@\"", "sh", *TESSERA


async def test_under_nohup_a_world_outlives_its_terminal_and_goes_on_logging(tmp_path):
    terminal, line = pty.openpty()
    # As a login shell does, it takes the terminal for its own, so that closing that sends SIGHUP.
    login = "import os, sys; os.login_tty(0); os.execvp('nohup', sys.argv[1:])"
    up = psutil.Popen(
        [sys.executable, "-c", login, "nohup", *TESSERA, "up", "--port", "0"],
        env=environment(QUICK | {"world_size": 256}),
        cwd=tmp_path,
        stdin=line,
    )
    os.close(line)
    log = tmp_path / "nohup.out"
    try:
        await eventually(lambda: log.exists() and "Ctrl-C" in log.read_text(), LIMIT_S)
        url = re.search(r"ready at (\S+)", log.read_text())[1]
        children = up.children(recursive=True)
        os.close(terminal)
        for child in children:
            child.send_signal(signal.SIGHUP)
        async with connect(url, name="Ada") as bot:
            await bot.wait()
            assert not any(map(is_gone, [up, *children]))
            next(each for each in children if "shard-1" in each.cmdline()).kill()
            await eventually(lambda: "was killed by signal 9; restarting" in log.read_text(), LIMIT_S)
            await bot.wait()
        up.terminate()
        assert up.wait(LIMIT_S) == 0
    finally:
        if not is_gone(up):
            up.kill()
            up.wait()


async def test_a_world_that_ignores_sigterm_still_stops_its_children_in_order(tmp_path):
    with LiveWorld(data=tmp_path, world_size=256) as world:
        up = world._start(["up", "--port", 0], {}, program=ignoring("INT", "TERM"))
        url = up.wait_for_output(r"^ready at (\S+)\n")[1]
        for number in (signal.SIGINT, signal.SIGTERM):
            os.kill(up.pid, number)
        async with connect(url, name="Ada") as bot:
            await bot.wait()
        assert "stopping" not in up.output
        assert up.stop(signal.SIGHUP) == 0
        assert "did not stop" not in up.output


def test_a_world_whose_output_is_gone_before_it_is_ready_runs_on(tmp_path):
    with LiveWorld(data=tmp_path, world_size=256) as world:
        closed = "import os, sys; r, w = os.pipe(); os.dup2(w, 1); os.execv(sys.argv[1], sys.argv[1:])"
        up = world._start(["up", "--port", 0], {}, program=(sys.executable, "-c", closed, *TESSERA))
        up.wait_for_output("cannot print")
        assert world.process("gateway")
        up.check_alive()


@pytest.mark.parametrize("name", ["INT", "TERM"])
def test_a_backup_is_deaf_to_what_it_ignores_from_its_first_instant(world, tmp_path, name):
    with subprocess.Popen(
        ["/bin/sh", "-c", f"trap '' {name}; echo; exec \"$@\"", "sh", *TESSERA, "backup", tmp_path / "saved"],
        env=environment(world.settings),
        stdout=subprocess.PIPE,
    ) as backup:
        backup.stdout.readline()
        while backup.returncode is None:
            backup.send_signal(signal.Signals[f"SIG{name}"])
            with contextlib.suppress(subprocess.TimeoutExpired):
                backup.wait(0.002)
    assert backup.returncode == 0
    assert (tmp_path / "saved").exists()
