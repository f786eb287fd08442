"""Dialogue with people, signs and teleporters. An open one is not saved: a player can bump again."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from protocol.greed import Outcome, pack_place, unpack_place
from protocol.greed.notices import Dialogue
from shard.games.greed.rules.context import EntitySnapshot, Refusal, RuleContext
from shard.games.greed.rules.quests import Quests
from shard.games.greed.work import TASK_WORK, TELEPORT_WORK
from shard.undo import UndoDict

# Past this many, the teleporter that was touched longest ago is forgotten.
MAX_TELEPORTERS = 64


class Reply(NamedTuple):
    text: str
    then: Callable[[EntitySnapshot, EntitySnapshot], None]
    """Takes the mech and the speaker."""
    quest: str | None = None
    place: tuple[int, int] | None = None


class Conversations:
    def __init__(self, table: RuleContext, quests: Quests) -> None:
        self._table = table
        self._quests = quests
        self._open: UndoDict[int, tuple[int, Sequence[Reply]]] = UndoDict(table.undo)

    def end(self, account: int) -> None:
        self._open.pop(account, None)

    def answer(self, mech: EntitySnapshot, choice: int) -> None:
        speaker_id, replies = self._open.get(mech.account, (0, ()))
        if choice >= len(replies):
            raise Refusal(Outcome.NO_SUCH_THING if replies else Outcome.NOT_OPEN)
        speaker = self._table.trigger_near(mech, speaker_id)
        self.end(mech.account)
        replies[choice].then(mech, speaker)

    def say(
        self, mech: EntitySnapshot, speaker: EntitySnapshot, text: str, replies: Sequence[Reply] = ()
    ) -> None:
        table = self._table
        self._open[mech.account] = speaker.id, replies
        table.tell(
            mech.account,
            Dialogue(
                speaker.id,
                table.content.triggers[speaker.trigger or ""].name,
                table.fill_in(text, mech),
                [table.fill_in(reply.text, mech) for reply in replies],
                [reply.quest for reply in replies],
                [reply.place for reply in replies],
            ),
        )

    # People

    def talk(self, mech: EntitySnapshot, person: EntitySnapshot) -> None:
        node = self._table.content.triggers[person.trigger or ""].dialogue or ""
        self._speak(node, mech, person, self._business(mech, person))

    def _speak(
        self, node: str, mech: EntitySnapshot, person: EntitySnapshot, business: Sequence[Reply] = ()
    ) -> None:
        speech = self._table.content.dialogue[node]
        replies = [Reply(choice.text, partial(self._speak, choice.to)) for choice in speech.choices]
        self.say(mech, person, speech.text, [*business, *replies])

    def _business(self, mech: EntitySnapshot, person: EntitySnapshot) -> list[Reply]:
        quests, progress = self._table.content.quests, self._table.progress(mech)
        return [
            *(
                Reply(f"About {quests[key].title}...", partial(self._report, key), key)
                for key, step, _ in self._quests.steps(progress)
                if step.action == "talk" and step.subject == person.trigger
            ),
            *(
                Reply(f"Quest: {quests[key].title}", partial(self._offer, key), key)
                for key in self._quests.on_offer(progress)
                if quests[key].giver == person.trigger
            ),
        ]

    def _offer(self, key: str, mech: EntitySnapshot, person: EntitySnapshot) -> None:
        replies = [Reply("I'll do it.", partial(self._accept, key), key), Reply("Not now.", self.talk)]
        self.say(mech, person, self._table.content.quests[key].offer, replies)

    def _accept(self, key: str, mech: EntitySnapshot, person: EntitySnapshot) -> None:
        progress = self._table.progress(mech)
        if key not in self._quests.on_offer(progress):
            raise Refusal(Outcome.NOT_OPEN)
        self._quests.begin(progress, key)
        self._quests.settle(mech, progress)
        self.say(mech, person, self._table.content.quests[key].steps[0].text, self._business(mech, person))

    def _report(self, key: str, mech: EntitySnapshot, person: EntitySnapshot) -> None:
        progress = self._table.progress(mech)
        step = next((step for active, step, _ in self._quests.steps(progress) if active == key), None)
        if step is None or (step.action, step.subject) != ("talk", person.trigger):
            raise Refusal(Outcome.NOT_OPEN)
        self._quests.advance(mech, progress, key)
        self._quests.settle(mech, progress)
        self.say(mech, person, step.says or step.text, self._business(mech, person))

    # Teleporters

    def touch_teleporter(self, mech: EntitySnapshot, teleporter: EntitySnapshot) -> None:
        if teleporter.goal:
            self._send(unpack_place(teleporter.goal), mech, teleporter)
            return
        table, here = self._table, pack_place(teleporter.x, teleporter.y)
        progress = table.progress(mech)
        others = [place for place in progress.teleporters if place != here][1 - MAX_TELEPORTERS :]
        progress.teleporters = [*others, here]
        table.save(mech, progress)
        table.work += TASK_WORK * len(others)
        replies = [
            Reply(table.land.place_name(*place), partial(self._send, place), place=place)
            for place in map(unpack_place, reversed(others))
        ]
        text = (
            "Where to?"
            if replies
            else "It knows you now. Touch one in another village to travel between them."
        )
        self.say(mech, teleporter, text, replies)

    def _send(self, place: tuple[int, int], mech: EntitySnapshot, _: EntitySnapshot) -> None:
        self._table.work += TELEPORT_WORK
        self._table.defer(lambda: self._table.travel.send_to(mech.account, *place))
