"""Writes the JavaScript SDK's numbers and message types from `protocol`. Run it after changing that.

They are committed, since `npm pack` runs without Python.
"""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import MISSING, fields, is_dataclass
from enum import IntEnum
from pathlib import Path
from types import ModuleType, NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from protocol import greed, isles, limits, rooms, session, view
from protocol.greed import limits as greed_limits
from protocol.greed import notices
from protocol.greed.notices.play import Id
from protocol.isles import limits as isles_limits

SDK = Path(__file__).parents[1] / "sdk"
_HEADER = "// Written by `python -m clients.web.export.vocabulary`. Do not edit.\n\n"
_SIMPLE = {int: "number", float: "number", str: "string", bool: "boolean", NoneType: "null"}
_SHAPES_TYPE = 'import("{}/shapes.js").Shapes'
# What a server of release 0.1.0 leaves out of GREED's catalog.
_CATALOG_DEFAULTS: dict[str, dict[str, object]] = {
    "Catalog": {
        "alert_steps": limits.VIEW_RADIUS,
        "ram_strength": 1,
        "speed_percent_per_level": 0,
        "level_strength": [100],
        "bosses": {},
    },
    "Tile": {"speed_percent": 0},
    "Base": {"rare": None},
    "Turret": {"rare": None},
}


def _constant(name: str, value: object, declared: str = "") -> str:
    comment, text = f"/** @type {{{declared}}} */\n" if declared else "", json.dumps(value)
    if isinstance(value, dict):
        lines = (f"  {json.dumps(str(key))}: {json.dumps(each)},\n" for key, each in value.items())
        text = f"{{\n{''.join(lines)}}}"
    return f"{comment}export const {name} = {text};"


def _enums(*enums: type[IntEnum]) -> Iterator[str]:
    return (_constant(each.__name__, {member.name: member.value for member in each}) for each in enums)


def _limits(module: ModuleType, *names: str) -> Iterator[str]:
    return (_constant(name, getattr(module, name)) for name in names)


def typescript_of(annotation: Any) -> str:
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return "bigint" if annotation == Id else typescript_of(parts[0])
    if origin is Literal:
        return " | ".join(map(json.dumps, parts))
    if origin in (Union, UnionType):
        return " | ".join(map(typescript_of, parts))
    if origin is tuple:
        return f"[{', '.join(map(typescript_of, parts))}]"
    if origin is dict:
        return f"Record<string, {typescript_of(parts[1])}>"
    if origin is list:
        element = typescript_of(parts[0])
        return f"({element})[]" if " | " in element else f"{element}[]"
    return _SIMPLE.get(annotation) or str(annotation.__name__)


def _keys(message: Any) -> dict[str, Any]:
    if is_dataclass(message):
        hints = get_type_hints(message, include_extras=True)
        return {each.name: hints[each.name] for each in fields(message)}
    return {key: field.annotation for key, field in message.model_fields.items()}


def _interface(message: Any, optional: Iterable[str] = ()) -> str:
    keys = (
        f"  {key}{'?' * (key in optional)}: {typescript_of(kind)};\n" for key, kind in _keys(message).items()
    )
    return f"export interface {message.__name__} {{\n{''.join(keys)}}}"


def _kind(written: str) -> object:
    """A TypeScript type as a `Kind` of shapes.js. Any word passes for a literal, as a server may add more."""
    if written.endswith(" | null"):
        return {"orNull": _kind(written.removesuffix(" | null"))}
    if found := re.fullmatch(r"\(?(.*?)\)?\[\]", written):
        return {"list": _kind(found[1])}
    if found := re.fullmatch(r"Record<string, (.*)>", written):
        return {"record": _kind(found[1])}
    if written.startswith("["):
        return [*map(_kind, written[1:-1].split(", "))]
    return "string" if written.startswith('"') else written


def _defaults(message: Any) -> dict[str, object]:
    if not is_dataclass(message):
        optional = {key: each for key, each in message.model_fields.items() if not each.is_required()}
        return {key: each.get_default(call_default_factory=True) for key, each in optional.items()}
    defaults = {
        each.name: each.default if each.default_factory is MISSING else each.default_factory()
        for each in fields(message)
    }
    return {key: value for key, value in defaults.items() if value is not MISSING}


def _shapes(messages: Iterable[Any]) -> dict[str, object]:
    return {
        each.__name__: {
            "keys": {key: _kind(typescript_of(kind)) for key, kind in _keys(each).items()},
            "defaults": _defaults(each),
        }
        for each in messages
    }


