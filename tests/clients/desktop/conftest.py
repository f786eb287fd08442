import re

import pytest

from shard.games.greed.content.loader import SHIPPED_FOLDER
from tests.shard.conftest import town as town
from tests.support.desktop import virtual_display
from tests.support.live_world import LiveWorld


@pytest.fixture(scope="module")
def display():
    """Small, since software OpenGL pays for every pixel."""
    with virtual_display("560x410") as name:
        yield name


@pytest.fixture(scope="module")
def greed(tmp_path_factory):
    """The shipped game, but with quick turns and rich newcomers."""
    content = tmp_path_factory.mktemp("content")
    rules = (SHIPPED_FOLDER / "rules.toml").read_text()
    for key, value in (("turn_ms", 20), ("starter_credits", 5000)):
        rules = re.sub(rf"(?m)^{key} = \d+", f"{key} = {value}", rules)
    (content / "rules.toml").write_text(rules)
    with LiveWorld(data=tmp_path_factory.mktemp("world"), terrain="wild", content=content) as world:
        yield world.up()
        assert "Traceback" not in world.supervisor.output
