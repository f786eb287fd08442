"""People who play GREED at real browsers, in the shipped world but with quick turns."""

import contextlib
import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.clients.web.greed.player import OFFSETS
from tests.support.desktop import DesktopUser, virtual_display
from tests.support.live_world import LiveWorld, fetch
from tests.support.raid_world import edit, grant
from tests.support.wait import wait_until

pytestmark = pytest.mark.slow

MAX_FIRST_FRAME_BYTES = 1_500_000
MAX_TURNS = 100
MARKUP = '<img src=x onerror="alert(1)"><b>hi</b>'
PAGES = "Inventory Army Quests Map Holdings Party Clan Season Leaders Account Options Help".split()  # noqa: SIM905
# A frame ends with its only call of drawArrays.
COUNT_FRAMES = """
    window.framesDrawn = 0;
    const { drawArrays } = WebGL2RenderingContext.prototype;
    WebGL2RenderingContext.prototype.drawArrays = function (...given) {
        window.fetched ??= performance.getEntries().map((each) => each.transferSize ?? 0);
        window.framesDrawn += 1;
        drawArrays.apply(this, given);
    };
"""
IS_AT_REST = """async () => {
    const before = framesDrawn;
    for (let frame = 0; frame < 30; frame++) await new Promise(requestAnimationFrame);
    return framesDrawn === before;
}"""


@pytest.fixture(scope="module")
def world(browser, tmp_path_factory):
    edit(content := tmp_path_factory.mktemp("content"), "rules.toml", turn_ms=40)
    settings = {"terrain": "wild", "content": content, "isles_shards": 1, "grace_ms": 1000}
    with LiveWorld(data=tmp_path_factory.mktemp("world"), **settings) as world:
        yield world.up()
        assert "Traceback" not in world.supervisor.output


def open_the_drop_pod(player, travel):
    """As the hints say."""
    player.sees("Open the drop pod")
    for _ in range(MAX_TURNS):
        if player.look("view.slots.some((each) => each.base)"):
            return player.look(
                "sdk.placesToDeploy(view, view.slots.find((each) => each.base), game.prediction.place)"
            )
        if player.look("view.inventory.length"):
            player.step("wait")
        else:
            travel()
            player.settle()
    raise AssertionError("no unit has come into a slot")


def win_the_fight(player):
    player.until("view.army.length")
    for _ in range(MAX_TURNS):
        if player.look("view.quests.finished.length"):
            return
        player.step_towards(*player.until("scene.foes.length && sdk.placeOf(scene.foes[0])"))
    raise AssertionError("the fight goes on")


def walk_into(player, key):
    player.touch_tile(
        *player.until(f"scene.fixtures.filter((each) => each.trigger === {key!r}).map(sdk.placeOf)[0]")
    )
    player.until("game.top")


def free_arrow(player):
    """Towards two free tiles in a row."""
    x, y = player.place
    for arrow, (east, south) in OFFSETS.items():
        places = [[x + east * far, y + south * far] for far in (1, 2)]
        if player.look(
            f"{places}.every((at) => !game.entityAt(at) && view.tile(...at).surface === 'ground')"
        ):
            return arrow, tuple(places[0])
    raise AssertionError("the mech is shut in")


