"""When two names are the same name.

Keys are stored, so a change to what these functions return is a change of the storage format.
"""

import re
import unicodedata
from functools import cache, lru_cache

SEPARATORS = " ._-"
# Of Catalan and of Japanese.
MIDDLE_DOTS = "\u00b7\u30fb"

# Keyboards differ in what they type for an apostrophe, a space or a hyphen.
_PLAIN_PUNCTUATION = str.maketrans(
    dict.fromkeys("`\u00b4\u02bb\u02bc\u05f3\u2018\u2019\uff07", "'")
    | dict.fromkeys("\u2010\u2011\u2013\uff0d", "-")
    | dict.fromkeys("\u00a0\u202f\u3000", " ")
    | {"\uff0e": ".", "\uff3f": "_", "\uff65": "\u30fb"}
)
_GAP = re.compile(f"[{MIDDLE_DOTS}{SEPARATORS}]+")
_HEBREW_LETTER = re.compile("[\u05d0-\u05ea]")
_YOD = "\u05d9"

# I looks like l and is the capital of i, so all three are one letter here.
_ASCII_TWINS = str.maketrans(
    {"i": "l", "1": "l", "0": "o", "m": "rn", "w": "vv"} | dict.fromkeys(SEPARATORS, " ")
)
# Here a mark is an accent that readers overlook. In other scripts it is a vowel, and spells another name.
_SCRIPTS_OF_ACCENTS = frozenset({"INHERITED", "CYRILLIC", "HEBREW", "ARABIC", "SYRIAC"})
_KANA_VOICING = "\u3099\u309a"
_SMALL_CAPITAL = re.compile(r"LATIN LETTER SMALL CAPITAL ([A-Z])")
# A letter's twin may be a capital, whose small letter has a twin of its own.
_FOLDING_ROUNDS = 3


def key_of_name(name: str) -> str:
    """What a player is looked up by. It ignores case, width, accents, which of two twins was typed,
    apostrophes, and what stands between two words.
    """
    return _skeleton(_words(name).casefold())


def lookalike_key(name: str) -> str:
    """The key of what a name can be mistaken for. An account reserves this as well as its own key.

    They differ where case changes the likeness: the Greek nu is an N as a capital, and otherwise a v.
    Where it does not, an apostrophe is taken for a space, or in Hebrew for the letter that it resembles.
    """
    words = _words(name)
    look = _skeleton(words)
    if look.isascii() and words and unicodedata.bidirectional(words[0]) in ("R", "AL"):
        return _skeleton("".join(reversed(re.findall(r"\d+|.", words))))
    if look == key_of_name(name):
        return _skeleton(_words(name, _YOD if _HEBREW_LETTER.search(name) else " "))
    return look


def with_plain_punctuation(name: str) -> str:
    return name.translate(_PLAIN_PUNCTUATION)


def script_of(character: str) -> str:
    from confusable_homoglyphs import categories

    return str(categories.alias(character))


def _words(name: str, apostrophe: str = "") -> str:
    """Before the skeleton, in which some letters become punctuation that stored keys have kept."""
    return _GAP.sub(" ", with_plain_punctuation(name).replace("'", apostrophe)).strip(" ")


def _skeleton(text: str) -> str:
    if not text.isascii():
        text = "".join(map(_fold, unicodedata.normalize("NFKD", text)))
    return text.lower().translate(_ASCII_TWINS)


@lru_cache(maxsize=4096)
def _fold(character: str) -> str:
    text = character
    for _ in range(_FOLDING_ROUNDS):
        twins = "".join(map(_prototype, text)).casefold()
        text = "".join(each for each in unicodedata.normalize("NFKD", twins) if not _is_overlooked(each))
    return text


def _prototype(character: str) -> str:
    if character.isascii():
        return character
    small_capital = _SMALL_CAPITAL.fullmatch(unicodedata.name(character, ""))
    return small_capital[1] if small_capital else _prototypes().get(character, character)


def _is_overlooked(character: str) -> bool:
    category = unicodedata.category(character)
    is_accent = category == "Mn" and script_of(character) in _SCRIPTS_OF_ACCENTS
    return category == "Cf" or (is_accent and character not in _KANA_VOICING)


@cache
def _prototypes() -> dict[str, str]:
    """Unicode's table of confusables, from each character to the one that stands for its likeness.

    The library lists each pair both ways round, so the prototype is told by having several partners.
    """
    from confusable_homoglyphs.utils import load

    table = load("confusables.json")
    prototypes = {}
    for listed, partners in table.items():
        partner = partners[0]["c"]
        # Right-to-left characters are listed between direction marks.
        source, target = listed.strip("\u200e"), partner.strip("\u200e")
        if len(source) == len(partners) == 1 and (
            len(table[partner]) > 1 or len(target) > 1 or target < source
        ):
            prototypes[source] = target
    return prototypes
