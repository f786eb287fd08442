"""Fuzz targets with planted faults. The fuzzer's worker imports them by name."""

import os
import threading


def _feed(case, on_fault):
    for _ in range(1000):
        if len(case.mutate(b"short")) > 100:
            on_fault()


def raises(corpus, case):
    _feed(case, lambda: [][0])


def dies(corpus, case):
    _feed(case, lambda: os._exit(1))


def hangs(corpus, case):
    _feed(case, threading.Event().wait)
