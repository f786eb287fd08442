"""What the watchdog blames, in a process of its own with short limits."""

import signal
import subprocess
import sys
import time

import pytest

from tests.support.live_world import LIMIT_S, ROOT

pytestmark = pytest.mark.slow

ACTIVITY_LIMIT_S = 0.75
START = f"""
import itertools, os, sys, threading, time
from core_ext import watchdog
watchdog.start(["/bin/echo", "reported"], {{}}, {int(1000 * ACTIVITY_LIMIT_S)}, 2000)
watchdog.set_running("turn of", "match-a", 7)
print("started", flush=True)
"""
BLAMED = "turn of\tmatch-a\t7"


def start(code):
    process = subprocess.Popen(
        [sys.executable, "-c", START + code], cwd=ROOT, stdout=subprocess.PIPE, text=True
    )
    assert process.stdout.readline() == "started\n"
    return process


def report_of(process):
    try:
        return process.communicate(timeout=LIMIT_S)[0].removesuffix("\n")
    finally:
        process.kill()


@pytest.mark.parametrize(
    ("code", "report"),
    [
        ("os.abort()", f"6 {BLAMED}"),
        ("watchdog.clear_running(); os.abort()", "6 "),
        ("threading.Thread(target=os.abort).start(); time.sleep(0.5)", "6 "),
        ("sum(itertools.repeat(0))", f"hang {BLAMED}"),
        ("watchdog.clear_running(); sum(itertools.repeat(0))", "hang "),
    ],
    ids=[
        "abort",
        "abort between activities",
        "abort in another thread",
        "loop with the GIL",
        "loop elsewhere",
    ],
)
def test_a_crash_or_a_hang_is_pinned_only_on_the_activity_that_it_is_in(code, report):
    assert report_of(start(code)) == f"reported {report}"


def test_a_fatal_signal_from_another_process_is_not_pinned_on_what_was_running():
    process = start("while True: watchdog.beat()")
    process.send_signal(signal.SIGABRT)
    assert report_of(process) == "reported 6 "


def test_a_process_that_is_stopped_in_an_activity_has_not_hung():
    process = start("while time.process_time() < 0.3: pass\ntime.sleep(0.1); print('finished')")
    process.send_signal(signal.SIGSTOP)
    time.sleep(3 * ACTIVITY_LIMIT_S)
    process.send_signal(signal.SIGCONT)
    assert report_of(process) == "finished"


SLOW_COLLECTION = f"""
class Litter:
    def __del__(self):
        time.sleep({2 * ACTIVITY_LIMIT_S})
litter = Litter()
litter.cycle = litter
del litter
__import__("gc").collect()
print("finished")
"""


def test_a_long_garbage_collection_is_not_the_activitys_fault():
    assert report_of(start(SLOW_COLLECTION)) == "finished"
