"""The whole of the content. Each table is in the file of its name, but for the matrix and the marks."""

from shard.games.greed.content.schema.additions import Additions
from shard.games.greed.content.schema.bosses import Bosses
from shard.games.greed.content.schema.carrier import Carrier
from shard.games.greed.content.schema.contracts import Contracts
from shard.games.greed.content.schema.encounters import Enemy, Loot, Shop, Trigger
from shard.games.greed.content.schema.fields import Model, Modifier, Table
from shard.games.greed.content.schema.holdings import Holdings
from shard.games.greed.content.schema.land import LandSettings
from shard.games.greed.content.schema.mechanics import Base, Item, Rules, Tile, Turret
from shard.games.greed.content.schema.sites import Marks, Site
from shard.games.greed.content.schema.story import Quest, Speech


class Content(Model):
    rules: Rules
    tiles: Table[Tile]
    bases: Table[Base]
    turrets: Table[Turret]
    matrix: Table[Table[Modifier]]
    items: Table[Item]
    loot: Table[Loot]
    enemies: Table[Enemy]
    triggers: Table[Trigger]
    shops: Table[Shop]
    dialogue: Table[Speech]
    quests: Table[Quest]
    marks: Marks
    sites: Table[Site]
    land: LandSettings
    # A world plays without each of these features until its content has it.
    holdings: Holdings | None = None
    additions: Additions | None = None
    bosses: Bosses | None = None
    contracts: Contracts | None = None
    carrier: Carrier | None = None
