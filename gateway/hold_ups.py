"""Counts the players who cannot play, by why, and by the shard that they wait for."""

from collections import Counter
from collections.abc import Collection, Iterator
from enum import StrEnum
from typing import NamedTuple, Protocol

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from gateway.limits import HELD_UP_AFTER_MS, HELD_UP_AFTER_TICKS, HOLD_UP_KEPT_MS, HOLD_UP_SHOWN_MS
from store.client.clock import Clock


class Reason(StrEnum):
    REDIS = "redis"
    QUEUE = "queue"
    NO_SHARD = "no_shard"
    LINK = "link"
    SHARD_PAUSED = "shard_paused"
    ATTACHING = "attaching"


class HoldUp(NamedTuple):
    reason: Reason
    shard: str = ""


class WaitingSession(Protocol):
    @property
    def hold_up(self) -> HoldUp: ...


class Tally(NamedTuple):
    players: int = 0
    peak: int = 0
    """Of the latest spell."""
    seconds: float = 0
    last_ms: float = 0


class HoldUps(Collector):
    """Its work follows those who wait, and not those who play."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._since_ms: dict[WaitingSession, float] = {}
        self._counted_ms = clock.now_ms()
        self.tick_ms = 0
        # Replaced and never changed, since other threads read it.
        self._tallies: dict[HoldUp, Tally] = {}

    def begin(self, session: WaitingSession) -> None:
        self._since_ms.setdefault(session, self._clock.now_ms())

    def end(self, session: WaitingSession) -> None:
        self._since_ms.pop(session, None)

    def count(self, attached: Collection[tuple[HoldUp, int]], *, has_store: bool) -> None:
        """`attached` has those whose shard is silent or paused."""
        now_ms = self._clock.now_ms()
        elapsed_s, self._counted_ms = (now_ms - self._counted_ms) / 1000, now_ms
        if not (attached or self._since_ms or self._tallies):
            return
        held = Counter[HoldUp]()
        for hold_up, players in attached:
            held[hold_up] += players
        for session, since_ms in self._since_ms.items():
            if now_ms - since_ms < HELD_UP_AFTER_MS + HELD_UP_AFTER_TICKS * self.tick_ms:
                break  # The rest came later.
            held[session.hold_up if has_store else HoldUp(Reason.REDIS)] += 1
        tallies = {
            hold_up: tally._replace(players=0)
            for hold_up, tally in self._tallies.items()
            if now_ms - tally.last_ms < HOLD_UP_KEPT_MS
        }
        for hold_up, players in (+held).items():
            before = tallies.get(hold_up, Tally())
            peak = max(players, before.peak if now_ms - before.last_ms < HOLD_UP_SHOWN_MS else 0)
            tallies[hold_up] = Tally(players, peak, before.seconds + players * elapsed_s, now_ms)
        self._tallies = tallies

    def recent(self) -> dict[HoldUp, Tally]:
        after_ms = self._counted_ms - HOLD_UP_SHOWN_MS
        return {hold_up: tally for hold_up, tally in self._tallies.items() if tally.last_ms > after_ms}

    def collect(self) -> Iterator[Metric]:
        name, labels = "tessera_gateway_held_up", HoldUp._fields
        players = GaugeMetricFamily(f"{name}_players", "Players who cannot play", labels=labels)
        seconds = CounterMetricFamily(f"{name}_seconds", "Their time, added up", labels=labels)
        for hold_up, tally in ({HoldUp(reason): Tally() for reason in Reason} | self._tallies).items():
            players.add_metric(hold_up, tally.players)
            seconds.add_metric(hold_up, tally.seconds)
        yield from (players, seconds)
