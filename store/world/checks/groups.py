"""Checks the indexes of parties and clans against their sets of members, and the clans' records."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import redis

from store import checksums, keys
from store.backup.backup_keys import PREFIX
from store.world.checks.records import TYPES, Fields, Key
from store.world.checks.repair import Defect, Update, repair_keys

# The hash of each account's group, by the kind of key that has a group's members.
_INDEX_OF = {keys.GROUP.encode(): keys.GROUP_OF, b"clan-members": "clan-of"}
_INDEXES = {*map(str.encode, _INDEX_OF.values())}
_NAME_KEYS = (b"name_key", b"look", b"tag_key", b"tag_look")


class GroupIndexes:
    """Give it every key, and then ask for the defects."""

    def __init__(self, copy: redis.Redis) -> None:
        self._copy: Any = copy
        # Each of these is by the full name of an index.
        self._stored: defaultdict[bytes, Fields] = defaultdict(dict)
        self._sets: defaultdict[bytes, list[Key]] = defaultdict(list)
        self._clans: defaultdict[bytes, list[Key]] = defaultdict(list)

    def add(self, key: Key) -> None:
        if key.type != TYPES.get(key.kind):
            return
        if key.kind in _INDEX_OF:
            self._sets[key.beside(_INDEX_OF[key.kind])].append(key)
        elif key.kind in _INDEXES:
            self._stored[key.full] = key.fields
            self._sets.setdefault(key.full, [])
        elif key.kind == b"clan":
            self._clans[key.beside("clan-names")].append(key)
        elif key.kind == b"clan-names":
            self._stored[key.full] = key.fields
            self._clans.setdefault(key.full, [])

    def defects(self) -> Iterator[Defect]:
        for index, sets in self._sets.items():
            yield from self._check_members(index, sets)
        for index, clans in self._clans.items():
            yield from self._check_names(index, clans)

    def _check_members(self, index: bytes, sets: list[Key]) -> Iterator[Defect]:
        stored, right = self._stored[index], Fields()
        listed = [(account, key) for key in sets for (account,) in key.items]
        # Of two groups that list an account, the index decides.
        for account, key in sorted(listed, key=lambda each: stored.get(each[0]) != each[1].id.encode()):
            if right.setdefault(account, key.id.encode()) != key.id.encode():
                yield key.defect("it has a member of another", repair_keys(("SREM", key.full, account)))
        key = Key(index.removeprefix(PREFIX), "hash", [])
        for account in sorted({account for account, _ in stored.items() ^ right.items()}):
            found = stored.get(account)
            if account not in right and self._has_lost_its_members(key, stored[account]):
                members = key.beside(f"clan-members:{stored[account].decode()}")
                expects = [(("HGET", index, account), found)]
                yield key.defect(
                    "a clan's members are missing", repair_keys(("SADD", members, account), expects=expects)
                )
            else:
                yield key.wrong_field("it disagrees with the groups", account, found, right.get(account))
        for clan in (each for each in sets if each.kind == b"clan-members"):
            if not self._copy.exists(record := clan.beside(f"clan:{clan.id}")):
                yield _name_anew(Key(record.removeprefix(PREFIX), "hash", []), "it is missing", {})

    def _has_lost_its_members(self, index: Key, clan: bytes) -> bool:
        if index.kind != b"clan-of" or not clan.isdigit():
            return False
        record, members = (index.beside(f"{kind}:{clan.decode()}") for kind in ("clan", "clan-members"))
        return bool(self._copy.exists(record)) and not self._copy.exists(members)

    def _check_names(self, index: bytes, clans: list[Key]) -> Iterator[Defect]:
        stored, right, in_doubt = self._stored[index], Fields(), set[bytes | None]()
        for key in clans:
            fields, clan = key.fields, key.id.encode()
            if not checksums.has_valid_fields("clan", key.name, fields):
                in_doubt.add(clan)
            elif b"damaged" in fields:
                in_doubt.add(clan)
                yield _name_anew(key, "its name is in doubt", self._as_found(key))
            else:
                right |= {fields[name]: clan for name in _NAME_KEYS if name in fields}
        key = Key(index.removeprefix(PREFIX), "hash", [])
        for name in sorted({name for name, _ in stored.items() ^ right.items()}):
            if stored.get(name) not in in_doubt:
                yield key.wrong_field("it disagrees with the clans", name, stored.get(name), right.get(name))

    def _as_found(self, key: Key) -> Fields:
        """A script that marked it has kept a copy, in which one flipped bit can be corrected."""
        for name in self._copy.scan_iter(b"%squarantine:%s:*" % (PREFIX, key.name), 1000):
            found = self._copy.hgetall(name) if self._copy.type(name) == b"hash" else {}
            if right := checksums.correct_fields("clan", key.name, found):
                return right
        return {}


def _name_anew(key: Key, reason: str, known: Fields) -> Defect:
    """With nothing known, the clan keeps its members, under the name that scripts have been giving it."""
    fields = known or {b"name": f"Clan {key.id}".encode(), b"tag": b"", b"colour": b"0"}
    changes = {name: fields.get(name.encode(), False) for name in checksums.FIELDS["clan"]}
    expects = [(("HGET", key.full, "sum"), key.fields.get(b"sum"))]
    request = repair_keys(updates=[Update("clan", key.full, changes)], expects=expects)
    return key.defect(reason, request, is_lossy=not known)
