"""How a shard's log names zones, and tells of their transfers."""

import logging
from collections.abc import Callable, Collection, Mapping

log = logging.getLogger(__name__)

MAX_NAMED_ZONES = 16


def name_zones(zones: Collection[str]) -> str:
    if not zones:
        return "no zones"
    more = " ..." * (len(zones) > MAX_NAMED_ZONES)
    return f"{len(zones)} zone{'s' * (len(zones) > 1)} ({' '.join(sorted(zones)[:MAX_NAMED_ZONES])}{more})"


def log_transfers(new_owners: Mapping[str, str], own: str, id_of: Callable[[str], str]) -> None:
    """Owners are incarnations."""
    for owner in sorted(set(new_owners.values()) - {own}):
        zones = name_zones([zone for zone, each in new_owners.items() if each == owner])
        log.info("handing %s to %s", zones, id_of(owner) if owner else "the next shard to start")
