"""Makes a data folder with a damaged log start again, at the price of what cannot be read."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from store.backup import snapshot
from store.backup.backup_keys import holds_world
from store.client.connections import BlockingConnection
from store.local.saved_world import Parts, SavedWorld
from store.local.server import LocalRedis


class Salvaged(NamedTuple):
    has_world: bool
    kept_bytes: int
    evidence: Path | None
    """A copy of the damaged files."""


@contextlib.contextmanager
def open_readable(saved: SavedWorld, program: Path) -> Iterator[tuple[BlockingConnection, Parts]]:
    """The world as it was just before its log's first damage, in a scratch Redis."""
    with snapshot.open_log([], program) as empty:
        names: Any = empty.client.execute_command("COMMAND LIST")  # type: ignore[no-untyped-call]
    parts = saved.readable_parts({name.upper() for name in names})
    with snapshot.open_log(parts, program) as copy:
        yield copy, parts


def salvage(saved: SavedWorld, program: Path) -> Salvaged:
    with open_readable(saved, program) as (copy, parts):
        has_world = holds_world(copy.client)
    evidence = saved.keep_evidence()
    if not has_world:
        saved.forget()
        return Salvaged(False, 0, evidence)
    LocalRedis(saved.data).prepare_folder()
    saved.replace(parts)
    return Salvaged(True, sum(size for _, size in parts), evidence)
