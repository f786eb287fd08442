"""Someone at GREED's page. They act only by keys, the mouse and fingers, and may look at the page's view."""

import io
import re

from PIL import Image
from playwright.sync_api import expect

from tests.clients.web.player import PATIENCE_MS, Player

# Small, since software rendering pays for every pixel.
SIZES = {
    "laptop": {"viewport": {"width": 900, "height": 600}},
    "upright": {"on_phone": True, "viewport": {"width": 360, "height": 640}},
    "sideways": {"on_phone": True, "viewport": {"width": 640, "height": 360}},
}
OFFSETS = {"up": (0, -1), "right": (1, 0), "down": (0, 1), "left": (-1, 0)}
LOAD = """async () => {
    window.main = await import("./greed/main.js");
    window.sdk = await import("./sdk/greed/index.js");
}"""
IS_SETTLED = "!game.prediction.unconfirmed && !game.destination && !game.session.isWaiting"


def over_game(expression):
    return f"""() => {{
        const game = main.shown?.page.game;
        const {{ view, scene }} = game ?? {{}};
        return game && ({expression});
    }}"""


class GreedPlayer(Player):
    def __init__(self, browser, url, **options):
        super().__init__(browser, url, **options)
        self.devtools = self.page.context.new_cdp_session(self.page)

    def join(self, name):
        self.page.locator("input").first.fill(name)
        self.page.keyboard.press("Enter")
        return self.is_playing_as(name)

    def is_playing_as(self, name):
        expect(self.page.locator(".mech")).to_contain_text(name)
        self.page.evaluate(LOAD)
        return self

    def look(self, expression):
        return self.page.evaluate(over_game(expression))

    def until(self, expression):
        return self.page.wait_for_function(
            over_game(expression), polling=20, timeout=PATIENCE_MS
        ).json_value()

    def settle(self):
        self.until(IS_SETTLED)

    @property
    def place(self):
        return tuple(self.look("[view.me.x, view.me.y]"))

    def pixel_of(self, x, y):
        """Once the camera has come to rest."""
        self.page.evaluate("async () => { for (const _ of [1, 2]) await new Promise(requestAnimationFrame) }")
        return self.until(f"!scene.camera.isMoving && scene.camera.project(...scene.ground({x}, {y}))")

    def fingers(self, kind, *points):
        points = [{"x": x, "y": y, "id": index} for index, (x, y) in enumerate(points)]
        self.devtools.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})

    def touch_tile(self, x, y):
        (self.page.touchscreen.tap if self.on_phone else self.page.mouse.click)(*self.pixel_of(x, y))

    def drag(self, start, end, *, lifts=True):
        path = [[a + (b - a) * step / 3 for a, b in zip(start, end, strict=True)] for step in range(4)]
        if not self.on_phone:
            self.page.mouse.move(*start)
            self.page.mouse.down()
            self.page.mouse.move(*end, steps=3)
            self.page.mouse.up()
            return
        for index, point in enumerate(path):
            self.fingers("Move" if index else "Start", point)
        if lifts:
            self.fingers("End")

    def middle_of(self, locator):
        box = locator.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def slot(self, words):
        return self.page.get_by_role("button", name=re.compile(rf"^Slot \d: .*{words}")).first

    def tap_pad(self, arrow):
        pad = self.page.locator(f".pad .{arrow}")
        expect(pad).to_be_visible()
        self.page.touchscreen.tap(*self.middle_of(pad))

    def step(self, arrow):
        """By a key, or by the pad. North must be up."""
        if self.on_phone:
            self.tap_pad(arrow)
        else:
            self.page.keyboard.press("Space" if arrow == "wait" else f"Arrow{arrow.title()}")
        self.settle()

    def step_towards(self, x, y):
        direction = self.look(f"sdk.stepTowards(view, [{x}, {y}])")
        self.step({"north": "up", "east": "right", "south": "down", "west": "left"}.get(direction, "wait"))

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    @property
    def panel(self):
        return self.page.locator(".layer:last-child > section")

    def row(self, words):
        return self.panel.locator(".row").filter(has=self.page.locator(".label", has_text=words)).first

    def choose(self, *labels):
        """By a finger, or by the arrow keys and Enter."""
        for label in labels:
            row = self.row(label)
            expect(row).to_be_visible()
            if self.on_phone:
                row.tap()
                continue
            for _ in range(self.panel.locator(".row").count() + 1):
                if row.evaluate("row => row === document.activeElement"):
                    break
                self.keys("ArrowDown")
            expect(row).to_be_focused()
            self.keys("Enter")

    def open_tab(self, name):
        self.touch(self.panel.get_by_role("tab", name=name, exact=True))

    def close_panels(self):
        while self.look("game.panels.length"):
            self.touch(self.panel.get_by_role("button", name="Close"))

    def open_page(self, name):
        if self.look("game.top?.kind") != "menu":
            self.close_panels()
            self.press("Menu")
        self.open_tab(name)

    def answer(self, *texts):
        """Fill the fields of the form that has just opened, and send it."""
        for index, text in enumerate(texts):
            self.panel.locator("input").nth(index).fill(text)
        self.keys("Enter")

    def say(self, text):
        self.close_panels()
        self.press("Chat")
        self.answer(text)
        self.close_panels()

    def has_heard(self, words):
        self.until(f"game.log.some((line) => line.text.includes({words!r}))")

    def sees_the_land(self):
        """A blank picture has one colour, and labels add only a few."""
        x, y = self.pixel_of(*self.place)
        shot = self.page.screenshot(clip={"x": x - 40, "y": y - 10, "width": 80, "height": 40})
        return len(Image.open(io.BytesIO(shot)).convert("RGB").quantize(64).getcolors()) > 30

    def fits_the_screen(self):
        """Nothing sticks out or scrolls sideways."""
        assert (
            self.page.evaluate("""() => [...document.querySelectorAll(
            ".layer > section, .layer :is(.scroll, .tabs), .hud :is(button, .box, .log)")]
            .filter((each) => {
                const { left, top, right, bottom } = each.getBoundingClientRect();
                const isOut = left < 0 || top < 0 || right > innerWidth + 1 || bottom > innerHeight + 1;
                return each.checkVisibility() && (isOut || each.scrollWidth > each.clientWidth + 1);
            }).map((each) => each.className)""")
            == []
        )
