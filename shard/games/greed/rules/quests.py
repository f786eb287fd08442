"""The quest tree. All progress is each player's own."""

from collections.abc import Iterator
from functools import lru_cache

from protocol.greed import unpack_place
from protocol.notices import QuestLog, Task
from shard.games.greed.content import QuestStep
from shard.games.greed.rules.progress import CACHED_NOTES, Progress
from shard.games.greed.rules.table import Figure, Table
from shard.games.greed.rules.things import give_loot

CACHED_CAREERS = 1024


class Quests:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._quests = table.content.quests
        self._unlocked = lru_cache(CACHED_CAREERS)(self._find_unlocked)
        self._awaits = lru_cache(CACHED_NOTES)(self._find_awaited)

    def steps(self, progress: Progress) -> Iterator[tuple[str, QuestStep, int]]:
        """The step that each active quest has reached, and how often it has been done."""
        for key, (number, done) in list(progress.active.items()):
            if quest := self._quests.get(key):
                yield key, quest.steps[min(number, len(quest.steps) - 1)], done

    def on_offer(self, progress: Progress) -> list[str]:
        return [key for key in self._unlocked(frozenset(progress.finished)) if key not in progress.active]

    def _find_unlocked(self, finished: frozenset[str]) -> list[str]:
        return [
            key
            for key, quest in self._quests.items()
            if finished.issuperset(quest.after) and key not in finished
        ]

    def show(self, mech: Figure, progress: Progress) -> None:
        self._table.tell(
            mech.account,
            QuestLog(
                list(self._tasks(mech, progress)),
                [self._quests[key].title for key in progress.finished if key in self._quests],
                len(self._quests),
                progress.keys,
                [unpack_place(place) for place in progress.opened],
            ),
        )

    def greet(self, mech: Figure, progress: Progress) -> None:
        if self._catch_up(mech, progress):
            self._table.save(mech, progress)
        self.show(mech, progress)

    def note(self, mech: Figure, action: str, subject: str | None = None) -> None:
        """Count a deed towards every quest that is waiting for it."""
        if not self._awaits(self._table.dealings.notes(mech.account), action, subject):
            return
        progress = self._table.progress(mech)
        waiting = self._waiting_for(progress, action, subject)
        for key in waiting:
            self.advance(mech, progress, key)
        if waiting:
            self.settle(mech, progress)

    def _waiting_for(self, progress: Progress, action: str, subject: str | None) -> list[str]:
        return [
            key
            for key, step, _ in self.steps(progress)
            if step.action == action and (action != "defeat" or step.subject in (None, subject))
        ]

    def _find_awaited(self, notes: bytes, action: str, subject: str | None) -> bool:
        """Most kills count for nothing, and reading the notes would be most of what they cost."""
        try:
            return bool(self._waiting_for(Progress.decode(notes), action, subject))
        except ValueError:
            return True  # The table sets them aside.

    def settle(self, mech: Figure, progress: Progress) -> None:
        """Draw the consequences of a change in progress, then save and show it."""
        self._catch_up(mech, progress)
        self._table.save(mech, progress)
        self.show(mech, progress)

    def advance(self, mech: Figure, progress: Progress, key: str) -> None:
        quest = self._quests[key]
        number, done = progress.active[key]
        number = min(number, len(quest.steps) - 1)
        if done + 1 < quest.steps[number].count:
            progress.active[key] = number, done + 1
        elif number + 1 < len(quest.steps):
            progress.active[key] = number + 1, 0
        else:
            self._finish(mech, progress, key)

    def _catch_up(self, mech: Figure, progress: Progress) -> bool:
        """Begin the quests that need no giver, and pass over chests that are open already."""
        has_changed = False
        while True:
            begun = [key for key in self.on_offer(progress) if self._quests[key].giver is None]
            for key in begun:
                progress.active[key] = 0, 0
                self._table.inform(mech.account, self._table.fill_in(self._quests[key].offer, mech))
            opened = [
                key
                for key, step, _ in self.steps(progress)
                if step.action == "open" and step.subject in progress.chests
            ]
            for key in opened:
                self.advance(mech, progress, key)
            if not (begun or opened):
                return has_changed
            has_changed = True

    def _finish(self, mech: Figure, progress: Progress, key: str) -> None:
        table, quest = self._table, self._quests[key]
        del progress.active[key]
        progress.finished.append(key)
        gifts = give_loot(table, mech, quest.loot, quest.level)
        if quest.xp:
            gifts.append(f"{quest.xp} XP")
            table.dealings.award(mech.account, quest.xp)
        if quest.key and quest.key not in progress.keys:
            gifts.append(quest.key)
            progress.keys.append(quest.key)
        table.score(mech.account)
        reward = f" Reward: {', '.join(gifts)}." if gifts else ""
        table.inform(mech.account, f"Quest finished: {quest.title}.{reward}")

    def _tasks(self, mech: Figure, progress: Progress) -> Iterator[Task]:
        for key, step, done in self.steps(progress):
            yield self._task(mech, key, step, done, taken=True)
        for key in self.on_offer(progress):
            if giver := self._quests[key].giver:
                text = f"Talk to {self._table.content.triggers[giver].name}."
                yield self._task(
                    mech, key, QuestStep(action="talk", subject=giver, text=text), 0, taken=False
                )

    def _task(self, mech: Figure, key: str, step: QuestStep, done: int, *, taken: bool) -> Task:
        quest, text = self._quests[key], self._table.fill_in(step.text, mech)
        goal = self._table.land.locate(step.subject, mech.x, mech.y) if step.subject else None
        return Task(
            key, quest.title, text, taken, step.action, step.subject, done, step.count, quest.level, goal
        )
