"""Reads a game's TOML files as people save them, and says in one line what is wrong with one."""

import codecs
import re
import reprlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from protocol.common.files import FileError, parse_toml, read_bytes
from shard.errors import SetupError
from shard.limits import MAX_FILE_BYTES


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


def read_tables(path: Path, expected: Sequence[str]) -> dict[str, Any]:
    return parse_tables(read_file(path), path, expected)


def parse_tables(raw: bytes, path: Path, expected: Sequence[str]) -> dict[str, Any]:
    try:
        tables = parse_toml(raw)
    except FileError as error:
        raise ContentError(path, str(error)) from None
    for table in tables:
        if table not in expected:
            raise ContentError(path, f"unknown key: this file holds only {' and '.join(expected)}", table)
    return tables


def key_and_cause(error: ValidationError) -> tuple[str, str]:
    # A misspelt key is both unknown and missing, and the unknown one is what the author typed.
    detail = min(error.errors(), key=lambda detail: detail["type"] != "extra_forbidden")
    return ".".join(str(part) for part in detail["loc"] if part != "[key]"), _explain(detail)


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
