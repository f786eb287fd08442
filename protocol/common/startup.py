"""How `tessera` and `tessera-play` set their process up."""

import gc
import io
import os
import signal
import sys
from importlib import import_module

from protocol.common.signals import handling

# Python's own 700 would search a tick's objects for cycles many times over, just before they are freed.
ALLOCATIONS_PER_COLLECTION = 20_000


def start(module: str) -> None:
    """Imports the module, and runs its `main`."""
    # Nothing here multiplies matrices of floats, and numpy's idle threads would spin at every start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Or pydantic would search every installed package for plugins.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    # A player's emoji must not fail a command in a locale that lacks it.
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.errors == "strict":
        sys.stdout.reconfigure(errors="backslashreplace")
    # What the imports make lives until the end, so searching it for garbage would only slow start and exit.
    gc.disable()
    # They take a while, and a Ctrl-C among them should not print a traceback.
    with handling(signal.SIG_DFL, signal.SIGINT):
        cli = import_module(module)
    gc.freeze()
    gc.set_threshold(ALLOCATIONS_PER_COLLECTION)
    gc.enable()
    try:
        cli.main()
    finally:
        gc.freeze()
