"""GREED's vocabulary. These numbers are stored and sent: add to them, and never renumber."""

from enum import IntEnum

from protocol.view import ENGINE_FIELDS, Audience, Field

NAME = "greed"

# A purse, and so any price or amount, fits a signed 32-bit number.
MAX_CREDITS = 2**31 - 1
MAX_SHOTS = 2**31 - 1
# In one mech, those inside carriers included. A finished game holds under a hundred.
MAX_CARRIED = 1000
# Carriers within carriers, below the mech.
MAX_NESTING = 4
# Lying in one chunk. Its record then stays under a megabyte.
MAX_ON_GROUND = 16_384
MAX_CHAT_CHARACTERS = 200
MAX_PARTY = 6
MAX_OFFERED = 24
MAX_IGNORED = 100


class Kind(IntEnum):
    MECH = 1
    ALLY = 2
    HOSTILE = 3
    LOOT = 4
    TRIGGER = 5
    NEST = 6  # Never shown. It holds the plans of what its chunk rebuilds.
    # The rest are found only in a hold.
    UNIT = 7
    ITEM = 8
    TAG = 9  # Stands for one of a mech's deployed units.
    SHARE = 10  # The damage that one attacker has done to the holder.


class Verb(IntEnum):
    MOVE = 1
    WAIT = 2
    DEPLOY = 3
    USE = 4
    GIVE = 5
    STOW = 6
    TARGET = 7
    ORDER = 8
    DISBAND = 9
    MERGE = 10
    SWAP_TURRETS = 11
    MOVE_SHOTS = 12
    LOAD = 13
    INSPECT = 32
    ANSWER = 33
    BUY = 34
    SELL = 35
    TRADE = 36
    OFFER = 37
    OFFER_CREDITS = 38
    CONFIRM_TRADE = 39
    CANCEL_TRADE = 40
    SAY = 41
    TELL_PARTY = 42
    WHISPER = 43
    IGNORE = 44
    REPORT = 45
    INVITE = 46
    JOIN_PARTY = 47
    LEAVE_PARTY = 48
    LEADERBOARD = 49


# Verbs from here up are carried out by rules written in Python.
FIRST_SCRIPTED_VERB = 32

# How many numbers follow each verb, and whether text follows those.
SHAPES: dict[Verb, tuple[int, bool]] = {
    Verb.MOVE: (1, False),
    Verb.WAIT: (0, False),
    Verb.DEPLOY: (3, False),
    Verb.USE: (1, False),
    Verb.GIVE: (2, False),
    Verb.STOW: (1, False),
    Verb.TARGET: (1, False),
    Verb.ORDER: (3, False),
    Verb.DISBAND: (1, False),
    Verb.MERGE: (2, False),
    Verb.SWAP_TURRETS: (2, False),
    Verb.MOVE_SHOTS: (3, False),
    Verb.LOAD: (2, False),
    Verb.INSPECT: (1, False),
    Verb.ANSWER: (1, False),
    Verb.BUY: (2, False),
    Verb.SELL: (2, False),
    Verb.TRADE: (1, False),
    Verb.OFFER: (2, False),
    Verb.OFFER_CREDITS: (1, False),
    Verb.CONFIRM_TRADE: (1, False),
    Verb.CANCEL_TRADE: (0, False),
    Verb.SAY: (0, True),
    Verb.TELL_PARTY: (0, True),
    Verb.WHISPER: (0, True),
    Verb.IGNORE: (1, True),
    Verb.REPORT: (0, True),
    Verb.INVITE: (0, True),
    Verb.JOIN_PARTY: (0, True),
    Verb.LEAVE_PARTY: (0, False),
    Verb.LEADERBOARD: (0, False),
}


