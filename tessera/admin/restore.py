"""`tessera restore`."""

import contextlib
import secrets
import stat
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import IO, NamedTuple

import redis

from protocol.common.cli import CommandError
from shard.admin import admin_log
from shard.limits import MAX_LOG_ENTRIES
from store import keys
from store.backup import carry_forward, snapshot
from store.backup.account_records import AccountRecords, is_account_key, read_account_records
from store.backup.backup_keys import read_pieces, scan
from store.backup.carry_forward import Carried, CarryForward, Replaced
from store.backup.restore import replacing
from store.client.connections import BlockingConnection
from store.errors import StoreError
from store.local.redis_program import find_redis
from store.local.saved_world import DamagedLog, SavedWorld
from store.local.server import LocalRedis
from store.world import format_1, identity
from tessera import connect
from tessera.admin.backup import BackupSummary, check_backup, read_backup
from tessera.admin.chat import mute_bodies, warn_of_missed_mutes
from tessera.data_folder import lock_data_folder
from tessera.settings import Settings

_EXPLANATIONS = {
    Replaced.OTHER_WORLD: "The old world was a different one, so nothing was carried forward.",
    Replaced.EARLIER: "The old world was older than the backup, so nothing was carried forward.",
    Replaced.LATER: "Carried forward from the old world ({}).",
    Replaced.DIVERGED: "The old world and the backup had each gone their own way, "
    "so only bans and mutes were carried forward ({}).",
}


@dataclass(frozen=True)
class RestoreResult(BackupSummary):
    replaced: Replaced
    carried: Carried
    trouble: str | None
    """Why the replaced world could not be read, or not all of it."""


class _OldWorld(NamedTuple):
    accounts: AccountRecords | None = None
    has_id: bool = False
    trouble: str | None = None


def restore(settings: Settings, source: Path, *, overwrite: bool, exact: bool = False) -> RestoreResult:
    """With `exact`, accounts go back to the backup's moment too."""
    try:
        if not stat.S_ISREG(source.stat().st_mode):
            raise CommandError(f"{source} is a folder, a pipe or a device: give the backup's own file")
        with source.open("rb") as file:
            summary = check_backup(file, source)
            with _open_target(settings, overwrite) as (connection, old):
                with replacing(connection, overwrite=overwrite) as swap_in:
                    old = old or _read_old_world(connection)
                    replaced, plan = _plan(file, source, old, exact)
                    swap_in(plan.apply(read_backup(file, source)[1]))
                _finish(connection, summary)
                if plan.carried.mutes or plan.carried.unmutes:
                    warn_of_missed_mutes(connection)
    except OSError as error:
        raise CommandError(f"cannot read {source}: {error.strerror}") from error
    return RestoreResult(**asdict(summary), replaced=replaced, carried=plan.carried, trouble=old.trouble)


def describe_carried(restored: RestoreResult, exact: bool) -> str:
    if restored.replaced == Replaced.NOTHING:
        return ""
    if restored.replaced == Replaced.UNREADABLE:
        return (
            f"The old world could not be read ({restored.trouble}), so nothing was carried forward: "
            "bans, mutes, deletions, passwords and tokens are the backup's."
        )
    counts = {name.replace("_", " "): count for name, count in asdict(restored.carried).items() if count}
    unreadable = counts.pop("unreadable accounts", 0)
    listed = ", ".join(f"{name}: {count:,}" for name, count in counts.items()) or "nothing had changed"
    lines = [
        "As asked, no ban, mute, deletion, password or token was carried forward."
        if exact
        else _EXPLANATIONS[restored.replaced].format(listed)
    ]
    if restored.trouble:
        lines.append(f"Part of the old world could not be read ({restored.trouble}), so some may be missing.")
    if unreadable:
        lines.append(f"Accounts that could not be read, and are as the backup has them: {unreadable:,}.")
    return "\n".join(lines)


def _plan(file: IO[bytes], source: Path, old: _OldWorld, exact: bool) -> tuple[Replaced, CarryForward]:
    backup_format, pieces = read_backup(file, source)
    backup = read_account_records(pieces)
    plan = CarryForward(backup, mute_bodies)
    if old.accounts is None:
        return Replaced.UNREADABLE if old.trouble else Replaced.NOTHING, plan
    is_by_id = old.has_id and backup_format != keys.OLD_FORMAT
    replaced = carry_forward.compare(old.accounts, backup, MAX_LOG_ENTRIES, is_by_id=is_by_id)
    if replaced == Replaced.LATER and not exact:
        plan.take_all(old.accounts)
    elif replaced == Replaced.DIVERGED and not exact:
        plan.take_restrictions(old.accounts)
    if replaced != Replaced.OTHER_WORLD:
        plan.keep_numbers(old.accounts)
    return replaced, plan


def _finish(connection: BlockingConnection, summary: BackupSummary) -> None:
    try:
        # The first server would end the old shards too. This also waits until the replicas have the world.
        connection.call(identity.check_server("restored", secrets.token_bytes))
        admin_log.record(connection, "restore", file=summary.file, taken_at=summary.taken_at)
    except StoreError as error:
        raise StoreError(f"the restore's last step failed ({error}): restore again") from error


def _read_old_world(connection: BlockingConnection) -> _OldWorld:
    if next(scan(connection.client), None) is None:
        return _OldWorld()
    try:
        accounts = read_account_records(read_pieces(connection.client, is_account_key))
        is_old = accounts.world.get(b"format") == b"%d" % keys.OLD_FORMAT
        if is_old:
            accounts = read_account_records(format_1.convert(accounts.pieces()))
    except (StoreError, redis.ResponseError) as error:
        return _OldWorld(trouble=str(error))
    if accounts.world.get(b"format") != b"%d" % keys.FORMAT or b"id" not in accounts.world:
        return _OldWorld(trouble="its own key is missing or damaged")
    return _OldWorld(accounts, has_id=not is_old)


@contextlib.contextmanager
def _open_target(
    settings: Settings, overwrite: bool
) -> Iterator[tuple[BlockingConnection, _OldWorld | None]]:
    """Where to write, and the world that is replaced unless it is in that very Redis."""
    if settings.redis:
        with contextlib.closing(connect.connect(settings, accept_old=True)) as connection:
            yield connection, None
        return
    data, old = settings.data, _OldWorld()
    if LocalRedis(data).is_ready():
        raise CommandError(f"the world in {data} is running: stop it, or restore to another --data folder")
    with lock_data_folder(data):
        if (saved := SavedWorld(data)).has_had_world():
            if not overwrite:
                raise CommandError(f"{data} already holds a world: --overwrite replaces it")
            old = _read_saved_world(saved)
        with snapshot.replace_saved_files(data, find_redis()) as connection:
            yield connection, old


def _read_saved_world(saved: SavedWorld) -> _OldWorld:
    program, damage = find_redis(), None
    with contextlib.ExitStack() as held:
        try:
            try:
                copy = held.enter_context(snapshot.open_saved(saved, program))
            except DamagedLog as error:
                damage = f"its log is damaged: {error.fault}"
                copy = held.enter_context(
                    snapshot.open_log(snapshot.undamaged_parts(saved, program), program)
                )
        except StoreError as error:  # Files that do not load are what a restore is for.
            return _OldWorld(trouble=damage or str(error))
        connect.check_release(copy, accept_old=True)
        old = _read_old_world(copy)
    is_empty = old == _OldWorld()
    return old._replace(trouble=damage or ("its Redis is empty" if is_empty else old.trouble))
