"""`tessera bots`, the child of `tessera up --bots`."""

import asyncio
import contextlib
import pkgutil
from pathlib import Path

from gateway.net.file_limit import raise_file_limit
from tessera.servers.process import on_stop_signal


async def run_bots(function: str, url: str, count: int, token_path: Path) -> None:
    """`function` is a plugin's `bots`."""
    raise_file_limit()
    playing = asyncio.create_task(pkgutil.resolve_name(function)(url, count, token_path))
    on_stop_signal(playing.cancel)
    with contextlib.suppress(asyncio.CancelledError):
        await playing
