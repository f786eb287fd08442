import pytest

from tests.support.greed.town_content import TOWN
from tests.support.simulated_world import ONE_SHARD, TWO_SHARDS, SimulatedWorld


@pytest.fixture
def town(shared_redis):
    """Makes a simulated world of the town content, with two shards if its drawing has a border."""
    worlds = []

    def make(drawing, owners=None, **options):
        owners = owners or (TWO_SHARDS if "|" in drawing else ONE_SHARD)
        worlds.append(SimulatedWorld(shared_redis, drawing, owners, **{"content": TOWN} | options))
        return worlds[-1]

    yield make
    for world in worlds:
        world.close()
