"""A reload or a rollback: check content against a world, store it, and wait for the shards."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from protocol.common.cli import CommandError
from protocol.greed import NAME
from shard.admin import admin_log
from shard.admin.retry import POLL_S, SAFE_TO_REPEAT, changing
from shard.content_files import read_file
from shard.errors import SetupError
from shard.games.greed.content.changes import Change, changes
from shard.games.greed.content.checks.reload import LAND_FILES, incompatibilities
from shard.games.greed.content.loader import error_in, find_files, own_files, parse_content
from shard.games.greed.content.released import was_released
from shard.games.greed.content.rollback import with_later_rows
from shard.games.greed.content.stored import STORED, content_of, read_content_version
from shard.games.greed.startup import make_checked_land
from shard.games.greed.tools.content_history import NO_CONTENT, find_version, read_current
from shard.games.greed.worldgen.world_plan import WorldPlan, read_plan
from store.client.connections import BlockingConnection
from store.errors import Refused
from store.world import content
from store.world.content import ContentVersion, DamagedContent, ReplacedContent, StaleShard

SWITCH_TIMEOUT_S = 30.0
# A shard sends no heartbeat while it reads content. This is well above that time on a busy machine.
SILENCE_TIMEOUT_S = 10.0


@dataclass
class Reload:
    """What a reload has done, or would do."""

    content: str | None = None
    previous: str | None = None
    changed: list[str] = field(default_factory=list)
    """Files."""
    changes: list[Change] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)
    """Only a dry run returns with any."""
    warnings: list[str] = field(default_factory=list)
    silent_shards: list[str] = field(default_factory=list)
    """Dead or frozen. One that comes back switches before its next tick."""


class _Proposal(NamedTuple):
    old: ContentVersion
    stored: ContentVersion | DamagedContent
    new: ContentVersion
    paths: Mapping[str, Path]
    """For errors to name."""
    warnings: Sequence[str] = ()


def reload_content(
    connection: BlockingConnection, folder: Path | None, *, shipped: bool = False, dry_run: bool = False
) -> Reload:
    """With `shipped`, a file that the folder lacks is replaced by the shipped one even if it was edited."""

    def propose() -> _Proposal:
        old, stored = _read_old(connection, folder, shipped)
        return _Proposal(old, stored, *_read_new(old, folder, shipped))

    return _switch(connection, propose, dry_run, "reload", folder=folder)


def roll_back(connection: BlockingConnection, typed_hash: str, *, dry_run: bool = False) -> Reload:
    earlier = find_version(connection, typed_hash)

    def propose() -> _Proposal:
        old = read_current(connection)
        for version in (old, earlier):
            content_of(version)  # Refuses one that this release cannot read.
        new, warnings = with_later_rows(earlier, old)
        return _Proposal(old, old, new, {name: Path(earlier.digest, name) for name in new.files}, warnings)

    return _switch(connection, propose, dry_run, "rollback", to=earlier.digest)


def _switch(
    connection: BlockingConnection,
    propose: Callable[[], _Proposal],
    dry_run: bool,
    verb: str,
    **details: object,
) -> Reload:
    plan, report = read_plan(connection), Reload()
    try:
        proposal = propose()
        _check(plan, proposal, report)
    except SetupError as error:
        report.refusals.append(str(error))
    if dry_run:
        return report
    if report.refusals:
        admin_log.record(connection, verb, **details, refused=report.refusals[0])
        raise CommandError(f"nothing was reloaded: {report.refusals[0]}")
    # Damaged content that could not be corrected is not worth going back to.
    is_whole = proposal.stored is proposal.old or proposal.stored.digest == proposal.old.digest.encode()
    replaced = ReplacedContent(proposal.old, int(time.time())) if is_whole else None
    try:
        with changing():
            connection.call(content.replace_content(NAME, proposal.stored, proposal.new, replaced))
    except Refused:
        raise CommandError("nothing was reloaded: another reload came first, so run this one again") from None
    outcome = {"content": report.content, "previous": report.previous, "changed": " ".join(report.changed)}
    admin_log.record(connection, verb, **details, **outcome)
    with changing():
        report.silent_shards = _wait_for_shards(connection)
    return report


def _check(plan: WorldPlan, proposal: _Proposal, report: Reload) -> None:
    """Fills in the report as far as it gets."""
    report.content, report.previous = proposal.new.digest, proposal.old.digest
    report.changed, report.warnings = proposal.new.changed_since(proposal.old), list(proposal.warnings)
    new, old = parse_content(proposal.new.files, proposal.paths), content_of(proposal.old)
    report.changes = changes(old, new)
    problems = incompatibilities(old, new)
    versions = proposal.new.files, proposal.old.files
    report.refusals = [str(error_in(problem, proposal.paths, *versions)) for problem in problems]
    if not report.refusals:
        make_checked_land(plan, new)


def _read_old(
    connection: BlockingConnection, folder: Path | None, shipped: bool
) -> tuple[ContentVersion, ContentVersion | DamagedContent]:
    """What to check the new content against, and what it replaces. They differ if that is damaged."""
    try:
        if (old := connection.call(content.read_content(NAME))) is None:
            raise CommandError(NO_CONTENT)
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


def _read_new(
    old: ContentVersion, folder: Path | None, shipped: bool
) -> tuple[ContentVersion, dict[str, Path]]:
    own = own_files(folder) if folder else {}
    # The land is the world's own, whatever this release ships.
    kept = {name for name in LAND_FILES if name not in own}
    paths = find_files(folder) | {name: STORED / name for name in kept}
    files = {name: old.files[name] if name in kept else read_file(path) for name, path in paths.items()}
    replaced = [name for name, text in files.items() if name not in own and text != old.files.get(name, text)]
    if not shipped and (edited := [name for name in replaced if not was_released(old.files[name])]):
        raise SetupError(
            f"the world has its own {', '.join(edited)}: give the folder that holds your files, "
            "or --shipped to put the shipped ones in their place"
        )
    return ContentVersion(files), paths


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
