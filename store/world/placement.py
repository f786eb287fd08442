"""An operator's say in which shard owns what. Each is safe to repeat, and refused as "unknown_shard"."""

from collections.abc import Sequence

from store.client.requests import Request, request

# For this long, evening out the load does not undo an operator's move.
PIN_MS = 600_000


def cordon(games: Sequence[str], shard_id: str) -> Request[int]:
    """Have a shard give its zones away. Returns how many it still owns. Refused as "no_peer"."""
    return request("steer", int, action="cordon", games=games, id=shard_id)


def uncordon(games: Sequence[str], shard_id: str) -> Request[bool]:
    """Returns whether it was cordoned."""
    return request("steer", bool, action="uncordon", games=games, id=shard_id)


def move_zone(game: str, zone: str, shard_id: str) -> Request[bool]:
    """Returns whether the shard has the zone by now. Refused as "not_open" or "draining"."""
    return request("steer", bool, action="move", games=[game], id=shard_id, zone=zone, pin_ms=PIN_MS)
