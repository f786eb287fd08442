"""What all the scripted rules work with: the core, the content, and ways to reach players and the store."""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import NamedTuple, TypeVar, TypeVarTuple

from core_ext.greed.core import GreedCore
from core_ext.greed.script_api import USE_RADIUS, ScriptApi
from protocol.greed import Outcome
from protocol.greed.notices import Chat, Info, Invitation, Leaderboard, Notice, encode_notice
from shard.budget import SENT_BYTES_PER_UNIT, STORE_REQUEST_WORK
from shard.containment import Activity, Guard
from shard.games.greed.content import Content
from shard.games.greed.messages import PlayerMessage
from shard.games.greed.rules.progress import Progress, digest_of_name
from shard.games.greed.work import NOTES_BYTES_PER_UNIT
from shard.games.greed.worldgen.land import Land
from shard.grid.handoff import Handoff
from shard.grid.throttle import Throttle
from shard.grid.zone_ids import zone_at
from shard.tick_output import PostCommitRequest, TickOutput
from shard.undo import UndoDict, UndoLog
from store.accounts.mailboxes import SendToPlayer
from store.accounts.rankings import SetScore
from store.client.requests import Request
from store.errors import Refused
from store.world.commits import Changes
from store.world.quarantine import Quarantined

T = TypeVar("T")
Ts = TypeVarTuple("Ts")

# Notices kept for a player who is here but not attached, as just after a crossing.
MAX_UNTOLD = 32
CACHED_PLAYERS = 8192
# These follow a player who leaves before hearing them. The rest are told anew, or have lapsed.
Tidings = Chat | Invitation | Info | Leaderboard


class Refusal(Exception):
    def __init__(self, outcome: int) -> None:
        self.outcome = outcome


def refuse_unless_done(outcome: int) -> None:
    if outcome != Outcome.DONE:
        raise Refusal(outcome)


class EntitySnapshot(NamedTuple):
    """A mech or a trigger on this shard's own land."""

    id: int
    x: int
    y: int
    account: int
    name: str
    trigger: str | None
    level: int
    xp: int
    credits: int
    party: int
    goal: int
    stamp: int
    is_safe: bool


@dataclass
class _Decoded:
    notes: bytes = b""
    progress: Progress = field(default_factory=Progress)


