"""The tiny content plus special units, wilds, doors and an item for each effect; and a harness for it."""

from dataclasses import dataclass, field
from types import SimpleNamespace

from loadtest.verify.random_policy import with_cargo
from protocol.greed import Kind, pack_place
from protocol.greed.effects import Effect
from shard.games.greed.content.schema.encounters import Trigger
from shard.games.greed.content.schema.mechanics import Item, Tile
from tests.support.greed.core_harness import CoreHarness
from tests.support.greed.maps import Mech
from tests.support.greed.tiny_content import CONTENT, TABLES

AMOUNTS = {
    "repair": 50,
    "ammunition": 50,
    "experience": 1000,
    "damage": 300,
    "capture": 50,
    "moves": 3,
    "speed": 100,
    "strength": 50,
    "armour": 80,
    "range": 2,
    "vision": 4,
    "regeneration": 2,
    "climb": 7,
    "leech": 40,
    "thorns": 50,
    "splash": 50,
    "learning": 50,
    "deployments": 2,
    "reach": 4,
}
HARMFUL = (Effect.DAMAGE, Effect.CAPTURE, Effect.STUN, Effect.JAMMED, Effect.ROOTED)


def _item(lasts="once", harmful=False, radius=0, **effects):
    return Item(
        name="item", text="Acts.", effects=effects, lasts=lasts, harmful=harmful, radius=radius, price=30
    )


def _like(table, key, **changes):
    return TABLES[table][key].model_copy(update=changes)


_ADDED = {
    "tiles": {
        "wilds": Tile(name="wilds", surface="ground", wild=True),
        "road": Tile(name="road", surface="ground", speed_percent=100),
    },
    "bases": {
        "bunker": _like("bases", "walker", fixed=True),
        "target": _like("bases", "frail", fixed=True),
        "barrier": _like("bases", "walker", fixed=True, base_class="wall"),
    },
    "turrets": {
        "pistol": _like("turrets", "rifle", strength=50, shots=10),
        "cannon": _like("turrets", "rifle", strength=200, shots=4),
        "drill": _like("turrets", "fist", turret_class="drill"),
        "charge": _like("turrets", "fist", strength=400, shots=1, explodes=True),
        "repair_arm": _like("turrets", "fist", repairs=True),
    },
    "matrix": {
        **{key: row | {"wall": -50} for key, row in TABLES["matrix"].items()},
        "drill": {"mech": 0, "tank": 0, "plane": 0, "wall": 200},
    },
    "items": {
        **{
            effect.name.lower(): _item(
                "long" if effect.lasts else "once",
                effect in HARMFUL,
                **{effect.name.lower(): AMOUNTS.get(effect.name.lower(), 1)},
            )
            for effect in Effect
        },
        "brief_strength": _item("short", strength=50),
        "lasting_strength": _item("permanent", strength=50),
        "tar": _item("long", True, speed=-50),
        "acid": _item("long", True, regeneration=-20),
        "flash": _item("long", True, vision=-7),
        "solvent": _item(harmful=True, cleanse=1),
        "mega_repair": _item(radius=3, repair=50),
        "mega_damage": _item(harmful=True, radius=3, damage=300),
    },
    "triggers": {
        name: Trigger(name=name, effect=name) for name in ("switch", "door", "sign", "shop", "gate")
    },
}
ITEM_CONTENT = CONTENT.model_copy(update={name: TABLES[name] | rows for name, rows in _ADDED.items()})


def with_rules(**changes):
    return ITEM_CONTENT.model_copy(update={"rules": ITEM_CONTENT.rules.model_copy(update=changes)})


def reversed_tables(content):
    return content.model_copy(
        update={name: dict(reversed(getattr(content, name).items())) for name in TABLES}
    )


def item(key="repair", **fields):
    return [(0, {"kind": Kind.ITEM, "item": key, **fields})]


def unit(base="walker", turret="fist", *cargo, **fields):
    """The blueprints of a unit, and of all inside it."""
    inside = [(depth + 1, fields) for blueprints in cargo for depth, fields in blueprints]
    return [(0, {"kind": Kind.UNIT, "base": base, "turret": turret, "level": 1, **fields}), *inside]


def pile(*things, **fields):
    return unit(None, None, *things, kind=Kind.LOOT, level=0, **fields)


def trigger(key, **fields):
    return [(0, {"kind": Kind.TRIGGER, "trigger": key, **fields})]


def posted(blueprints, x, y):
    return [(0, blueprints[0][1] | {"post": pack_place(x, y)}), *blueprints[1:]]


@dataclass(frozen=True, kw_only=True)
class Carrier(Mech):
    """A mech that has been given things, by name, and has waited a turn for its slots to fill."""

    level: int = 1
    holds: dict = field(default_factory=dict)


def carrying(**things):
    return Carrier(holds=things)


class ItemHarness(CoreHarness):
    """A piece in the legend may also be a list of blueprints."""

    def __init__(self, drawing="", *, size=32, content=ITEM_CONTENT, seed=1, chunks=None, **legend):
        self._designs = {name: piece for name, piece in legend.items() if isinstance(piece, list)}
        pieces = {name: piece for name, piece in legend.items() if name not in self._designs}
        super().__init__(drawing, size=size, content=content, seed=seed, chunks=chunks, **pieces)

    def add(self, name, x, y, piece):
        if name in self._designs:
            self.build(name, x, y, self._designs[name])
            return
        super().add(name, x, y, piece)
        if isinstance(piece, Carrier):
            self.api.award(self.account(name), self.content.rules.level_xp[piece.level - 1])
            self.grant(name, **piece.holds)
            self.play(".", name)
            self.tick()

    def build(self, name, x, y, blueprints):
        (self.ids[name],) = self.core.populate(posted(blueprints, x, y))

    def grant(self, holder, **things):
        for name, blueprints in things.items():
            self.ids[name] = self.api.grant(self.ids[holder], blueprints)[0]["id"]

    def account(self, name="A"):
        return self.players[name].account

    def view(self, name="A"):
        return self.players[name].view

    def send_command(self, action, *arguments, by="A"):
        """Call one of the SDK's actions, with pieces and things by name."""
        named = (self.ids.get(each, each) if isinstance(each, str) else each for each in arguments)
        return getattr(self.players[by].client, action)(*named)

    def do(self, action, *arguments, by="A"):
        """Take a free action, and return its outcome."""
        turn = self.send_command(action, *arguments, by=by)
        self.tick()
        return turn.outcome

    def thing(self, name, holder="A"):
        """A carried thing as its player sees it, however deep it is."""
        things = with_cargo([*self.view(holder).slots, *self.view(holder).inventory])
        return next((each for each in things if each.id == self.ids[name]), None)

    def slots(self, name="A"):
        names = {number: key for key, number in self.ids.items()}
        return {names[thing.id] for thing in self.view(name).slots}

    def all_of(self, kind):
        return [SimpleNamespace(**e) for _, e in sorted(self.entities().items()) if e["kind"] == kind]
