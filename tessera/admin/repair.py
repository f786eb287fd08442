"""`tessera repair`."""

import contextlib
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from protocol.common.cli import CommandError
from protocol.text import escape_controls
from shard.admin import admin_log
from shard.admin.repair import Repair
from shard.plugins.audit import Findings
from shard.plugins.registry import installed_games
from store import keys
from store.backup import backup_keys, snapshot
from store.client.connections import BlockingConnection
from store.errors import StoreError
from store.local.redis_program import find_redis
from store.local.saved_world import SavedWorld
from store.local.server import LocalRedis
from store.world import identity
from tessera import connect
from tessera.admin.audit import audit_world, print_verdict, verdict_of
from tessera.admin.backup import check_backup, read_backup
from tessera.data_folder import lock_data_folder
from tessera.settings import Settings

_BY_RESTORE = {"duplicate", "overlap"}


@dataclass(frozen=True)
class RepairResult:
    done: list[str]
    left: Findings
    advice: str


def repair(settings: Settings, *, mend: bool, source: Path | None, write_off: bool) -> RepairResult:
    if not (mend or source or write_off):
        found = audit_world(settings)
        return RepairResult([], found, _advise(found, "Take a backup, then run this again with --mend."))
    with contextlib.ExitStack() as held:
        backup = held.enter_context(_open_backup(source)) if source else None
        with _open_world(settings) as live:
            if source and backup:
                _require_same_world(live, backup, source)
            if not ((had_id := live.world_id.isalnum()) and identity.peek(live.client).format):
                live.world_id = ""  # or the scripts that repair the world's own key would be refused
            program = find_redis()
            work = Repair(
                live,
                lambda: snapshot.open_snapshot(live.client, program),
                installed_games(),
                settings,
                backup,
                write_off,
            )
            try:
                left = work.run()
            finally:
                if work.done:
                    admin_log.record(live, "repair", steps=len(work.done), done="; ".join(work.done))
    if write_off and not (had_id or source or left.problems):
        return RepairResult(
            work.done, left, "The world has a new id: restart its servers, and take a new backup."
        )
    if work.in_use:
        zones = escape_controls(", ".join(sorted(work.in_use)))
        advice = f"A shard keeps these zones open: {zones}. Run this again later, or with the world stopped."
    elif write_off:
        advice = "Start the world, and run this again. If that does not help, restore a backup."
    elif source:
        advice = "The rest is not in that backup: try another, or give it up with --write-off."
    else:
        advice = "The rest is lost here: take it --from a backup, or give it up with --write-off."
    return RepairResult(work.done, left, _advise(left, advice))


def print_repair(result: RepairResult, as_json: bool) -> None:
    if as_json:
        print(json.dumps(verdict_of(result.left) | {"done": result.done, "advice": result.advice}))
        return
    for text in dict.fromkeys(result.done):
        print("Done:", escape_controls(text))
    print_verdict(result.left)
    if result.advice:
        print(result.advice)


def _advise(found: Findings, usual: str) -> str:
    if any(problem.kind == "log" for problem in found.problems):
        return ""
    if any(problem.kind in _BY_RESTORE for problem in found.problems):
        return "Which of two copies is the right one cannot be known: restore a backup."
    return usual if found.problems else ""


@contextlib.contextmanager
def _open_world(settings: Settings) -> Iterator[BlockingConnection]:
    """A stopped folder is repaired in a copy, which then takes its place."""
    if settings.redis or LocalRedis(settings.data).is_ready():
        with contextlib.closing(connect.connect(settings)) as live:
            if next(backup_keys.scan(live.client), None) is None:
                raise CommandError("this Redis holds no world to repair: run 'tessera restore'")
            yield live
        return
    saved, program = SavedWorld(settings.data), find_redis()
    if not saved.has_had_world():
        raise CommandError(f"{settings.data} has never had a world")
    with lock_data_folder(settings.data), snapshot.replace_saved_files(settings.data, program) as repaired:
        with snapshot.open_log(saved.parts(), program) as found:
            repaired.world_id = connect.check_release(found).id
            backup_keys.write_pieces(repaired.client, backup_keys.read_pieces(found.client))
        yield repaired


@contextlib.contextmanager
def _open_backup(source: Path) -> Iterator[BlockingConnection]:
    with snapshot.open_empty(find_redis()) as url, contextlib.closing(BlockingConnection(url)) as copy:
        try:
            with source.open("rb") as file:
                check_backup(file, source)
                stored_format, pieces = read_backup(file, source)
                backup_keys.write_pieces(copy.client, pieces)
        except OSError as error:
            raise CommandError(f"cannot read {source}: {error.strerror}") from error
        if stored_format == keys.FORMAT:
            copy.world_id = identity.peek(copy.client).id
        yield copy


def _require_same_world(live: BlockingConnection, backup: BlockingConnection, source: Path) -> None:
    """A backup of the first format has no id, so then only the games' settings can tell."""
    is_other = bool(backup.world_id and live.world_id) and backup.world_id != live.world_id
    for game in identity.peek(backup.client).games:
        with contextlib.suppress(StoreError):
            both = {each.call(identity.find_game(game)) for each in (live, backup)}
            is_other |= len(both - {None}) > 1
    if is_other:
        raise CommandError(f"{source} is a backup of another world")
