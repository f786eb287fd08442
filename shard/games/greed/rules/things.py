"""Units and items as players are shown them: in a hold, as loot, and when inspected."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, fields
from typing import Any

from core_ext.greed.results import EntityInfo
from core_ext.greed.script_api import ScriptApi
from protocol.greed import FIELDS, Outcome, Verb, unit_name
from protocol.greed.notices import Forecast, Inspection, Thing
from shard.games.greed.content import Content, blueprints
from shard.games.greed.rules.commands import command
from shard.games.greed.rules.services import Outbox, Refusal
from shard.games.greed.rules.text import counted

_SHOWN = [field.name for field in fields(Thing)]
_TREE_FIELDS = tuple(tuple(each) for name in _SHOWN if name != "slot" for each in FIELDS if each.name == name)

Tree = dict[str, Any]
"""A `Thing` as it is sent. A thousand of those take ten times as long to make and to encode."""


def thing_of(described: dict[str, Any]) -> Thing:
    return Thing(**{name: described[name] for name in _SHOWN if name in described})


def trees_of(api: ScriptApi, holder: int, ids: Collection[int]) -> dict[int, Tree]:
    """Those of the things that are at the top of a hold, by id, each with its cargo and no slot."""
    return api.describe_trees(holder, ids, _TREE_FIELDS) if ids else {}


def size_of(trees: Iterable[Tree]) -> int:
    return sum(1 + size_of(tree["cargo"]) if "cargo" in tree else 1 for tree in trees)


def name_of(content: Content, thing: Thing) -> str:
    if thing.item:
        return content.items[thing.item].name
    turret = content.turrets[thing.turret].name if thing.turret else None
    return unit_name(thing.level, turret, content.bases[thing.base or ""].name)


def describe_gifts(content: Content, made: list[dict[str, Any]], credits: int) -> list[str]:
    names = Counter(name_of(content, thing_of(each)) for each in made)
    gifts = [counted(name, count) for name, count in names.items()]
    return [*gifts, f"{credits} credits"] if credits else gifts


def give_loot(api: ScriptApi, content: Content, mech: EntityInfo, loot: str | None, level: int) -> list[str]:
    """Returns what it was, in words."""
    credits = blueprints.credits_in(content, loot, level)
    made = api.grant(mech.id, blueprints.of_loot(content, loot, level), credits)
    return describe_gifts(content, made, credits)


@dataclass
class Inspections:
    _api: ScriptApi
    _outbox: Outbox

    @command(Verb.INSPECT)
    def inspect(self, mech: EntityInfo, unit_id: int) -> None:
        if (stats := self._api.inspect(mech.account, unit_id)) is None:
            raise Refusal(Outcome.NO_SUCH_THING)
        stats["thing"] = thing_of(stats["thing"])
        stats["forecasts"] = [Forecast(*each) for each in stats["forecasts"]]
        self._outbox.notify(mech.account, Inspection(**stats))
