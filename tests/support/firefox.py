"""A stock Firefox that talks to nothing but loopback, and someone who uses it by real keys and clicks.

It speaks the standard WebDriver BiDi. Playwright needs a command that ESR lacks, and Selenium a geckodriver.
"""

import base64
import contextlib
import json
import os
import shutil
import signal
import socket
import subprocess
from itertools import count

import websocket

from tests.support.desktop import client_environment, virtual_display
from tests.support.live_world import LIMIT_S
from tests.support.needs import missing
from tests.support.wait import wait_until

PREFERENCES = {
    # Remote control turns most background traffic off. What is left finds no names.
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "dom.push.connection.enabled": False,
    "app.shield.optoutstudies.enabled": False,
    "messaging-system.rsexperimentloader.enabled": False,
    # Mesa's software renderer is on Firefox's blocklist.
    "webgl.force-enabled": True,
    "ui.prefersReducedMotion": 1,
    "dom.ipc.processPrelaunch.enabled": False,
}
KEYS = {"Enter": "\ue006", "Escape": "\ue00c", "Right": "\ue014", "Down": "\ue015"}
# The middle of the first element that matches and has the text, once a click there would reach it.
FIND = """(selector, text) => {
    for (const each of document.querySelectorAll(selector)) {
        if (each.disabled || !`${each.ariaLabel} ${each.textContent}`.includes(text)) continue;
        each.scrollIntoView({ block: "nearest" });
        const { x, y, width, height } = each.getBoundingClientRect();
        const middle = [x + width / 2, y + height / 2].map(Math.floor);
        if (each.contains(document.elementFromPoint(...middle))) return middle;
    }
}"""


class Firefox:
    def __init__(self, connection):
        self.problems = []
        """Errors, warnings and policy violations in the console."""
        self._connection = connection
        self._ids = count(1)
        self._call("session.new", capabilities={})
        self._call("session.subscribe", events=["log.entryAdded"])
        self._tab = self._call("browsingContext.getTree")["contexts"][0]["context"]

    def _call(self, method, **params):
        self._connection.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))
        while (message := json.loads(self._connection.recv()))["type"] == "event":
            if message["params"]["level"] in ("error", "warn"):
                self.problems.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def resize(self, width, height):
        self._call(
            "browsingContext.setViewport", context=self._tab, viewport={"width": width, "height": height}
        )

    def go(self, url):
        self._call("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def evaluate(self, function, *values):
        expression = f"(async () => JSON.stringify(await ({function})(...{json.dumps(values)}) ?? null))()"
        ran = self._call(
            "script.evaluate", expression=expression, target={"context": self._tab}, awaitPromise=True
        )
        assert ran["type"] == "success", ran
        return json.loads(ran["result"]["value"])

    def until(self, function, *values):
        return wait_until(lambda: self.evaluate(function, *values), LIMIT_S)

    def sees(self, selector, text=""):
        self.until(
            """(selector, text) => [...document.querySelectorAll(selector)]
                .some((each) => each.checkVisibility() && each.textContent.includes(text))""",
            selector,
            text,
        )

    def click(self, selector, text=""):
        x, y = self.until(FIND, selector, text)
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._act("pointer", [{"type": "pointerMove", "x": x, "y": y}, *presses])

    def follow(self, text):
        """Click a link, and wait for its page. A script that ran meanwhile would lose its own."""
        before = self._url()
        self.click("a", text)
        wait_until(lambda: self._url() != before, LIMIT_S)

    def keys(self, *keys):
        kinds = "keyDown", "keyUp"
        self._act("key", [{"type": kind, "value": KEYS.get(key, key)} for key in keys for kind in kinds])

    def screenshot(self):
        return base64.b64decode(self._call("browsingContext.captureScreenshot", context=self._tab)["data"])

    def _url(self):
        return self._call("browsingContext.getTree", root=self._tab)["contexts"][0]["url"]

    def _act(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        self._call("input.performActions", context=self._tab, actions=[source])


def _port_in(profile):
    with contextlib.suppress(FileNotFoundError, json.JSONDecodeError):
        return json.loads((profile / "WebDriverBiDiServer.json").read_text())["ws_port"]


@contextlib.contextmanager
def firefox(profile):
    """On a virtual display, since without one it has no WebGL. `profile` is an empty folder."""
    path = shutil.which("firefox-esr") or shutil.which("firefox") or missing("firefox-esr is not on PATH")
    lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    command = [path, "--no-remote", "--profile", profile, "--remote-debugging-port=0", "about:blank"]
    with virtual_display("1400x1000") as display:
        environment = client_environment(display, profile) | {"HOME": str(profile)}
        with subprocess.Popen(command, env=environment, process_group=0) as process:
            try:
                address = "127.0.0.1", wait_until(lambda: _port_in(profile), LIMIT_S)
                with socket.create_connection(address, LIMIT_S) as line:
                    url = "ws://{}:{}/session".format(*address)
                    yield Firefox(websocket.create_connection(url, socket=line, suppress_origin=True))
            finally:
                os.killpg(process.pid, signal.SIGKILL)
