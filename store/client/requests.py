"""A request is one Lua script with its argument, and the way to read its reply.

All that servers send are idempotent, so one whose outcome is unknown is sent again.
"""

import hashlib
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

import msgpack

from store import keys, limits
from store.checksums import FIELDS
from store.errors import Refused

T = TypeVar("T")

# README.md explains these lines of a script.
_INCLUDE = re.compile(r"^--include (\w+)$", re.MULTILINE)
_NEEDS = re.compile(r"^--needs (nothing|world)$", re.MULTILINE)
_CONSTANT = re.compile(r"\b(keys|limits)\.([A-Z_]+)\b")


class Script(NamedTuple):
    source: str
    sha: str
    is_read_only: bool


@cache
def lua_files() -> dict[str, Path]:
    """By name. Each lies beside its caller, and no two have one name."""
    return {path.stem: path for path in Path(keys.__file__).parent.rglob("*.lua")}


def read_lua(name: str) -> str:
    return lua_files()[name].read_text("utf-8")


def _with_includes(source: str, included: set[str]) -> str:
    def include(line: re.Match[str]) -> str:
        if line[1] in included:
            return ""
        included.add(line[1])
        return _with_includes(read_lua(line[1]), included)

    return _INCLUDE.sub(include, source)


@cache
def script(name: str) -> Script:
    shebang, body = read_lua(name).split("\n", 1)
    needs = _NEEDS.search(body)
    fields = ", ".join(f"{kind} = {{{', '.join(map(repr, names))}}}" for kind, names in FIELDS.items())
    source = "\n".join(
        (
            shebang,
            f"local FORMAT, FIELDS = '{keys.FORMAT}', {{{fields}}}",
            read_lua("transaction"),
            read_lua("prelude"),
            f"return run('{needs[1] if needs else 'whole world'}', function()",
            _with_includes(body, set()),
            "end)",
        )
    )
    source = _CONSTANT.sub(lambda use: repr(getattr(keys if use[1] == "keys" else limits, use[2])), source)
    sha = hashlib.sha1(source.encode(), usedforsecurity=False).hexdigest()
    return Script(source, sha, "no-writes" in shebang)


@dataclass(frozen=True)
class Request(Generic[T]):
    name: str
    argument: bytes
    convert: Callable[[Any], T]
    bulk: bytes = b""
    """The script's `bulk`. Lua hashes each string that it makes, so bytes in `argument` cost twice."""

    def command(
        self, *, with_source: bool, prefix: str = keys.KEY_PREFIX, world_id: str = "", commits: int = 0
    ) -> tuple[str | bytes, ...]:
        """It runs only in the world of that id, if given, and only if that has had as many commits."""
        own = script(self.name)
        start = ("EVAL", own.source) if with_source else ("EVALSHA", own.sha)
        return (*start, *keys.script_keys(prefix), self.argument, world_id, str(commits), self.bulk)

    def read(self, reply: list[Any]) -> T | Refused:
        status, value, *_ = reply
        return self.convert(value) if status == b"ok" else Refused(status.decode(), value)


def request(name: str, convert: Callable[[Any], T], /, **argument: object) -> Request[T]:
    given = {key: value for key, value in argument.items() if value is not None}
    # Redis's msgpack reader has no binary type.
    return Request(name, msgpack.packb(given, use_bin_type=False), convert)


def ignore(_: object) -> None:
    """For a script whose reply says nothing more than "ok"."""
