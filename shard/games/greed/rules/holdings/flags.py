"""Loads a holding as it is now, saves it together with its claim, and begins and ends a tenure."""

from collections.abc import Collection
from dataclasses import dataclass, field

from core_ext.greed.core import GreedCore
from core_ext.greed.holding_api import HoldingApi
from core_ext.greed.results import EntityInfo, Relation
from core_ext.greed.script_api import ScriptApi
from protocol.greed import pack_place
from protocol.greed.limits import HOLDING_RADIUS
from shard.games.greed.content import Content
from shard.games.greed.content.schema.holdings import Holdings
from shard.games.greed.limits import HOLDING_WORK, MAX_LOGGED_FALLEN, MAX_LOGGED_RAIDERS, MAX_RAID_PAUSE_S
from shard.games.greed.messages import HoldingDue
from shard.games.greed.rules.holdings.economy import Economy
from shard.games.greed.rules.holdings.holding import Holding
from shard.games.greed.rules.holdings.reports import Ending, Reports
from shard.games.greed.rules.holdings.tenure import RaidLog, Tenure
from shard.games.greed.rules.services import Clock, Entities, WorkMeter
from shard.games.greed.worldgen.geometry import Box
from shard.games.greed.worldgen.land import HoldingSite, Land
from shard.grid.zone_ids import zone_at
from shard.tick_output import TickOutput
from store.world.claims import DropClaim, SaveClaim
from store.world.quarantine import Quarantined


