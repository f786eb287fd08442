"""Reads a folder of TOML files into `Content`, or says in one line what is wrong with it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from shard.content_files import ContentError, key_and_cause, parse_tables, read_file
from shard.games.greed.content.checks.consistency import first_problem
from shard.games.greed.content.checks.problem import suggestion
from shard.games.greed.content.schema import Content

SHIPPED_FOLDER = Path(__file__).parent
FILE_OF_TABLE = {table: f"{table}.toml" for table in Content.model_fields} | {
    "matrix": "turrets.toml",
    "marks": "sites.toml",
}
FILE_NAMES = tuple(dict.fromkeys(FILE_OF_TABLE.values()))


def load_content(folder: Path | None = None) -> Content:
    return load_files(folder)[1]


def load_files(folder: Path | None) -> tuple[dict[str, bytes], Content]:
    """Read and check the content."""
    paths = find_files(folder)
    files = {name: read_file(path) for name, path in paths.items()}
    return files, parse_content(files, paths)


def find_files(folder: Path | None) -> dict[str, Path]:
    """A file in `folder` takes the place of the shipped one of its name."""
    return {name: SHIPPED_FOLDER / name for name in FILE_NAMES} | (own_files(folder) if folder else {})


def parse_content(files: Mapping[str, bytes], paths: Mapping[str, Path]) -> Content:
    """The paths are only for an error to name."""
    tables: dict[str, Any] = {}
    for file_name, path in paths.items():
        expected = [table for table, home in FILE_OF_TABLE.items() if home == file_name]
        tables |= parse_tables(files[file_name], path, expected)
    try:
        content = Content.model_validate(tables, by_name=False)
    except ValidationError as error:
        raise error_at(paths, *key_and_cause(error)) from None
    if problem := first_problem(content):
        raise error_at(paths, problem.key, problem.cause)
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


def error_at(paths: Mapping[str, Path], key: str, cause: str) -> ContentError:
    return ContentError(paths[FILE_OF_TABLE[key.partition(".")[0]]], cause, key)
