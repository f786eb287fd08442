"""The few short values that a player's clients keep with the account, such as the quest that is followed."""

from dataclasses import dataclass

from core_ext.greed.results import EntityInfo
from protocol.greed import Outcome, Verb
from protocol.greed.limits import MAX_REMEMBERED_VALUES
from protocol.greed.notices import Remembered
from shard.games.greed.limits import REMEMBER_RATE
from shard.games.greed.rules.commands import command
from shard.games.greed.rules.progress import Progress
from shard.games.greed.rules.services import Outbox, ProgressStore, Refusal
from shard.games.greed.rules.text import read_name, read_text


@dataclass
class RememberedValues:
    _progress: ProgressStore
    _outbox: Outbox

    @command(Verb.REMEMBER, REMEMBER_RATE)
    def remember(self, mech: EntityInfo, raw: bytes) -> None:
        raw_key, _, value = raw.partition(b"\n")
        key, progress = read_name(raw_key), self._progress.load(mech)
        if not value:
            progress.remembered.pop(key, None)
        elif key in progress.remembered or len(progress.remembered) < MAX_REMEMBERED_VALUES:
            progress.remembered[key] = read_text(value)
        else:
            raise Refusal(Outcome.TOO_MANY_VALUES)
        self._progress.save(mech, progress)
        self._outbox.notify(mech.account, Remembered(progress.remembered))

    def on_login(self, account: int, progress: Progress) -> None:
        if progress.remembered:
            self._outbox.notify(account, Remembered(progress.remembered))
