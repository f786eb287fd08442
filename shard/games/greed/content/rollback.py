"""Makes earlier content fit a world whose land, holds and progress may name the rows that came after it."""

from collections.abc import Iterator, Mapping
from typing import Any

import tomli_w

from protocol.common.files import parse_toml
from shard.content_files import merge_tables
from shard.games.greed.content.checks.reload import SAVED_BY_KEY
from shard.games.greed.content.loader import FEATURE_FILES, TABLES_OF_FILE
from store.world.content import ContentVersion

Tables = dict[str, dict[str, Any]]

# The fields that name a row which could otherwise be removed, and that row's table.
_TABLE_OF_FIELD = {"loot": "loot", "shop": "shops", "dialogue": "dialogue"}
_FATES = {
    "enemies": "as the land may have some, but with weight 0, so that new land gets none",
    "quests": "as players may be on it, and others can still begin it",
}


def with_later_rows(earlier: ContentVersion, current: ContentVersion) -> tuple[ContentVersion, list[str]]:
    """Also returns a warning for each row that stays. A file that gains none keeps its very bytes."""
    features = {name: text for name, text in current.files.items() if name not in earlier.files}
    files = {**earlier.files, **features}
    warnings = [f"{name} stays, as the saved world may depend on it" for name in features]
    tables, before, now = _tables(files), _tables(files), _tables(current.files)
    later = [(table, key) for table in SAVED_BY_KEY for key in now[table] if key not in tables[table]]
    warnings += [
        f"{table}.{key} stays, {_FATES.get(table, 'as the saved world may name it')}" for table, key in later
    ]
    while later:
        table, key = later.pop(0)
        if key not in tables[table]:
            row = tables[table][key] = now[table][key] | ({"weight": 0} if table == "enemies" else {})
            later += _rows_named_by(row)
    _fill_matrix(tables, now["matrix"])
    for name, held in TABLES_OF_FILE.items():
        if name not in FEATURE_FILES and any(tables[table] != before[table] for table in held):
            own = parse_toml(files[name])
            for table in held:
                own[table] |= {
                    key: row for key, row in tables[table].items() if row != before[table].get(key)
                }
            heading = (
                f"# That of content {earlier.digest}, with the rows that the world has gained since.\n\n"
            )
            files[name] = (heading + tomli_w.dumps(own)).encode()
    return ContentVersion(files), warnings


def _tables(files: Mapping[str, bytes]) -> Tables:
    return merge_tables(parse_toml(files[name]) for name in TABLES_OF_FILE if name in files)


def _rows_named_by(row: dict[str, Any]) -> Iterator[tuple[str, str]]:
    yield from ((table, row[field]) for field, table in _TABLE_OF_FIELD.items() if field in row)
    yield from (("dialogue", choice["to"]) for choice in row.get("choices", ()))


def _fill_matrix(tables: Tables, current: Tables) -> None:
    """A later base or turret may be of a new class. A pair of classes that never met gets no bonus."""
    matrix = tables["matrix"]
    for turret_class in (*matrix, *(turret["class"] for turret in tables["turrets"].values())):
        row = matrix.setdefault(turret_class, {})
        for base in tables["bases"].values():
            row.setdefault(base["class"], current.get(turret_class, {}).get(base["class"], 0))
