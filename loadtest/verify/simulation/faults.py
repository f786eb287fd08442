"""What can go wrong in a simulation, and what operators and players do that disturbs it."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from loadtest.verify.rule_faults import RuleFaults
from loadtest.verify.script_faults import READING_COMMANDS, WRITING_COMMANDS
from loadtest.verify.simulation.corruption import SimulatedCorruption
from loadtest.verify.simulation.faulty_database import FaultyDatabase
from loadtest.verify.simulation.land import CORNER
from loadtest.verify.simulation.player import CheckingPlayer
from loadtest.verify.simulation.servers import SimulatedServers
from loadtest.verify.simulation.timeline import Action
from protocol.greed import NAME
from shard.grid.messages import Teleport
from store.accounts import mailboxes

# No fault outlasts this, so play must have resumed soon after.
LONGEST_MS = 4000
DAMAGED_SHARE = 0.35


@dataclass(eq=False)
class FaultInjector:
    _servers: SimulatedServers
    _database: FaultyDatabase
    _rules: RuleFaults
    _corruption: SimulatedCorruption
    _players: Sequence[CheckingPlayer]

    def __post_init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self._network = self._servers.network
        self._rng = rng = self._network.rng
        weights: dict[Callable[[], bool | None], int] = {
            self.kill: 4,
            self.freeze: 4,
            self.freeze_mid_tick: 2,
            self.drain: 2,
            self.cut_connection: 4,
            self.delay_packets: 2,
            self.lose_replies: 3,
            self.restart_redis: 1,
            self.kill_everything: 1,
            self.deny_command: 1,
            self.fail_commands: 2,
            self.empty_redis: 1,
            self.lag_replica: 1,
            self.fail_over: 1,
            self.break_rules: 3,
            self.teleport: 2,
            self.log_in_again: 3,
        }
        # Each run leaves some kinds out, so that the others meet in ways that the full set would hide.
        self._weights = {fault: weight for fault, weight in weights.items() if rng.random() < 0.7} or weights
        # In the other runs every audit must pass, and no write-off can hide a loss.
        if rng.random() < DAMAGED_SHARE:
            self._weights[self.flip_bit] = 6
            self._rules.may_need_repair = True

    def inject(self) -> None:
        (fault,) = self._rng.choices(list(self._weights), list(self._weights.values()))
        # One that has not taken effect, or not yet, says so.
        self.counts[fault.__name__] += fault() is not False

    def cancel_pending(self) -> None:
        """Those that are still waiting for their moment."""
        self._database.pending_freezes.clear()
        self._database.before_next_commit = None
        self._rules.due = 0

    def kill(self) -> None:
        self._kill(self._rng.choice(list(self._servers.processes)))

    def kill_everything(self) -> None:
        for name in self._servers.processes:
            self._kill(name)
        self.restart_redis()

    def freeze(self) -> None:
        self._rng.choice(list(self._servers.processes.values())).freeze(self._duration_ms())

    def freeze_mid_tick(self) -> None:
        """It wakes with a good answer in hand, so only the commit's own fence can stop it."""
        self._database.pending_freezes[self._rng.choice(list(self._servers.nodes))] = self._duration_ms()

    def drain(self) -> None:
        name = self._rng.choice(list(self._servers.nodes))
        process, node = self._servers.processes[name], self._servers.nodes[name]
        process.run(lambda: node.drain(lambda: self._kill(name)))

    def cut_connection(self) -> None:
        self._network.cut_one()

    def delay_packets(self) -> None:
        self._network.extra_delay_ms = self._rng.choice((20, 80, 300))
        self._later(lambda: setattr(self._network, "extra_delay_ms", 0))

    def lose_replies(self) -> None:
        self._database.loss_rate = self._rng.choice((0.02, 0.1, 0.4))
        self._later(lambda: setattr(self._database, "loss_rate", 0))

    def restart_redis(self) -> None:
        self._database.restart(self._duration_ms() / 2)

    def deny_command(self) -> None:
        self._database.denied = self._rng.choice(WRITING_COMMANDS * 2 + READING_COMMANDS)
        self._later(lambda: setattr(self._database, "denied", None))

    def fail_commands(self) -> None:
        self._database.failure_rate = self._rng.choice((0.05, 0.2, 0.6))
        self._later(lambda: setattr(self._database, "failure_rate", 0))

    def empty_redis(self) -> bool:
        """It has restarted on another folder, or been flushed. Someone may have made a new world in it."""
        database = self._database
        if not database.is_settled:
            return False
        if self._rng.random() < 0.7:
            database.restart(0)
        database.lose_world(to_another=self._rng.random() < 0.3)
        self._later(database.bring_world_back)
        return True

    def lag_replica(self) -> bool:
        return self._stall_replica("lag_replica", self._database.let_replica_catch_up)

    def fail_over(self) -> bool:
        return self._stall_replica(
            "fail_over", lambda: self._database.promote_replica(self._rng.uniform(0, 300))
        )

    def flip_bit(self) -> bool:
        return self._database.is_settled and self._corruption.flip_bit()

    def break_rules(self) -> None:
        self._rules.due += self._rng.randint(1, 8)

    def teleport(self) -> None:
        x, y = (CORNER + self._rng.randint(-12, 12) for _ in range(2))
        message = Teleport(x=x, y=y, receipt="simulated").encode()
        name = self._rng.choice(self._players).core.name or ""
        database = self._database
        database.execute(mailboxes.post_to_player(NAME, name, message), database.runs, database.world_id)

    def log_in_again(self) -> None:
        for player in self._rng.sample(self._players, len(self._players) // 2):
            player.log_in_again(log_out_first=self._rng.random() < 0.5)

    def _stall_replica(self, name: str, then: Callable[[], None]) -> bool:
        """Just before a commit, since a shard whose poll is held makes none."""

        def stall() -> None:
            self.counts[name] += 1
            self._database.stall_replica()
            self._later(then)

        self._database.before_next_commit = stall
        return False

    def _kill(self, name: str) -> None:
        self._servers.processes[name].kill()
        self._later(lambda: self._servers.start(name))

    def _duration_ms(self) -> float:
        return self._rng.uniform(0, self._rng.choice((300, LONGEST_MS)))

    def _later(self, action: Action) -> None:
        self._network.timeline.after(self._duration_ms(), action)
