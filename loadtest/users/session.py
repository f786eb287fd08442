"""One session of either game, whose every action is timed to its confirmation.

Most sessions read only while they wait for the server and just before they act. What arrives meanwhile
stays in the socket, which costs the server the same and spares the load a wake-up for each frame.
"""

import random
import time
from collections import Counter
from collections.abc import Callable, Container
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from clients.python_bot.session import SessionCore, Turn
from loadtest.limits import MAX_LISTED
from loadtest.users.connection import Connection, connect
from loadtest.users.stalls import RecordStall, StallTimer
from protocol.common.streams import Address
from protocol.limits import FIRST_REFUSAL
from protocol.text import escape_controls

Core = TypeVar("Core", bound=SessionCore)
T = TypeVar("T")

Record = Callable[[str, str, float | None, int, str | None], None]
"""Takes the transport, the action, its milliseconds, the bytes read since the last, and why it failed."""

_FIRST_BACKOFF_S = 0.1
_LONGEST_BACKOFF_S = 2.0


@dataclass
class Recorder:
    """Where the users of one process report."""

    record: Record
    record_stall: RecordStall
    counts: Counter[str] = field(default_factory=Counter)
    """What happened in the game. These are no requests, so they dilute no ratio or percentile."""
    online: int = 0
    releases: set[str] = field(default_factory=set)
    """Of the gateways that welcomed a user."""


class ActionFailed(Exception):
    """An action cannot be completed. Its text is the reason, with no names or numbers that vary."""


class SessionOver(Exception):
    """The failure is recorded, and the user has to log in again."""


