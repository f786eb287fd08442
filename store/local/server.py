"""The private Redis of one data folder: how to start it, where to reach it, and why it died.

It has no password and no TCP port. Its socket, data and log all lie in `<data>/redis`, which only
its owner can enter.
"""

import contextlib
import hashlib
import os
import re
import stat
from pathlib import Path
from urllib.parse import quote

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from store.client.durability import DURABLE_SETTINGS
from store.errors import StoreError

SOCKET_NAME = "redis.sock"
MAX_SOCKET_PATH_BYTES = 103  # macOS; Linux allows 107
SHORTCUTS_ROOT = Path("/tmp")  # not TMPDIR, which may itself be too long
PING_TIMEOUT_S = 1
LOG_TAIL_BYTES = 256 * 1024  # holds a whole crash report

# Redis 7.2+ refuses to start under a locale that is not installed, as often happens over ssh.
_CLEAN_START = ("/bin/sh", "-c", 'umask 077; export LC_ALL=C; exec "$@"', "sh")
_LOG_ENTRY = re.compile(r"^\d+:[A-Z] \d+ \w+ \d+ [\d:.]+ (?P<level>[-.*#]) (?P<text>.*)$", re.MULTILINE)
_COMPLAINT = re.compile(
    r"\b(bad|can't|cannot|crashed|error|fail\w*|fatal|invalid|out of memory|short|unable|unexpected|unknown"
    r"|doesn't exist)\b",
    re.IGNORECASE,
)


class LocalRedis:
    def __init__(self, data: Path) -> None:
        self._folder = Path(os.path.realpath(data), "redis")
        self._log = self._folder / "redis.log"

    @property
    def socket(self) -> Path:
        """Where clients connect, whether or not the server is running."""
        socket = self._folder / SOCKET_NAME
        # Bytes that are not UTF-8 count as unprintable, and redis-py would mangle them.
        if not str(socket).isprintable() or len(os.fsencode(socket)) > MAX_SOCKET_PATH_BYTES:
            return _shortcut_to(self._folder) / SOCKET_NAME
        return socket

    @property
    def url(self) -> str:
        return f"unix://{quote(str(self.socket))}"

    def paths(self) -> list[Path]:
        """All that is to be deleted with the data folder: a long path has a link to it elsewhere."""
        return [self.socket.parent, self._folder.parent]

    def prepare_folder(self) -> None:
        try:
            self._folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            _make_private_folder(self._folder)
            with contextlib.suppress(FileNotFoundError):  # so that no old complaint explains a new failure
                self._log.replace(self._folder / "redis.previous.log")
        except OSError as error:
            raise StoreError(f"cannot prepare {self._folder} for Redis: {error.strerror}") from error

    def command(self, program: Path) -> list[str]:
        """Prepare the folder, and return the arguments that run the server in the foreground."""
        self.prepare_folder()
        options = {
            "dir": str(self._folder),
            "port": "0",
            "unixsocket": SOCKET_NAME,  # relative to dir, so any depth of folder will do
            "unixsocketperm": "600",
            "logfile": self._log.name,
            "save": "",
            # Plain commands, which any version can read: the program on PATH may change between starts.
            "aof-use-rdb-preamble": "no",
            "aof-load-truncated": "yes",  # `tessera up` has checked the log first, and left nothing to cut
            # A busy world writes its own size in seconds, and each rewrite costs CPU and stalls the disk.
            "auto-aof-rewrite-percentage": "300",
            "auto-aof-rewrite-min-size": "128mb",
            **DURABLE_SETTINGS,
        }
        arguments = [word for name, value in options.items() for word in (f"--{name}", value)]
        return [*_CLEAN_START, str(program), *arguments]

    def client(self) -> redis.Redis:
        """One that gives up at once."""
        return redis.Redis.from_url(
            self.url,
            socket_timeout=PING_TIMEOUT_S,
            socket_connect_timeout=PING_TIMEOUT_S,
            retry=Retry(NoBackoff(), 0),
        )

    def is_ready(self) -> bool:
        """Whether the server answers and has finished loading its data."""
        try:
            with self.client() as client:
                return bool(client.ping()) and not client.info("persistence")["loading"]
        except redis.RedisError:
            return False

    def exit_reason(self) -> str:
        """The log line that best explains an exit, or "" if the server went without complaint."""
        try:
            with self._log.open("rb") as log:
                log.seek(max(0, log.seek(0, os.SEEK_END) - LOG_TAIL_BYTES))
                tail = log.read().decode(errors="replace")
        except OSError:
            return ""
        # A dying server ends on a run of warnings: the cause first, then its consequences.
        cause = ""
        for level, text in reversed(_LOG_ENTRY.findall(tail)):
            if level != "#" or " is starting " in text:
                break
            if _COMPLAINT.search(text) and not text.startswith("WARNING"):  # that marks tuning advice
                cause = text.strip()
        return cause


def _shortcut_to(folder: Path) -> Path:
    """A short symlink to the folder. Whoever needs it makes it, so cleaning /tmp does no lasting harm."""
    shortcuts = SHORTCUTS_ROOT / f"tessera-{os.geteuid()}"
    shortcut = shortcuts / hashlib.sha256(os.fsencode(folder)).hexdigest()[:24]
    try:
        _make_private_folder(shortcuts)
        with contextlib.suppress(FileExistsError):
            shortcut.symlink_to(folder)
    except OSError as error:
        raise StoreError(
            f"the data folder's path does not fit a Unix socket, and {shortcut} cannot stand in for it "
            f"({error.strerror}): use a shorter path"
        ) from error
    return shortcut


def _make_private_folder(folder: Path) -> None:
    with contextlib.suppress(FileExistsError):
        folder.mkdir(mode=0o700)
    status = folder.lstat()
    if not stat.S_ISDIR(status.st_mode):
        raise StoreError(f"{folder} must be a folder, not a file or a link")
    if status.st_uid != os.geteuid():
        raise StoreError(f"{folder} belongs to another user (uid {status.st_uid})")
    folder.chmod(0o700)
