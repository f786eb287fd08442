"""A touch or a key does what the screen suggests, and nothing besides."""

import pytest
from playwright.sync_api import expect

from tests.support.live_world import LiveWorld
from tests.support.raid_world import edit, grant

pytestmark = pytest.mark.slow

STATE = "[view.me.x, view.me.y, game.prediction.beganAt, game.panels.length]"


@pytest.fixture(scope="module")
def world(browser, tmp_path_factory):
    edit(content := tmp_path_factory.mktemp("content"), "rules.toml", turn_ms=40)
    with LiveWorld(data=tmp_path_factory.mktemp("world"), content=content, shards=1) as world:
        yield world.up()


def admin(world, *words):
    result = world.call("admin", *words)
    assert result.returncode == 0, result.stderr


def load_slots(player, count):
    player.until(f"game.carried.length === {count}")
    while player.look("view.inventory.length"):
        player.step("wait")


def test_the_tap_that_closes_the_inspector_does_nothing_else(visit):
    ada = visit("upright").join("Ada")
    ada.step("wait")
    before, card = ada.look(STATE), ada.page.get_by_label("Inspector")
    x, y = ada.place

    def hidden_button():
        return ada.middle_of(ada.page.locator(".pad .wait" if card.bounding_box()["y"] > 200 else ".mech"))

    for where in (hidden_button, lambda: ada.pixel_of(x + 2, y)):
        ada.fingers("Start", ada.pixel_of(x, y))
        expect(card).to_be_visible()
        ada.fingers("End")
        ada.page.touchscreen.tap(*where())
        expect(card).to_be_hidden()
        ada.settle()
        assert ada.look(STATE) == before


def test_a_drag_has_no_false_targets_and_every_blue_tile_can_be_tapped(visit, world):
    bo = visit("sideways").join("Bo")
    grant(world, "Bo", "light_tank/light_cannon")
    admin(world, "grant", "Bo", "--item", "hot_rounds")
    load_slots(bo, 2)

    bo.touch(bo.slot("tank"))
    x, y = bo.place
    south = bo.pixel_of(x, y + bo.look("view.me.reach"))
    assert south[1] + 10 < bo.panel.bounding_box()["y"]
    bo.close_panels()

    bo.pixel_of(x, y)
    body = bo.look("scene.camera.project(scene.me.x, scene.me.y, scene.me.z + 0.9)")
    bo.drag(bo.middle_of(bo.slot("hot rounds")), body, lifts=False)
    expect(bo.panel).to_contain_text("Use the hot rounds")
    expect(bo.panel.get_by_role("button")).to_have_count(0)
    bo.fingers("End")
    bo.until("view.me.powerup === 'hot_rounds'")


def test_keys_reach_and_press_every_button(visit, world):
    cy = visit("laptop").join("Cy")
    grant(world, "Cy", "light_tank/light_cannon")
    load_slots(cy, 1)
    cy.keys("1", "Tab", "Tab")
    expect(cy.panel.get_by_role("button", name="Stow")).to_be_focused()
    cy.keys("Space")
    cy.has_heard("Stowed")

    cy.keys("t", "Shift+Tab", "ArrowRight")
    expect(cy.panel.get_by_role("tab", name="Party")).to_have_attribute("aria-selected", "true")
    cy.answer("anyone?")
    cy.until("game.toast")
    cy.keys("t")
    expect(cy.panel.get_by_label("Message", exact=True)).to_have_value("/p anyone?")
    cy.keys("Tab", "Tab")
    expect(cy.panel.get_by_role("button", name="Close")).to_be_focused()
    cy.keys("Shift+Tab")
    expect(cy.panel.get_by_role("button", name="Send")).to_be_focused()

    cy.open_page("Account")
    cy.panel.locator("input[readonly]").focus()
    cy.keys("ArrowDown")
    expect(cy.panel.locator("input[readonly]")).not_to_be_focused()


def test_the_operators_messages_are_text_and_cover_nothing(visit, world):
    admin(world, "motd", "Tonight: <b>double</b> credits")
    di = visit("upright").join("Di")
    motd = di.page.get_by_role("button", name="Tonight: <b>double</b> credits")
    own = di.page.locator(".own").bounding_box()
    assert motd.bounding_box()["y"] >= own["y"] + own["height"]
    motd.tap()
    expect(motd).to_be_hidden()

    admin(world, "door", "close", "--in", "9m", "--message", "A <i>new</i> map")
    di.has_heard("A <i>new</i> map")
    di.page.reload()
    di.is_playing_as("Di").has_heard("A <i>new</i> map")
    expect(di.page.locator(".warning")).to_contain_text("The world closes in")
    admin(world, "door", "open")
    expect(di.page.locator(".warning")).to_be_hidden()


def test_a_gamepad_walks_and_works_the_menu(visit):
    eve = visit("laptop").join("Eve")
    # Chromium cannot emulate one.
    eve.page.evaluate("""() => {
        window.pad = { buttons: [], axes: [0, 0] };
        navigator.getGamepads = () => [null, pad];
        dispatchEvent(new Event("gamepadconnected"));
    }""")
    x, y = eve.place
    eve.page.evaluate("pad.axes = [0.9, 0.1]")
    eve.until(f"view.me.x > {x + 1} && view.me.y === {y}")
    eve.page.evaluate("pad.axes = [0.2, 0]; pad.buttons = [{ pressed: true }]")
    expect(eve.row("Wait a turn")).to_be_visible()
    eve.page.evaluate("pad.buttons = [{ pressed: false }, { pressed: true }]")
    eve.until("!game.top")
