"""Redis servers and sentinels on loopback ports, as an operator would run them."""

import contextlib
import shutil
import socket
import subprocess
from dataclasses import dataclass
from pathlib import Path

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from store.client.durability import DURABLE_SETTINGS
from tests.support import needs
from tests.support.redis_server import redis_program
from tests.support.wait import wait_until

HOST = "127.0.0.1"
SERVICE = "world"


@dataclass(frozen=True)
class Certificates:
    authority: Path
    certificate: Path
    key: Path


def make_certificates(folder):
    """A private authority, and a certificate from it for loopback."""
    if not shutil.which("openssl"):
        needs.missing("openssl is not installed")

    def issue(name, options):
        request = "openssl req -x509 -days 2 -nodes -newkey ec -pkeyopt ec_paramgen_curve:prime256v1"
        files = f"-subj /CN={name} -keyout {name}.key -out {name}.pem"
        subprocess.run(f"{request} {files} {options}".split(), cwd=folder, check=True, capture_output=True)

    # As people make one: without the key usage that strict checking asks for.
    issue("authority", "")
    issue(
        "server",
        "-CA authority.pem -CAkey authority.key "
        f"-addext subjectAltName=IP:{HOST} -addext basicConstraints=CA:FALSE",
    )
    return Certificates(folder / "authority.pem", folder / "server.pem", folder / "server.key")


@dataclass(frozen=True)
class RedisProcess:
    process: subprocess.Popen
    port: int
    client: redis.Redis

    @property
    def address(self):
        return f"{HOST}:{self.port}"

    def kill(self):
        self.process.kill()
        self.process.wait()


class ExternalRedis(contextlib.ExitStack):
    """Kills what it has started when it is left."""

    def __init__(self, folder):
        super().__init__()
        self._folder = folder

    def redis(self, *lines, **options):
        durable = [f"{name} {value}" for name, value in DURABLE_SETTINGS.items()]
        return self._start([*durable, 'save ""', "repl-diskless-sync-delay 0", *lines], [], **options)

    def sentinel(self, primary_port, *lines, quorum=1, **options):
        monitor = f"sentinel monitor {SERVICE} {HOST} {primary_port} {quorum}"
        return self._start([monitor, *lines], ["--sentinel"], **options)

    def _start(self, lines, flags, *, password=None, tls=None, program=None):
        # Another process may take a free port before Redis does.
        for _ in range(5):
            server, log = self._spawn(lines, flags, password, tls, program or redis_program())
            if _has_started(server):
                return server
            if tls and "Bad directive" in log.read_text():
                needs.missing("this Redis was built without TLS")
        raise AssertionError(f"Redis did not start: {log.read_text()}")

    def _spawn(self, lines, flags, password, tls, program):
        port = _free_port()
        folder = self._folder / f"redis-{port}"
        folder.mkdir(exist_ok=True)
        settings = [f"bind {HOST}", f"port {0 if tls else port}", *lines]
        if "cluster-enabled yes" in lines:
            settings.append(f"cluster-port {_free_port()}")
        # A sentinel drops the clients of a server that it promotes.
        options = {"password": password, "socket_timeout": 30, "retry": Retry(NoBackoff(), 2)}
        if password:
            settings.append(f'requirepass "{password}"')
        if tls:
            settings += [
                f"tls-port {port}",
                f'tls-cert-file "{tls.certificate}"',
                f'tls-key-file "{tls.key}"',
                f'tls-ca-cert-file "{tls.authority}"',
                "tls-auth-clients optional",
                "tls-replication yes",
            ]
            options |= {"ssl": True, "ssl_ca_certs": str(tls.authority)}
        (folder / "redis.conf").write_text("\n".join([*settings, ""]))
        with (folder / "log").open("w") as log:
            process = subprocess.Popen([program, "redis.conf", *flags], cwd=folder, stdout=log, stderr=log)
        server = RedisProcess(
            process, port, self.enter_context(redis.Redis(HOST, port, protocol=2, **options))
        )
        self.callback(server.kill)
        return server, folder / "log"


def _free_port():
    with socket.create_server((HOST, 0)) as probe:
        return probe.getsockname()[1]


def _has_started(server):
    def answers():
        with contextlib.suppress(redis.ConnectionError):
            return server.client.info("server")["process_id"] == server.process.pid

    wait_until(lambda: server.process.poll() is not None or answers())
    return server.process.returncode is None
