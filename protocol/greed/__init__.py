"""GREED's vocabulary. These numbers are stored and sent: add to them, and never renumber."""

from enum import Enum, IntEnum, auto
from typing import Self

from protocol.greed import limits
from protocol.view import ENGINE_FIELDS, Audience, Direction, Field

NAME = "greed"


class Kind(IntEnum):
    MECH = 1
    ALLY = 2
    HOSTILE = 3
    LOOT = 4
    TRIGGER = 5
    NEST = 6  # A spawner, never shown. It holds the blueprints of what respawns in its chunk.
    # The rest are found only in a hold.
    UNIT = 7
    ITEM = 8
    TAG = 9  # Stands for one of a mech's deployed units.
    SHARE = 10  # The damage that one attacker has done to the holder.


class _Declared(IntEnum):
    """Each member is its number, followed by the other arguments of `__init__`."""

    _value_: int

    def __new__(cls, number: int, *_: object) -> Self:
        member = int.__new__(cls, number)
        member._value_ = number
        return member


class _PlayedBy(Enum):
    TURN = auto()  # The core, as the player's turn: `play_NAME` in core_ext/greed/moves.pyx.
    CORE = auto()  # The core, at once: `play_NAME` in core_ext/greed/commands.pyx.
    SCRIPT = auto()  # A rule in Python, at once.


_TURN, _CORE, _SCRIPT = _PlayedBy


class Verb(_Declared):
    """A command: its number, what plays it, and its arguments. All are numbers, but for a last "text".

    The build derives the core's constants, the prototypes of its handlers and its dispatch from this.
    """

    MOVE = 1, _TURN, "direction"
    WAIT = 2, _TURN
    DEPLOY = 3, _CORE, "thing_id", "x", "y"
    USE = 4, _CORE, "item_id"
    GIVE = 5, _CORE, "item_id", "unit_id"
    STOW = 6, _CORE, "thing_id"
    TARGET = 7, _CORE, "enemy_id"
    ORDER = 8, _CORE, "unit_id", "order", "goal"
    DISBAND = 9, _CORE, "unit_id"
    MERGE = 10, _CORE, "kept_id", "other_id"
    SWAP_TURRETS = 11, _CORE, "first_id", "second_id"
    MOVE_SHOTS = 12, _CORE, "from_id", "to_id", "shots"
    LOAD = 13, _CORE, "thing_id", "carrier_id"
    RECALL = 14, _CORE
    GIVE_UP = 15, _CORE
    GIVE_ANYWAY = 16, _CORE, "item_id", "unit_id"
    INSPECT = 32, _SCRIPT, "unit_id"
    ANSWER = 33, _SCRIPT, "choice"
    BUY = 34, _SCRIPT, "shop_id", "thing_id"
    SELL = 35, _SCRIPT, "shop_id", "thing_id"
    TRADE = 36, _SCRIPT, "mech_id"
    OFFER = 37, _SCRIPT, "thing_id", "is_offered"
    OFFER_CREDITS = 38, _SCRIPT, "credits"
    CONFIRM_TRADE = 39, _SCRIPT, "revision"
    CANCEL_TRADE = 40, _SCRIPT
    SAY = 41, _SCRIPT, "text"
    TELL_PARTY = 42, _SCRIPT, "text"
    WHISPER = 43, _SCRIPT, "text"
    IGNORE = 44, _SCRIPT, "is_ignored", "text"
    REPORT = 45, _SCRIPT, "text"
    INVITE = 46, _SCRIPT, "text"
    JOIN_PARTY = 47, _SCRIPT, "text"
    LEAVE_PARTY = 48, _SCRIPT
    LEADERBOARD = 49, _SCRIPT
    HOLDING = 50, _SCRIPT, "flag_id"
    STATION = 51, _SCRIPT, "flag_id", "unit_id", "place"
    RELIEVE = 52, _SCRIPT, "flag_id", "unit_id"
    COLLECT_STORE = 53, _SCRIPT, "flag_id"
    IMPROVE = 54, _SCRIPT, "flag_id", "text"
    PAY_UPKEEP = 55, _SCRIPT, "flag_id", "days"
    ABANDON = 56, _SCRIPT, "x", "y"
    READ_REPORTS = 57, _SCRIPT
    WORLD_MAP = 58, _SCRIPT
    EXPLORE = 59, _SCRIPT
    SEASON = 60, _SCRIPT
    REMEMBER = 61, _SCRIPT, "text"
    FOUND_CLAN = 62, _SCRIPT, "colour", "text"
    INVITE_TO_CLAN = 63, _SCRIPT, "text"
    JOIN_CLAN = 64, _SCRIPT, "text"
    LEAVE_CLAN = 65, _SCRIPT
    REMOVE_FROM_CLAN = 66, _SCRIPT, "text"
    SET_RANK = 67, _SCRIPT, "rank", "text"
    CLAN = 68, _SCRIPT
    TELL_CLAN = 69, _SCRIPT, "text"
    TELL_WORLD = 70, _SCRIPT, "text"
    WHO = 71, _SCRIPT
    REMOVE_FROM_PARTY = 72, _SCRIPT, "text"
    MAKE_INVITATION = 73, _SCRIPT
    ACCEPT_INVITATION = 74, _SCRIPT, "text"

    def __init__(self, number: int, played_by: _PlayedBy = _SCRIPT, *arguments: str) -> None:
        self.takes_turn = played_by is _TURN
        self.is_scripted = played_by is _SCRIPT
        self.has_text = arguments[-1:] == ("text",)
        self.arguments = arguments[:-1] if self.has_text else arguments
        # A client that sends more has broken the protocol. Any other bad number gets a refusal.
        self.largest = tuple(max(Direction) if name == "direction" else 2**64 - 1 for name in self.arguments)


