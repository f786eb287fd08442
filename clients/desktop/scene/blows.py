"""Who has just hit whom, and what each unit lost in all. It stays to be read while the player thinks."""

from dataclasses import dataclass
from typing import TypeVar

from clients.desktop.limits import MAX_TALLIES, MAX_VOLLEYS
from clients.desktop.scene.actors import Actor

SHOWN_S = 4.0
"""Unless the player's next turn comes first."""
_LEAST_SHOWN_S = 0.3
# Of a turn. Blows from across a shard's border come a tick after the rest.
_SUMMED_SHARE = 0.75


@dataclass
class Tally:
    """The change in one unit's HP in one turn."""

    unit: Actor
    arrived_at: float
    lands_at: float
    change: int = 0
    is_fatal: bool = False


@dataclass
class Volley:
    """One unit's shots in one turn."""

    source: Actor
    arrived_at: float
    lands_at: float
    repairs: bool
    targets: list[Actor]


Record = TypeVar("Record", Tally, Volley)


def _keep(records: dict[int, Record], unit: Actor, record: Record, most: int) -> Record:
    records.pop(unit.entity.id, None)
    records[unit.entity.id] = record
    if len(records) > most:
        del records[next(iter(records))]
    return record


class Blows:
    def __init__(self) -> None:
        self.tallies: dict[int, Tally] = {}
        self.volleys: dict[int, Volley] = {}
        """Each is by its unit's id, and a later turn's replaces it."""
        self._now = self._summed_s = 0.0

    def update(self, now: float, turn_s: float) -> None:
        self._now, self._summed_s = now, _SUMMED_SHARE * turn_s
        self.forget_before(now - SHOWN_S)

    def forget_before(self, moment: float) -> None:
        moment = min(moment, self._now - _LEAST_SHOWN_S)
        self.tallies = {key: each for key, each in self.tallies.items() if each.lands_at >= moment}
        self.volleys = {key: each for key, each in self.volleys.items() if each.lands_at >= moment}

    def add(self, source: Actor | None, target: Actor, change: int, delay_s: float) -> None:
        now = self._now
        tally = self.tallies.get(target.entity.id)
        if tally is None or now - tally.arrived_at > self._summed_s:
            tally = _keep(self.tallies, target, Tally(target, now, now + delay_s), MAX_TALLIES)
        tally.change += change
        if source is None or source is target:
            return
        volley = self.volleys.get(source.entity.id)
        if volley is None or now - volley.arrived_at > self._summed_s:
            volley = _keep(
                self.volleys, source, Volley(source, now, now + delay_s, change > 0, []), MAX_VOLLEYS
            )
        if target not in volley.targets:
            volley.targets.append(target)

    def mark_fatal(self, unit_id: int) -> None:
        if tally := self.tallies.get(unit_id):
            tally.is_fatal = True
