"""Plants real crashes and hangs in a shard's process, from its `sitecustomize`."""

import ctypes
import functools
import os
import time
from pathlib import Path

NOWHERE = 16
FIXED = "BUGS_ARE_FIXED_IF"
"""The variable that names a file, whose existence ends some of the bugs."""


def _redirect(module, name, address):
    """The core's modules call each other through capsules, which each reads when it is imported."""
    set_pointer = ctypes.pythonapi.PyCapsule_SetPointer
    set_pointer.argtypes = ctypes.py_object, ctypes.c_void_p
    set_pointer(module.__pyx_capi__[name], address)


def _spin():
    while True:
        pass


def _doze():
    while True:
        time.sleep(0.1)


FAULTS = {b"abort": os.abort, b"segfault": lambda: ctypes.string_at(0), b"spin": _spin, b"doze": _doze}


def _raise():
    raise RuntimeError("a planted bug")


def _while_unfixed(is_met, fault):
    return fault if is_met and not Path(os.environ[FIXED]).exists() else None


def _after(owner, name, fault_for):
    original = getattr(owner, name)

    @functools.wraps(original)
    def buggy(*arguments):
        original(*arguments)
        if fault := fault_for(*arguments):
            fault()

    setattr(owner, name, buggy)


def plant():
    from core_ext.greed import commands

    _redirect(commands, "play_target", NOWHERE)

    from shard.games.greed.rules.chat import Chats
    from shard.games.isles.match import IslesMatch
    from shard.grid.handoff import Handoff

    def named_in(text):
        return next((fault for word, fault in FAULTS.items() if word in text), None)

    _after(Chats, "say", lambda _, mech, text: named_in(text))
    _after(Chats, "report", lambda _, mech, text: named_in(text))
    _after(Chats, "deliver", lambda _, mech, notice: named_in(notice))
    _after(
        Handoff,
        "arrive",
        lambda _, account, body: _while_unfixed(b"Cursed" in getattr(body, "record", b""), _raise),
    )
    _after(
        IslesMatch, "on_timer", lambda match, _: _while_unfixed(True, named_in(match.status.title.encode()))
    )
