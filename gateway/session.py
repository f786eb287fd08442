"""One client's connection, from its HELLO to its end: log in, find the shard, attach, and do it again."""

import base64
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeVar

from gateway import countdown, errors
from gateway.auth.flows import AuthFlow
from gateway.containment import call_contained, contained
from gateway.context import GatewayContext
from gateway.hold_ups import HoldUp, Reason
from gateway.links import ShardLink
from gateway.outage import Outage
from protocol.link import Detached
from protocol.name_rule import accept_name
from protocol.packing import ProtocolError, frame
from protocol.session import (
    TOKEN_BYTES,
    AccountReply,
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
from store.accounts.door import Door
from store.accounts.logins import Destination, Located, LocationQuery, Login, Quota, StoredPassword
from store.client.requests import Request
from store.errors import Refused, Unavailable

T = TypeVar("T")

HOLDER_BYTES = 12
FIRST_RETRY_MS = 50
MAX_RETRY_MS = 600
# A zone finds an owner within a few ticks. A client that waits longer than this is told why.
QUIET_RETRY_MS = 400
# A newcomer can move on this often before an attachment catches up with them.
QUIET_MISSES = 4

OPEN_DOOR = Door()
RUNNING = Status(paused=False)
NO_STORE = Status(True, "The world is paused until its store is back. Nothing is lost.")
NO_SHARD = Status(True, "The world is paused until a shard takes over. Nothing is lost.")
NOT_FOUND = Status(True, "No shard can reach your player yet. If this lasts, 'tessera audit' will say why.")


@dataclass(slots=True, eq=False, repr=False)
class Session:
    _context: GatewayContext
    _slot: int
    _quota: Quota | None
    # Its login
    _game: str = ""
    _holder: str = ""
    _queued_login: tuple[Hello, StoredPassword | None] | None = None
    _auth_flow: AuthFlow | None = None
    _login: Login | None = None
    # Its attachment
    _link: ShardLink | None = None
    _route: int = 0
    _strict: bool = False
    _locating: bool = False
    _misses: int = 0
    _retry_ms: int = FIRST_RETRY_MS
    _outage: Outage | None = None
    _lost_shard: str = ""
    _epochs: tuple[str, ...] = ()
    # Its client
    _catalog: bytes = b""
    _status: Status = RUNNING
    _behind: bool = False
    _countdown: countdown.Stage | None = None
    _quitting: bool = False
    _parting_error: Error | None = None
    _ended: bool = False

    @property
    def account(self) -> int | None:
        return self._login.account if self._login else None

    @property
    def is_paused(self) -> bool:
        """For want of a shard or the store, not of a place in the queue."""
        return self._status.paused and self._status.place is None

    @property
    def hold_up(self) -> HoldUp:
        """What it waits for, while it is not attached."""
        if self._link is not None:
            return self._link.hold_up or HoldUp(Reason.ATTACHING, self._link.target.shard_id)
        if self._status is NO_STORE:
            return HoldUp(Reason.REDIS)
        if self._login is None and self._status is not NO_SHARD:
            return HoldUp(Reason.QUEUE)
        if self._lost_shard:
            return HoldUp(Reason.LINK, self._lost_shard)
        return HoldUp(Reason.ATTACHING if self._misses else Reason.NO_SHARD)

    # What the client does

    @contained
    def handle_hello(self, payload: bytes) -> None:
        if self._ended:
            return
        try:
            hello = Hello.decode(payload)
        except ProtocolError as error:
            code = ErrorCode.BAD_VERSION if isinstance(error, VersionError) else ErrorCode.MALFORMED
            self.refuse(Error(code, str(error)))
            return
        if hello.probe:
            self._context.add_probe(self._slot)
            return
        self._context.hold_ups.begin(self)
        if hello.sign_out is not None:
            request = logins.sign_out(hello.sign_out, self._context.clock.unix_s())
            self._call(request, lambda _: self._close(frame(ServerFrame.BYE)))
        elif hello.game not in self._context.games:
            self.refuse(errors.FOR_REFUSAL["unknown_game"])
        elif hello.name is None:
            self._queue(hello)
        elif (name := accept_name(hello.name)) is None:
            self.refuse(errors.BAD_NAME)
        elif hello.password is None:
            self._queue(replace(hello, name=name))
        else:
            # Checked before it queues, so that a burst of passwords holds up no login by token.
            returning = replace(hello, name=None, password=None)
            self._auth_flow = AuthFlow(self._context, self.refuse, lambda: self.send_status(NO_STORE))
            self._auth_flow.authenticate(
                name, hello.password, self._quota, lambda proven: self._queue(returning, proven)
            )

    @contained
    def handle_account_request(self, payload: bytes) -> None:
        try:
            request = AccountRequest.decode(payload)
        except ProtocolError as error:
            self.refuse(Error(ErrorCode.MALFORMED, str(error)))
            return

        def reply(error: Error | None) -> None:
            code, message = (error.code, error.message) if error else (AccountReply.DONE, "")
            self._send(AccountReply(request.number, code, message).encode())

        def finish(error: Error | None) -> None:
            self._auth_flow = None
            reply(error)

        if self._login is None:
            self.refuse(errors.ACCOUNT_TOO_SOON)
        elif self._auth_flow is not None:
            reply(errors.ONE_AT_A_TIME)
        elif not self._ended:
            # The shard announces a pause of the store, and also its end.
            self._auth_flow = AuthFlow(self._context, finish, lambda: None)
            self._auth_flow.serve(request, self._login, finish)

    @contained
    def quit(self) -> None:
        self._quitting = True
        if self._link is None:
            self._finish_quitting()
        else:
            self._link.log_out(self._route)

    @contained
    def fell_behind(self) -> None:
        self._behind = True
        self._context.metrics.fell_behind.inc()
        self._leave_shard()
        self._context.hold_ups.end(self)  # Its own line is what holds it up.

    @contained
    def caught_up(self) -> None:
        self._behind = False
        self._locate()

    @contained
    def disconnected(self) -> None:
        self._ended = True
        self._leave_shard()
        self._context.logins.leave(self)
        self._context.hold_ups.end(self)
        if self._auth_flow is not None:
            self._auth_flow.abandon()

    def refuse(self, error: Error) -> None:
        if not self._ended:
            self._context.metrics.errors.labels(error.code).inc()
            self._close(error.encode())

    def fail(self) -> None:
        self.refuse(errors.SERVER_FAULT)

    # What the gateway does

    @contained
    def admit(self) -> None:
        if self._queued_login is not None:
            self._log_in(*self._queued_login)
            self._queued_login = None

    @contained
    def check_login(self, if_good: Callable[[], object] = lambda: None) -> None:
        """Close the connection if the store says that its login has ended."""
        if self._login and not self._ended:
            request = self._locating_request(LocationQuery(self._login, self._holder, only_check=True))
            self._call(request, lambda found: self._is_refused(found[0]) or if_good(), is_quiet=True)

    @contained
    def door_changed(self, door: Door, now_s: int) -> None:
        if door.is_closed(now_s):
            self.check_login(lambda: self._count_down(door, now_s))
        elif self._login:
            self._count_down(door, now_s)

    @contained
    def locate_alone(self, query: LocationQuery) -> None:
        if not self._ended:
            self._call(self._locating_request(query), lambda found: self.located(found[0]))

    @contained
    def located(self, result: Located) -> None:
        self._locating = False
        if self._ended or self._is_refused(result):
            return
        if not isinstance(result, Destination):
            self.locate_later()
        elif self._login and not self._behind:
            if result.shard.epoch not in self._epochs:
                self._epochs = (*self._epochs[-1:], result.shard.epoch)
            self._link = self._context.link_to(result)
            self._route = self._context.relay.add_route(self._slot, self._link.number)
            self._link.attach(self, self._route, self._login.account, result.attachment, self._strict)

    # What the shard does

    @contained
    def attached(self, catalog: bytes) -> None:
        self._context.logins.leave(self)
        self._context.hold_ups.end(self)
        self._retry_ms = FIRST_RETRY_MS
        self._misses, self._lost_shard = 0, ""
        if self._outage is not None:
            self._outage.end()
            self._outage = None
        if catalog != self._catalog:
            self._catalog = catalog
            self._send(catalog)
        self.send_status(RUNNING)

    @contained
    def detached(self, reason: int) -> None:
        self._forget_route()
        # A new epoch may have set the numbers back while the client's commands were on their way.
        is_stale = reason == Detached.OUT_OF_WINDOW and len(self._epochs) > 1
        if reason in errors.FOR_DETACHMENT and not is_stale:
            self.refuse(errors.FOR_DETACHMENT[reason])
        elif reason == Detached.LOGGED_OUT:
            self._finish_quitting()
        else:
            # Also when replaced: only the store knows whether it was by a newer login.
            self._misses += 1
            if self._misses > QUIET_MISSES:
                self.send_status(NOT_FOUND)
            self._locate()

    @contained
    def link_lost(self, outage: Outage) -> None:
        self._lost_shard = self._link.target.shard_id if self._link else ""
        self._forget_route()
        self._context.hold_ups.begin(self)
        self._outage = self._outage or outage
        self.send_status(NO_SHARD)

    @contained
    def send_status(self, status: Status) -> None:
        if status.paused != self._status.paused or status.place != self._status.place:
            self._status = status
            self._send(status.encode())

    # Steps

    def _queue(self, hello: Hello, proven: StoredPassword | None = None) -> None:
        self._auth_flow = None
        self._queued_login = hello, proven
        self._context.logins.join(self, is_resuming=hello.login is not None)

    def _log_in(self, hello: Hello, proven: StoredPassword | None) -> None:
        context = self._context
        token = hello.new_token or hello.token
        if token is None:
            token = base64.urlsafe_b64encode(context.random_bytes(TOKEN_BYTES)).decode()
        self._game = hello.game
        self._holder = context.random_bytes(HOLDER_BYTES).hex()
        self._strict = (hello.delivery or context.delivery) == "strict"
        started_ms = context.clock.now_ms()

        def welcome(login: Login) -> None:
            context.metrics.commit.observe((context.clock.now_ms() - started_ms) / 1000)
            context.metrics.logins.inc()
            if hello.name is not None:
                context.limits.note_signup(self._quota)
            # Or each session would hold a copy of the messages.
            self._login = replace(login, door=OPEN_DOOR)
            motd = login.door.motd if hello.login is None else ""
            reply = Welcome(
                login.account, login.name, login.number, token, login.is_guest, context.release, motd
            )
            self._send(reply.encode())
            self._count_down(login.door, context.clock.unix_s())
            self._locate()

        request = logins.log_in(
            self._game,
            token,
            self._holder,
            now_s=context.clock.unix_s(),
            new_name=hello.name,
            tag=hello.tag,
            proven=proven,
            resume=hello.login,
            quota=self._quota,
        )
        self._call(request, welcome)

    @contained
    def _locate(self) -> None:
        if self._quitting:
            self._finish_quitting()
        elif self._login and not (self._ended or self._behind or self._locating or self._link):
            self._locating = True
            self._context.hold_ups.begin(self)
            self._context.locator.locate(
                self, self._game, LocationQuery(self._login, self._holder, self._misses)
            )

    @contained
    def locate_later(self) -> None:
        if self._retry_ms > QUIET_RETRY_MS:
            self.send_status(NO_SHARD)
        self._context.clock.after(self._retry_ms, self._locate)
        self._retry_ms = min(2 * self._retry_ms, MAX_RETRY_MS)

    def _locating_request(self, query: LocationQuery) -> Request[list[Located]]:
        return logins.locate(self._game, [query], self._context.clock.unix_s())

    def _is_refused(self, result: Located) -> bool:
        if not isinstance(result, Refused):
            return False
        error = errors.for_refusal(result)
        if error.code != ErrorCode.DOOR_CLOSED:
            self.refuse(error)
        elif not self._quitting:
            # As if the player had asked, so that they do not stand in the world unattended.
            self._parting_error = error
            self.quit()
        return True

    def _finish_quitting(self) -> None:
        if self._parting_error is None:
            self._close(frame(ServerFrame.BYE))
        else:
            self.refuse(self._parting_error)

    def _count_down(self, door: Door, now_s: int) -> None:
        if (stage := countdown.stage_of(door, now_s)) != self._countdown:
            self._countdown = stage
            self._send(countdown.news_of(door, now_s).encode())

    def _call(self, request: Request[T], callback: Callable[[T], object], *, is_quiet: bool = False) -> None:
        def on_result(result: T | Refused) -> None:
            if self._ended:
                return
            if not isinstance(result, Refused):
                callback(result)
            elif result.reason == "not_started":
                self.send_status(NO_SHARD)
                self._context.clock.after(MAX_RETRY_MS, lambda: self._call(request, callback))
            else:
                self._context.limits.note_refusal(result, self._quota)
                self.refuse(errors.for_refusal(result))

        def should_retry(_: Unavailable) -> bool:
            if not is_quiet:
                self.send_status(NO_STORE)
            return not self._ended

        call_contained(self, self._context.store, request, on_result, should_retry)

    def _forget_route(self) -> None:
        self._link = None
        self._context.relay.remove_route(self._slot)

    def _leave_shard(self) -> None:
        if self._link is not None:
            self._link.detach(self._route)
            self._forget_route()

    def _send(self, data: bytes) -> None:
        # Once ended, the slot may be another client's.
        if not self._ended:
            self._context.relay.send(self._slot, data)

    def _close(self, last_frame: bytes) -> None:
        if not self._ended:
            self._context.relay.close(self._slot, last_frame)
            self.disconnected()
