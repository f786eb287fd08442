"""Who did what to a world, and when. It is kept in the world's Redis, so a backup has it too."""

import getpass
import json
import logging
import os
import socket
import time
from typing import Any

from shard.limits import MAX_DETAIL_CHARACTERS, MAX_LOG_ENTRIES
from store.accounts import moderation
from store.client.connections import BlockingConnection
from store.dates import describe_time
from store.errors import StoreError

log = logging.getLogger(__name__)

# A detail with one of these in its name is never stored.
SECRET_WORDS = ("password", "token", "secret", "redis")


def record(connection: BlockingConnection, verb: str, **details: object) -> None:
    """A failure only warns, or an action that has worked would be reported as failed, and be repeated."""
    entry = {
        "at": int(time.time()),
        "user": _user(),
        "host": socket.gethostname(),
        "verb": verb,
        "details": {name: _storable(name, value) for name, value in details.items() if value is not None},
    }
    try:
        connection.call(moderation.log_action(json.dumps(entry), MAX_LOG_ENTRIES))
    except StoreError as error:
        log.warning("the admin log may lack this %s: %s", verb, error)


def read(connection: BlockingConnection, count: int) -> list[dict[str, Any]]:
    """The latest, oldest first."""
    return [json.loads(entry) for entry in connection.call(moderation.read_actions(count))]


def describe(entry: dict[str, Any]) -> str:
    """Details are quoted, so a player's name or text cannot steer a terminal."""
    details = "".join(f" {name}={value!r}" for name, value in entry["details"].items())
    return f"{describe_time(entry['at'])}  {entry['user']}@{entry['host']}  {entry['verb']}{details}"


def _storable(name: str, value: object) -> object:
    if any(word in name for word in SECRET_WORDS):
        return "(hidden)"
    return value if isinstance(value, int | float) else str(value)[:MAX_DETAIL_CHARACTERS]


def _user() -> str:
    try:
        return os.environ.get("SUDO_USER") or getpass.getuser()
    except (KeyError, OSError):  # A container may run under a number that has no name.
        return f"uid {os.getuid()}"
