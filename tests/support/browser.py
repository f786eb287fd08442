"""A real Chromium that talks to nothing but the page under test."""

import contextlib
import shutil

from playwright.sync_api import sync_playwright

from tests.support.needs import missing

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
# Even when headless, each window draws its address bar's popups, in a process dearer than the page's.
_POPUPS = "WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI"
# The flag replaces Playwright's own, of which these keep Chromium off the network and steady.
_CHATTER = (
    "AimEnabled,HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,LensOverlay,MediaRouter,OptimizationHints,"
    "NetworkTimeServiceQuerying,PreconnectToSearch,DestroyProfileOnBrowserClose,PaintHolding"
)
QUIET.append(f"--disable-features={_POPUPS},{_CHATTER}")
# For tests of a world that has a name.
QUIET.append("--host-resolver-rules=MAP isles.test 127.0.0.1, MAP isles.lan 127.0.0.1")


@contextlib.contextmanager
def chromium():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        missing("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)
