"""A phone on the world's network. Its page is not a secure one, so the browser withholds some of its APIs."""

import re

import pytest
from playwright.sync_api import expect

from tests.clients.web.greed.player import SIZES, GreedPlayer
from tests.clients.web.player import PATIENCE_MS
from tests.support.browser import chromium
from tests.support.hosts import Hosts
from tests.support.live_world import LiveWorld

pytestmark = pytest.mark.slow


def test_a_phone_plays_at_the_address_that_the_world_prints(tmp_path):
    expect.set_options(timeout=PATIENCE_MS)
    with Hosts(["server", "phone"]) as hosts, LiveWorld(data=tmp_path, shards=1, isles_shards=1) as world:
        with hosts.inside("server"):
            world.up("--host", "0.0.0.0")
        url = world.supervisor.wait_for_output(r"^From a phone or another computer: open (\S+)\n")[1]
        assert url.startswith(f"http://{hosts.address['server']}:")

        with hosts.inside("phone"), chromium() as browser:
            ada = GreedPlayer(browser, url, **SIZES["upright"])
            ada.page.get_by_role("link", name="GREED").tap()
            ada.page.wait_for_url("**/greed")
            ada.join("Ada")
            assert not ada.page.evaluate("isSecureContext")
            x, y = ada.place
            ada.step("down")
            assert ada.place == (x, y + 1)

            ada.open_page("Party")
            ada.choose("Make an invitation")
            expect(ada.panel.locator("input[readonly]")).to_have_value(re.compile(rf"^{url}/greed#invite="))
            ada.page.reload()
            ada.is_playing_as("Ada")
            assert ada.problems == []
