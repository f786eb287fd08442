"""All that a player can do. `ClientCore` returns each as a `Turn`, and `Bot` as something to await."""

from abc import ABC, abstractmethod
from typing import Generic, Literal, Protocol, TypeVar

from protocol.greed import Order, Rank, Verb, pack_place
from protocol.greed.limits import MAX_CHAT_CHARACTERS
from protocol.limits import MAX_NAME_CHARACTERS
from protocol.view import Direction

DirectionName = Literal["north", "east", "south", "west"]
R = TypeVar("R")
INVITATION_MARK = "#invite="
"""What comes before the code in an invitation's link."""


class Identified(Protocol):
    @property
    def id(self) -> int: ...


Ref = Identified | int
"""An entity or a thing, or its id."""


def _number(value: object, limit: int = 2**64) -> int:
    if isinstance(value, bool) or not isinstance(value, int) or not 0 <= value < limit:
        raise ValueError(f"expected a whole number from 0 to {limit - 1}, not {value!r}")
    return value


def _id(ref: Ref) -> int:
    return _number(getattr(ref, "id", ref))


def _place(x: int, y: int) -> int:
    return pack_place(_number(x, 2**16), _number(y, 2**16))


def _direction(name: DirectionName) -> int:
    if not isinstance(name, str) or name.upper() not in Direction.__members__:
        raise ValueError(f"a direction is north, east, south or west, not {name!r}")
    return Direction[name.upper()]


def _text(text: str, max_characters: int = MAX_CHAT_CHARACTERS) -> bytes:
    if len(text) > max_characters:
        raise ValueError(f"this text has {len(text)} characters, and may have {max_characters}")
    return text.encode()


def _addressed(name: str, text: str) -> bytes:
    return _text(name, MAX_NAME_CHARACTERS) + b"\n" + _text(text)


