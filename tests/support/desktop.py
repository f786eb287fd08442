"""A virtual display, and a person who plays `tessera play` on it with real keys and a real mouse."""

import contextlib
import heapq
import multiprocessing
import shutil
import subprocess
import sys

from clients.python_bot import Kind
from clients.python_bot.navigation import Mobility, occupied
from tests.support.live_world import LIMIT_S, ROOT, environment
from tests.support.needs import missing
from tests.support.wait import wait_until

STEPS = {"Up": (0, -1), "Right": (1, 0), "Down": (0, 1), "Left": (-1, 0)}


@contextlib.contextmanager
def virtual_display(size="1200x900", *options):
    """Yields its name. Xvfb picks a free number itself, so that tests can run side by side."""
    for program in ("Xvfb", "xdotool"):
        if not shutil.which(program):
            missing(f"{program} is not installed")
    command = [
        "Xvfb",
        "-displayfd",
        "1",
        "-screen",
        "0",
        f"{size}x24",
        "-nolisten",
        "tcp",
        "-noreset",
        *options,
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()


def client_environment(display, home):
    """With a config folder of its own, and without the developer's desktop."""
    kept = {key: value for key, value in environment({}).items() if key not in ("DISPLAY", "WAYLAND_DISPLAY")}
    # Threads only add to the cost of so small a picture.
    kept |= {"XDG_CONFIG_HOME": str(home), "LP_NUM_THREADS": "0", "OPENBLAS_NUM_THREADS": "1"}
    return kept | ({"DISPLAY": display} if display else {})


class DesktopUser:
    def __init__(self, display, home, *arguments):
        self.config = home / "tessera"
        self._environment = client_environment(display, home)
        self._pipe, theirs = multiprocessing.Pipe()
        self.process = subprocess.Popen(
            [sys.executable, "-m", "tests.support.desktop_probe", "play", *arguments],
            env=self._environment | {"PROBE_FD": str(theirs.fileno())},
            cwd=ROOT,
            pass_fds=[theirs.fileno()],
        )
        theirs.close()

    def __enter__(self):
        try:
            self.window = self.look().window
            self.take_focus()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *exception):
        self.process.kill()
        self.process.wait()
        self._pipe.close()

    def take_focus(self):
        """There is no window manager to do it."""
        self.xdotool("windowraise", self.window, "windowfocus", "--sync", self.window)

    def xdotool(self, *arguments):
        command = ["xdotool", *map(str, arguments)]
        return subprocess.check_output(command, env=self._environment, text=True, timeout=LIMIT_S)

    def look(self, settled=True, **request):
        """The next frame; if `settled`, the next in which every command has been answered."""
        self._pipe.send({"settled": settled, **request})
        assert self._pipe.poll(LIMIT_S), "the client stopped drawing"
        return self._pipe.recv()

    def until(self, condition, settled=True):
        def check():
            self.last = self.look(settled)
            return condition(self.last) and self.last

        try:
            return wait_until(check)
        except AssertionError:
            print(f"The window shows:\n{self.last.text}")
            raise

    def sees(self, words, settled=True):
        return self.until(lambda seen: words in seen.text.replace("\n", " "), settled)

    def press(self, *keys):
        for key in keys:
            self.xdotool("key", "--delay", 0, key)
            seen = self.look()
        return seen

    def type(self, text):
        self.xdotool("type", "--delay", 2, "--", text)
        return self.look()

    def fill(self, *texts):
        """Replace what is in the field that has the focus and those after it, and confirm."""
        for index, text in enumerate(texts):
            self.xdotool("key", "--delay", 0, *["Tab"][:index], "ctrl+u")
            self.type(text)
        return self.press("Return")

    def open_page(self, title):
        while self.look().panel:
            self.press("Escape")
        self.press("Escape")
        return self.click(title)

    def log_out(self):
        self.open_page("Account")
        self.choose("Switch player")
        return self.sees("Play  (Enter)")

    def join(self, name, password=""):
        """From the join screen."""
        self.focus_on("Name")
        return self.fill(name, password)

    def focus_on(self, label):
        x, y = self.look().places[label]
        self.xdotool("mousemove", "--window", self.window, int(x) + 100, int(y), "click", "--delay", 0, 1)

    def choose(self, label):
        """Move a list's cursor to the first row that has these words, and confirm."""
        seen = self.look()
        wanted = [index for index, row in enumerate(seen.rows) if label in row]
        assert wanted, seen.rows
        while seen.index != wanted[0]:
            seen = self.press("Down" if seen.index < wanted[0] else "Up")
        return self.press("Return")

    def point_at(self, x, y):
        """Put the mouse on a tile, once the camera has come to rest."""

        def pixel():
            seen = self.look()
            return seen.camera.project([(x, y, seen.view.tile(x, y).height * seen.camera.level_height)])[0]

        def arrived():
            self.xdotool("mousemove", "--window", self.window, *pixel().astype(int) + 1)
            self.xdotool("mousemove_relative", "--", -1, -1)
            return self.look().cursor == (x, y) and abs(pixel() - pixel()).max() < 0.3

        wait_until(arrived)
        return self.look()

    def click(self, words=None):
        """Where the mouse is, or on some words."""
        if words:
            places = self.look().places
            x, y = places.get(words) or next(at for text, at in places.items() if words in text)
            self.xdotool("mousemove", "--window", self.window, int(x) + 2, int(y) + 4)
        self.xdotool("click", "--delay", 0, 1)
        return self.look()

    def step_towards(self, view, x, y):
        """One key press along a shortest way through what is in view. North must be up."""
        mobility = Mobility.of(view, view.me)
        taken = {
            at for at, each in occupied(view).items() if each.kind != Kind.ALLY and not view.is_hostile(each)
        }
        queue, visited = [(0, 0, (view.me.x, view.me.y), None)], set()
        while True:
            _, cost, here, first = heapq.heappop(queue)
            if here == (x, y) or not view.tile(*here):
                return self.press(first)
            for key, (east, south) in STEPS.items():
                there = here[0] + east, here[1] + south
                tile = view.tile(*there)
                passable = not tile or mobility.can_step(view.tile(*here), tile)
                if there not in visited and (there == (x, y) or (passable and there not in taken)):
                    visited.add(there)
                    guess = cost + abs(there[0] - x) + abs(there[1] - y)
                    heapq.heappush(queue, (guess, cost + 1, there, first or key))

    def walk(self, goal, done):
        """Step towards `goal(view)` until `done(seen)`."""
        seen = self.look()
        for _ in range(200):
            if done(seen):
                return seen
            seen = self.step_towards(seen.view, *goal(seen.view))
        raise AssertionError(f"still walking. The window shows:\n{seen.text}")