class Outcome(IntEnum):
    """How a command ended. From DONE up it took no turn, and from QUEUE_FULL up it was refused."""

    MOVED = 0
    WAITED = 1
    BLOCKED = 2
    ATTACKED = 3
    TRIGGERED = 4
    SLIPPED = 5
    COLLECTED = 6
    DONE = 32
    QUEUE_FULL = 64
    NO_SUCH_THING = 65
    NOT_IN_SLOT = 66
    NO_DEPLOYMENTS = 67
    TOO_FAR = 68
    IN_VILLAGE = 69
    NO_FOOTING = 70
    ARMY_FULL = 71
    BAD_TARGET = 72
    OTHER_CLASS = 73
    INSIDE_ITSELF = 74
    TOO_DEEP = 75
    HOLD_FULL = 76
    GROUND_FULL = 77
    BAD_AMOUNT = 78
    TOO_DEAR = 79
    PURSE_FULL = 80
    SHOP_FULL = 81
    NOT_OPEN = 82
    NOT_IN_VILLAGE = 83
    OFFER_CHANGED = 84
    BAD_TEXT = 85
    TOO_OFTEN = 86
    NO_PARTY = 87
    LIST_FULL = 88
    BUSY = 89
    TOO_STRONG = 90
    IN_FIGHT = 91
    MUTED = 92
    WALLED_OFF = 93
    FAILED = 94


REASONS: dict[int, str] = {
    Outcome.QUEUE_FULL: "too many commands were waiting",
    Outcome.NO_SUCH_THING: "there is no such thing here",
    Outcome.NOT_IN_SLOT: "it is not in a slot",
    Outcome.NO_DEPLOYMENTS: "no deployments are left in this turn",
    Outcome.TOO_FAR: "it is too far away",
    Outcome.IN_VILLAGE: "nothing can be deployed in a village",
    Outcome.NO_FOOTING: "that tile is taken, or it cannot stand there",
    Outcome.ARMY_FULL: "you have all the units in the field that you can command",
    Outcome.BAD_TARGET: "it cannot be done to that",
    Outcome.OTHER_CLASS: "only units of one class can merge",
    Outcome.INSIDE_ITSELF: "a unit cannot go inside itself or its own cargo",
    Outcome.TOO_DEEP: f"carriers nest at most {MAX_NESTING} deep",
    Outcome.HOLD_FULL: f"a mech carries at most {MAX_CARRIED} things",
    Outcome.GROUND_FULL: "too much is lying around here",
    Outcome.BAD_AMOUNT: "that amount is out of range",
    Outcome.TOO_DEAR: "you have too few credits",
    Outcome.PURSE_FULL: f"a purse holds at most {MAX_CREDITS:,} credits",
    Outcome.SHOP_FULL: "this shop is full",
    Outcome.NOT_OPEN: "no such conversation or trade is open",
    Outcome.NOT_IN_VILLAGE: "both traders must be in one village",
    Outcome.OFFER_CHANGED: "the offer has changed",
    Outcome.BAD_TEXT: f"text must be 1 to {MAX_CHAT_CHARACTERS} printable characters",
    Outcome.TOO_OFTEN: "wait a moment before doing that again",
    Outcome.NO_PARTY: "you are in no party",
    Outcome.LIST_FULL: "that list is full",
    Outcome.BUSY: "that player is busy",
    Outcome.TOO_STRONG: "it is too strong to be captured",
    Outcome.IN_FIGHT: "not in a fight with a player",
    Outcome.MUTED: "an operator has muted you",
    Outcome.WALLED_OFF: "a wall is in the way",
    Outcome.FAILED: "a fault in the server stopped it, and nothing has changed",
}


class EventKind(IntEnum):
    HIT = 1
    DESTROYED = 2
    PICKED_UP = 3
    REPAIRED = 4
    DEPLOYED = 5
    COLLECTED = 6
    POWERED = 7
    LEVELLED = 8
    SWITCHED = 9


class Order(IntEnum):
    NONE = 0
    ATTACK = 1
    STEP = 2
    GO = 3
    HOLD = 4


