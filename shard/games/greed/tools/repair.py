"""GREED's part of `tessera repair`: unreadable zones, then missing mechs, holdings and the ledger."""

import contextlib
from collections.abc import Iterator
from functools import cached_property

from core_ext.engine.engine import MAX_ZONES_ACROSS
from core_ext.greed.core import GreedCore
from protocol.greed import NAME, Kind
from shard.games.greed import messages
from shard.games.greed.content.stored import read_content_version, read_stored_content
from shard.games.greed.messages import HoldingDue, PlayerMessage
from shard.games.greed.tools.audit import audit, contents_of, load_each, split_parts
from shard.games.greed.tools.mech_finder import MechFinder
from shard.games.greed.worldgen.world_plan import read_plan
from shard.grid import recovery
from shard.grid.inbox import UNREADABLE
from shard.grid.messages import Arrive, Join
from shard.grid.zone_ids import is_zone, zone_at, zone_of_index
from shard.plugins.fixes import Fix, RepairContext, body_of, correct_location
from store.accounts.mailboxes import SendToPlayer
from store.world.commits import Changes, Checkpoint, Location, Message
from store.world.content import DamagedContent, read_content, replace_content
from store.world.journals import SavedZone
from store.world.parts import Parts
from store.world.quarantine import Quarantined, Unquarantine
from store.world.reader import WorldReader


def repair(context: RepairContext) -> list[Fix]:
    try:
        repairer = _Repairer(context)
    except DamagedContent as damage:
        return list(_repair_content(context, damage))
    steps = (
        repairer.rewrite_zones,
        repairer.put_back_messages,
        repairer.find_players,
        repairer.mend_holdings,
        repairer.settle,
    )
    return next(filter(None, (list(step()) for step in steps)), [])


def _repair_content(context: RepairContext, damage: DamagedContent) -> Iterator[Fix]:
    known = [read_content_version(folder)[0] for folder in {None, context.settings.content}]
    if context.backup is not None:
        with contextlib.suppress(DamagedContent):
            known += filter(None, [context.backup.call(read_content(NAME))])
    if right := damage.corrected(known):
        yield Fix("repaired the stored content", replace_content(NAME, damage, right))


