"""One incarnation among its peers: its heartbeat, revoking the dead, and planning who owns what.

Timing only decides how soon a dead shard is replaced. Safety rests on the fence alone.
"""

import logging
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass

from shard import placement
from shard.context import ShardContext
from shard.game import Streaming
from shard.zone_log import name_zones
from store.errors import Refused, Unavailable
from store.world import ownership
from store.world.ownership import Fence, Peer, Peers, Transfer

log = logging.getLogger(__name__)

BEATS_PER_LEASE = 5
# A zone that has moved stays for this many rounds of placement.
COOLDOWN_ROUNDS = 15
# The share of the newest report in a zone's smoothed weight.
SMOOTHING = 0.5


@dataclass(eq=False)
class Membership:
    _fence: Fence
    _context: ShardContext
    _own_weights: Callable[[], Mapping[str, int]]
    _land: Streaming | None

    def __post_init__(self) -> None:
        self._neighbours = self._land.neighbours if self._land else lambda _: ()
        self._peers = Peers({}, 0)
        self._still_since: dict[str, tuple[int, float]] = {}
        self._answered_ms = self._planned_ms = self._context.clock.now_ms()
        self._smoothed: dict[str, float] = {}
        self._cooldowns: dict[str, int] = {}
        self._ended = False
        self.draining = False
        self._timer = self._context.clock.after(0, self._beat)

    @property
    def is_alone(self) -> bool:
        """By what was last heard, no peer can send it an entity or a zone."""
        return not self.draining and self._peers.shards.keys() == {self._fence.incarnation}

    def id_of(self, incarnation: str) -> str:
        peer = self._peers.shards.get(incarnation)
        return peer.id if peer else f"incarnation {incarnation}"

    def drain(self) -> None:
        self.draining = True
        # An extra beat, so that peers stop handing us zones, and we learn who can take ours.
        self._context.store.call(
            ownership.heartbeat(self._fence, self._own_weights(), draining=True), self._observe
        )

    def end(self) -> None:
        self._ended = True
        self._timer.cancel()

    def choose_owners(self, zones: Mapping[str, float]) -> dict[str, str]:
        """The incarnation that should take each zone, by what was last heard. Empty if there is none."""
        if not zones:
            return {}
        weights = self._weights_of_candidates()
        preferred = self._preferred_owners(zones, weights)
        return placement.choose_owners(zones, weights, self._neighbours, preferred)

    def _preferred_owners(self, zones: Iterable[str], candidates: Collection[str]) -> dict[str, str]:
        if not (self._land and candidates):
            return {}
        # By id, so that a shard has the same region after a restart.
        shards = sorted(candidates, key=lambda incarnation: self._peers.shards[incarnation].id)
        regions = {zone: self._land.region_of(zone, len(shards)) for zone in zones}
        return {zone: shards[region] for zone, region in regions.items() if region is not None}

    def _weights_of_candidates(self) -> dict[str, Mapping[str, int]]:
        weights: dict[str, Mapping[str, int]] = {
            incarnation: member.weights
            for incarnation, member in self._peers.shards.items()
            if not (member.draining or member.cordoned)
        }
        if self.draining:
            weights.pop(self._fence.incarnation, None)
        return weights

    def _beat(self) -> None:
        request = ownership.heartbeat(self._fence, self._own_weights(), draining=self.draining)
        self._context.store.try_once(request, self._after_beat)

    def _after_beat(self, answer: Peers | Refused | Unavailable) -> None:
        if isinstance(answer, Unavailable):
            self._still_since.clear()
        else:
            self._observe(answer)
        if not self._ended:
            self._timer = self._context.clock.after(
                self._context.timing.lease_ms / BEATS_PER_LEASE, self._beat
            )

    def _observe(self, peers: Peers | Refused) -> None:
        # A fenced shard hears of it at its next tick.
        if isinstance(peers, Refused) or self._ended:
            return
        now_ms = self._context.clock.now_ms()
        if now_ms - self._answered_ms > self._context.timing.lease_ms / 2:
            # It was we, or Redis, that stood still.
            self._still_since.clear()
        self._answered_ms = now_ms
        self._peers = peers
        self._watch_heartbeats(now_ms)
        if (me := peers.shards.get(self._fence.incarnation)) and me.cordoned:
            self._give_zones_away()
        elif peers.moves_pending:
            self._planned_ms = now_ms
        elif now_ms - self._planned_ms >= self._context.timing.plan_ms:
            self._planned_ms = now_ms
            self._plan()

    def _give_zones_away(self) -> None:
        """With no peer to take them it keeps them, so a drained shard stands in if the others die."""
        owners = self.choose_owners(self._own_weights())
        if transfers := [Transfer(zone, self._fence.incarnation, owner) for zone, owner in owners.items()]:
            self._context.store.try_once(ownership.plan_transfers(self._fence, transfers))

    def _watch_heartbeats(self, now_ms: float) -> None:
        before, self._still_since = self._still_since, {}
        for incarnation, member in self._peers.shards.items():
            heartbeat, since_ms = before.get(incarnation, (None, now_ms))
            if heartbeat != member.heartbeat:
                since_ms = now_ms
            self._still_since[incarnation] = member.heartbeat, since_ms
            if now_ms - since_ms >= self._context.timing.lease_ms:
                self._revoke(incarnation, member)

    def _revoke(self, incarnation: str, peer: Peer) -> None:
        def on_result(answer: Refused | Unavailable | None) -> None:
            if answer is None:
                log.warning(
                    "revoked %s, whose heartbeat had stopped; it had %s", peer.id, name_zones(peer.weights)
                )
                self._context.metrics.revoked.inc()

        self._context.store.try_once(ownership.revoke(self._fence, incarnation, peer.heartbeat), on_result)

    def _plan(self) -> None:
        reported = self._weights_of_candidates()
        self._smoothed = {
            zone: SMOOTHING * weight + (1 - SMOOTHING) * self._smoothed.get(zone, weight)
            for zones in reported.values()
            for zone, weight in zones.items()
        }
        self._cooldowns = {zone: rounds - 1 for zone, rounds in self._cooldowns.items() if rounds > 1}
        # The oldest shard plans. Should two ever do so at once, a zone transfers once too often.
        if min(reported, key=int, default=None) != self._fence.incarnation:
            return
        weights = {shard: {zone: self._smoothed[zone] for zone in zones} for shard, zones in reported.items()}
        if transfers := placement.plan_transfers(weights, self._neighbours, self._cooldowns):
            self._cooldowns |= {transfer.zone: COOLDOWN_ROUNDS for transfer in transfers}
            self._context.store.try_once(ownership.plan_transfers(self._fence, transfers))
