"""A game's content files, stored under their hash. All its shards play by the current ones."""

import hashlib
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest
from typing import NamedTuple

import msgpack

from store import checksums
from store.client.requests import Request, ignore, request
from store.errors import DamagedRecord

HASH_DIGITS = 16
# Why a poll is refused when the shard's content is no longer the current one.
STALE = "stale_content"


@dataclass(frozen=True)
class ContentVersion:
    files: Mapping[str, bytes]

    @cached_property
    def digest(self) -> str:
        """The content's hash, as it is stored, and as commands, logs and metrics show it."""
        return hashlib.sha256(msgpack.packb(sorted(self.files.items()))).hexdigest()[:HASH_DIGITS]

    def __hash__(self) -> int:
        return hash(self.digest)

    def changed_since(self, other: "ContentVersion") -> list[str]:
        return sorted(name for name, text in self.files.items() if text != other.files.get(name))


class ReplacedContent(NamedTuple):
    version: ContentVersion
    at_s: int

    def encode(self) -> bytes:
        packed = msgpack.packb({"at_s": self.at_s, "files": self.version.files})
        return checksums.seal(zlib.compress(packed), checksums.CONTENT)


class StaleShard(NamedTuple):
    """An incarnation that has yet to be seen playing by the current content."""

    id: str
    heartbeat: int


class DamagedContent(DamagedRecord):
    def __init__(self, stored_hash: bytes, found: ContentVersion) -> None:
        super().__init__(
            "the world's stored content is damaged, as it does not match its hash: "
            "run 'tessera repair', or replace it with 'tessera admin reload'"
        )
        self.digest = stored_hash
        self.found = found

    def corrected(self, known: Iterable[ContentVersion]) -> ContentVersion | None:
        """The content as it was stored, if these versions have what is damaged."""
        if sum(ours != theirs for ours, theirs in zip_longest(self.digest, self.found.digest.encode())) == 1:
            return self.found
        for version in known:
            patched = (
                ContentVersion({**self.found.files, name: text}) for name, text in version.files.items()
            )
            for candidate in (version, *patched):
                if candidate.digest.encode() == self.digest:
                    return candidate
        return None


def _read_version(reply: list[bytes]) -> ContentVersion:
    current, *fields = reply
    names = (name.decode(errors="replace") for name in fields[::2])
    version = ContentVersion(dict(zip(names, fields[1::2], strict=True)))
    if version.digest.encode() != current:
        raise DamagedContent(current, version)
    return version


def open_content(game: str, version: ContentVersion) -> Request[ContentVersion]:
    """Store a game's content unless it has some, and return that which counts."""
    stored = {"game": game, "hash": version.digest, "files": version.files}
    return request("open_content", lambda other: _read_version(other) if other else version, **stored)


def read_content(game: str) -> Request[ContentVersion | None]:
    return request("read_content", lambda reply: _read_version(reply) if reply else None, game=game)


def replace_content(
    game: str,
    old: ContentVersion | DamagedContent,
    new: ContentVersion,
    replaced: ReplacedContent | None = None,
) -> Request[None]:
    """Refused as "overtaken" if the current content is neither of the two. `replaced` joins the history."""
    stored = {"game": game, "old": old.digest, "hash": new.digest, "files": new.files}
    return request("replace_content", ignore, replaced=replaced and replaced.encode(), **stored)


def read_replaced(game: str) -> Request[list[ReplacedContent]]:
    """Oldest first."""

    def convert(reply: list[bytes]) -> list[ReplacedContent]:
        records = (
            msgpack.unpackb(zlib.decompress(each)) for each in checksums.intact(reply, checksums.CONTENT)
        )
        return [ReplacedContent(ContentVersion(each["files"]), each["at_s"]) for each in records]

    return request("read_replaced_content", convert, game=game)


def read_stale_shards(game: str) -> Request[dict[str, StaleShard]]:
    """By incarnation: those that were alive when the content was last replaced, and still are."""

    def convert(reply: list[list[bytes]]) -> dict[str, StaleShard]:
        return {number.decode(): StaleShard(id_.decode(), int(beats)) for number, id_, beats in reply}

    return request("read_stale_shards", convert, game=game)
