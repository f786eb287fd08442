"""The whole of the content. Each table is in the file of its name, but for the matrix and the marks."""

from shard.games.greed.content.adventure import Enemy, Loot, Quest, Shop, Speech, Trigger
from shard.games.greed.content.basics import Model, Modifier, Table
from shard.games.greed.content.landscape import LandSettings
from shard.games.greed.content.mechanics import Base, Item, Rules, Tile, Turret
from shard.games.greed.content.sites import Marks, Site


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
