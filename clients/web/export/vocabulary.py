"""Writes the JavaScript SDK's numbers and message types from `protocol`. Run it after changing that.

They are committed, since `npm pack` runs without Python.
"""

import json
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


def _typescript(annotation: Any) -> str:
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return "bigint" if annotation == Id else _typescript(parts[0])
    if origin is Literal:
        return " | ".join(map(json.dumps, parts))
    if origin in (Union, UnionType):
        return " | ".join(map(_typescript, parts))
    if origin is tuple:
        return f"[{', '.join(map(_typescript, parts))}]"
    if origin is dict:
        return f"Record<string, {_typescript(parts[1])}>"
    if origin is list:
        return f"Array<{_typescript(parts[0])}>"
    return _SIMPLE.get(annotation) or str(annotation.__name__)


def _keys(message: Any) -> dict[str, Any]:
    if is_dataclass(message):
        return get_type_hints(message, include_extras=True)
    return {key: field.annotation for key, field in message.model_fields.items()}


def _interface(message: Any, optional: Iterable[str] = ()) -> str:
    keys = (
        f"  {key}{'?' * (key in optional)}: {_typescript(kind)};\n" for key, kind in _keys(message).items()
    )
    return f"export interface {message.__name__} {{\n{''.join(keys)}}}"


def _conversion(annotation: Any) -> object:
    """What to do to a decoded value: nothing, make it an id, or complete it as the message of this name.

    For a list it is that of each element, and for a tuple that of each part.
    """
    origin, parts = get_origin(annotation), get_args(annotation)
    if annotation == Id or is_dataclass(annotation):
        return "id" if annotation == Id else annotation.__name__
    inner = [_conversion(each) for each in parts] if origin in (list, tuple, Union, UnionType) else []
    if not any(inner):
        return None
    return {"each": inner[0]} if origin is list else inner if origin is tuple else next(filter(None, inner))


def _shape(message: Any) -> dict[str, object]:
    defaults = {
        each.name: each.default if each.default_factory is MISSING else each.default_factory()
        for each in fields(message)
    }
    return {
        "defaults": {key: value for key, value in defaults.items() if value is not MISSING},
        "conversions": {key: how for key, kind in _keys(message).items() if (how := _conversion(kind))},
    }


def _engine() -> Iterator[str]:
    yield from _enums(session.ClientFrame, session.ServerFrame, view.Op)
    yield from _limits(session, "VERSION", "TOKEN_BYTES")
    yield _constant("TRANSIENT_ERRORS", sorted(session.TRANSIENT_ERRORS))
    yield from _limits(limits, "MAX_CLIENT_FRAME_BYTES", "MAX_SERVER_FRAME_BYTES", "MAX_NAME_CHARACTERS")
    yield from _limits(limits, "FIRST_REFUSAL", "HANDSHAKE_TIMEOUT_MS", "SILENCE_TIMEOUT_MS")
    yield from _limits(limits, "PATCH_SIZE", "PATCH_MEMORY", "MAX_HEIGHT")
    yield _constant("OFFSETS", view.OFFSETS, "Array<[number, number]>")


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
    kinds = {kind.type: kind.__name__ for kind in get_args(notices.Notice)}
    yield _constant("NOTICE_SHAPES", kinds, "Record<string, string>")
    shapes = {each.__name__: _shape(each) for each in _greed_messages()}
    yield _constant("SHAPES", shapes, "Record<string, {defaults: object, conversions: object}>")


def _greed_types() -> Iterator[str]:
    yield f"export type Notice = {_typescript(notices.Notice)};"
    yield from map(_interface, _greed_messages())


def _isles() -> Iterator[str]:
    yield from _enums(rooms.Outcome)
    yield from _limits(rooms, "REQUEST")
    yield from _limits(isles_limits, "MAX_CHAT_CHARACTERS", "KEPT_CHAT")


def _isles_types() -> Iterator[str]:
    for name in ("Notice", "Request", "Sphere", "State", "Goods"):
        yield f"export type {name} = {_typescript(getattr(isles, name))};"
    for name in isles.__all__:
        message = getattr(isles, name)
        if isinstance(message, type) and issubclass(message, rooms.FromClient | rooms.FromServer):
            keys = message.model_fields if message in get_args(isles.Request) else {}
            yield _interface(message, [key for key in keys if key != "do" and not keys[key].is_required()])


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
