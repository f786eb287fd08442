"""Finding a model by its name, which is a tuple such as ("base", key, class)."""

from collections.abc import Container
from typing import Any

from clients.desktop.art import bases, props, turrets, villages
from clients.desktop.art.shapes import Model
from clients.python_bot import View

ModelName = tuple[Any, ...]


def model_named(name: ModelName) -> Model:
    match name:
        case ("base", key, base_class):
            return bases.chassis(key, base_class).model
        case ("turret", key, turret_class):
            return turrets.turret(key, turret_class)
        case ("house", columns, rows, variant, region):
            return villages.house(columns, rows, variant, region)
        case ("trigger", key, effect):
            return props.TRIGGERS.get(key) or props.TRIGGERS.get(effect, props.TRIGGERS["switch"])
    return (props.SCENERY | props.OTHERS)[name[0]]


def base_name(view: View, key: str | None) -> ModelName:
    return "base", *_drawn_as(view.content("bases", key), bases.BY_KEY)


def turret_name(view: View, key: str | None) -> ModelName:
    return "turret", *_drawn_as(view.content("turrets", key), turrets.BY_KEY)


def _drawn_as(row: dict[str, Any], drawn: Container[str]) -> tuple[str, str]:
    """A rare one has the shape of its common kind, unless it has its own."""
    return row["rare"]["of"] if row.get("rare") and row["key"] not in drawn else row["key"], row["class"]


def rarities(view: View, base: str | None, turret: str | None) -> list[str]:
    """What the rare parts of a unit do."""
    rows = [view.content(table, key) for table, key in (("bases", base), ("turrets", turret)) if key]
    return [row["rare"]["text"] for row in rows if row.get("rare")]


def whole_unit(view: View, base: str | None, turret: str | None) -> Model:
    top = model_named(turret_name(view, turret)) if turret else []
    return bases.chassis(*base_name(view, base)[1:]).with_turret(top)
