"""A real window, real keys and a real world."""

import asyncio
import contextlib
import os
import re
import signal
import stat

import pytest
from pyglet.math import Vec2

from clients.desktop.preferences import Profile
from clients.python_bot import Kind, LoginRefused, Order, connect, notices
from clients.python_bot.navigation import steps
from tests.support.desktop import DesktopUser
from tests.support.wait import eventually

pytestmark = pytest.mark.slow


def place(seen):
    return seen.view.me.x, seen.view.me.y


def goal(view):
    return view.quests.tasks[0].goal


def trigger(key):
    return lambda view: next((each.x, each.y) for each in view.entities.values() if each.trigger == key)


def own_unit(view):
    unit = view.entities[view.army[0].id]
    return unit.x, unit.y


def carried(seen):
    return [*seen.view.slots, *seen.view.inventory]


def go_to_the_street(player):
    """Where the mech can step every way, and has a long clear run to the east."""
    seen = player.look()
    x, y = trigger("repair_pad")(seen.view)
    taken = {(each.x, each.y) for each in seen.view.entities.values() if each is not seen.view.me}
    spot = next(
        (x + 1, row)
        for row in range(y - 5, y + 6)
        if all(
            (at := (x + 1 + east, row + south)) not in taken and seen.view.tile(*at).key == "village_street"
            for east in (-1, 0, 1)
            for south in (-1, 0, 1)
        )
    )
    player.walk(lambda view: spot, lambda seen: place(seen) == spot)
    return spot


def pid_of(world, role):
    return next(each.pid for each in world.supervisor.descendants() if role in each.cmdline())


@pytest.fixture(scope="module")
def window(greed, display, tmp_path_factory):
    """Tests share it, since starting another takes seconds."""
    with DesktopUser(display, tmp_path_factory.mktemp("home"), greed.url) as player:
        yield player


@pytest.fixture
def player(window):
    """At the join screen, with the default options."""
    window.take_focus()
    seen = window.look(default_options=True)
    if seen.view:
        window.log_out()
    elif "Disconnected" in seen.text:
        window.press("Return")
    window.sees("Play  (Enter)")
    return window


def enter(player, name):
    player.join(name)
    return player.sees("Time paused")


def test_a_newcomer_fights_shops_finishes_a_quest_and_comes_back(greed, display, tmp_path):
    with DesktopUser(display, tmp_path, greed.url) as player:
        player.fill("Ada")
        player.sees("Move with")
        home = place(player.sees("Time paused"))
        player.walk(goal, lambda seen: seen.view.quests.opened)
        player.sees("go into the slots")
        player.press("space")
        player.sees("pick your unit")
        player.press("Return")
        assert player.choose("tank").panel == "DeployPicker"
        assert len(player.press("Return").view.army) == 1

        # The mech only waits, so the victory is the tank's.
        player.until(lambda seen: seen.view.quests.finished or not player.press("space"))
        player.sees("Quest finished")
        seen = player.walk(own_unit, lambda seen: not seen.view.army)
        assert [thing.base for thing in seen.view.slots if thing.base and thing.xp] == ["light_tank"]

        player.walk(
            lambda view: home, lambda seen: abs(seen.view.me.y - home[1]) + abs(seen.view.me.x - home[0]) < 6
        )
        before = player.walk(trigger("supply_shop"), lambda seen: seen.panel == "ShopPanel")
        after = player.choose("Repair kit")
        assert len(carried(after)) == len(carried(before)) + 1
        assert (
            after.view.me.credits
            == before.view.me.credits - after.view.content("items", "repair_kit")["price"]
        )
        player.press("Right")
        assert len(carried(player.choose("Repair kit"))) == len(carried(before))

        player.press("Escape")
        seen = player.walk(trigger("marshal"), lambda seen: seen.panel == "DialoguePanel")
        assert player.press("Return").view.dialogue.text != seen.view.dialogue.text
        player.press("Escape", "l")
        player.until(lambda seen: any(row.endswith("Ada") for row in seen.rows))
        left_at = place(player.press("Right", "Right"))
        with contextlib.suppress(EOFError, ConnectionError):  # It may be gone before the next frame.
            player.choose("Quit")
        assert player.process.wait(30) == 0

    assert stat.S_IMODE((tmp_path / "tessera/tokens.toml").stat().st_mode) == 0o600
    with DesktopUser(display, tmp_path, greed.url) as player:
        player.sees("Ada")
        player.press("Return")
        seen = player.until(lambda seen: seen.view and seen.view.quests.finished)
        assert place(seen) == left_at
        assert "deployed" in player.until(lambda seen: seen.view.remembered).view.remembered["hints"]


