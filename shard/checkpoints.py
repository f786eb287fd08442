"""Which zones need the journal, and when each is checkpointed.

Checkpoints go round the zones at an even pace, the longest unsaved first. They write as many bytes as the
journal does, so they cost what activity costs; or more, if a change would otherwise wait beyond a set time.
"""

from collections.abc import Iterator
from typing import NamedTuple

from shard.limits import (
    EARLIEST_CHECKPOINT,
    MAX_JOURNAL_TICKS,
    URGENT_CHECKPOINTS,
)
from store.world.commits import Changes, Checkpoint


class _Unsaved(NamedTuple):
    since_tick: int
    is_inherited: bool
    """From an earlier incarnation, whose journal is kept until this checkpoint."""


class CheckpointSchedule:
    def __init__(self, latest_ticks: int) -> None:
        self._latest_ticks = min(latest_ticks, MAX_JOURNAL_TICKS)
        self._earliest_ticks = int(self._latest_ticks * EARLIEST_CHECKPOINT)
        # Both are oldest first. The second gives the position of a zone's first section in our own journal.
        self._unsaved: dict[str, _Unsaved] = {}
        self._starts: dict[str, int] = {}
        # What may be written now: a zone that takes more leaves a debt.
        self._byte_credit = self._zone_credit = 0.0
        self._tick = self._urgent_until = 0

    def __contains__(self, zone: str) -> bool:
        return zone in self._unsaved

    @property
    def keep_from(self) -> int | None:
        return next(iter(self._starts.values()), None)

    def inherit(self, zone: str) -> None:
        self._unsaved[zone] = _Unsaved(self._tick, True)

    def hurry(self) -> None:
        """Have all that is unsaved now checkpointed soon."""
        self._urgent_until = self._tick + 1

    def due(self, changes: Changes) -> Iterator[str]:
        """Call it once a tick, and add each zone's checkpoint to `changes` before taking the next."""
        self._tick += 1
        self._byte_credit += sum(map(len, changes.sections.values()))
        self._zone_credit += len(self._unsaved) / (self._latest_ticks - self._earliest_ticks)
        for taken, (zone, unsaved) in enumerate(self._unsaved.items()):
            age = self._tick - unsaved.since_tick
            is_urgent = unsaved.since_tick < self._urgent_until or age >= self._latest_ticks
            if age < self._earliest_ticks and not (unsaved.is_inherited or is_urgent):
                break
            is_paid = self._byte_credit > 0
            if not (is_paid or self._zone_credit >= 1 or (is_urgent and taken < URGENT_CHECKPOINTS)):
                return
            yield zone
            self._zone_credit = max(0, self._zone_credit - 1)
            self._byte_credit -= _size_of(changes.zones[zone].checkpoint) if is_paid else 0
        # Credit that was saved up would come out as a burst.
        self._byte_credit, self._zone_credit = min(self._byte_credit, 0), min(self._zone_credit, 1)

    def note_commit(self, changes: Changes, sequence: int) -> None:
        """Call it once a tick's changes are complete."""
        for zone in [zone for zone in changes.sections if zone not in self._starts]:
            changes.zones[zone].starts_journal = True
            self._starts[zone] = sequence
            self._unsaved.setdefault(zone, _Unsaved(self._tick, False))
        for zone, each in changes.zones.items():
            if each.checkpoint:
                self._starts.pop(zone, None)
                self._unsaved.pop(zone, None)


def _size_of(checkpoint: Checkpoint | None) -> int:
    return sum(map(len, checkpoint.parts.values())) if checkpoint else 0