def test_a_newcomer_on_a_phone_wins_a_fight_by_dragging_a_slot(visit, world):
    ada = visit("upright", world.web_url)
    ada.page.add_init_script(COUNT_FRAMES)
    ada.fits_the_screen()
    ada.touch(ada.page.get_by_role("link", name="Play GREED"))
    ada.join("Ada").sees("Swipe to step")
    assert (
        200_000 < sum(ada.page.wait_for_function("() => window.fetched").json_value()) < MAX_FIRST_FRAME_BYTES
    )
    ada.fits_the_screen()

    arrow, ahead = free_arrow(ada)
    ada.drag((180, 300), [at + 60 * way for at, way in zip((180, 300), OFFSETS[arrow], strict=True)])
    ada.until("game.learned.has('moved')")
    ada.settle()
    assert ada.place[arrow in ("left", "right")] == ahead[arrow in ("left", "right")]

    tile = open_the_drop_pod(ada, lambda: ada.press("Travel"))[0]
    ada.sees("drag your unit from its slot")
    # A drag that comes back to the slots deploys nothing.
    slot = ada.middle_of(ada.slot("tank"))
    ada.drag(slot, ada.pixel_of(*tile), lifts=False)
    ada.fits_the_screen()
    ada.fingers("Move", slot)
    ada.fingers("End")
    ada.until("!game.top")
    ada.settle()
    assert not ada.look("view.army.length")
    ada.drag(slot, ada.pixel_of(*tile))
    assert ada.until("game.allies.map(sdk.placeOf)[0]") == tile

    ada.fingers("Start", ada.pixel_of(*ada.until("scene.foes.length && sdk.placeOf(scene.foes[0])")))
    expect(ada.page.get_by_label("Inspector")).to_contain_text("Damage in a volley")
    ada.fits_the_screen()
    ada.fingers("End")
    ada.page.get_by_label("Inspector").tap()
    # The tap that opens a list chooses nothing in it.
    ada.touch_tile(*tile)
    ada.choose("Hold for a move")
    ada.until("game.allies[0].order === sdk.Order.HOLD")
    win_the_fight(ada)
    ada.sees("Quest finished")

    # Turned sideways, the mech comes back to the middle.
    ada.page.set_viewport_size({"width": 640, "height": 360})
    on_screen = "scene.camera.project(scene.me.x, scene.me.y, scene.me.z)"
    ada.until(f"(([x, y]) => x > 240 && x < 460 && y < 280)({on_screen})")
    ada.page.set_viewport_size({"width": 360, "height": 640})
    ada.until("scene.camera.width < 400")

    size = ada.look("scene.camera.tilePixels")
    ada.fingers("Start", (170, 300), (190, 300))
    for reach in (30, 60):
        ada.fingers("Move", (180 - reach, 300), (180 + reach, 300))
    ada.fingers("End")
    ada.until(f"scene.camera.tilePixels > {size} + 4")
    ada.sees("Time paused")
    wait_until(lambda: ada.page.evaluate(IS_AT_REST))


def test_a_newcomer_at_a_laptop_wins_by_keys_and_shops(visit, world):
    bo = visit("laptop").join("Bo")
    home = bo.place
    open_the_drop_pod(bo, lambda: bo.keys("g"))
    bo.keys("Enter")
    bo.choose("tank")
    bo.keys("Enter")
    win_the_fight(bo)

    world.teleport("Bo", *home)
    bo.until("view.tile(view.me.x, view.me.y).safe")
    bo.keys("v")
    walk_into(bo, "supply_shop")
    bo.fits_the_screen()
    credits = bo.look("view.me.credits")
    bo.choose("Repair kit")
    bo.until(f"view.me.credits < {credits}")
    credits = bo.look("view.me.credits")
    bo.keys("ArrowRight")
    bo.choose("Repair kit")
    bo.until(f"view.me.credits > {credits}")
    bo.keys("Escape")
    walk_into(bo, "marshal")
    bo.fits_the_screen()
    bo.choose("Leave")

    # A key of one's own, and the view, outlast a reload.
    bo.open_page("Options")
    bo.touch(bo.row("Key: Wait"))
    bo.keys("z")
    bo.page.reload()
    bo.is_playing_as("Bo")
    assert not bo.look("scene.camera.isSlanted")
    bo.keys("z")
    bo.until("game.learned.has('waited')")


