import asyncio
import contextlib
import functools
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
import redis
import uvloop

from protocol.common.cli import CommandError
from store.local.server import LocalRedis
from tessera.data_folder import lock_data_folder
from tessera.servers import supervisor as supervisor_module
from tessera.servers.child import ChildSpec
from tessera.servers.supervisor import Supervisor
from tests.support.live_world import is_gone
from tests.support.redis_server import redis_program
from tests.support.wait import eventually, wait_until

IDLE = "while :; do sleep 0.05; done"


def on_uvloop(test):
    """Run an async test on the loop that the server uses."""

    @functools.wraps(test)
    def run(**fixtures):
        uvloop.run(test(**fixtures))

    return run


class Script:
    """A shell child that notes its pid once `setup` has run, which makes it ready."""

    def __init__(self, folder, name, setup=":", then=IDLE, **options):
        self._notes = folder / f"{name}.pids"
        self._notes.touch()
        script = f'cd "$0"; {setup}; echo $$ >> {name}.pids; {then}'
        self.spec = ChildSpec(name, ["/bin/sh", "-c", script, str(folder)], **options)

    def pids(self):
        return [int(pid) for pid in self._notes.read_text().split()]

    def ready(self, pid):
        return pid in self.pids()


def freeze(process):
    process.suspend()
    wait_until(lambda: process.status() == psutil.STATUS_STOPPED)


def never(pid):
    return False


@pytest.fixture(autouse=True)
def nothing_is_left_behind():
    before = set(psutil.Process().children())
    yield
    assert set(psutil.Process().children()) <= before


@on_uvloop
async def test_a_child_gets_its_environment_and_descriptors_in_its_own_group(tmp_path):
    with (tmp_path / "out").open("w") as out:
        code = f"import os, time; os.write({out.fileno()}, os.environb[b'SECRET']); time.sleep(60)"
        spec = ChildSpec("a", [sys.executable, "-c", code], pass_fds=[out.fileno()], env={"SECRET": "s3"})
        groups = []

        def ready(pid):
            groups.append(os.getpgid(pid))
            return (tmp_path / "out").read_text() == "s3"

        async with Supervisor() as supervisor:
            await supervisor.start(spec, ready)
    assert groups[0] != os.getpgrp()
    assert "s3" not in repr(spec)


@on_uvloop
async def test_output_is_relayed_to_standard_error(tmp_path, capfd):
    script = Script(tmp_path, "a", "echo early >&2; trap 'printf late; exit' TERM")
    async with Supervisor() as supervisor:
        await supervisor.start(script.spec, script.ready)
    assert capfd.readouterr() == ("", "early\nlate\n")


@pytest.mark.parametrize(
    ("script", "explanation", "message"),
    [
        ("seq 30000; echo 'error: port 1 is taken' >&2; echo bye; exit 1", "unused", "port 1 is taken"),
        ("echo noise; exit 3", "disk full", "a exited with status 3 before it was ready: disk full"),
        ("echo one; echo two; echo", "", "a exited with status 0 before it was ready: two"),
        ("kill -9 $$", "", "a was killed by signal 9 before it was ready"),
    ],
)
@on_uvloop
async def test_a_failed_start_is_one_line_in_all(capfd, script, explanation, message):
    async with Supervisor() as supervisor:
        with pytest.raises(CommandError) as caught:
            await supervisor.start(ChildSpec("a", ["sh", "-c", script], explain=lambda: explanation), never)
    assert str(caught.value) == message
    assert capfd.readouterr() == ("", "")


@on_uvloop
async def test_a_missing_program_is_named():
    async with Supervisor() as supervisor:
        with pytest.raises(CommandError, match=r"cannot start a: .*/no/such/program"):
            await supervisor.start(ChildSpec("a", ["/no/such/program"]), never)