def _catalog_shapes() -> dict[str, object]:
    """GREED's catalog has no class in `protocol`, so these come from its types."""
    source = (SDK / "greed/catalog.ts").read_text("utf-8")
    shapes: dict[str, object] = {
        name: _kind(written) for name, written in re.findall(r"export type (\w+) = (.*);", source)
    }
    for name, body in re.findall(r"interface (\w+) {(.*?)}", source, re.DOTALL):
        keys = {
            key: {"orAbsent": _kind(written)} if mark else _kind(written)
            for key, mark, written in re.findall(r"(\w+)(\??):[\s|]+(.*?);", body, re.DOTALL)
        }
        shapes[name] = {"keys": keys, "defaults": _CATALOG_DEFAULTS.get(name, {})}
    return shapes


def _notice_shapes(union: Any) -> str:
    names = {str(_defaults(each)["type"]): each.__name__ for each in get_args(union)}
    return _constant("NOTICE_SHAPES", names, "Record<string, string>")


def _engine() -> Iterator[str]:
    yield from _enums(session.ClientFrame, session.ServerFrame, view.Op)
    yield from _limits(session, "VERSION", "TOKEN_BYTES")
    yield _constant("TRANSIENT_ERRORS", sorted(session.TRANSIENT_ERRORS))
    yield from _limits(limits, "MAX_CLIENT_FRAME_BYTES", "MAX_SERVER_FRAME_BYTES", "MAX_NAME_CHARACTERS")
    yield from _limits(limits, "FIRST_REFUSAL", "HANDSHAKE_TIMEOUT_MS", "SILENCE_TIMEOUT_MS")
    yield from _limits(limits, "PATCH_SIZE", "PATCH_MEMORY", "MAX_HEIGHT")
    yield _constant("OFFSETS", view.OFFSETS, "Array<[number, number]>")
    maps = session.Welcome, session.Status, session.Countdown, session.Error, session.AccountReply
    yield _constant("SHAPES", _shapes(maps), _SHAPES_TYPE.format("."))


def _greed_messages() -> list[Any]:
    return [each for name in notices.__all__ if is_dataclass(each := getattr(notices, name))]


def _greed() -> Iterator[str]:
    yield from _enums(
        greed.Kind, greed.Verb, greed.Outcome, greed.EventKind, greed.Order, greed.Intent, greed.Rank
    )
    yield _constant("REASONS", greed.REASONS, "Record<number, string>")
    yield _constant("TURN_VERBS", [verb for verb in greed.Verb if verb.takes_turn])
    yield _constant("CORE_VERBS", [verb for verb in greed.Verb if not verb.is_scripted])
    yield from _limits(greed_limits, "MAX_CHAT_CHARACTERS", "MAX_TAG_CHARACTERS")
    sent = {
        each.number: {"name": each.name, "table": each.table, "isWide": each.largest > 2**53}
        for each in greed.FIELDS
        if each.audience is not view.Audience.NOBODY
    }
    yield _constant("FIELDS", sent, "Record<number, {name: string, table: string | null, isWide: boolean}>")
    yield _notice_shapes(notices.Notice)
    yield _constant("SHAPES", _shapes(_greed_messages()), _SHAPES_TYPE.format(".."))
    yield _constant("CATALOG_SHAPES", _catalog_shapes(), _SHAPES_TYPE.format(".."))


def _greed_types() -> Iterator[str]:
    yield f"export type Notice = {typescript_of(notices.Notice)};"
    yield from map(_interface, _greed_messages())


def _isles_messages() -> list[Any]:
    named = (getattr(isles, name) for name in isles.__all__)
    bases = rooms.FromClient, rooms.FromServer
    return [each for each in named if isinstance(each, type) and issubclass(each, bases)]


def _isles() -> Iterator[str]:
    yield from _enums(rooms.Outcome)
    yield from _limits(rooms, "REQUEST")
    yield from _limits(isles_limits, "MAX_CHAT_CHARACTERS", "KEPT_CHAT")
    yield _notice_shapes(isles.Notice)
    heard = [each for each in _isles_messages() if each not in get_args(isles.Request)]
    yield _constant("SHAPES", _shapes(heard), _SHAPES_TYPE.format(".."))


def _isles_types() -> Iterator[str]:
    for name in ("Notice", "Request", "Sphere", "State", "Goods"):
        yield f"export type {name} = {typescript_of(getattr(isles, name))};"
    for message in _isles_messages():
        optional = _defaults(message).keys() - {"do"} if message in get_args(isles.Request) else ()
        yield _interface(message, optional)


def render() -> dict[Path, str]:
    files = {
        "vocabulary.js": _engine(),
        "greed/vocabulary.js": _greed(),
        "greed/notices.ts": _greed_types(),
        "isles/vocabulary.js": _isles(),
        "isles/messages.ts": _isles_types(),
    }
    return {SDK / name: _HEADER + "\n".join(parts) + "\n" for name, parts in files.items()}


if __name__ == "__main__":
    for path, text in render().items():
        path.write_text(text, "utf-8")
