"""Checks the indexes, which have no checksums, against the records that they are made from."""

from collections import defaultdict
from collections.abc import Iterator

from store import checksums, keys
from store.backup.backup_keys import PREFIX
from store.world.checks.records import TYPES, Fields, Key
from store.world.checks.repair import Defect, Update, repair_keys
from store.world.journals import read_starts

_PENDING_ZONES = keys.PENDING_ZONES.encode()
# Sorted sets in which a member that was missing goes first, and is then put in its place.
_QUEUES = b"deleting", b"claims", b"scoring"
_DISAGREES = "it disagrees with the accounts"


class Indexes:
    """Give it every key, and then ask for the defects."""

    def __init__(self) -> None:
        self._stored: dict[bytes, Fields] = {}
        self._names: Fields = {}
        self._tokens: Fields = {}
        self._looks = self._last_account = 0
        self._accounts: set[bytes] = set()
        self._in_doubt: set[bytes] = set()
        # By the name of a game's hash of copies: each zone's journals, or None if its hash is damaged.
        self._journals: defaultdict[bytes, dict[bytes, bytes | None]] = defaultdict(dict)
        # By the name of a set or a sorted set.
        self._members: defaultdict[bytes, set[bytes]] = defaultdict(set)
        self._required: defaultdict[bytes, set[bytes]] = defaultdict(set)

    def add(self, key: Key) -> None:
        if key.kind == b"account":
            self._accounts.add(key.id.encode())
        if key.type != TYPES.get(key.kind):
            if key.kind == b"account":
                self._in_doubt.add(key.id.encode())
            elif key.kind == b"zone":
                self._copies_for(key)[key.id.encode()] = None
        elif key.kind == b"journaled":
            self._stored[key.name] = key.fields
            self._copies_for(key)
        elif key.kind == b"zone":
            self._add_zone(key)
        elif key.kind in (b"world", b"names", b"tokens"):
            self._stored[key.name] = key.fields
        elif key.kind in (_PENDING_ZONES, b"passes", b"journal-zones", b"claims-of", *_QUEUES):
            self._members[key.name] = {item[-1] for item in key.items}
        elif key.kind == b"inbox" and len(key.items) > 1:
            self._required[key.beside(keys.PENDING_ZONES).removeprefix(PREFIX)].add(key.id.encode())
        elif key.kind == b"claim" and checksums.has_valid_fields("claim", key.name, key.fields):
            self._add_claim(key)
        elif key.kind == b"account" and key.id.isdecimal():
            self._add_account(key)

    def defects(self) -> Iterator[Defect]:
        yield from self._check_accounts()
        yield from self._check_names()
        yield from self._check_tokens()
        yield from self._check_journaled()
        for name, required in self._required.items():
            key = Key(name, "set", [])
            add = ("ZADD", key.full, 0) if key.kind in _QUEUES else ("SADD", key.full)
            for member in sorted(required - self._members[name]):
                yield key.defect("it lacks a member", repair_keys((*add, member)))
        key, counters = Key(b"world", "hash", []), self._stored.get(b"world", {})
        accounts, looks = (counters.get(name, b"0") for name in (b"accounts", b"looks"))
        if accounts.isdigit() and int(accounts) < self._last_account:
            yield key.wrong_field(
                _DISAGREES, b"accounts", counters.get(b"accounts"), b"%d" % self._last_account
            )
        if looks != b"%d" % self._looks and not self._in_doubt:
            yield key.wrong_field(_DISAGREES, b"looks", counters.get(b"looks"), b"%d" % self._looks)

    def _add_account(self, key: Key) -> None:
        account, fields = key.id.encode(), key.fields
        self._last_account = max(self._last_account, int(account))
        self._tokens |= {name[6:]: account for name in fields if name.startswith(b"token:")}
        if b"damaged" in fields or not checksums.has_valid_fields("account", key.name, fields):
            self._in_doubt.add(account)
        else:
            self._names |= {fields[name]: account for name in (b"name_key", b"look") if name in fields}
            self._looks += b"look" in fields
            if b"closed" in fields:
                self._required[b"deleting"].add(account)
            if b"pass" in fields:
                self._required[b"passes"].add(account)

    def _add_claim(self, key: Key) -> None:
        fields = key.fields
        is_scoring = int(fields[b"rate"]) and int(fields[b"scores_from"]) < int(fields[b"season"])
        for index in ("claims", f"claims-of:{int(fields[b'account'])}", *(["scoring"] if is_scoring else [])):
            self._required[key.beside(index).removeprefix(PREFIX)].add(key.id.encode())

    def _copies_for(self, key: Key) -> dict[bytes, bytes | None]:
        return self._journals[key.beside("journaled").removeprefix(PREFIX)]

    def _add_zone(self, key: Key) -> None:
        zone, fields = key.id.encode(), key.fields
        if not checksums.has_valid_fields("zone", key.name, fields):
            self._copies_for(key)[zone] = None
        elif b"journals" in fields:
            self._copies_for(key)[zone] = fields[b"journals"]
            for journal, _ in read_starts(fields[b"journals"]):
                self._required[key.beside(f"journal-zones:{journal}").removeprefix(PREFIX)].add(zone)

    def _check_journaled(self) -> Iterator[Defect]:
        for name, zones in self._journals.items():
            key, copies = Key(name, "hash", []), self._stored.get(name, {})
            for zone in sorted(copies.keys() - zones.keys()):
                lost = Key(b"game:%s:zone:%s" % (key.game, zone), "hash", [])
                yield lost.handled("record", "it is missing")._replace(verb="quarantined")
            for zone, right in zones.items():
                if right is not None and copies.get(zone) != right:
                    yield key.wrong_field("it disagrees with the zones", zone, copies.get(zone), right)

    def _check_accounts(self) -> Iterator[Defect]:
        """A name that no account claims may be all that is left of one, which is then marked as damaged."""
        named = {
            account for name, account in self._stored.get(b"names", {}).items() if name not in self._names
        }
        for account in sorted(each for each in named - self._accounts if each.isdigit()):
            self._in_doubt.add(account)
            key = Key(b"account:" + account, "hash", [])
            marked = Update("account", key.full, {"damaged": b"1"})
            request = repair_keys(updates=[marked], expects=[(("EXISTS", key.full), 0)])
            yield key.defect("it is missing", request)._replace(verb="kept the name and tokens of")

    def _check_names(self) -> Iterator[Defect]:
        key, stored = Key(b"names", "hash", []), self._stored.get(b"names", {})
        for name in sorted({name for name, _ in stored.items() ^ self._names.items()}):
            if stored.get(name) not in self._in_doubt:
                yield key.wrong_field(_DISAGREES, name, stored.get(name), self._names.get(name))

    def _check_tokens(self) -> Iterator[Defect]:
        """Revoking takes a token out of both places at once, so one that either has is still good."""
        key, stored = Key(b"tokens", "hash", []), self._stored.get(b"tokens", {})
        accounts = set(self._names.values())
        for token in sorted({token for token, _ in stored.items() ^ self._tokens.items()}):
            account = stored.get(token)
            if token not in self._tokens and account in accounts:
                owner = PREFIX + b"account:" + stored[token]
                expects = [(("HGET", key.full, token), account)]
                yield key.defect(
                    _DISAGREES, repair_keys(("HSET", owner, b"token:" + token, 0), expects=expects)
                )
            elif account not in self._in_doubt:
                yield key.wrong_field(_DISAGREES, token, account, self._tokens.get(token))
