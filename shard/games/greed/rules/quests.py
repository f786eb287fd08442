"""The quest tree. All progress is each player's own."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from core_ext.greed.results import EntityInfo
from core_ext.greed.script_api import ScriptApi
from protocol.greed import unpack_place
from protocol.greed.notices import Banner, QuestLog, Task
from shard.games.greed.content import Content
from shard.games.greed.content.schema.story import QuestStep
from shard.games.greed.limits import TASK_WORK
from shard.games.greed.rules.contract_offers import task_of, with_jobs
from shard.games.greed.rules.progress import Progress
from shard.games.greed.rules.rankings import Rankings
from shard.games.greed.rules.services import CACHED_PLAYERS, Entities, Outbox, ProgressStore, WorkMeter
from shard.games.greed.rules.text import fill_in, listed
from shard.games.greed.rules.things import give_loot
from shard.games.greed.worldgen.land import Land

CACHE_SIZE = 1024


@dataclass
class Quests:
    _api: ScriptApi
    _content: Content
    _land: Land
    _entities: Entities
    _progress: ProgressStore
    _outbox: Outbox
    _work: WorkMeter
    _rankings: Rankings

    def __post_init__(self) -> None:
        self._quests = self._content.quests
        self._unlocked = lru_cache(CACHE_SIZE)(self._find_unlocked)
        self._position = lru_cache(CACHE_SIZE)(self._find_position)
        # Each kill and each deployment asks, and seldom counts for a quest.
        self._awaited = lru_cache(CACHED_PLAYERS)(self._find_awaited)
        # Those who respawn in one village ask from one tile.
        self._locate = lru_cache(CACHE_SIZE)(self._land.locate)

    def _find_position(self, key: str, step_id: int, done: int) -> tuple[int, int]:
        """A step's position, and the count towards it. Reloads of format 1 could remove a step outright."""
        quest = self._quests[key]
        if (position := quest.position_of(step_id)) is None:
            position = len(quest.steps) - 1
        most = quest.steps[position].count - 1 if quest.id_at(position) == step_id else 0
        return position, min(done, most)

    def steps(self, progress: Progress) -> Iterator[tuple[str, QuestStep, int]]:
        """The step that each active quest has reached, and how often it has been done."""
        for key, reached in list(progress.active.items()):
            if quest := self._quests.get(key):
                position, done = self._position(key, *reached)
                yield key, quest.steps[position], done

    def begin(self, mech: EntityInfo, progress: Progress, key: str) -> None:
        progress.active[key] = self._quests[key].id_at(0), 0
        self._outbox.notify(mech.account, Banner("quest", self._quests[key].title, "New quest"))

    def on_offer(self, progress: Progress) -> list[str]:
        return [key for key in self._unlocked(frozenset(progress.finished)) if key not in progress.active]

    def _find_unlocked(self, finished: frozenset[str]) -> list[str]:
        return [
            key
            for key, quest in self._quests.items()
            if finished.issuperset(quest.after) and key not in finished
        ]

    def _show(self, mech: EntityInfo, progress: Progress) -> None:
        self._outbox.notify(
            mech.account,
            QuestLog(
                list(self._tasks(mech, progress)),
                [self._quests[key].title for key in progress.finished if key in self._quests],
                len(self._quests),
                progress.keys_held(self._content),
                [unpack_place(place) for place in progress.opened],
            ),
        )

    def on_attach(self, mech: EntityInfo, progress: Progress) -> None:
        named = progress.keys
        progress.keys = [key for key in named if key not in progress.keys_earned(self._content)]
        if self._auto_advance(mech, progress) or progress.keys != named:
            self._progress.save(mech, progress)
        self._show(mech, progress)

    def refresh(self, account: int) -> None:
        """For a mech that has moved far, since each task points at the nearest place that will do."""
        if mech := self._entities.mech(account):
            self._show(mech, self._progress.cached(account))

    def may_credit(self, account: int, action: str) -> bool:
        """False if `credit` would do nothing. It changes nothing itself, so it needs no savepoint."""
        awaited = self._awaited(self._api.notes(account)) if self._api.mech_id(account) else ()
        return awaited is None or action in awaited

    def _find_awaited(self, notes: bytes) -> tuple[str, ...] | None:
        """None for damaged notes, which `credit` quarantines."""
        try:
            progress = Progress.decode(notes)
        except ValueError:
            return None
        return tuple(step.action for _, step, _ in self.steps(progress))

    def credit(self, account: int, action: str, subject: str | None = None) -> None:
        """Count an action towards every quest that is waiting for it."""
        if not self.may_credit(account, action):
            return
        waiting = self._waiting_for(self._progress.cached(account), action, subject)
        if waiting and (mech := self._entities.mech(account)):
            progress = self._progress.load(mech)
            for key in waiting:
                self.advance(mech, progress, key)
            self.save_and_show(mech, progress)

    def _waiting_for(self, progress: Progress, action: str, subject: str | None) -> list[str]:
        return [
            key
            for key, step, _ in self.steps(progress)
            if step.action == action and (action != "defeat" or step.subject in (None, subject))
        ]

    def save_and_show(self, mech: EntityInfo, progress: Progress) -> None:
        """Draw the consequences of a change in progress, then save and show it."""
        self._auto_advance(mech, progress)
        self._progress.save(mech, progress)
        self._show(mech, progress)

    def advance(self, mech: EntityInfo, progress: Progress, key: str) -> None:
        quest = self._quests[key]
        position, done = self._position(key, *progress.active[key])
        if done + 1 < quest.steps[position].count:
            progress.active[key] = quest.id_at(position), done + 1
        elif position + 1 < len(quest.steps):
            progress.active[key] = quest.id_at(position + 1), 0
        else:
            self._finish(mech, progress, key)

    def _auto_advance(self, mech: EntityInfo, progress: Progress) -> bool:
        """Begin the quests that need no giver, and pass over chests that are open already."""
        has_changed = False
        while True:
            begun = [key for key in self.on_offer(progress) if self._quests[key].giver is None]
            for key in begun:
                self.begin(mech, progress, key)
                self._outbox.inform(mech.account, fill_in(self._quests[key].offer, mech, self._land))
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

    def _finish(self, mech: EntityInfo, progress: Progress, key: str) -> None:
        quest = self._quests[key]
        is_new_key = quest.key not in progress.keys_held(self._content)
        del progress.active[key]
        progress.finished.append(key)
        gifts = give_loot(self._api, self._content, mech, quest.loot, quest.level)
        if quest.key and is_new_key:
            gifts.append(quest.key)
        self.conclude(mech, "quest", quest.title, gifts, quest.xp)

    def conclude(self, mech: EntityInfo, kind: str, title: str, gifts: list[str], xp: int) -> None:
        """Award the XP for a quest or a contract, and announce all of its reward."""
        if xp:
            gifts = [*gifts, f"{xp} XP"]
            self._api.award(mech.account, xp)
        self._rankings.update(mech.account)
        news, reward = f"{kind.capitalize()} finished", f" Reward: {listed(gifts)}." if gifts else ""
        self._outbox.inform(mech.account, f"{news}: {title}.{reward}")
        self._outbox.notify(mech.account, Banner(kind, title, f"{news}.{reward}"))

    def _tasks(self, mech: EntityInfo, progress: Progress) -> Iterator[Task]:
        for key, step, done in self.steps(progress):
            yield self._task(mech, key, step, done, taken=True)
        for contract, job in with_jobs(self._content, progress.contracts):
            yield task_of(self._content, contract, job)
        for key in self.on_offer(progress):
            if giver := self._quests[key].giver:
                text = f"Talk to {self._content.triggers[giver].name}."
                yield self._task(
                    mech, key, QuestStep(action="talk", subject=giver, text=text), 0, taken=False
                )

    def _task(self, mech: EntityInfo, key: str, step: QuestStep, done: int, *, taken: bool) -> Task:
        quest, text = self._quests[key], fill_in(step.text, mech, self._land)
        self._work.units += TASK_WORK
        goal = self._locate(step.subject, mech.x, mech.y) if step.subject else None
        return Task(
            key, quest.title, text, taken, step.action, step.subject, done, step.count, quest.level, goal
        )
