"""The files in which a data folder keeps its world: Redis's log, and a record of how far that had come.

Redis starts on whatever it finds, so it cannot tell a log that was cut short from a whole one. The record
can: it has the length and checksum of what each file is known to hold. It may lag, and never runs ahead.
"""

import contextlib
import itertools
import logging
import os
import shlex
import shutil
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter, ValidationError

from store.errors import StoreError
from store.local import aof
from store.local.aof import LogFile

log = logging.getLogger(__name__)

LOG_FOLDER = Path("redis", "appendonlydir")
PROGRESS_FILE = "progress.json"


class Extent(NamedTuple):
    """The start of a file, up to the end of a command."""

    size: int
    crc32: int


NOTHING = Extent(0, 0)
Progress = dict[str, Extent]
Parts = Sequence[tuple[Path, int]]
"""A log's files in order, and how many bytes of each count."""

_PROGRESS = TypeAdapter(Progress)


class DamagedLog(StoreError):
    def __init__(self, data: Path, fault: str) -> None:
        where = f"--data {shlex.quote(str(data))}"
        super().__init__(
            f"the world's log in {data} is damaged: {fault}. Put its files back from a copy, "
            f"or restore a backup with 'tessera restore FILE --overwrite {where}', "
            f"or accept the loss with 'tessera salvage {where}'"
        )
        self.fault = fault


