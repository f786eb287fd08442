"""A throwaway world on loopback: real processes, a temporary data folder, and nothing left behind."""

import contextlib
import os
import re
import ssl
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from loadtest.certificate import make_certificate
from loadtest.errors import LoadError
from loadtest.machine import pinned_to
from protocol.common.cli import ERROR_PREFIX
from protocol.greed import NAME
from store.accounts.logins import ENTRY_ZONE
from store.client.connections import BlockingConnection
from store.local.process_group import ProcessGroup
from store.local.server import LocalRedis
from store.world.presence import Process, overview

TESSERA = (sys.executable, "-P", "-m", "tessera")
VARIABLE_PREFIX = "TESSERA_"
READY_LIMIT_S = 900  # the first world on a machine may have to install Redis
STOP_LIMIT_S = 60
POLL_S = 0.05

_READY = re.compile(r"^ready at (?:tcp|tls)://(?P<host>[\d.]+):(?P<port>\d+)\D", re.MULTILINE)


@dataclass(frozen=True)
class ThrowawayWorld:
    host: str
    port: int
    data: Path
    _log: IO[bytes]
    tls: ssl.SSLContext | None = None
    """Trusts the world's certificate, if it has one. Loopback may connect plainly all the same."""

    @property
    def url(self) -> str:
        return f"tcp://{self.host}:{self.port}"

    @property
    def redis_url(self) -> str:
        return LocalRedis(self.data).url

    def processes(self) -> list[Process]:
        """As `tessera status` lists them, without the cost of starting it."""
        with contextlib.closing(BlockingConnection(self.redis_url)) as connection:
            redis = Process("redis", "redis", connection.server_pid(), None)
            return [*connection.call(overview(NAME)).processes, redis]

    def shards_with_land(self) -> set[str]:
        with contextlib.closing(BlockingConnection(self.redis_url)) as connection:
            return {
                shard for zone, shard in connection.call(overview(NAME)).owners.items() if zone != ENTRY_ZONE
            }

    def log(self) -> str:
        """All that the world's processes have printed."""
        return _read(self._log)


@contextlib.contextmanager
def throwaway_world(
    settings: Mapping[str, object], *, core: int | None = None, tls: bool = False, drains: bool = True
) -> Iterator[ThrowawayWorld]:
    """Run `tessera up` with these settings and otherwise GREED's defaults, all of it on `core` if given.

    Unless it `drains` it is killed at the end, which spares a large world seconds of saving.
    """
    # /tmp is often in memory, where a sync costs nothing and the results would flatter.
    data = Path(tempfile.mkdtemp(prefix="tessera-world-", dir=os.environ.get("TMPDIR") or "/var/tmp"))
    with ProcessGroup(remove=LocalRedis(data).paths()) as group, tempfile.TemporaryFile("a+b") as log:
        trust = None
        if tls:
            certificate = make_certificate(data)
            settings = {**settings, "tls_cert": certificate.chain, "tls_key": certificate.key}
            trust = certificate.client_context()
        with pinned_to(core):
            up = group.spawn(
                [*TESSERA, "up", "--data", data, "--port", "0"],
                env=environment_of({"isles_shards": 0, **settings}),
                stdout=log,
                stderr=log,
            )
        try:
            ready = _wait_until_ready(up, log)
            yield ThrowawayWorld(ready["host"], int(ready["port"]), data, log, trust)
        finally:
            if drains:
                up.terminate()
                with contextlib.suppress(subprocess.TimeoutExpired):
                    up.wait(STOP_LIMIT_S)


def environment_of(settings: Mapping[str, object]) -> dict[str, str]:
    """These settings alone: an inherited TESSERA_REDIS would fill somebody's real world with guests."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(VARIABLE_PREFIX)}
    return inherited | {VARIABLE_PREFIX + key.upper(): str(value) for key, value in settings.items()}


def _wait_until_ready(process: subprocess.Popen[bytes], log: IO[bytes]) -> re.Match[str]:
    deadline = time.monotonic() + READY_LIMIT_S
    while (ready := _READY.search(_read(log))) is None:
        if process.poll() is not None:
            raise LoadError(f"the world did not start: {_last_line(_read(log))}")
        if time.monotonic() > deadline:
            raise LoadError(f"the world was not ready within {READY_LIMIT_S} s")
        time.sleep(POLL_S)
    return ready


def _read(log: IO[bytes]) -> str:
    return os.pread(log.fileno(), os.fstat(log.fileno()).st_size, 0).decode(errors="replace")


def _last_line(output: str) -> str:
    return output.strip().rpartition("\n")[2].removeprefix(ERROR_PREFIX) or "it printed nothing"
