"""The tick of one incarnation: gather, step, commit, release.

Nothing that a step produced reaches a gateway until Redis has confirmed it, and the next step waits for
that too. The loop is handed its clock, store and links, and does no I/O of its own.
"""

import logging
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from protocol import link
from protocol.limits import MAX_COUNTED_WAIT
from protocol.link import Detached, LinkReceiver, LinkTransport, ToGateway
from protocol.packing import ProtocolError, frame, map_frame, varint
from shard.attachments import Attachment, Attachments
from shard.containment import Activity, Failed, FailureLog, culprits_in
from shard.context import ShardContext
from shard.game import Game
from shard.limits import (
    BACKGROUND_DELAY,
    LINGER_TICKS,
    MIN_BACKGROUND_SHARE,
    PAUSE_NOTICE_MS,
    QUIET_AFTER_TICKS,
    QUIET_POLL_TICKS,
)
from shard.links import GatewayLink
from shard.membership import Membership
from shard.metrics import BulkHistogram
from shard.stopwatch import Cause
from shard.tick_output import PostCommitRequest, TickStats
from shard.zone_log import log_transfers, name_zones
from shard.zones import Zones
from store.client.clock import Timer
from store.errors import Refused, Unavailable
from store.world import claims, commits, tick_input
from store.world.commits import Changes
from store.world.ownership import Fence
from store.world.tick_input import TickInput

log = logging.getLogger(__name__)

PAUSE_MESSAGE = "The world is paused until it can be saved again. Nothing is lost."


