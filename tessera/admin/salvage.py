"""`tessera salvage`: makes a folder with a damaged log start again, at the price of what cannot be read."""

import contextlib
import shlex
from pathlib import Path

from protocol.common.cli import CommandError
from store.backup import snapshot
from store.backup.backup_keys import holds_world
from store.errors import StoreError
from store.local.redis_program import find_redis
from store.local.saved_world import SavedWorld
from store.local.server import LocalRedis
from tessera.data_folder import lock_data_folder
from tessera.settings import Settings


def salvage_folder(settings: Settings) -> str:
    """Returns what it did, for the operator."""
    data, saved = settings.data, SavedWorld(settings.data)
    if settings.redis:
        raise CommandError("only a data folder can be salvaged, and the settings name an outside Redis")
    if not (saved.has_had_world() or saved.folder.exists()):
        raise CommandError(f"{data} has never had a world")
    if LocalRedis(data).is_ready():
        raise CommandError(f"the world in {data} is running: stop it first")
    with lock_data_folder(data):
        return _salvage(saved, find_redis())


def _salvage(saved: SavedWorld, program: Path) -> str:
    with contextlib.suppress(StoreError), snapshot.open_saved(saved, program) as copy:
        if holds_world(copy.client):
            return "The world's log is whole, so nothing was changed."
    parts = snapshot.undamaged_parts(saved, program)
    with snapshot.open_log(parts, program) as copy:
        has_world = holds_world(copy.client)
    damaged, where = saved.keep_damaged_copy(), f"--data {shlex.quote(str(saved.data))}"
    if has_world:
        LocalRedis(saved.data).prepare_folder()
        saved.replace(parts)
        kept_bytes = sum(size for _, size in parts)
        done = f"Kept the log up to its first damage ({kept_bytes:,} bytes). Next, run: tessera audit {where}"
    else:
        saved.forget()
        done = f"No world could be read. A new one starts with: tessera up {where}"
    return f"{done}\nThe damaged files are kept in {damaged}, until you remove it." if damaged else done
