"""Makes GREED's rules raise, from outside: the game has no hook for it.

A rule that is to fail after it has begun first leaves two markers: a huge sum of credits, and a notice. No
client may ever see either.
"""

import contextlib
import random
import sys
from collections.abc import Callable, Iterable, Iterator
from inspect import CO_GENERATOR
from types import FrameType
from typing import Any, TypeVar

from clients.python_bot import View, notices
from loadtest.limits import MAX_RETURNS
from shard.containment import Activity, Savepoint
from shard.games.greed.game import Greed

T = TypeVar("T")

MOMENTS = ("before", "halfway", "after")
MARKER_CREDITS = 100_000_000
MARKER_NOTICE = "A rule that failed has left you a fortune."
# How the kinds of activity end whose message or entity in transit is quarantined if they fail.
QUARANTINING_KINDS = ("message for", "kill credit for account", "departure of account")


class PlantedBug(Exception):
    pass


def shows_failed_rule(view: View, received: Iterable[notices.Notice]) -> bool:
    return view.me.credits >= MARKER_CREDITS // 2 or notices.Info(MARKER_NOTICE) in received


class RuleFaults:
    def __init__(self, rng: random.Random, on_raise: Callable[[str], None]) -> None:
        """`on_raise` is told which of the MOMENTS it was."""
        self.due = 0
        """How many of the next rules will raise."""
        self.may_need_repair = False
        """Whether the QUARANTINING_KINDS may raise too."""
        self._rng = rng
        self._on_raise = on_raise

    def plant_in(self, game: Greed) -> None:
        run = game.guard.run

        def run_with_bugs(
            activity: Activity, action: Callable[[], T], savepoint: Savepoint | None = None, *more: Any
        ) -> T:
            is_spared = activity.kind.endswith(QUARANTINING_KINDS) and not self.may_need_repair
            if self.due and savepoint is game.undo and not is_spared:
                return run(activity, lambda: self._fail(game, activity, action), savepoint, *more)
            return run(activity, action, savepoint, *more)

        game.guard.run = run_with_bugs  # type: ignore[method-assign, assignment]

    def _fail(self, game: Greed, activity: Activity, action: Callable[[], T]) -> T:
        self.due -= 1
        moment = self._rng.choice(MOMENTS)
        if moment != "before":
            _leave_markers(game, activity)
            number = self._rng.randrange(MAX_RETURNS) if moment == "halfway" else -1
            with contextlib.suppress(PlantedBug), raising_at_return(number, _is_in_greed):
                action()
                moment = "after"
        self._on_raise(moment)
        raise PlantedBug(f"{moment} {activity}")


def _leave_markers(game: Greed, activity: Activity) -> None:
    account = activity.subject
    if isinstance(account, int) and "unit" not in activity.kind and (mech := game.entities.mech(account)):
        game.api.grant(mech.id, [], MARKER_CREDITS)
        game.outbox.inform(account, MARKER_NOTICE)


def _is_in_greed(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).startswith(("shard.games.greed.", "shard.grid."))


@contextlib.contextmanager
def raising_at_return(
    number: int, is_counted: Callable[[FrameType], object], error: type[Exception] = PlantedBug
) -> Iterator[list[str]]:
    """Counts returns from 0. Yields a list, which gets the name of the function that has raised."""
    raised: list[str] = []

    def on_event(frame: FrameType, event: str, _: object) -> None:
        nonlocal number
        # A generator may be being closed, where an exception would only be printed.
        if event == "return" and not frame.f_code.co_flags & CO_GENERATOR and is_counted(frame):
            number -= 1
            if number == -1:
                raised.append(frame.f_code.co_qualname)
                raise error

    sys.setprofile(on_event)
    try:
        yield raised
    finally:
        sys.setprofile(None)
