"""The TypeScript types in the protocol's pages, and Python's types in the same form, to compare them."""

import re

from clients.web.export.vocabulary import typescript_of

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
    """As the pages have it, where an id is a number like any other."""
    return typescript_of(annotation).replace("bigint", "number")


def keys_of(model):
    """Of a pydantic model."""
    return {field.alias or key: written(field.annotation) for key, field in model.model_fields.items()}
