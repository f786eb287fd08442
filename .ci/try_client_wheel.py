"""Tests of the client's wheel in dist/, alone in a clean environment. `make dist` runs them with pytest."""

import shutil
import socket
import subprocess
import sys
import venv
from collections.abc import Iterator
from pathlib import Path

import pytest
from PIL import Image

from tests.support import like_windows
from tests.support.desktop import client_environment, virtual_display
from tests.support.live_world import LIMIT_S, ROOT, LiveWorld, error_line

MOVE = """
import asyncio, sys
from clients.python_bot import connect, isles, resident_bots

async def move(name, url):
    async with connect(url, name=name) as bot:
        start = bot.me.x, bot.me.y
        for direction in ("north", "east", "south", "west"):
            await bot.move(direction)
            if (bot.me.x, bot.me.y) != start:
                return
        sys.exit("the mech has not moved")

asyncio.run(move(*sys.argv[1:]))
"""


class Installation:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        (wheel,) = ROOT.glob("dist/*-py3-none-any.whl")
        venv.create(folder, symlinks=True)
        pip = sys.executable, "-m", "pip", "--python", folder / "bin/python"
        options = "--only-binary=:all:", "--no-compile", "-c", ROOT / "constraints.txt"
        subprocess.run([*pip, "install", *options, wheel], check=True)
        (packages,) = folder.glob("lib/*/site-packages")
        shutil.copy(like_windows.__file__, packages)
        (packages / "like_windows.pth").write_text("import like_windows; like_windows.install()\n")

    def run(self, program: str, *arguments: object, display: str = "") -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [self._folder / "bin" / program, *map(str, arguments)],
            env=client_environment(display, self._folder / "config"),
            cwd=self._folder,
            capture_output=True,
            text=True,
            timeout=LIMIT_S,
        )


@pytest.fixture(scope="module")
def client(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Installation]:
    folder = tmp_path_factory.mktemp("environment")
    yield Installation(folder)
    shutil.rmtree(folder)


@pytest.fixture(scope="module")
def world(tmp_path_factory: pytest.TempPathFactory) -> Iterator[LiveWorld]:
    with LiveWorld(data=tmp_path_factory.mktemp("data")) as world:
        yield world.up()


def test_it_has_no_server_and_lacks_what_windows_lacks(client: Installation) -> None:
    assert "No module named 'tessera'" in client.run("python", "-c", "import tessera").stderr
    as_ours = "__name__ = 'clients.desktop.app'; import fcntl"
    assert "Windows has no module" in client.run("python", "-c", as_ours).stderr


def test_it_has_help(client: Installation) -> None:
    result = client.run("tessera-play", "--help")
    assert (result.returncode, result.stderr) == (0, "")
    assert "--screenshot" in result.stdout


def test_with_no_world_it_names_no_command_of_the_server(client: Installation) -> None:
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        line = error_line(client.run("tessera-play", url))
    assert line == f"error: no world is running at {url}. Check the address, then try again\n"


def test_the_sdk_moves_a_mech(client: Installation, world: LiveWorld) -> None:
    for name, url in (("Bea", world.url), ("Cy", world.web_url.replace("http", "ws", 1))):
        result = client.run("python", "-c", MOVE, name, url)
        assert (result.returncode, result.stderr) == (0, "")


def test_the_window_shows_the_world(client: Installation, world: LiveWorld, tmp_path: Path) -> None:
    file = tmp_path / "shot.png"
    with virtual_display("560x410") as display:
        result = client.run("tessera-play", world.url, "--name", "Ada", "--screenshot", file, display=display)
    assert (result.returncode, result.stderr) == (0, "")
    with Image.open(file, formats=["PNG"]) as picture:
        assert len(picture.getcolors(1 << 24)) > 50
