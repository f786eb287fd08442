"""What a restore keeps of the world that it replaces: who is banned, muted or deleted, and how each logs in.

It works on two worlds' `AccountRecords`, and touches no Redis.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum

import msgpack

from store import keys
from store.backup.account_records import (
    TOKEN,
    UNDONE,
    AccountRecords,
    Fields,
    is_account_piece,
    is_valid,
    sum_of,
    tokens_in,
)
from store.backup.backup_file import Piece
from store.checksums import seal_message

MuteBodies = Callable[[int, int], Mapping[str, bytes]]
"""Takes an admin action's number and the end of a mute, and gives each game's message."""

_ACTIONS = keys.ADMIN_ACTION_COUNT.encode()
_COUNTERS = (b"accounts", b"commits", _ACTIONS)
_BAN = (b"ban_ends", b"ban_reason")
# These verbs change no account, and a copy of a world gets them too.
_COPYING = ("backup", "restore")


class Replaced(StrEnum):
    """What a restore found in its way, compared with the backup."""

    NOTHING = "nothing"
    UNREADABLE = "unreadable"
    OTHER_WORLD = "other_world"
    LATER = "later"
    EARLIER = "earlier"
    DIVERGED = "diverged"


@dataclass
class Carried:
    """Counts of accounts, but for those of tokens."""

    bans: int = 0
    unbans: int = 0
    mutes: int = 0
    unmutes: int = 0
    deletions: int = 0
    passwords: int = 0
    revoked_tokens: int = 0
    new_tokens: int = 0
    unreadable_accounts: int = 0


def compare(old: AccountRecords, backup: AccountRecords, kept_actions: int, *, is_by_id: bool) -> Replaced:
    """A world of format 1 has no id, so without `is_by_id` a secret that both hold will do as well."""
    if old.world[b"id"] != backup.world.get(b"id") and (is_by_id or not _secrets(old) & _secrets(backup)):
        return Replaced.OTHER_WORLD
    known = _known_accounts(old)
    if any(
        _are_different_accounts(account, known.get(account), own) for account, own in backup.accounts.items()
    ):
        return Replaced.DIVERGED
    if not _has_more(backup, old, backup.last_action(), kept_actions):
        return Replaced.LATER
    has_gone_on = _has_more(old, backup, old.last_action(_COPYING), kept_actions)
    return Replaced.DIVERGED if has_gone_on else Replaced.EARLIER


class CarryForward:
    """Changes a backup's accounts, and then puts it among the backup's other pieces."""

    def __init__(self, backup: AccountRecords, mute_bodies: MuteBodies) -> None:
        self.carried = Carried()
        self._backup = backup
        self._mute_bodies = mute_bodies
        self._added: list[Piece] = []

    def keep_numbers(self, old: AccountRecords) -> None:
        """No account's number is issued again, and one that this restore removes is not taken for deleted."""
        backup, known = self._backup, _known_accounts(old)
        backup.world[b"id"] = old.world[b"id"]
        backup.raise_count(b"accounts", max([old.count(b"accounts"), *map(int, known)]))
        for account, fields in known.items():
            if account not in backup.accounts and b"closed" not in fields:
                backup.maps[UNDONE][account] = msgpack.packb(fields)

    def take_restrictions(self, old: AccountRecords) -> None:
        """From a world that went another way: which of two passwords is the newer cannot be told."""
        if b"closes" in old.maps[b"door"]:
            self._backup.maps[b"door"] = old.maps[b"door"]
        for account, own, theirs in self._pairs(old):
            if theirs is not None and theirs.get(b"name") == own.get(b"name"):
                if b"ban_ends" in theirs:
                    self._take_ban(own, theirs)
                if b"muted_until" in theirs:
                    self._take_mute(account, own, theirs)

    def take_all(self, old: AccountRecords) -> None:
        """From a later state of the same world."""
        backup = self._backup
        # The restored world then counts as later than any backup that the old one was later than.
        for counter in (b"commits", _ACTIONS):
            backup.raise_count(counter, old.count(counter))
        backup.actions = old.actions
        backup.maps[b"door"] = old.maps[b"door"]
        backup.maps[UNDONE].clear()
        for account, own, theirs in self._pairs(old):
            if theirs is None or b"closed" in theirs:
                self._delete(account, own)
            else:
                self._take_ban(own, theirs)
                self._take_mute(account, own, theirs)
                self._take_password(account, own, theirs, old)
                self._take_tokens(account, own, theirs, old)
                if _copy(own, theirs, b"pass") and b"pass" in own:
                    self._added.append(Piece(b"passes", "set", None, [[account]]))

    def apply(self, pieces: Iterable[Piece]) -> Iterator[Piece]:
        yield from (piece for piece in pieces if not is_account_piece(piece))
        yield from self._backup.pieces()
        yield from self._added

    def _pairs(self, old: AccountRecords) -> Iterator[tuple[bytes, Fields, Fields | None]]:
        """Each account of the backup, for the caller to change, with the old world's or else None."""
        known, named = _known_accounts(old), set(old.maps[b"names"].values())
        for account, own in self._backup.accounts.items():
            if b"closed" in own:
                continue
            theirs = known.get(account)
            # An account that is gone while its name is not has been lost, and not deleted.
            is_readable = account not in named if theirs is None else is_valid(account, theirs)
            if is_readable and is_valid(account, own):
                yield account, own, theirs
                own[b"sum"] = sum_of(account, own)
            else:
                self.carried.unreadable_accounts += 1

    def _delete(self, account: bytes, own: Fields) -> None:
        """The shards finish it, as they do any deletion."""
        own[b"closed"] = b"1"
        self._backup.maps[b"deleting"][account] = b"0"
        self._backup.maps[b"guests"].pop(account, None)
        self.carried.deletions += 1

    def _take_ban(self, own: Fields, theirs: Fields) -> None:
        if _copy(own, theirs, *_BAN):
            self.carried.bans += b"ban_ends" in theirs
            self.carried.unbans += b"ban_ends" not in theirs

    def _take_mute(self, account: bytes, own: Fields, theirs: Fields) -> None:
        if not _copy(own, theirs, b"muted_until"):
            return
        until_s, number = int(theirs.get(b"muted_until", 0)), self._backup.count(_ACTIONS) + 1
        self._backup.raise_count(_ACTIONS, number)
        for game, body in self._mute_bodies(number, until_s).items():
            mailbox = b"game:%s:mailbox:%s" % (game.encode(), account)
            self._added.append(Piece(mailbox, "list", None, [[seal_message(body)]]))
        self.carried.mutes += bool(until_s)
        self.carried.unmutes += not until_s

    def _take_password(self, account: bytes, own: Fields, theirs: Fields, old: AccountRecords) -> None:
        self.carried.passwords += _copy(own, theirs, b"password")
        _copy(own, theirs, b"addresses")
        # A guest who has played since must not expire by the backup's date.
        _copy(own, theirs, b"seen")
        if b"password" in own or account in old.accounts:
            _copy(self._backup.maps[b"guests"], old.maps[b"guests"], account)

    def _take_tokens(self, account: bytes, own: Fields, theirs: Fields, old: AccountRecords) -> None:
        # Tokens have no checksum, so it takes two of the three places that list one to keep it.
        before, after, index = tokens_in(own), tokens_in(theirs), old.maps[b"tokens"]
        for token, used in (before | after).items():
            is_indexed = index.get(token) == account if account in old.accounts else token in after
            if (token in before) + (token in after) + is_indexed >= 2:
                own[TOKEN + token] = used
                self._backup.maps[b"tokens"][token] = account
                self.carried.new_tokens += token not in before
            elif token in before:
                del own[TOKEN + token]
                self._backup.maps[b"tokens"].pop(token, None)
                self.carried.revoked_tokens += 1


