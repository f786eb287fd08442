"""What a GREED world is made from. It is stored when the world is created, and never changes."""

import secrets
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict

from core_ext.engine.engine import ZONE_SIDE
from shard.games.greed.limits import DEFAULT_WORLD_SIZE, MIN_WORLD_SIZE
from shard.games.greed.worldgen.version import GENERATOR_VERSION, check_generator
from store.errors import StoreError

TerrainKind = Literal["wild", "open"]


class WorldPlan(BaseModel):
    model_config = ConfigDict(frozen=True)

    seed: int
    terrain: TerrainKind = "wild"
    size: int = DEFAULT_WORLD_SIZE
    generator: int = GENERATOR_VERSION

    @classmethod
    def propose(cls, seed: int | None, terrain: TerrainKind | None, size: int | None) -> Self:
        """The world to create if there is none yet. Raises ValueError if it cannot be made."""
        plan = cls(
            seed=secrets.randbits(32) if seed is None else seed,
            terrain=terrain or "wild",
            size=size or DEFAULT_WORLD_SIZE,
        )
        if plan.terrain == "wild" and (plan.size < MIN_WORLD_SIZE["wild"] or plan.size % ZONE_SIDE):
            raise ValueError(
                f"world_size is {plan.size}, but wild terrain needs a multiple of {ZONE_SIDE} "
                f"from {MIN_WORLD_SIZE['wild']}"
            )
        return plan

    def encode(self) -> bytes:
        return self.model_dump_json().encode()

    @classmethod
    def decode(cls, stored: bytes) -> Self:
        check_generator(stored)
        try:
            return cls.model_validate_json(stored)
        except ValueError as error:
            raise StoreError(f"the world's stored plan cannot be read: {stored[:200]!r}") from error
