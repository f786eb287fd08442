"""What a player may be called."""

import re

MAX_NAME_LENGTH = 24
NAME_RULE = (
    f"a name is 1 to {MAX_NAME_LENGTH} unaccented Latin letters and digits, "
    "with single spaces, dots, dashes or underscores between them"
)

_NAME = re.compile(r"[A-Za-z0-9]+(?:[ ._-][A-Za-z0-9]+)*")


def is_valid_name(name: str) -> bool:
    return len(name) <= MAX_NAME_LENGTH and _NAME.fullmatch(name) is not None
