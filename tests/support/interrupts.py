"""Interrupts an action at each of its steps in turn: a round trip to Redis, or a change of a file."""

import contextlib
import itertools
import os
import signal
import sys
import threading
import traceback
from unittest.mock import patch

from redis.connection import AbstractConnection

_FILE_EVENTS = {"os.rename", "os.remove", "os.rmdir", "os.mkdir", "os.truncate", "open"}


@contextlib.contextmanager
def before_round_trip(number, action):
    """Calls `action` once, before the main thread sends for that time. Yields a list that says if it has."""
    send, counter, called = AbstractConnection.send_packed_command, itertools.count(), []

    def counting(connection, *arguments, **options):
        if threading.current_thread() is threading.main_thread() and next(counter) == number:
            called.append(True)
            action()
        return send(connection, *arguments, **options)

    with patch.object(AbstractConnection, "send_packed_command", counting):
        yield called


@contextlib.contextmanager
def _before_file_change(folder, number, action):
    counter = itertools.count()

    def hook(event, arguments):
        is_change = event in _FILE_EVENTS and (event != "open" or arguments[2] & (os.O_WRONLY | os.O_RDWR))
        if is_change and str(arguments[0]).startswith(str(folder)) and next(counter) == number:
            action()

    sys.addaudithook(hook)
    yield


def kill_at(number, action, *, folder=None):
    """Runs `action` in a fork, and SIGKILLs that before a step. Returns False if it had fewer steps.

    With `folder`, the steps are the changes of files in it.
    """

    def die():
        os.kill(os.getpid(), signal.SIGKILL)

    if not (pid := os.fork()):
        try:
            with _before_file_change(folder, number, die) if folder else before_round_trip(number, die):
                action()
            os._exit(0)
        finally:
            traceback.print_exc()
            os._exit(1)
    status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    assert status in (0, -signal.SIGKILL)
    return bool(status)
