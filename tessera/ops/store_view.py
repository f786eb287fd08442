"""What Redis knows of a world's processes and zones."""

from typing import NamedTuple

from shard.plugins.registry import installed_games
from store.accounts.door import Door, read_door
from store.client.connections import BlockingConnection
from store.world import census, identity, presence
from store.world.presence import Overview


class StoreView(NamedTuple):
    overview: Overview
    mapped_game: str | None
    incarnations: dict[str, census.Incarnation]
    owned: dict[str, str]
    """The incarnation that has each zone open, by its heartbeat."""
    zones: dict[str, census.Zone]
    door: Door


EMPTY = StoreView(Overview([], 0, {}, [], []), None, {}, {}, {}, Door())


def read_view(connection: BlockingConnection, land_game: str | None, last: StoreView) -> StoreView:
    call = connection.call
    overview = call(presence.overview(""))
    counted = {game: call(census.take_census(game, 0)).incarnations for game in installed_games()}
    incarnations = {number: shard for each in counted.values() for number, shard in each.items()}
    # A game that has never run in this world has no land yet.
    game = last.mapped_game or (land_game if land_game and call(identity.find_game(land_game)) else None)
    # The zones are the dearest to read, and seldom change.
    owned = {zone: number for number, shard in counted.get(game or "", {}).items() for zone in shard.weights}
    is_same = owned == last.owned and all(owned.get(name) == zone.owner for name, zone in last.zones.items())
    zones = last.zones if is_same or not game else census.read_zones(connection, game)
    return StoreView(overview, game, incarnations, owned, zones, call(read_door()))
