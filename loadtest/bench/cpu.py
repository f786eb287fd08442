"""The CPU time of other processes, far finer than the 10 ms steps of /proc."""

import contextlib
import ctypes
import os
import sys
import time

import psutil
import redis


def cpu_seconds(pid: int) -> float:
    """User and system time of all of a process's threads. Raises OSError or psutil.Error if it is gone."""
    if sys.platform == "linux":
        clock = ctypes.c_int()
        if failure := ctypes.CDLL(None).clock_getcpuclockid(pid, ctypes.byref(clock)):
            raise OSError(failure, os.strerror(failure))
        seconds = time.clock_gettime(clock.value)
    else:
        times = psutil.Process(pid).cpu_times()
        seconds = times.user + times.system
    return seconds


def rewrite_cpu_seconds(client: redis.Redis, pid: int) -> float:
    """The time of the children that Redis forks to rewrite its log, whether finished or running."""
    while True:
        finished = _finished_children_seconds(client)
        running = 0.0
        for child in psutil.Process(pid).children():
            with contextlib.suppress(OSError, psutil.Error):
                running += cpu_seconds(child.pid)
        # A child that was reaped in between would be missing from both sums.
        if _finished_children_seconds(client) == finished:
            return finished + running


def _finished_children_seconds(client: redis.Redis) -> float:
    used = client.info("cpu")
    return float(used["used_cpu_user_children"] + used["used_cpu_sys_children"])
