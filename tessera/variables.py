"""Tells the `TESSERA_` variables that are settings from those that are mistakes, or someone else's."""

import difflib
import os
import re
from collections.abc import Collection

from protocol.common.cli import CommandError

PREFIX = "TESSERA_"

_BUILD_VARIABLES = ("TESSERA_SANITIZE", "TESSERA_SKIP_CORE")
# Kubernetes makes these for every service whose name starts with tessera.
_SERVICE_LINK = re.compile(r".*_(SERVICE_(HOST|PORT(_\w+)?)|PORT_\d+_(TCP|UDP|SCTP)(_ADDR|_PORT|_PROTO)?)=.*")
# One of these can have a setting's own name, such as TESSERA_PORT.
_SERVICE_ADDRESS = re.compile(r".*_PORT=(tcp|udp|sctp)://\S+:\d+")
_ONLY_FLAGS = ("config", "game", "id")
_SYNONYMS = {
    **dict.fromkeys(("ssl", "https"), "tls"),
    **dict.fromkeys(("certificate", "crt"), "cert"),
    **dict.fromkeys(("bind", "listen", "hostname"), "host"),
    "settings": "config",
    "proxy": "proxies",
}
# Settings have these words, but so may the variables of someone's bots.
_STOP_WORDS = {"account", "game", "password", "per"}
_SIMILAR = 0.75


def variable_of(key: str) -> str:
    return PREFIX + key.upper()


def read_variables(keys: Collection[str]) -> dict[str, str]:
    """By setting. Refuses a variable that was probably meant for one."""
    for name in unknown_variables(keys):
        if (meant := _resembled(name, keys)) in _ONLY_FLAGS:
            raise CommandError(f"variable {name}: there is no such setting; give --{meant} as a flag")
        if meant:
            raise CommandError(
                f"variable {name}: there is no such setting; did you mean {variable_of(meant)}?"
            )
    given = _given()
    return {key: given[variable_of(key)] for key in keys if variable_of(key) in given}


def unknown_variables(keys: Collection[str]) -> list[str]:
    return sorted(_given().keys() - map(variable_of, keys))


def _given() -> dict[str, str]:
    return {
        name: value
        for name, value in os.environ.items()
        if value
        and name.upper().startswith(PREFIX)
        and name not in _BUILD_VARIABLES
        and not any(each.fullmatch(f"{name}={value}") for each in (_SERVICE_LINK, _SERVICE_ADDRESS))
    }


def _resembled(name: str, keys: Collection[str]) -> str | None:
    """The key that shares most of its words with the name, or else one that is spelt much like it."""
    words = [_SYNONYMS.get(word, word) for word in re.split(r"[\W_]+", name[len(PREFIX) :].lower())]
    written = "_".join(words)
    if words[0] in _ONLY_FLAGS:
        return words[0]

    def shared(key: str) -> tuple[int, bool]:
        return len(_stems(key) & _stems(written) - _STOP_WORDS), key.startswith(words[0])

    if shared(best := max(keys, key=shared))[0]:
        return best
    return next(iter(difflib.get_close_matches(written, keys, cutoff=_SIMILAR)), None)


def _stems(key: str) -> set[str]:
    return {word.removesuffix("s") for word in key.split("_")}
