"""A staged fight on the real core with the shipped content, and no servers."""

import random
from unittest.mock import patch

from clients.python_bot import EventKind, Pilot
from protocol.greed import Kind, pack_place
from shard.games.greed.content import load_content
from shard.games.greed.content.blueprints import of_enemy
from tests.support.greed.core_harness import CoreHarness
from tests.support.greed.maps import TILE_MARKS, Mech

CONTENT = load_content()


class Sortie:
    """The mech is A. Its `hold` has items by key, and units as a base and a turret."""

    def __init__(self, drawing, hold=(), doctrine="counters", seed=1, level=10, turret=None, **legend):
        mech = Mech(CONTENT.rules.starter_base, turret or CONTENT.rules.starter_turret)
        with patch.dict(TILE_MARKS, {"#": "steel_wall", "~": "shallows"}):
            self.harness = harness = CoreHarness(drawing, content=CONTENT, seed=seed, A=mech, **legend)
        self.player = harness.players["A"]
        self.view = self.player.view
        self.pilot = Pilot(random.Random(seed), doctrine)
        self.sent = []
        self._events = []
        harness.api.award(self.player.account, CONTENT.rules.level_xp[level - 1])
        things = [
            {"kind": Kind.ITEM, "item": each}
            if isinstance(each, str)
            else {"kind": Kind.UNIT, "base": each[0], "turret": each[1], "level": level}
            for each in hold
        ]
        harness.api.grant(harness.ids["A"], [(0, thing) for thing in things])
        harness.tick()

    @classmethod
    def at_site(cls, key, start, hold=(), **options):
        """With a site's walls, heights and enemies. The mech has the site's level unless given another."""
        site = CONTENT.sites[key]
        rows, enemies = [["."] * len(row) for row in site.rows], []
        for x, y, mark in site.cells(CONTENT.marks):
            surface = CONTENT.tiles[mark.tile].surface if mark.tile else "ground"
            rows[y][x] = (
                "#" if mark.trigger or surface == "solid" else "~" if surface == "water" else mark.rise
            )
            if mark.enemy:
                enemies += of_enemy(
                    CONTENT, mark.enemy, site.level + mark.extra_levels, post=pack_place(x, y)
                )
        rows[start[1]][start[0]] = "A"
        sortie = cls(
            " ".join("".join(map(str, row)) for row in rows), hold, **{"level": site.level} | options
        )
        sortie.harness.core.populate(enemies)
        sortie.harness.tick()
        return sortie

    def send(self, command):
        turn = command.send(self.player.client)
        while turn.outcome is None and self.view.me.hp:
            self.harness.tick()
        self.sent.append(turn)
        self._events += self.player.client.events
        self.player.client.events.clear()
        return turn.outcome

    def fly(self, until=None, limit=400):
        """Until the mech is destroyed, or by default until the field is clear of enemies, units and loot."""
        while self.view.me.hp and not (until() if until else len(self.view.entities) == 1):
            assert len(self.sent) < limit, "the fight never ended"
            self.pilot.learn(self.send(self.pilot.decide(self.view)))
        return self

    def has_beaten(self, enemy):
        return any(each.target.enemy == enemy for each in self.events(EventKind.DESTROYED))

    def events(self, kind):
        return [event for event in self._events if event.kind == kind]

    def damage_taken(self):
        return sum(each.amount for each in self.events(EventKind.HIT) if each.target.kind != Kind.HOSTILE)
