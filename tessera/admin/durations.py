"""Lengths of time as an operator types them."""

import re

from tessera.errors import CommandError

UNITS_S = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 7 * 86_400}
LONGEST_DAYS = 36_500


def read_duration(text: str) -> int:
    """In seconds."""
    found = re.fullmatch(r"([0-9]{1,12}) ?([smhdw])", text.strip().lower())
    if found and 0 < (seconds := int(found[1]) * UNITS_S[found[2]]) <= LONGEST_DAYS * UNITS_S["d"]:
        return seconds
    raise CommandError(
        f"{text[:40]!r} is no duration: give one like 90s, 30m, 12h, 7d or 2w, of at most {LONGEST_DAYS}d"
    )
