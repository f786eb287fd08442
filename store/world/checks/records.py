"""Checks each of a world's keys by itself: its type, and the checksums of what it holds."""

import re
import secrets
import time
from collections.abc import Container, Iterator
from typing import Any, NamedTuple

import msgpack
import redis

from store import checksums, keys
from store.backup.backup_keys import PREFIX
from store.checksums import MISMATCH, Corrupt, correct, place_in_zone, seal, unseal
from store.client.replies import handle_damage, name_of
from store.client.requests import Request
from store.errors import Damaged
from store.keys import FORMAT
from store.world import identity
from store.world.checks.repair import Command, Defect, Update, repair_keys, rewrite
from store.world.quarantine import Quarantined
from store.world.tick_input import read_message

Fields = dict[bytes, bytes]

# By the first word of a key's name, after any game's.
TYPES = {
    word.encode(): kind
    for kind, words in {
        "hash": "world games names tokens account player zone shard owners moves ledger content journaled "
        f"door claim season map landmarks {keys.GROUP_OF} {keys.LISTINGS}",
        "stream": "journal feed inbox evictions",
        "list": f"admin-log reports mailbox content-history {keys.QUARANTINED}",
        "set": f"shards tagged passes journal-zones claims-of bots {keys.PENDING_ZONES} {keys.GROUP}",
        "zset": f"guests deleting alarms current finished listed idle {keys.RANKING} "
        "claims woken scoring seasons standings hall bot-scores",
    }.items()
    for word in words.split()
}
# Those of groups, invitation codes and who is online.
TYPES |= dict.fromkeys((b"party-ranks", b"clan", b"clan-of", b"clan-ranks", b"clan-names"), "hash")
TYPES |= {b"clan-members": "set", b"invitation-codes": "list", b"online": "zset"}
_ACTIONS = keys.ADMIN_ACTION_COUNT.encode()
COUNTERS = (b"accounts", b"commits", b"incarnations", b"looks", _ACTIONS, keys.GROUP_COUNT.encode(), b"clans")
_A_READ_OF = {"hash": "HLEN", "stream": "XLEN", "list": "LLEN", "set": "SCARD", "zset": "ZCARD"}
_NEVER_LOWER = (b"commits", _ACTIONS)
_SEALED_FIELD = re.compile(rb"head|part:(0|[1-9]\d{0,8})")


class Key(NamedTuple):
    name: bytes
    """Without the prefix that all keys share."""
    type: str
    items: list[list[bytes]]

    @property
    def full(self) -> bytes:
        return PREFIX + self.name

    @property
    def game(self) -> bytes:
        return self.name.split(b":")[1] if self.name.startswith(b"game:") else b""

    @property
    def kind(self) -> bytes:
        return self._own_name.partition(b":")[0]

    @property
    def id(self) -> str:
        return self._own_name.partition(b":")[2].decode(errors="replace")

    @property
    def fields(self) -> Fields:
        return {item[0]: item[1] for item in self.items}

    @property
    def _own_name(self) -> bytes:
        return self.name.split(b":", 2)[-1] if self.game else self.name

    def beside(self, name: str) -> bytes:
        """Another key of its game."""
        return b"%sgame:%s:%s" % (PREFIX, self.game, name.encode())

    def defect(self, reason: str, request: Request[Any] | None = None, *, is_lossy: bool = False) -> Defect:
        verb = "wrote off part of" if is_lossy else "repaired"
        return Defect(f"the key {name_of(self.name)}", reason, request, is_lossy, verb=verb)

    def wrong_field(self, reason: str, field: bytes, found: bytes | None, right: bytes | None) -> Defect:
        return self.defect(reason, rewrite(self.full, field, found, right))

    def handled(self, kind: str, reason: str) -> Defect:
        defect = self.defect(reason)
        is_repaired = self.kind == b"shard" or (kind, self.kind) == ("record", b"zone")
        request = handle_damage(Damaged(kind, self.full, str(defect)))
        return defect._replace(repair=request, verb="repaired" if is_repaired else "quarantined")


def check_key(key: Key, copy: redis.Redis, backup: redis.Redis | None) -> Iterator[Defect]:
    """All but a game's own records, which its audit checks as it reads them."""
    if key.type != (wanted := TYPES.get(key.kind, key.type)):
        reason = "it holds another type of value"
        is_rebuilt = key.name in (b"world", b"games", b"names", b"tokens")
        yield (
            key.defect(reason, repair_keys(("DEL", key.full)))
            if is_rebuilt
            else key.handled(_A_READ_OF[wanted], reason)
        )
    elif key.kind.decode(errors="replace") in checksums.FIELDS:
        defects = [*_check_fields(key, copy, backup)]
        yield from defects or (_check_field_names(key) if key.kind == b"zone" else ())
    elif key.kind == b"games":
        for game, stored in key.items:
            place = identity.place_of_settings(game.decode(errors="replace"))
            if isinstance(unseal(stored, place), Corrupt):
                right = _corrected(stored, place)
                yield key.defect(MISMATCH, rewrite(key.full, game, stored, right) if right else None)
    elif key.kind == b"ledger":
        for line, amount in key.items:
            if not re.fullmatch(rb"0|[1-9]\d{0,17}", amount):
                yield key.defect("a line is no number", rewrite(key.full, line, amount, None), is_lossy=True)
    elif key.kind == keys.LISTINGS.encode():
        for id_, stored in key.items:
            if isinstance(unseal(stored, checksums.LISTING), Corrupt):
                # Its zone's next change writes it again.
                yield key.wrong_field(MISMATCH, id_, stored, _corrected(stored, checksums.LISTING))
    elif key.kind in checksums.SEALED_LISTS:
        yield from _check_list(key, checksums.SEALED_LISTS[key.kind])


