"""What a player may be called. `protocol.names` says when two names are the same."""

import re
import unicodedata

import precis_i18n

from protocol.limits import MAX_NAME_BYTES, MAX_NAME_CHARACTERS
from protocol.names import SEPARATORS, script_of

NAME_RULE = (
    f"a name is 1 to {MAX_NAME_CHARACTERS} letters and digits of one script, "
    "with single spaces, dots, dashes or underscores between them"
)

_ASCII_NAME = re.compile(r"[A-Za-z0-9]+(?:[ ._-][A-Za-z0-9]+)*")
# Over one letter for each character: Letter, Digit, a Nonspacing mark, another Mark, or Separator.
_SHAPE = re.compile(r"(?!.*N{4})(?:L[NM]{0,5}|D)+(?:S(?:L[NM]{0,5}|D)+)*")
_SHAPES = {"Lu": "L", "Ll": "L", "Lo": "L", "Lm": "L", "Nd": "D", "Mn": "N", "Mc": "M"}
# The scripts that one language writes together.
_MIXTURES = (
    {"LATIN", "HAN", "HIRAGANA", "KATAKANA"},
    {"LATIN", "HAN", "HANGUL"},
    {"LATIN", "HAN", "BOPOMOFO"},
)
_KANA_LONG_VOWEL = "\u30fc"
_WIDE_SPACE = "\u3000"
_PROFILE = precis_i18n.get_profile("UsernameCasePreserved")


def accept_name(typed: str) -> str | None:
    """The name as others will see it, composed and of ordinary width. None if it breaks the rule."""
    if typed.isascii():
        return typed if len(typed) <= MAX_NAME_CHARACTERS and _ASCII_NAME.fullmatch(typed) else None
    if len(typed) > MAX_NAME_BYTES:
        return None
    try:
        words = [_PROFILE.enforce(word) for word in typed.replace(_WIDE_SPACE, " ").split(" ")]
        # The profile has no spaces, and its rule for right-to-left text must see the whole name.
        _PROFILE.enforce("-".join(words))
    except UnicodeEncodeError:
        return None
    name = " ".join(words)
    return (
        name if len(name) <= MAX_NAME_CHARACTERS and _is_well_formed(name) and _is_one_script(name) else None
    )


def _is_well_formed(name: str) -> bool:
    shape = "".join(
        "S" if each in SEPARATORS else _SHAPES.get(unicodedata.category(each), "?") for each in name
    )
    # A mark that is given twice is drawn on top of itself.
    repeats = (index for index in range(1, len(name)) if name[index] == name[index - 1])
    return _SHAPE.fullmatch(shape) is not None and all(shape[index] != "N" for index in repeats)


def _is_one_script(name: str) -> bool:
    scripts = set()
    for character in name:
        if character in SEPARATORS or "0" <= character <= "9":
            continue
        script = "KATAKANA" if character == _KANA_LONG_VOWEL else script_of(character)
        # These letters are clicks, ticks and dots, which would pass for punctuation or for nothing.
        is_caseless_latin = script == "LATIN" and unicodedata.category(character) not in ("Lu", "Ll")
        if script in ("COMMON", "Unknown") or is_caseless_latin:
            return False
        scripts.add(script)
    scripts.discard("INHERITED")
    return len(scripts) <= 1 or any(scripts <= mixture for mixture in _MIXTURES)
