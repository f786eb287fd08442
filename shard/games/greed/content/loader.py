"""Reads a folder of TOML files into `Content`, or says in one line what is wrong with it."""

import codecs
import tomllib
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from shard.games.greed.content.consistency import find_problems
from shard.games.greed.content.schema import Content

SHIPPED_FOLDER = Path(__file__).parent
FILE_OF_TABLE = {table: f"{table}.toml" for table in Content.model_fields} | {"matrix": "turrets.toml"}


class ContentError(ValueError):
    """The content cannot be used. The message names the file, the key and the cause."""

    def __init__(self, path: Path, cause: str, key: str | None = None) -> None:
        message = f"{path}: {cause}" if key is None else f"{path}: {key}: {cause}"
        super().__init__(" ".join(message.splitlines()))


def load_content(folder: Path | None = None) -> Content:
    """Load and check the content in `folder`, by default the shipped files."""
    folder = folder or SHIPPED_FOLDER
    tables: dict[str, Any] = {}
    for file_name in dict.fromkeys(FILE_OF_TABLE.values()):
        tables |= _read_tables(folder / file_name)
    try:
        content = Content.model_validate(tables, by_name=False)
    except ValidationError as error:
        # A misspelt key is both unknown and missing, and the unknown one is what the author typed.
        detail = min(error.errors(), key=lambda detail: detail["type"] != "extra_forbidden")
        key = ".".join(str(part) for part in detail["loc"] if part != "[key]")
        raise _error_at(folder, key, _explain(detail)) from None
    if problem := next(find_problems(content), None):
        raise _error_at(folder, problem.key, problem.cause)
    return content


def _error_at(folder: Path, key: str, cause: str) -> ContentError:
    return ContentError(folder / FILE_OF_TABLE[key.partition(".")[0]], cause, key)


def _read_tables(path: Path) -> dict[str, Any]:
    try:
        tables = tomllib.loads(_read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise ContentError(path, f"not valid TOML: {error}") from None
    expected = [table for table, file_name in FILE_OF_TABLE.items() if file_name == path.name]
    for table in tables:
        if table not in expected:
            raise ContentError(path, f"unknown key: this file holds only {' and '.join(expected)}", table)
    return tables


def _read_text(path: Path) -> str:
    try:
        raw = path.read_bytes()
    except OSError as error:
        raise ContentError(path, f"cannot be read: {error.strerror}") from None
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or b"\0" in raw[:2]:
        raise ContentError(path, "looks like UTF-16: save it as UTF-8")
    raw = raw.removeprefix(codecs.BOM_UTF8)
    try:
        return raw.decode()
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise ContentError(path, f"line {line} is not UTF-8: save the file as UTF-8") from None


def _explain(detail: ErrorDetails) -> str:
    found = detail["input"]
    match detail["type"]:
        case "extra_forbidden":
            return "unknown key"
        case "missing":
            return "missing"
        case "model_type" | "dict_type":
            cause = "should be a table"
        case "string_pattern_mismatch" if detail["loc"][-1] == "name":
            cause = "should have no control characters"
        case "string_pattern_mismatch":
            cause = "should be 1 to 31 lower-case letters, digits or underscores, starting with a letter"
        case _:
            cause = detail["msg"].removeprefix("Input ").removeprefix("Dictionary ")
    return cause if isinstance(found, dict | list) else f"{cause} (found {found!r})"
