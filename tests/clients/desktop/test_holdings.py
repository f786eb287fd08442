"""The panel at a flag, the reports and the map, on a simulated world."""

import numpy as np
import pytest

from clients.desktop.art import palette
from clients.desktop.art.icons import opaque
from clients.desktop.ui.world_map import explored_image
from clients.python_bot import notices
from tests.support.greed.holding_content import DAY_S, HOUR_S, Site
from tests.support.simulated_desktop import SimulatedDesktop


@pytest.fixture
def site(town):
    return Site(town, "Af.B")


async def claim(site):
    desktop = SimulatedDesktop(site.world)
    await desktop.press("RIGHT")
    assert desktop.panel == "HoldingPanel"
    return desktop


def posts(desktop):
    return [each.post for each in desktop.game.panels[0].management.garrison]


async def test_alike_units_are_posted_in_a_row_and_a_refused_one_waits_for_another_tile(site):
    for _ in range(3):
        site.give("tank/rifle")
    desktop = await claim(site)
    await desktop.choose("3 x")
    first = desktop.game.cursor
    await desktop.press("ENTER", "ENTER")
    assert (desktop.page.prompt(), desktop.game.toast.text[:18]) == ("Post it (2 left)", "That tile is taken")
    desktop.game.cursor = site.at(2, 2)
    await desktop.press("DOWN", "ENTER", "X")
    await desktop.until(lambda: desktop.panel == "HoldingPanel")
    assert (posts(desktop), desktop.page.rows()) == ([first, site.at(2, 3), None], [])


async def test_a_defender_is_clicked_moved_and_taken_back(site):
    unit = site.give("tank/rifle")
    desktop = await claim(site)
    desktop.page.click(site.at(0, 2))
    await desktop.run()
    desktop.page.click(site.at(0, 2))
    await desktop.choose("Move")
    await desktop.press("LEFT", "ENTER")
    await desktop.until(lambda: desktop.panel == "HoldingPanel")
    assert posts(desktop) == [site.at(-1, 2)]
    await desktop.press("RIGHT", "ENTER")
    await desktop.choose("Take it back")
    assert (posts(desktop), [each.id for each in desktop.game.carried()]) == ([], [unit])


async def test_the_store_is_collected_and_spent_and_the_holding_abandoned(site):
    desktop = await claim(site)
    site.world.pass_time(DAY_S // 4)
    await desktop.press("ESCAPE", "RIGHT", "LEFT")
    purse = [desktop.view.me.credits]
    for choices in (["Collect"], ["Works 0"], ["Pay upkeep", "1 day"]):
        for words in choices:
            await desktop.choose(words)
        purse.append(desktop.view.me.credits)
    collected, improved, paid = np.diff(purse)
    assert (collected > 0, improved, paid) == (True, -100, -desktop.page.management.upkeep_per_day)
    await desktop.choose("Abandon")
    await desktop.choose("Abandon it")
    await desktop.until(lambda: not desktop.view.estate.places and desktop.panel != "HoldingPanel")


async def test_a_report_waits_for_an_open_panel_and_is_read_only_once_it_is_closed(site):
    desktop = await claim(site)
    await desktop.press("ESCAPE", "I")
    site.world.pass_time(HOUR_S + 1)
    site.world.play("ww", "B")
    await desktop.until(lambda: "player-B took the Mill" in desktop.log)
    assert desktop.panel == "Inventory"
    await desktop.press("ESCAPE")
    assert desktop.panel == "ReportsPanel"

    site.log_in("A")
    again = SimulatedDesktop(site.world)
    await again.run()
    assert [row.label for row in again.page.rows()] == ["Captured: Mill"]
    await again.press("ENTER")
    await again.run()
    assert (again.panel, again.view.estate.unread) == (None, 0)


async def test_a_place_in_the_maps_list_is_travelled_to(site):
    desktop = await claim(site)
    await desktop.press("ESCAPE", "DOWN", "DOWN", "DOWN", "M")
    await desktop.until(lambda: desktop.game.keep_fresh(desktop.ask_map) or desktop.page.rows())
    await desktop.choose("Mill")
    await desktop.until(lambda: desktop.panel == "HoldingPanel")


def test_the_map_paints_each_explored_square_where_it_lies():
    world_map = notices.WorldMap(0, 16, [(0, 0, 0xFF0000), (2, 1, 0x0000FF), (90, 90, 0x00FF00)], [], [])
    pixels = explored_image(world_map, np.arange(-16, 48, 16), np.arange(0, 32, 16))
    is_painted = (pixels != opaque(palette.INK)).any(axis=2)
    assert np.argwhere(is_painted).tolist() == [[0, 1], [1, 3]]
    assert pixels[is_painted][:, :3].argmax(axis=1).tolist() == [0, 2]