class Outcome(_Declared):
    """How a command ended. From DONE up it took no turn, and from QUEUE_FULL up it was refused."""

    MOVED = 0
    WAITED = 1
    BLOCKED = 2
    ATTACKED = 3
    TRIGGERED = 4
    SLIPPED = 5
    COLLECTED = 6
    DONE = 32
    CANCELLED = 33  # A turn that was still waiting when the mech was destroyed.
    QUEUE_FULL = 64, "too many commands were waiting"
    NO_SUCH_THING = 65, "there is no such thing here"
    NOT_IN_SLOT = 66, "it is not in a slot"
    NO_DEPLOYMENTS = 67, "no deployments are left in this turn"
    TOO_FAR = 68, "it is too far away"
    IN_VILLAGE = 69, "nothing can be deployed in a village"
    NO_FOOTING = 70, "that tile is taken, or it cannot stand there"
    ARMY_FULL = 71, "you have all the units in the field that you can command"
    BAD_TARGET = 72, "it cannot be done to that"
    OTHER_CLASS = 73, "only units of one class can merge"
    INSIDE_ITSELF = 74, "a unit cannot go inside itself or its own cargo"
    TOO_DEEP = 75, f"carriers nest at most {limits.MAX_NESTING} deep"
    HOLD_FULL = 76, f"a mech carries at most {limits.MAX_CARRIED} things"
    GROUND_FULL = 77, "too much is lying around here"
    BAD_AMOUNT = 78, "that amount is out of range"
    TOO_DEAR = 79, "you have too few credits"
    PURSE_FULL = 80, f"a purse holds at most {limits.MAX_CREDITS:,} credits"
    SHOP_FULL = 81, "this shop is full"
    NOT_OPEN = 82, "no such conversation or trade is open"
    NOT_IN_VILLAGE = 83, "both traders must be in one village"
    OFFER_CHANGED = 84, "the offer has changed"
    BAD_TEXT = 85, f"text must be 1 to {limits.MAX_CHAT_CHARACTERS} printable characters"
    TOO_OFTEN = 86, "wait a moment before doing that again"
    NO_PARTY = 87, "you are in no party"
    LIST_FULL = 88, "that list is full"
    BUSY = 89, "that player is busy"
    TOO_STRONG = 90, "it is too strong for that"
    IN_FIGHT = 91, "not in a fight with a player"
    MUTED = 92, "an operator has muted you"
    WALLED_OFF = 93, "a wall is in the way"
    FAILED = 94, "a fault in the server stopped it, and nothing has changed"
    ENEMY_IN_VIEW = 95, "not while an enemy is close"
    NO_EFFECT = 96, "it would do nothing just now"
    WOULD_REPLACE = 97, "it would cancel a lasting powerup"
    IN_THE_WAY = 98, "a unit there would shut others out"
    NOT_YOURS = 99, "it is not yours"
    UNDER_ATTACK = 100, "not while the holding is being raided"
    GARRISON_FULL = 101, "the holding has no room for another unit there"
    OVER_BUDGET = 102, "the garrison would be worth more than the holding can keep"
    OUTSIDE_HOLDING = 103, "a garrison stands inside its holding, where a raider can walk up to it"
    FULLY_IMPROVED = 104, "it cannot be improved any further"
    NO_CLAN = 105, "you are in no clan"
    RANK_TOO_LOW = 106, "your rank does not allow that"
    DESTROYED = 107, "your mech was destroyed first"
    TOO_MANY_VALUES = 108, "no more values can be remembered"

    def __init__(self, number: int, reason: str = "") -> None:
        self.reason = reason


