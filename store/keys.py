"""What all of a world's keys share, and the stored names that differ from the code's words.

A script writes one of those as `keys.NAME`. docs/storage.md lists every key.
"""

# Covers the keys, and the records of every game inside them.
FORMAT = 2
# That of release 0.1.0, which is migrated.
OLD_FORMAT = 1
KEY_PREFIX = "{tessera}:"
WORLD_KEY = f"{KEY_PREFIX}world"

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
