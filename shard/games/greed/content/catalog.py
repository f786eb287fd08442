"""What a client is told of the content. Quests, shops and loot stay secret until they are met."""

from typing import Any

import msgpack

from protocol.greed import NAME
from protocol.limits import VIEW_RADIUS
from shard.games.greed.content import Content

SHOWN = {
    "tiles": None,
    "bases": None,
    "turrets": None,
    "items": None,
    "enemies": {"name"},
    "triggers": {"name", "effect"},
}
SHOWN_OF_BOSS: dict[str, Any] = {
    "title": True,
    "strength_percent": True,
    "phases": {"__all__": {"from_percent", "hint"}},
}
SHOWN_OF_HOLDINGS = {"day_s", "holding_levels"}
SHOWN_RULES = {"alert_steps", "ram_strength", "speed_percent_per_level"}


def encode_catalog(content: Content, size: int, tick_ms: int) -> bytes:
    tables = {
        name: [{"key": key, **row.model_dump(include=shown)} for key, row in getattr(content, name).items()]
        for name, shown in SHOWN.items()
    }
    bosses = content.bosses.enemies if content.bosses else {}
    for row in tables["triggers"]:
        if shop := content.shops.get(content.triggers[row["key"]].shop or ""):
            row["sells"] = shop.sells
    return msgpack.packb(
        {
            "game": NAME,
            "size": size,
            "tick_ms": tick_ms,
            "turn_ms": content.rules.turn_ms,
            "view_radius": VIEW_RADIUS,
            "queued_commands": content.rules.queued_commands,
            "level_xp": content.rules.level_xp,
            "level_strength": content.rules.level_strength,
            "price_per_level": content.rules.price_per_level,
            **content.rules.model_dump(include=SHOWN_RULES),
            **(content.holdings.model_dump(include=SHOWN_OF_HOLDINGS) if content.holdings else {}),
            "matrix": content.matrix,
            "bosses": {key: boss.model_dump(include=SHOWN_OF_BOSS) for key, boss in bosses.items()},
            **tables,
        }
    )
