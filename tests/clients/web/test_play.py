"""People at real browsers, against a real world."""

import os
import re
import signal

import pytest
from playwright.sync_api import expect

from tests.support import busy_gateway
from tests.support.wait import wait_until

pytestmark = pytest.mark.slow

# Fingers that lift while they move start a fling, and Chromium then swallows the next tap.
FINGERS_REST_MS = 150
MARKUP = '<img src=x onerror="alert(1)"><b>hi</b> {0}'
COUNT_PAINTS = """() => {
    window.paints = 0;
    const clear = CanvasRenderingContext2D.prototype.clearRect;
    CanvasRenderingContext2D.prototype.clearRect = function (...box) {
        window.paints += 1;
        clear.apply(this, box);
    };
}"""
AFTER_FRAMES = """async count => {
    for (let frame = 0; frame < count; frame++) await new Promise(requestAnimationFrame);
    return window.paints;
}"""
NOTIFICATIONS = """async () => {
    const shown = await (await navigator.serviceWorker.ready).getNotifications();
    return shown.map(({title, body}) => [title, body]);
}"""


def gold_of(player):
    return player.page.locator("[data-good=gold] b")


def camera_of(player):
    """x, y and zoom, once the next frame is drawn."""
    player.page.evaluate(AFTER_FRAMES, 2)
    transform = player.page.locator(".markers").evaluate("layer => layer.style.transform")
    return [float(number) for number in re.findall(r"-?[\d.]+", transform)]


def give_first_orders(player):
    """As the hints say: attack next door, and recruit."""
    page = player.page
    player.sees("Choose your army")
    player.touch(page.locator(".army.mine"))
    expect(page.locator(".option .forecast").first).to_contain_text(re.compile(r"\d+% to win"))
    player.touch(page.locator(".march.fair").first)
    player.sees("choose your castle")
    player.touch(page.locator(".plate.mine"))
    player.touch(page.locator("[data-kind=recruit]"))
    player.sees("Press Ready")
    expect(gold_of(player)).to_have_text("0")


def test_two_players_play_a_whole_match(visit, isles):
    ada = visit().log_in("Ada")
    link = ada.host("<i>Dry</i> war", seats="3", size="Large", seed=7, turn_limit=5, undead=False, dice=False)
    assert re.fullmatch(rf"{isles.web_url}isles#/m/[a-z2-7]{{16}}", link)
    assert ada.page.url == link
    ada.sees("Large, random height")

    brin = visit(link, on_phone=True)
    brin.sees("You are invited")
    brin.log_in("Brin").press("Join this match", "Fallen")
    brin.sees("Hellfire")
    brin.fits_the_screen()
    brin.press("Take a seat")
    brin.sees("Waiting for Ada to start")
    brin.fits_the_screen()
    ada.sees("Fallen")
    ada.press("Add computer")
    brin.sees("Computer 3")
    ada.press("Start match")

    for player in ada, brin:
        player.is_in_turn(1)
        give_first_orders(player)
        player.fits_the_screen()
    expect(ada.page).to_have_title("● Your move · Turn 1 · <i>Dry</i> war · Isles of Drought")
    expect(ada.page.get_by_role("timer")).to_have_text(re.compile(r"[0-5]:\d\d"))

    ada.open_panel("Orders")
    expect(ada.page.locator(".option")).to_have_count(2)
    ada.touch(ada.page.locator("[data-kind=recruit]"))
    expect(ada.page.locator(".option")).to_have_count(1)
    expect(gold_of(ada)).not_to_have_text("0")

    brin.open_panel("Chat")
    brin.say(MARKUP)
    expect(ada.button("Chat").locator(".badge")).to_have_text("1")
    ada.open_panel("Chat")
    expect(ada.page.get_by_role("log")).to_have_text(f"Brin {MARKUP}")
    assert ada.page.locator(".log img, bdi b, h1 i").count() == 0

    for player in ada, brin:
        player.open_panel("Players")
        player.page.get_by_label("Vote for a turn length").select_option("1 hour")
    ada.sees("From the next turn: 1 hour")
    ada.press("Ready")
    ada.sees("Waiting for Brin")
    expect(ada.page).to_have_title(re.compile("^Turn 1"))
    brin.press("Ready")

    for player, race, armies in (ada, "Human Knight", 1), (brin, "Fallen", 2):
        player.is_in_turn(2)
        player.open_panel("Report")
        expect(player.page.locator(".fighter", has_text="Yours")).to_contain_text(race)
        expect(player.page.locator(".plate.mine")).to_have_count(2)
        expect(player.page.locator(".army.mine")).to_have_count(armies)
    ada.sees("Ada took")
    expect(ada.page.get_by_role("timer")).to_have_text(re.compile(r"1h 0m|5\d:\d\d"))

    # Ada speaks to a gateway that will never answer, and her line must still arrive, once.
    ada.open_panel("Chat")
    gateway = isles.process("gateway")["pid"]
    os.kill(gateway, signal.SIGSTOP)
    ada.say("Still here")
    with ada.page.expect_websocket(), brin.page.expect_websocket():
        os.kill(gateway, signal.SIGKILL)
    brin.open_panel("Chat")
    for player in ada, brin:
        expect(player.page.locator(".log p")).to_have_text([f"Brin {MARKUP}", "Ada Still here"])
        expect(player.page.locator("#connection")).to_be_empty()

    brin.open_panel("Players")
    brin.press("Resign")
    brin.touch(brin.page.get_by_role("dialog").get_by_role("button", name="Resign"))
    brin.sees("You are out")
    for turn in range(2, 6):
        ada.is_in_turn(turn)
        ada.press("Ready")
    expect(brin.page.get_by_role("dialog", name="Defeat")).to_contain_text("turn limit")
    brin.fits_the_screen()
    expect(ada.page.get_by_role("dialog").get_by_role("row")).to_have_count(4)
    brin.touch(brin.page.get_by_role("link", name="Back to the lobby"))
    expect(brin.page.get_by_role("region", name="Finished")).to_contain_text("Defeat")


