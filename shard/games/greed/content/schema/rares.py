"""What makes a base or a turret rare."""

from typing import Annotated, Generic, TypeVar

from pydantic import Field

from shard.games.greed.content.schema import keys
from shard.games.greed.content.schema.fields import Key, Model, Text

Common = TypeVar("Common")


class _Rare(Model, Generic[Common]):
    of: Common
    """The common row that it is drawn as."""
    text: Text
    effects: dict[Key, Annotated[int, Field(ge=1, le=100)]] = Field(min_length=1, max_length=2)


class RareBase(_Rare[keys.Base]):
    pass


class RareTurret(_Rare[keys.Turret]):
    pass
