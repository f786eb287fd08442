from pathlib import Path

import pytest
from playwright.sync_api import expect

import clients.web
from tests.clients.web.player import PATIENCE_MS, Player
from tests.support.browser import chromium
from tests.support.live_world import LiveWorld

SITE = "http://127.0.0.1/"


# Not for the whole session: Playwright holds this thread's event loop, which other tests need.
@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=PATIENCE_MS)
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="module")
def page(browser):
    """A blank page that can import the modules, which come from disk."""

    def serve(route):
        if path := route.request.url.removeprefix(SITE):
            route.fulfill(path=Path(clients.web.__file__).parent / path)
        else:
            route.fulfill(body="", content_type="text/html")

    page = browser.new_page()
    page.route("**/*", serve)
    page.goto(SITE)
    return page


@pytest.fixture(scope="module")
def isles(browser, tmp_path_factory):
    with LiveWorld(data=tmp_path_factory.mktemp("isles"), isles_shards=1, shards=1) as world:
        yield world.up()
        assert "Traceback" not in world.supervisor.output


@pytest.fixture
def visit(browser, isles):
    """Opens Isles on a new device. Nothing may go wrong in its console."""
    players = []

    def visit(url=f"{isles.web_url}isles", **options):
        players.append(Player(browser, url, **options))
        return players[-1]

    yield visit
    for player in players:
        player.page.context.close()
    assert [problem for player in players for problem in player.problems] == []
