"""How a tester's own user classes share a run with ours: their weights and their hosts."""

import contextlib
from typing import Any

from locust import FastHttpUser, HttpUser, User
from locust.env import Environment

from loadtest.users import plan
from loadtest.users.locust_user import GameUser


def loaded_classes(base: type[User] = User) -> set[type[User]]:
    """Locust parses its flags before it says which classes it has found."""
    found = {each for child in base.__subclasses__() for each in loaded_classes(child)}
    return found if base.abstract else found | {base}


def is_shipped(user_class: type[User]) -> bool:
    return user_class.__module__ == "loadtest.users.locust_kinds"


def kind_of(user_class: type[User]) -> str:
    return user_class.__name__.lower()


def apply_mix(environment: Environment, mix: dict[str, int] | None, users: int | None) -> None:
    """A kind that the mix leaves out has no users if it is ours, and else keeps its weight."""
    classes, default = environment.user_classes, plan.parse_mix(plan.DEFAULT_MIX)
    # All are read before any is set, since a subclass inherits its weight.
    weights = {
        each: (mix or default).get(kind_of(each), 0) if is_shipped(each) else each.weight for each in classes
    }
    for user_class in classes:
        user_class.fixed_count = user_class.fixed_count  # Likewise its own, before a parent's is set.
        user_class.weight = (mix or {}).get(kind_of(user_class), weights[user_class])
    classes[:] = [each for each in classes if (mix or {}).get(kind_of(each), each.weight or each.fixed_count)]
    if users and any(map(is_shipped, classes)):
        # Beside our weights, which add up to 100, locust's default of 1 would often get no user at all.
        shared = users - sum(each.fixed_count for each in classes)
        total = sum(each.weight for each in classes if not each.fixed_count)
        for each in classes:
            if not (is_shipped(each) or each.fixed_count) and each.weight * shared < total:
                each.fixed_count = 1


def settle_hosts(environment: Environment) -> None:
    """Locust gives every class the run's host, which is of no use to one that speaks another protocol."""
    players = [each for each in environment.user_classes if issubclass(each, GameUser)]
    if players and not environment.host:
        environment.host = next((each.host for each in players if each.host), plan.DEFAULT_URL)
    for user_class in environment.user_classes:
        if user_class not in players:
            _keep_host(user_class, user_class.host)


def _keep_host(user_class: Any, own_host: str | None) -> None:
    construct = user_class.__init__

    def construct_with_host(user: User, environment: Environment) -> None:
        # If the run's host is no world's, it was meant for this class.
        with contextlib.suppress(ValueError):
            world = plan.parse_urls(environment.host or plan.DEFAULT_URL)[0]
            if own_host or isinstance(user, HttpUser | FastHttpUser):
                vars(user).setdefault("host", own_host or world.web_url)
        construct(user, environment)

    user_class.__init__ = construct_with_host
