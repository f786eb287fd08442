"""Reads a folder of TOML files into `Content`, or says in one line what is wrong with it."""

from pathlib import Path
from typing import Any

from pydantic import ValidationError

from shard.games.content_files import ContentError as ContentError
from shard.games.content_files import key_and_cause, read_tables
from shard.games.greed.content.consistency import first_problem
from shard.games.greed.content.problem import suggestion
from shard.games.greed.content.schema import Content

SHIPPED_FOLDER = Path(__file__).parent
FILE_OF_TABLE = {table: f"{table}.toml" for table in Content.model_fields} | {
    "matrix": "turrets.toml",
    "marks": "sites.toml",
}
FILE_NAMES = tuple(dict.fromkeys(FILE_OF_TABLE.values()))


def load_content(folder: Path | None = None) -> Content:
    """Load and check the content. A file in `folder` takes the place of the shipped one of its name."""
    paths = {name: SHIPPED_FOLDER / name for name in FILE_NAMES} | (own_files(folder) if folder else {})
    tables: dict[str, Any] = {}
    for file_name, path in paths.items():
        tables |= read_tables(path, [table for table, home in FILE_OF_TABLE.items() if home == file_name])
    try:
        content = Content.model_validate(tables, by_name=False)
    except ValidationError as error:
        raise _error_at(paths, *key_and_cause(error)) from None
    if problem := first_problem(content):
        raise _error_at(paths, problem.key, problem.cause)
    return content


def own_files(folder: Path) -> dict[str, Path]:
    """A misnamed file is refused, or the shipped one would quietly be used in its place."""
    try:
        paths = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    except OSError as error:
        raise ContentError(folder, f"cannot be read as a folder of content: {error.strerror}") from None
    found: dict[str, Path] = {}
    for path in paths:
        name = path.name.lower()
        if name in found:
            raise ContentError(path, f"differs from {found[name].name} only in letter case: remove one")
        if name in FILE_NAMES:
            found[name] = path
        elif name.endswith((".toml", ".toml.txt")):
            hint = suggestion(name, FILE_NAMES) or f"; they are {', '.join(FILE_NAMES)}"
            raise ContentError(path, f"no content file has this name{hint}")
    if not found:
        raise ContentError(folder, f"holds none of {', '.join(FILE_NAMES)}")
    return found


def _error_at(paths: dict[str, Path], key: str, cause: str) -> ContentError:
    return ContentError(paths[FILE_OF_TABLE[key.partition(".")[0]]], cause, key)
