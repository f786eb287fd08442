"""How a process logs: as text for people, or as one JSON object a line.

Whatever a message holds, it stays on one line and has no control character. So a player's text can
neither pass for another entry nor steer a terminal.
"""

import contextlib
import json
import logging
import re
import sys
import threading
from datetime import UTC, datetime
from types import TracebackType
from urllib.parse import unquote, unquote_plus

from protocol.common.cli import ERROR_PREFIX
from protocol.text import escape_controls, has_controls
from tessera.limits import MAX_MESSAGE_CHARACTERS, MAX_TRACEBACK_CHARACTERS
from tessera.settings import Settings
from tessera.variables import unknown_variables

TRACEBACK_MARGIN = "  | "
HIDDEN = "(hidden)"
FAILURE_LOGGER = "exit"
# Hiding a password such as "a" wherever it occurs would garble the log, and spell the password out.
MIN_REDACTED_CHARACTERS = 6

_URL_PASSWORD = re.compile(r"(://[^\s:/?#]{0,256}:)([^\s/?#]{1,1024})(?=@)")
_OPTION_PASSWORD = re.compile(r"password=([^&]+)")
# As in a URL's options, a dataclass, a dict or JSON.
_NAMED_SECRET = re.compile(
    r"""((?:password|token|secret)(?:=|['"]: ?))(b?'(?:\\.|[^'\\])*'?|"(?:\\.|[^"\\])*"?|[^\s&,]+)""",
    re.IGNORECASE,
)

log = logging.getLogger(__name__)
_warned: set[str] = set()


def start_logging(settings: Settings, name: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(Formatter(settings, name))
    logging.basicConfig(level=settings.log_level.upper(), handlers=[handler])
    # Left alone, Python would print these in a form of its own.
    logging.captureWarnings(True)
    sys.excepthook = _log_uncaught
    threading.excepthook = lambda args: _log_uncaught(args.exc_type, args.exc_value, args.exc_traceback)
    sys.unraisablehook = lambda args: _log_uncaught(args.exc_type, args.exc_value, args.exc_traceback)
    for variable in unknown_variables(Settings.model_fields):
        log.warning("ignoring the variable %s, which is no setting", variable)


def relay(child: str, line: str) -> None:
    """Print a line of a child's output, which may be an entry already, or anything else."""
    if formatter := _formatter():
        line = formatter.format_relayed(child, line)
    with contextlib.suppress(OSError):  # a closed terminal is no reason to stop the world
        print(line, file=sys.stderr, flush=True)


def print_failure(message: str) -> None:
    """A command's last line. It is an entry if the command logs in JSON."""
    line = ERROR_PREFIX + message
    if (formatter := _formatter()) and formatter.is_json:
        line = formatter.format(
            logging.LogRecord(FAILURE_LOGGER, logging.CRITICAL, "", 0, message, None, None)
        )
    print(line, file=sys.stderr)


def warn_once(message: str, settings: Settings | None = None) -> None:
    """For a command that has not started logging, or never does."""
    if message not in _warned:
        _warned.add(message)
        is_json = settings is not None and settings.log_format == "json"
        entry = _to_json(datetime.now(UTC).timestamp(), "warning", "tessera", __name__, message)
        print(entry if is_json else f"warning: {escape_controls(message)}", file=sys.stderr)


def failure_in(line: str) -> str | None:
    """The message, if `print_failure` printed this line."""
    if entry := _as_entry(line):
        return str(entry["message"]) if entry.get("logger") == FAILURE_LOGGER else None
    return line.removeprefix(ERROR_PREFIX).strip() if line.startswith(ERROR_PREFIX) else None


def gist(line: str) -> str:
    """What a line of either format says, to be quoted in a message. Of a traceback, that is its end."""
    if entry := _as_entry(line):
        return str(entry.get("traceback", entry["message"])).rpartition("\n")[2]
    return line.removeprefix(TRACEBACK_MARGIN).strip()


class Formatter(logging.Formatter):
    def __init__(self, settings: Settings, name: str) -> None:
        super().__init__()
        self.is_json = settings.log_format == "json"
        self._name = name
        self._passwords = _passwords_in(settings.redis or "")

    def format(self, record: logging.LogRecord) -> str:
        level = record.levelname.lower()
        message = _shorten(self._redact(record.getMessage()), MAX_MESSAGE_CHARACTERS)
        traceback = self.formatException(record.exc_info) if record.exc_info else ""
        traceback = _shorten(self._redact(traceback), MAX_TRACEBACK_CHARACTERS)
        if self.is_json:
            more = {"traceback": traceback} if traceback else {}
            return _to_json(record.created, level, self._name, record.name, message, **more)
        severity = f"{level}: " if record.levelno >= logging.WARNING else ""
        lines = [f"{self.formatTime(record, '%H:%M:%S')} {self._name}: {severity}{message}"]
        lines += [TRACEBACK_MARGIN + line for line in traceback.split("\n") if traceback]
        return "\n".join(map(escape_controls, lines))

    def format_relayed(self, child: str, line: str) -> str:
        if not self.is_json:
            return escape_controls(self._redact(line))
        if _as_entry(line):
            return line
        message = _shorten(self._redact(line), MAX_MESSAGE_CHARACTERS)
        return _to_json(datetime.now(UTC).timestamp(), "warning", child, "output", message)

    def _redact(self, text: str) -> str:
        for password in self._passwords:
            text = text.replace(password, HIDDEN)
        text = _URL_PASSWORD.sub(rf"\1{HIDDEN}", text)
        return _NAMED_SECRET.sub(rf"\1{HIDDEN}", text)


def _formatter() -> Formatter | None:
    formatters = (handler.formatter for handler in logging.getLogger().handlers)
    return next((each for each in formatters if isinstance(each, Formatter)), None)


def _log_uncaught(
    kind: type[BaseException], error: BaseException | None, traceback: TracebackType | None
) -> None:
    log.critical("uncaught %s", kind.__name__, exc_info=error and (kind, error, traceback))


def _passwords_in(url: str) -> list[str]:
    written = [password for _, password in _URL_PASSWORD.findall(url)] + _OPTION_PASSWORD.findall(url)
    forms = {form for each in written for form in (each, unquote(each), unquote_plus(each))}
    return sorted((form for form in forms if len(form) >= MIN_REDACTED_CHARACTERS), key=len, reverse=True)


def _to_json(unix_s: float, level: str, process: str, logger: str, message: str, **more: str) -> str:
    time = datetime.fromtimestamp(unix_s, UTC).isoformat(timespec="milliseconds")
    entry = {"time": time, "level": level, "process": process, "logger": logger, "message": message}
    return json.dumps(entry | more)


def _as_entry(line: str) -> dict[str, object] | None:
    if line.startswith('{"time": ') and line.isascii() and not has_controls(line):
        with contextlib.suppress(ValueError, RecursionError):
            entry: dict[str, object] = json.loads(line)
            return entry if "message" in entry else None
    return None


def _shorten(text: str, most: int) -> str:
    if len(text) <= most:
        return text
    return f"{text[: most // 2]} ({len(text) - most} characters left out) {text[-most // 2 :]}"
