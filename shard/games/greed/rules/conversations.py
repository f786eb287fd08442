"""Dialogue with people, signs and teleporters. An open one is not saved: a player can bump again."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from core_ext.greed.results import EntityInfo
from protocol.greed import Outcome, Verb
from protocol.greed.notices import Dialogue
from shard.games.greed.content import Content
from shard.games.greed.rules.commands import command
from shard.games.greed.rules.quests import Quests
from shard.games.greed.rules.services import Entities, Outbox, ProgressStore, Refusal
from shard.games.greed.rules.text import fill_in
from shard.games.greed.worldgen.land import Land
from shard.undo import UndoDict, UndoLog


class Reply(NamedTuple):
    text: str
    on_choose: Callable[[EntityInfo, EntityInfo], None]
    """Takes the mech and the speaker."""
    quest: str | None = None
    place: tuple[int, int] | None = None


@dataclass
class Conversations:
    _undo: UndoLog
    _content: Content
    _land: Land
    _entities: Entities
    _progress: ProgressStore
    _outbox: Outbox
    _quests: Quests

    def __post_init__(self) -> None:
        self._open: UndoDict[int, tuple[int, Sequence[Reply]]] = UndoDict(self._undo)

    def end(self, account: int) -> None:
        self._open.pop(account, None)

    @command(Verb.ANSWER)
    def answer(self, mech: EntityInfo, choice: int) -> None:
        speaker_id, replies = self._open.get(mech.account, (0, ()))
        if choice >= len(replies):
            raise Refusal(Outcome.NO_SUCH_THING if replies else Outcome.NOT_OPEN)
        speaker = self._entities.trigger_near(mech, speaker_id)
        self.end(mech.account)
        replies[choice].on_choose(mech, speaker)

    def show(self, mech: EntityInfo, speaker: EntityInfo, text: str, replies: Sequence[Reply] = ()) -> None:
        self._open[mech.account] = speaker.id, replies
        self._outbox.notify(
            mech.account,
            Dialogue(
                speaker.id,
                self._content.triggers[speaker.trigger or ""].name,
                fill_in(text, mech, self._land),
                [fill_in(reply.text, mech, self._land) for reply in replies],
                [reply.quest for reply in replies],
                [reply.place for reply in replies],
            ),
        )

    # People

    def talk(self, mech: EntityInfo, person: EntityInfo) -> None:
        node = self._content.triggers[person.trigger or ""].dialogue or ""
        self._speak(node, mech, person, self._quest_replies(mech, person))

    def _speak(
        self, node: str, mech: EntityInfo, person: EntityInfo, quest_replies: Sequence[Reply] = ()
    ) -> None:
        speech = self._content.dialogue[node]
        replies = [Reply(choice.text, partial(self._speak, choice.to)) for choice in speech.choices]
        self.show(mech, person, speech.text, [*quest_replies, *replies])

    def _quest_replies(self, mech: EntityInfo, person: EntityInfo) -> list[Reply]:
        quests, progress = self._content.quests, self._progress.load(mech)
        return [
            *(
                Reply(f"About {quests[key].title}...", partial(self._turn_in, key), key)
                for key, step, _ in self._quests.steps(progress)
                if step.action == "talk" and step.subject == person.trigger
            ),
            *(
                Reply(f"Quest: {quests[key].title}", partial(self._offer, key), key)
                for key in self._quests.on_offer(progress)
                if quests[key].giver == person.trigger
            ),
        ]

    def _offer(self, key: str, mech: EntityInfo, person: EntityInfo) -> None:
        replies = [Reply("I'll do it.", partial(self._accept, key), key), Reply("Not now.", self.talk)]
        self.show(mech, person, self._content.quests[key].offer, replies)

    def _accept(self, key: str, mech: EntityInfo, person: EntityInfo) -> None:
        progress = self._progress.load(mech)
        if key not in self._quests.on_offer(progress):
            raise Refusal(Outcome.NOT_OPEN)
        self._quests.begin(mech, progress, key)
        self._quests.save_and_show(mech, progress)
        self.show(mech, person, self._content.quests[key].steps[0].text, self._quest_replies(mech, person))

    def _turn_in(self, key: str, mech: EntityInfo, person: EntityInfo) -> None:
        progress = self._progress.load(mech)
        step = next((step for active, step, _ in self._quests.steps(progress) if active == key), None)
        if step is None or (step.action, step.subject) != ("talk", person.trigger):
            raise Refusal(Outcome.NOT_OPEN)
        self._quests.advance(mech, progress, key)
        self._quests.save_and_show(mech, progress)
        self.show(mech, person, step.says or step.text, self._quest_replies(mech, person))
