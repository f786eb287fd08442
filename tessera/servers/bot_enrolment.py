"""Gives the bots of `tessera up` their marked accounts, which no client can get through a gateway."""

import asyncio

from store.accounts.bots import enrol_bot
from store.client.connections import BlockingConnection
from store.errors import Refused, StoreError


class BotEnrolment:
    def __init__(self, connection: BlockingConnection) -> None:
        self._connection = connection
        self._turn = asyncio.Lock()

    async def enrol(self, token: str, new_name: str | None) -> bool:
        """False if the name is taken, or if there is none and the token is unknown."""
        try:
            async with self._turn:
                await asyncio.to_thread(self._connection.call, enrol_bot(token, new_name))
        except Refused:
            return False
        except StoreError as error:
            raise ConnectionError(str(error)) from error
        return True
