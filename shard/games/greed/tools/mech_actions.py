"""Teleports and gifts. Each goes under an idempotency key, and is withdrawn if no shard answers."""

import contextlib
import time
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from protocol.common.cli import CommandError
from protocol.greed import NAME
from protocol.text import text_problem
from shard.admin import admin_log
from shard.admin.actions import close_action, find_account, idempotency_key, new_action
from shard.admin.retry import POLL_S, REPLY_TIMEOUT_S, SAFE_TO_REPEAT, attempts, print_interrupted
from shard.games.greed.limits import MAX_KEY_CHARACTERS
from shard.games.greed.messages import Gift, GiftReceipt, PlayerMessage
from shard.games.greed.worldgen.world_plan import read_plan
from shard.grid.messages import Teleport, TeleportReceipt
from store.accounts import admin_actions
from store.client.connections import BlockingConnection
from store.errors import Refused, StoreError, Unavailable

# A shard whose heartbeat has stood still for this long is dead or frozen.
STALLED_S = 10.0
WITHDRAWN = "the action is withdrawn, so nothing has changed"


class Granted(NamedTuple):
    description: str
    is_repeat: bool


class MechAction:
    """One command's wait for one admin action. Without a `key`, no later command can find it."""

    def __init__(
        self,
        connection: BlockingConnection,
        name: str,
        account: int,
        advice: str,
        key: str = "",
        terms: str = "",
    ) -> None:
        """`advice` is how to repeat the command safely. `terms` say what is done under the key."""
        self._connection, self._name, self._account, self._advice = connection, name, account, advice
        self._action = new_action(key, terms)
        self._owner, self._stalled_polls = "", 0

    @property
    def is_repeat(self) -> bool:
        """Whether an earlier command posted it."""
        return self._action.receipt != self._action.waiter

    def perform(self, bodies: Callable[[str], tuple[bytes, bytes]]) -> bytes:
        """`bodies` gives, for a receipt, one for a mech that is online and one for a mech that is not."""
        try:
            result, trouble = self._wait(bodies)
        except KeyboardInterrupt:
            print_interrupted(self._give_up())
            raise
        if result is None:
            raise CommandError(f"{trouble}; {self._give_up()}")
        return result

    def close(self, *, keeps_key: bool = False) -> bool:
        """Once the outcome has been reported. The same key then makes a new action, unless it is kept."""
        return close_action(self._connection, self._action, keeps_key=keeps_key)

    def _wait(self, bodies: Callable[[str], tuple[bytes, bytes]]) -> tuple[bytes | None, str]:
        trouble, deadline = "", time.monotonic() + REPLY_TIMEOUT_S
        for _ in attempts():
            action, trouble = self._action, f"no shard answered within {REPLY_TIMEOUT_S:g} s"
            request = admin_actions.post_once(NAME, self._account, action, *bodies(action.receipt))
            try:
                standing = self._connection.call(request)
            except Refused as refusal:
                self._check(refusal.reason)
                trouble = "another command is still waiting for the same action"
            except Unavailable as error:
                trouble = str(error)
                if time.monotonic() > deadline:  # A frozen Redis makes each attempt take seconds.
                    break
            else:
                self._action = action._replace(receipt=standing.receipt)
                if standing.result is not None:
                    return standing.result, ""
                self._stalled_polls = self._stalled_polls + 1 if standing.owner == self._owner else 0
                self._owner = standing.owner
        return None, trouble

    def _check(self, reason: str) -> None:
        if reason == "unknown_player":
            raise CommandError(f"{self._name!r} has no mech: it has never played GREED, or is being deleted")
        if reason == "other_arguments":
            raise CommandError("nothing has changed: that --key was used for another player or gift")

    def _give_up(self) -> str:
        stalled_owner = self._owner if self._stalled_polls * POLL_S >= STALLED_S else ""
        # A mech that has spawned for the action leaves again at once.
        substitutes = PlayerMessage().encode(), PlayerMessage(logs_out=True).encode()
        with contextlib.suppress(StoreError):
            if self._connection.call(
                admin_actions.withdraw(NAME, self._account, self._action, stalled_owner, *substitutes)
            ):
                return WITHDRAWN
        return f"the action may have been carried out, or may yet be: {self._advice}"


def check_tile(connection: BlockingConnection, x: int, y: int) -> None:
    size = read_plan(connection).size
    if not (0 <= x < size and 0 <= y < size):
        raise CommandError(f"{x}, {y} is outside the world, whose coordinates run from 0 to {size - 1}")


def teleport(connection: BlockingConnection, name: str, x: int, y: int) -> tuple[int, int]:
    """Move a mech, online or not, and return where it landed once that is saved."""
    check_tile(connection, x, y)
    account = find_account(connection, name)
    admin_log.record(connection, "teleport", name=name, x=x, y=y)
    # An action misses a mech that is between two places at that moment.
    for _ in attempts():
        action = MechAction(connection, name, account, SAFE_TO_REPEAT)
        result = action.perform(lambda receipt: (body := Teleport(x=x, y=y, receipt=receipt).encode(), body))
        action.close()
        receipt = TeleportReceipt.model_validate_json(result)
        if receipt.outcome == "landed":
            return receipt.x, receipt.y
        if receipt.outcome == "no_room":
            raise CommandError(f"there is no free tile near {x}, {y} that {name!r} can stand on")
    raise CommandError(f"{name!r} was never found in one place, and has not been moved")


@contextlib.contextmanager
def granting(connection: BlockingConnection, name: str, key: str | None, **fields: Any) -> Iterator[Granted]:
    """Give a mech, online or not, a `Gift`. It is entered once that is saved.

    Until it is left, the same gift to the same player counts as a repeat. With a `key`, later too.
    """
    if key is not None and (problem := text_problem(key, MAX_KEY_CHARACTERS)):
        raise CommandError(f"the key {problem}")
    account, gift = find_account(connection, name), Gift(receipt="", **fields)
    details = gift.model_dump(exclude={"receipt"}, exclude_defaults=True)
    terms = f"{account} {sorted(details.items())}"

    def bodies(receipt: str) -> tuple[bytes, bytes]:
        own = gift.model_copy(update={"receipt": receipt})
        # A mech that spawns for its gift leaves again in the same tick, so no harm can come to it.
        return PlayerMessage(gift=own).encode(), PlayerMessage(gift=own, logs_out=True).encode()

    admin_log.record(connection, "grant", name=name, key=key, **details)
    advice = "run the same command again to find out, which never gives twice"
    stored_key = idempotency_key("grant", terms) if key is None else idempotency_key("key", key)
    while True:
        action = MechAction(connection, name, account, advice, stored_key, terms)
        try:
            receipt = GiftReceipt.model_validate_json(action.perform(bodies))
        except (CommandError, KeyboardInterrupt) as error:
            admin_log.record(connection, "grant-failed", name=name, reason=str(error) or "interrupted")
            raise
        if not receipt.refusal:
            break
        # An earlier command's refusal may no longer hold.
        if not (action.close() and action.is_repeat):
            admin_log.record(connection, "grant-refused", name=name, reason=receipt.refusal)
            raise CommandError(f"{name!r} was given nothing: {receipt.refusal}")
    yield Granted(receipt.given, action.is_repeat)
    action.close(keeps_key=key is not None)
    if action.is_repeat:
        admin_log.record(connection, "grant-was-a-repeat", name=name)
