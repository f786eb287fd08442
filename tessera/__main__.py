"""Starts the command line."""

import gc
import os
import signal

# Python's own 700 would search a tick's objects for cycles many times over, just before they are freed.
ALLOCATIONS_PER_COLLECTION = 20_000


def main() -> None:
    # Nothing here multiplies matrices of floats, and numpy's idle threads would spin at every start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Or pydantic would search every installed package for plugins.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    # The imports take a while, and a Ctrl-C among them should not print a traceback.
    handler = signal.signal(signal.SIGINT, signal.SIG_DFL)
    # What they make lives until the end, so searching it for garbage would only slow the start and the exit.
    gc.disable()
    from tessera import cli

    gc.freeze()
    gc.set_threshold(ALLOCATIONS_PER_COLLECTION)
    gc.enable()
    signal.signal(signal.SIGINT, handler)
    try:
        cli.main()
    finally:
        gc.freeze()


if __name__ == "__main__":
    main()
