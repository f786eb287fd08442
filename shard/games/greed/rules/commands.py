"""Scripted commands. One is declared by `@command` on the method of a rule class that carries it out."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from core_ext.greed.core import COMMAND_ACTIVITY
from core_ext.greed.script_api import ScriptApi
from protocol.greed import Outcome, Verb
from shard.containment import Activity, Failed, Guard, detail_of
from shard.games.greed.limits import COMMAND_RATE
from shard.games.greed.rules.services import Clock, Entities, Refusal
from shard.rate_limits import Rate, RateLimiter
from shard.undo import UndoLog

Handler = TypeVar("Handler", bound=Callable[..., None])

COMMAND_KINDS = {verb.value: COMMAND_ACTIVITY.format(verb.name) for verb in Verb}


def command(verb: Verb, rate: Rate = COMMAND_RATE) -> Callable[[Handler], Handler]:
    """The method takes the player's mech, the verb's numbers, and its text if it has any."""

    def declare(handler: Handler) -> Handler:
        vars(handler)["command"] = verb, rate
        return handler

    return declare


@dataclass
class Commands:
    _api: ScriptApi
    _guard: Guard
    _undo: UndoLog
    _entities: Entities
    _clock: Clock
    _rules: Iterable[object]

    def __post_init__(self) -> None:
        self._limiter = RateLimiter()
        self.handlers: dict[int, tuple[Callable[..., None], Rate, bool]] = {}
        for rule in self._rules:
            for name, method in vars(type(rule)).items():
                if hasattr(method, "command"):
                    verb, rate = method.command
                    self.handlers[verb] = getattr(rule, name), rate, verb.has_text

    def run_pending(self, account: int) -> None:
        if (pending := self._api.pending_command(account)) is None:
            return
        verb, arguments, text = pending
        activity = Activity(COMMAND_KINDS[verb], account, detail_of(bytes(str(arguments), "ascii") + text))
        try:
            outcome = self._guard.run(activity, partial(self._run, account, *pending), self._undo)
        except Failed:
            outcome = Outcome.FAILED
        self._api.finish_command(account, outcome)

    def fail_pending(self, account: int) -> None:
        if self._api.pending_command(account):
            self._api.finish_command(account, Outcome.FAILED)

    def _run(self, account: int, verb: int, arguments: list[int], text: bytes) -> int:
        if verb not in self.handlers:
            return Outcome.NO_SUCH_THING  # It is of a feature that the content lacks.
        handler, rate, has_text = self.handlers[verb]
        if not self._limiter.take(account, rate, self._clock.elapsed_ms):
            return Outcome.TOO_OFTEN
        try:
            handler(self._entities.mech(account), *arguments, *[text] * has_text)
        except Refusal as refusal:
            return refusal.outcome
        return Outcome.DONE
