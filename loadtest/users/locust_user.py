"""A locust user with an account and a session, of either game."""

import contextlib
import functools
import inspect
import itertools
import random
import re
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterator
from typing import TYPE_CHECKING, ClassVar, Generic

import gevent
import gevent.lock
from locust import User
from locust.exception import RescheduleTask, StopUser

from clients.python_bot.session import Turn
from loadtest.limits import MAX_THINK
from loadtest.users import plan
from loadtest.users.lifecycle import Lifecycle
from loadtest.users.roles import STEP, Role
from loadtest.users.session import Core, SessionOver
from loadtest.users.token_file import TokenFile, world_folder

if TYPE_CHECKING:
    from loadtest.users.locust_run import LocustRun

LOGOUTS_PER_S = 200
LONGEST_LOGOUT_DELAY_S = 10
# Twice this is well within the time for which a gateway keeps a silent client.
KEEPALIVE_S = 10.0
# A condition may depend on other users of the process, of which no frame tells.
POLL_S = 0.25
# So many of each class read while they think, to time a pause that no action meets. Each frame wakes them.
MAX_LISTENERS = 3
# What an account's name has room for.
LABEL_CHARACTERS = 8

_token_file_at = functools.cache(TokenFile)
_arrivals: defaultdict[str, Iterator[int]] = defaultdict(itertools.count)
_listeners: Counter[type] = Counter()


class SessionFailed(RescheduleTask):
    """It ends the task. The failure is recorded, and the user has logged in again."""


