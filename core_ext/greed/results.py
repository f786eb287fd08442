"""What `GreedCore` and `ScriptApi` return. Their calls are declared in protocol/greed/calls.py."""

from typing import NamedTuple


class EntityInfo(NamedTuple):
    """A mech or a trigger on this shard's own land."""

    id: int
    x: int
    y: int
    account: int
    name: str
    trigger: str | None
    level: int
    xp: int
    credits: int
    party: int
    goal: int
    stamp: int
    is_safe: bool


class PendingCommand(NamedTuple):
    verb: int
    arguments: list[int]
    text: bytes


class BlowResult(NamedTuple):
    has_landed: bool
    victim_at: tuple[int, int] | None = None
    """Set if the victim has become a ghost."""
