"""Each deployment's commands, settings and probes as local processes. Only hosts, ports and paths change."""

import asyncio
import contextlib
import json
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest
import redis

from clients.python_bot import LoginRefused, connect
from tests.support import deployments, needs
from tests.support.deployments import POD_IP, REDIS_PASSWORD
from tests.support.live_world import LIMIT_S, TESSERA, RunningCommand, environment, fetch
from tests.support.redis_server import redis_program
from tests.support.wait import wait_until

pytestmark = pytest.mark.slow

HOST = "127.0.0.1"
PASSWORD = "seven tanks in a row"
SERVERS = ("shard", "isles", "gateway", "ops")
PLAYERS_PORT, WEB_PORT, PRIVATE_PORT = 7777, 7778, 7780
# The others are one to a container, so each process needs its own.
SHARED_PORTS = (6379, PLAYERS_PORT, WEB_PORT)
FOLDERS = r"/data|/backups|/etc/tessera|/run/tessera-redis|/var/lib/tessera-\w+"


class Machine(contextlib.ExitStack):
    def __init__(self):
        super().__init__()
        # Short enough for a Unix socket.
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory()))
        self._ports = {}
        while WEB_PORT not in self._ports:
            self._ports[PLAYERS_PORT] = self._reserve(0)
            with contextlib.suppress(OSError, OverflowError):
                self._ports[WEB_PORT] = self._reserve(self._ports[PLAYERS_PORT] + 1)
        settings = self.localise((deployments.UNITS / "tessera.toml").read_text(), "ops")
        Path(self.localise("/etc/tessera/tessera.toml", "ops")).write_text(settings)

    def _reserve(self, port):
        """Bound but not listening, a port is given to nobody who does not ask for it."""
        held = self.enter_context(socket.socket())
        held.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        held.bind((HOST, port))
        return held.getsockname()[1]

    def port(self, declared, kind):
        key = declared if declared in SHARED_PORTS else (declared, kind)
        if key not in self._ports:
            self._ports[key] = self._reserve(0)
        return self._ports[key]

    def localise(self, text, kind):
        def make_folder(match):
            (folder := self.folder / match[0].replace("/", "_")).mkdir(exist_ok=True)
            return str(folder)

        text = text.replace("0.0.0.0", HOST).replace(POD_IP, HOST).replace("@redis:", f"@{HOST}:")
        text = re.sub(r"\b(6379|77\d\d)\b", lambda match: str(self.port(int(match[0]), kind)), text)
        return re.sub(FOLDERS, make_folder, text)

    def command(self, argv, kind):
        name = Path(argv[0]).name
        known = {"tessera": TESSERA, "python": [sys.executable], "redis-server": [redis_program()]}
        return [*(known.get(name) or [installed(name)]), *(self.localise(word, kind) for word in argv[1:])]

    def variables(self, program):
        return {name: self.localise(value, program.kind) for name, value in program.env.items()}

    def start(self, program):
        argv = self.command(program.argv, program.kind)
        if program.sockets:
            listen = [f"--listen={HOST}:{self.port(port, program.kind)}" for port in program.sockets]
            argv = [installed("systemd-socket-activate"), *listen, *argv]
        running = RunningCommand(argv, {}, self.variables(program), program=())
        self.callback(running.close)
        return running

    def run(self, program, argv):
        env = environment({}) | {"no_proxy": "*"} | self.variables(program)
        return subprocess.run(self.command(argv, program.kind), env=env, capture_output=True, text=True)

    def passes(self, program, probe):
        with contextlib.suppress(OSError):
            if isinstance(probe, list):
                return self.run(program, probe).returncode == 0
            if isinstance(probe, int):
                socket.create_connection((HOST, self.port(probe, program.kind))).close()
            else:
                fetch(self.localise(probe, program.kind)).close()
            return True

    def wait_for(self, program, running, probes):
        for probe in probes:
            wait_idly(lambda probe=probe: running.check_alive() or self.passes(program, probe))

    def targets(self):
        with fetch(f"http://{HOST}:{self.port(PRIVATE_PORT, 'ops')}/targets") as response:
            return [address for group in json.load(response) for address in group["targets"]]


def wait_idly(predicate):
    """Asking often would take the CPU that the servers need to start."""
    wait_until(lambda: predicate() or time.sleep(0.25), LIMIT_S)


def installed(name):
    return shutil.which(name) or needs.missing(f"{name} is not installed")


async def play(port):
    """Returns the secrets that were used."""
    async with connect(f"tcp://{HOST}:{port}", name="Ada") as bot:
        places = {(bot.me.x, bot.me.y)}
        for direction in ("north", "east", "south", "west"):
            await bot.move(direction)
            places.add((bot.me.x, bot.me.y))
        assert len(places) > 1
        await bot.set_password(PASSWORD)
    with pytest.raises(LoginRefused):
        async with connect(f"tcp://{HOST}:{port}", token=bot.token[::-1]):
            pass
    return PASSWORD, bot.token, bot.token[::-1]


@pytest.mark.skipif(sys.platform != "linux", reason="these deployments are for Linux")
@pytest.mark.parametrize("read", [deployments.compose, deployments.kubernetes, deployments.systemd])
def test_a_deployment_starts_plays_backs_up_and_stops(read):
    programs = {program.kind: program for program in read()}
    with Machine() as machine:
        database = machine.start(programs["redis"])
        database.wait_for_output("(?i)ready to accept connections")
        machine.wait_for(programs["redis"], database, programs["redis"].probes)
        if REDIS_PASSWORD in programs["redis"].argv:
            with pytest.raises(redis.AuthenticationError):
                redis.Redis(HOST, machine.port(6379, "redis"), protocol=2, retry=None).ping()

        servers = {kind: machine.start(programs[kind]) for kind in SERVERS}
        servers["shard"].wait_for_output("holds no world")
        result = machine.run(programs["init"], programs["init"].argv)
        assert result.stdout.startswith("Created world"), result.stderr
        # Connecting is what starts a gateway under systemd, and cheaper than a failing probe elsewhere.
        machine.wait_for(programs["gateway"], servers["gateway"], [f"http://{HOST}:{WEB_PORT}/"])
        machine.wait_for(programs["ops"], servers["ops"], [PRIVATE_PORT])
        wait_idly(lambda: len(machine.targets()) == len(SERVERS))
        for kind, running in servers.items():
            machine.wait_for(programs[kind], running, programs[kind].probes)
        for address in machine.targets():
            assert address.startswith(f"{HOST}:")
            fetch(f"http://{address}/metrics").close()

        secrets = [REDIS_PASSWORD, *asyncio.run(play(machine.port(PLAYERS_PORT, "gateway")))]
        backup = programs["backup"]
        for argv in (backup.argv, *backup.then):
            result = machine.run(backup, argv)
            assert result.returncode == 0, result.stderr
        (file,) = machine.folder.glob("*backups/tessera-*.backup")

        for kind, running in servers.items():
            assert running.stop(signal.SIGTERM) == 0
            assert not any(secret in running.output for secret in secrets)
            if programs[kind].env.get("TESSERA_LOG_FORMAT") == "json":
                assert all(json.loads(line)["message"] for line in running.output.splitlines())
        if restore := programs.get("restore"):
            result = machine.run(restore, [word.replace("FILE", file.name) for word in restore.argv])
            assert "accounts: 1," in result.stdout, result.stderr
