"""What the clients of all games share, without I/O: bytes and the time go in, bytes come out.

Its owner connects, calls `connection_made`, passes on what it reads, and sends what `data_to_send`
returns. When the connection drops it connects again, unless the core has `ended`. The core then resumes
the same login, and resends what the server has not applied.
"""

import secrets
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import ClassVar

from clients.python_bot.errors import CUT_OFF, NEEDS_TLS, Disconnected, LoginRefused
from protocol import session
from protocol.limits import KEEPALIVE_MS, MAX_PASSWORD_CHARACTERS, MAX_SERVER_FRAME_BYTES, SILENCE_TIMEOUT_MS
from protocol.packing import FrameSplitter, ProtocolError, Reader, frame
from protocol.session import (
    NEW_TOKEN,
    NEW_TOKEN_RULE,
    TOKEN_BYTES,
    TRANSIENT_ERRORS,
    AccountAction,
    AccountReply,
    AccountRequest,
    ClientFrame,
    Countdown,
    Delivery,
    Error,
    Hello,
    ServerFrame,
    Status,
    Welcome,
)
from protocol.view import Operation, Result, SnapshotHeader, read_operations, read_snapshot_header

_NO_TLS_MESSAGE = (
    "a password is sent only over TLS, or to a loopback or private address; ask the operator for TLS"
)


def make_token() -> str:
    """A token for `new_token`. Save it before connecting, and no crash can lose the account."""
    return secrets.token_urlsafe(TOKEN_BYTES)


@dataclass(eq=False)
class Turn:
    """One command. Its `outcome` is None until the server has saved and confirmed it."""

    verb: int
    arguments: tuple[int, ...] = ()
    text: bytes = b""
    outcome: int | None = None
    number: int = 0
    """Given along with the outcome."""


@dataclass(eq=False)
class AccountChange:
    """One request about the account. Its `answer` is None until there is one."""

    _request: AccountRequest
    answer: AccountReply | None = None
    _is_sent: bool = False
    _is_retry: bool = False


def _check_password(password: str | None) -> None:
    # One that overflowed its frame would end the session.
    if password is not None and len(password.encode()) > 4 * MAX_PASSWORD_CHARACTERS:
        raise ValueError(f"a password may have {MAX_PASSWORD_CHARACTERS} characters")


