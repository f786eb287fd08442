"""The bots that `tessera up --bots` puts in a world. They keep their tokens, and so their mechs."""

import asyncio
import json
import logging
import os
import random
import secrets
from collections.abc import Awaitable, Callable
from itertools import count as numbers_from
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from clients.python_bot import Disconnected, Raider, Temper, connect, fight, make_token, wander
from clients.python_bot.behaviours import run_pilot
from clients.python_bot.pilots.restraint import ResidentRestraint, Restraint
from protocol.session import ErrorCode

log = logging.getLogger(__name__)

# Raiders quest too, so they fill the roads, shops and sites. Fighters fill the fields round the villages.
BEHAVIOURS = ("raid", "fight", "build", "wander")
TEMPERS = {"raid": Temper(aggression=1.5, loots=True), "build": Temper(aggression=0.5, spending=0.9)}
REJOIN_PAUSE_S = 2.0
# A door may stay closed for months.
CLOSED_PAUSE_S = 30.0
# Release 0.1.0 kept one token for each bot.
_STORED = TypeAdapter(dict[int, list[str] | str])

Enrol = Callable[[str, str | None], Awaitable[bool]]
"""Marks a token's account as a bot, or makes one with this name. False if it cannot. May raise OSError."""


class TokenFile:
    """Each bot's tokens, the latest first. One that is refused is kept, as its world may be put back."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._tokens: dict[int, list[str]] = {}
        try:
            stored = _STORED.validate_json(path.read_bytes())
        except FileNotFoundError:
            return
        except ValidationError:
            renamed = path.rename(path.with_suffix(f".damaged-{secrets.token_hex(4)}"))
            log.warning(
                "the bots' tokens cannot be read, so they start anew; the file is kept as %s", renamed
            )
            return
        self._tokens = {number: [kept] if isinstance(kept, str) else kept for number, kept in stored.items()}

    def of(self, number: int) -> list[str]:
        return list(self._tokens.get(number, ()))

    def remember(self, number: int, token: str) -> None:
        if self.of(number)[:1] == [token]:
            return
        self._tokens[number] = [token, *(each for each in self.of(number) if each != token)]
        self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft = self._path.with_suffix(".new")
        with open(draft, "w", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            json.dump(self._tokens, file)
        draft.replace(self._path)


async def run_bots(url: str, count: int, token_path: Path, enrol: Enrol) -> None:
    saved, restraint = TokenFile(token_path), ResidentRestraint()
    numbers = range(1, count + 1)
    await asyncio.gather(*(_keep_playing(url, number, count, saved, enrol, restraint) for number in numbers))


async def _keep_playing(
    url: str, number: int, count: int, saved: TokenFile, enrol: Enrol, restraint: Restraint
) -> None:
    behaviour = BEHAVIOURS[(number - 1) % len(BEHAVIOURS)]
    names = (f"Bot {suffix}" for suffix in numbers_from(number, count))
    name, untried, new_token = next(names), saved.of(number), make_token()
    while True:
        try:
            while untried and not await enrol(untried[0], None):
                del untried[0]
            if not untried:
                # Saved before it is sent, so that neither a lost answer nor a kill can lose the mech.
                saved.remember(number, new_token)
                while not await enrol(new_token, name):
                    name = next(names)
            async with connect(url, token=untried[0] if untried else new_token) as bot:
                saved.remember(number, bot.token)
                untried, new_token = [bot.token], make_token()
                if temper := TEMPERS.get(behaviour):
                    await run_pilot(bot, Raider(temper=temper, restraint=restraint), turns=None)
                else:
                    await (wander if behaviour == "wander" else fight)(bot)
        except (Disconnected, OSError) as error:
            if isinstance(error, Disconnected) and error.code == ErrorCode.DOOR_CLOSED:
                await asyncio.sleep(CLOSED_PAUSE_S * random.uniform(0.5, 1))
            else:
                log.warning("bot %d: %s", number, error)
                await asyncio.sleep(REJOIN_PAUSE_S)
