"""Commands as values, so that a pilot can weigh them and remember which were refused."""

from collections.abc import Iterator
from typing import NamedTuple

from clients.python_bot.actions import Actions, R
from protocol.greed import Verb


class Command(NamedTuple):
    verb: Verb
    arguments: tuple[int, ...]
    text: bytes

    @property
    def is_turn(self) -> bool:
        return self.verb in (Verb.MOVE, Verb.WAIT)

    def send(self, client: Actions[R]) -> R:
        return client._submit(self.verb, *self.arguments, text=self.text)


class _CommandBuilder(Actions[Command]):
    def _submit(self, verb: Verb, *arguments: int, text: bytes = b"") -> Command:
        return Command(verb, arguments, text)


do = _CommandBuilder()

Candidates = Iterator[Command]
"""Best first. A pilot takes the first that has not just been refused, and then decides again."""
