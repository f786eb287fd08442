"""A proxy on loopback that breaks connections on demand.

It stands between a server and Redis, or a client and a gateway, and knows neither protocol: a request
or a reply is whatever one read returns.
"""

import asyncio
import contextlib
from collections.abc import Callable
from pathlib import Path
from typing import Self

HOST = "127.0.0.1"
READ_BYTES = 1 << 18

Upstream = tuple[str, int] | Path
Matcher = Callable[[bytes], bool]
Rewrite = Callable[[bytes], bytes]


class Trap:
    """A fault that waits for one request."""

    def __init__(self, matches: Matcher, rewrite: Rewrite = bytes, *, swallows_reply: bool = False) -> None:
        self.matches = matches
        self.rewrite = rewrite
        self.swallows_reply = swallows_reply
        self.reply = b""
        """What the upstream said next."""
        self.caught = asyncio.Event()
        self.released = asyncio.Event()
        self.answered = asyncio.Event()
        """Set once the upstream has replied, whether or not the client gets to hear it."""

    def release(self) -> None:
        self.released.set()


class FaultProxy:
    """Listens on `port` while it is entered. `upstream` and `delay_s` may be changed at any time."""

    _server: asyncio.Server

    def __init__(self, upstream: Upstream) -> None:
        self.upstream = upstream
        self.delay_s = 0.0
        """How long each read waits before it is passed on, in either direction."""
        self.port = 0
        self._traps: list[Trap] = []
        self._clients: dict[asyncio.Task[None], asyncio.StreamWriter] = {}

    async def __aenter__(self) -> Self:
        self._server = await asyncio.start_server(self._accept, HOST, 0)
        self.port = self._server.sockets[0].getsockname()[1]
        return self

    async def __aexit__(self, *exception: object) -> None:
        self._server.close()
        self.cut()
        for task in self._clients:
            task.cancel()
        await asyncio.gather(*self._clients, return_exceptions=True)

    def url(self, scheme: str) -> str:
        return f"{scheme}://{HOST}:{self.port}"

    def cut(self) -> None:
        """Drop every client. New ones are welcome, and a held request can still be released."""
        for client in self._clients.values():
            client.transport.abort()

    def hold_request(self, matches: Matcher = lambda _: True) -> Trap:
        """Keep back the next matching request, and all behind it on its connection, until `release`."""
        self._traps.append(trap := Trap(matches))
        return trap

    def swallow_reply(self, matches: Matcher = lambda _: True) -> Trap:
        """Pass on the next matching request, and cut its connection instead of passing on the reply."""
        self._traps.append(trap := Trap(matches, swallows_reply=True))
        trap.release()
        return trap

    def rewrite_request(self, rewrite: Rewrite, matches: Matcher) -> Trap:
        """Change the next matching request on its way."""
        self._traps.append(trap := Trap(matches, rewrite))
        trap.release()
        return trap

    def _accept(self, reader: asyncio.StreamReader, client: asyncio.StreamWriter) -> None:
        task = asyncio.create_task(self._serve(reader, client))
        self._clients[task] = client
        task.add_done_callback(self._clients.pop)

    async def _serve(self, requests: asyncio.StreamReader, client: asyncio.StreamWriter) -> None:
        with contextlib.closing(client), contextlib.suppress(OSError):
            if isinstance(self.upstream, Path):
                replies, upstream = await asyncio.open_unix_connection(self.upstream)
            else:
                replies, upstream = await asyncio.open_connection(*self.upstream)
            unanswered: list[Trap] = []
            asking = asyncio.create_task(self._carry_requests(requests, upstream, unanswered))
            try:
                await self._carry_replies(replies, client, unanswered)
            finally:
                asking.cancel()
                upstream.transport.abort()

    async def _carry_requests(
        self, requests: asyncio.StreamReader, upstream: asyncio.StreamWriter, unanswered: list[Trap]
    ) -> None:
        with contextlib.suppress(OSError):
            while request := await requests.read(READ_BYTES):
                await asyncio.sleep(self.delay_s)
                if trap := next((each for each in self._traps if each.matches(request)), None):
                    self._traps.remove(trap)
                    trap.caught.set()
                    await trap.released.wait()
                    unanswered.append(trap)
                    request = trap.rewrite(request)
                await _pass_on(request, upstream)
        # Only half closed, so that a request released after a cut is still answered.
        with contextlib.suppress(OSError):
            if not upstream.is_closing():
                upstream.write_eof()

    async def _carry_replies(
        self, replies: asyncio.StreamReader, client: asyncio.StreamWriter, unanswered: list[Trap]
    ) -> None:
        while reply := await replies.read(READ_BYTES):
            while unanswered:
                trap = unanswered.pop()
                trap.reply = reply
                trap.answered.set()
                if trap.swallows_reply:
                    return
            await asyncio.sleep(self.delay_s)
            await _pass_on(reply, client)


async def _pass_on(data: bytes, writer: asyncio.StreamWriter) -> None:
    if not writer.is_closing():
        writer.write(data)
        await writer.drain()
