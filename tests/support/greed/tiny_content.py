"""Fixed content with round numbers, so that retuning the shipped content breaks no test of a rule."""

from shard.games.greed.content import Content
from shard.games.greed.content.schema.encounters import Enemy, Trigger
from shard.games.greed.content.schema.mechanics import Base, Item, Rules, Tile, Turret

RULES = Rules(
    turn_ms=200,
    queued_commands=3,
    ally_wake_radius=24,
    pursuit_ms=3000,
    height_percent=10,
    flank_percent=15,
    support_percent=10,
    speed_percent_per_level=10,
    hp_percent_per_level=10,
    strength_percent_per_level=3,
    max_level=60,
    ram_strength=10,
    heal_ms=2000,
    heal_percent=0,
    short_ms=600,
    long_ms=4000,
    first_level_xp=1000,
    xp_growth_percent=25,
    kill_xp_percent=10,
    unit_xp_percent=50,
    find_xp=3,
    use_xp=2,
    slot_levels=[1, 1, 1, 2, 3, 4],
    deployment_levels=[1, 2, 3],
    reach_levels=[1, 2, 3],
    army_levels=[1, 1, 1, 1, 2],
    reserved_s=60,
    duel_turn_ms=1000,
    duel_s=10,
    shield_s=60,
    idle_s=30,
    last_stand_turns=10,
    price_per_level=10,
    death_loss_min_percent=5,
    death_loss_max_percent=10,
    starter_base="walker",
    starter_turret="fist",
    starter_credits=1000,
)


def _base(base_class="mech", **changes):
    usual = {"speed": 100, "max_hp": 1000, "moves_at_once": 1, "vision": 8, "crosses": ["ground"], "climb": 1}
    return Base(name="base", base_class=base_class, price=100, **usual | changes)


def _turret(strength, min_range, max_range, turret_class="plain", **changes):
    return Turret(
        name="turret",
        turret_class=turret_class,
        strength=strength,
        min_range=min_range,
        max_range=max_range,
        **{"shots": 100_000, "price": 50} | changes,
    )


TABLES = {
    "tiles": {
        "grass": Tile(name="grass", surface="ground"),
        "wall": Tile(name="wall", surface="solid"),
        "water": Tile(name="water", surface="water"),
        "village": Tile(name="village", surface="ground", safe=True),
        "forest": Tile(name="forest", surface="ground", defence_percent=25),
        "nest": Tile(name="nest", surface="ground", attack_percent=50),
    },
    "bases": {
        "walker": _base(),
        **{f"speed_{speed}": _base(speed=speed) for speed in (25, 50, 70, 135, 200, 300, 400)},
        "burster": _base(speed=135, moves_at_once=4),
        "frail": _base(max_hp=100),
        "myopic": _base(vision=2),
        "tank": _base("tank"),
        "plane": _base("plane", crosses=["ground", "water"], climb=7),
        # On dry land it never moves, which makes it a fixed gun.
        "boat": _base(crosses=["water"]),
    },
    "turrets": {
        "fist": _turret(100, 1, 1),
        # Always does 1 damage, so that lost HP counts blows.
        "feather": _turret(1, 1, 1),
        "peashooter": _turret(1, 1, 4),
        "rifle": _turret(100, 1, 4),
        "mortar": _turret(100, 3, 5),
        "sniper": _turret(100, 1, 8),
        "machine_gun": _turret(100, 1, 1, "rapid"),
        "hammer": _turret(1000, 1, 1),
    },
    "matrix": {"plain": {"mech": 0, "tank": 0, "plane": 0}, "rapid": {"mech": 0, "tank": -50, "plane": 40}},
    "items": {"repair_kit": Item(name="repair kit", text="Repairs.", effects={"repair": 50}, price=30)},
    "enemies": {"grunt": Enemy(name="grunt", base="walker", turret="fist", credits_per_level=0)},
    "loot": {},
    "shops": {},
    "dialogue": {},
    "quests": {},
    "triggers": {name: Trigger(name=name, effect="repair") for name in ("repair_pad", "workshop")},
}

# It lacks the generator's tables, which the core never reads.
CONTENT = Content.model_construct(rules=RULES, **TABLES)
REORDERED_CONTENT = Content.model_construct(
    rules=RULES, **{name: dict(reversed(table.items())) for name, table in TABLES.items()}
)
