"""What a player or a clan may be called. `protocol.names` says when two names are the same."""

import re
import unicodedata

import precis_i18n

from protocol.limits import MAX_NAME_BYTES, MAX_NAME_CHARACTERS
from protocol.names import MIDDLE_DOTS, SEPARATORS, script_of, with_plain_punctuation

NAME_RULE = (
    f"a name is 1 to {MAX_NAME_CHARACTERS} letters and digits of one script, "
    "with single spaces, dots, dashes, apostrophes or underscores between them"
)

_PUNCTUATION = f"'{MIDDLE_DOTS}{SEPARATORS}"
_WORD = re.compile(f"[^{_PUNCTUATION}]+")
# Over a w for each word. Two signs stand together in J. Smith, J.-P. Roy, De' Medici and van 't Hoff.
_LAYOUT = re.compile(rf"'?w(?:(?:[{_PUNCTUATION}]|\.[ -]|' | ')w)*[.']?")
# Over one letter for each character: Letter, Digit, a Nonspacing mark, or another Mark.
_SHAPE = re.compile(r"(?!.*N{4})(?:L[NM]{0,5}|D)+")
# The only Cf that the profile allows is a joiner, where Persian or an Indic script spells with one.
_SHAPES = {"Lu": "L", "Ll": "L", "Lo": "L", "Lm": "L", "Nd": "D", "Mn": "N", "Mc": "M", "Cf": "M"}
# The scripts that one language writes together.
_MIXTURES = (
    {"LATIN", "HAN", "HIRAGANA", "KATAKANA"},
    {"LATIN", "HAN", "HANGUL"},
    {"LATIN", "HAN", "BOPOMOFO"},
)
_KANA_LONG_VOWEL = "\u30fc"
_PROFILE = precis_i18n.get_profile("UsernameCasePreserved")


def accept_name(typed: str) -> str | None:
    """The name as others will see it, composed and of ordinary width. None if it breaks the rule."""
    if len(typed) > MAX_NAME_BYTES:
        return None
    name = with_plain_punctuation(typed)
    layout, words = _WORD.sub("w", name), _WORD.findall(name)
    if not _LAYOUT.fullmatch(layout):
        return None
    if not all(word.isascii() and word.isalnum() for word in words):
        try:
            # The profile has no spaces, and its rule for right-to-left text must see the whole name.
            words = _PROFILE.enforce("-".join(words)).split("-")
        except UnicodeEncodeError:
            return None
        if not (all(map(_is_well_formed, words)) and _is_one_script("".join(words))):
            return None
    name = layout.replace("w", "{}").format(*words)
    return name if len(name) <= MAX_NAME_CHARACTERS else None


def _is_well_formed(word: str) -> bool:
    shape = "".join(_SHAPES.get(unicodedata.category(each), "?") for each in word)
    # A mark that is given twice is drawn on top of itself.
    repeats = (index for index in range(1, len(word)) if word[index] == word[index - 1])
    return _SHAPE.fullmatch(shape) is not None and all(shape[index] != "N" for index in repeats)


def _is_one_script(letters: str) -> bool:
    scripts = set()
    for character in letters:
        if "0" <= character <= "9":
            continue
        script = "KATAKANA" if character == _KANA_LONG_VOWEL else script_of(character)
        # These letters are clicks, ticks and dots, which would pass for punctuation or for nothing.
        is_caseless_latin = script == "LATIN" and unicodedata.category(character) not in ("Lu", "Ll")
        if script in ("COMMON", "Unknown") or is_caseless_latin:
            return False
        scripts.add(script)
    scripts.discard("INHERITED")
    return len(scripts) <= 1 or any(scripts <= mixture for mixture in _MIXTURES)