class _Repairer:
    def __init__(self, context: RepairContext) -> None:
        self._context = context
        self._reader = WorldReader(context.copy.client, NAME)
        self._plan, self._content = read_plan(context.copy), read_stored_content(context.copy)
        self._audit = audit(self._reader, self._plan, self._content)
        self._scratch = GreedCore(self._plan.size, self._plan.seed, 1, self._content)
        self._finder = MechFinder(self._plan, self._content)
        self._quarantined = self._reader.quarantined_as_stored()
        self._ids = {each["id"] for stored in self._audit.entities for each in stored.contents()}

    def rewrite_zones(self) -> Iterator[Fix]:
        highest: dict[str, int] = {}
        for number, index in (divmod(each, MAX_ZONES_ACROSS**2) for each in sorted(self._ids)):
            highest[zone_of_index(index)] = number
        for zone in sorted({*highest, *filter(is_zone, self._reader.zone_names())}):
            with contextlib.suppress(ValueError):
                if fix := self._rewrite(zone, *self._reader.zone(zone), highest.get(zone, 0)):
                    yield fix

    def _rewrite(self, zone: str, saved: SavedZone, stored: Parts, highest_id: int) -> Fix | None:
        parts, strays = split_parts(saved, stored)
        recovered = recovery.recover(self._scratch, zone, saved, parts)
        broken = [part for part, error in load_each(self._scratch, zone, recovered.parts) if error]
        if not (recovered.faults or broken or strays or highest_id > recovered.ids_issued):
            return None
        changes, gone = Changes(), [*recovered.lost, *broken, *strays]
        if recovered.faults or gone:
            kept = parts if recovered.faults else {part: stored.get(part) for part in gone}
            reason = recovered.faults[0] if recovered.faults else "it cannot be read"
            changes.quarantined.append(Quarantined.of_zone(zone, "some land", reason, kept, saved))
        # Ids that were issued here may since have been destroyed, or be in a record that is quarantined.
        issued = (
            recovered.ids_issued if highest_id <= recovered.ids_issued else highest_id + recovery.IDS_IN_DOUBT
        )
        head = recovery.HEADER.pack(issued, recovery.mask_of(recovered.parts.keys() - gone))
        changes.zones[zone].checkpoint = Checkpoint(head, recovered.parts | dict.fromkeys(gone, b""))
        return Fix(f"saved zone {zone} again, from what can be read of it", changes)

    def put_back_messages(self) -> Iterator[Fix]:
        """All but those that bring a player, which `find_players` sees to."""
        for stored, item in self._quarantined:
            if (body := body_of(item)) is None or stored in self._context.put_back:
                continue
            changes = Changes(writes=[Unquarantine(stored)])
            try:
                message = messages.decode(body)
                if isinstance(message, Join) or (isinstance(message, Arrive) and item.account):
                    continue
                if isinstance(message, Arrive) and self._would_copy(message.record):
                    continue
                if isinstance(message, PlayerMessage) and message.parcel and self._would_copy(message.parcel):
                    continue
            except UNREADABLE:
                continue
            if isinstance(message, PlayerMessage):
                changes.writes.append(SendToPlayer(item.account, body, message.is_kept))
            else:
                changes.messages.append((item.zone, Message(item.account, body)))
            yield Fix(f"put back {item.describe()}", changes)

    def _would_copy(self, record: bytes) -> bool:
        """A mech that has come back from a backup may have what it gave away since."""
        return any(each["id"] in self._ids for each in contents_of(self._scratch.describe_record(record)))

    def find_players(self) -> Iterator[Fix]:
        kinds = {problem.kind for problem in self._audit.problems}
        locations = self._reader.locations()
        # A player whose key has gone shows only in the ledger.
        earlier = self._backup.locations() if self._backup and "ledger" in kinds else {}
        for account in sorted({*locations, *self._audit.players, *earlier}):
            listed, found = locations.get(account), self._audit.players.get(account, [])
            if not found:
                yield from self._bring_back(account, is_listed=listed is not None)
            elif len(found) == 1:
                zone, is_offline = found[0]
                record = listed.record if listed and is_offline else None
                if record is not None and isinstance(arrival := messages.decode(record), Arrive):
                    zone = zone_at(arrival.x, arrival.y)
                if listed is None or listed.zone != zone:
                    yield correct_location(self._context, NAME, account, zone)

    def _bring_back(self, account: int, *, is_listed: bool) -> Iterator[Fix]:
        for source, found, cleared in self._earlier_mechs(account):
            if (arrival := self._finder.without(account, found, self._ids)) is not None:
                self._ids |= {
                    each["id"]
                    for each in self._scratch.describe_record(arrival.record)["inventory"]
                    if each.get("kind") != Kind.TAG
                }
                location = Location(zone_at(arrival.x, arrival.y), arrival.encode())
                changes = Changes(locations={account: location}, writes=[*map(Unquarantine, cleared)])
                yield Fix(f"brought back the mech of account {account} from {source}", changes)
                return
        joins = [
            stored for stored, item in self._quarantined if item.account == account and _is_newcomer(item)
        ]
        if is_listed and (joins or self._context.write_off):
            text = f"account {account} starts again with a new mech"
            changes = Changes(locations={account: None}, writes=[*map(Unquarantine, joins)])
            changes.messages += map(_addressed, self._abandon_all(account))
            yield Fix(text, changes)

    def _abandon_all(self, account: int) -> Iterator[HoldingDue]:
        for claim in self._reader.claims().values():
            if claim.account == account and isinstance(due := messages.decode(claim.due_body), HoldingDue):
                yield due.model_copy(update={"is_abandoned": True})

    def _earlier_mechs(self, account: int) -> Iterator[tuple[str, Arrive, list[bytes]]]:
        """The latest first, each with what it makes needless to keep."""
        for stored, item in reversed(self._quarantined):
            if item.kind == "zone" and (
                arrival := self._finder.on_land(account, item.zone, *item.corrected_zone())
            ):
                yield "what was quarantined", arrival, []
            elif arrival := self._finder.in_message(account, body_of(item)):
                yield "what was quarantined", arrival, [stored]
        # After the restore of an older backup, the number may have gone to someone else.
        is_known = self._backup and self._backup.name_of(account) == self._reader.name_of(account)
        if self._backup and is_known and (arrival := self._finder.in_world(account, self._backup)):
            yield "the backup", arrival, []

    @cached_property
    def _backup(self) -> WorldReader | None:
        return WorldReader(self._context.backup.client, NAME) if self._context.backup else None

    def mend_holdings(self) -> Iterator[Fix]:
        """A unit whose holder nothing names is destroyed, which is a write-off."""
        faults = {fault.remedy.encode(): fault for fault in self._audit.holding_faults}
        for text, remedy in faults.values():
            if remedy.holder or self._context.may_settle:
                yield Fix(f"had the game mend that {text}", Changes(messages=[_addressed(remedy)]))

    def settle(self) -> Iterator[Fix]:
        kinds = {problem.kind for problem in self._audit.problems}
        if kinds == {"set_aside"}:
            for stored, item in self._quarantined:
                if item.kind == "zone":
                    yield Fix(
                        f"cleared {item.describe()}, as nothing of value is missing",
                        Changes(writes=[Unquarantine(stored)]),
                    )
        elif "ledger" in kinds and kinds <= {"ledger", "set_aside"} and self._context.may_settle:
            lines = {
                f"{asset}.{'created' if surplus > 0 else 'destroyed'}": abs(surplus)
                for asset, surplus in self._audit.surplus.items()
            }
            text = ", ".join(f"{count} {line.replace('.', ' as ')}" for line, count in lines.items())
            yield Fix(f"booked {text}", Changes(ledger=lines))


def _addressed(due: HoldingDue) -> tuple[str, Message]:
    return zone_at(due.x, due.y), Message(0, due.encode())


def _is_newcomer(item: Quarantined) -> bool:
    """A player who had no mech yet has lost nothing."""
    if (body := body_of(item)) is None:
        return False
    with contextlib.suppress(ValueError):
        return not body or isinstance(messages.decode(body), Join)
    return False
