"""An order for a mech: it is posted under an idempotency key, awaited, and withdrawn if no shard answers."""

import contextlib
import logging
import secrets
import time
from collections.abc import Callable

from protocol.greed import NAME
from shard.games.greed.messages import PlayerMessage
from store.accounts import admin_actions
from store.accounts.admin_actions import AdminAction
from store.client.connections import BlockingConnection
from store.errors import Refused, StoreError, Unavailable
from tessera.admin.waiting import ANSWER_LIMIT_S, POLL_S, attempts
from tessera.errors import CommandError
from tessera.logs import print_failure

log = logging.getLogger(__name__)

RECEIPT_BYTES = 8
# A shard whose heartbeat has stood still for this long is dead or frozen.
STALLED_S = 10.0
WITHDRAWN = "the order is withdrawn, so nothing has changed"


class Ordering:
    """One command's wait for one order. Without a `key`, no later command can find it."""

    def __init__(
        self,
        connection: BlockingConnection,
        name: str,
        account: int,
        advice: str,
        key: str = "",
        terms: str = "",
    ) -> None:
        """`advice` is how to repeat the command safely. `terms` say what is ordered under the key."""
        self._connection, self._name, self._account, self._advice = connection, name, account, advice
        own = secrets.token_hex(RECEIPT_BYTES)
        self._order = AdminAction(key or own, terms, receipt=own, waiter=own)
        self._owner, self._stalled_polls = "", 0

    @property
    def is_repeat(self) -> bool:
        """Whether an earlier command posted it."""
        return self._order.receipt != self._order.waiter

    def carry_out(self, bodies: Callable[[str], tuple[bytes, bytes]]) -> bytes:
        """`bodies` gives, for a receipt, one for a mech that is online and one for a mech that is not."""
        try:
            answer, trouble = self._wait(bodies)
        except KeyboardInterrupt:
            print_failure(f"interrupted; {self._give_up()}")
            raise
        if answer is None:
            raise CommandError(f"{trouble}; {self._give_up()}")
        return answer

    def close(self, *, keeps_key: bool = False) -> bool:
        """Once the outcome has been reported. The same key then makes a new order, unless it is kept."""
        return close(self._connection, self._order, keeps_key=keeps_key)

    def _wait(self, bodies: Callable[[str], tuple[bytes, bytes]]) -> tuple[bytes | None, str]:
        trouble, deadline = "", time.monotonic() + ANSWER_LIMIT_S
        for _ in attempts():
            order, trouble = self._order, f"no shard answered within {ANSWER_LIMIT_S:g} s"
            request = admin_actions.post_once(NAME, self._account, order, *bodies(order.receipt))
            try:
                standing = self._connection.call(request)
            except Refused as refusal:
                self._check(refusal.reason)
                trouble = "another command is still waiting for the same order"
            except Unavailable as error:
                trouble = str(error)
                if time.monotonic() > deadline:  # A frozen Redis makes each attempt take seconds.
                    break
            else:
                self._order = order._replace(receipt=standing.receipt)
                if standing.answer is not None:
                    return standing.answer, ""
                self._stalled_polls = self._stalled_polls + 1 if standing.owner == self._owner else 0
                self._owner = standing.owner
        return None, trouble

    def _check(self, reason: str) -> None:
        if reason == "unknown_player":
            raise CommandError(f"{self._name!r} has no mech: it has never played GREED, or is being deleted")
        if reason == "other_terms":
            raise CommandError("nothing has changed: that --key was used for another player or gift")

    def _give_up(self) -> str:
        stalled_owner = self._owner if self._stalled_polls * POLL_S >= STALLED_S else ""
        # A mech that was woken for the order leaves again at once.
        substitutes = PlayerMessage().encode(), PlayerMessage(logs_out=True).encode()
        with contextlib.suppress(StoreError):
            if self._connection.call(
                admin_actions.withdraw(NAME, self._account, self._order, stalled_owner, *substitutes)
            ):
                return WITHDRAWN
        return f"the order may have been carried out, or may yet be: {self._advice}"


def close(connection: BlockingConnection, order: AdminAction, *, keeps_key: bool = False) -> bool:
    """Returns whether that worked. It never raises, since the order itself is done."""
    try:
        connection.call(admin_actions.close(order, keeps_key=keeps_key))
    except (StoreError, KeyboardInterrupt):
        log.warning("Redis was not told that this is done, so it may take the same command for a repeat")
        return False
    return True