def test_the_mouse_deploys_inspects_targets_and_orders(player):
    enter(player, "Mo")
    player.sees("Windfall")
    player.walk(goal, lambda seen: seen.view.quests.opened)
    seen = player.press("space", "v")
    assert not seen.camera.slanted

    slot = next(thing.slot for thing in seen.view.slots if thing.base)
    player.xdotool("mousemove", "--window", player.window, *map(int, seen.places[str(slot)]))
    tile = player.click().cursor
    player.point_at(*tile)
    assert own_unit(player.click().view) == tile

    enemies = [each for each in seen.view.entities.values() if each.kind == Kind.HOSTILE]
    away = {each.id: abs(each.x - seen.view.me.x) + abs(each.y - seen.view.me.y) for each in enemies}
    enemy = min((each for each in enemies if away[each.id] > 1), key=lambda each: away[each.id])
    player.point_at(enemy.x, enemy.y)
    seen = player.sees("Expected damage")
    assert len(seen.view.inspection.forecasts) == 2
    for forecast in seen.view.inspection.forecasts:
        assert f"{forecast.volley_deals} / {forecast.volley_takes}" in seen.text
    assert player.click().view.me.target == enemy.id

    player.point_at(*tile)
    player.click()
    player.click("Attack")
    player.point_at(enemy.x, enemy.y)
    view = player.click().view
    assert view.entities[view.army[0].id].order == Order.ATTACK


def test_the_workshop_merges_swaps_and_gives(player):
    enter(player, "Cy")
    player.walk(trigger("used_units_shop"), lambda seen: seen.panel == "ShopPanel")
    player.choose("rivet gun buggy")
    player.choose("rivet gun buggy")
    player.press("Escape", "i")
    player.choose("buggy")
    player.choose("Merge in")
    assert [thing.base for thing in carried(player.choose("buggy"))] == ["buggy"]
    player.choose("buggy")
    player.choose("Swap turrets")
    seen = player.choose("carrier mech")
    assert (seen.view.me.turret, carried(seen)[0].turret) == ("rivet_gun", "machine_gun")

    player.press("Escape")
    player.walk(trigger("supply_shop"), lambda seen: seen.panel == "ShopPanel")
    player.choose("Ammunition")
    before = player.press("Escape", "space", "Return")
    player.choose("Ammunition")
    player.choose("Give to")
    (buggy,) = carried(player.choose("buggy"))
    assert buggy.shots > next(thing.shots for thing in carried(before) if thing.base)


def test_keys_a_gamepad_and_a_turned_view_all_steer(player):
    enter(player, "Kit")
    x, y = go_to_the_street(player)
    assert [place(player.press(key)) for key in "wdsa"] == [
        (x, y - 1),
        (x + 1, y - 1),
        (x + 1, y),
        (x, y),
    ]

    assert place(player.press("e", "Up")) == (x + 1, y)
    assert "N←" in player.look().text
    assert place(player.press("q", "Left")) == (x, y)

    player.look(gamepad=[("on_dpad_motion", Vec2(0, 1)), ("on_dpad_motion", Vec2(0, 0))])
    tilts = [("on_stick_motion", "leftstick", Vec2(*each)) for each in ((0.3, 0), (0.1, -0.9), (0, 0))]
    assert place(player.look()) == (x, y - 1)
    assert place(player.look(gamepad=tilts)) == (x, y)
    assert player.look(gamepad=[("on_button_press", "b")]).panel == "Inventory"

    assert player.press("Left", "Left").panel == "Options"
    player.choose("Turn with the mech")
    player.choose("Key: right")
    seen = player.press("u", "Escape", "Right", "u")
    assert (place(seen), seen.camera.up) == ((x + 1, y), 1)
    assert 'right = [\n    "U",\n]' in (player.config / "client.toml").read_text()

    player.xdotool("keydown", "Up")
    try:
        player.until(lambda seen: seen.view.me.x >= x + 4, settled=False)
    finally:
        player.xdotool("keyup", "Up")
    assert place(player.look()) == place(player.look())


