"""Each deployment's commands, settings and probes as local processes. Only hosts, ports and paths change."""

import asyncio
import contextlib
import json
import os
import re
import shutil
import signal
import socket
import ssl
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path

import pytest
import redis

from clients.python_bot import LoginRefused, connect
from tests.support import deployments, needs
from tests.support.deployments import POD_IP, REDIS_PASSWORD, Program, row, steps
from tests.support.live_world import LIMIT_S, ROOT, TESSERA, RunningCommand, environment, fetch, read_metrics
from tests.support.redis_server import redis_program
from tests.support.tls import needs_openssl
from tests.support.wait import wait_until

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="these are for Linux")]

HOST = "127.0.0.1"
PASSWORD = "seven tanks in a row"
SERVERS = ("shard", "isles", "gateway", "ops")
PLAYERS_PORT, WEB_PORT, PRIVATE_PORT = 7777, 7778, 7780
# The others are one to a container, so each process needs its own.
SHARED_PORTS = (6379, PLAYERS_PORT, WEB_PORT)
FOLDERS = r"/data|/backups|/etc/tessera|/run/tessera-redis|/var/lib/tessera(-\w+)?"
# Stand in for the user `tessera`. Only root can give files away.
USER, GROUP = (10001, 10001) if os.geteuid() == 0 else (os.geteuid(), os.getegid())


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
        for name in ("deploy/tessera.toml", "deploy/systemd/tessera.toml"):
            (self.folder / name).parent.mkdir(exist_ok=True)
            (self.folder / name).write_text(self.localise((ROOT / name).read_text(), "ops"))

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

    def follow(self, commands):
        """Run the manual's commands, under the strictest umask that an operator may have."""
        script = "\n".join(["TLS=~/tessera-tls", *(self.localise(each, "ops") for each in commands)])
        script = script.replace("-o tessera", f"-o {USER}").replace("-g tessera", f"-g {GROUP}")
        assert all(path.startswith((str(self.folder), "/CN=")) for path in re.findall(r"\s(/\S*)", script))
        variables = {"PATH": os.environ["PATH"], "HOME": self.folder}
        subprocess.run(["sh", "-ec", script], cwd=self.folder, env=variables, umask=0o077, check=True)

    def make_certificate(self):
        """Returns the context of a client that trusts it alone."""
        needs_openssl()
        self.follow(steps("A trial certificate"))
        context = ssl.create_default_context(cafile=self.folder / "tessera-tls" / "fullchain.pem")
        context.verify_flags |= ssl.VERIFY_X509_STRICT  # the default from Python 3.13
        return context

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


def install_steps(heading):
    return [each for each in steps(heading) if each.startswith("install ")]


def certificate_steps(read):
    """The commands that put the certificate where a gateway finds it. The last one also renews it."""
    if read is deployments.compose:
        (volume,) = deployments.compose_services()["gateway-1"]["volumes"]
        return [f"ln -s ~/{volume['source']} {volume['target']}", *install_steps("Compose")]
    if read is deployments.kubernetes:
        pod = dict(deployments.pods())["gateway"]["spec"]
        (mount,) = pod["containers"][0]["volumeMounts"]
        chain, key = re.search(r"--cert (\S+) --key (\S+)", deployments.section("Kubernetes")).groups()
        folder = mount["mountPath"]
        return [f"mkdir {folder}", f"cp {chain} {folder}/tls.crt; cp {key} {folder}/tls.key"]
    return install_steps("systemd" if read is deployments.systemd else "`tessera up`")


def probing_example(read):
    """The variables for ops that a deployment's files show in comments."""
    files = {
        deployments.compose: ["compose/compose.yaml"],
        deployments.kubernetes: ["kubernetes/settings.yaml"],
        deployments.systemd: ["systemd/tessera.toml", "systemd/tessera-ops.service"],
    }
    text = "".join((deployments.DEPLOY / name).read_text() for name in files[read])
    urls = re.search(r'(?:PUBLIC_URLS: |public_urls = ")([^"\n]+)', text)[1]
    assert set(re.findall(r"//([^:]+)", urls)) == {"play.example"}
    return {
        "TESSERA_PUBLIC_URLS": urls.replace("play.example", "localhost"),
        "SSL_CERT_FILE": re.search(r"SSL_CERT_FILE(?:: |=)(\S+)", text)[1],
    }


def without_engine(heading, read):
    """A deployment's commands in that section, as its container or user would run them."""
    prefix, program = {
        deployments.compose: (r"docker compose run .*--entrypoint (\w+) backup", r"\1"),
        deployments.kubernetes: (r"kubectl exec (-i )?deploy/tools -- ", ""),
    }.get(read, ("sudo -u tessera ", ""))
    return [re.sub(prefix, program, each) for each in steps(heading) if re.match(prefix, each)]


