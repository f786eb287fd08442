"""Stored times, as players and operators are told them."""

from datetime import UTC, datetime


def describe_time(unix_s: int) -> str:
    return datetime.fromtimestamp(unix_s, UTC).strftime("%Y-%m-%d %H:%M UTC")


def describe_term(ends_s: int | None) -> str:
    return "until further notice" if ends_s is None else f"until {describe_time(ends_s)}"


def describe_wait(seconds: int) -> str:
    """Rounded down, but for the moment that it takes to pass a time on."""
    for unit, unit_s in (("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if (count := (seconds + 2) // unit_s) >= 2:
            return f"{count} {unit}"
    return "1 second" if seconds == 1 else f"{seconds} seconds"
