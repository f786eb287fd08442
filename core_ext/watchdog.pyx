"""Keeps the name of the activity that is running, so that a crash or a hang can be pinned on it."""

import faulthandler
import gc
import os

from libc.string cimport strdup, strncpy

from core_ext.buffers cimport zeroed


cdef extern from "core_ext/watchdog.h":
    ctypedef struct Activity:
        pass

    void catch_fatal_signals()
    int start_watching(const Activity*, char**, int, char**, int, int)
    void note_beat()
    void set_paused(bint)

cdef enum:
    NAME_BYTES = 144

cdef char[NAME_BYTES] name


def set_running(str kind not None, subject, uint64_t detail):
    cdef bytes text = f"{kind}\t{subject}".encode(errors="replace")
    strncpy(name, text, NAME_BYTES - 1)
    running.kind, running.detail = name, detail


def clear_running():
    running.kind = NULL


def beat():
    note_beat()


def _pause_for_gc(phase, _):
    """It takes time for the whole heap, in whichever activity happens to allocate."""
    set_paused(phase == "start")


cdef char** copy_words(list words, int spare) except NULL:
    cdef char** copies = <char**>zeroed((len(words) + spare + 1) * sizeof(char*))
    cdef int index
    for index, word in enumerate(words):
        copies[index] = strdup(os.fsencode(word))
    return copies


def start(list reporter not None, dict environment not None, int activity_limit_ms, int stall_limit_ms):
    cdef char** arguments = copy_words(reporter, 2)
    cdef char** variables = copy_words([f"{key}={value}" for key, value in environment.items()], 0)
    gc.callbacks.append(_pause_for_gc)
    faulthandler.disable()
    catch_fatal_signals()
    faulthandler.enable(all_threads=False)
    cdef int error = start_watching(
        <Activity*>&running, arguments, len(reporter), variables, activity_limit_ms, stall_limit_ms
    )
    if error:
        raise OSError(error, os.strerror(error))