REASONS: dict[int, str] = {outcome: outcome.reason for outcome in Outcome if outcome.reason}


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
    DISPLACED = 10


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


class Rank(IntEnum):
    """In a clan."""

    MEMBER = 0
    OFFICER = 1
    LEADER = 2


def unit_name(level: int, turret: str | None, base: str) -> str:
    return f"level {level} {turret} {base}" if turret else f"level {level} {base}"


def pack_place(x: int, y: int) -> int:
    """A tile as one number that is never 0."""
    return (y << 16 | x) + 1


def unpack_place(place: int) -> tuple[int, int]:
    return (place - 1) & 0xFFFF, (place - 1) >> 16


# A thing in a hold has only the fields below 32. Those that change often come first, for short masks.
# A `largest` is beyond what play can reach, and small enough that no sum overflows and no tick runs away.
FIELDS = (
    *ENGINE_FIELDS,
    Field(6, "hp", Audience.EVERYONE, largest=2**31),
    Field(7, "max_hp", Audience.EVERYONE, largest=2**31),
    Field(8, "base", Audience.EVERYONE, table="bases"),
    Field(9, "turret", Audience.EVERYONE, table="turrets"),
    Field(10, "level", Audience.EVERYONE, largest=255),
    Field(11, "target", Audience.EVERYONE),
    Field(12, "intent", Audience.EVERYONE, largest=255),
    Field(13, "readiness", Audience.EVERYONE, largest=255),
    Field(14, "saved_time", Audience.NOBODY, largest=limits.MAX_SAVED_MS),
    Field(15, "rested", Audience.NOBODY, largest=2**31),
    Field(16, "pursuit_left", Audience.NOBODY, largest=2**32 - 1),
    Field(17, "shots", Audience.SELF, largest=2**31),
    Field(18, "credits", Audience.SELF, largest=2**53),
    Field(19, "xp", Audience.SELF, largest=2**53),
    Field(20, "slot", Audience.SELF, largest=30),
    Field(21, "item", Audience.EVERYONE, table="items"),
    Field(22, "enemy", Audience.EVERYONE, table="enemies"),
    Field(23, "powerup", Audience.EVERYONE, table="items"),
    Field(24, "powerup_left", Audience.SELF, largest=2**32 - 1),
    Field(25, "trigger", Audience.EVERYONE, table="triggers"),
    Field(26, "post", Audience.SELF, largest=2**32),
    Field(27, "goal", Audience.EVERYONE),
    Field(28, "fresh", Audience.NOBODY, largest=255),
    Field(29, "stamp", Audience.NOBODY, largest=2**53),
    Field(30, "rebuild_s", Audience.NOBODY, largest=2**31),
    Field(31, "chance", Audience.NOBODY, largest=255),
    Field(32, "provoker", Audience.NOBODY),
    Field(33, "grudge_left", Audience.NOBODY, largest=2**32 - 1),
    Field(34, "order", Audience.EVERYONE, largest=255),
    Field(35, "count", Audience.EVERYONE, largest=2**32 - 1),
    Field(36, "party", Audience.EVERYONE),
    Field(37, "rival", Audience.EVERYONE),
    Field(38, "shield_until", Audience.SELF, largest=2**33),
    Field(39, "deaths", Audience.SELF, largest=2**53),
    Field(40, "deployed", Audience.SELF, largest=2**31),
    Field(41, "slots", Audience.SELF, largest=30),
    Field(42, "deployments", Audience.SELF, largest=2**31),
    Field(43, "reach", Audience.SELF, largest=2**32 - 1),
    Field(44, "army_cap", Audience.SELF, largest=2**32 - 1),
    Field(45, "clan", Audience.SELF, largest=2**32 - 1),
    Field(46, "phase", Audience.EVERYONE, largest=255),
)
