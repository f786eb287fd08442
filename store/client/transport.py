"""What a server does with Redis's replies, whether a real connection carries them or a simulated one."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from typing import Any

from store.client.replies import handle_damage, left_for_repair
from store.client.requests import Request
from store.errors import Damaged, Unavailable, Unusable

log = logging.getLogger(__name__)

Reply = list[Any] | Unavailable
OnReply = Callable[[Reply], None]

REPLICA_TIMEOUT_MS = 1000


def too_few_replicas(confirmed: int, wanted: int) -> Unusable | None:
    """`confirmed` is the reply to WAIT."""
    if confirmed >= wanted:
        return None
    return Unusable(
        "no_replica",
        f"{confirmed} of Redis's replicas keep up, and nothing is shown until {wanted} "
        f"{'has' if wanted == 1 else 'have'} it: start a replica, "
        f"or accept the risk with ?replicas={confirmed} in the URL",
    )


class WorldTransport(ABC):
    """It keeps to one world, never lets that go back, and gets its requests past damage."""

    def __init__(self, *, accepts_rollback: bool) -> None:
        self._accepts_rollback = accepts_rollback
        self._commits = 0
        self.world_id = ""
        """If set, no other world is used."""
        self.unusable: Unusable | None = None
        """Why Redis is being refused, until it next answers well."""
        self.damage_handled = 0
        """How often it has got past damage."""

    @abstractmethod
    def send(self, request: Request[Any], on_reply: OnReply) -> None:
        """Tries it once, with `world_id` and `least_commits`. The reply goes to `_pass_on`, never at once."""

    @property
    def least_commits(self) -> int:
        return 0 if self._accepts_rollback else self._commits

    def note_refusal(self, refusal: Unusable) -> None:
        if self.unusable is None or self.unusable.reason != refusal.reason:
            log.error("not using Redis: %s", refusal)
        self.unusable = refusal

    def _pass_on(self, request: Request[Any], on_reply: OnReply, reply: Reply) -> None:
        if isinstance(reply, list):
            self._note_success(commits=reply[2])
        elif isinstance(reply, Unusable):
            self.note_refusal(reply)
        elif isinstance(reply, Damaged) and request.name != "handle_damage":
            self.send(handle_damage(reply), partial(self._retry, request, on_reply, reply))
            return
        on_reply(reply)

    def _note_success(self, commits: int) -> None:
        if self.unusable is not None:
            log.info("using Redis again")
        if commits < self._commits:
            log.error("Redis has lost the last %d commits; playing on", self._commits - commits)
        self.unusable, self._commits = None, commits

    def _retry(self, request: Request[Any], on_reply: OnReply, damage: Damaged, outcome: Reply) -> None:
        if self._has_handled(damage, outcome):
            self.send(request, on_reply)
        else:
            on_reply(outcome if isinstance(outcome, Unavailable) else left_for_repair(damage))

    def _has_handled(self, damage: Damaged, outcome: Any) -> bool:
        has_done = isinstance(outcome, list) and handle_damage(damage).read(outcome) is True
        self.damage_handled += has_done
        return has_done