def check_world_key(copy: redis.Redis, backup: redis.Redis | None) -> Iterator[Defect]:
    raw: Any = copy
    if raw.type(PREFIX + b"world") not in (b"hash", b"none"):
        return
    key = Key(b"world", "hash", [*map(list, raw.hgetall(PREFIX + b"world").items())])
    fields = key.fields
    fresh = {name: secrets.token_hex(size).encode() for name, size in identity.RANDOM_FIELDS.items()}
    if backup is not None:
        fresh[b"id"] = _stored(backup, key.full).get(b"id", fresh[b"id"])
    for name in _NEVER_LOWER if b"secret" not in fields else ():
        if name not in fields:
            yield key.wrong_field(f"it has no count of {name.decode()}", name, None, _restart(name))
    if not (stored := fields.get(b"format")) or not stored.isdigit():
        yield key.wrong_field("it has no format", b"format", stored, b"%d" % FORMAT)
    for name, value in fresh.items():
        if not fields.get(name, b"").isalnum():
            # With a new id, neither its servers nor its backups would know the world.
            defect = key.wrong_field(f"it has no {name.decode()}", name, fields.get(name), value)
            yield defect._replace(is_lossy=name == b"id")
    for name in COUNTERS:
        if not fields.get(name, b"0").isdigit():
            yield key.wrong_field(
                f"its count of {name.decode()} is no number", name, fields[name], _restart(name)
            )
    if (unfinished := fields.get(b"unfinished")) is not None:
        dropped = rewrite(key.full, b"unfinished", unfinished, _without_first_write(unfinished))
        yield key.defect("a script's write cannot be finished", dropped, is_lossy=True)


def _restart(counter: bytes) -> bytes:
    """Servers remember the last commit, and players their last mute. The clock is ahead of both counts."""
    return b"%d" % (time.time() * 1000) if counter in _NEVER_LOWER else b"0"


def check_game_records(key: Key, saved_again: Container[tuple[str, str]]) -> Iterator[Defect]:
    """Each repair corrects a record or quarantines it. `saved_again` has games and zones."""
    if key.type != TYPES.get(key.kind):
        return
    if key.kind == b"zone":
        for field, stored in key.items:
            if _SEALED_FIELD.fullmatch(field):
                game = key.game.decode(errors="replace")
                yield from _check_part(key, field, stored, (game, key.id) in saved_again)
    elif key.kind == b"player" and key.id.isdecimal():
        fields = key.fields
        if b"offline" in fields and isinstance(
            body := unseal(fields.get(b"record", b""), checksums.MESSAGE), Corrupt
        ):
            item = Quarantined.of_message(
                fields.get(b"zone", b"").decode(errors="replace"), int(key.id), body, MISMATCH
            )
            request = repair_keys(
                ("HDEL", key.full, "record"),
                ("RPUSH", key.beside(keys.QUARANTINED), item.encode()),
                expects=[(("HMGET", key.full, "offline", "record"), [b"1", fields.get(b"record", False)])],
                updates=[Update("player", key.full, {"offline": False})],
            )
            yield key.defect(MISMATCH, request)._replace(verb="quarantined the record in")
    elif key.kind == b"inbox":
        for entry_id, *words in key.items:
            if words and isinstance((message := read_message(words)).body, Corrupt):
                item = Quarantined.of_message(key.id, message.account, message.body, MISMATCH)
                request = repair_keys(
                    ("XDEL", key.full, entry_id),
                    ("RPUSH", key.beside(keys.QUARANTINED), item.encode()),
                    expects=[(("XRANGE", key.full, entry_id, entry_id), [[entry_id, words]])],
                )
                yield key.defect(MISMATCH, request)


def _check_part(key: Key, field: bytes, stored: bytes, is_saved_again: bool) -> Iterator[Defect]:
    part = field.removeprefix(b"part:").decode(errors="replace")
    if not isinstance(unseal(stored, place := place_in_zone(key.id, part)), Corrupt):
        return
    if right := _corrected(stored, place):
        yield key.wrong_field(MISMATCH, field, stored, right)
    elif is_saved_again and part.isdecimal():
        # So its owner has not loaded it, and no entry changes it. Any other zone is left to its game.
        item = Quarantined.of_zone(key.id, f"part {part}", MISMATCH, {int(part): Corrupt(stored)})
        writes = ("HDEL", key.full, field), ("RPUSH", key.beside(keys.QUARANTINED), item.encode())
        yield key.defect(MISMATCH, repair_keys(*writes, expects=[(("HGET", key.full, field), stored)]))


