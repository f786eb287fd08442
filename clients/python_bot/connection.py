"""An asyncio connection that reconnects by itself, around any game's core."""

import asyncio
import contextlib
import random
from collections.abc import AsyncIterator
from ssl import SSLContext
from typing import Generic, Self, TypeVar

from clients.python_bot.errors import (
    CUT_OFF,
    ROLLED_BACK,
    AccountRefused,
    Disconnected,
    LoginRefused,
    OutcomeUnknown,
)
from clients.python_bot.session import AccountChange, SessionCore, Turn
from clients.python_bot.sign_out import revoke_token
from protocol.common.streams import Address, Writer, WrongPort, check_first_reply, is_private, open_stream
from protocol.session import AccountReply, ErrorCode

Core = TypeVar("Core", bound=SessionCore)

_FIRST_BACKOFF_S = 0.1
_MAX_BACKOFF_S = 2.0
_CONNECT_TIMEOUT_S = 10.0
_LOGOUT_TIMEOUT_S = 3.0
_POLL_S = 5.0
# For this long a first login whose HELLO went unanswered is tried again. A gateway restarts in less.
_HELLO_RETRY_S = 10.0
_READ_BYTES = 1 << 16
# The other transient errors can come after the account was made, so a newcomer tries again after those.
_REJECTIONS = (ErrorCode.FULL, ErrorCode.RATE_LIMITED)

# Sign-ups that failed after the account may have been made. The next try at that name repeats them.
_unfinished_sign_ups: dict[tuple[Address, str], str] = {}


