"""The tiny content, with what the scripted rules need: items, a shop, people, chests and quests."""

from shard.games.greed.content import Content
from shard.games.greed.content.schema.encounters import Enemy, Find, Loot, Shop, Trigger
from shard.games.greed.content.schema.mechanics import Item, Tile
from shard.games.greed.content.schema.story import Choice, Quest, QuestStep, Speech
from tests.support.greed.tiny_content import RULES, TABLES

RESTOCK_S = 600


def _item(name, price, effects, **changes):
    return Item(name=name, text="An item.", effects=effects, price=price, **changes)


def _quest(title, *steps, **changes):
    steps = [
        QuestStep(action=action, subject=subject, text=action, says="Thanks.") for action, subject in steps
    ]
    return Quest(title=title, level=1, offer=f"Will you do {title}?", steps=steps, **changes)


_ADDED = {
    "tiles": {"wilds": Tile(name="wilds", surface="ground", wild=True)},
    "turrets": {"wrench": TABLES["turrets"]["fist"].model_copy(update={"repairs": True})},
    "items": {
        "kit": _item("kit", 30, {"repair": 50}),
        "bomb": _item("bomb", 41, {"damage": 40}, harmful=True),
        "mega_bomb": _item("mega bomb", 200, {"damage": 40}, harmful=True, radius=3),
        "plates": _item("plates", 5000, {"armour": 50}, lasts="permanent"),
        "beacon": _item("beacon", 40, {"homing": 1}),
    },
    "enemies": {"thug": Enemy(name="thug", base="frail", turret="feather", credits_per_level=0)},
    "loot": {
        "one_kit": Loot(finds=[Find(item="kit")]),
        "wages": Loot(credits_per_level=70, finds=[Find(item="kit")]),
    },
    "shops": {
        "store": Shop(
            goods=[Find(item="kit", count=2), Find(item="plates"), Find(base="tank", turret="rifle")],
            restock_s=RESTOCK_S,
            capacity=2,
        )
    },
    "dialogue": {
        "hello": Speech(text="Hello, {name}.", choices=[Choice(text="Any news?", to="news")]),
        "news": Speech(text="None."),
    },
    "triggers": {
        "store": Trigger(name="store", effect="shop", shop="store"),
        "elder": Trigger(name="elder", effect="person", dialogue="hello"),
        "sign": Trigger(name="sign", effect="sign", text="Keep out, {name}."),
        "gate": Trigger(name="gate", effect="gate", key="iron key"),
        "chest": Trigger(name="chest", effect="chest", key="iron key", loot="wages"),
        "trap": Trigger(name="trap", effect="chest", loot="one_kit", ambush=["thug", "thug"]),
        "teleporter": Trigger(name="teleporter", effect="teleporter"),
    },
    "quests": {
        "hunt": _quest("Hunt", ("defeat", None), xp=7),
        "errand": _quest("Errand", ("open", "chest"), ("talk", "elder"), giver="elder", loot="wages"),
        "retail": _quest("Retail", ("buy", None), ("sell", None), giver="elder", after=["errand"]),
        "drill": _quest("Drill", ("deploy", None), ("collect", None), giver="elder", after=["errand"]),
        "finale": _quest("Finale", ("talk", "elder"), after=["retail", "drill"], key="crown"),
    },
}

_TABLES = {name: table | _ADDED.get(name, {}) for name, table in TABLES.items()}
TOWN = Content.model_construct(rules=RULES, **_TABLES | {"quests": _ADDED["quests"]})
