"""A holding as players are shown it."""

from dataclasses import dataclass, replace
from typing import Literal

from core_ext.greed.holding_api import HoldingApi
from core_ext.greed.results import EntityInfo, Relation
from protocol.greed import notices, unpack_place
from shard.games.greed.rules.holdings.economy import Economy
from shard.games.greed.rules.holdings.flags import Flags
from shard.games.greed.rules.holdings.holding import Holding
from shard.games.greed.rules.holdings.tenure import colour_of
from shard.games.greed.rules.services import Clock, Outbox
from shard.games.greed.rules.things import thing_of

STANCES: dict[int, Literal["own", "friendly", "safe", "enemy"]] = {
    Relation.ENEMY: "enemy",
    Relation.STRANGER: "safe",
    Relation.PARTY: "friendly",
    Relation.CLAN: "friendly",
    Relation.OWNER: "own",
}


@dataclass
class Views:
    _core: HoldingApi
    _outbox: Outbox
    _clock: Clock
    _flags: Flags
    _economy: Economy

    def of_wild(self, flag: EntityInfo) -> notices.Holding:
        site = self._flags.site_of(flag)
        self._core.set_site(flag.id, *site.box)
        guards = self._core.count_defenders(flag.id)
        return notices.Holding(
            flag.id, (site.x, site.y), site.name, site.level, "wild", self._clock.unix_s, defenders=guards
        )

    def of_held(self, holding: Holding) -> notices.Holding:
        """For an enemy."""
        tenure, site = holding.tenure, holding.site
        return notices.Holding(
            holding.flag, (site.x, site.y), site.name, site.level, "enemy", self._clock.unix_s,
            owner=tenure.name,
            clan=tenure.tag or None,
            colour=colour_of(tenure.account, tenure.clan, tenure.clan_colour),
            safe_until_s=tenure.safe_until_s,
            is_raided=bool(tenure.raid_until_s),
            defenders=self._core.count_defenders(holding.flag) + holding.in_reserve,
            reserve=holding.in_reserve,
            store_credits=self._economy.store_credits(holding),
            points_per_day=holding.points_per_day,
        )  # fmt: skip

    def answer(self, account: int, holding: Holding, *, is_bumped: bool = False) -> None:
        """Save it, and show it to a player who has acted on it."""
        self._flags.save(holding)
        relation = self._core.relation(holding.flag, account)
        management = self._management(holding, account, relation) if relation >= Relation.PARTY else None
        notice = self.of_held(holding)
        notice = replace(notice, stance=STANCES[relation], is_bumped=is_bumped, management=management)
        self._outbox.notify(account, notice)

    def _management(self, holding: Holding, account: int, relation: int) -> notices.Management:
        tenure, settings, now_s = holding.tenure, holding.settings, self._clock.unix_s
        garrison = [
            notices.Defender(
                thing_of(holding.units[member.id].thing),
                unpack_place(member.post) if member.post else None,
                member.is_fallen,
                relation == Relation.OWNER or member.lender == account,
            )
            for member in tenure.garrison
        ]
        improvements = [
            notices.Improvement(key, row.name, row.text, holding.tier_of(key), holding.next_price(key))
            for key, row in settings.improvements.items()
        ]
        per_day = holding.credits_per_day
        room = max(0, holding.store_room(per_day) - self._economy.store_credits(holding))
        return notices.Management(
            garrison=garrison,
            tiles=self._core.tiles(holding.flag),
            max_posted=holding.max_posted,
            max_reserve=holding.max_reserve,
            max_level=holding.max_level,
            worth=holding.worth,
            budget=holding.budget,
            store_units=[thing_of(holding.units[each].thing) for each in holding.store_units],
            credits_per_day=per_day,
            store_full_s=max(now_s, tenure.safe_until_s) + room * settings.day_s // max(1, per_day),
            improvements=improvements,
            upkeep_per_day=holding.upkeep_per_day,
            paid_until_s=holding.paid_until_s,
            wild_s=tenure.wild_s,
            may_collect=relation >= Relation.CLAN,
        )
