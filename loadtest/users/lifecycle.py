"""One user's lifecycle: it takes an account, logs in, plays, logs in again if it must, and leaves."""

import contextlib
import random
import time
from dataclasses import dataclass
from typing import Any

from loadtest.users.roles import CHOICE, AnyRole, Pause, name_prefix
from loadtest.users.session import Recorder, SessionOver, TimedSession
from loadtest.users.stalls import StallTimer
from loadtest.users.token_file import TokenFile
from protocol.common.streams import Address
from protocol.session import ErrorCode

TAG = "swarm"
_STALE = (ErrorCode.BAD_TOKEN, ErrorCode.DELETED)
# No two of these can pass for each other.
_NAME_LETTERS = "abcdefghjkpqstuxyz23456789"
_SHORTEST_RETRY_S, _LONGEST_RETRY_S = 0.25, 10.0


@dataclass(eq=False)
class Lifecycle:
    _kind: type[AnyRole]
    _address: Address
    _tokens: TokenFile
    _recorder: Recorder
    _timeout_s: float
    _rng: random.Random
    _label: str = ""
    """For the accounts' names, if the role has no kind."""

    def __post_init__(self) -> None:
        self._line = self._tokens.claim()
        self._token = self._tokens.read(self._line)
        self._has_played = False
        self._confirmed = 0
        self._session: TimedSession[Any] | None = None
        self._stall = StallTimer(self._recorder.record_stall)
        self.role: AnyRole | None = None
        """None unless it is logged in."""

    @property
    def is_stalled(self) -> bool:
        return self._stall.elapsed_s > 0

    def advance(self) -> float:
        """Take one step, and return how many seconds to think before the next."""
        try:
            pause = self._play(self.role) if self.role else self._enter()
        except SessionOver:
            self.forget_session()
            return 0.0
        return self._rng.uniform(*pause)

    def stop(self, after_s: float = 0.0) -> None:
        """The delay lets a crowd leave by degrees."""
        try:
            with contextlib.suppress(SessionOver):
                if self._session is not None:
                    self._session.finish_action()
                    time.sleep(after_s)
                    self._leave()
        finally:
            self._stall.stop()
            self.forget_session()
            self._tokens.release(self._line)

    def _enter(self) -> Pause:
        self.forget_session()
        if self.is_stalled:
            # This delay counts as part of the stall, so it stays small beside it.
            delay_s = min(max(self._stall.elapsed_s / 4, _SHORTEST_RETRY_S), _LONGEST_RETRY_S)
            time.sleep(delay_s * self._rng.uniform(0.5, 1))
        name = name_prefix(self._kind.KIND or self._label) + "".join(self._rng.choices(_NAME_LETTERS, k=9))
        core = self._kind.CORE(token=self._token) if self._token else self._kind.CORE(name=name, tag=TAG)
        self._session = session = TimedSession(
            core, self._address, self._recorder, self._stall, self._timeout_s
        )
        # A purge or a new world makes a saved token useless. One that has worked in this run must go on.
        expected = _STALE if self._token and not self._has_played else ()
        if not session.log_in("log in" if self._token else "sign up", expected):
            self._recorder.counts["stale tokens"] += 1
            self._token = None
            return self._enter()
        if core.last_confirmed < self._confirmed:
            session.report("connection", None, "confirmed commands were lost between two logins")
        if not self._has_played:
            self._recorder.counts["reused accounts" if self._token else "new accounts"] += 1
        self._has_played = True
        self._keep_token()
        self.role = self._kind(session, self._rng)
        self._recorder.online += 1
        return CHOICE

    def _play(self, role: AnyRole) -> Pause:
        role.session.catch_up()
        role.count_events()
        role.forget_events()
        pause = role.step()
        if role.wants_to_leave:
            self._leave()
            self.forget_session()
        return pause

    def _leave(self) -> None:
        if (session := self._session) is None:
            return
        if self.role is not None and not session.core.ended:
            session.catch_up()
            self.role.before_logout()
        session.log_out()

    def _keep_token(self) -> None:
        if self._session and (token := self._session.core.token) and token != self._token:
            self._token = token
            self._tokens.write(self._line, token)

    def forget_session(self) -> None:
        if self._session is not None:
            # An account exists from its welcome on, even if no snapshot followed.
            self._keep_token()
            self._session.cut()
            core = self._session.core
            if self.role is not None:
                self.role.count_events()
                self._confirmed = core.last_confirmed
                self._recorder.online -= 1
            elif core.ended and core.ended.code in _STALE:
                self._token, self._confirmed = None, 0
        self._session = self.role = None
