"""Reads a game's TOML files as people save them, and says in one line what is wrong with one."""

import codecs
import re
import reprlib
import tomllib
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from shard.errors import SetupError

MAX_FILE_BYTES = 1 << 20


class ContentError(SetupError):
    """The content cannot be used. The message names the file, the key and the cause."""

    def __init__(self, path: Path, cause: str, key: str | None = None) -> None:
        message = f"{path}: {cause}" if key is None else f"{path}: {key}: {cause}"
        super().__init__(" ".join(message.splitlines()))


def read_file(path: Path) -> bytes:
    """Without a BOM or CRLF, so that the same text has the same hash whatever saved it."""
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise ContentError(path, f"cannot be read: {error.strerror}") from None
    if len(raw) > MAX_FILE_BYTES:
        raise ContentError(path, f"is too large: the limit is {MAX_FILE_BYTES // 1024} KiB")
    return raw.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")


def read_tables(path: Path, expected: Sequence[str]) -> dict[str, Any]:
    return parse_tables(read_file(path), path, expected)


def parse_tables(raw: bytes, path: Path, expected: Sequence[str]) -> dict[str, Any]:
    text = _decode(raw, path)
    try:
        tables = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise ContentError(path, f"not valid TOML: {error}{_pasted_character(text, str(error))}") from None
    for table in tables:
        if table not in expected:
            raise ContentError(path, f"unknown key: this file holds only {' and '.join(expected)}", table)
    return tables


def key_and_cause(error: ValidationError) -> tuple[str, str]:
    # A misspelt key is both unknown and missing, and the unknown one is what the author typed.
    detail = min(error.errors(), key=lambda detail: detail["type"] != "extra_forbidden")
    return ".".join(str(part) for part in detail["loc"] if part != "[key]"), _explain(detail)


def _pasted_character(text: str, error: str) -> str:
    """Word processors put in spaces and quotes that look right and are not."""
    if at := re.search(r"line (\d+), column (\d+)", error):
        found = text.split("\n")[int(at[1]) - 1][int(at[2]) - 1 :][:1]
        if not found.isascii():
            return f"; the character there is a {unicodedata.name(found, 'control code').lower()}"
    return ""


def _decode(raw: bytes, path: Path) -> str:
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or b"\0" in raw[:2]:
        raise ContentError(path, "looks like UTF-16: save it as UTF-8")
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
        case "string_pattern_mismatch":
            cause = _explain_pattern(detail["ctx"]["pattern"])
        case _:
            cause = (
                detail["msg"]
                .removeprefix("Input ")
                .removeprefix("Dictionary ")
                .removeprefix("List ")
                .removeprefix("String ")
            )
    return cause if isinstance(found, dict | list) else f"{cause} (found {reprlib.repr(found)})"


def _explain_pattern(pattern: str) -> str:
    causes = {
        "^[a-z]": "should be 1 to 31 lower-case letters, digits or underscores, starting with a letter",
        "^#": "should be a colour such as #80a040",
        "^[!-~]": "should be one ASCII letter, digit or punctuation mark",
    }
    on_one_line = "should be on one line, with no control characters"
    return next((cause for start, cause in causes.items() if pattern.startswith(start)), on_one_line)