@on_uvloop
async def test_a_child_that_is_never_ready_is_given_up_on(monkeypatch):
    monkeypatch.setattr(supervisor_module, "READY_TIMEOUT_S", 0.1)
    async with Supervisor() as supervisor:
        with pytest.raises(CommandError, match=r"^a was not ready within 0\.1 s$"):
            await supervisor.start(ChildSpec("a", ["sleep", "60"]), never)


@on_uvloop
async def test_a_cancelled_start_leaves_no_child(tmp_path):
    script = Script(tmp_path, "a")
    async with Supervisor() as supervisor:
        starting = asyncio.create_task(supervisor.start(script.spec, never))
        (pid,) = await eventually(script.pids)
        starting.cancel()
        await asyncio.wait([starting])
        assert not psutil.pid_exists(pid)


@on_uvloop
async def test_restarts_begin_at_once_and_back_off_to_a_cap(tmp_path, caplog, monkeypatch):
    monkeypatch.setattr(supervisor_module, "MAX_BACKOFF_S", 0.2)
    monkeypatch.setattr(supervisor_module, "STEADY_RUN_S", 1000)
    script = Script(tmp_path, "a", "test -e full && exit 1", explain=lambda: "disk full")
    async with Supervisor() as supervisor:
        await supervisor.start(script.spec, script.ready)
        (tmp_path / "full").touch()
        os.kill(script.pids()[0], signal.SIGKILL)
        await eventually(lambda: len(caplog.messages) >= 4)
        (tmp_path / "full").unlink()
        await eventually(lambda: len(script.pids()) == 2)
    assert re.fullmatch(
        r"a \(pid \d+\) was killed by signal 9: disk full; restarting now", caplog.messages[0]
    )
    delays = [message.partition("restarting ")[2] for message in caplog.messages[1:4]]
    assert delays == ["in 0.1 s", "in 0.2 s", "in 0.2 s"]


@on_uvloop
async def test_a_steady_run_resets_the_backoff(tmp_path, caplog, monkeypatch):
    monkeypatch.setattr(supervisor_module, "STEADY_RUN_S", 0)
    script = Script(tmp_path, "a", "test -e broken && exit 1")
    async with Supervisor() as supervisor:
        await supervisor.start(script.spec, script.ready)
        (tmp_path / "broken").touch()
        os.kill(script.pids()[0], signal.SIGKILL)
        await eventually(lambda: len(caplog.messages) >= 3)
    assert all(message.endswith("restarting now") for message in caplog.messages)


@on_uvloop
async def test_restarts_outlast_a_missing_program(tmp_path, caplog):
    script = Script(tmp_path, "a")
    shell = tmp_path / "sh"
    shell.symlink_to("/bin/sh")
    async with Supervisor() as supervisor:
        await supervisor.start(ChildSpec("a", [str(shell), *script.spec.argv[1:]]), script.ready)
        shell.unlink()
        os.kill(script.pids()[0], signal.SIGKILL)
        await eventually(lambda: "cannot start a" in caplog.text)
        shell.symlink_to("/bin/sh")
        await eventually(lambda: len(script.pids()) == 2)


@on_uvloop
async def test_children_stop_cleanly_in_reverse_order_even_if_frozen(tmp_path):
    scripts = [Script(tmp_path, name, f"trap 'echo {name} >> stops; exit' TERM") for name in "abc"]
    async with Supervisor() as supervisor:
        for script in scripts:
            await supervisor.start(script.spec, script.ready)
        freeze(psutil.Process(scripts[1].pids()[0]))
    assert (tmp_path / "stops").read_text().split() == ["c", "b", "a"]


@on_uvloop
async def test_a_child_that_ignores_the_request_is_killed_with_its_descendants(tmp_path, caplog, monkeypatch):
    monkeypatch.setattr(supervisor_module, "STOP_TIMEOUT_S", 0.1)
    script = Script(tmp_path, "a", "trap '' TERM; sleep 60 & :", then="wait")
    async with Supervisor() as supervisor:
        await supervisor.start(script.spec, script.ready)
        child = psutil.Process(script.pids()[0])
        (descendant,) = child.children()
    assert is_gone(child)
    await eventually(lambda: is_gone(descendant))
    assert "a did not stop within 0.1 s" in caplog.text


