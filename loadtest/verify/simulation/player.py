"""Simulated players: the SDK's real core, crowding the corner, and checking all that it is shown."""

import random
from collections.abc import Sequence

from clients.python_bot import ClientCore
from loadtest.errors import Violation
from loadtest.limits import MAX_UNCONFIRMED
from loadtest.verify.assets import destroyed_for_good
from loadtest.verify.random_policy import RandomPolicy
from loadtest.verify.rule_faults import shows_failed_rule
from loadtest.verify.simulation.client import SimulatedClient, token_for
from loadtest.verify.simulation.land import spot_near
from loadtest.verify.simulation.network import Network
from loadtest.verify.simulation.oracle import Oracle
from loadtest.verify.simulation.timeline import Process
from protocol.greed import Verb
from protocol.session import ErrorCode

THINK_MS = (20, 250)
RECONNECT_MS = (50, 600)


class CheckingPlayer(SimulatedClient[ClientCore]):
    def __init__(
        self,
        process: Process,
        network: Network,
        gateways: Sequence[str],
        oracle: Oracle,
        rng: random.Random,
    ) -> None:
        core = ClientCore(
            name=process.name, delivery=rng.choice(("paced", "strict")), new_token=token_for(process.name)
        )
        super().__init__(core, process, network)
        self.playing = True
        self.confirmed = 0
        self.unconfirmed = 0
        self.lockouts = 0
        """How often it has been told that its saved player is damaged."""
        self.seen_destroyed: set[int] = set()
        self.policy = RandomPolicy(rng)
        self._mech = 0
        self._spot: tuple[int, int] | None = None
        self._has_lost_count = False
        self._gateways = gateways
        self._oracle = oracle
        self._rng = rng
        self.dial()
        self._act()

    def log_in_again(self, *, log_out_first: bool) -> None:
        """Start a new login. The old connection is left for the server to deal with."""
        # With turns pending, their outcome would be unknown, and the count of turns with it.
        if self._wire is None or self.unconfirmed or not self.core.attached:
            return
        if log_out_first:
            self.core.quit()
            self.flush()
        self.core = ClientCore(token=self.core.token)
        self._wire.receiver = None
        self._wire = None
        self.process.after(self._rng.uniform(0, 500), self.dial)

    def choose_gateway(self) -> str:
        return self._rng.choice(self._gateways)

    def dial_later(self) -> None:
        self.process.after(self._rng.uniform(*RECONNECT_MS), self.dial)

    def data_received(self, data: bytes) -> None:
        core, name = self.core, self.process.name
        for turn in core.receive(data, self.now_s()):
            if turn.outcome is None:
                raise Violation(f"{name} found the world rolled back")
            self.policy.note(Verb(turn.verb), turn.outcome)
            self.confirmed += bool(turn.number)  # Not one that a death cancelled before it was sent.
            self.unconfirmed -= 1
        if core.ended is not None:
            self._log_in_after(core.ended.code)
        elif core.attached:
            self._check_view()
        self.flush()

    def _log_in_after(self, code: str) -> None:
        # A stray copy of an abandoned login can arrive after the next one, which then is the older.
        is_damaged = code == ErrorCode.DAMAGED and self._oracle.expects_damage
        if not (code == ErrorCode.REPLACED or is_damaged) or self._wire is None:
            raise Violation(f"{self.process.name} was thrown out: {self.core.ended}")
        self.core = ClientCore(token=self.core.token)
        self.unconfirmed = 0
        self._has_lost_count = True
        self.lockouts += is_damaged
        self._wire.abort()

    def _check_view(self) -> None:
        core, name = self.core, self.process.name
        saved = self._oracle.commands_saved(core.view.me.id)
        if self._has_lost_count:
            self.confirmed, self._has_lost_count = max(self.confirmed, core.last_confirmed), False
        self._mech = self._mech or core.view.me.id
        if core.view.me.id != self._mech:
            raise Violation(f"{name} has been given another mech")
        most = self.confirmed + self.unconfirmed + MAX_UNCONFIRMED
        if not self.confirmed == core.last_confirmed <= saved <= most:
            raise Violation(f"{name} has had {self.confirmed} turns confirmed, but {saved} are saved")
        if shows_failed_rule(core.view, core.notices):
            raise Violation(f"{name} was shown the work of a rule that failed")
        for entity in core.view.entities.values():
            self._oracle.check_seen(name, entity)
        self._oracle.check_assets(name, core.view)
        while core.events:
            self.seen_destroyed.update(destroyed_for_good(core.events.popleft()))

    def _act(self) -> None:
        if self.playing and self.core.attached and self.unconfirmed < MAX_UNCONFIRMED:
            self._spot = self._spot or spot_near(self.core.view.me.x, self.core.view.me.y)
            self.policy.choose(self.core.view, self.core.notices, self._spot).send(self.core)
            self.unconfirmed += 1
        self.flush()
        self.process.after(self._rng.uniform(*THINK_MS), self._act)
