"""Reads a game's TOML files as people save them, and says in one line what is wrong with one."""

import codecs
import difflib
import re
import reprlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from pydantic import AfterValidator, BaseModel, ValidationError, ValidationInfo
from pydantic_core import ErrorDetails, PydanticCustomError

from protocol.common.files import FileError, parse_toml, read_bytes
from shard.errors import SetupError
from shard.limits import MAX_FILE_BYTES

Content = TypeVar("Content", bound=BaseModel)


class Problem(NamedTuple):
    key: str
    cause: str


class ContentError(SetupError):
    """The content cannot be used. The message names the file, the key and the cause."""

    def __init__(self, path: Path, cause: str, key: str | None = None) -> None:
        message = f"{path}: {cause}" if key is None else f"{path}: {key}: {cause}"
        super().__init__(" ".join(message.splitlines()))


def read_file(path: Path) -> bytes:
    """Without a BOM or CRLF, so that the same text has the same hash whatever saved it."""
    try:
        raw = read_bytes(path, MAX_FILE_BYTES)
    except FileError as error:
        raise ContentError(path, str(error)) from None
    return raw.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")


def parse_files(
    model: type[Content],
    tables_of_file: Mapping[str, Sequence[str]],
    files: Mapping[str, bytes],
    paths: Mapping[str, Path],
    checks: Iterable[Callable[[Content], Iterable[Problem]]],
) -> Content:
    """Each check may rely on those before it. The paths are only for an error to name."""
    parsed = {name: parse_tables(files[name], paths[name], held) for name, held in tables_of_file.items()}
    tables = merge_tables(parsed.values())
    try:
        content = model.model_validate(tables, by_name=False, context=tables)
        if (problem := next((each for check in checks for each in check(content)), None)) is None:
            return content
    except ValidationError as error:
        problem = _root_cause(error)
    table, row = [*problem.key.split("."), ""][:2]
    holders = {name: rows for name, held in parsed.items() if isinstance(rows := held.get(table), dict)}
    with_row = {name: [table] for name, rows in holders.items() if row in rows}
    raise error_of(problem, with_row or tables_of_file, paths)


def merge_tables(files: Iterable[Mapping[str, Any]]) -> dict[str, Any]:
    """Where several files have a table, a later one adds only the rows that the earlier ones lack."""
    merged: dict[str, Any] = {}
    for tables in files:
        for table, rows in tables.items():
            if isinstance(earlier := merged.get(table), dict) and isinstance(rows, dict):
                earlier = earlier | {key: row for key, row in rows.items() if key not in earlier}
            merged[table] = earlier if isinstance(rows, dict) and earlier is not None else rows
    return merged


def error_of(
    problem: Problem, tables_of_file: Mapping[str, Sequence[str]], paths: Mapping[str, Path]
) -> ContentError:
    name = next(name for name, held in tables_of_file.items() if problem.key.partition(".")[0] in held)
    return ContentError(paths[name], problem.cause, problem.key)


def parse_tables(raw: bytes, path: Path, expected: Sequence[str]) -> dict[str, Any]:
    try:
        tables = parse_toml(raw)
    except FileError as error:
        raise ContentError(path, str(error)) from None
    for table in tables:
        if table not in expected:
            raise ContentError(path, f"unknown key: this file holds only {' and '.join(expected)}", table)
    return tables


def key_of(table: str) -> AfterValidator:
    """For a field that names a row of this table. A row that is made in code is not checked."""

    def check(key: str, info: ValidationInfo) -> str:
        if info.context and isinstance(rows := info.context.get(table), dict) and key not in rows:
            raise PydanticCustomError("dangling_key", no_such_key(key, table, rows))
        return key

    return AfterValidator(check)


def no_such_key(key: str, table: str, known: Iterable[str]) -> str:
    return f"there is no {key!r} in {table}{suggestion(key, known)}"


def suggestion(written: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(written, list(known), n=1, cutoff=0.7)
    return f"; did you mean {close[0]}?" if close else ""


def _root_cause(error: ValidationError) -> Problem:
    # A misspelt key is both unknown and missing, and the unknown one is what the author typed.
    # A row's invalid key leaves those that name it dangling.
    rank = {"extra_forbidden": -1, "dangling_key": 1}
    detail = min(error.errors(), key=lambda detail: rank.get(detail["type"], 0))
    return Problem(".".join(str(part) for part in detail["loc"] if part != "[key]"), _explain(detail))


def _explain(detail: ErrorDetails) -> str:
    found = detail["input"]
    match detail["type"]:
        case "extra_forbidden":
            return "unknown key"
        case "missing":
            return "missing"
        case "dangling_key":
            return detail["msg"]
        case "model_type" | "dict_type":
            cause = "should be a table"
        case "string_pattern_mismatch":
            cause = _explain_pattern(detail["ctx"]["pattern"])
        case _:
            cause = re.sub(r"^(Input|Dictionary|List|String) ", "", detail["msg"])
    return cause if isinstance(found, dict | list) else f"{cause} (found {reprlib.repr(found)})"


def _explain_pattern(pattern: str) -> str:
    causes = {
        "^[a-z]": "should be 1 to 31 lower-case letters, digits or underscores, starting with a letter",
        "^#": "should be a colour such as #80a040",
        "^[!-~]": "should be one ASCII letter, digit or punctuation mark",
    }
    on_one_line = "should be on one line, with no control characters"
    return next((cause for start, cause in causes.items() if pattern.startswith(start)), on_one_line)
