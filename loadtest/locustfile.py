"""Tessera's users for locust. `tessera swarm` runs this file, and docs/load-testing.md describes it."""

import functools
import itertools
import random
import time
from typing import Any, ClassVar

from locust import User, events, task
from locust.env import Environment

from loadtest.limits import MAX_THINK
from loadtest.users import fighter, islander, plan, roles, trader
from loadtest.users.lifecycle import Lifecycle
from loadtest.users.locust_run import LocustRun, add_options
from loadtest.users.token_file import TokenFile, world_folder

LOGOUTS_PER_S = 200

_token_file_at = functools.cache(TokenFile)


class SwarmUser(User):
    abstract = True
    role: ClassVar[type[roles.AnyRole]]
    current: ClassVar[LocustRun]
    _arrivals: ClassVar[dict[str, "itertools.count[int]"]] = {}
    _lifecycle: Lifecycle | None = None

    def on_start(self) -> None:
        run, kind = self.current, self.role.KIND
        addresses = plan.parse_urls(self.host or plan.DEFAULT_URL)
        address = addresses[next(self._arrivals.setdefault(kind, itertools.count())) % len(addresses)]
        tokens = _token_file_at(world_folder(run.accounts, addresses[0]) / f"{kind}.tokens")
        # Locust starts each second's users at the same instant.
        time.sleep(random.random())
        self._lifecycle = Lifecycle(
            self.role, address, tokens, run.recorder, run.options.timeout, random.Random()
        )

    @task
    def play(self) -> None:
        assert self._lifecycle is not None
        self._pause_s = 1.0  # If the step raises.
        self._pause_s = self._lifecycle.advance() * min(self.current.options.think, MAX_THINK)

    def wait_time(self) -> float:
        return self._pause_s

    def on_stop(self) -> None:
        if self._lifecycle is not None:
            crowd = self.current.recorder.online if self.current.is_ending else 0
            self._lifecycle.stop(after_s=random.uniform(0, min(crowd / LOGOUTS_PER_S, 10)))


class Explorer(SwarmUser):
    role = roles.Explorer


class Fighter(SwarmUser):
    role = fighter.Fighter


class Trader(SwarmUser):
    role = trader.Trader


class Idler(SwarmUser):
    role = roles.Idler


class Returner(SwarmUser):
    role = roles.Returner


class Islander(SwarmUser):
    role = islander.Islander


def _start(environment: Environment, **_: object) -> None:
    SwarmUser.current = LocustRun(environment)


_hooks: Any = events
_hooks.init_command_line_parser.add_listener(add_options)
_hooks.init.add_listener(_start)
