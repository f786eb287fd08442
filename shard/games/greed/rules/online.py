"""The list of who is online. However many ask for it, a shard reads it only every few seconds."""

from bisect import bisect_right
from dataclasses import dataclass

from core_ext.greed.results import EntityInfo
from protocol.greed import NAME, Verb
from protocol.greed.notices import Online, OnlinePlayer, encode_notice
from shard.games.greed.content import Content
from shard.games.greed.limits import ONLINE_LIST_MS, ONLINE_ROWS, SOCIAL_RATE
from shard.games.greed.rules.commands import command
from shard.games.greed.rules.services import Clock, Deferred, Outbox
from shard.tick_output import PostCommitRequest, TickOutput
from store.accounts.online import Listing, list_online, update_online
from store.batches import batches
from store.errors import Refused
from store.limits import ACCOUNT_BATCH


@dataclass
class OnlineList:
    _output: TickOutput
    _content: Content
    _outbox: Outbox
    _deferred: Deferred
    _clock: Clock

    def __post_init__(self) -> None:
        self._changed: dict[int, None] = {}
        self._asking: dict[int, None] = {}
        self._notice = b""
        self._write_due_ms = self._read_due_ms = 0

    def note_login_or_logout(self, account: int) -> None:
        self._changed[account] = None

    @command(Verb.WHO, SOCIAL_RATE)
    def show(self, mech: EntityInfo) -> None:
        if self._clock.elapsed_ms >= self._read_due_ms:
            self._write_changes()
            self._deferred.request(list_online(NAME, ONLINE_ROWS), self._take_listing)
            self._notice, self._read_due_ms = b"", self._clock.elapsed_ms + ONLINE_LIST_MS
        if self._notice:
            self._outbox.notify(mech.account, self._notice)
        else:
            self._asking[mech.account] = None

    def end_tick(self) -> None:
        if self._changed and self._clock.elapsed_ms >= self._write_due_ms:
            self._write_changes()

    def _write_changes(self) -> None:
        for accounts in batches(list(self._changed), ACCOUNT_BATCH):
            request = update_online(NAME, accounts, self._clock.unix_s)
            self._output.requests.append(PostCommitRequest(request, lambda _: None, retry=True))
        self._changed.clear()
        self._write_due_ms = self._clock.elapsed_ms + ONLINE_LIST_MS

    def _take_listing(self, listing: Listing | Refused) -> None:
        asking, self._asking = self._asking, {}
        if isinstance(listing, Refused):
            return
        level_xp = self._content.rules.level_xp
        players = [
            OnlinePlayer(name, bisect_right(level_xp, xp), tag or None, is_bot)
            for name, xp, tag, is_bot in listing.players
        ]
        players.sort(key=lambda each: (each.is_bot, each.name.casefold()))
        self._notice = encode_notice(Online(players, listing.total))
        for account in asking:
            self._outbox.notify(account, self._notice)