def test_a_link_starts_a_phone_beside_a_desktop_player_and_they_chat_and_trade(visit, world, tmp_path):
    with contextlib.ExitStack() as stack:
        display = stack.enter_context(virtual_display("560x410"))
        cy = stack.enter_context(DesktopUser(display, tmp_path, world.url, "--name", "Cy"))
        cy.sees("Time paused")
        cy.press("p")
        cy.choose("Make an invitation")
        code = cy.sees("Your invitation").view.invitation_code.code
        cy.press("Escape", "Escape")

        di = visit("sideways", f"{world.web_url}greed#invite={code}.")
        di.sees("A friend has invited you")
        di.join("Di").until("view.party.includes('Cy') && scene.mechs.some((each) => each.name === 'Cy')")
        assert di.page.url == f"{world.web_url}greed"
        di.step(free_arrow(di)[0])
        cy.until(lambda seen: di.place in [(e.x, e.y) for e in seen.view.entities.values() if e.name == "Di"])

        di.say("/p well met")
        cy.sees("[party] Di: well met")
        cy.press("t")
        cy.type(MARKUP)
        cy.press("Return")
        di.sees(f"Cy: {MARKUP}")
        di.fits_the_screen()

        grant(world, "Di", "buggy/machine_gun")
        di.until("game.carried.length")
        di.open_page("Party")
        di.choose("Cy", "Trade")
        cy.sees("asks to trade")
        cy.press("p")
        cy.choose("Trade with Di")
        di.choose("buggy", "Credits…", "10")
        cy.until(lambda seen: seen.view.trade and seen.view.trade.theirs.credits == 10)
        cy.choose("Confirm the trade")
        di.sees("They have confirmed")
        di.fits_the_screen()
        di.press("Confirm the trade")
        view = cy.sees("The trade with Di is done").view
        assert (view.me.credits, [each.base for each in view.slots + view.inventory]) == (110, ["buggy"])


class Line:
    """Between the page and the gateway. It can hold back what the server sends, or go dead without a word."""

    def __init__(self, page):
        self.held = None
        self.sockets = []
        self._dead = set()
        page.route_web_socket("**/ws", self._carry)

    def _carry(self, near):
        far = near.connect_to_server()
        self.sockets.append((near, far))
        near.on_message(lambda data: near in self._dead or far.send(data))
        far.on_message(lambda data: self._pass_down(near, data))
        far.on_close(lambda *_: near in self._dead or near.close())

    def _pass_down(self, near, data):
        if self.held is not None:
            self.held.append(data)
        elif near not in self._dead:
            near.send(data)

    def let_through(self):
        held, self.held = self.held, None
        for data in held:
            self.sockets[-1][0].send(data)

    def go_dead(self):
        near, far = self.sockets[-1]
        self._dead.add(near)
        far.close()


def test_a_step_shows_at_once_and_play_survives_a_dead_line_and_a_locked_screen(visit, world):
    eve = visit("upright")
    line = Line(eve.page)
    eve.page.reload()
    start = eve.join("Eve").place
    arrow, ahead = free_arrow(eve)
    line.held = []
    eve.tap_pad(arrow)
    eve.until(f"scene.me.x === {ahead[0]} && scene.me.y === {ahead[1]}")
    assert eve.place == start
    line.let_through()
    eve.settle()
    assert eve.place == ahead

    # The network changes, and the browser does not notice. The step is taken once.
    arrow, ahead = free_arrow(eve)
    line.go_dead()
    eve.step(arrow)
    assert (eve.place, len(line.sockets)) == (ahead, 2)

    # The screen is locked until the mech has left the world. The browser then drops its picture too.
    line.go_dead()
    wait_until(lambda: eve.page.evaluate("1") and not world.status()["players"])
    eve.page.evaluate("""async () => {
        const canvas = document.querySelector(".land canvas");
        const loser = canvas.getContext("webgl2").getExtension("WEBGL_lose_context");
        loser.loseContext();
        await new Promise((lost) => canvas.addEventListener("webglcontextlost", () => setTimeout(lost)));
        loser.restoreContext();
        const { now } = Date;
        Date.now = () => now() + 30_000;
        document.dispatchEvent(new Event("visibilitychange"));
    }""")
    wait_until(lambda: eve.page.evaluate("1") and len(line.sockets) == 3)
    eve.until("game.isConnected")
    arrow, ahead = free_arrow(eve)
    eve.step(arrow)
    assert eve.place == ahead
    wait_until(eve.sees_the_land)


