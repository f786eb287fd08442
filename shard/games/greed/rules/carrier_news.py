"""What a shard tells its own players of the great carrier."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from protocol.greed.notices import Banner, GreatCarrier, Info, Notice, encode_notice
from shard.games.greed.content import Content
from shard.games.greed.limits import CARRIER_NEWS_MS
from shard.games.greed.rules.carrier_visit import Visit
from shard.games.greed.rules.services import Clock, Outbox
from shard.games.greed.worldgen.land import Land


@dataclass
class CarrierNews:
    _content: Content
    _land: Land
    _clock: Clock
    _outbox: Outbox
    _players: Callable[[], Iterable[int]]

    def __post_init__(self) -> None:
        carrier = self._content.carrier
        self._name = self._content.enemies[carrier.enemy].name if carrier else ""
        self._title = self._name[:1].upper() + self._name[1:]
        self._known: Visit | None = None
        self._told_ms = 0

    def update(self, visit: Visit) -> None:
        """Its coming and going are told at once, and its place now and then."""
        before, self._known = self._known, visit
        notices: list[Notice] = [self._sighting(visit)]
        if visit.unit != (before.unit if before else 0):
            text = self._describe(visit)
            notices += [Banner("carrier", self._title, text), Info(f"{self._title}: {text}")]
        elif before and not (visit.unit and self._clock.elapsed_ms - self._told_ms >= CARRIER_NEWS_MS):
            return
        self._told_ms = self._clock.elapsed_ms
        encoded = [encode_notice(notice) for notice in notices]
        for account in self._players():
            for notice in encoded:
                self._outbox.notify(account, notice)

    def on_attach(self, account: int, *, was_handed_off: bool) -> None:
        if visit := self._known:
            self._outbox.notify(account, self._sighting(visit))
            if visit.unit and not was_handed_off:
                self._outbox.inform(account, f"{self._title}: {self._describe(visit)}")

    def _sighting(self, visit: Visit) -> GreatCarrier:
        if not visit.unit:
            return GreatCarrier(self._name)
        return GreatCarrier(self._name, (visit.x, visit.y), visit.level, visit.hp, visit.max_hp)

    def _describe(self, visit: Visit) -> str:
        if not visit.unit:
            return "It has fallen. All who hurt it get a prize." if visit.has_fallen else "It has left."
        minutes = max(1, round((visit.leaves_s - self._clock.unix_s) / 60))
        return (
            f"It walks the road near {self._land.place_name(visit.x, visit.y)}, at {visit.x}, {visit.y}, for "
            f"{minutes} min more. It is level {visit.level}: bring a crowd."
        )
