"""The kinds of user that come with a swarm."""

from typing import Any

from locust import task

from loadtest.scenario import GreedUser, IslesUser
from loadtest.users import fighter, islander, raider, roles, trader
from loadtest.users.locust_user import GameUser


class _RoleUser(GameUser[Any]):
    abstract = True
    _pause_s = 1.0

    @task
    def play(self) -> None:
        with self._playing():
            self._pause_s = 1.0  # If the step raises.
            self._pause_s = self._lifecycle.advance()

    def wait_time(self) -> float:
        return self._pause_s


class Explorer(_RoleUser, GreedUser):
    _ROLE = roles.Explorer


class Fighter(_RoleUser, GreedUser):
    _ROLE = fighter.Fighter


class Trader(_RoleUser, GreedUser):
    _ROLE = trader.Trader


class Idler(_RoleUser, GreedUser):
    _ROLE = roles.Idler


class Returner(_RoleUser, GreedUser):
    _ROLE = roles.Returner


class Raider(_RoleUser, GreedUser):
    _ROLE = raider.Raider


class Islander(_RoleUser, IslesUser):
    _ROLE = islander.Islander