def test_the_wheel_zooms_the_map_and_a_click_on_it_travels_there(player):
    def pointed_at(seen):
        """The map's caption is drawn after the minimap's."""
        return tuple(map(int, re.findall(r"(?m)^(\d+), (\d+)$", seen.text)[-1]))

    x, y = place(enter(player, "Flo"))
    player.press("m")
    seen = player.until(lambda seen: len(seen.rows) > 1)
    # A village's name hangs below its marker, and the street runs east from there.
    left, top = seen.places[village := seen.view.world_map.villages[0].name]
    player.xdotool("mousemove", "--window", player.window, int(left) + 44, int(top) - 8)
    target = pointed_at(player.look())
    assert 5 < steps(target, (x, y)) < 20
    player.xdotool("click", "--delay", 0, 4)
    zoomed = player.look()
    assert pointed_at(zoomed) == target
    assert zoomed.places[village][0] < left
    player.click()
    player.until(lambda seen: steps(place(seen), target) <= 1, settled=False)


def test_every_page_draws_in_both_views_at_any_size(player):
    enter(player, "Cy")
    for size, scale in (((1130, 690), 2), ((560, 340), 1)):
        player.xdotool("windowsize", "--sync", player.window, *size)
        assert player.until(lambda seen, size=size: seen.size == size).scale == scale
        pages = [player.press("v", "Tab"), *(player.press("Right") for _ in range(11))]
        assert [each.panel for each in pages] == [
            *("Inventory", "Army", "Quests", "Map", "Holdings", "Party", "Clan"),
            *("Season", "Leaders", "Account", "Options", "Help"),
        ]
        assert all(0 <= x < size[0] and 0 <= y < size[1] for x, y in pages[-1].places.values())
        player.press("Tab")


async def test_chat_party_and_trade_with_another_player(greed, player):
    async def do(action, *arguments):
        return await asyncio.to_thread(action, *arguments)

    enter(player, "Cy")
    async with connect(greed.url, name="Bo Peep") as bot:
        seen = await do(player.sees, "Bo Peep")
        words = "<b>{color red} Привет \u2764\ufe0f\u200d\U0001f525"
        await bot.say(words)
        await do(player.sees, f"Bo Peep: {words}")
        await do(player.press, "t")
        await do(player.type, "/w Bo Peep: was")
        assert place(await do(player.press, "Return")) == place(seen)
        await eventually(lambda: notices.Chat("private", "Cy", "was") in bot.notices)

        await bot.invite("Cy")
        await do(player.sees, "invites you")
        await do(player.press, "p")
        await do(player.choose, "Join Bo Peep")
        await eventually(lambda: "Cy" in bot.view.party)

        await bot.trade(seen.view.me)
        await do(player.sees, "Trade with Bo Peep")
        await do(player.choose, "Trade with")
        await do(player.choose, "Credits")
        await do(player.choose, "100")
        await eventually(lambda: bot.view.trade.theirs.credits == 100)
        await bot.confirm_trade(bot.view.trade.revision)
        await do(player.until, lambda seen: seen.view.trade.theirs.confirmed)
        await do(player.choose, "Confirm")
        after = await do(player.sees, "is done")
        assert after.view.me.credits == seen.view.me.credits - 100


