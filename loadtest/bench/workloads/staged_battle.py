"""The scene of `draw`, which needs no server: generated land, and units that step and shoot at random."""

import random
from itertools import product

from clients.desktop.game import Command
from clients.python_bot import Entity, EventKind, GameEvent, Intent, Kind, Outcome, View
from clients.python_bot.actions import Actions
from core_ext.engine.engine import CHUNK_SIDE
from protocol import view as wire
from protocol.greed import Verb
from protocol.limits import PATCH_SIZE
from shard.games.greed.content import load_content
from shard.games.greed.content.catalog import encode_catalog
from shard.games.greed.worldgen.generator import make_land

_SIZE, _SEED = 4096, 1
# A fort with water, hills and woods around it, so that the scenery costs what it does in play.
_MOAT = -509, 9
# Every tile this close to the mech is on the screen in both views.
_ACROSS, _DOWN = 9, 6


class StagedBattle(Actions[Command]):
    def __init__(self, units: int, offset: tuple[int, int] = _MOAT) -> None:
        """It is set at `offset` from where the first player starts."""
        self.view = view = View()
        self._rng = rng = random.Random(_SEED)
        content = load_content()
        self.land = make_land("wild", _SEED, _SIZE, content)
        x, y = (a + b for a, b in zip(self.land.start_for(1), offset, strict=True))
        view._set_catalog(encode_catalog(content, _SIZE, 100))
        around = product(*(range(at // PATCH_SIZE - 1, at // PATCH_SIZE + 2) for at in (x, y)))
        self.terrain = [self._terrain(*patch) for patch in around]
        view._apply([*self.terrain, wire.Enter(0, 1, x, y, {})])
        self._field = set(product(range(x - _ACROSS, x + _ACROSS + 1), range(y - _DOWN, y + _DOWN + 1)))
        places = rng.sample(sorted(self._field - {(x, y)}), units - 1)
        view.entities |= {number: Entity(number, *place) for number, place in enumerate(places, 2)}
        for unit in view.entities.values():
            unit.kind, unit.owner = (Kind.ALLY, 1) if unit.x < x else (Kind.HOSTILE, 0)
            unit.base, unit.turret = rng.choice(list(content.bases)), rng.choice(list(content.turrets))
            unit.powerup = rng.choice(list(content.items)) if rng.random() < 0.1 else None
            unit.level, unit.hp, unit.max_hp = 5, rng.randint(20, 100), 100
        me = view.me
        me.kind, me.name = Kind.MECH, "Ada"
        me.base, me.turret = content.rules.starter_base, content.rules.starter_turret
        me.slots, me.deployments, me.reach, me.army_cap = 6, 3, 3, 12

    def _terrain(self, patch_x: int, patch_y: int) -> wire.Terrain:
        left, top = patch_x * PATCH_SIZE, patch_y * PATCH_SIZE
        plan = self.land.chunk(left // CHUNK_SIDE, top // CHUNK_SIDE)
        starts = [(top + row) % CHUNK_SIDE * CHUNK_SIDE + left % CHUNK_SIDE for row in range(PATCH_SIZE)]
        tiles, heights = (
            b"".join(each[at : at + PATCH_SIZE] for at in starts) for each in (plan.tiles, plan.heights)
        )
        return wire.Terrain(patch_x, patch_y, tiles, heights)

    def take_turn(self) -> list[GameEvent]:
        """One unit in five shoots, and the others step if they can."""
        rng, units = self._rng, list(self.view.entities.values())
        free = self._field - {(each.x, each.y) for each in units}
        events = []
        for unit in units[1:]:
            unit.readiness = rng.randrange(100)
            unit.intent = Intent(rng.randint(Intent.NORTH, Intent.ATTACK))
            if unit.intent == Intent.ATTACK:
                victim = min(
                    rng.sample(units, min(20, len(units))),
                    key=lambda e: abs(e.x - unit.x) + abs(e.y - unit.y),
                )
                unit.target, victim.hp = victim.id, rng.randint(1, 100)
                events.append(GameEvent(EventKind.HIT, unit, victim, rng.randint(1, 40)))
                if victim.hp <= 3:
                    events.append(GameEvent(EventKind.DESTROYED, unit, victim, 0))
                continue
            east, south = wire.OFFSETS[unit.intent - Intent.NORTH]
            if (ahead := (unit.x + east, unit.y + south)) in free:
                free ^= {ahead, (unit.x, unit.y)}
                unit.x, unit.y = ahead
        return events

    async def _submit(self, verb: Verb, *arguments: int, text: bytes = b"") -> Outcome:
        return Outcome.NO_SUCH_THING