def test_a_guest_wins_a_listed_match_and_is_notified_of_its_turns(visit):
    guest = visit(permissions=["notifications"])
    guest.press("Play as a guest")
    guest.touch(guest.page.get_by_role("button", name=re.compile(r"Account of \w+ \w+ \d+")))
    guest.page.get_by_label("Notify me").check()
    guest.page.wait_for_function("() => localStorage.getItem('isles.notify')")
    guest.press("Close")
    guest.host("Open house", listed=True)
    guest.page.evaluate("() => { document.hasFocus = () => false; }")  # A headless page never loses it.
    guest.page.go_back()
    expect(guest.page.get_by_role("region", name="Your matches")).to_contain_text("1 free seat")

    cato = visit().log_in("Cato")
    cato.touch(cato.page.get_by_role("region", name="Open to all").get_by_text("Open house"))
    cato.press("Join this match", "Take a seat")
    guest.touch(guest.page.get_by_role("link", name="Open house"))
    guest.sees("Cato")
    guest.press("Start match", "Ready")
    guest.touch(guest.page.get_by_role("link", name="Lobby"))
    guest.sees("Waiting for Cato")
    cato.press("Ready")
    expect(guest.page.locator(".match.due")).to_contain_text("Your move")
    expect(guest.page).to_have_title("● Your move · Isles of Drought")
    wait_until(lambda: ["Turn 2 has begun", "Open house"] in guest.page.evaluate(NOTIFICATIONS))

    guest.touch(guest.page.get_by_role("link", name="Open house"))
    cato.open_panel("Players")
    cato.press("Resign")
    cato.touch(cato.page.get_by_role("dialog").get_by_role("button", name="Resign"))
    expect(guest.page.get_by_role("dialog", name="Victory")).to_be_visible()


