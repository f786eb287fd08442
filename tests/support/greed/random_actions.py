"""Random free actions through the SDK. Most arguments are plausible, and the rest are hostile."""

from loadtest.verify.random_policy import with_cargo
from protocol.greed import Kind

EXTREMES = (0, 1, 2**16, 2**31, 2**32, 2**53 + 1, 2**63, 2**64 - 1)
SIDES = ("north", "east", "south", "west")
GIVE_UP_CHANCE = 0.005
# The kinds of each action's arguments.
ACTIONS = (
    *[("deploy", "slotted", "x", "y")] * 5,
    ("use", "slotted"),
    ("use", "slotted"),
    ("give", "slotted", "own"),
    ("give_anyway", "slotted", "own"),
    ("recall",),
    ("stow", "slotted"),
    ("target", "seen"),
    ("target", "mech"),
    ("order_attack", "fielded", "seen"),
    ("order_step", "fielded", "side"),
    ("order_go", "fielded", "x", "y"),
    ("order_hold", "fielded"),
    ("disband", "fielded"),
    ("merge", "own", "carried"),
    ("swap_turrets", "own", "own"),
    ("move_shots", "own", "own", "amount"),
    ("load", "carried", "own"),
    ("load", "carried", "carried"),
)


def send_random_action(client, random):
    view, me = client.view, client.view.me
    carried = with_cargo([*view.slots, *view.inventory])
    ids = {
        "slotted": [thing.id for thing in view.slots],
        "carried": [thing.id for thing in carried],
        "fielded": [posting.id for posting in view.army],
        "seen": sorted(view.entities),
        "mech": sorted(key for key, entity in view.entities.items() if entity.kind == Kind.MECH),
    }
    ids["own"] = [me.id, *ids["fielded"], *(thing.id for thing in carried if thing.kind == Kind.UNIT)]
    choices = ids | {
        "x": [max(0, me.x + step) for step in (-2, -1, 0, 0, 0, 1, 2)],
        "y": [max(0, me.y + step) for step in (-2, -1, 0, 0, 0, 1, 2)],
        "amount": [1, 4, 10, 1000],
    }
    action, *kinds = ("give_up",) if random.random() < GIVE_UP_CHANCE else random.choice(ACTIONS)

    def argument(kind):
        if kind == "side":
            return random.choice(SIDES)
        if choices[kind] and random.random() < 0.9:
            return random.choice(choices[kind])
        hostile = random.choice(random.choice([EXTREMES, *filter(None, ids.values())]))
        # The SDK packs the place of an order, and so checks it.
        return hostile % 2**16 if action == "order_go" and kind in "xy" else hostile

    return getattr(client, action)(*map(argument, kinds))
