"""The whole of the content. Each table is the file of its name, but the matrix is in turrets.toml."""

from shard.games.greed.content.adventure import Enemy, Loot, Quest, Shop, Speech, Trigger
from shard.games.greed.content.basics import Model, Modifier, Table
from shard.games.greed.content.landscape import LandSettings
from shard.games.greed.content.mechanics import Base, Item, Rules, Tile, Turret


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
    land: LandSettings
