"""What a process tells ops over its metrics port. Its whole /metrics would cost ten times as much to read."""

import asyncio
import os
import socket
import ssl
from typing import Literal, TypeVar
from urllib.parse import urlsplit

from pydantic import BaseModel

from gateway.hold_ups import Reason
from gateway.prober import ProbeResult
from tessera.limits import MAX_REPORT_BYTES

STATS_PATH = "/stats"
PROBE_PATH = "/probe"
STATS_TIMEOUT_S = 1.0


def probe_timeout_s(tick_ms: int) -> float:
    """A command waits for a tick to begin, and then for it to be saved."""
    return 2 + 2 * tick_ms / 1000


def why_unreachable(error: OSError) -> str:
    """In a few words: asyncio's own repeat the address, and a timeout has none."""
    if isinstance(error, TimeoutError):
        return "it does not answer"
    if error.errno and not isinstance(error, socket.gaierror | ssl.SSLError):
        return os.strerror(error.errno)
    return str(error)


class Report(BaseModel):
    id: str


class HeldUp(BaseModel):
    reason: Reason
    shard: str
    players: int
    """None of them, if it has just ended."""
    peak: int


class Stats(Report):
    tick_seconds: float
    ticks: float
    players: int
    is_paused: bool
    """It waits for Redis."""
    # A gateway's alone
    held_up: list[HeldUp] = []
    is_full: bool = False
    is_proxied: bool = False
    urls: list[str] = []
    """Where players reach it from other machines."""
    tag: str = ""

    def mean_tick_ms(self, earlier: "Stats") -> float | None:
        ticks = self.ticks - earlier.ticks
        return round(1000 * (self.tick_seconds - earlier.tick_seconds) / ticks, 3) if ticks > 0 else None


class Probed(Report):
    results: list[ProbeResult]


R = TypeVar("R", bound=Report)
Failure = Literal["refused", "silent"]


async def fetch(
    model: type[R], process_id: str, metrics_url: str | None, path: str, timeout_s: float
) -> R | Failure:
    try:
        url = urlsplit(metrics_url or "")
        async with asyncio.timeout(timeout_s):
            reader, writer = await asyncio.open_connection(url.hostname, url.port, limit=MAX_REPORT_BYTES)
            try:
                writer.write(f"GET {path} HTTP/1.0\r\nHost: {url.netloc}\r\n\r\n".encode())
                await reader.readuntil(b"\r\n\r\n")
                report = model.model_validate_json(await reader.readline())
            finally:
                writer.transport.abort()
    except ConnectionRefusedError:
        return "refused"
    except (OSError, ValueError, EOFError, asyncio.LimitOverrunError):
        return "silent"
    # A loopback address may lead to another process, if this one is on another machine.
    return report if report.id == process_id else "silent"