async def test_a_password_is_added_and_changed_and_devices_are_signed_out(greed, player):
    enter(player, "Di")
    player.open_page("Account")
    player.choose("Add a password")
    player.fill("correct", "correkt")
    player.sees("passwords differ")
    player.fill("correct")
    assert "correct" not in player.sees("8 to 100 characters").text
    player.press("space", "1", "Tab", "space", "1", "Return")  # The rest is still there.
    player.sees("has a password")
    player.choose("Change the password")
    player.fill("wrong", "battery staple", "battery staple")
    player.sees("not this account's password")
    player.fill("correct 1")
    player.until(lambda seen: seen.panel == "Account")

    async with connect(greed.url, name="Di", password="battery staple") as elsewhere:
        player.sees("A newer login")
    assert "Di" in player.press("w", "Return").places
    player.press("Return")
    player.sees("Time paused")
    player.open_page("Account")
    player.choose("Sign out other devices")
    player.choose("Sign them out")
    player.until(lambda seen: "Every other device is signed out." in seen.log)
    with pytest.raises(LoginRefused):
        async with connect(greed.url, token=elsewhere.token):
            pass

    (token,) = Profile(player.config).tokens(greed.url, "Di")
    player.choose("Sign out here")
    player.sees("Play  (Enter)")
    assert Profile(player.config).tokens(greed.url, "Di") == []
    with pytest.raises(LoginRefused):
        async with connect(greed.url, token=token):
            pass
    player.join("DI")
    player.sees("give its password")
    player.fill("battery staple")
    assert player.sees("Time paused").view.me.name == "Di"
    assert not any("battery" in file.read_text() for file in player.config.iterdir())

    greed.run("admin", "ban", "Di", "--reason", "No shouting")
    player.sees("banned until further notice: No shouting")
    assert "Disconnected" not in player.press("Return").text
    player.press("Return")
    player.sees("No shouting")


def test_a_guest_who_has_played_is_urged_to_add_a_password_and_warned_before_signing_out(greed, player):
    assert "Add a password" not in str(enter(player, "Gil").log)
    greed.call("admin", "grant", "Gil", "--unit", "scout_mech/machine_gun")
    player.until(lambda seen: "Add a password" in str(seen.log))
    player.open_page("Account")
    player.choose("Switch player or world")
    player.focus_on("Name")
    player.press("ctrl+u")
    assert "gil" in player.sees("can come back as").text
    player.join("Gil")
    player.sees("Time paused")
    player.open_page("Account")
    player.choose("Sign out here")
    player.sees("level 1 mech for good?")
    player.choose("Sign out, and lose it all")
    player.sees("Play  (Enter)")
    assert Profile(player.config).tokens(greed.url, "Gil") == []


def test_a_name_may_be_in_any_script_and_the_server_judges_it(player):
    player.join("x" * 25)
    assert "x" * 20 in player.sees("1 to 24 letters").text
    player.focus_on("Name")
    player.press("ctrl+u")
    player.look(composed="Жанна")
    player.press("Return")
    assert player.sees("Time paused").view.me.name == "Жанна"


async def test_a_step_shows_at_once_and_trouble_is_explained(greed, player):
    enter(player, "Lu")
    x, y = go_to_the_street(player)
    gateway = pid_of(greed, "gateway")
    os.kill(gateway, signal.SIGSTOP)
    try:
        player.xdotool("key", "Up")
        seen = player.until(lambda seen: seen.shown_at == (x, y - 1), settled=False)
        assert place(seen) == (x, y)
    finally:
        os.kill(gateway, signal.SIGKILL)
    player.sees("Reconnecting", settled=False)
    assert place(player.until(lambda seen: "Reconnecting" not in seen.text)) == (x, y - 1)

    shard = pid_of(greed, "shard")
    os.kill(shard, signal.SIGSTOP)
    try:
        player.sees("The world is paused")
    finally:
        os.kill(shard, signal.SIGCONT)
    player.until(lambda seen: "The world is paused" not in seen.text)

    (token,) = Profile(player.config).tokens(greed.url, "Lu")
    async with connect(greed.url, token=token):
        assert "login" in player.until(lambda seen: not seen.view).text