@pytest.mark.parametrize("size", ["upright", "sideways", "laptop"])
def test_every_page_of_the_menu_fits_and_the_workshop_works(visit, world, size):
    name = f"Fay {size}"
    fay = visit(size).join(name)
    grant(world, name, "light_tank/light_cannon", "heavy_tank/heavy_machine_gun", "troop_carrier")
    fay.until("game.carried.length === 3")
    fay.press("Menu") if fay.on_phone else fay.keys("Escape")
    for page in PAGES:
        expect(fay.panel.get_by_role("tabpanel", name=page)).to_be_visible()
        fay.fits_the_screen()
        if not fay.on_phone:
            fay.keys("ArrowRight")
        else:
            fay.open_tab(PAGES[(PAGES.index(page) + 1) % len(PAGES)])

    fay.choose("heavy tank")
    fay.fits_the_screen()
    fay.choose("Merge in", "light tank")
    expect(fay.panel.locator(".row")).to_have_count(3)
    fay.choose("heavy tank", "Load into", "troop carrier")
    expect(fay.row("heavy tank")).to_contain_text("inside")
    fay.choose("heavy tank", "Take it out")
    expect(fay.row("heavy tank")).not_to_contain_text("inside")

    fay.open_tab("Map")
    start = fay.place
    fay.choose("Windfall")
    if fay.on_phone:
        fay.touch(fay.panel.get_by_role("button", name="Travel"))
    fay.until(f"game.stepsTo({list(start)}) > 3")


def test_one_account_plays_both_games_and_what_0_1_0_left_still_works(visit, world):
    host = visit("laptop", f"{world.web_url}isles").log_in("Gus")
    old_link = host.host("From 0.1.0").replace("/isles#", "/#")
    host.touch(host.page.get_by_role("link", name="Lobby"))
    host.touch(host.page.get_by_role("link", name="All games"))
    host.sees("Welcome back, Gus")
    host.touch(host.page.get_by_role("link", name="Play GREED"))
    host.is_playing_as("Gus")

    stored = {"isles.name": "Gus", "isles.token": host.page.evaluate("localStorage.getItem('isles.token')")}
    items = [{"name": name, "value": value} for name, value in stored.items()]
    state = {"cookies": [], "origins": [{"origin": world.web_url.rstrip("/"), "localStorage": items}]}
    old = visit("upright", old_link, storage_state=state)
    old.sees("From 0.1.0")
    expect(old.button("Account of Gus")).to_be_visible()

    # Its account's forms work over the game, and a new login brings a new screen.
    host.open_page("Account")
    host.press("Add a password")
    host.fill({"New password": "wasd and more", "New password again": "wasd and more"})
    host.press("Save password", "Sign out other devices")
    host.fill({"Your password": "wasd and more"})
    host.finish_with("Sign them out")
    old.sees(re.compile("no longer signed in"))
    arrow, ahead = free_arrow(host.is_playing_as("Gus"))
    host.step(arrow)
    assert host.place == ahead


def test_the_page_can_be_added_to_a_home_screen(visit, world):
    player = visit("upright")
    found = player.devtools.send("Page.getAppManifest")
    assert (found["errors"], found["manifest"]["startUrl"]) == ([], f"{world.web_url}greed")
    errors = player.devtools.send("Page.getInstallabilityErrors")["installabilityErrors"]
    assert {each["errorId"] for each in errors} <= {"in-incognito"}
    icons = [Image.open(fetch(icon["url"])) for icon in found["manifest"]["icons"]]
    assert [icon.size for icon in icons] == [(192, 192), (512, 512)]


def test_a_browser_without_webgl_is_told_so(visit):
    player = visit("laptop")
    player.page.add_init_script("HTMLCanvasElement.prototype.getContext = () => null")
    player.page.reload()
    player.fill({"Your name": "Hal"})
    player.press("Play")
    player.sees("GREED needs WebGL 2")
