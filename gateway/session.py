"""One client's connection, from its HELLO to its end: log in, find the shard, attach, and do it again."""

import base64
import re
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from gateway import errors
from gateway.auth.flows import AuthFlow
from gateway.auth.names import accept_name
from gateway.containment import ask_for, contained
from gateway.context import GatewayContext
from gateway.links import ShardLink
from protocol.link import Detached
from protocol.packing import ProtocolError, frame
from protocol.session import (
    TOKEN_BYTES,
    AccountAnswer,
    AccountRequest,
    Error,
    ErrorCode,
    Hello,
    ServerFrame,
    Status,
    VersionError,
    Welcome,
)
from store.accounts import logins
from store.accounts.logins import Destination, Login, StoredPassword
from store.client.requests import Request
from store.errors import Refused, Unavailable

T = TypeVar("T")

HOLDER_BYTES = 12
FIRST_RETRY_MS = 50
LONGEST_RETRY_MS = 600
# A zone finds an owner within a few ticks. A client that waits longer than this is told why.
QUIET_RETRY_MS = 400
# A newcomer can move on this often before an attachment catches up with them.
QUIET_MISSES = 4

RUNNING = Status(paused=False)
NO_STORE = Status(True, "The world is paused until its store is back. Nothing is lost.")
NO_SHARD = Status(True, "The world is paused until a shard takes over. Nothing is lost.")
NOT_FOUND = Status(True, "No shard can reach your player yet. If this lasts, 'tessera audit' will say why.")

_GAME_NAME = re.compile(r"[a-z]{1,32}")