class GameUser(User, Generic[Core]):
    """It is logged in before `on_start`, and out after `on_stop`."""

    abstract = True
    _ROLE: ClassVar[type[Role[Core]]]
    _run: ClassVar["LocustRun"]

    @property
    def core(self) -> Core:
        """The SDK's client. Its view changes only while the user waits or sleeps."""
        if self._has_slept and self._holder is not gevent.getcurrent():
            with self._playing() as role:
                role.session.catch_up()
        return self._log_in().core

    def act(self, name: str, turn: Turn, allow: Container[int] = ()) -> int:
        """Send a command, time it until it is confirmed, and return its outcome.

        A refusal is a failure, unless it is in `allow`.
        """
        if not isinstance(turn, Turn):
            raise TypeError("act takes a name and a command, as in self.act('wait', self.core.wait())")
        with self._playing() as role:
            return role.session.act(str(name), turn, allow)

    def expect(self, name: str, condition: Callable[[], object]) -> None:
        """Time something that the server owes, until the condition holds."""
        with self._playing() as role:
            role.session.expect(str(name), condition, time.monotonic())

    def wait_until(self, condition: Callable[[], object], seconds: float) -> bool:
        """Wait for another player or a deadline, which is no stall. False if the time runs out."""
        return self._listen(condition, seconds, POLL_S)

    def count(self, name: str, amount: int = 1) -> None:
        """Add to a play count."""
        self._run.recorder.counts[name.lower()] += amount

    def wait_time(self) -> float:
        return random.uniform(*STEP)

    def run(self) -> None:  # type: ignore[misc]
        """In place of `on_start` and `on_stop`, which a tester overrides without calling `super`."""
        with self._reporting_errors():
            self._prepare()
            keepalive = gevent.spawn(self._keep_alive)
            try:
                with contextlib.suppress(gevent.GreenletExit, StopUser, SessionFailed):
                    # Locust starts each second's users at the same instant.
                    time.sleep(random.random())
                    self._log_in()
                    super().run()  # type: ignore[no-untyped-call]
            finally:
                # Locust stops a user again at each step of a ramp down, which would lose its last action.
                leaving = gevent.spawn(self._leave, keepalive)
                while not leaving.ready():
                    with contextlib.suppress(gevent.GreenletExit):
                        leaving.join()

    def _prepare(self) -> None:
        if any(map(inspect.iscoroutinefunction, [*self.tasks, self.on_start, self.on_stop])):
            raise TypeError(
                "locust never runs an async def: make it a plain def, in which act waits by itself"
            )
        run, kind = self._run, type(self).__name__.lower()
        addresses = plan.parse_urls(self.environment.host or plan.DEFAULT_URL)
        address = addresses[next(_arrivals[kind]) % len(addresses)]
        tokens = _token_file_at(world_folder(run.accounts, addresses[0]) / f"{kind}.tokens")
        label = re.sub("[^a-z]", "", kind)[:LABEL_CHARACTERS] or "user"
        self._lifecycle = Lifecycle(
            self._ROLE, address, tokens, run.recorder, run.options.timeout, random.Random(), label
        )
        self._lock = gevent.lock.RLock()
        self._holder: object = None
        self._has_slept = True
        self.wait_time = functools.partial(self._think, self.wait_time)  # type: ignore[method-assign]

    def _think(self, wait_time: Callable[[], float]) -> float:
        """Returns what is left for locust to sleep."""
        seconds: float = wait_time() * min(self._run.options.think, MAX_THINK)
        if self._lifecycle.role is None or _listeners[type(self)] >= MAX_LISTENERS:
            return seconds
        _listeners[type(self)] += 1
        try:
            with contextlib.suppress(SessionFailed):
                self._listen(lambda: False, seconds, KEEPALIVE_S)
        finally:
            _listeners[type(self)] -= 1
        return 0.0

    def _listen(self, condition: Callable[[], object], seconds: float, poll_s: float) -> bool:
        deadline = time.monotonic() + seconds
        with self._playing() as role:
            role.session.catch_up()
            while not condition():
                if (left_s := deadline - time.monotonic()) <= 0:
                    return False
                role.count_events()
                role.session.catch_up(min(left_s, poll_s))
        return True

    @contextlib.contextmanager
    def _reporting_errors(self) -> Iterator[None]:
        """Locust reports only those of `on_start` and of tasks."""
        try:
            yield
        except Exception as error:
            self._run.note_error(self, error)
            raise

    @contextlib.contextmanager
    def _holding_session(self) -> Iterator[None]:
        with self._lock:
            holder, self._holder = self._holder, gevent.getcurrent()
            try:
                yield
            finally:
                self._holder = holder

    @contextlib.contextmanager
    def _playing(self) -> Iterator[Role[Core]]:
        with self._holding_session():
            role = self._log_in()
            try:
                role.session.finish_action()
                yield role
                role.count_events()
            except SessionOver:
                self._lifecycle.forget_session()
            # At once, so that no think time becomes part of the stall.
            if self._lifecycle.is_stalled:
                self._log_in()
                raise SessionFailed("the session failed")
        if self._has_slept:
            self._has_slept = False
            gevent.get_hub().loop.run_callback(setattr, self, "_has_slept", True)

    def _log_in(self) -> Role[Core]:
        while (role := self._lifecycle.role) is None:
            if self._run.is_ending:
                raise StopUser
            with self._holding_session():
                if self._lifecycle.role is None:
                    self._lifecycle.advance()
        return role

    def _keep_alive(self) -> None:
        """For as long as the user thinks or sleeps."""
        with self._reporting_errors(), contextlib.suppress(StopUser):
            while True:
                time.sleep(KEEPALIVE_S)
                role = self._lifecycle.role
                if role and not self._holder and time.monotonic() - role.session.read_at >= KEEPALIVE_S:
                    with contextlib.suppress(SessionFailed), self._playing():
                        role.session.catch_up()

    def _leave(self, keepalive: gevent.Greenlet) -> None:
        keepalive.kill()
        crowd = self._run.recorder.online if self._run.is_ending else 0
        with self._reporting_errors(), self._holding_session():
            self._lifecycle.stop(random.uniform(0, min(crowd / LOGOUTS_PER_S, LONGEST_LOGOUT_DELAY_S)))
