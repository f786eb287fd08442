"""The names of keys and fields that are stored under an older word than the code's.

A script writes one as `keys.NAME`. docs/storage.md lists every key.
"""

GROUP = "party"
GROUP_OF = "party-of"
GROUP_COUNT = "parties"
RANKING = "scores"
LISTINGS = "cards"
QUARANTINED = "set-aside"
PENDING_ZONES = "called"
ADMIN_ACTION = "order"
ADMIN_ACTION_COUNT = "orders"
COMMIT_NUMBER = "order"
