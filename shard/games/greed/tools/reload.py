"""`tessera admin reload`: check content against a world, store it, and wait for the shards."""

import time
from dataclasses import dataclass
from pathlib import Path

from protocol.common.cli import CommandError
from protocol.greed import NAME
from shard.admin import admin_log
from shard.admin.retry import POLL_S, SAFE_TO_REPEAT, changing
from shard.content_files import read_file
from shard.errors import SetupError
from shard.games.greed.content.checks.reload import LAND_FILES, incompatibilities
from shard.games.greed.content.loader import find_files, own_files, parse_content
from shard.games.greed.content.released import was_released
from shard.games.greed.content.stored import STORED, content_of, read_content_version
from shard.games.greed.startup import make_checked_land
from shard.games.greed.worldgen.world_plan import WorldPlan, read_plan
from store.client.connections import BlockingConnection
from store.errors import Refused
from store.world import content
from store.world.content import ContentVersion, DamagedContent, StaleShard

SWITCH_TIMEOUT_S = 30.0
# A shard sends no heartbeat while it reads content. This is well above that time on a busy machine.
SILENCE_TIMEOUT_S = 10.0


@dataclass(frozen=True)
class Reload:
    content: str
    previous: str
    changed: list[str]
    silent_shards: list[str]
    """Dead or frozen. One that comes back switches before its next tick."""


def reload_content(connection: BlockingConnection, folder: Path | None, *, shipped: bool = False) -> Reload:
    """With `shipped`, a file that the folder lacks is replaced by the shipped one even if it was edited."""
    plan = read_plan(connection)
    try:
        old, stored = _read_old(connection, folder, shipped)
        new = _check(plan, old, folder, shipped)
        with changing():
            connection.call(content.replace_content(NAME, stored, new))
    except SetupError as error:
        admin_log.record(connection, "reload", folder=folder, refused=error)
        raise CommandError(f"nothing was reloaded: {error}") from None
    except Refused:
        raise CommandError("nothing was reloaded: another reload came first, so run this one again") from None
    changed = [name for name, text in new.files.items() if text != old.files[name]]
    admin_log.record(
        connection,
        "reload",
        folder=folder,
        content=new.digest,
        previous=old.digest,
        changed=" ".join(changed),
    )
    with changing():
        return Reload(new.digest, old.digest, changed, _wait_for_shards(connection))


def _read_old(
    connection: BlockingConnection, folder: Path | None, shipped: bool
) -> tuple[ContentVersion, ContentVersion | DamagedContent]:
    """What to check the new content against, and what it replaces. They differ if that is damaged."""
    try:
        if (old := connection.call(content.read_content(NAME))) is None:
            raise CommandError("this world has no content yet: its first shard will store some")
    except DamagedContent as damage:
        given = read_content_version(folder)[0]
        if (right := damage.corrected([given, read_content_version(None)[0]])) is None and not (
            folder or shipped
        ):
            raise SetupError(
                "the world's own content is damaged: give the folder that holds your files, "
                "or --shipped to put the shipped ones in their place"
            ) from None
        return right or given, damage
    return old, old


def _check(plan: WorldPlan, old: ContentVersion, folder: Path | None, shipped: bool) -> ContentVersion:
    own = own_files(folder) if folder else {}
    # The land is the world's own, whatever this release ships.
    kept = {name for name in LAND_FILES if name not in own}
    paths = find_files(folder) | {name: STORED / name for name in kept}
    files = {name: old.files[name] if name in kept else read_file(path) for name, path in paths.items()}
    replaced = [name for name, text in files.items() if name not in own and text != old.files[name]]
    if not shipped and (edited := [name for name in replaced if not was_released(old.files[name])]):
        raise SetupError(
            f"the world has its own {', '.join(edited)}: give the folder that holds your files, "
            "or --shipped to put the shipped ones in their place"
        )
    new = parse_content(files, paths, lambda new: incompatibilities(content_of(old), new))
    make_checked_land(plan, new)
    return ContentVersion(files)


def _wait_for_shards(connection: BlockingConnection) -> list[str]:
    """Returns those that did not switch, and whose heartbeats stand still."""
    started_s = time.monotonic()
    first_seen_s: dict[tuple[str, StaleShard], float] = {}
    while True:
        shards, now_s = connection.call(content.read_stale_shards(NAME)), time.monotonic()
        live = [
            shard.id
            for number, shard in shards.items()
            if now_s - first_seen_s.setdefault((number, shard), now_s) < SILENCE_TIMEOUT_S
        ]
        if not live:
            return [shard.id for shard in shards.values()]
        if now_s - started_s > SWITCH_TIMEOUT_S:
            raise CommandError(
                f"the content is stored, but {', '.join(live)} did not switch within {SWITCH_TIMEOUT_S:g} s; "
                f"{SAFE_TO_REPEAT}, which goes on waiting"
            )
        time.sleep(POLL_S)