class Intent(IntEnum):
    """What a unit would do with its next move, were nothing to change first."""

    WAIT = 0
    NORTH = 1
    EAST = 2
    SOUTH = 3
    WEST = 4
    ATTACK = 5
    REPAIR = 6


def unit_name(level: int, turret: str | None, base: str) -> str:
    return f"level {level} {turret} {base}" if turret else f"level {level} {base}"


def pack_place(x: int, y: int) -> int:
    """A tile as one number that is never 0."""
    return (y << 16 | x) + 1


def unpack_place(place: int) -> tuple[int, int]:
    return (place - 1) & 0xFFFF, (place - 1) >> 16


# A thing in a hold has only the fields below 32. Those that change often come first, for short masks.
FIELDS = (
    *ENGINE_FIELDS,
    Field(6, "hp", Audience.EVERYONE),
    Field(7, "max_hp", Audience.EVERYONE),
    Field(8, "base", Audience.EVERYONE, table="bases"),
    Field(9, "turret", Audience.EVERYONE, table="turrets"),
    Field(10, "level", Audience.EVERYONE),
    Field(11, "target", Audience.EVERYONE),
    Field(12, "intent", Audience.EVERYONE),
    Field(13, "readiness", Audience.EVERYONE),
    Field(14, "saved_time", Audience.NOBODY),
    Field(15, "rested", Audience.NOBODY),
    Field(16, "pursuit_left", Audience.NOBODY),
    Field(17, "shots", Audience.SELF),
    Field(18, "credits", Audience.SELF),
    Field(19, "xp", Audience.SELF),
    Field(20, "slot", Audience.SELF),
    Field(21, "item", Audience.EVERYONE, table="items"),
    Field(22, "enemy", Audience.EVERYONE, table="enemies"),
    Field(23, "powerup", Audience.EVERYONE, table="items"),
    Field(24, "powerup_left", Audience.SELF),
    Field(25, "trigger", Audience.EVERYONE, table="triggers"),
    Field(26, "post", Audience.SELF),
    Field(27, "goal", Audience.EVERYONE),
    Field(28, "fresh", Audience.NOBODY),
    Field(29, "stamp", Audience.NOBODY),
    Field(30, "rebuild_s", Audience.NOBODY),
    Field(31, "chance", Audience.NOBODY),
    Field(32, "provoker", Audience.NOBODY),
    Field(33, "grudge_left", Audience.NOBODY),
    Field(34, "order", Audience.EVERYONE),
    Field(35, "count", Audience.EVERYONE),
    Field(36, "party", Audience.EVERYONE),
    Field(37, "rival", Audience.EVERYONE),
    Field(38, "shield_until", Audience.SELF),
    Field(39, "deaths", Audience.SELF),
    Field(40, "deployed", Audience.SELF),
    Field(41, "slots", Audience.SELF),
    Field(42, "deployments", Audience.SELF),
    Field(43, "reach", Audience.SELF),
    Field(44, "army_cap", Audience.SELF),
)


class Effect(IntEnum):
    """What an item can do. Content names these in lower case; the numbers are neither stored nor sent."""

    # Once
    REPAIR = 0
    AMMUNITION = 1
    EXPERIENCE = 2
    DAMAGE = 3
    CAPTURE = 4
    SHUFFLE = 5
    RECALL = 6
    HOMING = 7
    CLEANSE = 8
    MOVES = 9
    # While it lasts
    SPEED = 10
    STRENGTH = 11
    ARMOUR = 12
    RANGE = 13
    VISION = 14
    REGENERATION = 15
    AMPHIBIOUS = 16
    CLIMB = 17
    LEECH = 18
    THORNS = 19
    SPLASH = 20
    CLOAK = 21
    STUN = 22
    FREE_SHOTS = 23
    LEARNING = 24
    DEPLOYMENTS = 25
    REACH = 26
    STEADY = 27
    PIERCING = 28
    JAMMED = 29
    ROOTED = 30
