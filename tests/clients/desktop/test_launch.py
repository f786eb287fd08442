"""`tessera play` and `tessera bench draw` as commands."""

import asyncio
import contextlib
import json
import os
import shutil
import signal
import socket
import struct
import subprocess
import sys

import pytest

from clients.desktop.errors import ClientError
from clients.desktop.login import Login
from clients.desktop.preferences import Profile
from tests.support import busy_gateway
from tests.support.desktop import DesktopUser, client_environment, virtual_display
from tests.support.external_redis import make_certificates
from tests.support.live_world import LIMIT_S, ROOT, TESSERA, LiveWorld, error_line
from tests.support.needs import missing

pytestmark = pytest.mark.slow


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
    with DesktopUser(display, tmp_path) as player:
        player.sees("make run")
        player.press("shift+Tab")
        player.type("x")
        player.press("Return")
        player.sees("address looks like")


def test_a_private_certificate_is_trusted_when_told_and_the_queue_is_shown(world, display, tmp_path):
    authority, chain, key = vars(make_certificates(tmp_path)).values()
    with LiveWorld(data=world.data) as same_world:
        gateway = same_world.start_gateway(program=busy_gateway.PROGRAM, tls_cert=chain, tls_key=key)
        url = f"tls://127.0.0.1:{gateway.port}"
        for address, words in ((url, "not trusted"), (world.url.replace("tcp", "tls"), "not answer in TLS")):
            login = Login(Profile(tmp_path), address, "Tess")
            with pytest.raises(ClientError, match=words):
                asyncio.run(login.join(contextlib.AsyncExitStack(), "", LIMIT_S))

        with DesktopUser(display, tmp_path, url, "--certificate", authority, "--name", "Tess") as player:
            player.sees("number 1 in the queue")
            player.press("Escape")
            player.sees("Play  (Enter)")
            player.press("Return")
            os.kill(gateway.pid, signal.SIGUSR1)
            player.sees("Time paused")
        assert Profile(player.config).preferences.certificate == str(authority)
        assert gateway.stop() == 0


def test_no_display_and_no_opengl_are_explained(world, tmp_path):
    assert "no display" in error_line(run(None, tmp_path, "play", world.url))
    with virtual_display("640x480", "-extension", "GLX") as plain:
        assert "OpenGL 3.3" in error_line(run(plain, tmp_path, "play", world.url))


def test_without_pyglet_it_says_what_to_install(tmp_path):
    servers = "from tessera import cli; from tessera.servers import gateway_process, shard_process, up"
    script = f"import sys; sys.modules['pyglet'] = None; {servers}; cli.main()"
    result = run(None, tmp_path, "play", program=(sys.executable, "-c", script))
    assert "pip install '.[play]'" in error_line(result)


def test_the_benchmark_keeps_every_unit_on_the_screen(display, tmp_path):
    if not shutil.which("chromium"):
        missing("chromium is not on PATH")
    result = json.loads(run(display, tmp_path, "bench", "draw", "--seconds", 2, "--browser", "--json").stdout)
    for views in result["views"], result["browser"]["views"]:
        assert {name: view["units_on_screen"] for name, view in views.items()} == {
            "flat": 200,
            "slanted": 200,
        }
