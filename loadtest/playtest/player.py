"""A pilot at the controls of the SDK's real core, on a simulated connection, and the record of its career."""

from collections import Counter
from dataclasses import dataclass, field

from clients.python_bot import ClientCore, EventKind, Kind, Outcome, Pilot, Turn
from loadtest.errors import Violation
from loadtest.verify.simulation.caller import Caller, token_for
from loadtest.verify.simulation.network import Network
from loadtest.verify.simulation.timeline import Process
from protocol.greed import Verb


@dataclass
class QuestRecord:
    """What was spent between the end of the quest before and the end of this one."""

    title: str
    turns: int
    deaths: int
    level: int
    credits: int


@dataclass
class Career:
    turns: int = 0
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


class Player(Caller[ClientCore]):
    def __init__(self, process: Process, network: Network, pilot: Pilot) -> None:
        super().__init__(
            ClientCore(name=process.name, delivery="strict", new_token=token_for(process.name)),
            process,
            network,
        )
        self.career = Career()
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
            self._take_notes()
            if self._pending is None and self.playing:
                self._pending = self._pilot.decide(core.view).send(core)
        self.flush()

    def _count(self, turn: Turn) -> None:
        if turn.outcome is None or turn.outcome >= Outcome.QUEUE_FULL:
            self.career.refusals += 1
        else:
            self.career.turns += turn.outcome < Outcome.DONE
            self.career.commands[Verb(turn.verb).name.lower()] += 1

    def _take_notes(self) -> None:
        career, view = self.career, self.core.view
        me = view.me
        while self.core.events:
            kind, source, target, amount = self.core.events.popleft()
            if target is None:
                continue
            is_by_us = source is not None and me.id in (source.id, source.owner)
            is_on_us = me.id in (target.id, target.owner)
            if kind == EventKind.HIT:
                career.damage_taken += amount * is_on_us
                career.damage_by_mech += amount * (source is me)
                career.damage_by_army += amount * (is_by_us and source is not me)
            elif kind == EventKind.DESTROYED:
                career.kills += is_by_us and target.kind == Kind.HOSTILE
                career.units_lost += is_on_us and target is not me
            career.deployments += kind == EventKind.DEPLOYED and is_by_us
            career.collections += kind == EventKind.COLLECTED and is_by_us
        for title in view.quests.finished[len(career.quests) :]:
            turns = career.turns - sum(quest.turns for quest in career.quests)
            deaths = me.deaths - sum(quest.deaths for quest in career.quests)
            career.quests.append(QuestRecord(title, turns, deaths, me.level, me.credits))
