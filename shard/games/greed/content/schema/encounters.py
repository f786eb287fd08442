"""What players meet in the world: loot, enemies, triggers and shops."""

from typing import Literal

from pydantic import Field

from shard.games.greed.content.schema import keys
from shard.games.greed.content.schema.fields import Distance, Model, Name, Seconds, Text
from shard.games.greed.limits import MAX_DISTANCE


class Find(Model):
    """An item, or a unit of a base and perhaps a turret."""

    item: keys.Item | None = None
    base: keys.Base | None = None
    turret: keys.Turret | None = None
    count: int = Field(default=1, ge=1, le=20)
    percent: int = Field(default=100, ge=1, le=100)
    """The chance of each of the `count`."""


class Loot(Model):
    credits_per_level: int = Field(default=0, ge=0, le=10_000)
    finds: list[Find] = Field(default=[], max_length=24)


class Enemy(Model):
    name: Name
    base: keys.Base
    turret: keys.Turret | None = None
    credits_per_level: int = Field(ge=0, le=10_000)
    loot: keys.Loot | None = None
    carries: list[keys.Enemy] = Field(default=[], max_length=12)
    """Enemies that it deploys."""
    weight: int = Field(default=0, ge=0, le=1_000)
    """How common it is in the open. At 0 it is found only where something places it."""
    min_distance: Distance = 0
    max_distance: Distance = MAX_DISTANCE
    road_radius: int | None = Field(default=None, ge=1, le=30)
    """In the open it is found only this close to a road."""


class Trigger(Model):
    name: Name
    effect: Literal[
        "repair", "switch", "door", "gate", "teleporter", "chest", "sign", "person", "shop", "flag"
    ]
    text: Text | None = None
    """What a sign says, or a shut door or gate."""
    key: Name | None = None
    """What a gate needs, or a chest gives."""
    loot: keys.Loot | None = None
    ambush: list[keys.Enemy] = Field(default=[], max_length=6)
    """Enemies that spring on each player who opens a chest."""
    dialogue: keys.Speech | None = None
    shop: keys.Shop | None = None


class Shop(Model):
    goods: list[Find] = Field(min_length=1, max_length=24)
    restock_s: Seconds
    capacity: int = Field(ge=1, le=500)
    sells: Name | None = None
