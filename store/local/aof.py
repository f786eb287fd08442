"""Reads Redis's append-only log: a manifest that lists a base file and then incremental ones."""

import mmap
import re
import zlib
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

MANIFEST = "appendonly.aof.manifest"
BLOCK_BYTES = 1 << 20

_FILE_NAME = re.compile(r"appendonly\.aof\.(\d{1,18})\.(base\.aof|base\.rdb|incr\.aof)")
_MANIFEST_LINE = re.compile(r"file (\S+) seq (\d+) type ([bih])( \w+ \d+)*\n")
_COMMAND = re.compile(rb"\*([1-9]\d{0,8})\r\n\$(\d{1,2})\r\n([A-Za-z]+)\r\n")
_ARGUMENT = re.compile(rb"\$(\d{1,10})\r\n")
_CUT_COMMAND = re.compile(rb"(\*\d*(\r(\n(\$\d*(\r(\n[A-Za-z]*\r?)?)?)?)?)?)?")
_CUT_ARGUMENT = re.compile(rb"(\$\d*\r?)?")


class LogFile(NamedTuple):
    """They sort as Redis loads them."""

    is_incremental: bool
    sequence: int
    name: str


class Scan(NamedTuple):
    end: int
    """Of the last whole command or transaction."""
    is_damaged: bool
    """Whether what follows is more than a write that was cut off."""


def log_files(names: Iterable[str]) -> list[LogFile]:
    matches = filter(None, map(_FILE_NAME.fullmatch, names))
    return sorted(LogFile(each[2] == "incr.aof", int(each[1]), each[0]) for each in matches)


def read_manifest(folder: Path) -> list[LogFile]:
    """Raises ValueError for one that is damaged."""
    names = []
    for line in (folder / MANIFEST).read_bytes().decode("ascii").splitlines(keepends=True):
        entry = _MANIFEST_LINE.fullmatch(line)
        files = log_files([entry[1]]) if entry else []
        if not (entry and files and files[0].sequence == int(entry[2])):
            raise ValueError("not a manifest's line")
        if entry[3] != "h":  # history, which Redis is about to remove
            if files[0].is_incremental != (entry[3] == "i"):
                raise ValueError("a file of the wrong type")
            names.append(entry[1])
    files = log_files(names)
    if [each.is_incremental for each in files[:2]] != [False, True]:
        raise ValueError("a log is one base file, and at least one more")
    return files


def write_manifest(folder: Path, files: Iterable[LogFile]) -> None:
    lines = (f"file {each.name} seq {each.sequence} type {'bi'[each.is_incremental]}\n" for each in files)
    (folder / MANIFEST).write_text("".join(lines), "ascii")


def blocks(path: Path, start: int, end: int) -> Iterator[bytes]:
    """Raises EOFError if the file is shorter."""
    with path.open("rb") as file:
        file.seek(start)
        while start < end:
            if not (block := file.read(min(BLOCK_BYTES, end - start))):
                raise EOFError(path)
            start += len(block)
            yield block


def checksum(path: Path, start: int, end: int, before: int = 0) -> int:
    """The CRC-32 of a file up to `end`, given that of what comes `before` the `start`."""
    for block in blocks(path, start, end):
        before = zlib.crc32(block, before)
    return before


def scan(path: Path, start: int = 0, commands: Collection[bytes] | None = None) -> Scan:
    """Follows the commands from `start`. Any that is not among `commands`, in upper case, is damage."""
    size = path.stat().st_size
    if start == size or path.suffix == ".rdb":  # Redis checks a dump's own checksum
        return Scan(size, False)
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as log:
        # After a power cut, a file may have its new length and not its new bytes.
        while size > start and log[size - 1] == 0:
            first = max(start, size - BLOCK_BYTES)
            size = first + len(log[first:size].rstrip(b"\0"))
        return _scan(log, start, size, commands)


def _scan(log: mmap.mmap, position: int, size: int, commands: Collection[bytes] | None) -> Scan:
    end, is_in_transaction = position, False
    while command := _COMMAND.match(log, position, size):
        name, position = command[3].upper(), command.end()
        if len(name) != int(command[2]) or (commands is not None and name not in commands):
            return Scan(end, True)
        for _ in range(int(command[1]) - 1):
            if not (argument := _ARGUMENT.match(log, position, size)):
                return Scan(end, not _CUT_ARGUMENT.fullmatch(log, position, size))
            position = argument.end() + int(argument[1]) + 2
            if position > size:
                # A damaged length also points past the end, but commands follow it.
                return Scan(end, bool(_COMMAND.search(log, argument.end(), size)))
            if log[position - 2 : position] != b"\r\n":
                return Scan(end, True)
        if name in (b"MULTI", b"EXEC"):
            if is_in_transaction != (name == b"EXEC"):
                return Scan(end, True)
            is_in_transaction = not is_in_transaction
        # SELECT is written with the command after it.
        if not is_in_transaction and name != b"SELECT":
            end = position
    return Scan(end, not _CUT_COMMAND.fullmatch(log, position, size))
