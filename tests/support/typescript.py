"""The TypeScript types in the protocol's pages, and Python's types in the same form, to compare them."""

import re
from types import NoneType, UnionType
from typing import Annotated, Literal, Union, get_args, get_origin

_SIMPLE = {int: "number", str: "string", bool: "boolean", NoneType: "null"}
_ALIASES = {"Id": "number", "Goods": "Record<string, number>"}


def types_in(page):
    """Each map's keys and their types, by its name. An optional key ends with a question mark."""
    code = re.sub("//.*", "", "".join(re.findall(r"```ts\n(.*?)```", page, re.DOTALL)))
    code = re.sub(r"\w+", lambda word: _ALIASES.get(word[0], word[0]), " ".join(code.split()))
    return {
        name: dict(re.findall(r"([\w?]+): (.*?) ?(?:;|$)", body))
        for name, body in re.findall(r"type (\w+) = {(.*?)};", code)
    }


def written(annotation):
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return written(parts[0])
    if origin is Literal:
        return " | ".join(f'"{word}"' for word in parts)
    if origin in (Union, UnionType):
        return " | ".join(map(written, parts))
    if origin is tuple:
        return f"[{', '.join(map(written, parts))}]"
    if origin is dict:
        return f"Record<string, {written(parts[1])}>"
    if origin is list:
        element = written(parts[0])
        return f"({element})[]" if " | " in element else f"{element}[]"
    return _SIMPLE.get(annotation) or annotation.__name__


def keys_of(model):
    """Of a pydantic model."""
    return {field.alias or key: written(field.annotation) for key, field in model.model_fields.items()}
