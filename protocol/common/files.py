"""How servers and clients read a path that a person gave, and a TOML file that a person saved."""

import io
import os
import re
import tomllib
import unicodedata
from pathlib import Path
from typing import Any

# Left in by a file or a service manager that is no shell, or meant for another option.
_NOT_PATHS = {
    r"\$[{(A-Za-z_]": "variables are not expanded",
    r"[\"']": "quotes are not removed",
    r"[A-Za-z+]+://": "it is a URL",
    r"-": "it starts with a dash",
}


class FileError(ValueError):
    """The message follows the name of the file or path."""


def read_path(text: str) -> Path:
    """A shell leaves the ~ in `--flag=~/file` alone, and files and variables have no shell."""
    if not text.strip() or b"\0" in os.fsencode(text):
        raise FileError("is no path")
    for start, cause in _NOT_PATHS.items():
        if re.match(start, text):
            raise FileError(f"is no path, as {cause}; put ./ before it if that is its name")
    try:
        return Path(text).expanduser() if text.startswith("~") else Path(text)
    except RuntimeError:
        raise FileError("is a path in no user's home folder") from None


def write_path(path: Path) -> str:
    """What `read_path` reads as this same path."""
    return str(path) if path.is_absolute() else f"./{path}"


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            raw = file.read(limit + 1)
    except OSError as error:
        raise FileError(f"cannot be read: {error.strerror}") from error
    if len(raw) > limit:
        raise FileError(f"is too large: the limit is {limit // 1024} KiB")
    return raw


def parse_toml(raw: bytes) -> dict[str, Any]:
    try:
        text = io.TextIOWrapper(io.BytesIO(raw), "utf-8-sig").read()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise FileError(f"is not UTF-8 (at line {line}): save it as UTF-8") from None
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise FileError(f"is not valid TOML: {error}{_unexpected_character(text, str(error))}") from None


def _unexpected_character(text: str, error: str) -> str:
    """Word processors put in spaces and quotes that look right and are not."""
    if at := re.search(r"line (\d+), column (\d+)\)$", error):
        found = text.split("\n")[int(at[1]) - 1][int(at[2]) - 1 :][:1]
        if found and not " " <= found <= "~":
            return f"; the character there is a {unicodedata.name(found, 'control code').lower()}"
    return ""
