"""Sends notices to the players who are here, and player messages to those who may be anywhere."""

from dataclasses import dataclass

from core_ext.greed.script_api import ScriptApi
from protocol.greed.notices import Chat, Info, Invitation, Leaderboard, Notice, encode_notice
from shard.budget import SENT_BYTES_PER_UNIT
from shard.games.greed.limits import MAX_PENDING_NOTICES
from shard.games.greed.messages import PlayerMessage
from shard.games.greed.rules.services.meters import WorkMeter
from shard.tick_output import TickOutput
from shard.undo import UndoDict, UndoLog
from store.accounts.mailboxes import SendToPlayer

# These follow a player who leaves before getting them. The rest are sent anew, or have lapsed.
ForwardedNotice = Chat | Invitation | Info | Leaderboard


@dataclass
class Outbox:
    _api: ScriptApi
    _output: TickOutput
    _undo: UndoLog
    _work: WorkMeter

    def __post_init__(self) -> None:
        self._pending: UndoDict[int, tuple[Notice | bytes, ...]] = UndoDict(self._undo)
        # A mech that leaves takes no frame of this tick with it.
        self._sent_this_tick: dict[int, list[Notice | bytes]] = {}

    def notify(self, account: int, notice: Notice | bytes) -> None:
        """One that is encoded already is never forwarded."""
        encoded = notice if isinstance(notice, bytes) else encode_notice(notice)
        self._work.units += len(encoded) // SENT_BYTES_PER_UNIT
        if self._api.send_notice(account, encoded):
            sent = self._sent_this_tick.setdefault(account, [])
            sent.append(notice)
            self._undo.on_rollback(sent.pop)
        elif self._api.mech_id(account):
            self._pending[account] = (*self._pending.get(account, ()), notice)[-MAX_PENDING_NOTICES:]
        else:
            self.forward(account, notice)

    def inform(self, account: int, text: str) -> None:
        self.notify(account, Info(text))

    def post(self, account: int, message: PlayerMessage) -> None:
        body = message.model_copy(update={"hops": message.hops + 1}).encode()
        self._output.changes.writes.append(SendToPlayer(account, body, message.is_kept))

    def forward(self, account: int, notice: Notice | bytes) -> None:
        if isinstance(notice, ForwardedNotice):
            self.post(account, PlayerMessage(notice=encode_notice(notice)))

    def send_pending(self, account: int) -> None:
        for notice in self._pending.pop(account, ()):
            self.notify(account, notice)

    def take_undelivered(self, account: int) -> tuple[Notice | bytes, ...]:
        return *self._sent_this_tick.get(account, ()), *self._pending.pop(account, ())

    def end_tick(self) -> None:
        self._sent_this_tick.clear()
