"""Dialogue and quests."""

from typing import Annotated, Literal

from pydantic import Field

from shard.games.greed.content.schema import keys
from shard.games.greed.content.schema.fields import Key, Level, Model, Name, Text


class Choice(Model):
    text: Text
    to: keys.Speech


class Speech(Model):
    text: Text
    choices: list[Choice] = Field(default=[], max_length=6)


QuestAction = Literal[
    "talk",
    "open",
    "defeat",
    "deploy",
    "collect",
    "use",
    "buy",
    "sell",
    "merge",
    "swap_turrets",
    "claim",
    "station",
]

StepId = Annotated[int, Field(ge=0, le=9999)]


class QuestStep(Model):
    id: StepId | None = None
    """What saved progress calls it. Left out, it is the step's position, from 0."""
    replaces: list[StepId] = Field(default=[], max_length=100)
    """The ids of steps that were removed. Whoever was on one of them is on this."""
    action: QuestAction
    subject: Key | None = None
    """The person to talk to, the chest to open, or the enemy to defeat; any enemy if left out."""
    count: int = Field(default=1, ge=1, le=100)
    text: Text
    says: Text | None = None
    """What the person says."""


class Quest(Model):
    title: Name
    level: Level
    after: list[keys.Quest] = Field(default=[], max_length=8)
    giver: keys.Trigger | None = None
    """Without one, it begins by itself."""
    offer: Text
    steps: list[QuestStep] = Field(min_length=1, max_length=8)
    loot: keys.Loot | None = None
    xp: int = Field(default=0, ge=0, le=100_000_000)
    key: Name | None = None

    def id_at(self, position: int) -> int:
        return position if (given := self.steps[position].id) is None else given

    def position_of(self, step_id: int) -> int | None:
        for position, step in enumerate(self.steps):
            if step_id == self.id_at(position) or step_id in step.replaces:
                return position
        return None
