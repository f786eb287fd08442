"""The one rule for a line of text that a person gives and others are shown.

It lists what is refused, so that the letters and emoji of later Unicode versions pass. Properties come from
the `regex` package. Python's own tables, and so `str.isprintable`, change with its version.
"""

import regex

# Burmese and pointed Hebrew put five marks on a letter.
MAX_MARKS = 6
# A regional flag, such as Scotland's, ends in six invisible tags.
MAX_INVISIBLE_RUN = 8
MAX_WIDE_SIGNS = 4

# Controls, line breaks, halves of a UTF-16 pair, and what changes the order or form of the text after it.
# The direction marks are allowed: they reorder no more than a Hebrew letter does.
_CONTROL = regex.compile(
    r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u206f\ud800-\udfff\ufff9-\ufffb\p{Noncharacter_Code_Point}]"
)
_INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")
_INVISIBLE_RUN = regex.compile(rf"{_INVISIBLE.pattern}{{{MAX_INVISIBLE_RUN + 1}}}")
_PILE_OF_MARKS = regex.compile(rf"[\p{{Mn}}\p{{Me}}]{{{MAX_MARKS + 1}}}")
# Each is as wide as several words.
_WIDE_SIGN = regex.compile(r"[\u2e3b\ua9c5\ufdfd\U00012219\U0001242b]")
_INK = regex.compile(r"[^\p{Z}\p{Mn}\p{Me}\u2800]")
_SPACE = regex.compile(r"\p{Zs}")


def text_problem(text: str, longest: int) -> str | None:
    """Why the text is refused, in words that can follow its name. None if it may be shown."""
    if len(text) > longest:
        return f"has {len(text)} characters, and may have {longest}"
    if control := _CONTROL.search(text):
        return f"must be one line of printable characters, and U+{ord(control[0]):04X} is a control character"
    visible = without_invisibles(text)
    if not _INK.search(visible):
        return "is blank"
    if _INVISIBLE_RUN.search(text):
        return f"has more than {MAX_INVISIBLE_RUN} invisible characters in a row"
    if _PILE_OF_MARKS.search(visible):
        return f"has more than {MAX_MARKS} marks on one letter"
    if len(_WIDE_SIGN.findall(text)) > MAX_WIDE_SIGNS:
        return f"has more than {MAX_WIDE_SIGNS} very wide signs"
    return None


def has_controls(text: str) -> bool:
    return _CONTROL.search(text) is not None


def without_controls(text: str) -> str:
    return _CONTROL.sub("", text)


def escape_controls(text: str) -> str:
    """For a log or a terminal."""
    return _CONTROL.sub(lambda control: control[0].encode("unicode_escape").decode(), text)


def without_invisibles(text: str) -> str:
    return _INVISIBLE.sub("", text)


def with_plain_spaces(text: str) -> str:
    return _SPACE.sub(" ", text)
