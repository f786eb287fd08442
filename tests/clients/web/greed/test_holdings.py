"""A clan's factory, taken and lost at real browsers."""

import pytest
from playwright.sync_api import expect

from tests.support.raid_world import easiest_factory, grant, raid_world

pytestmark = pytest.mark.slow

MAX_TURNS = 300


@pytest.fixture(scope="module")
def world(browser, tmp_path_factory):
    with raid_world(tmp_path_factory.mktemp("raid")) as world:
        yield world


def take_flag(world, player, name, site):
    """Go for the nearest of its defenders, and then for its flag."""
    world.teleport(name, site.x - 1, site.y)
    player.until(f"game.stepsTo([{site.x}, {site.y}]) < 10 && game.isConnected")
    guard = f"scene.foes.map(sdk.placeOf).find((at) => sdk.span(at, [{site.x}, {site.y}]) <= 9)"
    for _ in range(MAX_TURNS):
        if player.look("game.top?.kind") == "holding":
            return
        player.step_towards(*player.look(guard) or (site.x, site.y))
    raise AssertionError("still fighting")


def test_a_clan_garrisons_a_factory_by_touch_and_by_keys_and_reads_of_its_loss(visit, world):
    site = easiest_factory()
    ada = visit("upright").join("Ada")
    ada.open_page("Party")
    ada.choose("Make an invitation")
    link = ada.page.get_by_label("Link", exact=True).input_value()
    ada.fits_the_screen()
    bo = visit("laptop", link).join("Bo")
    bo.until("view.party.includes('Ada')")

    ada.open_page("Clan")
    ada.choose("Found a clan")
    ada.fits_the_screen()
    ada.answer("Rust Belt", "RST")
    ada.choose("Invite by name")
    ada.answer("Bo")
    bo.press("Answer")
    bo.choose("Join Rust Belt")
    ada.choose("Bo", "Make an officer")
    expect(bo.row("Bo")).to_contain_text("officer")
    bo.close_panels()
    ada.fits_the_screen()
    ada.close_panels()

    grant(world, "Ada", "emplacement/mortar", "emplacement/mortar")
    assert world.call("admin", "grant", "Ada", "--credits", 5000).returncode == 0
    take_flag(world, ada, "Ada", site)
    ada.fits_the_screen()
    ada.choose("Emplacement, mortar")
    post = ada.until("game.cursor")
    ada.fits_the_screen()
    ada.touch_tile(*post)
    ada.until("game.carried.filter((each) => each.turret === 'mortar').length === 1")
    ada.press("Reserve")
    ada.sees("Reserve 1/")
    assert (
        ada.look("[...view.holdings.values()][0].management.garrison.flatMap((each) => each.post ?? [])")
        == post
    )
    ada.open_tab("Manage")
    ada.choose("0 → 1")
    expect(ada.row("1 → 2")).to_be_visible()
    ada.fits_the_screen()
    ada.open_page("Holdings")
    ada.sees("You hold 1 of")
    ada.fits_the_screen()
    ada.page.goto("about:blank")

    grant(world, "Bo", "buggy/machine_gun")
    take_flag(world, bo, "Bo", site)
    bo.keys("ArrowRight")
    bo.choose("Buggy, machine gun")
    bo.fits_the_screen()
    bo.keys("Enter")
    bo.sees("Posted 2/")
    bo.keys("ArrowRight")
    bo.fits_the_screen()
    bo.choose("Buggy, machine gun", "Take it back")
    bo.sees("Posted 1/")
    bo.page.close()

    cy = visit("sideways").join("Cy")
    take_flag(world, cy, "Cy", site)
    cy.fits_the_screen()
    ada.page.goto(f"{world.web_url}greed")
    ada.is_playing_as("Ada").sees("Cy took the Factory")
    ada.fits_the_screen()
    ada.press("Done")
    ada.until("!view.estate.unread")
    cy.open_tab("Manage")
    cy.choose("Abandon", "Abandon it")
    cy.sees("You no longer hold the Factory")
