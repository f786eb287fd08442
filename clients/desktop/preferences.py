"""The player's options and tokens, in their config folder."""

import contextlib
import itertools
import os
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, Literal, TypeVar

import platformdirs
import tomli_w
from filelock import FileLock
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, field_validator

from clients.desktop.bindings import DEFAULT_KEYS, KeyMap, key_name
from clients.desktop.errors import ClientError
from clients.desktop.limits import MAX_FILE_BYTES, MAX_FILE_WAIT_S
from protocol.common.files import FileError, parse_toml, read_bytes

DEFAULT_URL = "tcp://127.0.0.1:7777"
_TOKENS = TypeAdapter(dict[str, dict[str, list[str]]])
_RETRY_S = 0.01

T = TypeVar("T")


class Preferences(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    name: str = ""
    url: str = DEFAULT_URL
    certificate: str = ""
    """A PEM file to trust, besides the system's authorities."""
    view: Literal["flat", "slanted"] = "slanted"
    turn_with_mech: bool = False
    zoom: int = Field(default=0, ge=-8, le=4)
    sound: bool = True
    hints: bool = True
    keys: dict[str, list[str]] = {}
    """Only the controls that have been rebound."""

    @field_validator("view", mode="before")
    @classmethod
    def _any_case(cls, value: object) -> object:
        return value.strip().lower() if isinstance(value, str) else value

    @field_validator("keys", mode="before")
    @classmethod
    def _known_keys(cls, keys: object) -> object:
        if not isinstance(keys, dict):
            return keys
        if unknown := keys.keys() - DEFAULT_KEYS.keys():
            raise ValueError(f"there is no command called {min(unknown)!r}")
        named = {
            control: [key_name(str(each)) for each in (names if isinstance(names, list) else [names])]
            for control, names in keys.items()
        }
        for first, second in itertools.combinations(named, 2):
            if shared := set(named[first]) & set(named[second]):
                raise ValueError(f"{min(shared)} is given to both {first} and {second}")
        return named

    @property
    def keymap(self) -> KeyMap:
        return KeyMap(self.keys)


class Profile:
    def __init__(self, folder: Path | None = None) -> None:
        folder = folder or platformdirs.user_config_path("tessera", appauthor=False)
        self.options_file, self.tokens_file = folder / "client.toml", folder / "tokens.toml"
        try:
            self.preferences = Preferences.model_validate(_lowered(_read(self.options_file)))
        except ValidationError as error:
            raise _explain(self.options_file, error) from error
        self._saved = self.preferences.model_copy(deep=True)

    def save(self) -> None:
        if self.preferences != self._saved:
            self._saved = self.preferences.model_copy(deep=True)
            _write(self.options_file, self.preferences.model_dump(exclude_defaults=True))

    def tokens(self, url: str, name: str) -> list[str]:
        """Newest first. There can be several, since different worlds may take turns at one address."""
        found = (token for names in self._kept_for(url) for token in names.get(name.lower(), []))
        return list(dict.fromkeys(found))

    def names(self, url: str) -> list[str]:
        """Those that have a token, in lower case."""
        return list(dict.fromkeys(name for names in self._kept_for(url) for name in names))

    def keep_token(self, url: str, name: str, token: str) -> None:
        with self._edit_tokens() as tokens:
            names = tokens.setdefault(_world(url), {})
            names[name.lower()] = [token, *(each for each in names.get(name.lower(), []) if each != token)]

    def drop_tokens(self, dropped: list[str]) -> None:
        """Under whichever address and spelling they are kept."""
        with self._edit_tokens() as tokens:
            for names in tokens.values():
                for name in list(names):
                    names[name] = [each for each in names[name] if each not in dropped]
                    if not names[name]:
                        del names[name]

    def _kept_for(self, url: str) -> list[dict[str, list[str]]]:
        tokens = self._all_tokens()
        # A world that takes up TLS keeps its players, but a token that was sent in private stays so.
        return [tokens.get(world, {}) for world in (_world(url), _world(url).replace("tls://", "tcp://"))]

    @contextlib.contextmanager
    def _edit_tokens(self) -> Iterator[dict[str, dict[str, list[str]]]]:
        """Under a lock, or two windows could each write the file without the other's new token."""
        try:
            self.tokens_file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(self.tokens_file.with_suffix(".lock")):
                yield (tokens := self._all_tokens())
                _write(self.tokens_file, tokens)
        except OSError as error:
            raise ClientError(f"cannot write {self.tokens_file}: {error.strerror}") from error

    def _all_tokens(self) -> dict[str, dict[str, list[str]]]:
        try:
            return _TOKENS.validate_python(_read(self.tokens_file))
        except ValidationError as error:
            raise _explain(self.tokens_file, error) from error


def _world(url: str) -> str:
    return url.replace("//localhost:", "//127.0.0.1:")


def _lowered(table: dict[str, Any]) -> dict[str, Any]:
    return {
        key.strip().lower().replace("-", "_"): _lowered(value) if isinstance(value, dict) else value
        for key, value in table.items()
    }


def _explain(path: Path, error: ValidationError) -> ClientError:
    first = error.errors()[0]
    problem = "there is no such option" if first["type"] == "extra_forbidden" else first["msg"]
    return ClientError(f"{path}: {'.'.join(map(str, first['loc']))}: {problem.removeprefix('Value error, ')}")


def _when_free(use_file: Callable[[], T]) -> T:
    """Windows denies access while another window, or a virus scanner, reads or replaces the file."""
    deadline = time.monotonic() + MAX_FILE_WAIT_S
    while True:
        try:
            return use_file()
        except (PermissionError, FileError) as error:
            if not isinstance(error.__cause__ or error, PermissionError) or time.monotonic() > deadline:
                raise
        time.sleep(_RETRY_S)


def _read(path: Path) -> dict[str, Any]:
    try:
        return parse_toml(_when_free(lambda: read_bytes(path, MAX_FILE_BYTES)))
    except FileError as error:
        if isinstance(error.__cause__, FileNotFoundError):
            return {}
        raise ClientError(f"{path} {error}") from error


def _write(path: Path, table: dict[str, Any]) -> None:
    """Replace the file in one step. A temporary file is its owner's alone from the start."""
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
            tomli_w.dump(table, file)
            file.flush()
            os.fsync(file.fileno())
        _when_free(lambda: Path(file.name).replace(path))
    except OSError as error:
        raise ClientError(f"cannot write {path}: {error.strerror}") from error
