"""What a GREED world is made from. It is stored when the world is created, and never changes."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict

from protocol.greed import NAME
from shard.games.greed.limits import DEFAULT_WORLD_SIZE
from shard.games.greed.worldgen.version import GENERATOR_VERSION, check_generator
from store.client.connections import BlockingConnection
from store.errors import StoreError
from store.world import identity

TerrainKind = Literal["wild", "open"]


class WorldPlan(BaseModel):
    model_config = ConfigDict(frozen=True)

    seed: int
    terrain: TerrainKind = "wild"
    size: int = DEFAULT_WORLD_SIZE
    generator: int = GENERATOR_VERSION

    def encode(self) -> bytes:
        return self.model_dump_json().encode()

    @classmethod
    def decode(cls, stored: bytes) -> Self:
        check_generator(stored)
        try:
            return cls.model_validate_json(stored)
        except ValueError as error:
            raise StoreError(f"the world's stored plan cannot be read: {stored[:200]!r}") from error


def read_plan(connection: BlockingConnection) -> WorldPlan:
    return WorldPlan.decode(connection.call(identity.read_game(NAME)))
