"""Simulated players: the SDK's real core, crowding the corner, and checking all that it is shown."""

import random
from collections.abc import Sequence

from clients.python_bot import ClientCore, EventKind, Kind
from loadtest.chooser import Chooser
from loadtest.simulation.arena import CORNER
from loadtest.simulation.network import Network
from loadtest.simulation.timeline import Process, Violation
from loadtest.simulation.witness import Witness
from protocol.greed import Verb
from protocol.link import Peer, Wire
from protocol.session import ErrorCode

THINK_MS = (20, 250)
RECONNECT_MS = (50, 600)
MAX_UNCONFIRMED = 3


class Player:
    def __init__(
        self,
        process: Process,
        network: Network,
        gateways: Sequence[str],
        witness: Witness,
        rng: random.Random,
    ) -> None:
        self.core = ClientCore(name=process.name, delivery=rng.choice(("paced", "strict")))
        self.playing = True
        self.confirmed = 0
        self.unconfirmed = 0
        self.seen_destroyed: set[int] = set()
        self.chooser = Chooser(rng)
        self._process = process
        self._network = network
        self._gateways = gateways
        self._witness = witness
        self._rng = rng
        self._wire: Wire | None = None
        self._attempts = 0
        self._connect()
        self._think()

    def log_in_again(self, *, log_out_first: bool) -> None:
        """Start a new login. The old connection is left for the server to deal with."""
        # With turns pending, their outcome would be unknown, and the count of turns with it.
        if self._wire is None or self.unconfirmed or not self.core.attached:
            return
        if log_out_first:
            self.core.quit()
            self._flush()
        self.core = ClientCore(token=self.core.token)
        self._wire = None
        self._process.after(self._rng.uniform(0, 500), self._connect)

    def _connect(self) -> None:
        address = self._rng.choice(self._gateways)
        self._network.dial(self._process, address, self._connected, self._connect_later)

    def _connect_later(self) -> None:
        self._process.after(self._rng.uniform(*RECONNECT_MS), self._connect)

    def _connected(self, wire: Wire) -> Peer:
        self._wire = wire
        self.core.connection_made(self._now_s())
        self._flush()
        return _Connection(self, wire)

    def _lost(self, wire: Wire) -> None:
        if wire is not self._wire:
            return
        self._wire = None
        self.core.connection_lost()
        if self.core.token is None:
            # The account may have been made, and its token lost with the connection.
            self._attempts += 1
            self.core = ClientCore(name=f"{self._process.name}.{self._attempts}")
        self._connect_later()

    def _receive(self, wire: Wire, data: bytes) -> None:
        if wire is not self._wire:
            return
        core, name = self.core, self._process.name
        for turn in core.receive(data, self._now_s()):
            if turn.outcome is None:
                raise Violation(f"{name} found the world rolled back")
            self.chooser.note(Verb(turn.verb), turn.outcome)
            self.confirmed += 1
            self.unconfirmed -= 1
        if core.ended is not None:
            self._come_back(core.ended.code)
        elif core.attached:
            self._check_view()
        self._flush()

    def _come_back(self, code: str) -> None:
        # A stray copy of an abandoned login can arrive after the next one, which then is the older.
        if code != ErrorCode.REPLACED or self._wire is None:
            raise Violation(f"{self._process.name} was thrown out: {self.core.ended}")
        self.core = ClientCore(token=self.core.token)
        self.unconfirmed = 0
        self.confirmed = -1
        self._wire.abort()

    def _check_view(self) -> None:
        core, name = self.core, self._process.name
        saved = self._witness.commands_saved(core.view.me.id)
        if self.confirmed < 0:
            self.confirmed = core.last_confirmed
        if (
            not self.confirmed
            == core.last_confirmed
            <= saved
            <= self.confirmed + self.unconfirmed + MAX_UNCONFIRMED
        ):
            raise Violation(f"{name} has had {self.confirmed} turns confirmed, but {saved} are saved")
        for entity in core.view.entities.values():
            self._witness.check_seen(name, entity)
        self._witness.check_belongings(name, core.view)
        while core.events:
            event = core.events.popleft()
            if event.kind == EventKind.DESTROYED and event.target and event.target.kind == Kind.HOSTILE:
                self.seen_destroyed.add(event.target.id)

    def _think(self) -> None:
        if self.playing and self.core.attached and self.unconfirmed < MAX_UNCONFIRMED:
            self.chooser.choose(self.core.view, self.core.notices, (CORNER, CORNER)).send(self.core)
            self.unconfirmed += 1
        self._flush()
        self._process.after(self._rng.uniform(*THINK_MS), self._think)

    def _flush(self) -> None:
        if self._wire is not None and (data := self.core.data_to_send(self._now_s())):
            self._wire.write(data)

    def _now_s(self) -> float:
        return self._process.now_ms() / 1000


class _Connection:
    def __init__(self, player: Player, wire: Wire) -> None:
        self._player = player
        self._wire = wire

    def data_received(self, data: bytes) -> None:
        self._player._receive(self._wire, data)

    def connection_lost(self) -> None:
        self._player._lost(self._wire)
