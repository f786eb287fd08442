"""The keys of a world that say who has an account and what they may do, read into memory."""

import contextlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import msgpack

from store import checksums
from store.backup.backup_file import Kind, Piece
from store.batches import batches
from store.limits import MAX_PIECE_ITEMS

Fields = dict[bytes, bytes]

TOKEN = b"token:"
UNDONE = b"undone-accounts"
_ACCOUNT = b"account:"
_KINDS: dict[bytes, Kind] = {
    b"world": "hash",
    b"door": "hash",
    b"names": "hash",
    b"tokens": "hash",
    b"guests": "zset",
    b"deleting": "zset",
    b"admin-log": "list",
    UNDONE: "hash",
}


@dataclass
class AccountRecords:
    maps: dict[bytes, Fields] = field(default_factory=lambda: {name: {} for name in _KINDS})
    """By key. That of a sorted set gives each member's score."""
    accounts: dict[bytes, Fields] = field(default_factory=dict)
    actions: list[bytes] = field(default_factory=list)
    """The admin log, as it is stored."""

    @property
    def world(self) -> Fields:
        return self.maps[b"world"]

    def count(self, counter: bytes) -> int:
        stored = self.world.get(counter, b"")
        return int(stored) if stored.isdigit() else 0

    def raise_count(self, counter: bytes, least: int) -> None:
        if least > self.count(counter):
            self.world[counter] = b"%d" % least

    def undone_accounts(self) -> dict[bytes, Fields]:
        """Those that a restore has removed, as they last were."""
        found = {}
        for account, packed in self.maps[UNDONE].items():
            with contextlib.suppress(ValueError, TypeError):
                found[account] = dict(msgpack.unpackb(packed))
        return found

    def last_action(self, but: tuple[str, ...] = ()) -> bytes | None:
        for stored in reversed(self.actions):
            for entry in checksums.intact([stored], checksums.ACTION):
                with contextlib.suppress(ValueError):
                    if json.loads(entry)["verb"] not in but:
                        return stored
        return None

    def pieces(self) -> Iterator[Piece]:
        for name, kind in _KINDS.items():
            items = [[*pair[:: -1 if kind == "zset" else 1]] for pair in self.maps[name].items()]
            yield from _split(name, kind, [[each] for each in self.actions] if kind == "list" else items)
        for account, fields in self.accounts.items():
            yield from _split(_ACCOUNT + account, "hash", [*map(list, fields.items())])


def is_account_key(name: bytes) -> bool:
    return name in _KINDS or (name.startswith(_ACCOUNT) and name.removeprefix(_ACCOUNT).isdigit())


def read_account_records(pieces: Iterable[Piece]) -> AccountRecords:
    """A key of the wrong type is damage, and is left out."""
    records = AccountRecords()
    for piece in filter(is_account_piece, pieces):
        if piece.kind == "list":
            records.actions += (entry for (entry,) in piece.items)
        elif piece.kind == "zset":
            records.maps[piece.name].update((member, score) for score, member in piece.items)
        elif piece.name in _KINDS:
            records.maps[piece.name].update((name, value) for name, value in piece.items)
        else:
            fields = records.accounts.setdefault(piece.name.removeprefix(_ACCOUNT), {})
            fields.update((name, value) for name, value in piece.items)
    return records


def is_account_piece(piece: Piece) -> bool:
    return is_account_key(piece.name) and piece.kind == _KINDS.get(piece.name, "hash")


def tokens_in(fields: Fields) -> Fields:
    """Each token's hash, with the time of its last use."""
    return {name.removeprefix(TOKEN): used for name, used in fields.items() if name.startswith(TOKEN)}


def is_valid(account: bytes, fields: Fields) -> bool:
    return checksums.has_valid_fields("account", _ACCOUNT + account, fields) and b"damaged" not in fields


def sum_of(account: bytes, fields: Fields) -> bytes:
    return checksums.sum_of_fields("account", _ACCOUNT + account, fields)


def _split(name: bytes, kind: Kind, items: list[list[bytes]]) -> Iterator[Piece]:
    return (Piece(name, kind, None, batch) for batch in batches(items, MAX_PIECE_ITEMS))
