"""Whether a guest has really played GREED, which decides whether their account may expire."""

from core_ext.greed.core import GreedCore
from shard.games.greed import messages
from shard.games.greed.content import Content
from shard.games.greed.rules.progress import Progress
from shard.grid.messages import Arrive

# Half a minute of walking. Whoever did more has a place in the world, even with nothing to show for it.
MOST_IDLE_COMMANDS = 100


def has_progress(scratch: GreedCore, content: Content, record: bytes) -> bool:
    """Whether an offline mech has anything that a new one lacks. Raises ValueError if it cannot be read."""
    if not isinstance(arrival := messages.decode(record), Arrive):
        raise ValueError("it holds no mech")
    mech, rules = scratch.describe_traveller(arrival.record), content.rules
    notes = Progress.decode(mech["notes"])
    return bool(
        mech["xp"]
        or mech["level"] > 1
        or mech["hold"]
        or mech["credits"] > rules.starter_credits
        or (mech["base"], mech["turret"]) != (rules.starter_base, rules.starter_turret)
        or mech["last_command"] > MOST_IDLE_COMMANDS
        or notes.finished
        or notes.opened
        or notes.teleporters
    )
