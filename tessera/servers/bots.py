"""The bots that `tessera up --bots` puts in a world. They keep their tokens, and so their mechs."""

import asyncio
import json
import logging
import os
from itertools import count as numbers_from
from pathlib import Path

from clients.python_bot import Disconnected, LoginRefused, connect, fight, quest, wander
from protocol.session import ErrorCode
from tessera.servers.process import on_stop_signal
from tessera.sockets import raise_file_limit

log = logging.getLogger(__name__)

# Questers fill the roads, shops and sites, and fighters the fields round the villages.
CAREERS = ("quest", "fight", "quest", "wander")
REJOIN_PAUSE_S = 2.0


class TokenFile:
    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            self.tokens = {int(number): str(token) for number, token in json.loads(path.read_bytes()).items()}
        except (OSError, ValueError, AttributeError):
            self.tokens = {}

    def remember(self, number: int, token: str) -> None:
        if self.tokens.get(number) == token:
            return
        self.tokens[number] = token
        self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft = self._path.with_suffix(".new")
        with open(draft, "w", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            json.dump(self.tokens, file)
        draft.replace(self._path)


async def run_bots(url: str, count: int, token_path: Path) -> None:
    raise_file_limit()
    saved = TokenFile(token_path)
    playing = asyncio.gather(*(_keep_playing(url, number, count, saved) for number in range(1, count + 1)))
    on_stop_signal(playing.cancel)
    try:
        await playing
    except asyncio.CancelledError:
        log.debug("the bots have logged out")


async def _keep_playing(url: str, number: int, count: int, saved: TokenFile) -> None:
    career = CAREERS[(number - 1) % len(CAREERS)]
    names = (f"Bot {suffix}" for suffix in numbers_from(number, count))
    name = next(names)
    while True:
        token = saved.tokens.get(number)
        try:
            async with connect(url, name=None if token else name, token=token) as bot:
                saved.remember(number, bot.token)
                if career == "quest":
                    await quest(bot)
                await (wander if career == "wander" else fight)(bot)
        except (Disconnected, OSError) as error:
            code = error.code if isinstance(error, LoginRefused) else None
            if code == ErrorCode.NAME_TAKEN:
                name = next(names)
            elif code == ErrorCode.BAD_TOKEN:
                del saved.tokens[number]
            else:
                log.warning("bot %d: %s", number, error)
                await asyncio.sleep(REJOIN_PAUSE_S)