class SavedWorld:
    """Its Redis must be stopped, unless a method says otherwise."""

    def __init__(self, data: Path) -> None:
        self.data = data
        self._folder = data / LOG_FOLDER
        # Release 0.1.0 replaced a log by two renames, and between them the old one was here.
        self._replaced = self._folder.with_suffix(".replaced")
        self._record = data / PROGRESS_FILE

    @property
    def folder(self) -> Path:
        is_between_renames = self._replaced.exists() and not self._folder.exists()
        return self._replaced if is_between_renames else self._folder

    @property
    def leftover(self) -> Path | None:
        """The log that an interrupted restore of release 0.1.0 left, if another has taken its place."""
        return self._replaced if self._replaced.exists() and self._folder.exists() else None

    def has_had_world(self) -> bool:
        with self._explaining():
            sizes = ((self.folder / file.name).stat().st_size for file in self._files_present())
            return self._record.exists() or any(sizes)

    def check(self) -> Progress:
        """What the log holds whole. It changes nothing. Raises DamagedLog."""
        with self._explaining():
            if not self.has_had_world() and not (self.folder / aof.MANIFEST).exists():
                return {}
            recorded, files = self._read_record(), self._files_listed()
            if earlier := aof.log_files(recorded):
                is_rewritten = files[0].sequence > earlier[0].sequence
                if files[-1] < earlier[-1] or not (is_rewritten or set(earlier) <= set(files)):
                    raise DamagedLog(self.data, "it is older than the one that was last written here")
            return {
                file.name: self._check_file(file.name, recorded.get(file.name, NOTHING), file == files[-1])
                for file in files
            }

    def recover(self) -> Progress:
        """Checks the log, cuts off a last write that was never confirmed, and records the rest."""
        progress = self.check()
        with self._explaining():
            self._undo_rename()
            for name, extent in progress.items():
                path = self._folder / name
                if torn := path.stat().st_size - extent.size:
                    log.warning("removing an unfinished last write of %d bytes from %s", torn, path)
                    os.truncate(path, extent.size)
                sync(path)
            self.record(progress, is_durable=True)
        return progress

    def record(self, progress: Progress, *, is_durable: bool) -> None:
        """Redis may be running. What is recorded must already be on disk."""
        if not any(extent.size for extent in progress.values()):
            return
        partial = self._record.with_suffix(".partial")
        _write(partial, [_PROGRESS.dump_json(progress), b"\n"], is_durable=is_durable)
        partial.replace(self._record)
        if is_durable:
            sync(self.data)

    def damage_in(self, exit_reason: str) -> DamagedLog | None:
        """For a Redis that has exited: only it knows its commands, so it finds damage that `check` cannot."""
        return DamagedLog(self.data, exit_reason) if "reading the append only file" in exit_reason else None

    def parts(self) -> Parts:
        """Of an undamaged log. Raises DamagedLog."""
        return [(self.folder / name, extent.size) for name, extent in self.check().items()]

    def readable_parts(self, commands: Collection[bytes] | None = None) -> Parts:
        """All that comes before a log's first damage. That is nothing unless its base file is whole."""
        parts: list[tuple[Path, int]] = []
        with self._explaining():
            recorded = self._read_record()
            for file in self._files_likely(recorded):
                path = self.folder / file.name
                if not path.exists():
                    break
                end, _ = aof.scan(path, commands=commands)
                is_whole = end == path.stat().st_size >= recorded.get(file.name, NOTHING).size
                if is_whole or parts:
                    parts.append((path, end))
                if not is_whole:
                    break
        return parts

    def replace(self, parts: Parts) -> None:
        """Switches to another log in one step: the rename of a manifest that lists files of new names."""
        with self._explaining():
            self._undo_rename()
            taken = [*self._files_present(), *aof.log_files(self._read_record())]
            built = self._folder.with_suffix(".partial")
            files = write_log(built, parts, 1 + max((file.sequence for file in taken), default=0))
            if self._folder.exists():
                for file in files:
                    (built / file.name).rename(self._folder / file.name)
                sync(self._folder)
                (built / aof.MANIFEST).replace(self._folder / aof.MANIFEST)
                sync(self._folder)
                built.rmdir()
            else:
                built.rename(self._folder)
                sync(self._folder.parent)
            self.recover()
            for file in set(self._files_present()) - set(files):
                (self._folder / file.name).unlink()

    def keep_copy(self, name: str) -> Path:
        """Copies the log to a data folder inside this one. Redis may be running, if nobody writes to it.

        An earlier copy of that name is replaced, unless a world has been started in it.
        """
        with self._explaining():
            copy = next(each for each in self._numbered(name) if not (each / "lock").exists())
            partial = self.data / f"{name}.partial"
            while not self._copy_log(partial):
                pass
            for path in (*partial.rglob("*"), partial):
                sync(path)
            shutil.rmtree(copy, ignore_errors=True)
            partial.rename(copy)
            sync(self.data)
        return copy

    def keep_damaged_copy(self) -> Path | None:
        """Copies a damaged log as it is, if there is any."""
        if not self._files_present():
            return None
        return self.keep_copy(next(each for each in self._numbered("damaged") if not each.exists()).name)

    def forget(self) -> None:
        """The folder becomes one that never had a world."""
        with self._explaining():
            self._undo_rename()
            if self._folder.exists():
                shutil.rmtree(self._folder)
            self._record.unlink(missing_ok=True)

    def _copy_log(self, data: Path) -> bool:
        """False if a rewrite changed the files meanwhile."""
        before = self._files_present()
        shutil.rmtree(data, ignore_errors=True)
        data.mkdir(mode=0o700)
        (data / LOG_FOLDER).mkdir(mode=0o700, parents=True)
        for name in (aof.MANIFEST, *(file.name for file in before)):
            with contextlib.suppress(FileNotFoundError):
                shutil.copy(self.folder / name, data / LOG_FOLDER / name)
        return before == self._files_present()

    def _check_file(self, name: str, recorded: Extent, is_last: bool) -> Extent:
        path = self.folder / name
        if not path.exists():
            raise DamagedLog(self.data, f"{name} is missing")
        size = path.stat().st_size
        if size < recorded.size:
            raise DamagedLog(self.data, f"{name} is {recorded.size - size:,} bytes shorter than it was")
        if aof.checksum(path, 0, recorded.size) != recorded.crc32:
            raise DamagedLog(self.data, f"{name} has changed since it was written")
        end, is_damaged = aof.scan(path, recorded.size)
        if is_damaged or (end < size and not is_last):
            raise DamagedLog(self.data, f"{name} cannot be read past byte {end:,} of {size:,}")
        return Extent(end, aof.checksum(path, recorded.size, end, recorded.crc32))

    def _files_present(self) -> list[LogFile]:
        return aof.log_files(path.name for path in self.folder.iterdir()) if self.folder.exists() else []

    def _files_listed(self) -> list[LogFile]:
        try:
            return aof.read_manifest(self.folder)
        except FileNotFoundError:
            missing = aof.MANIFEST if self.folder.exists() else LOG_FOLDER
            raise DamagedLog(self.data, f"{missing} is missing") from None
        except ValueError:
            raise DamagedLog(self.data, f"{aof.MANIFEST} cannot be read") from None

    def _files_likely(self, recorded: Progress) -> list[LogFile]:
        """Without a manifest, the record tells which files count, or else their names do."""
        with contextlib.suppress(DamagedLog):
            return self._files_listed()
        present, earlier = self._files_present(), aof.log_files(recorded)
        if earlier and earlier[0] in present:
            return [*earlier, *(file for file in present if file > earlier[-1])]
        bases = [file for file in present if not file.is_incremental]
        return bases and [bases[-1], *(file for file in present if file.is_incremental)]

    def _read_record(self) -> Progress:
        try:
            return _PROGRESS.validate_json(self._record.read_bytes())
        except FileNotFoundError:
            return {}
        except ValidationError:  # as a power cut can leave it
            log.warning("%s cannot be read, so the log's length goes unchecked this once", self._record)
            return {}

    def _undo_rename(self) -> None:
        if self.folder == self._replaced:
            self._replaced.rename(self._folder)

    def _numbered(self, name: str) -> Iterator[Path]:
        yield self.data / name
        yield from (self.data / f"{name}.{number}" for number in itertools.count(2))

    @contextlib.contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise StoreError(f"cannot use the world's files in {self.data}: {error}") from error


def write_log(folder: Path, parts: Parts, sequence: int = 1, *, is_durable: bool = True) -> list[LogFile]:
    """Makes `folder` anew, as a log of two files."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(mode=0o700)
    stem = f"appendonly.aof.{sequence}"
    files = aof.log_files([f"{stem}.base{parts[0][0].suffix}", f"{stem}.incr.aof"])
    for file, sources in zip(files, (parts[:1], parts[1:]), strict=True):
        blocks = (block for path, size in sources for block in aof.blocks(path, 0, size))
        _write(folder / file.name, blocks, is_durable=is_durable)
    aof.write_manifest(folder, files)
    if is_durable:
        sync(folder / aof.MANIFEST)
        sync(folder)
    return files


def sync(path: Path) -> None:
    """Makes a file's bytes, or a folder's names, last through a power cut."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _write(path: Path, blocks: Iterable[bytes], *, is_durable: bool) -> None:
    with open(path, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.writelines(blocks)
    if is_durable:
        sync(path)
