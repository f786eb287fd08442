"""The SDK for Isles of Drought. `connect` is for asyncio, and `IslesCore` does no I/O."""

import asyncio
import contextlib
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterable
from dataclasses import dataclass, field
from ssl import SSLContext

import msgpack

from clients.python_bot.connection import Connection
from clients.python_bot.errors import Refused
from clients.python_bot.session import SessionCore, Turn
from protocol import isles, view
from protocol.isles import (
    Board,
    Catalog,
    Give,
    Host,
    Lobby,
    Match,
    Offer,
    Open,
    Order,
    Outcome,
    Plan,
    Ready,
    Request,
    Resign,
    Say,
    SetComputer,
    Settings,
    Sit,
    Start,
    Undo,
    Vote,
)
from protocol.isles.limits import KEPT_CHAT
from protocol.limits import COMMAND_WINDOW, FIRST_REFUSAL
from protocol.open_enums import FROM_SERVER

__all__ = [
    "Board",
    "Catalog",
    "Give",
    "Host",
    "IslesBot",
    "IslesCore",
    "IslesView",
    "Lobby",
    "Match",
    "Offer",
    "Open",
    "Order",
    "Outcome",
    "Plan",
    "Ready",
    "Request",
    "Resign",
    "Say",
    "SetComputer",
    "Settings",
    "Sit",
    "Start",
    "Undo",
    "Vote",
    "connect",
]


@dataclass
class IslesView:
    """In the lobby there is no `match`, and until you play in one that has started, no `board` or `plan`."""

    catalog: Catalog | None = None
    lobby: Lobby | None = None
    message: str | None = None
    """Why you were sent back to the lobby."""
    match: Match | None = None
    board: Board | None = None
    plan: Plan | None = None
    chat: deque[isles.Line] = field(default_factory=lambda: deque(maxlen=KEPT_CHAT))
    info: deque[str] = field(default_factory=lambda: deque(maxlen=KEPT_CHAT))
    """The latest lines from the operators."""


class IslesCore(SessionCore):
    _GAME = isles.NAME
    _OUTCOMES = {outcome.value: outcome for outcome in Outcome}  # noqa: RUF012

    def __init__(
        self,
        *,
        name: str | None = None,
        token: str | None = None,
        password: str | None = None,
        tag: str | None = None,
        new_token: str | None = None,
    ) -> None:
        super().__init__(name=name, token=token, password=password, tag=tag, new_token=new_token)
        self.view = IslesView()
        self._reasons: deque[tuple[int, str]] = deque(maxlen=COMMAND_WINDOW)

    def request(self, request: Request) -> Turn:
        return self._submit(isles.REQUEST, text=isles.encode(request))

    def reason_for(self, turn: Turn) -> str:
        """Why a recent request was refused. A lost connection can lose the words, but not the outcome."""
        known = dict(self._reasons).get(turn.number)
        return known or getattr(turn.outcome, "name", f"code {turn.outcome}").lower().replace("_", " ")

    def _on_catalog(self, payload: bytes) -> int:
        self.view.catalog = Catalog.model_validate(msgpack.unpackb(payload), context=FROM_SERVER)
        return self.view.catalog.queued_commands

    def _start_snapshot(self) -> None:
        seen = self.view
        seen.message = seen.match = seen.board = seen.plan = None
        seen.chat.clear()

    def _on_info(self, text: str) -> None:
        self.view.info.append(text)

    def _on_operations(self, operations: Iterable[view.Operation]) -> list[view.Result]:
        results = []
        for operation in operations:
            if isinstance(operation, view.Result):
                results.append(operation)
            elif isinstance(operation, view.Notice):
                self._apply_notice(isles.decode_notice(operation.payload))
        return results

    def _apply_notice(self, notice: isles.Notice | None) -> None:
        match notice:
            case Board() | Plan() | Match() | Lobby():
                setattr(self.view, notice.type, notice)
            case isles.Chat():
                self.view.chat += notice.lines
            case isles.Info():
                self.view.info.append(notice.text)
            case isles.Hall():
                self.view.message = notice.message
            case isles.Refusal():
                self._reasons.append((notice.number, notice.reason))


class IslesBot(Connection[IslesCore]):
    """One player. An action returns once it is saved and `view` shows it, or raises `Refused`."""

    def __init__(self, url: str, core: IslesCore, ssl: SSLContext | None = None) -> None:
        self._updated = asyncio.Event()
        super().__init__(url, core, ssl)

    @property
    def view(self) -> IslesView:
        return self._core.view

    async def until(self, condition: Callable[[IslesView], object]) -> None:
        """Wait until the view meets a condition. Raises Disconnected if the session ends first."""
        while not condition(self.view):
            if self._core.ended is not None:
                raise self._core.ended
            self._updated.clear()
            await self._updated.wait()

    async def host(self, title: str, race: str, settings: Settings | None = None) -> str:
        """Create a match, sit in it, and return its id."""
        await self._request(Host(title=title, race=race, settings=settings or Settings()))
        return self._open_match().id

    async def open(self, match_id: str | None) -> None:
        """Go to a match, or with None to the lobby."""
        await self._request(Open(match=match_id))
        if match_id is not None:
            self._open_match()

    async def sit(self, race: str) -> None:
        await self._request(Sit(race=race))

    async def set_computer(self, seat: int, race: str | None = None, *, seated: bool = True) -> None:
        await self._request(SetComputer(seat=seat, race=race, seated=seated))

    async def start(self) -> None:
        await self._request(Start())

    async def order(self, order: Order) -> None:
        """Give an order, such as one of `view.plan.offers`, for the turn that the view shows."""
        await self._request(Give(turn=self._open_match().turn, order=order))

    async def undo(self, order: Order) -> None:
        await self._request(Undo(turn=self._open_match().turn, order=order))

    async def ready(self, ready: bool = True) -> None:
        await self._request(Ready(turn=self._open_match().turn, ready=ready))

    async def vote(self, turn_s: int | None) -> None:
        await self._request(Vote(turn_s=turn_s))

    async def say(self, text: str) -> None:
        await self._request(Say(text=text))

    async def resign(self) -> None:
        await self._request(Resign())

    def _open_match(self) -> Match:
        if self.view.match is None:
            raise Refused(Outcome.ILLEGAL, self.view.message or "Open a match first.")
        return self.view.match

    async def _request(self, request: Request) -> None:
        turn = self._core.request(request)
        if (outcome := await self._wait_for_outcome(turn)) >= FIRST_REFUSAL:
            raise Refused(outcome, self._core.reason_for(turn))

    def _receive(self, data: bytes) -> None:
        self._updated.set()
        super()._receive(data)

    def _fail_waiters(self) -> None:
        self._updated.set()
        super()._fail_waiters()


@contextlib.asynccontextmanager
async def connect(
    url: str,
    *,
    name: str | None = None,
    token: str | None = None,
    password: str | None = None,
    tag: str | None = None,
    ssl: SSLContext | None = None,
    timeout: float | None = 60.0,
    new_token: str | None = None,
) -> AsyncIterator[IslesBot]:
    """As GREED's `connect`. An account's name, tokens and password are the same in both games."""
    bot = IslesBot(
        url, IslesCore(name=name, token=token, password=password, tag=tag, new_token=new_token), ssl
    )
    async with bot.joined_within(timeout):
        yield bot
