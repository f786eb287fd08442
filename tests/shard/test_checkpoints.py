"""The pace of checkpoints, for zones that all change in every tick."""

from itertools import pairwise

import pytest

from shard.checkpoints import CheckpointSchedule
from shard.limits import EARLIEST_CHECKPOINT, URGENT_CHECKPOINTS
from store.world.commits import Changes, Checkpoint

LATEST_TICKS = 600
ZONES = [str(number) for number in range(100)]
ZONE_BYTES = 3000


class Shard:
    def __init__(self):
        self.schedule = CheckpointSchedule(LATEST_TICKS)
        self.tick = 0
        self.saved_at = {zone: [] for zone in ZONES}
        self.starts = {}

    def run(self, ticks, section_bytes):
        """Returns how many checkpoints each tick had."""
        counts = []
        for _ in range(ticks):
            self.tick += 1
            changes = Changes(sections=dict.fromkeys(ZONES if section_bytes else (), bytes(section_bytes)))
            for zone in self.schedule.due(changes):
                changes.zones[zone].checkpoint = Checkpoint(b"head", {0: bytes(ZONE_BYTES)})
                self.saved_at[zone].append(self.tick)
            self.schedule.note_commit(changes, self.tick)
            for zone, each in changes.zones.items():
                if each.starts_journal:
                    assert self.starts.setdefault(zone, self.tick) == self.tick
                if each.checkpoint:
                    self.starts.pop(zone, None)
            assert self.starts.keys() >= {
                zone for zone in changes.sections if self.tick not in self.saved_at[zone]
            }
            assert self.schedule.keep_from == min(self.starts.values(), default=None)
            counts.append(sum(bool(each.checkpoint) for each in changes.zones.values()))
        return counts

    def waits(self):
        return [
            later - earlier for ticks in self.saved_at.values() for earlier, later in pairwise([0, *ticks])
        ]


def test_checkpoints_write_what_the_journal_does_and_never_in_a_burst():
    shard = Shard()
    shard.run(200, 10)
    counts = shard.run(900, 10)
    assert sum(counts) * ZONE_BYTES == pytest.approx(900 * 10 * len(ZONES), rel=0.02)
    assert max(counts) == 1


def test_a_small_journal_is_still_checkpointed_in_time_and_evenly():
    shard = Shard()
    counts = shard.run(3 * LATEST_TICKS, 1)
    assert max(shard.waits()) <= LATEST_TICKS + 1
    assert min(map(len, shard.saved_at.values())) >= 2
    assert max(counts) <= 2


def test_a_large_journal_does_not_have_its_zones_checkpointed_all_the_time():
    shard = Shard()
    shard.run(LATEST_TICKS, ZONE_BYTES)
    assert min(shard.waits()) >= LATEST_TICKS * EARLIEST_CHECKPOINT


def test_zones_that_go_quiet_are_all_saved_and_then_need_no_journal():
    shard = Shard()
    shard.run(1, 1)
    shard.run(LATEST_TICKS + len(ZONES) // URGENT_CHECKPOINTS + 1, 0)
    assert ([*map(len, shard.saved_at.values())], shard.schedule.keep_from) == ([1] * len(ZONES), None)


def test_in_a_hurry_all_are_saved_once_within_a_few_ticks():
    shard = Shard()
    shard.run(5, 1)
    shard.schedule.hurry()
    assert max(shard.run(2 * len(ZONES) // URGENT_CHECKPOINTS, 1)) == URGENT_CHECKPOINTS
    assert [*map(len, shard.saved_at.values())] == [1] * len(ZONES)


def test_an_inherited_zone_is_saved_even_if_it_never_changes():
    shard = Shard()
    shard.schedule.inherit("0")
    shard.run(LATEST_TICKS, 0)
    assert len(shard.saved_at["0"]) == 1 and "0" not in shard.schedule