class TimedSession(Generic[Core]):
    def __init__(
        self, core: Core, address: Address, recorder: Recorder, stall: StallTimer, timeout_s: float
    ) -> None:
        self.core = core
        self.recorder = recorder
        self.confirmed: list[Turn] = []
        """The commands that have not been counted yet."""
        self.read_at = time.monotonic()
        self._stall = stall
        self._address = address
        self._timeout_s = timeout_s
        self._connection: Connection | None = None
        self._read_bytes = 0
        self._rolled_back: set[Turn] = set()
        self._interrupted: Callable[[], object] | None = None

    def log_in(self, action: str, expected_errors: Container[str] = ()) -> bool:
        """Timed from connecting until the first snapshot. False if it met one of the expected errors."""
        started = time.monotonic()

        def finish() -> bool:
            try:
                if self._connection is None:
                    self._connect()
                self._await(lambda: self.core.attached, started)
            except (ActionFailed, OSError):
                if self.core.ended and self.core.ended.code in expected_errors:
                    self.cut()
                    return False
                raise
            self.report(action, started)
            return True

        return self._run_resumably(action, started, finish)

    def act(self, action: str, turn: Turn, ordinary: Container[int] = (), *, cut: bool = False) -> int:
        """Send a command and wait for its outcome. Any refusal but the `ordinary` ones is a failure.

        With `cut`, the connection is dropped as soon as the command is sent, and the login resumed.
        """
        started = time.monotonic()

        def finish() -> int:
            if cut:
                self._flush_and_cut()
            self._await_resuming(lambda: turn.outcome is not None or turn in self._rolled_back, started)
            if turn.outcome is None:
                raise ActionFailed("the world was rolled back")
            self.confirmed.append(turn)
            if turn.outcome < FIRST_REFUSAL:
                self.report(action, started)
                return turn.outcome
            name = getattr(turn.outcome, "name", f"code {turn.outcome}").lower()
            if turn.outcome in ordinary:
                self.recorder.counts[f"refused {action}: {name}"] += 1
            self.report(action, started, None if turn.outcome in ordinary else f"refused: {name}")
            return turn.outcome

        return self._run_resumably(action, started, finish)

    def expect(self, action: str, condition: Callable[[], object], started: float) -> None:
        """Time something that the server owes, such as a resumed session or the end of a turn."""

        def finish() -> None:
            self._await_resuming(condition, started)
            self.report(action, started)

        self._run_resumably(action, started, finish)

    def catch_up(self, wait_s: float = 0.0) -> None:
        """Take in all that has arrived, or else arrives in that time, and send a keepalive if one is due."""
        try:
            try:
                self._read(wait_s)
                while self._connection is not None and self._connection.may_hold_more:
                    self._read(0)
                if self.core.is_silent(time.monotonic()):
                    raise TimeoutError("the server has stopped sending keepalives")
                self._flush()
            except OSError as error:
                self._note_drop(error)
        except ActionFailed as failure:
            raise self._give_up("connection", None, failure) from None
        if not self._can_play():
            self.expect("pause" if self.core.attached else "resume", self._can_play, time.monotonic())

    def finish_action(self) -> None:
        """Go on waiting for the action that the end of the run interrupted, so that it counts too."""
        if self._interrupted is not None:
            self._interrupted()

    def log_out(self) -> None:
        """Timed until the server has saved it."""
        if not self.core.logged_in or self.core.ended:
            return
        started = time.monotonic()
        self.core.quit()

        def finish() -> None:
            try:
                self._await(lambda: False, started)
            except (ActionFailed, OSError):
                if not self.core.ended or self.core.ended.code != "closed":
                    raise
            self.cut()
            self.report("log out", started)

        self._run_resumably("log out", started, finish)

    def cut(self) -> None:
        """Drop the connection without logging out."""
        if self._connection is not None:
            self._connection.close()
            self._connection = None
        self.core.connection_lost()

    def report(self, action: str, started: float | None, failure: str | None = None) -> None:
        elapsed_ms = None if started is None else (time.monotonic() - started) * 1000
        self.recorder.record(self._address.scheme, action, elapsed_ms, self._read_bytes, failure)
        self._read_bytes = 0

    def _can_play(self) -> bool:
        return self.core.attached and self.core.pause is None

    def _run_resumably(self, action: str, started: float, finish: Callable[[], T]) -> T:
        """Locust stops a user with an exception that is no Exception, which leaves `finish` for later."""
        self._interrupted = lambda: self._run_resumably(action, started, finish)
        self._stall.start(self._address.scheme, action, started)
        try:
            result = finish()
        except Exception as error:
            self._interrupted = None
            if isinstance(error, ActionFailed | OSError):
                raise self._give_up(action, started, error) from None
            self._stall.stop()
            raise
        self._interrupted = None
        self._stall.stop()
        return result

    def _flush_and_cut(self) -> None:
        try:
            self._flush()
        except OSError as error:
            self._note_drop(error)
        self.cut()

    def _connect(self) -> None:
        self._connection = connect(self._address, self._timeout_s)
        self.core.last_error = None
        self.core.connection_made(time.monotonic())

    def _await(self, condition: Callable[[], object], started: float) -> None:
        while not condition():
            # Before the snapshot, a pause may be only the queue of logins.
            self._stall.was_paused |= self.core.attached and self.core.pause is not None
            self._flush()
            self._read(self._time_left(started))

    def _await_resuming(self, condition: Callable[[], object], started: float) -> None:
        backoff_s = _FIRST_BACKOFF_S
        while True:
            try:
                if self._connection is None:
                    self._connect()
                return self._await(condition, started)
            except OSError as error:
                self._note_drop(error)
            time.sleep(min(backoff_s * random.uniform(0.5, 1), self._time_left(started)))
            backoff_s = min(2 * backoff_s, _LONGEST_BACKOFF_S)

    def _time_left(self, started: float) -> float:
        left_s = started + self._timeout_s - time.monotonic()
        if left_s <= 0:
            cause = ", after being told to wait" if self.core.pause else ""
            raise ActionFailed(f"no answer in {self._timeout_s:g} s{cause}")
        return left_s

    def _flush(self) -> None:
        if self._connection is not None and (data := self.core.data_to_send(time.monotonic())):
            self._connection.send(data)

    def _read(self, wait_s: float) -> None:
        self.read_at = time.monotonic()
        if self._connection is None or not (data := self._connection.receive(wait_s)):
            return
        core, confirmed = self.core, self.core.last_confirmed
        self._read_bytes += len(data)
        self._rolled_back.update(
            each for each in core.receive(data, time.monotonic()) if each.outcome is None
        )
        if core.logged_in and len(self.recorder.releases) < MAX_LISTED:
            self.recorder.releases.add(core.server_release)
        if core.ended is not None:
            raise ActionFailed(f"{core.ended.code}: {core.ended}")
        if core.last_error is not None:
            raise ConnectionAbortedError(f"{core.last_error.code}: {core.last_error.message}")
        if core.last_confirmed < confirmed:
            raise ActionFailed("the world was rolled back")

    def _note_drop(self, error: OSError) -> None:
        self.report("connection", None, describe(error))
        self.cut()

    def _give_up(self, action: str, started: float | None, error: Exception) -> SessionOver:
        """The stall goes on until the user is back."""
        self._stall.start(self._address.scheme, action, started or time.monotonic())
        self.report(action, started, describe(error))
        self.cut()
        return SessionOver()


def describe(error: Exception) -> str:
    """As plain text: the server's words reach terminals and pages."""
    text = getattr(error, "strerror", None) or str(error) or type(error).__name__
    return escape_controls(text[:200]).replace("<", " ").replace(">", " ")
