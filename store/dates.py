"""Stored times, as players and operators are told them."""

from datetime import UTC, datetime


def describe_time(unix_s: int) -> str:
    return datetime.fromtimestamp(unix_s, UTC).strftime("%Y-%m-%d %H:%M UTC")


def describe_term(ends_s: int | None) -> str:
    return "until further notice" if ends_s is None else f"until {describe_time(ends_s)}"
