"""The field types of all content. Every number is bounded, because the core's int64 arithmetic trusts it."""

from typing import Annotated, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from protocol.greed.limits import MAX_LEVEL
from protocol.limits import MAX_KEY_BYTES, MAX_ROWS
from shard.games.greed.limits import MAX_DISTANCE

Key = Annotated[str, Field(pattern=rf"^[a-z][a-z0-9_]{{0,{MAX_KEY_BYTES - 2}}}$")]
Name = Annotated[str, Field(min_length=1, max_length=40, pattern=r"^[^\p{Cc}]*$")]
Text = Annotated[str, Field(min_length=1, max_length=600, pattern=r"^[^\p{Cc}]*$")]
Level = Annotated[int, Field(ge=1, le=MAX_LEVEL)]
Seconds = Annotated[int, Field(ge=1, le=1_000_000)]
Percent = Annotated[int, Field(ge=0, le=100)]
Modifier = Annotated[int, Field(ge=-90, le=200)]
Distance = Annotated[int, Field(ge=0, le=MAX_DISTANCE)]
NoiseLevel = Annotated[int, Field(ge=-100, le=100)]

Row = TypeVar("Row")
Table = Annotated[dict[Key, Row], Field(min_length=1, max_length=MAX_ROWS)]


class Model(BaseModel):
    model_config = ConfigDict(
        frozen=True,
        strict=True,
        extra="forbid",
        validate_by_name=True,
        serialize_by_alias=True,
        defer_build=True,
    )
