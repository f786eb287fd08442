"""`tessera admin content`: the versions that a world keeps, and their export."""

import logging
from pathlib import Path
from typing import NamedTuple

from protocol.common.cli import CommandError
from protocol.greed import NAME
from shard.games.greed.content.loader import FILE_NAMES
from shard.games.greed.limits import MIN_HASH_DIGITS
from store.client.connections import BlockingConnection
from store.world import content
from store.world.content import ContentVersion, DamagedContent

log = logging.getLogger(__name__)

NO_CONTENT = "this world has no content yet: its first shard will store some"


class KeptVersion(NamedTuple):
    version: ContentVersion
    since_s: int | None
    """Unknown for the oldest."""
    until_s: int | None
    """None for the current one."""
    changed: list[str]
    """The files in which it differs from the one before."""


def read_history(connection: BlockingConnection) -> list[KeptVersion]:
    """Oldest first, and the current one last."""
    versions: list[tuple[ContentVersion, int | None]] = [*connection.call(content.read_replaced(NAME))]
    try:
        versions.append((read_current(connection), None))
    except DamagedContent as damage:
        log.warning("%s", damage)
    history: list[KeptVersion] = []
    for version, until_s in versions:
        since_s = history[-1].until_s if history else None
        changed = version.changed_since(history[-1].version) if history else []
        history.append(KeptVersion(version, since_s, until_s, changed))
    return history


def read_current(connection: BlockingConnection) -> ContentVersion:
    if (current := connection.call(content.read_content(NAME))) is None:
        raise CommandError(NO_CONTENT)
    return current


def find_version(connection: BlockingConnection, typed: str) -> ContentVersion:
    """By its hash, or the start of that."""
    start = typed.strip().lower()
    if len(start) < MIN_HASH_DIGITS:
        raise CommandError(
            f"give at least {MIN_HASH_DIGITS} digits of a hash from 'tessera admin content list'"
        )
    found = {each.version for each in read_history(connection) if each.version.digest.startswith(start)}
    if not found:
        raise CommandError(f"this world keeps no content {typed!r}: see 'tessera admin content list'")
    if len(found) > 1:
        raise CommandError(f"several hashes start with {typed!r}: give more digits")
    return found.pop()


def export(version: ContentVersion, folder: Path) -> None:
    """Only into a new or empty folder, so that nobody's edits are overwritten."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if any(not path.name.startswith(".") for path in folder.iterdir()):
            raise CommandError(f"nothing was exported: {folder} is not empty, so name a new folder")
        for name in version.files.keys() & FILE_NAMES:
            (folder / name).write_bytes(version.files[name])
    except OSError as error:
        raise CommandError(f"cannot write {error.filename or folder}: {error.strerror}") from None
