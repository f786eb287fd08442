"""Reads all that is stored of a game. Only for a Redis that nobody is writing to, or the result tears.

What cannot be read is left out and noted, so that one bad key does not hide the rest.
"""

import contextlib
import re
from collections.abc import Iterator
from typing import Any

import redis

from store import keys
from store.checksums import MESSAGE, MISMATCH, has_valid_fields, unseal
from store.client.world_client import prefix_of
from store.world.claims import StoredClaim
from store.world.commits import Location, Message
from store.world.journals import Journal, SavedZone, with_sections
from store.world.parts import unpack_parts
from store.world.quarantine import Quarantined
from store.world.tick_input import read_message


class WorldReader:
    def __init__(self, client: redis.Redis, game: str) -> None:
        self._client: Any = client
        self._prefix = f"{prefix_of(client)}game:{game}:"
        self._damage: list[str] = []
        self._journals: dict[str, Journal] = {}

    def zone_names(self) -> list[str]:
        return self._names("zone")

    def zones(self) -> Iterator[tuple[str, SavedZone, dict[int, bytes | None]]]:
        for zone in self.zone_names():
            with self._reading(f"zone {zone}"):
                yield zone, *self.zone(zone)

    def zone(self, zone: str) -> tuple[SavedZone, dict[int, bytes | None]]:
        """Each journal is read once, so ask a new reader after the world has changed."""
        fields = self._client.hgetall(f"{self._prefix}zone:{zone}")
        saved = SavedZone.from_reply(
            zone, [fields.get(name) for name in (b"head", b"checkpoint", b"journals")]
        )
        saved = with_sections(zone, saved, {name: self._journal(name) for name, _ in saved.starts})
        parts = {}
        # One bad name must not hide the other parts, or a repair would take their players for lost.
        for name in (name for name in fields if name.startswith(b"part:")):
            with self._reading(f"zone {zone}"):
                parts[_number(name[5:])] = fields[name]
        return saved, unpack_parts(zone, parts, parts.values())

    def messages(self) -> Iterator[tuple[str, Message]]:
        for zone in self._names("inbox"):
            for _, fields in self._stream(f"inbox:{zone}", f"the inbox of zone {zone}"):
                yield zone, read_message(fields)

    def mailboxes(self) -> Iterator[Message]:
        """The kept messages that wait for players who are offline. A damaged one's body is `Corrupt`."""
        for account in self._names("mailbox"):
            with self._reading(f"the mailbox of account {account}"):
                for stored in self._client.lrange(f"{self._prefix}mailbox:{account}", 0, -1):
                    yield Message(_number(account.encode()), unseal(stored, MESSAGE))

    def claims(self) -> dict[int, StoredClaim]:
        found = {}
        for id_ in self._names("claim"):
            with self._reading(f"claim {id_}"):
                fields = self._client.hgetall(name := f"{self._prefix}claim:{id_}")
                if not has_valid_fields("claim", keys.without_prefix(name.encode()), fields):
                    raise ValueError(MISMATCH)
                account, rate, season = (int(fields[each]) for each in (b"account", b"rate", b"season"))
                body = unseal(fields[b"body"], MESSAGE)
                found[_number(id_.encode())] = StoredClaim(
                    _text(fields[b"zone"]), account, rate, season, body
                )
        return found

    def locations(self) -> dict[int, Location]:
        accounts = self._names("player")
        pipeline = self._client.pipeline(transaction=False)
        for account in accounts:
            pipeline.hmget(f"{self._prefix}player:{account}", "zone", "offline", "record")
        found = {}
        for account, reply in zip(accounts, pipeline.execute(raise_on_error=False), strict=True):
            with self._reading(f"the location of account {account}"):
                if isinstance(reply, Exception):
                    raise reply
                zone, is_offline, stored = reply
                record = unseal(stored or b"", MESSAGE) if is_offline or stored else None
                found[_number(account.encode())] = Location(_text(zone or b"nowhere"), record)
        return found

    def ledger(self) -> dict[str, int]:
        found = {}
        with self._reading("the ledger"):
            for line, amount in self._client.hgetall(f"{self._prefix}ledger").items():
                with self._reading(f"the ledger's line {_text(line)}"):
                    found[_text(line)] = _number(amount)
        return found

    def quarantined(self) -> list[Quarantined]:
        return [item for _, item in self.quarantined_as_stored()]

    def quarantined_as_stored(self) -> list[tuple[bytes, Quarantined]]:
        found = []
        with self._reading("the list of what is quarantined"):
            found = self._client.lrange(f"{self._prefix}{keys.QUARANTINED}", 0, -1)
        return [(stored, Quarantined.decode(stored)) for stored in found]

    def marked_players(self) -> dict[int, bool]:
        """Those that a script has found damaged, and whether each has an offline record."""
        accounts = [name for name in self._names("player") if name.isdecimal()]
        pipeline = self._client.pipeline(transaction=False)
        for account in accounts:
            pipeline.hexists(f"{self._prefix}player:{account}", "damaged")
        return {
            int(account): self._client.hexists(f"{self._prefix}player:{account}", "record")
            for account, is_marked in zip(accounts, pipeline.execute(raise_on_error=False), strict=True)
            if is_marked is True
        }

    def name_of(self, account: int) -> bytes | None:
        name: bytes | None = self._client.hget(f"{prefix_of(self._client)}account:{account}", "name")
        return name

    def owned_zones(self) -> list[str]:
        return sorted(map(_text, self._client.hkeys(f"{self._prefix}owners")))

    def listing_ids(self) -> list[str]:
        found = []
        with self._reading("the listings"):
            found = self._client.hkeys(f"{self._prefix}{keys.LISTINGS}")
        return sorted(map(_text, found))

    def take_damage(self) -> list[str]:
        """What has been left out, and why, since the last call."""
        damage, self._damage = self._damage, []
        return damage

    @contextlib.contextmanager
    def _reading(self, what: str) -> Iterator[None]:
        try:
            yield
        except redis.ResponseError as error:
            if "WRONGTYPE" not in str(error):
                raise
            self._damage.append(f"{what} cannot be read: its key holds another type of value")
        except (ValueError, TypeError) as error:
            self._damage.append(f"{what} cannot be read: {str(error) or 'it is not msgpack'}")

    def _names(self, kind: str) -> list[str]:
        prefix = f"{self._prefix}{kind}:"
        names = set()
        for key in set(self._client.scan_iter(f"{prefix}*", 1000)):
            with self._reading(f"the key {_text(key)}"):
                names.add(key.decode().removeprefix(prefix))
        return sorted(names)

    def _journal(self, name: str) -> Journal:
        if name not in self._journals:
            self._journals[name], key = Journal(), f"{self._prefix}journal:{name}"
            if entries := self._stream(f"journal:{name}", f"the journal {name}"):
                self._journals[name].add(entries, self._client.xinfo_stream(key)["last-generated-id"])
        return self._journals[name]

    def _stream(self, name: str, what: str) -> list[tuple[bytes, list[bytes]]]:
        entries = []
        with self._reading(what):
            entries = self._client.xrange(self._prefix + name)
        return [(id_, [word for pair in fields.items() for word in pair]) for id_, fields in entries]


def _text(stored: bytes) -> str:
    return stored.decode(errors="replace")


def _number(stored: bytes) -> int:
    """As strict as Redis itself, which could not add to " 1" or "01"."""
    if not re.fullmatch(rb"0|-?[1-9]\d{0,18}", stored):
        raise ValueError(f"{_text(stored[:40])!r} is not a number")
    return int(stored)
