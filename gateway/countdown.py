"""What players are told of the world's door, and when."""

from bisect import bisect_left
from typing import NamedTuple

from protocol.session import Countdown
from store.accounts.door import Door
from store.dates import describe_wait

# Players are told as a countdown begins, and again as each of these is left.
REMINDERS_S = (10, 30, 60, 120, 300, 600, 900, 1800, 3600, 6 * 3600, 24 * 3600)


class Stage(NamedTuple):
    """It changes whenever there is something new to say."""

    closing: int
    reminders_left: int


def stage_of(door: Door, now_s: int) -> Stage | None:
    """None unless a countdown is running."""
    left_s = door.closes_in_s(now_s)
    return None if left_s is None else Stage(door.number, bisect_left(REMINDERS_S, left_s))


def news_of(door: Door, now_s: int) -> Countdown:
    """For a player who may stay online, whenever the stage changes."""
    if door.is_closed(now_s):
        return Countdown("The world is closed now, but you may stay.")
    if (left_s := door.closes_in_s(now_s)) is None:
        return Countdown("The closing is called off. The world stays open.")
    reason = f": {door.message}" if door.message else "."
    return Countdown(f"The world closes in {describe_wait(left_s)}{reason}", left_s)