@on_uvloop
async def test_a_second_interrupt_cuts_a_slow_stop_short(tmp_path, monkeypatch):
    monkeypatch.setattr(supervisor_module, "STOP_TIMEOUT_S", 1000)
    script = Script(tmp_path, "a", "trap 'touch asked' TERM")

    async def run():
        async with Supervisor() as supervisor:
            await supervisor.start(script.spec, script.ready)

    running = asyncio.create_task(run())
    await eventually((tmp_path / "asked").exists)
    running.cancel()
    await asyncio.wait([running])
    assert running.cancelled()
    assert not psutil.pid_exists(script.pids()[0])


@on_uvloop
async def test_redis_comes_back_with_its_data(tmp_path):
    private = LocalRedis(tmp_path)
    pids = []
    with lock_data_folder(tmp_path) as lock_fd, redis.Redis.from_url(private.url) as client:
        spec = ChildSpec("redis", private.command(redis_program()), [lock_fd], explain=private.exit_reason)
        async with Supervisor() as supervisor:
            await supervisor.start(spec, lambda pid: pids.append(pid) or private.is_ready())
            client.set("key", "confirmed")
            first = psutil.Process(client.info()["process_id"])
            assert first.pid == pids[0]
            first.kill()
            await eventually(lambda: is_gone(first) and private.is_ready())
            with redis.Redis.from_url(private.url) as again:
                assert again.get("key") == b"confirmed"


SUPERVISOR_PROGRAM = """
import asyncio, sys, uvloop
from store.local import process_group
from tessera.servers.child import ChildSpec
from tessera.servers.supervisor import Supervisor

if sys.argv[1] == "guard":
    process_group._parent_death_hook = lambda: None  # as on macOS

async def main():
    async with Supervisor() as supervisor:
        await supervisor.start(ChildSpec("a", sys.argv[2:]), lambda pid: True)
        print("ready", flush=True)
        await asyncio.sleep(60)

try:
    uvloop.run(main())
except KeyboardInterrupt:
    pass
"""


@contextlib.contextmanager
def supervisor_process(script, mechanism="both"):
    """Yield a supervisor in a process of its own, its child, and the child's guard."""
    with subprocess.Popen(
        [sys.executable, "-c", SUPERVISOR_PROGRAM, mechanism, *script.spec.argv],
        cwd=Path(supervisor_module.__file__).parents[2],
        stdout=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # background jobs ignore it
    ) as process:
        try:
            assert process.stdout.readline() == b"ready\n"
            (pid,) = wait_until(script.pids)
            yield process, psutil.Process(pid), psutil.Process(os.getpgid(pid))
        finally:
            process.kill()


def test_ctrl_c_reaches_only_the_supervisor(tmp_path):
    script = Script(tmp_path, "a", "trap 'echo INT >> got' INT; trap 'echo TERM >> got; exit' TERM")
    with supervisor_process(script) as (process, _, _):
        os.killpg(process.pid, signal.SIGINT)
        assert process.wait() == 0
    assert (tmp_path / "got").read_text() == "TERM\n"


@pytest.mark.parametrize("frozen", [False, True])
def test_the_guard_alone_ends_the_child_of_a_killed_supervisor(tmp_path, frozen):
    script = Script(tmp_path, "a", "trap '' HUP TERM", then="exec sleep 60")
    with supervisor_process(script, "guard") as (process, child, guard):
        if frozen:
            freeze(child)
        process.kill()
        wait_until(lambda: is_gone(child) and is_gone(guard))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a parent death signal")
def test_the_kernel_alone_ends_the_child_of_a_killed_supervisor(tmp_path):
    with supervisor_process(Script(tmp_path, "a", then="exec sleep 60")) as (process, child, guard):
        guard.kill()
        process.kill()
        wait_until(lambda: is_gone(child))