def _known_accounts(records: AccountRecords) -> dict[bytes, Fields]:
    undone = {account: fields for account, fields in records.undone_accounts().items() if account.isdigit()}
    return undone | records.accounts


def _secrets(records: AccountRecords) -> set[tuple[bytes, bytes | None, bytes]]:
    """Random values that only two states of one world can share."""
    return {
        (account, fields.get(b"name"), secret)
        for account, fields in _known_accounts(records).items()
        for secret in (*tokens_in(fields), fields.get(b"password"))
        if secret
    }


def _are_different_accounts(account: bytes, theirs: Fields | None, own: Fields) -> bool:
    if theirs is None or theirs.get(b"name") == own.get(b"name"):
        return False
    return is_valid(account, theirs) and is_valid(account, own)


def _has_more(
    one: AccountRecords, other: AccountRecords, last_action: bytes | None, kept_actions: int
) -> bool:
    """Whether `one` has seen something that `other` has not."""
    if any(one.count(counter) > other.count(counter) for counter in _COUNTERS):
        return True
    return last_action is not None and last_action not in other.actions and len(other.actions) < kept_actions


def _copy(own: Fields, theirs: Fields, *names: bytes) -> bool:
    """Returns whether that changed anything."""
    changed = [name for name in names if own.get(name) != theirs.get(name)]
    for name in changed:
        if name in theirs:
            own[name] = theirs[name]
        else:
            del own[name]
    return bool(changed)
