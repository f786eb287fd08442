"""What a password may be, and its hash. Hashing takes tens of milliseconds, so never call it on the loop."""

import unicodedata

import argon2

from protocol.limits import MAX_PASSWORD_CHARACTERS, MIN_PASSWORD_CHARACTERS
from protocol.text import has_controls, with_plain_spaces, without_invisibles

PASSWORD_RULE = (
    f"a password is {MIN_PASSWORD_CHARACTERS} to {MAX_PASSWORD_CHARACTERS} characters, "
    "with no control or invisible ones"
)
SALT_BYTES = 16

# Argon2id in one lane, so that it takes one core at most. A hash names its own costs, so these may rise.
_HASHER = argon2.PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)
# Keyboards type these within words and emoji. Any other invisible character was pasted by mistake.
_JOINERS = dict.fromkeys(map(ord, "\u200c\u200d\ufe0f"))


def prepare(password: str) -> str | None:
    """The form that is hashed, which is the same from any keyboard. None if it breaks the rule."""
    if has_controls(password) or without_invisibles(password) != password.translate(_JOINERS):
        return None
    prepared = unicodedata.normalize("NFC", with_plain_spaces(password))
    return prepared if MIN_PASSWORD_CHARACTERS <= len(prepared) <= MAX_PASSWORD_CHARACTERS else None


def make_hash(password: str, salt: bytes) -> str:
    """Of a password that has been through `prepare`."""
    return _HASHER.hash(password, salt=salt)


def verify(password: str, password_hash: str) -> bool:
    prepared = prepare(password)
    try:
        return prepared is not None and _HASHER.verify(password_hash, prepared)
    except argon2.exceptions.VerifyMismatchError:
        return False
