"""The drawing benchmark in Chromium: GREED's page as it is served, with the staged battle for a server."""

import os
import shutil
import time
from pathlib import Path
from urllib.parse import urlsplit

import psutil
from playwright.sync_api import Browser, Page, Route, sync_playwright

import clients.web
from gateway.http.site import StaticSite
from loadtest.bench.options import Results
from loadtest.bench.workloads import staged_frames
from loadtest.bench.workloads.draw import TURN_S, UNITS, VIEWS, WARM_UP_SHARE, frame_rates
from loadtest.bench.workloads.staged_battle import StagedBattle
from protocol.common.cli import CommandError

# Nothing is fetched: every request is answered here.
_URL = "http://127.0.0.1/greed"
_FLAGS = ["--disable-background-networking", "--disable-component-update"]
# For the last numbers and lines of the log to go.
_SETTLING_S = 13
_SCRIPT = Path(__file__).with_name("draw_browser.js")


def run_in_browser(seconds: float, size: tuple[int, int]) -> Results:
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        raise CommandError("--browser needs chromium on the PATH")
    site = StaticSite(clients.web.site_files([Path(clients.web.__file__).with_name("greed")]))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=_FLAGS)
        views = {}
        for view in VIEWS:
            battle = StagedBattle(UNITS)
            page = _open(browser, site, size, staged_frames.opening(battle))
            seen = _play(page, battle, view, seconds)
            views[view] = frame_rates(seen["frames"], seen["fewest"])
            if view != VIEWS[-1]:
                page.close()
        page.wait_for_timeout(1000 * _SETTLING_S)
        before, began = _browser_cpu_s(), time.monotonic()
        page.wait_for_timeout(1000 * seconds)
        paused = (_browser_cpu_s() - before) / (time.monotonic() - began)
        return {
            "version": browser.version,
            "renderer": seen["renderer"],
            "views": views,
            "paused_cpu_share": paused,
        }


def _open(browser: Browser, site: StaticSite, size: tuple[int, int], opening: bytes) -> Page:
    def serve(route: Route) -> None:
        reply = site.get(urlsplit(route.request.url).path.encode(), {})
        route.fulfill(status=reply.status, headers=reply.headers, body=reply.body)

    page = browser.new_page(viewport={"width": size[0], "height": size[1]})
    page.route("**/*", serve)
    page.add_init_script(path=_SCRIPT)
    page.goto(_URL)
    page.evaluate("(bytes) => bench.prepare(bytes)", list(opening))
    page.get_by_label("Your name").fill("Ada")
    page.keyboard.press("Enter")
    page.locator(".mech").wait_for()
    return page


def _play(page: Page, battle: StagedBattle, view: str, seconds: float) -> Results:
    if view == "flat":
        page.keyboard.press("v")
    warm_up_s = WARM_UP_SHARE * seconds
    turns = [staged_frames.next_turn(battle).hex() for _ in range(round((seconds + warm_up_s) / TURN_S))]
    seen: Results = page.evaluate("(given) => bench.play(...given)", [turns, TURN_S, warm_up_s])
    return seen


def _browser_cpu_s() -> float:
    return sum(sum(each.cpu_times()[:2]) for each in psutil.Process(os.getpid()).children(recursive=True))