@dataclass
class Flags:
    _engine: GreedCore
    _api: ScriptApi
    _core: HoldingApi
    _content: Content
    settings: Holdings
    _land: Land
    _output: TickOutput
    _entities: Entities
    _clock: Clock
    _work: WorkMeter
    _economy: Economy
    _reports: Reports
    changed: dict[int, None] = field(default_factory=dict)
    """The flags whose visitors may need telling."""

    def get(self, flag_id: int) -> EntityInfo | None:
        """None unless it is a flag, with all of its land loaded."""
        flag = self._entities.get(flag_id)
        if flag is None or flag.trigger is None or self._content.triggers[flag.trigger].effect != "flag":
            return None
        return flag if self._engine.is_loaded(flag.x, flag.y, HOLDING_RADIUS) else None

    def site_of(self, flag: EntityInfo) -> HoldingSite:
        for site in self._land.holding_sites(flag.x, flag.y):
            if (site.x, site.y) == (flag.x, flag.y):
                return site
        box = Box(flag.x, flag.y, flag.x, flag.y).grown(HOLDING_RADIUS // 2)
        return HoldingSite("", "Holding", flag.x, flag.y, max(1, flag.level), box)

    def open(self, flag: EntityInfo) -> Holding | None:
        """None if it is wild. Otherwise `save` must follow, since this may change the world."""
        self._work.units += HOLDING_WORK
        if not (notes := self._core.notes(flag.id)):
            return None
        try:
            tenure, now_s = Tenure.decode(notes), self._clock.unix_s
        except ValueError:
            # Its units stay, for whoever takes it next.
            what = f"the notes of the flag at {flag.x}, {flag.y}"
            self._output.changes.quarantined.append(
                Quarantined(zone_at(flag.x, flag.y), what, "unreadable", [notes])
            )
            self.make_wild(flag.id, flag.x, flag.y)
            return None
        holding = Holding(self.settings, flag.id, self.site_of(flag), tenure, self._core.units(flag.id))
        tenure.garrison = [*{each.id: each for each in tenure.garrison if each.id in holding.units}.values()]
        self._end_raid_if_over(holding)
        self._economy.work_out(holding, min(now_s, tenure.wild_s))
        holding.units = self._core.units(flag.id)
        self.note_raid(holding)
        if now_s < tenure.wild_s:
            return holding
        self.end(holding, "season" if now_s >= tenure.season_ends_s else "wild")
        return None

    def save(self, holding: Holding) -> None:
        tenure, flag, now_s = holding.tenure, holding.flag, self._clock.unix_s
        holding.units = self._core.units(flag)
        if tenure.log and not tenure.raid_until_s and now_s >= tenure.next_report_s:
            # Raids that follow each other closely share a report, or they could fill a mailbox.
            self._reports.report_raids(holding, tenure.log)
            tenure.log, tenure.next_report_s = None, now_s + self.settings.day_s // 24
        units = [(member, holding.units[member.id]) for member in tenure.garrison]
        if all(unit.is_whole and unit.is_deployed == bool(member.post) for member, unit in units):
            tenure.mended_s = None
        elif tenure.mended_s is None:
            tenure.mended_s = now_s
        self._save_claim(holding)
        self._core.set_holder(flag, tenure.mech, tenure.party, tenure.clan, tenure.safe_until_s)
        self._api.set_stamp(flag, tenure.raid_until_s)
        self._core.set_notes(flag, tenure.encode())
        self.changed[flag] = None

    def _save_claim(self, holding: Holding) -> None:
        tenure, (_, _, x, y, *_) = holding.tenure, holding.site
        due_s = tenure.wild_s
        if tenure.log:
            due_s = min(due_s, max(tenure.raid_until_s, tenure.next_report_s))
        if (due_s, holding.points_per_day) != (tenure.due_s, tenure.points_per_day):
            tenure.due_s, tenure.points_per_day = due_s, holding.points_per_day
            body = HoldingDue(x=x, y=y, holder=tenure.account, tenure=tenure.id).encode()
            claim = SaveClaim(
                pack_place(x, y), zone_at(x, y), tenure.account, tenure.points_per_day,
                tenure.safe_until_s, tenure.season_ends_s, due_s, body, self._clock.unix_s,
                safe_until_s=tenure.safe_until_s,
            )  # fmt: skip
            self._output.changes.writes.append(claim)

    # Raids

    def note_raid(self, holding: Holding) -> None:
        """Log who has struck and what has fallen since the last time."""
        tenure, now_s = holding.tenure, self._clock.unix_s
        raider = self._core.take_raider(holding.flag)
        fallen = [each for each in tenure.garrison if holding.units[each.id].is_fallen and not each.is_fallen]
        if raider is None and not fallen:
            return
        if not tenure.raid_until_s:
            self._reports.alarm(holding, raider or "Somebody")
        tenure.struck_s, tenure.raid_until_s = now_s, now_s + self.settings.raid_s
        log = self.log_raider(holding, raider)
        for member in fallen:
            member.is_fallen = True
            log.fallen = [*log.fallen, self._reports.name_of(holding, member.id)][-MAX_LOGGED_FALLEN:]

    @staticmethod
    def log_raider(holding: Holding, name: str | None) -> RaidLog:
        log = holding.tenure.log = holding.tenure.log or RaidLog()
        if name:
            log.raiders = [*(each for each in log.raiders if each != name), name][-MAX_LOGGED_RAIDERS:]
        return log

    def _end_raid_if_over(self, holding: Holding) -> None:
        tenure, now_s = holding.tenure, self._clock.unix_s
        if not 0 < tenure.raid_until_s <= now_s:
            return
        # A raid is played in turns, so a raider who stays may think for a while.
        near = self._core.visitors(holding.flag, HOLDING_RADIUS)
        if now_s < tenure.struck_s + MAX_RAID_PAUSE_S and any(v.relation == Relation.ENEMY for v in near):
            tenure.raid_until_s = now_s + self.settings.raid_s
            return
        tenure.mended_s, tenure.raid_until_s = tenure.raid_until_s, 0
        for member in tenure.garrison:
            self._core.post(holding.flag, member.id, member.post)

    # Beginning and ending

    def look_after(self, holding: Holding) -> None:
        """Put off its going wild. To spare the store, not for less than an hour."""
        tenure, day_s = holding.tenure, self.settings.day_s
        wild_s = min(tenure.season_ends_s, self._clock.unix_s + self.settings.wild_days * day_s)
        if wild_s >= min(tenure.season_ends_s, tenure.wild_s + day_s // 24):
            tenure.wild_s = wild_s

    def begin(self, flag: EntityInfo, mech: EntityInfo, tiers: dict[str, int]) -> Holding:
        now_s, settings = self._clock.unix_s, self.settings
        tenure = Tenure(
            id=self._core.new_id(flag.id),
            account=mech.account,
            mech=mech.id,
            name=mech.name,
            party=mech.party,
            clan=mech.clan,
            safe_until_s=now_s + settings.safe_s,
            season_ends_s=settings.season_end_s(now_s),
            wild_s=0,
            worked_out_s=now_s,
            tiers=tiers,
        )
        holding = Holding(settings, flag.id, self.site_of(flag), tenure, {})
        # The first day is free.
        tenure.upkeep_left = holding.upkeep_with(holding.budget)
        self.look_after(holding)
        self._core.set_site(flag.id, *holding.site.box)
        self._core.remove_guards(flag.id)
        return holding

    def end(self, holding: Holding, ending: Ending, lost: Collection[int] = ()) -> None:
        """It goes wild. The `lost` of the fallen are destroyed, and all else is sent back."""
        flag, site = holding.flag, holding.site
        self._reports.report_end(holding, ending, lost, self._economy.store_credits(holding))
        for unit_id in lost:
            self._api.scrap(flag, unit_id)
        self.make_wild(flag, site.x, site.y)

    def make_wild(self, flag: int, x: int, y: int) -> None:
        self._core.set_holder(flag, 0, 0, 0, 0)
        self._api.set_stamp(flag, 0)
        self._core.set_notes(flag, b"")
        self.drop_claim(x, y)
        self.changed[flag] = None

    def drop_claim(self, x: int, y: int) -> None:
        self._output.changes.writes.append(DropClaim(pack_place(x, y), self._clock.unix_s))
