"""The quest tree. All progress is each player's own."""

from collections.abc import Iterator
from functools import lru_cache

from protocol.greed import unpack_place
from protocol.greed.notices import QuestLog, Task
from shard.games.greed.content import Quest, QuestStep
from shard.games.greed.rules.context import EntitySnapshot, RuleContext
from shard.games.greed.rules.progress import Progress
from shard.games.greed.rules.things import give_loot
from shard.games.greed.work import TASK_WORK

CACHED_CAREERS = 1024


def _place_in(quest: Quest, step_id: int, done: int) -> tuple[int, int]:
    """A step's position, and the count towards it. Reloads of format 1 could remove a step outright."""
    if (position := quest.position_of(step_id)) is None:
        position = len(quest.steps) - 1
    return position, min(done, quest.steps[position].count - 1) if quest.id_at(position) == step_id else 0


class Quests:
    def __init__(self, table: RuleContext) -> None:
        self._table = table
        self._quests = table.content.quests
        self._unlocked = lru_cache(CACHED_CAREERS)(self._find_unlocked)

    def steps(self, progress: Progress) -> Iterator[tuple[str, QuestStep, int]]:
        """The step that each active quest has reached, and how often it has been done."""
        for key, reached in list(progress.active.items()):
            if quest := self._quests.get(key):
                position, done = _place_in(quest, *reached)
                yield key, quest.steps[position], done

    def begin(self, progress: Progress, key: str) -> None:
        progress.active[key] = self._quests[key].id_at(0), 0

    def on_offer(self, progress: Progress) -> list[str]:
        return [key for key in self._unlocked(frozenset(progress.finished)) if key not in progress.active]

    def _find_unlocked(self, finished: frozenset[str]) -> list[str]:
        return [
            key
            for key, quest in self._quests.items()
            if finished.issuperset(quest.after) and key not in finished
        ]

    def show(self, mech: EntitySnapshot, progress: Progress) -> None:
        self._table.tell(
            mech.account,
            QuestLog(
                list(self._tasks(mech, progress)),
                [self._quests[key].title for key in progress.finished if key in self._quests],
                len(self._quests),
                progress.keys_held(self._table.content),
                [unpack_place(place) for place in progress.opened],
            ),
        )

    def greet(self, mech: EntitySnapshot, progress: Progress) -> None:
        named = progress.keys
        progress.keys = [key for key in named if key not in progress.keys_earned(self._table.content)]
        if self._catch_up(mech, progress) or progress.keys != named:
            self._table.save(mech, progress)
        self.show(mech, progress)

    def note(self, mech: EntitySnapshot, action: str, subject: str | None = None) -> None:
        """Count a deed towards every quest that is waiting for it."""
        if waiting := self._waiting_for(self._table.cached_progress(mech.account), action, subject):
            progress = self._table.progress(mech)
            for key in waiting:
                self.advance(mech, progress, key)
            self.settle(mech, progress)

    def _waiting_for(self, progress: Progress, action: str, subject: str | None) -> list[str]:
        return [
            key
            for key, step, _ in self.steps(progress)
            if step.action == action and (action != "defeat" or step.subject in (None, subject))
        ]

    def settle(self, mech: EntitySnapshot, progress: Progress) -> None:
        """Draw the consequences of a change in progress, then save and show it."""
        self._catch_up(mech, progress)
        self._table.save(mech, progress)
        self.show(mech, progress)

    def advance(self, mech: EntitySnapshot, progress: Progress, key: str) -> None:
        quest = self._quests[key]
        position, done = _place_in(quest, *progress.active[key])
        if done + 1 < quest.steps[position].count:
            progress.active[key] = quest.id_at(position), done + 1
        elif position + 1 < len(quest.steps):
            progress.active[key] = quest.id_at(position + 1), 0
        else:
            self._finish(mech, progress, key)

    def _catch_up(self, mech: EntitySnapshot, progress: Progress) -> bool:
        """Begin the quests that need no giver, and pass over chests that are open already."""
        has_changed = False
        while True:
            begun = [key for key in self.on_offer(progress) if self._quests[key].giver is None]
            for key in begun:
                self.begin(progress, key)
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

    def _finish(self, mech: EntitySnapshot, progress: Progress, key: str) -> None:
        table, quest = self._table, self._quests[key]
        is_new_key = quest.key not in progress.keys_held(table.content)
        del progress.active[key]
        progress.finished.append(key)
        gifts = give_loot(table, mech, quest.loot, quest.level)
        if quest.xp:
            gifts.append(f"{quest.xp} XP")
            table.dealings.award(mech.account, quest.xp)
        if quest.key and is_new_key:
            gifts.append(quest.key)
        table.score(mech.account)
        reward = f" Reward: {', '.join(gifts)}." if gifts else ""
        table.inform(mech.account, f"Quest finished: {quest.title}.{reward}")

    def _tasks(self, mech: EntitySnapshot, progress: Progress) -> Iterator[Task]:
        for key, step, done in self.steps(progress):
            yield self._task(mech, key, step, done, taken=True)
        for key in self.on_offer(progress):
            if giver := self._quests[key].giver:
                text = f"Talk to {self._table.content.triggers[giver].name}."
                yield self._task(
                    mech, key, QuestStep(action="talk", subject=giver, text=text), 0, taken=False
                )

    def _task(self, mech: EntitySnapshot, key: str, step: QuestStep, done: int, *, taken: bool) -> Task:
        quest, text = self._quests[key], self._table.fill_in(step.text, mech)
        self._table.work += TASK_WORK
        goal = self._table.land.locate(step.subject, mech.x, mech.y) if step.subject else None
        return Task(
            key, quest.title, text, taken, step.action, step.subject, done, step.count, quest.level, goal
        )
