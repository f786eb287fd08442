"""An admin action is posted under an idempotency key, so that a repeated command does not act twice."""

import hashlib
import logging
import secrets

from protocol.common.cli import CommandError
from store.accounts import admin_actions, logins
from store.accounts.admin_actions import AdminAction
from store.client.connections import BlockingConnection
from store.errors import Refused, StoreError

log = logging.getLogger(__name__)

RECEIPT_BYTES = 8


def find_account(connection: BlockingConnection, name: str) -> int:
    try:
        return connection.call(logins.find(name))
    except (Refused, UnicodeError):
        raise CommandError(f"no player is called {name!r}") from None


def idempotency_key(kind: str, text: str) -> str:
    return hashlib.sha256(f"{kind} {text}".encode()).hexdigest()[:32]


def new_action(key: str = "", terms: str = "") -> AdminAction:
    """`terms` say what is done under the key. Without a key, no later command can find the action."""
    own = secrets.token_hex(RECEIPT_BYTES)
    return AdminAction(key or own, terms, receipt=own, waiter=own)


def close_action(connection: BlockingConnection, action: AdminAction, *, keeps_key: bool = False) -> bool:
    """Returns whether that worked. It never raises, since the action itself is done."""
    try:
        connection.call(admin_actions.close(action, keeps_key=keeps_key))
    except (StoreError, KeyboardInterrupt):
        log.warning("Redis was not told that this is done, so it may take the same command for a repeat")
        return False
    return True
