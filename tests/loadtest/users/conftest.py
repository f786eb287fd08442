from importlib.resources import files
from importlib.util import find_spec

import pytest

from tests.support import needs
from tests.support.live_world import LiveWorld


@pytest.fixture(scope="module")
def town(tmp_path_factory):
    """A world with villages, enemies and Isles, whose turns are short and whose holdings are never safe."""
    if find_spec("locust") is None:
        needs.missing("locust is not installed")
    content = tmp_path_factory.mktemp("content")
    rules = (files("shard.games.greed.content") / "rules.toml").read_text()
    (content / "rules.toml").write_text(rules.replace("\nturn_ms = 200", "\nturn_ms = 40"))
    holdings = (files("shard.games.greed.content") / "holdings.toml").read_text()
    (content / "holdings.toml").write_text(holdings.replace("\nsafe_hours = 1", "\nsafe_hours = 0"))
    data = tmp_path_factory.mktemp("town")
    with LiveWorld(data=data, terrain="wild", isles_shards=1, content=content) as world:
        yield world.up()
