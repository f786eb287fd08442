"""The end of an account: whether a guest may expire, and what becomes of the mech."""

from dataclasses import dataclass
from functools import partial

from core_ext.greed.core import DISBANDING, GreedCore
from core_ext.greed.script_api import ScriptApi
from protocol.greed import Kind, unpack_place
from shard.games.greed import messages
from shard.games.greed.content import Content
from shard.games.greed.limits import MAX_IDLE_COMMANDS
from shard.games.greed.messages import Blow
from shard.games.greed.rules.blows import Blows
from shard.games.greed.rules.progress import Progress
from shard.grid.messages import Arrive
from shard.tick_output import TickOutput


def has_progress(scratch: GreedCore, content: Content, record: bytes) -> bool:
    """Whether an offline mech has anything that a new one lacks. Raises ValueError if it cannot be read."""
    if not isinstance(arrival := messages.decode(record), Arrive):
        raise ValueError("it holds no mech")
    mech, rules = scratch.describe_record(arrival.record), content.rules
    notes = Progress.decode(mech["notes"])
    return bool(
        mech["xp"]
        or mech["level"] > 1
        or mech["inventory"]
        or mech["credits"] > rules.starter_credits
        or (mech["base"], mech["turret"]) != (rules.starter_base, rules.starter_turret)
        or mech["last_command"] > MAX_IDLE_COMMANDS
        or notes.finished
        or notes.opened
        or notes.teleporters
    )


@dataclass
class Deletion:
    _core: GreedCore
    _api: ScriptApi
    _output: TickOutput
    _blows: Blows

    def destroy_mech(self, account: int, record: bytes) -> None:
        """Book the mech and its cargo as destroyed, and disband the units that it left in the field."""
        self._output.changes.locations[account] = None
        mech = self._core.describe_record(record)
        units = [thing for thing in mech["inventory"] if thing.get("kind") == Kind.UNIT]
        items = [thing for thing in mech["inventory"] if thing.get("kind") == Kind.ITEM]
        credits = sum(each.get("credits", 0) for each in (mech, *units, *items))
        self._api.write_off(1 + len(units), len(items), credits)
        disbanding = partial(Blow, attacker=mech["id"], army=mech["id"], damage=0, effect=DISBANDING)
        for tag in (thing for thing in mech["inventory"] if thing.get("kind") == Kind.TAG):
            x, y = unpack_place(tag["post"])
            self._blows.post(disbanding(x=x, y=y, victim=tag["id"], leaves_nothing=True))
