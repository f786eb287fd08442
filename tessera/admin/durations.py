"""Lengths of time as an operator types them."""

import re
from fractions import Fraction

from protocol.common.cli import CommandError
from tessera.limits import MAX_DAYS

MINUTE_S, HOUR_S, DAY_S = 60, 3600, 86_400
YEAR_S = 365 * DAY_S
UNITS_S = {
    name: seconds
    for names, seconds in (
        ("s sec secs second seconds", 1),
        ("m min mins minute minutes", MINUTE_S),
        ("h hr hrs hour hours", HOUR_S),
        ("d day days", DAY_S),
        ("w wk wks week weeks", 7 * DAY_S),
        ("mo month months", 30 * DAY_S),
        ("y yr yrs year years", YEAR_S),
    )
    for name in names.split()
}

# Three digits after a point could be thousands.
_PART = re.compile(r"([0-9]{1,12}(?:\.[0-9]{1,2})?) *([a-zA-Z]+)")
_DURATION = re.compile(rf"{_PART.pattern}(?:,? *(?:and +)?{_PART.pattern})*")


def read_duration(text: str, without: str = "none for ever") -> int:
    """In seconds. `without` says what giving none means."""
    parts = _PART.findall(text) if _DURATION.fullmatch(text.strip()) else []
    units_s = [UNITS_S.get(unit.lower(), 0) for _, unit in parts]
    # From the largest unit down, since in 6m1d the m is no minute.
    if all(units_s) and units_s == sorted(set(units_s), reverse=True):
        written = {unit for _, unit in parts}
        could_be_months = "M" in written or ("m" in written and YEAR_S in units_s)
        if could_be_months and not {1, HOUR_S} & set(units_s):
            raise CommandError(f"{text[:40]!r} could be minutes or months: write min or mo")
        seconds = int(sum(Fraction(count) * each for (count, _), each in zip(parts, units_s, strict=True)))
        if 0 < seconds <= MAX_DAYS * DAY_S:
            return seconds
    raise CommandError(
        f"{text[:40]!r} is no duration: give one like 90s, 30min, 1h30m, 7d or 6mo, "
        f"of at most {MAX_DAYS}d, or {without}"
    )
