"""An operator's choice of which shard owns what. Each is idempotent, and refused as "unknown_shard"."""

from collections.abc import Sequence

from store.client.requests import Request, request


def cordon(games: Sequence[str], shard_id: str) -> Request[int]:
    """Have a shard give its zones away. Returns how many it still owns. Refused as "no_peer"."""
    return request("place_zones", int, action="cordon", games=games, id=shard_id)


def uncordon(games: Sequence[str], shard_id: str) -> Request[bool]:
    """Returns whether it was cordoned."""
    return request("place_zones", bool, action="uncordon", games=games, id=shard_id)


def move_zone(game: str, zone: str, shard_id: str) -> Request[bool]:
    """Returns whether the shard has the zone by now. Refused as "not_open" or "draining"."""
    return request("place_zones", bool, action="move", games=[game], id=shard_id, zone=zone)