def copy_backup_out_and_in(machine, read):
    (file,) = machine.folder.glob("*backups/tessera-*.backup")
    copy_out, *copy_in = without_engine("Copying backups out", read)
    machine.follow([copy_out])
    with tarfile.open(machine.folder / "backups.tar") as packed:
        assert packed.extractfile(str(file).lstrip("/")).read() == file.read_bytes()
    for command in copy_in:
        machine.follow([command.replace("FILE", str(file))])
        assert file.with_name("old.backup").read_bytes() == file.read_bytes()


async def play(machine, trust, renew):
    """Returns the secrets that were used."""
    port = machine.port(PLAYERS_PORT, "gateway")
    async with connect(f"tls://localhost:{port}", name="Ada", ssl=trust) as bot:
        trust = machine.make_certificate()
        machine.follow([renew])
        places = {(bot.me.x, bot.me.y)}
        for direction in ("north", "east", "south", "west"):
            await bot.move(direction)
            places.add((bot.me.x, bot.me.y))
        assert len(places) > 1
        await bot.set_password(PASSWORD)
    with pytest.raises(LoginRefused):
        async with connect(f"wss://{HOST}:{port + 1}/ws", token=bot.token[::-1], ssl=trust):
            pass
    return PASSWORD, bot.token, bot.token[::-1]


@pytest.mark.parametrize("read", [deployments.compose, deployments.kubernetes, deployments.systemd])
def test_a_deployment_starts_plays_backs_up_and_stops(read):
    programs = {program.kind: program for program in read()}
    programs["ops"].env = programs["ops"].env | probing_example(read)
    if tools := programs.get("tools"):
        programs["init"] = Program(without_engine("Kubernetes", read)[0].split(), tools.env)
        programs["restore"] = Program(
            row("Restoring", "Kubernetes")[1].partition(" -- ")[2].split(), tools.env
        )
    with Machine() as machine:
        trust = machine.make_certificate()
        machine.follow(installing := certificate_steps(read))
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
        machine.wait_for(programs["gateway"], servers["gateway"], [WEB_PORT])
        machine.wait_for(programs["ops"], servers["ops"], [PRIVATE_PORT])
        wait_idly(lambda: len(machine.targets()) == len(SERVERS))
        for kind, running in servers.items():
            machine.wait_for(programs[kind], running, programs[kind].probes)
        for address in machine.targets():
            assert address.startswith(f"{HOST}:")
            fetch(f"http://{address}/metrics").close()
        ops = f"http://{HOST}:{machine.port(PRIVATE_PORT, 'ops')}/metrics"
        reached = re.compile(r"tessera_probe_address_up:.*gateway.*")
        wait_idly(lambda: sum(up for name, up in read_metrics(ops).items() if reached.match(name)) == 2)

        secrets = [REDIS_PASSWORD, *asyncio.run(play(machine, trust, installing[-1]))]
        backup = programs["backup"]
        for argv in (backup.argv, *backup.then):
            result = machine.run(backup, argv)
            assert result.returncode == 0, result.stderr
        copy_backup_out_and_in(machine, read)

        for kind, running in servers.items():
            assert running.stop(signal.SIGTERM) == 0
            assert not any(secret in running.output for secret in secrets)
            if programs[kind].env.get("TESSERA_LOG_FORMAT") == "json":
                assert all(json.loads(line)["message"] for line in running.output.splitlines())
        if restore := programs.get("restore"):
            result = machine.run(restore, [word.replace("FILE", "old.backup") for word in restore.argv])
            assert "accounts: 1," in result.stdout, result.stderr


def test_the_settings_for_up_play_and_back_up():
    up, backup = deployments.up()
    with Machine() as machine:
        trust = machine.make_certificate()
        machine.follow(installing := certificate_steps(deployments.up))
        running = machine.start(up)
        running.wait_for_output("^ready at tls://")

        asyncio.run(play(machine, trust, installing[-1]))

        result = machine.run(backup, backup.argv)
        assert result.returncode == 0, result.stderr
        copy_backup_out_and_in(machine, deployments.up)
        assert running.stop(signal.SIGTERM) == 0


@pytest.mark.parametrize("read", [deployments.compose, deployments.systemd, deployments.up])
def test_the_service_s_user_can_read_the_key_and_no_other_can(read):
    if os.geteuid() != 0:
        needs.missing("only root can act as other users")

    def can_read(user, folder, path):
        # The folder is entered as root, just as a container's engine mounts it.
        as_user = {"user": user, "group": user, "extra_groups": []}
        return subprocess.run(["cat", path], cwd=folder, capture_output=True, **as_user).returncode == 0

    with Machine() as machine:
        machine.folder.chmod(0o755)
        machine.make_certificate()
        machine.follow(certificate_steps(read))
        tls = Path(machine.localise("/etc/tessera/tls", "gateway")).resolve()
        root = tls if read is deployments.compose else machine.folder

        assert can_read(USER, root, tls.relative_to(root) / "fullchain.pem")
        assert can_read(USER, root, tls.relative_to(root) / "privkey.pem")
        assert not can_read(USER + 1, machine.folder, tls.relative_to(machine.folder) / "privkey.pem")
