"""The tick: gather, step, commit, release.

Nothing that a step produced reaches a gateway until Redis has confirmed it, and the next step waits for
that too. The machine is handed its clock, store and links, and does no I/O of its own.
"""

import logging
from collections.abc import Callable
from dataclasses import dataclass

from protocol import link
from protocol.link import Peer, ToGateway, Wire
from protocol.packing import ProtocolError, frame, map_frame, varint
from shard.attachments import Attachments
from shard.game import Game
from shard.links import GatewayLink
from shard.metrics import ShardMetrics
from shard.zones import Zones
from store import commits
from store.asking import Store
from store.clock import Clock, Timer
from store.commits import Changes, Mail
from store.errors import Refused, Unavailable
from store.ownership import Fence

log = logging.getLogger(__name__)

# A commit this slow is a pause, which players are told of, and again each time this has passed.
PAUSE_NOTICE_MS = 500
# How long a gateway may wait here for a player who is on the way, before it looks again.
ATTACH_PATIENCE_MS = 3000
PAUSE_MESSAGE = "The world is paused until it can be saved again. Nothing is lost."


@dataclass(frozen=True)
class Timing:
    tick_ms: int = 100
    grace_ms: int = 15_000
    checkpoint_ms: int = 10_000

    def ticks(self, duration_ms: int) -> int:
        return max(1, duration_ms // self.tick_ms)


class Shard:
    def __init__(
        self,
        game: Game,
        *,
        clock: Clock,
        store: Store,
        fence: Fence,
        timing: Timing,
        link_secret: bytes,
        random_bytes: Callable[[int], bytes],
        metrics: ShardMetrics,
        on_end: Callable[[Refused | None], None],
    ) -> None:
        self._game = game
        self._clock = clock
        self._store = store
        self._fence = fence
        self._tick_ms = timing.tick_ms
        self._link_secret = link_secret
        self._random_bytes = random_bytes
        self._metrics = metrics
        self._on_end = on_end
        self._zones = Zones(store, fence, game, timing.ticks(timing.checkpoint_ms))
        self.attachments = Attachments(
            game,
            self._hold,
            grace_ticks=timing.ticks(timing.grace_ms),
            patience_ticks=timing.ticks(ATTACH_PATIENCE_MS),
        )
        self._gateways: dict[int, GatewayLink] = {}
        self._awaited: set[int] = set()
        self._unreleased: list[tuple[GatewayLink, bytes]] = []
        self._tick = 0
        self._sequence = 0
        self._saved_players = 0
        self._paused = False
        self._stopping = False
        self._due_ms = clock.now_ms()
        self._timer: Timer = clock.after(0, self._gather)

    def stop(self) -> None:
        """End after the next confirmed tick."""
        self._stopping = True

    # Links

    def connect(self, wire: Wire) -> Peer:
        return GatewayLink(
            self,
            wire,
            self._clock,
            secret=self._link_secret,
            nonce=self._random_bytes(link.NONCE_BYTES),
            welcome={"tick_ms": self._tick_ms, "catalog": self._game.catalog},
            count_bytes=self._metrics.count_link_bytes,
        )

    def admit(self, gateway: GatewayLink) -> int:
        number = next((free for free in range(link.MAX_LINKS) if free not in self._gateways), None)
        if number is None:
            raise ProtocolError(f"a shard serves at most {link.MAX_LINKS} gateways")
        self._gateways[number] = gateway
        return number

    def dismiss(self, number: int) -> None:
        del self._gateways[number]
        self.attachments.drop_link(number)
        self.gathered(number, self._tick)

    def _hold(self, number: int, data: bytes) -> None:
        self._gateways[number].held += data

    def _broadcast(self, data: bytes) -> None:
        for gateway in self._gateways.values():
            gateway.send(data)

    # The tick

    def _schedule(self, delay_ms: float, action: Callable[[], None]) -> None:
        self._timer.cancel()
        self._timer = self._clock.after(delay_ms, action)

    def _gather(self) -> None:
        self._tick += 1
        self._awaited = set(self._gateways)
        # A slow gateway's commands go into the next tick, and cost the others a quarter of this one.
        self._schedule(self._tick_ms / 4 if self._awaited else 0, self._step)
        self._broadcast(link.numbers_frame(ToGateway.GATHER, self._tick, int(self._clock.now_ms() * 1000)))

    def gathered(self, number: int, tick: int) -> None:
        if tick == self._tick and number in self._awaited:
            self._awaited.remove(number)
            if not self._awaited:
                self._step()

    def _step(self) -> None:
        started_ms = self._clock.now_ms()
        self._awaited.clear()
        changes = self._compute()
        players = len(self.attachments)
        must_commit = bool(changes) or players != self._saved_players
        if must_commit:
            self._sequence += 1
            self._saved_players = players
            request = commits.commit(self._fence, self._sequence, changes, players)
            self._metrics.commit_bytes.inc(len(request.argument))
        else:
            request = commits.poll(self._fence)
        sent_ms = self._clock.now_ms()
        self._metrics.tick.observe((sent_ms - started_ms) / 1000)
        self._schedule(PAUSE_NOTICE_MS, self._pause)
        self._store.ask(
            request, lambda answer: self._release(answer, sent_ms if must_commit else None), self._trouble
        )

    def _compute(self) -> Changes:
        consumed = self._zones.deliver_mail()
        self.attachments.before_step()
        step = self._game.step()
        self.attachments.after_step(step.present)
        for zone, position in consumed.items():
            step.changes.zones[zone].consumed = position
        self._zones.take_turns(step.changes)
        due = varint(int(self._due_ms * 1000))
        for number, gateway in self._gateways.items():
            frames = frame(ToGateway.FRAMES, due + self._game.take_frames(number))
            self._unreleased.append((gateway, bytes(gateway.held) + frames))
            gateway.held.clear()
        return step.changes

    def _trouble(self, error: Unavailable) -> bool:
        if not self._paused:
            self._pause(str(error))
        return True

    def _pause(self, cause: str = "Redis is slow to answer") -> None:
        if not self._paused:
            log.warning("the world is paused: %s", cause)
        self._set_paused(True)
        self._schedule(PAUSE_NOTICE_MS, self._pause)

    def _set_paused(self, paused: bool) -> None:
        self._paused = paused
        self._metrics.paused.set(paused)
        self._broadcast(map_frame(ToGateway.STATUS, paused=paused, message=PAUSE_MESSAGE if paused else ""))

    def _release(self, answer: Mail | Refused, committed_ms: float | None) -> None:
        if isinstance(answer, Refused):
            self._end(answer)
            return
        if committed_ms is not None:
            self._metrics.commit.observe((self._clock.now_ms() - committed_ms) / 1000)
        if self._paused:
            log.info("the world has resumed")
            self._set_paused(False)
        for gateway, data in self._unreleased:
            gateway.send(data)
        self._unreleased.clear()
        if self._stopping:
            self._end(None)
            return
        self._zones.confirmed(answer)
        self._metrics.players.set(self._saved_players)
        self._metrics.zones.set(len(self._zones))
        # Ticks that were missed stay missed: the world slows down, and never races to catch up.
        now_ms = self._clock.now_ms()
        self._due_ms = max(self._due_ms + self._tick_ms, now_ms)
        self._schedule(self._due_ms - now_ms, self._gather)

    def _end(self, refusal: Refused | None) -> None:
        self._timer.cancel()
        for gateway in list(self._gateways.values()):
            gateway.close()
        self._on_end(refusal)
