"""The content that fills the world: enemies, loot, triggers, shops, dialogue and quests."""

from typing import Annotated, Literal

from pydantic import Field

from shard.games.greed.content.basics import MAX_DISTANCE, Distance, Key, Level, Model, Name, Seconds, Text


class Find(Model):
    """An item, or a unit of a base and perhaps a turret."""

    item: Key | None = None
    base: Key | None = None
    turret: Key | None = None
    count: int = Field(default=1, ge=1, le=20)
    percent: int = Field(default=100, ge=1, le=100)
    """The chance of each of the `count`."""


class Loot(Model):
    credits_per_level: int = Field(default=0, ge=0, le=10_000)
    finds: list[Find] = Field(default=[], max_length=24)


class Enemy(Model):
    name: Name
    base: Key
    turret: Key | None = None
    credits_per_level: int = Field(ge=0, le=10_000)
    loot: Key | None = None
    carries: list[Key] = Field(default=[], max_length=12)
    """Enemies that it deploys."""
    weight: int = Field(default=0, ge=0, le=1_000)
    """How common it is in the open. At 0 it is found only where something places it."""
    min_distance: Distance = 0
    max_distance: Distance = MAX_DISTANCE


class Trigger(Model):
    name: Name
    effect: Literal["repair", "switch", "door", "gate", "teleporter", "chest", "sign", "person", "shop"]
    text: Text | None = None
    """What a sign says, or a shut door or gate."""
    key: Name | None = None
    """What a gate needs, or a chest gives."""
    loot: Key | None = None
    ambush: list[Key] = Field(default=[], max_length=6)
    """Enemies that spring on each player who opens a chest."""
    dialogue: Key | None = None
    shop: Key | None = None


class Shop(Model):
    goods: list[Find] = Field(min_length=1, max_length=24)
    restock_s: Seconds
    capacity: int = Field(ge=1, le=500)


class Choice(Model):
    text: Text
    to: Key


class Speech(Model):
    text: Text
    choices: list[Choice] = Field(default=[], max_length=6)


Deed = Literal["talk", "open", "defeat", "deploy", "collect", "use", "buy", "sell", "merge", "swap_turrets"]

StepId = Annotated[int, Field(ge=0, le=9999)]


class QuestStep(Model):
    id: StepId | None = None
    """What saved progress calls it. Left out, it is the step's position, from 0."""
    replaces: list[StepId] = Field(default=[], max_length=100)
    """The ids of steps that were removed. Whoever was on one of them is on this."""
    action: Deed
    subject: Key | None = None
    """The person to talk to, the chest to open, or the enemy to defeat; any enemy if left out."""
    count: int = Field(default=1, ge=1, le=100)
    text: Text
    says: Text | None = None
    """What the person says."""


class Quest(Model):
    title: Name
    level: Level
    after: list[Key] = Field(default=[], max_length=8)
    giver: Key | None = None
    """Without one, it begins by itself."""
    offer: Text
    steps: list[QuestStep] = Field(min_length=1, max_length=8)
    loot: Key | None = None
    xp: int = Field(default=0, ge=0, le=100_000_000)
    key: Name | None = None

    def id_at(self, position: int) -> int:
        return position if (given := self.steps[position].id) is None else given

    def position_of(self, step_id: int) -> int | None:
        for position, step in enumerate(self.steps):
            if step_id == self.id_at(position) or step_id in step.replaces:
                return position
        return None
