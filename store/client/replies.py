"""The replies that any script may give instead of its own: about the world that it found, or about damage."""

import logging
from typing import Any

from store.client.requests import Request, request
from store.errors import Damaged, Unavailable, Unusable
from store.keys import FORMAT, KEY_PREFIX, name_in, without_prefix
from store.world.quarantine import Quarantined

log = logging.getLogger(__name__)

_CAUSES = {"record": "its checksum does not match", "counter": "one of its counters is not a number"}


def failure_in(reply: list[Any], world_id: str, commits: int) -> Unavailable | None:
    """`world_id` and `commits` are what the request was sent with."""
    match reply:
        case [b"no_world", prefix, *_]:
            lost = f"Redis has lost world {world_id}, and is empty: bring its data back, or restore a backup"
            return Unusable("no_world", lost if world_id else describe_no_world(prefix.decode()))
        case [b"other_world", found, *_]:
            return Unusable("other_world", f"Redis holds world {_shown(found)} instead of {world_id}")
        case [b"other_format", found, *_]:
            return Unusable("other_format", describe_format(found))
        case [b"gone_back", found, *_]:
            return Unusable(
                "gone_back",
                f"Redis has lost confirmed turns: it has {found} of the world's {commits} commits; "
                "bring its newer data back, or restart the servers to accept the loss",
            )
        case [b"damage", [b"unfinished", key, failure], *_]:
            return Damaged("unfinished", key, f"a write to {name_of(key)} failed: {_shown(failure)}")
        case [b"damage", [kind, key], *_]:
            cause = _CAUSES.get(kind.decode(), "it holds another type of value")
            return Damaged(kind.decode(), key, f"the key {name_of(key)} is damaged: {cause}")
    return None


def describe_no_world(prefix: str) -> str:
    named = "" if prefix == KEY_PREFIX else f" named {name_in(prefix)}"
    return (
        f"this Redis holds no world{named}: if it had one, bring its data back or run 'tessera restore'; "
        "for a new one, run 'tessera init'"
    )


def describe_format(stored: bytes | None) -> str:
    if not (stored and stored.isdigit()):
        return "the world's own key is damaged: run 'tessera repair'"
    return f"this world is stored in format {_shown(stored)}, and this release reads format {FORMAT}"


def handle_damage(damage: Damaged) -> Request[bool]:
    """Clears the way for the script that met the damage. Returns whether it did anything."""

    def report(outcome: bytes) -> bool:
        if outcome != b"nothing":
            log.error("%s; %s", damage, _OUTCOMES[outcome])
        return outcome != b"nothing"

    name = without_prefix(damage.key)
    note = Quarantined("", f"the key {name_of(damage.key)}", str(damage), [name], "key")
    return request("handle_damage", report, kind=damage.kind, key=damage.key, note=note.encode())


def left_for_repair(damage: Damaged) -> Unavailable:
    return Unavailable(f"{damage}; if this lasts, run 'tessera repair'")


def name_of(key: bytes) -> str:
    return _shown(without_prefix(key))


def _shown(stored: bytes | None) -> str:
    """Damaged data may hold anything, such as a terminal's control codes."""
    return repr(stored[:200])[2:-1] if stored else "unknown"


_OUTCOMES = {
    b"repaired": "it is repaired, with nothing lost",
    b"finished": "the rest of its script is now written",
    b"quarantined": "it is quarantined, for 'tessera repair'",
}
