"""Each moment of a tick is charged to one cause."""

import gc
from pathlib import Path

from shard.stopwatch import Cause, Stopwatch, Usage, measure_usage


class Machine:
    def __init__(self):
        self.now_ms = self.cpu_ms = self.gc_ms = 0
        self.stopwatch = Stopwatch()
        self.stopwatch.start(lambda: self.now_ms, Usage(lambda: self.cpu_ms, lambda: self.gc_ms))

    def spend(self, *, working=0, collecting=0, idle=0):
        self.gc_ms += collecting
        self.cpu_ms += working + collecting
        self.now_ms += working + collecting + idle

    def end_tick(self, next_due_ms):
        return {
            cause: ms for cause, ms in zip(Cause, self.stopwatch.end_tick(next_due_ms), strict=True) if ms
        }


def test_work_is_told_apart_from_collecting_and_from_not_running():
    machine = Machine()
    machine.stopwatch.switch(Cause.RULES)
    machine.spend(working=5, collecting=7, idle=11)
    assert machine.end_tick(100) == {Cause.RULES: 5, Cause.GC: 7, Cause.NOT_RUNNING: 11}


def test_a_wait_keeps_its_idle_time_but_not_the_work_that_interrupts_it():
    machine = Machine()
    machine.stopwatch.switch(Cause.INPUT)
    machine.spend(idle=3)
    with machine.stopwatch.during(Cause.LOADING):
        machine.spend(working=20)
    machine.spend(idle=4)
    assert machine.end_tick(100) == {Cause.INPUT: 7, Cause.LOADING: 20}


def test_work_between_ticks_counts_only_once_the_next_is_due():
    machine = Machine()
    machine.end_tick(100)
    machine.stopwatch.switch(Cause.GENERATING)
    machine.spend(working=130)
    assert machine.end_tick(200) == {Cause.GENERATING: 30}


def test_short_work_is_charged_once():
    machine = Machine()
    for _ in range(8):
        machine.stopwatch.switch(Cause.RULES)
        machine.spend(working=0.25)
    machine.stopwatch.switch(Cause.CORE)
    machine.spend(working=3, idle=5)
    assert machine.end_tick(100) == {Cause.RULES: 2, Cause.CORE: 3, Cause.NOT_RUNNING: 5}


def test_a_real_collection_is_measured():
    usage = measure_usage()
    gc.collect()
    gc.callbacks.pop()
    assert 0 < usage.gc_ms() < usage.cpu_ms()


def test_each_cause_is_documented():
    page = (Path(__file__).parents[2] / "docs/metrics.md").read_text()
    assert [cause for cause in Cause if f"`{cause.name.lower()}`" not in page] == []
