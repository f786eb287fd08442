"""Checks the records of paused bots against the stored world."""

from collections.abc import Iterator, Sequence

from loadtest.stored import WorldSnapshot
from loadtest.verify.assets import stored_assets
from loadtest.verify.chaos.bot import BotRecord
from loadtest.verify.chaos.findings import Finding
from shard.games.greed.rules.progress import Progress

SHOWN_FIELDS = ("x", "y", "hp", "deaths")


def compare(
    records: Sequence[BotRecord], stored: WorldSnapshot, *, is_cut_off: bool = False
) -> list[Finding]:
    """If they were cut off, what came back from a holding just then may be saved and not shown."""
    findings = [finding for record in records for finding in _check_mech(record, stored, is_cut_off)]
    destroyed = {unit for record in records for unit in record.seen_destroyed}
    for unit in sorted(destroyed & stored.entities.keys()):
        findings.append(Finding("duplicated", f"unit {unit} was seen destroyed, yet it exists"))
    return [*findings, *_check_audit(stored)]


def _check_mech(record: BotRecord, stored: WorldSnapshot, is_cut_off: bool) -> Iterator[Finding]:
    if (mech := stored.entities.get(record.mech.id)) is None:
        yield Finding("lost", f"the mech of {record.name} is gone")
        return
    if (applied := mech["last_command"]) != record.confirmed:
        yield Finding(
            "lost" if applied < record.confirmed else "duplicated",
            f"{record.name} had {record.confirmed} turns confirmed, but {applied} are stored",
        )
    for name in SHOWN_FIELDS:
        if (shown := getattr(record.mech, name)) != mech[name]:
            yield Finding("lost", f"{record.name} was shown {name} {shown}, but {mech[name]} is stored")
    assets = stored_assets(mech)
    if is_cut_off and any(each not in record.reports for each in Progress.decode(mech["notes"]).reports[:1]):
        assets = assets._replace(
            credits=min(assets.credits, record.assets.credits), things=assets.things & record.assets.things
        )
    for difference in record.assets.differences(assets):
        yield Finding("lost", f"{record.name} was shown {difference}")


def _check_audit(stored: WorldSnapshot) -> Iterator[Finding]:
    for problem in stored.problems:
        if problem.kind != "ledger":
            yield Finding("duplicated" if problem.kind == "duplicate" else "unsound", problem.text)
    # The audit's own report on the ledger does not tell a loss from a copy.
    for asset, surplus in stored.surplus.items():
        if surplus > 0:
            yield Finding("duplicated", f"the world holds {surplus} more {asset} than its ledger says")
        elif surplus < 0:
            yield Finding("lost", f"the world holds {-surplus} fewer {asset} than its ledger says")
