"""Starts a shard's watchdog, which turns the process into `crash_report` if it crashes or hangs."""

import asyncio
import inspect
import json
import os
import sys
import zlib
from pathlib import Path
from typing import Any

import core_ext
import shard
from core_ext import watchdog
from shard.plugins.base import GamePlugin
from tessera import connect
from tessera.release import RELEASE
from tessera.servers import crash_report
from tessera.settings import Settings

# Of CPU time: for one activity, and for all that runs between two turns of the event loop.
# With the first much above a lease, one endless loop would hang peer after peer before it is reported.
ACTIVITY_LIMIT_MS = 2000
STALL_LIMIT_MS = 30_000
HEARTBEAT_S = 1.0


def identify_build(plugin: GamePlugin) -> str:
    """The same on every machine that runs the same code, so that other code starts with a clean record."""
    checksum = zlib.crc32(RELEASE.encode())
    game_package = sys.modules[type(plugin).__module__.partition(".")[0]]
    for package in dict.fromkeys((shard, core_ext, game_package)):
        folders = getattr(package, "__path__", None)  # A game may be one module.
        for path in sorted(Path(folders[0]).rglob("*")) if folders else [Path(inspect.getfile(package))]:
            if path.suffix in (".py", ".pyx", ".pxd"):
                checksum = zlib.crc32(path.read_bytes(), checksum)
    return f"{checksum:08x}"


def start_watchdog(settings: Settings, shard_id: str, game: str, world_id: str, build: str) -> None:
    logs = settings.model_dump(include={"log_format", "log_level"})
    shard_info = crash_report.ShardInfo(connect.redis_url(settings), world_id, game, build, shard_id, logs)
    # The address may hold a password, which must not show in the list of processes.
    variables = {crash_report.VARIABLE: json.dumps(shard_info), "PYTHONPATH": os.pathsep.join(sys.path)}
    reporter = [sys.executable, "-m", crash_report.__name__]
    watchdog.start(reporter, {**os.environ, **variables}, ACTIVITY_LIMIT_MS, STALL_LIMIT_MS)
    _crash_at_exceptions_in_the_core()
    _heartbeat()


def _heartbeat() -> None:
    watchdog.beat()
    asyncio.get_running_loop().call_later(HEARTBEAT_S, _heartbeat)


def _crash_at_exceptions_in_the_core() -> None:
    """A `noexcept` function only reports its exception, and its caller would go on with half a change."""
    report = sys.unraisablehook

    def hook(unraisable: Any) -> None:
        report(unraisable)
        if isinstance(unraisable.object, str) and unraisable.object.startswith(f"{core_ext.__name__}."):
            os.abort()

    sys.unraisablehook = hook
