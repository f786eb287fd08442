"""Reads all that is stored of a game. Only for a Redis that nobody is writing to, or the result tears."""

from collections.abc import Iterator
from typing import Any

import msgpack
import redis

from store.commits import Location, Message, SetAside
from store.journals import SavedZone
from store.mail import read_message
from store.requests import KEY_PREFIX


class Inventory:
    def __init__(self, client: redis.Redis, game: str) -> None:
        self._client: Any = client
        self._prefix = f"{KEY_PREFIX}game:{game}:"

    def zones(self) -> Iterator[tuple[str, SavedZone, dict[int, bytes | None]]]:
        for zone in sorted({*self._names("zone"), *self._names("journal")}):
            fields = self._client.hgetall(f"{self._prefix}zone:{zone}")
            positions = [int(fields.get(name, 0)) for name in (b"checkpoint", b"position")]
            saved = SavedZone.from_reply([fields.get(b"head"), *positions, self._stream(f"journal:{zone}")])
            parts = {int(name[5:]): value for name, value in fields.items() if name.startswith(b"part:")}
            yield zone, saved, parts

    def messages(self) -> Iterator[tuple[str, Message]]:
        for zone in self._names("inbox"):
            for _, fields in self._stream(f"inbox:{zone}"):
                yield zone, read_message(fields)

    def locations(self) -> dict[int, Location]:
        accounts = self._names("player")
        pipeline = self._client.pipeline(transaction=False)
        for account in accounts:
            pipeline.hmget(f"{self._prefix}player:{account}", "zone", "record")
        return {
            int(account): Location((zone or b"nowhere").decode(errors="replace"), record)
            for account, (zone, record) in zip(accounts, pipeline.execute(), strict=True)
        }

    def ledger(self) -> dict[str, int]:
        lines = self._client.hgetall(f"{self._prefix}ledger")
        return {line.decode(): int(amount) for line, amount in lines.items()}

    def set_aside(self) -> list[SetAside]:
        return [
            SetAside(**msgpack.unpackb(item))
            for item in self._client.lrange(f"{self._prefix}set-aside", 0, -1)
        ]

    def _names(self, kind: str) -> list[str]:
        prefix = f"{self._prefix}{kind}:"
        return sorted(
            {key.decode().removeprefix(prefix) for key in self._client.scan_iter(f"{prefix}*", 1000)}
        )

    def _stream(self, name: str) -> list[tuple[bytes, list[bytes]]]:
        entries = self._client.xrange(self._prefix + name)
        return [(id_, [word for pair in fields.items() for word in pair]) for id_, fields in entries]
