"""What rules work with. These decide nothing about the game, and each rule is handed those that it uses."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import TypeVar

from core_ext.greed.results import EntityInfo
from core_ext.greed.script_api import ScriptApi
from protocol.greed import Outcome
from protocol.greed.limits import USE_STEPS
from protocol.greed.notices import (
    Chat,
    ClanInvitation,
    Holding,
    Info,
    Invitation,
    Leaderboard,
    Notice,
    Season,
    encode_notice,
)
from shard.budget import SENT_BYTES_PER_UNIT, STORE_REQUEST_WORK
from shard.containment import Activity, Guard
from shard.games.greed.limits import MAX_PENDING_NOTICES, NOTES_BYTES_PER_UNIT
from shard.games.greed.messages import PlayerMessage
from shard.games.greed.rules.progress import Progress, digest_of_name
from shard.grid.zone_ids import zone_at
from shard.tick_output import PostCommitRequest, TickOutput
from shard.undo import UndoDict, UndoLog
from store.accounts.mailboxes import SendToPlayer
from store.client.requests import Request
from store.errors import Refused
from store.world.quarantine import Quarantined

T = TypeVar("T")

CACHED_PLAYERS = 8192
# These follow a player who leaves before getting them. The rest are sent anew, or have lapsed.
ForwardedNotice = Chat | Invitation | ClanInvitation | Info | Leaderboard | Holding | Season


class Refusal(Exception):
    """How a rule refuses a command. Unlike any other exception, it keeps what the rule has done."""

    def __init__(self, outcome: int) -> None:
        self.outcome = outcome


@dataclass
class Clock:
    unix_s: int = 0
    elapsed_ms: int = 0
    """Counted in ticks, so it never jumps."""


@dataclass
class WorkMeter:
    units: int = 0
    """Whoever runs a rule resets it, and then charges it to the player's budget."""


@dataclass
class Entities:
    """Reads the mechs and triggers on this shard's own land."""

    _api: ScriptApi

    def get(self, entity_id: int) -> EntityInfo | None:
        return self._api.snapshot(entity_id)

    def mech(self, account: int) -> EntityInfo | None:
        return self._api.snapshot(self._api.mech_id(account))

    def trigger_near(self, mech: EntityInfo, trigger_id: int) -> EntityInfo:
        trigger = self.get(trigger_id)
        if trigger is None or trigger.trigger is None:
            raise Refusal(Outcome.NO_SUCH_THING)
        if abs(trigger.x - mech.x) + abs(trigger.y - mech.y) > USE_STEPS:
            raise Refusal(Outcome.TOO_FAR)
        return trigger


@dataclass
class _CacheEntry:
    notes: bytes
    progress: Progress


@dataclass
class ProgressStore:
    """Loads and saves the progress in a mech's notes."""

    _api: ScriptApi
    _entities: Entities
    _output: TickOutput
    _work: WorkMeter

    def __post_init__(self) -> None:
        empty = Progress()
        self._cache = lru_cache(CACHED_PLAYERS)(lambda _account: _CacheEntry(b"", empty))

    def load(self, mech: EntityInfo) -> Progress:
        notes = self._api.notes(mech.account)
        self._work.units += len(notes) // NOTES_BYTES_PER_UNIT
        try:
            progress = Progress.decode(notes)
        except ValueError:
            zone, what = zone_at(mech.x, mech.y), f"the notes of account {mech.account}"
            self._output.changes.quarantined.append(Quarantined(zone, what, "unreadable", [notes]))
            self.save(mech, Progress())
            return Progress()
        if len(progress.ignored_digests) != len(progress.ignored):
            progress.ignored_digests = [digest_of_name(name) for name in progress.ignored]
            self.save(mech, progress)
        return progress

    def save(self, mech: EntityInfo, progress: Progress) -> None:
        self._api.set_notes(mech.account, progress.encode())

    def cached(self, account: int) -> Progress:
        """Never change it. Each kill asks for it, and each line of chat for that of all who hear it."""
        entry = self._cache(account)
        if entry.notes != self._api.notes(account) and (mech := self._entities.mech(account)):
            units = self._work.units  # Whoever changed the notes has paid for them.
            entry.progress = self.load(mech)
            entry.notes, self._work.units = self._api.notes(account), units
        return entry.progress

    def ignores(self, account: int, name: str) -> bool:
        # An empty list is not stored. So a line to thousands decodes the notes of few.
        if b"ignored" not in self._api.notes(account):
            return False
        digests = self.cached(account).ignored_digests
        return bool(digests) and digest_of_name(name) in digests


@dataclass
class Outbox:
    """Sends notices to the players who are here, and player messages to those who may be anywhere."""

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


@dataclass
class Deferred:
    """Work that a rule leaves for later: after its command's outcome, or after the tick's commit."""

    _guard: Guard
    _undo: UndoLog
    _output: TickOutput
    _work: WorkMeter
    due: deque[tuple[Activity, Callable[[], None]]] = field(default_factory=deque)
    """The dispatcher runs each as part of the activity that left it."""

    def after_outcome(self, action: Callable[[], None]) -> None:
        self.due.append((self._activity(), action))
        self._undo.on_rollback(self.due.pop)

    def request(
        self, request: Request[T], callback: Callable[[T | Refused], None], *, retry: bool = False
    ) -> None:
        """Send it to the store once this tick is saved. The callback runs in a later tick."""
        activity = self._activity()
        self._work.units += STORE_REQUEST_WORK
        self._output.requests.append(
            PostCommitRequest(
                request, lambda reply: self.due.append((activity, lambda: callback(reply))), retry
            )
        )

    def request_for_each(
        self, kind: str, request: Request[dict[int, T]], callback: Callable[[int, T], None]
    ) -> None:
        """As `request` with `retry`, but from outside any rule. Each account's callback is an activity."""

        def on_answer(found: dict[int, T] | Refused) -> None:
            for account, value in () if isinstance(found, Refused) else found.items():
                self.due.append((Activity(kind, account), partial(callback, account, value)))

        self._output.requests.append(PostCommitRequest(request, on_answer, True))

    def _activity(self) -> Activity:
        assert self._guard.current is not None, "a rule runs outside the guard"
        return self._guard.current