class SessionCore(ABC):
    _GAME: ClassVar[str]
    _OUTCOMES: ClassVar[Mapping[int, int]]
    """Each outcome's member of the game's enum."""

    def __init__(
        self,
        *,
        name: str | None = None,
        token: str | None = None,
        password: str | None = None,
        tag: str | None = None,
        delivery: Delivery | None = None,
        new_token: str | None = None,
    ) -> None:
        if name is None and token is None:
            raise ValueError("give a name to join as a new guest, or a token to come back")
        _check_password(password)
        if new_token is not None and not NEW_TOKEN.fullmatch(new_token):
            raise ValueError(NEW_TOKEN_RULE)
        self.name = name
        self.token = token
        self.is_guest = password is None
        """Whether the account has no password. Known once logged in."""
        self.server_release = ""
        """Such as 0.2.0, once logged in. A server of release 0.1.0 does not say."""
        self.motd = ""
        """The message of the day, as it was at this login."""
        self.closes_at: float | None = None
        """While the world counts down to its closing: when that is, on the clock that `receive` is given."""
        self.attached = False
        """Whether this connection has had its snapshot."""
        self.pause: str | None = None
        """Why the world is paused, while it is."""
        self.last_error: Error | None = None
        self.ended: Disconnected | None = None
        self._password = password
        self._new_token = new_token
        self._is_private = True
        self._tag = tag
        self._delivery = delivery
        self._login: int | None = None
        self._splitter = FrameSplitter(MAX_SERVER_FRAME_BYTES)
        self._outgoing = bytearray()
        self._changes: deque[AccountChange] = deque()
        self._last_change_number = 0
        self._turns: deque[Turn] = deque()
        # The first of `_turns` have the numbers after `_confirmed`; fewer may have gone out lately.
        self._confirmed = self._numbered = self._sent = self._window = 0
        self._received_at = self._sent_at = 0.0

    @property
    def logged_in(self) -> bool:
        """Whether there is a login to resume."""
        return self._login is not None

    @property
    def last_confirmed(self) -> int:
        """How many commands this player has had confirmed, over all their logins."""
        return self._confirmed

    # What a game's client fills in

    @abstractmethod
    def _on_catalog(self, payload: bytes) -> int:
        """Returns how many commands may be unconfirmed."""

    @abstractmethod
    def _start_snapshot(self) -> None: ...

    @abstractmethod
    def _on_operations(self, operations: Iterable[Operation]) -> list[Result]: ...

    def _on_info(self, text: str) -> None:  # noqa: B027
        """A line for the player that comes from the gateway. A game need not show it."""

    # Commands

    def _submit(self, verb: int, *arguments: int, text: bytes = b"") -> Turn:
        if self.ended is not None:
            raise self.ended
        self._turns.append(Turn(verb, arguments, text))
        return self._turns[-1]

    def set_password(self, password: str, old: str | None = None) -> AccountChange:
        """Add a password, or with the `old` one change it."""
        _check_password(password)
        _check_password(old)
        return self._request_change("set_password", password, old)

    def revoke_tokens(self) -> AccountChange:
        """Make every token of the account useless but this client's."""
        return self._request_change("revoke_tokens")

    def _request_change(self, action: AccountAction, *passwords: str | None) -> AccountChange:
        if self.ended is not None:
            raise self.ended
        self._last_change_number += 1
        self._changes.append(AccountChange(AccountRequest(self._last_change_number, action, *passwords)))
        return self._changes[-1]

    def quit(self) -> None:
        """Ask to be logged out. The core has `ended` once that is saved."""
        self._outgoing += frame(ClientFrame.BYE)
        self.attached = False

    # The connection. Times are seconds on any monotonic clock.

    def connection_made(self, now: float, *, is_private: bool = True) -> None:
        """A password is sent only if it `is_private`: with TLS, or to a loopback or private address."""
        self.connection_lost()
        self._received_at = now
        self._is_private = is_private
        if self.token is None:
            if self._password is not None and not is_private:
                self._end(NEEDS_TLS, _NO_TLS_MESSAGE)
                return
            self._new_token = self._new_token or make_token()
            hello = Hello(
                self._GAME,
                self.name,
                delivery=self._delivery,
                password=self._password,
                tag=self._tag,
                new_token=self._new_token,
            )
        else:
            hello = Hello(self._GAME, token=self.token, login=self._login, delivery=self._delivery)
        self._outgoing += hello.encode()

    def connection_lost(self) -> None:
        self.attached = False
        self._splitter = FrameSplitter(MAX_SERVER_FRAME_BYTES)
        self._outgoing.clear()
        if self._changes and self._changes[0]._is_sent:
            # The server knows a repeat by its login and its number.
            self._changes[0]._is_sent, self._changes[0]._is_retry = False, True

    def is_silent(self, now: float) -> bool:
        """Whether the server has been quiet for so long that the connection should be replaced."""
        return now - self._received_at > SILENCE_TIMEOUT_MS / 1000

    def data_to_send(self, now: float) -> bytes:
        """Call this after each command and each read, and every few seconds for the keepalive."""
        # Never more than the server will queue, so that none is refused for coming too soon.
        while self.attached and self._sent < min(len(self._turns), self._window):
            turn = self._turns[self._sent]
            self._sent += 1
            self._numbered = max(self._numbered, self._sent)
            self._outgoing += session.command(
                self._confirmed + self._sent, turn.verb, *turn.arguments, text=turn.text
            )
        while self._changes and self.attached and not self._changes[0]._is_sent:
            request = self._changes[0]._request
            if request.password is None or self._is_private:
                self._changes[0]._is_sent = True
                self._outgoing += request.encode()
            else:
                self._settle_change(AccountReply(request.number, NEEDS_TLS, _NO_TLS_MESSAGE))
        if not self._outgoing and now - self._sent_at >= KEEPALIVE_MS / 1000:
            self._outgoing += frame(ClientFrame.KEEPALIVE)
        data = bytes(self._outgoing)
        self._outgoing.clear()
        if data:
            self._sent_at = now
        return data

    def receive(self, data: bytes, now: float) -> list[Turn]:
        """Take in bytes from the server. Returns the turns that they settle.

        A settled turn without an outcome was given up, since the world was rolled back.
        """
        self._received_at = now
        settled: list[Turn] = []
        try:
            for kind, payload in self._splitter.feed(data):
                self._handle(kind, payload, settled)
        except (ProtocolError, ValueError) as error:
            self._end(
                session.ErrorCode.MALFORMED, f"the server does not follow the Tessera protocol: {error}"
            )
        return settled

    def _handle(self, kind: int, payload: bytes, settled: list[Turn]) -> None:
        match kind:
            case ServerFrame.VIEW:
                self._apply(Reader(payload), settled)
            case ServerFrame.SNAPSHOT:
                reader = Reader(payload)
                self._resume(read_snapshot_header(reader), settled)
                self._start_snapshot()
                self._apply(reader, settled)
            case ServerFrame.WELCOME:
                welcome = Welcome.decode(payload)
                self.name, self.token, self._login = welcome.name, welcome.token, welcome.login
                self.is_guest, self._password = welcome.guest, None
                self.server_release = welcome.release
                self.motd, self.closes_at = self.motd or welcome.motd, None
            case ServerFrame.COUNTDOWN:
                countdown = Countdown.decode(payload)
                left_s = countdown.closes_in_s
                self.closes_at = None if left_s is None else self._received_at + left_s
                self._on_info(countdown.message)
            case ServerFrame.ACCOUNT:
                self._settle_change(AccountReply.decode(payload))
            case ServerFrame.CATALOG:
                self._window = self._on_catalog(payload)
            case ServerFrame.STATUS:
                status = Status.decode(payload)
                self.pause = status.message if status.paused else None
            case ServerFrame.BYE:
                self._end("closed", "this player has logged out")
            case ServerFrame.ERROR:
                self.last_error = Error.decode(payload)
                self.attached = False
                if self.last_error.code not in TRANSIENT_ERRORS:
                    self._end(self.last_error.code, self.last_error.message)

    def _settle_change(self, answer: AccountReply) -> None:
        if not self._changes or self._changes[0]._request.number != answer.number:
            raise ProtocolError(f"account request {answer.number} was answered out of turn")
        change = self._changes.popleft()
        if change._is_retry and answer.code not in (AccountReply.DONE, AccountReply.UNFIT_PASSWORD):
            # The refusal of a repeat says nothing of the first try.
            answer = AccountReply(
                answer.number, CUT_OFF, f"the connection was lost, and then: {answer.message}"
            )
        change.answer = answer
        if change._request.action == "set_password" and answer.code == AccountReply.DONE:
            self.is_guest = False

    def _apply(self, reader: Reader, settled: list[Turn]) -> None:
        for result in self._on_operations(read_operations(reader)):
            if result.number != self._confirmed + 1 or not self._numbered:
                raise ProtocolError(f"command {result.number} was confirmed out of turn")
            settled.append(self._confirm(result.outcome))

    def _resume(self, header: SnapshotHeader, settled: list[Turn]) -> None:
        if 0 <= header.last_command - self._confirmed <= self._numbered:
            while self._confirmed < header.last_command:
                settled.append(self._confirm(header.outcome_of(self._confirmed + 1)))
        elif self._numbered:
            # A rollback: these turns were chosen in a world that is gone, so none is sent again.
            settled += self._turns
            self._turns.clear()
            self._numbered = 0
        self._confirmed = header.last_command
        # The rest go out again but keep their numbers: one that was on its way may be applied meanwhile.
        self._sent = 0
        self.attached = True
        self.pause = None

    def _confirm(self, outcome: int) -> Turn:
        turn = self._turns.popleft()
        turn.outcome = self._OUTCOMES.get(outcome, outcome)  # A newer server may have more.
        self._confirmed += 1
        turn.number = self._confirmed
        self._numbered -= 1
        self._sent = max(0, self._sent - 1)
        return turn

    def _end(self, code: str, message: str) -> None:
        self.attached = False
        self.ended = self.ended or (Disconnected if self.logged_in else LoginRefused)(code, message)
