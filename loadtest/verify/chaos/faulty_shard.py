"""The real `tessera` command, in whose GREED the next few rules raise whenever it gets a signal.

Its flags have no wild guards.
"""

import gc
import os
import random
import runpy
import signal
import sys
from typing import Any

BREAK_RULES = signal.SIGUSR1
RULES_AT_A_TIME = 4
RAISED = "a planted bug has raised"


def _plant_bugs() -> None:
    from loadtest.verify.chaos.holdings import leave_sites_unguarded
    from loadtest.verify.rule_faults import RuleFaults
    from shard.games.greed.game import Greed

    leave_sites_unguarded()
    rules = RuleFaults(random.Random(), lambda moment: print(RAISED, moment, file=sys.stderr, flush=True))
    make = Greed.__init__

    def make_with_bugs(game: Greed, *arguments: Any, **options: Any) -> None:
        make(game, *arguments, **options)
        rules.plant_in(game)

    Greed.__init__ = make_with_bugs  # type: ignore[method-assign, assignment]
    signal.signal(BREAK_RULES, lambda *_: setattr(rules, "due", RULES_AT_A_TIME))


if __name__ == "__main__":
    # As the command does before its own imports, or every restart would be slower than a real one.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    gc.disable()
    _plant_bugs()
    runpy.run_module("tessera", run_name="__main__")
