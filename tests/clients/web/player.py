"""Someone at a browser, who only clicks, taps and types."""

import re
from urllib.parse import urljoin

from playwright.sync_api import expect

PATIENCE_MS = 45_000
LAPTOP = {"viewport": {"width": 1280, "height": 760}}
PHONE = {"viewport": {"width": 390, "height": 780}, "has_touch": True, "is_mobile": True}
# Chromium itself logs each connection that fails while a gateway is down, and its own software rendering.
BROWSERS_OWN = re.compile(r"WebSocket connection to '.*' failed|.*GPU stall due to ReadPixels")


class Player:
    def __init__(self, browser, url, *, on_phone=False, **options):
        self.on_phone = on_phone
        self.problems = []
        """Errors, warnings and policy violations in the console, and requests to anywhere else."""
        options = (PHONE if on_phone else LAPTOP) | {"reduced_motion": "reduce"} | options
        self.page = browser.new_context(**options).new_page()
        self.page.set_default_timeout(PATIENCE_MS)
        self.page.on("console", self._heard)
        self.page.on("pageerror", lambda error: self.problems.append(error.stack))
        origin = urljoin(url, ".")
        self.page.on("request", lambda sent: sent.url.startswith(origin) or self.problems.append(sent.url))
        self.page.goto(url)

    def _heard(self, message):
        if message.type in ("error", "warning") and not BROWSERS_OWN.match(message.text):
            self.problems.append(message.text)

    def touch(self, locator):
        (locator.tap if self.on_phone else locator.click)()

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, *names):
        for name in names:
            self.touch(self.button(name))

    def sees(self, text):
        expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible()

    def fill(self, fields):
        for label, text in fields.items():
            self.page.get_by_label(label, exact=True).fill(text)

    def finish_with(self, name):
        """Press a dialog's button, and wait until that has worked."""
        self.press(name)
        expect(self.page.get_by_role("dialog")).to_have_count(0)

    def log_in(self, name):
        self.fill({"Your name": name})
        self.press("Play")
        expect(self.button(f"Account of {name}")).to_be_visible()
        return self

    def host(self, title, race="Human Knight", **settings):
        """Returns the link to send to friends."""
        self.press("Host a match")
        self.page.get_by_label("Title").fill(title)
        self.touch(self.page.get_by_text("More settings"))
        for name, value in settings.items():
            field = self.page.locator(f"[name={name}]")
            if isinstance(value, bool):
                field.set_checked(value)
            elif isinstance(value, int):
                field.fill(str(value))
            else:
                field.select_option(value)
        self.press(race, "Create match")
        return self.page.get_by_label("Link", exact=True).input_value()

    def open_panel(self, name):
        is_shown = self.page.locator(".sheet").is_visible()
        if not is_shown or self.button(name).get_attribute("aria-pressed") != "true":
            self.press(name)

    def say(self, text):
        self.page.get_by_label("Message").fill(text)
        self.press("Send")

    def is_in_turn(self, turn):
        expect(self.page.locator(".turn b")).to_have_text(f"Turn {turn}")

    def fits_the_screen(self):
        scrollers = self.page.locator("html, dialog > .content, .chapter, .scroll")
        widths = scrollers.evaluate_all("all => all.map(each => each.scrollWidth)")
        assert max(widths) <= self.page.viewport_size["width"]