class Session:
    __slots__ = (
        "_application",
        "_around",
        "_behind",
        "_catalog",
        "_ended",
        "_epochs",
        "_errand",
        "_following",
        "_game",
        "_holder",
        "_link",
        "_login",
        "_misses",
        "_quitting",
        "_quota",
        "_retry_ms",
        "_route",
        "_slot",
        "_status",
        "_strict",
    )

    def __init__(self, around: GatewayContext, slot: int, address: str | None) -> None:
        self._around = around
        self._slot = slot
        self._quota = around.limits.quota_of(address)
        self._game = self._holder = ""
        self._application: tuple[Hello, StoredPassword | None] | None = None
        self._errand: AuthFlow | None = None
        self._login: Login | None = None
        self._route = self._misses = 0
        self._strict = self._behind = self._following = self._quitting = self._ended = False
        self._link: ShardLink | None = None
        self._catalog = b""
        self._epochs: tuple[str, ...] = ()
        self._status = RUNNING
        self._retry_ms = FIRST_RETRY_MS

    @property
    def account(self) -> int | None:
        return self._login.account if self._login else None

    @property
    def is_paused(self) -> bool:
        """For want of a shard or the store, not of a place in the queue."""
        return self._status.paused and self._status.place is None

    # What the client does

    @contained
    def greet(self, payload: bytes) -> None:
        if self._ended:
            return
        try:
            hello = Hello.decode(payload)
        except ProtocolError as error:
            code = ErrorCode.BAD_VERSION if isinstance(error, VersionError) else ErrorCode.MALFORMED
            self.refuse(Error(code, str(error)))
            return
        if not _GAME_NAME.fullmatch(hello.game):
            self.refuse(errors.FOR_REFUSAL["unknown_game"])
        elif hello.sign_out is not None:
            request = logins.sign_out(hello.sign_out, self._around.clock.unix_s())
            self._ask(request, lambda _: self._close(frame(ServerFrame.BYE)))
        elif hello.name is None:
            self._queue(hello)
        elif (name := accept_name(hello.name)) is None:
            self.refuse(errors.BAD_NAME)
        elif hello.password is None:
            self._queue(replace(hello, name=name))
        else:
            # Checked before it queues, so that a burst of passwords holds up no login by token.
            returning = replace(hello, name=None, password=None)
            self._errand = AuthFlow(self._around, self.refuse, lambda: self.tell(NO_STORE))
            self._errand.prove(
                name, hello.password, self._quota, lambda proven: self._queue(returning, proven)
            )

    @contained
    def manage_account(self, payload: bytes) -> None:
        try:
            request = AccountRequest.decode(payload)
        except ProtocolError as error:
            self.refuse(Error(ErrorCode.MALFORMED, str(error)))
            return

        def answer(error: Error | None) -> None:
            code, message = (error.code, error.message) if error else (AccountAnswer.DONE, "")
            self._send(AccountAnswer(request.number, code, message).encode())

        def finish(error: Error | None) -> None:
            self._errand = None
            answer(error)

        if self._login is None:
            self.refuse(errors.ACCOUNT_TOO_SOON)
        elif self._errand is not None:
            answer(errors.ONE_AT_A_TIME)
        elif not self._ended:
            # The shard announces a pause of the store, and also its end.
            self._errand = AuthFlow(self._around, finish, lambda: None)
            self._errand.serve(request, self._login, finish)

    @contained
    def quit(self) -> None:
        self._quitting = True
        if self._link is None:
            self._close(frame(ServerFrame.BYE))
        else:
            self._link.ask_to_log_out(self._route)

    @contained
    def fell_behind(self) -> None:
        self._behind = True
        self._around.metrics.fell_behind.inc()
        self._leave_shard()

    @contained
    def caught_up(self) -> None:
        self._behind = False
        self._follow()

    @contained
    def gone(self) -> None:
        self._ended = True
        self._leave_shard()
        self._around.logins.leave(self)
        if self._errand is not None:
            self._errand.abandon()

    def refuse(self, error: Error) -> None:
        if not self._ended:
            self._around.metrics.errors.labels(error.code).inc()
            self._close(error.encode())

    def fail(self) -> None:
        self.refuse(errors.SERVER_FAULT)

    # What the gateway does

    @contained
    def admit(self) -> None:
        if self._application is not None:
            self._log_in(*self._application)
            self._application = None

    @contained
    def check_login(self) -> None:
        """Close the connection if the store says that its login has ended."""
        if self._login and not self._ended:
            self._ask(
                logins.locate(self._game, self._login, self._holder, only_check=True),
                lambda _: None,
                is_quiet=True,
            )

    # What the shard does

    @contained
    def attached(self, catalog: bytes) -> None:
        self._around.logins.leave(self)
        self._retry_ms = FIRST_RETRY_MS
        self._misses = 0
        if catalog != self._catalog:
            self._catalog = catalog
            self._send(catalog)
        self.tell(RUNNING)

    @contained
    def detached(self, reason: int) -> None:
        self._forget_route()
        # A new epoch may have set the numbers back while the client's commands were on their way.
        is_excused = reason == Detached.OUT_OF_WINDOW and len(self._epochs) > 1
        if reason in errors.FOR_DETACHMENT and not is_excused:
            self.refuse(errors.FOR_DETACHMENT[reason])
        elif reason == Detached.LOGGED_OUT:
            self._close(frame(ServerFrame.BYE))
        else:
            # Also when replaced: only the store knows whether it was by a newer login.
            self._misses += 1
            if self._misses > QUIET_MISSES:
                self.tell(NOT_FOUND)
            self._follow()

    @contained
    def link_lost(self) -> None:
        self._forget_route()
        self.tell(NO_SHARD)
        self._follow_later()

    @contained
    def tell(self, status: Status) -> None:
        if status.paused != self._status.paused or status.place != self._status.place:
            self._status = status
            self._send(status.encode())

    # Steps

    def _queue(self, hello: Hello, proven: StoredPassword | None = None) -> None:
        self._errand = None
        self._application = hello, proven
        self._around.logins.join(self, is_resuming=hello.login is not None)

    def _log_in(self, hello: Hello, proven: StoredPassword | None) -> None:
        around = self._around
        token = hello.new_token or hello.token
        if token is None:
            token = base64.urlsafe_b64encode(around.random_bytes(TOKEN_BYTES)).decode()
        self._game = hello.game
        self._holder = around.random_bytes(HOLDER_BYTES).hex()
        self._strict = (hello.delivery or around.delivery) == "strict"
        started_ms = around.clock.now_ms()

        def welcome(login: Login) -> None:
            around.metrics.commit.observe((around.clock.now_ms() - started_ms) / 1000)
            around.metrics.logins.inc()
            self._login = login
            self._send(Welcome(login.account, login.name, login.number, token, login.is_guest).encode())
            self._follow()

        request = logins.log_in(
            self._game,
            token,
            self._holder,
            now_s=around.clock.unix_s(),
            new_name=hello.name,
            tag=hello.tag,
            proven=proven,
            resume=hello.login,
            quota=self._quota,
        )
        self._ask(request, welcome)

    @contained
    def _follow(self) -> None:
        if self._quitting:
            self._close(frame(ServerFrame.BYE))
        elif self._login and not (self._ended or self._behind or self._following or self._link):
            self._following = True
            self._ask(logins.locate(self._game, self._login, self._holder, misses=self._misses), self._attach)

    def _follow_later(self) -> None:
        if self._retry_ms > QUIET_RETRY_MS:
            self.tell(NO_SHARD)
        self._around.clock.after(self._retry_ms, self._follow)
        self._retry_ms = min(2 * self._retry_ms, LONGEST_RETRY_MS)

    def _attach(self, destination: Destination | None) -> None:
        self._following = False
        if destination is None:
            self._follow_later()
        elif self._login and not self._behind:
            if destination.shard.epoch not in self._epochs:
                self._epochs = (*self._epochs[-1:], destination.shard.epoch)
            self._link = self._around.link_to(destination)
            self._route = self._around.relay.add_route(self._slot, self._link.number)
            self._link.attach(self, self._route, self._login.account, destination.attachment, self._strict)

    def _ask(self, request: Request[T], then: Callable[[T], None], *, is_quiet: bool = False) -> None:
        def on_result(answer: T | Refused) -> None:
            if self._ended:
                return
            if not isinstance(answer, Refused):
                then(answer)
            elif answer.reason == "not_started":
                self.tell(NO_SHARD)
                self._around.clock.after(LONGEST_RETRY_MS, lambda: self._ask(request, then))
            else:
                self.refuse(errors.for_refusal(answer))

        def should_retry(_: Unavailable) -> bool:
            if not is_quiet:
                self.tell(NO_STORE)
            return not self._ended

        ask_for(self, self._around.store, request, on_result, should_retry)

    def _forget_route(self) -> None:
        self._link = None
        self._around.relay.remove_route(self._slot)

    def _leave_shard(self) -> None:
        if self._link is not None:
            self._link.detach(self._route)
            self._forget_route()

    def _send(self, data: bytes) -> None:
        # Once ended, the slot may be another client's.
        if not self._ended:
            self._around.relay.send(self._slot, data)

    def _close(self, last_frame: bytes) -> None:
        if not self._ended:
            self._around.relay.close(self._slot, last_frame)
            self.gone()
