"""The base users for a locustfile of your own. docs/load-testing.md describes them.

Importing this gives the run Tessera's flags, shapes, verdict and report.
"""

from typing import Any

from locust import events

from clients.python_bot import ClientCore
from clients.python_bot.isles import IslesCore
from loadtest.users.islander import IslesRole
from loadtest.users.locust_options import add_options
from loadtest.users.locust_run import LocustRun
from loadtest.users.locust_user import GameUser
from loadtest.users.roles import GreedRole

__all__ = ["GreedUser", "IslesUser"]


class GreedUser(GameUser[ClientCore]):
    """Plays GREED. Its `core` is a `ClientCore`."""

    abstract = True
    _ROLE = GreedRole


class IslesUser(GameUser[IslesCore]):
    """Plays Isles of Drought. Its `core` is an `IslesCore`."""

    abstract = True
    _ROLE = IslesRole


def _start(environment: Any, **_: object) -> None:
    GameUser._run = LocustRun(environment)


_hooks: Any = events
_hooks.init_command_line_parser.add_listener(add_options)
_hooks.init.add_listener(_start)