class TickLoop:
    def __init__(
        self,
        game: Game,
        context: ShardContext,
        *,
        shard_id: str,
        fence: Fence,
        content: str | None,
        build: str,
        link_secret: bytes,
        on_end: Callable[[Refused | None], None],
    ) -> None:
        self._game = game
        self._streaming = game.streaming
        self._clock, self._store, timing, self._random_bytes, self._metrics, usage = context
        self._stopwatch = game.stopwatch
        self._stopwatch.start(self._clock.now_ms, usage)
        self._id = shard_id
        self._fence = fence
        self._content = content
        self._tick_ms = timing.tick_ms
        self._link_secret = link_secret
        self._on_end = on_end
        self._build = build
        self._crashes: Sequence[bytes] = []
        game.guard.on_failure = FailureLog(self._clock.now_ms, self._metrics.rule_failures.inc)
        loading_store = self._store.within(partial(self._stopwatch.during, Cause.LOADING))
        self._zones = Zones(loading_store, fence, game, timing)
        self._membership = Membership(fence, context, self._zones.weights, game.streaming)
        self.attachments = Attachments(game, self._notify, timing)
        self._gateways: dict[int, GatewayLink] = {}
        self._awaited: set[int] = set()
        self._probes: dict[GatewayLink, None] = {}
        self._gathered_probes: list[GatewayLink] = []
        self._input: TickInput | None = None
        self._unreleased: list[tuple[GatewayLink, bytes]] = []
        self._requests: list[PostCommitRequest] = []
        self._stats = TickStats()
        self._gathered_ms: deque[float] = deque(maxlen=MAX_COUNTED_WAIT + 1)
        self._tick = self._sequence = self._saved_players = self._empty_ticks = self._busy_tick = 0
        self._feed_position = 0
        self._paused = self._ended = self._had_gap = False
        self._due_ms = self._clock.now_ms()
        self._timer: Timer = self._clock.after(0, self._gather)

    @property
    def not_ready_reason(self) -> str | None:
        """Why it is not ready for players, if it is not."""
        return "draining" if self._membership.draining else "paused" if self._paused else None

    def drain(self) -> None:
        self._membership.drain()

    # Links

    def connect(self, transport: LinkTransport) -> LinkReceiver:
        return GatewayLink(
            self,
            transport,
            self._clock,
            secret=self._link_secret,
            nonce=self._random_bytes(link.NONCE_BYTES),
            welcome={"id": self._id, "tick_ms": self._tick_ms, "catalog": self._game.catalog},
            count_bytes=self._metrics.count_link_bytes,
            stopwatch=self._stopwatch,
        )

    def add_link(self, gateway: GatewayLink) -> int:
        if self._ended:
            raise ProtocolError("it was made to an incarnation that has ended")
        number = next((free for free in range(link.MAX_LINKS) if free not in self._gateways), None)
        if number is None:
            raise ProtocolError(f"a shard serves at most {link.MAX_LINKS} gateways")
        self._gateways[number] = gateway
        return number

    def remove_link(self, number: int) -> None:
        del self._gateways[number]
        self.attachments.drop_link(number)
        self.gathered(number, self._tick)

    def probe(self, gateway: GatewayLink) -> None:
        if self._ended:
            gateway.close()
        elif len(self._probes) < link.MAX_LINKS:
            self._probes[gateway] = None

    def _notify(self, number: int, route: int, detached: Detached | None) -> None:
        self._gateways[number].notify(route, detached)

    def _broadcast(self, data: bytes) -> None:
        for gateway in self._gateways.values():
            gateway.send(data)

    # The tick

    def _schedule(self, delay_ms: float, action: Callable[[], None]) -> None:
        self._timer.cancel()
        self._timer = self._clock.after(delay_ms, action)

    def _gather(self) -> None:
        self._stopwatch.switch(Cause.INPUT)
        self._tick += 1
        self._gathered_ms.appendleft(self._clock.now_ms())
        self._awaited = set(self._gateways)
        self._gathered_probes, self._probes = [*self._probes], {}
        expected = self.attachments.expected()
        if expected or not self._membership.is_alone:
            self._busy_tick = self._tick
        self._schedule(PAUSE_NOTICE_MS, self._pause)
        self._broadcast(link.numbers_frame(ToGateway.GATHER, self._tick, int(self._clock.now_ms() * 1000)))
        if self._tick - self._busy_tick > QUIET_AFTER_TICKS and self._tick % QUIET_POLL_TICKS:
            self._take_input(tick_input.NO_INPUT, [])
        else:
            accounts = [each.account for each in expected]
            request = tick_input.poll(
                self._fence, self._feed_position, accounts, self._clock.unix_s(), self._content
            )
            self._store.call(request, lambda answer: self._take_input(answer, expected), self._on_unavailable)

    def _take_input(self, answer: TickInput | Refused, expected: list[Attachment]) -> None:
        if isinstance(answer, Refused):
            self._end(answer)
            return
        self._input = answer
        if answer is not tick_input.NO_INPUT and answer.crashes != self._crashes:
            self._suspend(answer.crashes)
        if answer.has_due_claims:
            self._store.try_once(claims.wake_claims(self._fence.game, self._clock.unix_s()))
        if answer.ownerless or answer.inboxes or answer.moves or answer.has_due_claims:
            self._busy_tick = self._tick
        self.attachments.reject_absent(each for each in expected if each.account in answer.absent)
        if self._awaited:
            self._stopwatch.switch(Cause.GATEWAYS)
            # A slow gateway's commands go into the next tick, and cost the others a quarter of this one.
            self._schedule(self._tick_ms / 4, self._step)
        else:
            self._step()

    def _suspend(self, crashes: Sequence[bytes]) -> None:
        before, culprits = culprits_in(self._crashes, self._build), culprits_in(crashes, self._build)
        for culprit in sorted(map(str, culprits - before)):
            log.warning("%s is suspended, since it has crashed or hung a shard", culprit)
        self._crashes = crashes
        self._game.guard.suspend(culprits)
        self._metrics.crashes.set(len(culprits))

    def gathered(self, number: int, tick: int) -> None:
        if tick == self._tick and number in self._awaited:
            self._awaited.remove(number)
            if not self._awaited:
                self._step()

    def _step(self) -> None:
        if self._input is None:
            return
        started_ms = self._clock.now_ms()
        self._metrics.phases["gather"].observe((started_ms - self._gathered_ms[0]) / 1000)
        self._awaited.clear()
        received, self._input = self._input, None
        changes = self._compute(received)
        players = len(self.attachments)
        self._unreleased += ((gateway, frame(ToGateway.PROBED)) for gateway in self._gathered_probes)
        if changes or players != self._saved_players:
            self._busy_tick = self._tick
        elif not self._gathered_probes:
            self._end_phase("step", started_ms, self._metrics.tick)
            self._release()
            return
        self._sequence += 1
        self._saved_players = players
        request = commits.commit(
            self._fence, self._sequence, changes, players, self._zones.checkpoints.keep_from
        )
        self._metrics.commit_bytes.inc(len(request.argument) + len(request.bulk))
        sent_ms = self._end_phase("step", started_ms, self._metrics.tick)
        self._stopwatch.switch(Cause.COMMIT_WAIT)
        self._schedule(PAUSE_NOTICE_MS, self._pause)
        self._store.call(request, lambda answer: self._committed(answer, sent_ms), self._on_unavailable)

    def _compute(self, received: TickInput) -> Changes:
        switch = self._stopwatch.switch
        switch(Cause.LOADING)
        if not self._membership.draining:
            owners = self._membership.choose_owners(dict.fromkeys(received.ownerless, 1))
            self._zones.claim_ownerless(received, owners)
        self._game.begin_tick(self._clock.unix_s())
        if self._streaming and received is not tick_input.NO_INPUT:
            switch(Cause.GHOSTS)
            self._feed_position = received.feed.position
            self._streaming.read_feed(received.feed, received.shards - {self._fence.incarnation})
        switch(Cause.MESSAGES)
        consumed = self._zones.deliver(received)
        switch(Cause.ATTACHING)
        self.attachments.before_step(is_recovering=self._zones.is_recovering)
        switch(Cause.RULES)
        output = self._game.step()
        switch(Cause.CHECKPOINTS)
        changes, self._requests, self._stats = output.changes, output.requests, output.stats
        for zone, position in consumed.items():
            changes.zones[zone].consumed = position
        departed = self._zones.transfer(self._new_owners(received), changes)
        switch(Cause.ATTACHING)
        self.attachments.after_step(output.present | dict.fromkeys(departed, False))
        switch(Cause.CHECKPOINTS)
        self._zones.checkpoint_due(changes)
        switch(Cause.COMMIT_BUILD)
        self._zones.checkpoints.note_commit(changes, self._sequence + 1)
        self._report(changes)
        due = varint(int(self._due_ms * 1000))
        for number, gateway in self._gateways.items():
            self._unreleased.append((gateway, gateway.pack_tick(due + self._game.take_frames(number))))
        return changes

    def _new_owners(self, received: TickInput) -> dict[str, str]:
        if not self._membership.draining:
            return received.moves
        weights = self._zones.weights()
        # With no peer to take it, a zone waits for the next shard to start.
        return dict.fromkeys(weights, "") | self._membership.choose_owners(weights)

    def _report(self, changes: Changes) -> None:
        for item in changes.quarantined:
            log.error("quarantined %s of zone %s: %s", item.what, item.zone, item.reason)
            self._metrics.quarantined.inc()
        owners = {zone: each.new_owner for zone, each in changes.zones.items() if each.new_owner is not None}
        if owners:
            self._metrics.transferred.inc(len(owners))
            log_transfers(owners, self._fence.incarnation, self._membership.id_of)
        if self._zones.recovered and not self._zones.is_recovering:
            log.info("recovered %s", name_zones(self._zones.recovered))
            self._zones.recovered.clear()

    def _committed(self, has_gap: bool | Refused, sent_ms: float) -> None:
        if isinstance(has_gap, Refused):
            self._end(has_gap)
            return
        if has_gap and not self._had_gap:
            log.error("Redis has lost some of this shard's journal; saving its zones again from memory")
        if has_gap:
            self._zones.checkpoints.hurry()
        self._had_gap = has_gap
        self._end_phase("commit", sent_ms, self._metrics.commit)
        self._release()

    def _release(self) -> None:
        self._stopwatch.switch(Cause.RELEASE)
        started_ms = self._clock.now_ms()
        if self._paused:
            log.info("the world has resumed")
            self._set_paused(False)
        for gateway, data in self._unreleased:
            gateway.send(data)
        self._unreleased.clear()
        for pending in self._requests:
            self._send_request(pending)
        self._metrics.count_tick(self._stats, self._gathered_ms, self._end_phase("release", started_ms))
        self._metrics.players.set(self._saved_players)
        self._metrics.zones.set(len(self._zones))
        self._empty_ticks = self._empty_ticks + 1 if self._membership.draining and not self._zones else 0
        if self._empty_ticks > LINGER_TICKS:
            self._end(None)
            return
        has_work = self._streaming and self._streaming.has_background_work
        self._zones.fetch_wanted()
        # Ticks that were missed stay missed: the world slows down, and never races to catch up.
        now_ms = self._clock.now_ms()
        self._due_ms = max(self._due_ms + self._tick_ms, now_ms)
        self._metrics.causes.observe(self._stopwatch.end_tick(self._due_ms), self._tick_ms)
        if has_work:
            self._schedule(
                min(self._due_ms - now_ms, BACKGROUND_DELAY * self._tick_ms), self._do_background_work
            )
        else:
            self._schedule(self._due_ms - now_ms, self._gather)

    def _do_background_work(self) -> None:
        assert self._streaming
        self._stopwatch.switch(Cause.GENERATING)
        until_ms = max(self._due_ms, self._clock.now_ms() + MIN_BACKGROUND_SHARE * self._tick_ms)
        while self._streaming.do_background_work() and self._clock.now_ms() < until_ms:
            pass
        self._stopwatch.switch(Cause.OTHER)
        self._schedule(self._due_ms - self._clock.now_ms(), self._gather)

    def _end_phase(self, phase: str, started_ms: float, *others: BulkHistogram) -> float:
        now_ms = self._clock.now_ms()
        for histogram in (self._metrics.phases[phase], *others):
            histogram.observe((now_ms - started_ms) / 1000)
        return now_ms

    def _send_request(self, pending: PostCommitRequest) -> None:
        def convert(reply: object) -> object:
            activity = Activity("reading the answer to", pending.request.name)
            try:
                return self._game.guard.run(activity, lambda: pending.request.convert(reply))
            except Failed:
                return Refused("failed")

        self._store.call(
            replace(pending.request, convert=convert), pending.on_answer, lambda _: pending.retry
        )

    def _end(self, refusal: Refused | None) -> None:
        self._ended = True
        self._timer.cancel()
        self._membership.end()
        self._metrics.clear_gauges()
        for gateway in (*self._gateways.values(), *self._probes, *self._gathered_probes):
            gateway.close()
        self._on_end(refusal)

    # Pauses

    def _on_unavailable(self, error: Unavailable) -> bool:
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
