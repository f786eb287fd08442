"""The places in GREED's world that an operator may name."""

from protocol.greed import NAME
from store.client.connections import BlockingConnection
from store.world import identity
from tessera.errors import CommandError


def check_tile(connection: BlockingConnection, x: int, y: int) -> None:
    # It brings the generator with it, which the verbs that name no place can do without.
    from shard.games.greed.worldgen.world_plan import WorldPlan

    size = WorldPlan.decode(connection.call(identity.read_game(NAME))).size
    if not (0 <= x < size and 0 <= y < size):
        raise CommandError(f"{x}, {y} is outside the world, whose coordinates run from 0 to {size - 1}")
