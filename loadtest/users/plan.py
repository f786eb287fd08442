"""What a run is asked to do: where, with whom, in what shape, and what counts as passing."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal, get_args

from loadtest.limits import MAX_PAUSED_STALL_MS, MAX_STALL_MS
from protocol.common.streams import Address

DEFAULT_URL = "tcp://127.0.0.1:7777"
DEFAULT_USERS = 50
DEFAULT_SPAWN_RATE = 10.0
DEFAULT_TIMEOUT_S = 10.0
DEFAULT_MIX = "explorer=20,fighter=30,trader=15,idler=20,returner=10,islander=5,raider=0"
KINDS = tuple(part.partition("=")[0] for part in DEFAULT_MIX.split(","))
REQUIRABLE_COUNTS = ("blows", "kills", "trades", "deals", "reconnections", "matches", "claims", "raids")
"""The counts that a run can be required to show."""

Shape = Literal["steady", "ramp", "spike", "soak"]
SHAPES: tuple[Shape, ...] = get_args(Shape)
HOLD_S: dict[Shape, int] = {"steady": 60, "ramp": 180, "spike": 180, "soak": 3600}
RAMP_STEPS = 10
SPIKE_BASE, SPIKE_RISE_S = 0.2, 5
SOAK_WAVES, SOAK_LOW_SHARE = 10, 0.8


@dataclass(frozen=True)
class Thresholds:
    max_failure_ratio: float = 0.0
    max_p95_ms: float = 500.0
    max_p99_ms: float = 1000.0
    required: tuple[str, ...] = ()
    max_stall_ms: float = MAX_STALL_MS
    max_paused_stall_ms: float = MAX_PAUSED_STALL_MS


def _parts(text: str) -> list[str]:
    return [part.strip() for part in text.split(",") if part.strip()]


def parse_urls(text: str) -> list[Address]:
    return [Address.parse(url) for url in _parts(text) or [text]]


def parse_mix(text: str, kinds: Collection[str] = KINDS) -> dict[str, int]:
    """Such as "fighter=3,trader". A kind with no weight has 1."""
    mix = {}
    for part in _parts(text.lower()):
        kind, has_weight, weight = (each.strip() for each in part.partition("="))
        if kind not in kinds:
            raise ValueError(f"the kinds of user are {', '.join(kinds)}, not {kind!r}")
        if has_weight and not (weight.isdecimal() and len(weight) <= 6):
            raise ValueError(f"a weight is a whole number below a million, not {weight!r}")
        mix[kind] = int(weight) if has_weight else 1
    if not any(mix.get(kind, kind not in KINDS) for kind in kinds):
        raise ValueError("the mix has no users in it")
    return mix


def parse_required(text: str, *, allows_any: bool = False) -> tuple[str, ...]:
    """A tester's own users may count anything."""
    unknown = [part for part in _parts(text.lower()) if part not in REQUIRABLE_COUNTS]
    if unknown and not allows_any:
        raise ValueError(f"a run can be required to show {', '.join(REQUIRABLE_COUNTS)}, not {unknown[0]!r}")
    return tuple(_parts(text.lower()))


def default_length_s(shape: Shape, users: int, rate: float) -> int:
    return math.ceil(users / rate) + HOLD_S[shape]


def users_at(
    shape: Shape, users: int, rate: float, length_s: float, now_s: float
) -> tuple[int, float] | None:
    """How many users there should be, and how many may come or go in a second. None at the end."""
    if (progress := now_s / length_s) >= 1:
        return None
    if shape == "ramp":
        return math.ceil(users * (int(progress * RAMP_STEPS) + 1) / RAMP_STEPS), rate
    if shape == "spike":
        base = math.ceil(users * SPIKE_BASE)
        if progress < 1 / 3:
            return base, rate
        return users if progress < 2 / 3 else base, max(rate, (users - base) / SPIKE_RISE_S)
    if shape == "soak" and 0.7 <= progress * SOAK_WAVES % 1 < 0.85:
        return math.ceil(users * SOAK_LOW_SHARE), rate
    return users, rate
