"""`tessera play` and `tessera bench draw` as commands."""

import json
import socket
import struct
import subprocess
import sys

import pytest

from tests.support.desktop import Player, client_environment, virtual_display
from tests.support.world import LIMIT_S, ROOT, TESSERA, error_line


def run(display, home, *arguments, program=TESSERA):
    command, variables = [*program, *map(str, arguments)], client_environment(display, home)
    return subprocess.run(command, env=variables, cwd=ROOT, capture_output=True, text=True, timeout=LIMIT_S)


@pytest.fixture
def no_world():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        yield f"tcp://127.0.0.1:{unused.getsockname()[1]}"


def test_a_screenshot_is_saved_and_the_name_stays_yours(world, display, tmp_path):
    arguments = "play", world.url.removeprefix("tcp://"), "--name", "Shot", "--screenshot", tmp_path / "a.png"
    result = run(display, tmp_path, *arguments)
    assert (result.returncode, result.stderr) == (0, "")
    picture = (tmp_path / "a.png").read_bytes()
    assert struct.unpack(">II", picture[16:24]) == (560, 340)
    assert len(picture) > 20_000  # A blank one packs to about a kilobyte.
    assert "taken" in error_line(run(display, tmp_path / "someone else", *arguments))


def test_with_no_world_it_says_how_to_start_one(no_world, display, tmp_path):
    assert "make run" in error_line(run(display, tmp_path, "play", no_world))

    (tmp_path / "tessera").mkdir()
    (tmp_path / "tessera/client.toml").write_text(f'url = "{no_world}"')
    with Player(display, tmp_path) as player:
        player.sees("make run")
        player.press("Tab")
        player.type("x")
        player.press("Return")
        player.sees("address looks like")


def test_no_display_and_no_opengl_are_explained(world, tmp_path):
    assert "no display" in error_line(run(None, tmp_path, "play", world.url))
    with virtual_display("640x480", "-extension", "GLX") as plain:
        assert "OpenGL 3.3" in error_line(run(plain, tmp_path, "play", world.url))


def test_without_pyglet_it_says_what_to_install(tmp_path):
    servers = "from tessera import cli, gateway_process, shard_process, up"
    script = f"import sys; sys.modules['pyglet'] = None; {servers}; cli.main()"
    result = run(None, tmp_path, "play", program=(sys.executable, "-c", script))
    assert "tessera-mmo[play]" in error_line(result)


def test_the_benchmark_keeps_every_unit_on_the_screen(display, tmp_path):
    result = run(display, tmp_path, "bench", "draw", "--seconds", 1, "--json")
    views = json.loads(result.stdout)["views"]
    assert {name: view["units_on_screen"] for name, view in views.items()} == {"flat": 200, "slanted": 200}
