"""What the audits of all games have in common."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from store.world.commits import Location
from store.world.reader import WorldReader


class Problem(NamedTuple):
    kind: str
    """One of "duplicate", "ledger", "overlap", "location", "id", "unreadable" and "set_aside"."""
    text: str


@dataclass
class Findings:
    problems: list[Problem] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)
    """What was checked, by a plural noun. Those of several games are added up."""
    unchecked: list[str] = field(default_factory=list)
    """The stored games that are not installed, or have no audit."""


def check_locations(
    locations: Mapping[int, Location], found: Mapping[int, Sequence[tuple[str, bool]]], noun: str
) -> Iterator[Problem]:
    """`found` has each zone where a player's `noun` really is, and whether it is offline there."""
    for account in sorted({*found, *locations}):
        location = locations.get(account)
        listed = _describe(location.zone, location.record is not None) if location else "nowhere"
        truth = " and ".join(_describe(*place) for place in found.get(account, ())) or "nowhere"
        if truth != listed or location is None:
            yield Problem("location", f"account {account} is listed {listed}, but its {noun} is {truth}")


def check_store(reader: WorldReader) -> Iterator[Problem]:
    """Call it last, since it reports what earlier reading has had to leave out."""
    for item in reader.quarantined():
        yield Problem("set_aside", f"{item.describe()} is quarantined: {item.reason}")
    for damage in reader.take_damage():
        yield Problem("unreadable", damage)


def _describe(zone: str, is_offline: bool) -> str:
    return f"offline in zone {zone}" if is_offline else f"in zone {zone}"
