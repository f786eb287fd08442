"""The types of fields that name a row of a table, which must have it."""

from typing import Annotated

from shard.content_files import key_of
from shard.games.greed.content.schema.fields import Key

Tile = Annotated[Key, key_of("tiles")]
Base = Annotated[Key, key_of("bases")]
Turret = Annotated[Key, key_of("turrets")]
Item = Annotated[Key, key_of("items")]
Loot = Annotated[Key, key_of("loot")]
Enemy = Annotated[Key, key_of("enemies")]
Trigger = Annotated[Key, key_of("triggers")]
Shop = Annotated[Key, key_of("shops")]
Speech = Annotated[Key, key_of("dialogue")]
Quest = Annotated[Key, key_of("quests")]
