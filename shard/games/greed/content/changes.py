"""The values in which two versions of the content differ."""

import json
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from shard.games.greed.content.schema import Content


class Change(NamedTuple):
    kind: Literal["added", "removed", "changed"]
    key: str
    old: Any
    new: Any

    def __str__(self) -> str:
        values = (
            json.dumps(_without_unset(value), ensure_ascii=False)
            for value in (self.old, self.new)
            if value is not None
        )
        return f"{self.kind:<8}{self.key}: {' -> '.join(values)}"


def changes(old: Content, new: Content) -> list[Change]:
    """A field that a file leaves out counts as its default."""
    return list(differences(old.model_dump(), new.model_dump()))


def differences(old: Any, new: Any, *path: str) -> Iterator[Change]:
    if _is_list_of_tables(old) and _is_list_of_tables(new):
        old, new = dict(enumerate(old)), dict(enumerate(new))
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from differences(old.get(key), new.get(key), *path, str(key))
    elif old != new:
        yield Change(
            "added" if old is None else "removed" if new is None else "changed", ".".join(path), old, new
        )


def _is_list_of_tables(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(each, dict) for each in value)


def _without_unset(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_unset(each) for key, each in value.items() if each is not None}
    return list(map(_without_unset, value)) if isinstance(value, list) else value
