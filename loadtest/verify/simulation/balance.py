"""Balances the ledger at every commit, with all that is on the land or on its way.

An audit sees only some moments. This finds the very commit that copies or loses something, be it in a hold,
a flag, a garrison or a parcel.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import combinations
from typing import Any

from loadtest.errors import Violation
from shard.games.greed.tools.audit import ASSETS, count_assets

# Of those that leave no trace of their id on arriving, as a parcel does.
MAX_ARRIVALS_AT_ONCE = 4


class Balance:
    def __init__(self) -> None:
        self._booked: Counter[str] = Counter()
        self._away: dict[int, Counter[str]] = {}
        """What each entity and parcel that is in a message or an offline record is worth."""
        self._ghosts: dict[int, dict[str, Any]] = {}
        """One that has left is still shown for a while, as it was."""

    def book(self, line: str, amount: int) -> None:
        asset, _, event = line.partition(".")
        self._booked[asset] += amount if event == "created" else -amount

    def check(self, land: Mapping[int, dict[str, Any]], sent: Iterable[dict[str, Any]]) -> None:
        """After a commit, given the entities and the parcels that it has sent."""
        leaving = {each["id"]: count_assets([each]) for each in sent}
        self._ghosts = {key: ghost for key, ghost in self._ghosts.items() if land.get(key) == ghost}
        self._ghosts |= {key: land[key] for key in leaving if key in land}
        here = land.keys() - self._ghosts.keys()
        waiting = {key: worth for key, worth in self._away.items() if key not in here and key not in leaving}
        self._away = waiting | leaving
        found = sum(self._away.values(), count_assets(land[key] for key in here))
        surplus = [found[asset] - self._booked[asset] for asset in ASSETS]
        # A commit does not say which messages it has taken, so any that explain the surplus have arrived.
        for count in range(MAX_ARRIVALS_AT_ONCE + 1):
            for arrived in combinations(filter(waiting.get, waiting), count):
                if surplus == [sum(waiting[key][asset] for key in arrived) for asset in ASSETS]:
                    for key in arrived:
                        del self._away[key]
                    return
        amounts = ", ".join(f"{amount:+} {asset}" for amount, asset in zip(surplus, ASSETS, strict=True))
        raise Violation(
            f"after a commit, the world is off the ledger by {amounts}, and no arrival explains it"
        )
