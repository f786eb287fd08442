"""A pilot at the controls of the SDK's real core, on a simulated connection, and its stats."""

from collections import Counter
from dataclasses import dataclass, field

from clients.python_bot import ClientCore, EventKind, Kind, Outcome, Pilot, Turn
from clients.python_bot.navigation import place_of, steps
from loadtest.errors import Violation
from loadtest.verify.simulation.client import SimulatedClient, token_for
from loadtest.verify.simulation.network import Network
from loadtest.verify.simulation.timeline import Process
from protocol.greed import Verb

# A turn is part of a fight if it ends with an armed enemy within so many steps of the mech.
FIGHT_STEPS = 5


@dataclass
class QuestRecord:
    """What was spent between the end of the quest before and the end of this one."""

    title: str
    turns: int
    fight_turns: int
    damage_taken: int
    deaths: int
    level: int
    credits: int


@dataclass
class PlayStats:
    turns: int = 0
    fight_turns: int = 0
    refusals: int = 0
    kills: int = 0
    deployments: int = 0
    collections: int = 0
    units_lost: int = 0
    damage_by_mech: int = 0
    damage_by_army: int = 0
    damage_taken: int = 0
    commands: Counter[str] = field(default_factory=Counter)
    quests: list[QuestRecord] = field(default_factory=list)


class PilotedClient(SimulatedClient[ClientCore]):
    def __init__(self, process: Process, network: Network, pilot: Pilot) -> None:
        core = ClientCore(name=process.name, delivery="strict", new_token=token_for(process.name))
        super().__init__(core, process, network)
        self.stats = PlayStats()
        self.playing = True
        self._pilot = pilot
        self._pending: Turn | None = None
        self.dial_later()

    def data_received(self, data: bytes) -> None:
        core = self.core
        for turn in core.receive(data, self.now_s()):
            self._pending = None
            self._pilot.learn(turn.outcome)
            self._count(turn)
        if core.ended is not None:
            raise Violation(f"the bot was thrown out: {core.ended}")
        if core.attached:
            self._count_events()
            if self._pending is None and self.playing:
                self._pending = self._pilot.decide(core.view).send(core)
        self.flush()

    def _count(self, turn: Turn) -> None:
        if turn.outcome is None or turn.outcome >= Outcome.QUEUE_FULL:
            self.stats.refusals += 1
            return
        self.stats.commands[Verb(turn.verb).name.lower()] += 1
        if turn.outcome < Outcome.DONE:
            self.stats.turns += 1
            self.stats.fight_turns += self._is_enemy_near()

    def _is_enemy_near(self) -> bool:
        view = self.core.view
        return any(
            each.turret and view.is_hostile(each) and steps(place_of(each), place_of(view.me)) <= FIGHT_STEPS
            for each in view.entities.values()
        )

    def _count_events(self) -> None:
        stats, view = self.stats, self.core.view
        me = view.me
        while self.core.events:
            kind, source, target, amount = self.core.events.popleft()
            if target is None:
                continue
            is_by_us = source is not None and me.id in (source.id, source.owner)
            is_on_us = me.id in (target.id, target.owner)
            if kind == EventKind.HIT:
                stats.damage_taken += amount * is_on_us
                stats.damage_by_mech += amount * (source is me)
                stats.damage_by_army += amount * (is_by_us and source is not me)
            elif kind == EventKind.DESTROYED:
                stats.kills += is_by_us and target.kind == Kind.HOSTILE
                stats.units_lost += is_on_us and target is not me
            stats.deployments += kind == EventKind.DEPLOYED and is_by_us
            stats.collections += kind == EventKind.COLLECTED and is_by_us
        for title in view.quests.finished[len(stats.quests) :]:
            earlier = stats.quests
            record = QuestRecord(
                title,
                stats.turns - sum(quest.turns for quest in earlier),
                stats.fight_turns - sum(quest.fight_turns for quest in earlier),
                stats.damage_taken - sum(quest.damage_taken for quest in earlier),
                me.deaths - sum(quest.deaths for quest in earlier),
                me.level,
                me.credits,
            )
            earlier.append(record)