def test_a_login_moves_between_devices_and_the_map_obeys_both(visit, isles):
    laptop = visit(permissions=["clipboard-read", "clipboard-write"]).log_in("Dara")
    laptop.page.goto(f"{isles.web_url}isles#/m/{'a' * 16}")
    expect(laptop.page.locator("#toasts")).to_contain_text("match")
    expect(laptop.page).to_have_url(f"{isles.web_url}isles#/")
    laptop.press("Account of Dara", "Copy login key", "Close")
    key = laptop.page.evaluate("() => navigator.clipboard.readText()")
    laptop.host("Alone")
    laptop.press("Start match")
    laptop.is_in_turn(1)

    phone = visit(on_phone=True)
    phone.page.get_by_label("Your name").fill("dara")
    phone.press("Play")
    phone.sees("That name is taken")
    phone.press("I have played before")
    phone.touch(phone.page.get_by_text("I have a login key"))
    phone.page.get_by_label("Login key").fill(key[::-1])
    phone.press("Use key")
    phone.sees("no such login key")
    phone.page.get_by_label("Login key").fill(key)
    phone.press("Use key")
    phone.is_in_turn(1)
    laptop.sees("You are playing in another tab")

    zoom = camera_of(phone)[2]
    screen = phone.page.context.new_cdp_session(phone.page)
    for kind, spread in ("touchStart", 40), ("touchMove", 60), ("touchMove", 80), ("touchEnd", None):
        fingers = [{"x": 195 + side * spread, "y": 600, "id": side + 1} for side in (-1, 1) if spread]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
        phone.page.wait_for_timeout(FINGERS_REST_MS)
    assert 1.9 < camera_of(phone)[2] / zoom < 2.1
    phone.press("Rules", "Races")
    expect(phone.page.locator("article.race")).to_have_count(18)
    phone.fits_the_screen()

    laptop.press("Play here instead")
    phone.sees("You are playing in another tab")
    laptop.is_in_turn(1)
    laptop.touch(laptop.page.get_by_role("region", name="Your spells").get_by_role("button", name="Aegis"))
    expect(laptop.page.get_by_role("region", name="Targets")).to_contain_text("Aegis on Human Knight")
    laptop.press("1 idle")
    expect(laptop.page.locator(".army.mine")).to_have_attribute("aria-pressed", "true")
    laptop.press("Deselect")
    laptop.touch(laptop.page.get_by_role("button", name="Recruit Human Knight at"))
    laptop.sees("1 order")
    laptop.page.reload()
    laptop.sees("1 order")

    # A drag that starts on a castle moves the map, and chooses nothing.
    x, y, zoom = camera_of(laptop)
    castle = laptop.page.locator(".plate.mine").bounding_box()
    mouse = laptop.page.mouse
    mouse.move(castle["x"] + 20, castle["y"] + 10)
    mouse.down()
    mouse.move(castle["x"] - 30, castle["y"] + 40)
    mouse.up()
    now_x, now_y, _ = camera_of(laptop)
    assert (round(now_x - x), round(now_y - y)) == (-50, 30)
    expect(laptop.page.locator(".plate.mine")).to_have_attribute("aria-pressed", "false")
    laptop.press("Zoom out")
    assert camera_of(laptop)[2] < zoom

    laptop.page.evaluate(COUNT_PAINTS)
    assert laptop.page.evaluate(AFTER_FRAMES, 10) == 0
    laptop.page.emulate_media(reduced_motion="no-preference")
    mouse.move(300, 300)
    laptop.page.wait_for_function("() => window.paints > 3")


def test_a_password_moves_an_account_and_shuts_other_devices_out(visit, isles):
    name, phone = "明日 香", visit(on_phone=True)
    phone.fill({"Your name": "x" * 25})
    phone.press("Play")
    phone.sees("1 to 24 letters")
    expect(phone.page.get_by_label("Your name")).to_have_value("x" * 25)
    phone.log_in(name).press(f"Account of {name}")
    key = phone.page.get_by_label("Login key", exact=True).input_value()
    phone.press("Add a password")
    for again, words in ("shirt", "passwords differ"), ("short", "8 to 100 characters"):
        phone.fill({"New password": "short", "New password again": again})
        phone.press("Save password")
        phone.sees(words)
    phone.fits_the_screen()
    phone.fill({"New password": "correct horse", "New password again": "correct horse"})
    phone.finish_with("Save password")

    # This one shares the phone's token, which a plain revocation would spare.
    other = visit(on_phone=True)
    other.press("I have played before")
    other.touch(other.page.get_by_text("I have a login key"))
    other.page.get_by_label("Login key").fill(key)
    other.press("Use key", f"Account of {name}", "Change password")
    other.fill({"Current password": "wrong", "New password": "battery staple"})
    other.fill({"New password again": "battery staple"})
    other.press("Save password")
    other.sees("not this account's password")
    other.fill({"Current password": "correct horse"})
    other.finish_with("Save password")

    phone.press("Play here instead", f"Account of {name}", "Sign out other devices")
    phone.fill({"Your password": "correct horse"})
    phone.press("Sign them out")
    phone.sees("not this account's password")
    phone.fill({"Your password": "battery staple"})
    phone.finish_with("Sign them out")
    other.press("Play here instead")
    other.sees("no longer signed in")
    other.fill({"Password": "battery staple"})
    other.press("Log in")
    expect(other.button(f"Account of {name}")).to_be_visible()
    assert "battery" not in other.page.evaluate("JSON.stringify([localStorage, sessionStorage, location])")

    isles.run("admin", "ban", name, "--reason", MARKUP)
    other.sees(f"banned until further notice: {MARKUP}")
    other.page.reload()
    other.sees(MARKUP)
    expect(other.button("Connect again")).to_be_visible()


def test_a_newcomer_sees_their_place_in_the_queue_and_may_leave_it(visit, isles):
    gateway = isles.start_gateway(program=busy_gateway.PROGRAM)
    guest = visit(f"http://127.0.0.1:{gateway.port + 1}/isles", on_phone=True)
    guest.fill({"Your name": "Quentin"})
    guest.press("Play")
    guest.sees("number 1 in the queue")
    guest.press("Cancel", "Play")
    os.kill(gateway.pid, signal.SIGUSR1)
    expect(guest.button("Account of Quentin")).to_be_visible()
    guest.page.close()
    assert gateway.stop() == 0
