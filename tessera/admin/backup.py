"""`tessera backup`."""

import contextlib
import os
import tempfile
import time
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import IO

from protocol.common.cli import CommandError
from shard.admin import admin_log
from store.backup import backup_file, backup_keys, last_backup
from store.client.connections import BlockingConnection
from store.errors import StoreError
from store.keys import FORMAT, OLD_FORMAT, WORLD_KEY
from store.local import saved_world
from store.local.process_group import ProcessGroup
from store.world import format_1, identity
from tessera import connect
from tessera.admin.audit import audit_copy, describe_unchecked
from tessera.admin.snapshots import open_copy
from tessera.logs import warn_once
from tessera.settings import Settings


@dataclass(frozen=True)
class BackupSummary:
    file: str
    taken_at: str
    keys: int
    accounts: int
    bytes: int


@dataclass(frozen=True)
class BackupResult(BackupSummary):
    sound: bool
    problems: int
    """That the audit finds in the world as it was saved."""


def back_up(settings: Settings, target: Path, *, overwrite: bool) -> BackupResult:
    """`target` is a file, or a folder in which to name one by the time. A damaged world is saved as it is."""
    try:
        if target.is_dir():
            target /= f"tessera-{datetime.now(UTC):%Y%m%dT%H%M%SZ}.backup"
        with _new_file(target, overwrite) as file:
            with contextlib.ExitStack() as held:
                copy = open_copy(settings, held)
                taken_at_s = int(time.time())  # A snapshot is of the moment at which it ends.
                header = backup_file.Header(world_format=_require_world(copy), taken_at_s=taken_at_s)
                try:
                    backup_file.write(file, header, backup_keys.read_pieces(copy.client))
                except OSError as error:  # or the copy would take the blame
                    raise _cannot_write(target, error) from error
                found = audit_copy(copy)
            summary = check_backup(file, target)
    except OSError as error:
        raise _cannot_write(target, error) from error
    # The backup stands even where it cannot be logged, as in a world that is stopped or full.
    with contextlib.suppress(CommandError, StoreError), contextlib.closing(connect.connect(settings)) as live:
        if not found.problems:
            live.attempt(last_backup.record_backup(taken_at_s))
        admin_log.record(live, "backup", file=summary.file)
    for game in found.unchecked:
        warn_once(f"the backup holds every game, but {describe_unchecked(game)}")
    return BackupResult(**asdict(summary), sound=not found.problems, problems=len(found.problems))


def _require_world(copy: BlockingConnection) -> int:
    """Returns its format."""
    if not copy.client.exists(WORLD_KEY):
        raise CommandError("this Redis holds no world to back up")
    if connect.check_release(copy, accept_old=True).is_old:
        return OLD_FORMAT
    identity.check_format(identity.peek(copy.client).format)  # which refuses a half restored one
    return FORMAT


def check_backup(file: IO[bytes], path: Path) -> BackupSummary:
    """Reads the whole of a backup."""
    header, pieces = backup_file.read(file, str(path))
    if header.world_format not in (OLD_FORMAT, FORMAT):
        raise CommandError(
            f"{path} holds a world of format {header.world_format}, and this release reads {FORMAT}"
        )
    keys = accounts = 0
    last_name, has_world = None, False
    for piece in pieces:
        if piece.name != last_name:
            keys += 1
            accounts += piece.name.removeprefix(b"account:").isdigit()
            has_world |= (piece.name, piece.kind) == (b"world", "hash")
        if (piece.name, piece.kind) == (b"games", "hash"):
            for game, stored in piece.items:
                connect.check_game(game.decode(errors="replace"), stored)
        last_name = piece.name
    if not has_world:
        raise CommandError(f"{path} has the right checksum, but does not hold a world")
    taken_at = datetime.fromtimestamp(header.taken_at_s, UTC).isoformat()
    return BackupSummary(str(path), taken_at, keys, accounts, file.seek(0, os.SEEK_END))


def read_backup(file: IO[bytes], path: Path) -> tuple[int, Iterable[backup_file.Piece]]:
    """The format of its world, and its pieces in the present one."""
    header, pieces = backup_file.read(file, str(path))
    return header.world_format, format_1.convert(pieces) if header.world_format == OLD_FORMAT else pieces


@contextlib.contextmanager
def _new_file(target: Path, overwrite: bool) -> Iterator[IO[bytes]]:
    """A file for its owner alone, which gets its name only once it is whole and on disk."""
    taken = CommandError(f"{target} exists: choose another name, or replace it with --overwrite")
    if target.exists() and not target.is_file():
        raise CommandError(f"{target} is a pipe or a device: give a file or a folder")
    if not overwrite and os.path.lexists(target):
        raise taken
    descriptor, name = tempfile.mkstemp(prefix=".tessera-", suffix=".partial", dir=target.parent)
    with ProcessGroup(remove=[partial := Path(name)]):
        with os.fdopen(descriptor, "w+b") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if not overwrite:
            # Unlike a rename, a link fails if the name was taken meanwhile. Some file systems have none.
            with contextlib.suppress(OSError):
                os.link(partial, target)
            if os.path.lexists(target) and not target.samefile(partial):
                raise taken
        partial.replace(target)
    saved_world.sync(target.parent)


def _cannot_write(target: Path, error: OSError) -> CommandError:
    return CommandError(f"cannot write {target}: {error.strerror}")
