"""Header fields that are lists, as RFC 9110 reads them. Names are in lower case."""

import re
from collections.abc import Iterable, Mapping

_CODING = re.compile(r"([^\s;]+)(?:\s*;\s*q=(0(?:\.\d{0,3})?|1(?:\.0{0,3})?))?")


def combine(lines: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Several lines of one name are one list, in their order."""
    values: dict[str, list[str]] = {}
    for name, value in lines:
        values.setdefault(name.lower(), []).append(value)
    return {name: ("; " if name == "cookie" else ", ").join(each) for name, each in values.items()}


def members(value: str) -> list[str]:
    return [each.strip(" \t") for each in value.split(",")]


def has_token(headers: Mapping[str, str], name: str, token: str) -> bool:
    return token in members(headers.get(name, "").lower())


def prefers_gzip(headers: Mapping[str, str]) -> bool:
    codings = map(_CODING.fullmatch, members(headers.get("accept-encoding", "").lower()))
    weights = {each[1]: float(each[2] or 1) for each in codings if each}
    others = weights.get("*", 0)
    weight = weights.get("gzip", weights.get("x-gzip", others))
    return weight > 0 and weight >= weights.get("identity", others)


def names_tag(value: str, tag: str) -> bool:
    """By the weak comparison, which If-None-Match uses."""
    return value == "*" or tag.removeprefix("W/") in (each.removeprefix("W/") for each in members(value))
