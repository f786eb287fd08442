"""A flat field on the real core, with one mech whose turns make time pass."""

from core_ext.engine.engine import CHUNK_SIDE
from core_ext.greed.core import GreedCore
from core_ext.greed.script_api import ScriptApi
from loadtest.batches import batch_of
from protocol import session
from protocol.greed import Verb
from shard.games.greed.content import Content

MIDDLE = CHUNK_SIDE // 2
ACCOUNT = LINK = ROUTE = 1


class DuelField:
    """The land from column MIDDLE on has the surface `east`. A `sheltered` mech stands on safe ground."""

    def __init__(
        self, content: Content, west: str = "ground", east: str = "ground", *, sheltered: bool = True
    ) -> None:
        rules = content.rules
        self.core = GreedCore(CHUNK_SIDE, 0, rules.turn_ms, content)
        self.api = ScriptApi(self.core)
        self._commands = 0
        row = [_plain_tile(content, west)] * MIDDLE + [_plain_tile(content, east)] * MIDDLE
        tiles = bytearray(row * CHUNK_SIDE)
        x, y = MIDDLE, MIDDLE - 10 if sheltered else MIDDLE
        if sheltered:
            tiles[y * CHUNK_SIDE + x] = list(content.tiles).index(content.land.tiles.village_ground)
        self.core.open_zone(0, 0, 0)
        self.core.add_chunk(0, 0, bytes(tiles), bytes(len(tiles)))
        self.core.spawn_mech(x, y, ACCOUNT, "Referee", rules.starter_base, rules.starter_turret, 0)
        self.core.attach(ACCOUNT, LINK, ROUTE, 1, True)
        self.mech = self.api.mech_id(ACCOUNT)
        self._tick()

    def command(self, verb: Verb, *arguments: int) -> None:
        self._commands += 1
        self.core.receive(LINK, batch_of(ROUTE, session.command(self._commands, verb, *arguments)))
        self._tick()

    def _tick(self) -> None:
        while self.core.play():
            pass
        self.core.step()
        self.core.take_frames(LINK)


def _plain_tile(content: Content, surface: str) -> int:
    return next(
        number
        for number, tile in enumerate(content.tiles.values())
        if tile.surface == surface and not (tile.safe or tile.attack_percent or tile.defence_percent)
    )