def _check_field_names(key: Key) -> Iterator[Defect]:
    """Of a zone. No shard would read a part whose name is damaged, or notice that it is missing."""
    fields = key.fields
    for field, stored in fields.items():
        if field in (b"journals", b"checkpoint", b"sum", b"released") or _SEALED_FIELD.fullmatch(field):
            continue
        reason = f"it has an unknown field, {name_of(field)}"
        item = Quarantined(key.id, "a field", reason, [field, stored])
        kept: Command = ("RPUSH", key.beside(keys.QUARANTINED), item.encode())
        for right in filter(_SEALED_FIELD.fullmatch, checksums.flips(field)):
            place = place_in_zone(key.id, right.removeprefix(b"part:").decode())
            if right not in fields and not isinstance(unseal(stored, place), Corrupt):
                kept = ("HSETNX", key.full, right, stored)
        yield key.defect(
            reason,
            repair_keys(kept, ("HDEL", key.full, field), expects=[(("HGET", key.full, field), stored)]),
        )


def _check_fields(key: Key, copy: redis.Redis, backup: redis.Redis | None) -> Iterator[Defect]:
    kind, fields = key.kind.decode(), key.fields
    if not checksums.has_valid_fields(kind, key.name, fields):
        if right := checksums.correct_fields(kind, key.name, fields):
            stale = [("HDEL", key.full, field) for field in fields.keys() - right.keys()]
            changed = [("HSET", key.full, *pair) for pair in right.items() - fields.items()]
            expects = [(("HGET", key.full, "sum"), fields.get(b"sum"))]
            yield key.defect(MISMATCH, repair_keys(*stale, *changed, expects=expects))
        else:
            yield key.handled("record", MISMATCH)
    elif kind == "account" and b"damaged" in fields:
        yield _clear_account(key, copy, backup)


def _clear_account(key: Key, copy: redis.Redis, backup: redis.Redis | None) -> Defect:
    """A script has marked it, and kept what it found under `quarantine:`."""
    raw: Any = copy
    copies = raw.scan_iter(b"%squarantine:%s:*" % (PREFIX, key.name), 1000)
    found = _stored(copy, max(copies, key=lambda name: (len(name), name), default=b""))
    fields, earlier = key.fields, _stored(backup, key.full) if backup is not None else {}
    if not checksums.has_valid_fields("account", key.name, earlier) or b"damaged" in earlier:
        earlier = {}
    names = [name.encode() for name in checksums.FIELDS["account"]]
    changes: dict[bytes, bytes | None]
    if right := (
        checksums.correct_fields("account", key.name, found)
        or checksums.complete_fields("account", key.name, found, earlier)
    ):
        changes = {name: right.get(name) for name in names if right.get(name) != found.get(name)}
    else:
        # Only what is missing or unusable, as the backup's password or ban may have been changed since.
        changes = {name: earlier.get(name) for name in names if not _is_usable(name, fields.get(name))}
        changes |= {name: earlier.get(name) for name in (b"name", b"name_key", b"look") if earlier}
        for name in (b"name", b"name_key"):
            if name in changes:
                changes[name] = changes[name] or f"Player {key.id}".encode()
    cleared = {name.decode(): value or False for name, value in changes.items()} | {"damaged": False}
    request = repair_keys(
        updates=[Update("account", key.full, cleared)], expects=[(("HGET", key.full, "sum"), fields[b"sum"])]
    )
    defect = key.defect("nobody can log in to it", request, is_lossy=not (right or earlier))
    return defect._replace(needs_write_off=defect.is_lossy)


def _is_usable(name: bytes, value: bytes | None) -> bool:
    if value is None:
        return False
    if name in (b"ban_ends", b"muted_until"):
        return value.isdigit()
    return (
        value.startswith(b"$argon2")
        if name == b"password"
        else value.decode(errors="ignore").encode() == value
    )


def _check_list(key: Key, place: str) -> Iterator[Defect]:
    for (stored,) in key.items:
        if isinstance(unseal(stored, place), Corrupt):
            right = _corrected(stored, place)
            # Neither does anything if the item has left the list meanwhile.
            inserted = [("LINSERT", key.full, "BEFORE", stored, right)] if right else []
            yield key.defect(
                MISMATCH, repair_keys(*inserted, ("LREM", key.full, 1, stored)), is_lossy=not right
            )


def _corrected(stored: bytes, place: str) -> bytes | None:
    return (data := correct(stored, place)) and seal(data, place)


def _stored(client: Any, key: bytes) -> Fields:
    fields: Fields = client.hgetall(key) if client.type(key) == b"hash" else {}
    return fields


def _without_first_write(unfinished: bytes) -> bytes | None:
    unpacker = msgpack.Unpacker(raw=True)
    unpacker.feed(unfinished)
    try:
        _, failure, (_, *rest) = unpacker
    except (ValueError, TypeError):
        return None
    return (
        b"".join(msgpack.packb(each, use_bin_type=False) for each in (rest[0][1], failure, rest))
        if rest
        else None
    )
