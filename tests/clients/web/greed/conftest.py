import pytest

from tests.clients.web.greed.player import SIZES, GreedPlayer


@pytest.fixture
def visit(browser, world):
    """Opens GREED on a new device. Nothing may go wrong in its console."""
    players = []

    def visit(size, url=f"{world.web_url}greed", **options):
        players.append(GreedPlayer(browser, url, **SIZES[size], **options))
        return players[-1]

    yield visit
    for player in players:
        player.page.context.close()
    assert [problem for player in players for problem in player.problems] == []