class RuleContext:
    def __init__(
        self,
        core: GreedCore,
        content: Content,
        land: Land,
        travel: Handoff,
        guard: Guard,
        undo: UndoLog,
        output: TickOutput,
        throttle: Throttle,
        is_ours: Callable[[str], bool],
        tick_ms: int,
    ) -> None:
        self.core = core
        self.dealings = ScriptApi(core)
        self.content = content
        self.land = land
        self.travel = travel
        self.guard = guard
        self.undo = undo
        self.is_ours = is_ours
        self.unix_s = self.elapsed_ms = 0
        self.afterwards: deque[tuple[Activity, Callable[[], None]]] = deque()
        """What to do once the command in hand has been answered, and as part of which activity."""
        self.throttle = throttle
        self.output = output
        self.work = 0
        """What the rule in hand has done, which the referee charges to its player."""
        self._tick_ms = tick_ms
        self._decoded = lru_cache(CACHED_PLAYERS)(lambda _account: _Decoded())
        self._untold: UndoDict[int, tuple[Notice | bytes, ...]] = UndoDict(undo)
        # A mech that leaves takes no frame of this tick with it.
        self._just_told: dict[int, list[Notice | bytes]] = {}

    @property
    def changes(self) -> Changes:
        return self.output.changes

    def begin_tick(self, unix_s: int) -> None:
        self.unix_s = unix_s
        self.elapsed_ms += self._tick_ms

    # Running rules

    def attempt(self, activity: Activity, rule: Callable[[*Ts], object], *arguments: *Ts) -> bool:
        """Returns False, with nothing changed, if the rule has failed."""
        return self.guard.attempt(activity, partial(rule, *arguments), self.undo)

    def defer(self, action: Callable[[], None]) -> None:
        self.afterwards.append((self._activity_in_hand(), action))
        self.undo.on_rollback(self.afterwards.pop)

    def _activity_in_hand(self) -> Activity:
        assert self.guard.current is not None, "a rule runs outside the guard"
        return self.guard.current

    # Looking

    def figure(self, entity_id: int) -> EntitySnapshot | None:
        found = self.dealings.look(entity_id)
        return EntitySnapshot(*found) if found else None

    def mech(self, account: int) -> EntitySnapshot | None:
        return self.figure(self.dealings.mech_id(account))

    def trigger_near(self, mech: EntitySnapshot, trigger_id: int) -> EntitySnapshot:
        trigger = self.figure(trigger_id)
        if trigger is None or trigger.trigger is None:
            raise Refusal(Outcome.NO_SUCH_THING)
        if abs(trigger.x - mech.x) + abs(trigger.y - mech.y) > USE_RADIUS:
            raise Refusal(Outcome.TOO_FAR)
        return trigger

    def progress(self, mech: EntitySnapshot) -> Progress:
        notes = self.dealings.notes(mech.account)
        self.work += len(notes) // NOTES_BYTES_PER_UNIT
        try:
            progress = Progress.decode(notes)
        except ValueError:
            what = f"the notes of account {mech.account}"
            self.changes.quarantined.append(Quarantined(zone_at(mech.x, mech.y), what, "unreadable", [notes]))
            self.save(mech, Progress())
            return Progress()
        if len(progress.ignored_digests) != len(progress.ignored):
            progress.ignored_digests = [digest_of_name(name) for name in progress.ignored]
            self.save(mech, progress)
        return progress

    def cached_progress(self, account: int) -> Progress:
        """Never change it. Each kill asks for it, and each line of chat for that of all who hear it."""
        decoded = self._decoded(account)
        if decoded.notes != self.dealings.notes(account) and (mech := self.mech(account)):
            work = self.work  # Whoever changed the notes has paid for them.
            decoded.progress = self.progress(mech)
            decoded.notes, self.work = self.dealings.notes(account), work
        return decoded.progress

    def ignores(self, account: int, name: str) -> bool:
        digests = self.cached_progress(account).ignored_digests
        return bool(digests) and digest_of_name(name) in digests

    def save(self, mech: EntitySnapshot, progress: Progress) -> None:
        self.dealings.set_notes(mech.account, progress.encode())

    def fill_in(self, text: str, mech: EntitySnapshot) -> str:
        if "{place}" in text:
            text = text.replace("{place}", self.land.place_name(mech.x, mech.y))
        return text.replace("{name}", mech.name)

    # Reaching players

    def tell(self, account: int, notice: Notice | bytes) -> None:
        """One that is encoded already does not follow a player who leaves."""
        encoded = notice if isinstance(notice, bytes) else encode_notice(notice)
        self.work += len(encoded) // SENT_BYTES_PER_UNIT
        if self.dealings.tell(account, encoded):
            told = self._just_told.setdefault(account, [])
            told.append(notice)
            self.undo.on_rollback(told.pop)
        elif self.dealings.mech_id(account):
            self._untold[account] = (*self._untold.get(account, ()), notice)[-MAX_UNTOLD:]
        else:
            self._send_on(account, notice)

    def inform(self, account: int, text: str) -> None:
        self.tell(account, Info(text))

    def catch_up(self, account: int) -> None:
        for notice in self._untold.pop(account, ()):
            self.tell(account, notice)

    def see_off(self, accounts: Iterable[int]) -> None:
        """Call it once the tick's frames are made, with the players who have left this shard."""
        for account in accounts:
            for notice in (*self._just_told.get(account, ()), *self._untold.pop(account, ())):
                self.attempt(Activity("forwarding to account", account), self._send_on, account, notice)
        self._just_told.clear()

    def _send_on(self, account: int, notice: Notice | bytes) -> None:
        if isinstance(notice, Tidings):
            self.mail(account, PlayerMessage(notice=encode_notice(notice)))

    def mail(self, account: int, letter: PlayerMessage) -> None:
        body = letter.model_copy(update={"hops": letter.hops + 1}).encode()
        self.changes.writes.append(SendToPlayer(account, body, letter.is_kept))

    def ask(self, request: Request[T], then: Callable[[T | Refused], None], *, repeat: bool = False) -> None:
        """Send a request once this tick is saved, and take up its answer in a later tick."""
        activity = self._activity_in_hand()
        self.work += STORE_REQUEST_WORK
        self.output.requests.append(
            PostCommitRequest(
                request, lambda answer: self.afterwards.append((activity, lambda: then(answer))), repeat
            )
        )

    def score(self, account: int) -> None:
        if (mech := self.mech(account)) and mech.xp:
            self.changes.writes.append(SetScore(account, mech.xp))