class Actions(ABC, Generic[R]):
    @abstractmethod
    def _submit(self, verb: Verb, *arguments: int, text: bytes = b"") -> R: ...

    # Turns. Nothing else makes time pass.

    def move(self, direction: DirectionName) -> R:
        """Step; or attack, collect or bump what is in the way."""
        return self._submit(Verb.MOVE, _direction(direction))

    def wait(self) -> R:
        return self._submit(Verb.WAIT)

    # Slots

    def deploy(self, thing: Ref, x: int, y: int) -> R:
        """Put a unit or an item from a slot on a tile. An item that lands on a unit is applied to it."""
        return self._submit(Verb.DEPLOY, _id(thing), _number(x), _number(y))

    def give_anyway(self, item: Ref, unit: Ref) -> R:
        """As `give`, to the mech too, even if it cancels a powerup that would last longer."""
        return self._submit(Verb.GIVE_ANYWAY, _id(item), _id(unit))

    def use(self, item: Ref) -> R:
        """Apply an item from a slot to the mech."""
        return self._submit(Verb.USE, _id(item))

    def give(self, item: Ref, unit: Ref) -> R:
        """Apply an item from a slot to a unit in a slot, or to one of yours within reach."""
        return self._submit(Verb.GIVE, _id(item), _id(unit))

    def stow(self, thing: Ref) -> R:
        """Put a thing from a slot back in the inventory. It counts as a deployment."""
        return self._submit(Verb.STOW, _id(thing))

    # The army

    def target(self, enemy: Ref | None) -> R:
        """Choose whom the mech's ranged attacks go to."""
        return self._submit(Verb.TARGET, 0 if enemy is None else _id(enemy))

    def order_attack(self, unit: Ref, enemy: Ref) -> R:
        return self._submit(Verb.ORDER, _id(unit), Order.ATTACK, _id(enemy))

    def order_step(self, unit: Ref, direction: DirectionName) -> R:
        return self._submit(Verb.ORDER, _id(unit), Order.STEP, _direction(direction))

    def order_go(self, unit: Ref, x: int, y: int) -> R:
        return self._submit(Verb.ORDER, _id(unit), Order.GO, _place(x, y))

    def order_hold(self, unit: Ref) -> R:
        return self._submit(Verb.ORDER, _id(unit), Order.HOLD, 0)

    def disband(self, unit: Ref) -> R:
        """Destroy one of your deployed units, wherever it is, to make room for another."""
        return self._submit(Verb.DISBAND, _id(unit))

    def recall(self) -> R:
        """Collect your units nearby, and the loot in view that is yours, if no enemy is close."""
        return self._submit(Verb.RECALL)

    def give_up(self) -> R:
        """Wake in the nearest village, at the price of a death."""
        return self._submit(Verb.GIVE_UP)

    def inspect(self, unit: Ref) -> R:
        """Fill `view.inspection` with the stats of a unit that you see or carry."""
        return self._submit(Verb.INSPECT, _id(unit))

    # The workshop. A unit here is the mech, one that it carries, or one of yours within reach.

    def merge(self, kept: Ref, absorbed: Ref) -> R:
        """Merge a carried unit into another of its class, which keeps its base."""
        return self._submit(Verb.MERGE, _id(kept), _id(absorbed))

    def swap_turrets(self, first: Ref, second: Ref) -> R:
        return self._submit(Verb.SWAP_TURRETS, _id(first), _id(second))

    def move_shots(self, source: Ref, receiver: Ref, shots: int) -> R:
        """Shots are converted in proportion to the two turrets' strengths."""
        return self._submit(Verb.MOVE_SHOTS, _id(source), _id(receiver), _number(shots))

    def load(self, thing: Ref, carrier: Ref) -> R:
        """Put a carried thing inside a carried unit; or, with the mech as the carrier, take it out."""
        return self._submit(Verb.LOAD, _id(thing), _id(carrier))

    # People and shops. Move into one to open `view.dialogue` or `view.shop`.

    def answer(self, choice: int) -> R:
        """Pick one of the dialogue's choices, counting from 0."""
        return self._submit(Verb.ANSWER, _number(choice))

    def buy(self, shop: Ref, thing: Ref) -> R:
        return self._submit(Verb.BUY, _id(shop), _id(thing))

    def sell(self, shop: Ref, thing: Ref) -> R:
        """Sell a thing for half its price. You keep what it carries."""
        return self._submit(Verb.SELL, _id(shop), _id(thing))

    # Trade

    def trade(self, mech: Ref) -> R:
        """Ask a player in the same village to trade, or accept their asking."""
        return self._submit(Verb.TRADE, _id(mech))

    def offer(self, thing: Ref) -> R:
        return self._submit(Verb.OFFER, _id(thing), 1)

    def withdraw(self, thing: Ref) -> R:
        return self._submit(Verb.OFFER, _id(thing), 0)

    def offer_credits(self, credits: int) -> R:
        """Set the credits that you offer. 0 is refused unless it takes an earlier offer back."""
        return self._submit(Verb.OFFER_CREDITS, _number(credits))

    def confirm_trade(self, revision: int) -> R:
        """Agree to the trade as it stood at `view.trade.revision`."""
        return self._submit(Verb.CONFIRM_TRADE, _number(revision))

    def cancel_trade(self) -> R:
        return self._submit(Verb.CANCEL_TRADE)

    # Other players. What needs other shards is answered later, by a notice.

    def say(self, text: str) -> R:
        return self._submit(Verb.SAY, text=_text(text))

    def tell_party(self, text: str) -> R:
        return self._submit(Verb.TELL_PARTY, text=_text(text))

    def whisper(self, name: str, text: str) -> R:
        return self._submit(Verb.WHISPER, text=_addressed(name, text))

    def ignore(self, name: str) -> R:
        return self._submit(Verb.IGNORE, 1, text=_text(name, MAX_NAME_CHARACTERS))

    def unignore(self, name: str) -> R:
        return self._submit(Verb.IGNORE, 0, text=_text(name, MAX_NAME_CHARACTERS))

    def report(self, name: str, reason: str) -> R:
        return self._submit(Verb.REPORT, text=_addressed(name, reason))

    def invite(self, name: str) -> R:
        return self._submit(Verb.INVITE, text=_text(name, MAX_NAME_CHARACTERS))

    def join_party(self, name: str) -> R:
        """Accept the invitation of the player with this name."""
        return self._submit(Verb.JOIN_PARTY, text=_text(name, MAX_NAME_CHARACTERS))

    def leave_party(self) -> R:
        return self._submit(Verb.LEAVE_PARTY)

    def ask_leaderboard(self) -> R:
        return self._submit(Verb.LEADERBOARD)

    def remove_from_party(self, name: str) -> R:
        """Only a party's leader may."""
        return self._submit(Verb.REMOVE_FROM_PARTY, text=_text(name, MAX_NAME_CHARACTERS))

    def make_invitation(self) -> R:
        """Fill `view.invitation_code` with a code to give to a friend."""
        return self._submit(Verb.MAKE_INVITATION)

    def accept_invitation(self, code: str) -> R:
        """Join the party of whoever made the code or link. A newcomer is also taken to them."""
        return self._submit(Verb.ACCEPT_INVITATION, text=_text(code.rpartition(INVITATION_MARK)[2]))

    def tell_world(self, text: str) -> R:
        return self._submit(Verb.TELL_WORLD, text=_text(text))

    def ask_online(self) -> R:
        return self._submit(Verb.WHO)

    # Clans

    def found_clan(self, name: str, tag: str, colour: int) -> R:
        """The colour is 0xRRGGBB."""
        return self._submit(Verb.FOUND_CLAN, _number(colour, 2**24), text=_addressed(name, tag))

    def invite_to_clan(self, name: str) -> R:
        return self._submit(Verb.INVITE_TO_CLAN, text=_text(name, MAX_NAME_CHARACTERS))

    def join_clan(self, name: str) -> R:
        """Accept the invitation of the officer with this name."""
        return self._submit(Verb.JOIN_CLAN, text=_text(name, MAX_NAME_CHARACTERS))

    def leave_clan(self) -> R:
        return self._submit(Verb.LEAVE_CLAN)

    def remove_from_clan(self, name: str) -> R:
        return self._submit(Verb.REMOVE_FROM_CLAN, text=_text(name, MAX_NAME_CHARACTERS))

    def set_rank(self, name: str, rank: Rank) -> R:
        return self._submit(Verb.SET_RANK, Rank(rank), text=_text(name, MAX_NAME_CHARACTERS))

    def ask_clan(self) -> R:
        return self._submit(Verb.CLAN)

    def tell_clan(self, text: str) -> R:
        return self._submit(Verb.TELL_CLAN, text=_text(text))

    # Holdings. Move into a flag to claim it, or to loot and take it. Each of these updates `view.holdings`.

    def ask_holding(self, flag: Ref) -> R:
        return self._submit(Verb.HOLDING, _id(flag))

    def station(self, flag: Ref, unit: Ref, x: int, y: int) -> R:
        """Post a unit that you carry, or move one of the garrison."""
        return self._submit(Verb.STATION, _id(flag), _id(unit), _place(x, y))

    def reserve(self, flag: Ref, unit: Ref) -> R:
        """Put a unit in the reserve, which deploys a counter whenever a defender falls."""
        return self._submit(Verb.STATION, _id(flag), _id(unit), 0)

    def relieve(self, flag: Ref, unit: Ref) -> R:
        """Take back a unit that you gave to a garrison or its reserve."""
        return self._submit(Verb.RELIEVE, _id(flag), _id(unit))

    def collect_store(self, flag: Ref) -> R:
        return self._submit(Verb.COLLECT_STORE, _id(flag))

    def improve(self, flag: Ref, improvement: str) -> R:
        """Buy the next tier of the improvement with this key."""
        return self._submit(Verb.IMPROVE, _id(flag), text=_text(improvement))

    def pay_upkeep(self, flag: Ref, days: int = 1) -> R:
        return self._submit(Verb.PAY_UPKEEP, _id(flag), _number(days))

    def abandon(self, x: int, y: int) -> R:
        """Give up the holding whose flag is here, from anywhere. Its garrison and store come back to you."""
        return self._submit(Verb.ABANDON, _number(x), _number(y))

    def read_reports(self) -> R:
        """Mark those in `view.estate` as read."""
        return self._submit(Verb.READ_REPORTS)

    # The world

    def ask_map(self) -> R:
        return self._submit(Verb.WORLD_MAP)

    def explore(self) -> R:
        """Add the land round the mech to the account's map."""
        return self._submit(Verb.EXPLORE)

    def ask_season(self) -> R:
        return self._submit(Verb.SEASON)

    def remember(self, key: str, value: str) -> R:
        """Keep a short text with the account, for `view.remembered`. An empty one forgets the key."""
        return self._submit(Verb.REMEMBER, text=_addressed(key, value))
