"""Tells a holder, and those who lent them units, what became of a holding, and sends the units back."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from core_ext.greed.holding_api import HoldingApi
from protocol.greed.notices import Info, Report, encode_notice
from shard.games.greed.content import Content
from shard.games.greed.messages import HoldingNews, PlayerMessage
from shard.games.greed.rules.holdings.holding import Holding
from shard.games.greed.rules.holdings.tenure import RaidLog
from shard.games.greed.rules.services import Clock, Outbox
from shard.games.greed.rules.text import counted, listed
from shard.games.greed.rules.things import describe_gifts, name_of, thing_of
from shard.games.greed.worldgen.land import HoldingSite, Land

Ending = Literal["captured", "wild", "season"]

HEADLINES = {
    "repelled": "{who} raided {what}, and did not take it.",
    "looted": "{who} beat the garrison of {what}, and looted its store.",
    "captured": "{who} took {what}.",
    "wild": "You no longer hold {what}.",
    "season": "The season is over, and {what} is wild again.",
}


def _counted(names: Iterable[str]) -> str:
    return listed([counted(name, count) for name, count in Counter(names).items()])


def _details(log: RaidLog, returned: list[str], credits: int, earned: int) -> Iterator[str]:
    if log.fallen:
        yield f"Fell: {_counted(log.fallen)}."
    if log.lost_credits or log.lost_units:
        units = f" and {log.lost_units} new unit{'s' * (log.lost_units > 1)}" if log.lost_units else ""
        yield f"Looted: {log.lost_credits} credits{units}."
    if returned:
        yield f"{'Salvaged, and back' if log.fallen else 'Back'} in your hold: {_counted(returned)}."
    if credits:
        yield f"From its store: {credits} credits."
    if earned:
        yield f"It has yielded {earned} credits."


@dataclass
class Reports:
    _core: HoldingApi
    _content: Content
    _land: Land
    _outbox: Outbox
    _clock: Clock

    def title_of(self, site: HoldingSite) -> str:
        return f"the {site.name} near {self._land.place_name(site.x, site.y)}"

    def name_of(self, holding: Holding, unit_id: int, level: int | None = None) -> str:
        thing = holding.units[unit_id].thing
        return name_of(self._content, thing_of(thing | {"level": level or thing["level"]}))

    def empty_store(self, holding: Holding, account: int, credits: int) -> str:
        """Give a mech the store's units and some of its credits. Returns that in words."""
        things = [holding.units[each].thing for each in holding.store_units]
        self._core.hand_over(holding.flag, account, {each["id"]: each["level"] for each in things}, credits)
        holding.units = self._core.units(holding.flag)
        return listed(describe_gifts(self._content, things, credits))

    def alarm(self, holding: Holding, raider: str) -> None:
        """For those who are online."""
        notice = encode_notice(Info(f"{raider} is raiding {self.title_of(holding.site)}!"))
        for account in self._readers(holding):
            self._outbox.post(account, PlayerMessage(notice=notice))

    def report_raids(self, holding: Holding, log: RaidLog) -> None:
        kind: Literal["looted", "repelled"] = "looted" if log.lost_credits or log.lost_units else "repelled"
        for account in self._readers(holding):
            news = HoldingNews(report=self._report(holding, kind, log, [], 0))
            self._outbox.post(account, PlayerMessage(holding=news))

    def report_end(self, holding: Holding, ending: Ending, lost: Collection[int], credits: int) -> None:
        """All the flag's units but the `lost` go back with it, and the holder gets the store."""
        tenure = holding.tenure
        for account in self._readers(holding):
            own = (each for each in tenure.garrison if each.lender == account and each.id not in lost)
            levels = {each.id: each.level for each in own}
            is_holder = account == tenure.account
            if is_holder:
                levels |= {each: holding.units[each].thing["level"] for each in holding.store_units}
            names = [self.name_of(holding, *each) for each in levels.items()]
            report = self._report(holding, ending, tenure.log or RaidLog(), names, credits * is_holder)
            parcel = self._core.pack(holding.flag, levels, credits * is_holder)
            news = HoldingNews(report=report, ended=tenure.id)
            self._outbox.post(account, PlayerMessage(holding=news, parcel=parcel))

    def send_back(self, holding: Holding, account: int, unit_id: int, level: int) -> None:
        name, title = self.name_of(holding, unit_id, level), self.title_of(holding.site)
        news = HoldingNews(text=f"Your {name} has been relieved from {title}, and is back in your hold.")
        parcel = self._core.pack(holding.flag, {unit_id: level}, 0)
        self._outbox.post(account, PlayerMessage(holding=news, parcel=parcel))

    @staticmethod
    def _readers(holding: Holding) -> Iterable[int]:
        return dict.fromkeys([holding.tenure.account, *(each.lender for each in holding.tenure.garrison)])

    def _report(
        self,
        holding: Holding,
        kind: Ending | Literal["looted", "repelled"],
        log: RaidLog,
        returned: list[str],
        credits: int,
    ) -> Report:
        site, earned = holding.site, holding.tenure.earned_credits
        # Whoever took the flag is the last.
        who = listed(log.raiders[-1:] if kind == "captured" else log.raiders)
        headline = HEADLINES[kind].format(who=who or "Somebody", what=self.title_of(site))
        text = " ".join([headline, *_details(log, returned, credits, earned)])
        return Report(
            kind, self._clock.unix_s, site.name, (site.x, site.y), text,
            who or None, log.fallen, returned, log.lost_credits, earned,
        )  # fmt: skip
