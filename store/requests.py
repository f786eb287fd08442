"""A request is one Lua script with its argument, and the way to read its reply.

All that servers send are safe to repeat, so the answer to an unknown outcome is to send it again.
"""

import hashlib
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, Generic, NamedTuple, TypeVar

import msgpack

from store.errors import Refused

T = TypeVar("T")

KEY_PREFIX = "{tessera}:"
WORLD_KEY = f"{KEY_PREFIX}world"
# Such a line in a script stands for a file of functions that a few scripts share.
_INCLUDE = re.compile(r"^--include (\w+)$", re.MULTILINE)


class Script(NamedTuple):
    source: str
    sha: str


@cache
def _script(name: str) -> Script:
    folder = files("store") / "lua"
    shebang, body = (folder / f"{name}.lua").read_text("utf-8").split("\n", 1)
    body = _INCLUDE.sub(lambda line: (folder / f"{line[1]}.lua").read_text("utf-8"), body)
    source = "\n".join((shebang, (folder / "prelude.lua").read_text("utf-8"), body))
    return Script(source, hashlib.sha1(source.encode(), usedforsecurity=False).hexdigest())


@dataclass(frozen=True)
class Request(Generic[T]):
    name: str
    argument: bytes
    convert: Callable[[Any], T]

    def command(self, *, with_source: bool) -> tuple[str | bytes, ...]:
        script = _script(self.name)
        start = ("EVAL", script.source) if with_source else ("EVALSHA", script.sha)
        return (*start, "1", WORLD_KEY, self.argument)

    def read(self, reply: list[Any]) -> T | Refused:
        status, value, *_ = *reply, None
        return self.convert(value) if status == b"ok" else Refused(status.decode(), value)


def request(script: str, convert: Callable[[Any], T], /, **argument: object) -> Request[T]:
    given = {key: value for key, value in argument.items() if value is not None}
    # Redis's msgpack reader has no binary type.
    return Request(script, msgpack.packb(given, use_bin_type=False), convert)


def ignore(_: object) -> None:
    """For a script whose reply says nothing more than "ok"."""
