"""A short visit to each page in Firefox. The long ones are in Chromium."""

import io

import numpy as np
import pytest
from PIL import Image

from clients.python_bot import connect
from tests.support.firefox import firefox
from tests.support.live_world import LIMIT_S, LiveWorld
from tests.support.wait import eventually, wait_until

pytestmark = pytest.mark.slow


@pytest.fixture
def ada(tmp_path_factory):
    with firefox(tmp_path_factory.mktemp("profile")) as browser:
        browser.resize(900, 600)
        yield browser


@pytest.fixture
def world(tmp_path):
    with LiveWorld(data=tmp_path, terrain=None, shards=1, isles_shards=1) as running:
        yield running.up()
        assert "Traceback" not in running.supervisor.output


def green_share(browser):
    """The first village stands on grass. Without the land, only the small map would be green."""
    red, green, blue = np.asarray(Image.open(io.BytesIO(browser.screenshot())).convert("RGB"), int).T
    return np.mean((green > red + 15) & (green > blue + 30))


async def play_greed(ada, world):
    ada.go(world.web_url)
    ada.follow("Play GREED")
    ada.click("input")
    ada.keys(*"Ada", "Enter")
    ada.sees(".mech", "Ada")
    wait_until(lambda: green_share(ada) > 0.15, LIMIT_S)

    async with connect(world.url, name="Bo") as bo:
        mech = await eventually(lambda: next((e for e in bo.view.entities.values() if e.name == "Ada"), None))
        x, y = mech.x, mech.y
        ada.keys("Down")
        await eventually(lambda: mech.y > y)
        ada.keys("Right")
        await eventually(lambda: mech.x > x)

    ada.keys("Escape")
    ada.click("[role=tab]", "Quests")
    ada.sees(".layer .row", "Windfall")


def play_isles(ada, world):
    ada.go(world.web_url)
    ada.follow("Play Isles")
    ada.sees("button", "Ada")
    for button in ("Host a match", "Create match", "Start match"):
        ada.click("button", button)
    ada.sees(".turn b", "Turn 1")
    ada.click("button", "Ready")
    ada.sees(".turn b", "Turn 2")


async def test_one_account_plays_both_games(ada, world):
    await play_greed(ada, world)
    play_isles(ada, world)
    assert ada.problems == []
