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
    zones: dict[str, census.Zone]
    door: Door


EMPTY = StoreView(Overview([], 0, {}, [], []), None, {}, {}, Door())


def read_view(connection: BlockingConnection, land_game: str | None) -> StoreView:
    call = connection.call
    overview = call(presence.overview(""))
    counted = [call(census.take_census(game, 0)) for game in installed_games()]
    # A game that has never run in this world has no land yet.
    game = land_game if land_game and call(identity.find_game(land_game)) else None
    return StoreView(
        overview,
        game,
        {number: shard for each in counted for number, shard in each.incarnations.items()},
        census.read_zones(connection, game) if game else {},
        call(read_door()),
    )
