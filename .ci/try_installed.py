"""Plays both games on the `tessera up` that is installed for this Python. It needs no extra."""

import asyncio
import os
import re
import signal
import subprocess
import sys
import tempfile
import urllib.request
from importlib.resources import files
from pathlib import Path

from clients.python_bot import connect, isles
from clients.web import site_files

TESSERA = Path(sys.executable).with_name("tessera")
LIMIT_S = 180
_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def folder_of(package: str, name: str) -> Path:
    folder = Path(str(files(package)), name)
    assert folder.is_relative_to(sys.prefix), f"{package} comes from {folder}, and is not installed"
    return folder


def fetch_site(url: str, files: dict[str, Path | bytes]) -> int:
    for name, source in (files | {"/": files["/index.html"]}).items():
        with _DIRECT.open(f"{url.rstrip('/')}{name}", timeout=LIMIT_S) as response:
            assert response.read() == (source if isinstance(source, bytes) else source.read_bytes()), name
    return len(files)


async def play_greed(url: str) -> None:
    async with connect(url, name="Ada") as bot:
        places = {(bot.me.x, bot.me.y)}
        for direction in ("north", "east", "south", "west"):
            await bot.move(direction)
            places.add((bot.me.x, bot.me.y))
        assert len(places) > 1, "the mech has not moved"


async def play_isles(url: str) -> None:
    async with isles.connect(url, name="Bea") as bot:
        assert bot.view.catalog is not None
        race = next(race.key for race in bot.view.catalog.races if race.sphere)
        await bot.host("A first match", race, isles.Settings(size="small"))
        await bot.set_computer(1)
        await bot.start()
        await bot.ready()
        await bot.until(lambda view: view.board and view.match and view.match.turn > 1)


def printed(pattern: str, text: str) -> str:
    found = re.search(pattern, text, re.MULTILINE)
    assert found is not None, f"tessera up printed: {text}"
    return found[1]


async def try_world(folder: Path) -> None:
    # The folder that a world is started in must not shadow what is installed, as an unbuilt checkout would.
    (folder / "store.py").write_text("raise ImportError('the current folder is on the path')")
    environment = {key: value for key, value in os.environ.items() if not key.startswith("TESSERA_")}
    up = await asyncio.create_subprocess_exec(
        TESSERA, "up", "--port", "0", "--seed", "1", cwd=folder, env=environment, stdout=subprocess.PIPE
    )
    try:
        assert up.stdout is not None
        ready = (await up.stdout.readuntil(b"Ctrl-C")).decode()
        web_url = printed(r"^Isles.* (http\S+)/isles", ready)
        await play_greed(printed(r"^ready at (\S+)", ready))
        await play_isles(web_url.replace("http", "ws", 1))
        site = site_files([folder_of("clients.web", game) for game in ("greed", "isles")])
        assert "/greed/generated/art.msgpack" in site
        ops = {f"/{path.name}": path for path in folder_of("tessera.ops", "static").iterdir()}
        served = fetch_site(web_url, site) + fetch_site(printed(r"^Ops page: (\S+)", ready), {**ops})
    finally:
        if up.returncode is None:
            up.send_signal(signal.SIGTERM)
        await up.wait()
    assert up.returncode == 0, f"tessera up exited with {up.returncode}"
    print(f"Installed, it played GREED and a turn of Isles, and served {served} files")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="tessera-installed-") as scratch:
        asyncio.run(asyncio.wait_for(try_world(Path(scratch)), LIMIT_S))
