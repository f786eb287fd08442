"""Times a command to every shard: a probe goes into a tick, and is answered once that tick is saved.

Probes have links of their own, which shards do not ask for commands. So a shard with none of this gateway's
players never makes it read their sockets.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import NamedTuple

from gateway.link_client import Dial, LinkClient
from gateway.link_faults import LinkFaults, describe_fault
from protocol import link
from protocol.link import ToGateway, ToShard
from protocol.packing import MapReader, ProtocolError, frame
from store.client.client import StoreClient
from store.client.clock import Clock, Timer
from store.errors import Refused, Unavailable
from store.world import ownership
from store.world.ownership import Fence, ShardAddress

# As a player's session does, a probe looks for its shard again when its link is lost.
RETRY_MS = 250


class ProbeResult(NamedTuple):
    shard: str
    game: str
    seconds: float
    fault: str | None


class _ProbeLink(LinkClient):
    CARRIES_PLAYERS = False

    def __init__(self, target: ShardAddress, nonce: bytes, prober: "Prober") -> None:
        super().__init__(target, nonce)
        self._prober = prober
        self.is_waiting = False

    def probe(self) -> None:
        if self._authenticated and not self.is_waiting:
            self._send(frame(ToShard.PROBE))
        self.is_waiting = True

    def _welcomed(self, welcome: MapReader) -> None:
        self._send(frame(ToShard.PROBE))

    def _handle(self, kind: int, payload: bytes) -> None:
        if kind != ToGateway.PROBED:
            raise ProtocolError(f"there is no link frame of type {kind}")
        self.is_waiting = False
        self._prober.confirmed(self.target)

    def _ended(self, fault: str | None) -> None:
        self._prober.link_ended(self.target, fault)


@dataclass
class _Round:
    began_ms: float
    timeout_ms: float
    timer: Timer
    on_done: list[Callable[[list[ProbeResult]], None]] = field(default_factory=list)
    seconds: dict[str, float] = field(default_factory=dict)
    faults: dict[str, str] = field(default_factory=dict)
    is_listed: bool = False


@dataclass(eq=False)
class Prober:
    _clock: Clock
    _store: StoreClient
    _dial: Dial
    _games: Collection[str]
    _random_bytes: Callable[[int], bytes]
    _faults: LinkFaults

    def __post_init__(self) -> None:
        # As Redis last listed them: the players of a gateway that has lost it play on.
        self._shards: list[ShardAddress] = []
        self._links: dict[Fence, _ProbeLink] = {}
        self._round: _Round | None = None
        self._is_listing = False

    def probe(self, timeout_ms: float, on_done: Callable[[list[ProbeResult]], None]) -> None:
        """Those who ask at the same time share one round."""
        if self._round is None:
            self._round = _Round(self._clock.now_ms(), timeout_ms, self._clock.after(0, self._attempt))
        self._round.on_done.append(on_done)

    def confirmed(self, target: ShardAddress) -> None:
        self._faults.note_answer(target)
        if self._round is not None:
            self._round.seconds[target.shard_id] = (self._clock.now_ms() - self._round.began_ms) / 1000
            self._finish_if_answered()

    def link_ended(self, target: ShardAddress, fault: str | None) -> None:
        del self._links[target.shard]
        if self._round is not None and fault:
            self._round.faults[target.shard_id] = fault

    def _attempt(self) -> None:
        assert self._round is not None
        left_ms = self._round.began_ms + self._round.timeout_ms - self._clock.now_ms()
        if left_ms <= 0:
            self._finish()
            return
        self._round.timer = self._clock.after(min(RETRY_MS, left_ms), self._attempt)
        if not self._is_listing:
            self._is_listing = True
            self._store.try_once(ownership.read_shards(self._games), self._listed)
        self._send_probes()

    def _listed(self, shards: list[ShardAddress] | Refused | Unavailable) -> None:
        self._is_listing = False
        if not isinstance(shards, list):
            return
        if shards != self._shards:
            self._shards = shards
            for each in [each for each in self._links.values() if each.target not in shards]:
                each.close()
            self._send_probes()
        if self._round is not None:
            self._round.is_listed = True
            self._finish_if_answered()

    def _unanswered(self) -> list[ShardAddress]:
        if self._round is None:
            return []
        return [target for target in self._shards if target.shard_id not in self._round.seconds]

    def _send_probes(self) -> None:
        for target in self._unanswered():
            if target.shard not in self._links:
                self._links[target.shard] = _ProbeLink(target, self._random_bytes(link.NONCE_BYTES), self)
                self._links[target.shard].open(self._dial)
            self._links[target.shard].probe()

    def _finish_if_answered(self) -> None:
        if self._round is not None and self._round.is_listed and not self._unanswered():
            self._finish()

    def _finish(self) -> None:
        finished, self._round = self._round, None
        assert finished is not None
        finished.timer.cancel()
        results = [self._result_of(target, finished) for target in self._shards]
        for on_done in finished.on_done:
            on_done(results)

    def _result_of(self, target: ShardAddress, finished: _Round) -> ProbeResult:
        name, game, timeout_s = target.shard_id, target.shard.game, finished.timeout_ms / 1000
        if name in finished.seconds:
            return ProbeResult(name, game, finished.seconds[name], None)
        # After a cut, a new connection works sooner than an old one that has backed off.
        if target.shard in self._links:
            self._links[target.shard].close()
        fault = finished.faults.get(name, f"it confirmed no command in {timeout_s:g} s")
        self._faults.note_fault(target, fault)
        return ProbeResult(name, game, timeout_s, describe_fault(target, fault))
