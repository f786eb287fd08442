"""What all of a world's keys share, and the stored names that differ from the code's words.

A script writes one of those as `keys.NAME`. docs/storage.md lists every key.
"""

# Covers the keys, and the records of every game inside them.
FORMAT = 2
# That of release 0.1.0, which is migrated.
OLD_FORMAT = 1
# Those of the unnamed world, which is also where a snapshot or a data folder has any world.
KEY_PREFIX = "{tessera}:"
WORLD_KEY = f"{KEY_PREFIX}world"
# It never exists. Scripts declare it, and so a cluster refuses them while their slot is moving.
ABSENT = "absent"

# The zone of each game that newcomers are posted to, and what a deleted account leaves behind.
ENTRY_ZONE = "door"

GROUP = "party"
GROUP_OF = "party-of"
GROUP_COUNT = "parties"
RANKING = "scores"
LISTINGS = "cards"
QUARANTINED = "set-aside"
PENDING_ZONES = "called"
ADMIN_ACTION = "order"
ADMIN_ACTION_COUNT = "orders"
WEIGHTS = "loads"
LOST_MESSAGE = "lost_mail"


def prefix_for(world_name: str) -> str:
    """The braces are a hash tag, which gives the world one slot of a cluster."""
    return f"{{tessera:{world_name}}}:"


def name_in(prefix: str) -> str:
    return prefix.removesuffix("}:").partition(":")[2]


def without_prefix(key: bytes) -> bytes:
    return key.partition(b"}:")[2] if key.startswith(b"{") else key


def script_keys(prefix: str) -> tuple[str, str, str]:
    """The words of an EVAL that declare its keys."""
    return "2", f"{prefix}world", prefix + ABSENT