class Connection(Generic[Core]):
    def __init__(self, url: str, core: Core, ssl: SSLContext | None = None) -> None:
        self._url = url
        self._address = Address.parse(url)
        if ssl is not None and not self._address.is_encrypted:
            raise ValueError(f"ssl= needs an address that starts with tls:// or wss://, not {url!r}")
        self._ssl = ssl
        self._core = core
        self._loop = asyncio.get_running_loop()
        self._writer: Writer | None = None
        self._unanswered_since: float | None = None
        self._sign_up: tuple[Address, str] | None = None
        if core.name is not None and core.token is None and core._password is None:
            self._sign_up = self._address, core.name
            core._new_token = core._new_token or _unfinished_sign_ups.get(self._sign_up)
        self._confirmations: dict[Turn, asyncio.Future[int]] = {}
        self._changes: dict[AccountChange, asyncio.Future[None]] = {}
        self._joined: asyncio.Future[None] = self._loop.create_future()
        self._running = self._loop.create_task(self._run())

    @property
    def name(self) -> str:
        """The player's name, as others see it."""
        return self._core.name or ""

    @property
    def token(self) -> str:
        """Keep this to come back as the same player. It is a guest's only key."""
        return self._core.token or ""

    @property
    def is_guest(self) -> bool:
        """Whether the account has no password."""
        return self._core.is_guest

    @property
    def connected(self) -> bool:
        """False while reconnecting, and after the end."""
        return self._core.attached

    @property
    def ended(self) -> Disconnected | None:
        """Why the session is over for good, once it is."""
        return self._core.ended

    @property
    def pause(self) -> str | None:
        """Why the world is paused, while it is."""
        return self._core.pause

    @property
    def motd(self) -> str:
        """The message of the day, as it was at this login. Empty if there was none."""
        return self._core.motd

    @property
    def closes_in_s(self) -> float | None:
        """The seconds that are left, while the world counts down to its closing."""
        closes_at = self._core.closes_at
        return None if closes_at is None else max(0.0, closes_at - self._loop.time())

    @property
    def can_send_password(self) -> bool:
        """Whether the connection has TLS, or goes to a loopback or private address."""
        return self._core._is_private

    @property
    def may_have_logged_in(self) -> bool:
        """Whether the world has welcomed this bot, or left a try unanswered. If so, keep its `new_token`."""
        return self._core.logged_in or self._unanswered_since is not None

    async def set_password(self, password: str, old: str | None = None) -> None:
        """Add a password, or with the `old` one change it. Raises AccountRefused."""
        await self._wait_for_change(self._core.set_password(password, old))

    async def revoke_tokens(self) -> None:
        """Make every token of the account useless but this bot's, and end the sessions that use them."""
        await self._wait_for_change(self._core.revoke_tokens())

    async def sign_out(self, *, abandon_guest: bool = False) -> None:
        """Log out, and revoke this bot's token as `revoke_token` does. A guest has to mean it."""
        if self.is_guest and not abandon_guest:
            raise AccountRefused(
                "guest",
                f"{self.name} has no password, so signing out would lose the name, the mech and the matches "
                "for good; set a password first, or give abandon_guest=True",
            )
        await revoke_token(self._url, self.token, ssl=self._ssl)
        await self._close()

    async def _wait_for_change(self, change: AccountChange) -> None:
        future = self._changes[change] = self._loop.create_future()
        self._flush()
        self._settle_changes()
        await future

    def _settle_changes(self) -> None:
        ended = self._core.ended
        for change in [each for each in self._changes if each.answer or ended]:
            future, answer = self._changes.pop(change), change.answer
            if future.done():
                continue
            if answer is None or answer.code == CUT_OFF:
                cause = Disconnected(answer.code, answer.message) if answer else ended
                assert cause is not None
                future.set_exception(OutcomeUnknown(cause.code, f"outcome unknown: {cause}"))
            elif answer.code == AccountReply.DONE:
                future.set_result(None)
            else:
                future.set_exception(AccountRefused(answer.code, answer.message))

    async def _wait_for_outcome(self, turn: Turn) -> int:
        future: asyncio.Future[int] = self._loop.create_future()
        self._confirmations[turn] = future
        self._flush()
        return await future

    def _flush(self) -> None:
        if (
            self._writer
            and not self._writer.is_closing()
            and (data := self._core.data_to_send(self._loop.time()))
        ):
            self._writer.write(data)

    async def _run(self) -> None:
        backoff_s = _FIRST_BACKOFF_S
        try:
            while self._core.ended is None:
                started = self._loop.time()
                try:
                    await self._run_once()
                except OSError as error:
                    may_retry = self._may_retry_hello() and not isinstance(error, WrongPort)
                    if not (self._core.logged_in or may_retry):
                        host, port = self._address.host, self._address.port
                        raise ConnectionError(
                            f"cannot reach a world at {host}, port {port}: {str(error) or 'no answer'}"
                        ) from error
                if self._core.ended is None:
                    if self._loop.time() - started > _MAX_BACKOFF_S:
                        backoff_s = _FIRST_BACKOFF_S
                    # With jitter, so that a gateway's clients do not all return at once.
                    await asyncio.sleep(backoff_s * random.uniform(0.5, 1))
                    backoff_s = min(2 * backoff_s, _MAX_BACKOFF_S)
        except ConnectionError as error:
            if not self._joined.done():
                self._joined.set_exception(error)
        finally:
            self._fail_waiters()

    def _may_retry_hello(self) -> bool:
        since = self._unanswered_since
        return since is not None and self._loop.time() - since < _HELLO_RETRY_S

    async def _run_once(self) -> None:
        core = self._core
        async with asyncio.timeout(_CONNECT_TIMEOUT_S):
            reader, self._writer = await open_stream(self._address, self._ssl)
        try:
            core.connection_made(self._loop.time(), is_private=is_private(self._writer))
            has_replied = core.logged_in
            while core.ended is None and not core.is_silent(self._loop.time()):
                self._flush()
                if self._changes:
                    self._settle_changes()
                try:
                    async with asyncio.timeout(_POLL_S):
                        data = await reader.read(_READ_BYTES)
                except TimeoutError:
                    continue
                if not has_replied:
                    check_first_reply(self._address, data)
                    has_replied = True
                if not data:
                    raise ConnectionResetError("the connection was closed")
                self._receive(data)
        finally:
            self._writer.close()
            self._writer = None
            core.connection_lost()
            if not isinstance(core.ended, LoginRefused):
                self._unanswered_since = self._unanswered_since or self._loop.time()

    def _receive(self, data: bytes) -> None:
        core = self._core
        for turn in core.receive(data, self._loop.time()):
            future = self._confirmations.pop(turn)
            if future.done():
                continue
            if turn.outcome is None:
                future.set_exception(
                    OutcomeUnknown(ROLLED_BACK, "outcome unknown: the world was rolled back")
                )
            else:
                future.set_result(turn.outcome)
        if self._joined.done():
            return
        if core.attached:
            self._joined.set_result(None)
        elif core.ended and core.ended.code == ErrorCode.MALFORMED and "needs TLS" in str(core.ended):
            raise WrongPort(str(core.ended))
        elif core.last_error and core.last_error.code in _REJECTIONS and not core.logged_in:
            core.ended = core.ended or LoginRefused(core.last_error.code, core.last_error.message)

    def _fail_waiters(self) -> None:
        ended = self._core.ended = self._core.ended or Disconnected(
            "closed", "this connection has been closed"
        )
        if not self._joined.done():
            self._joined.set_exception(ended)
        for future in self._confirmations.values():
            if not future.done():
                future.set_exception(OutcomeUnknown(ended.code, f"outcome unknown: {ended}"))
        self._confirmations.clear()
        self._settle_changes()

    async def _close(self) -> None:
        try:
            if self._core.attached:
                self._core.quit()
                self._flush()
                await asyncio.wait([self._running], timeout=_LOGOUT_TIMEOUT_S)
        finally:
            self._running.cancel()
            await asyncio.wait([self._running])
        if not self._running.cancelled():
            self._running.result()

    @contextlib.asynccontextmanager
    async def joined_within(self, timeout: float | None) -> AsyncIterator[Self]:
        """Enters once the player is in the world, and logs out on leaving."""
        try:
            try:
                await asyncio.wait_for(self._joined, timeout)
            except TimeoutError:
                raise TimeoutError(
                    f"not in the world after {timeout:g} s. {self.pause or ''}".strip()
                ) from None
            if self._sign_up:
                _unfinished_sign_ups.pop(self._sign_up, None)
                self._sign_up = None
            yield self
        finally:
            await self._close()
            if self._sign_up and self._core._new_token and self.may_have_logged_in:
                _unfinished_sign_ups[self._sign_up] = self._core._new_token
