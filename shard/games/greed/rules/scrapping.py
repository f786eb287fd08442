"""The end of a deleted account's mech. Its record is posted to the door, so no land is loaded for it."""

from core_ext.greed.core import DISBANDING
from protocol.greed import Kind, unpack_place
from shard.games.greed.messages import Blow
from shard.games.greed.rules.context import RuleContext
from shard.grid.zone_ids import zone_at
from store.world.commits import Message


def scrap(table: RuleContext, account: int, record: bytes) -> None:
    """Book the mech and its cargo as destroyed, and send for the units that it left in the field."""
    table.changes.locations[account] = None
    mech = table.core.describe_traveller(record)
    units = [thing for thing in mech["hold"] if thing.get("kind") == Kind.UNIT]
    items = [thing for thing in mech["hold"] if thing.get("kind") == Kind.ITEM]
    credits = sum(each.get("credits", 0) for each in (mech, *units, *items))
    table.dealings.write_off(1 + len(units), len(items), credits)
    for tag in (thing for thing in mech["hold"] if thing.get("kind") == Kind.TAG):
        x, y = unpack_place(tag["post"])
        blow = Blow(
            x=x,
            y=y,
            victim=tag["id"],
            attacker=mech["id"],
            army=mech["id"],
            damage=0,
            effect=DISBANDING,
            leaves_nothing=True,
        )
        table.changes.messages.append((zone_at(x, y), Message(0, blow.encode())))
