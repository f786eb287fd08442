"""`tessera salvage`."""

import shlex

from protocol.common.cli import CommandError
from store.backup.backup_keys import holds_world
from store.backup.snapshot import open_saved
from store.errors import StoreError
from store.local.redis_program import find_redis
from store.local.salvage import salvage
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
        if _is_whole(saved):
            return "The world's log is whole, so nothing was changed."
        result = salvage(saved, find_redis())
    where = f"--data {shlex.quote(str(data))}"
    lines = [
        f"Kept the log up to its first damage ({result.kept_bytes:,} bytes). Next, run: tessera audit {where}"
        if result.has_world
        else f"No world could be read. A new one starts with: tessera up {where}"
    ]
    if result.evidence:
        lines.append(f"The damaged files are kept in {result.evidence}, until you remove it.")
    return "\n".join(lines)


def _is_whole(saved: SavedWorld) -> bool:
    program = find_redis()
    try:
        with open_saved(saved, program) as copy:
            return holds_world(copy.client)
    except StoreError:
        return False
