"""A seeded free-for-all at the corner where four zones meet. Run as a module, it prints a digest."""

import hashlib
import sys
from itertools import product
from random import Random

from tests.support.arena import Arena
from tests.support.maps import Ally, Hostile, Mech

CORNER = 256
FIELD = range(CORNER - 22, CORNER + 22)
BASES = ("walker", "frail", "frail", "speed_50", "speed_135", "speed_400", "burster", "plane")
TURRETS = ("fist", "rifle", "mortar", "machine_gun", "hammer")
GROUND = ("grass",) * 14 + ("wall", "water", "village", "forest", "nest")


class Brawl:
    def __init__(self, seed, *, players=6, hostiles=60, paced=False):
        self.random = Random(seed)
        self.arena = Arena(size=2 * CORNER, chunks=())
        self.away = {}
        self.late_chunks = [(8, 8)]
        for place in product(FIELD, repeat=2):
            self.arena.map.terrain[place] = (self.random.choice(GROUND), self.random.choice((0, 0, 0, 1, 2)))
        for chunk in product(range(6, 10), repeat=2):
            if chunk not in self.late_chunks:
                self.arena.add_land(*chunk)
        for number in range(players):
            self.arena.add(f"P{number}", *self._free_tile(), self._piece(Mech, paced=paced))
        self.arena.core.spawn_trigger(*self._free_tile(), "workshop")
        for _ in range(hostiles):
            self._add_unit()
        self.arena.tick()

    def run(self, ticks):
        """Yields after each tick."""
        for tick in range(ticks):
            if tick == 15:
                self.arena.add_land(*self.late_chunks.pop())
            # Lulls let paced frames fall due, which a player's own results would otherwise always carry.
            if tick % 40 < 32:
                self._stir()
            self.arena.tick()
            yield tick

    def _stir(self):
        arena, random = self.arena, self.random
        for name, player in arena.players.items():
            roll = random.random()
            if name in self.away:
                if roll < 0.3 and arena.put_in(self.away[name], *self._free_tile()):
                    del self.away[name]
                    arena.attach(name)
            elif arena.core.is_wrecked(player.account):
                arena.core.repair(player.account)
                self.away[name] = arena.take_out(name)
            elif roll < 0.01:
                self.away[name] = arena.take_out(name)
            elif roll < 0.02:
                arena.teleport(name, *self._free_tile())
            elif roll < 0.03:
                arena.attach(name)
            elif roll < 0.2 and not player.busy:
                player.press(random.choice("nesw.") * random.randint(1, 5))
        if random.random() < 0.5:
            self._add_unit()

    def _add_unit(self):
        owner = self.random.choice(list(self.arena.players))
        if self.random.random() < 0.3 and owner not in self.away:
            piece = self._piece(Ally, owner=owner)
        else:
            piece = self._piece(Hostile, level=self.random.randint(1, 3))
        self.arena.add(f"u{len(self.arena.ids)}", *self._free_tile(), piece)

    def _piece(self, kind, **details):
        choose = self.random.choice
        return kind(choose(BASES), choose(TURRETS), credits=choose((0, 7, 1000)), **details)

    def _free_tile(self):
        taken = {(entity["x"], entity["y"]) for entity in self.arena.entities().values()}
        while True:
            place = self.random.choice(FIELD[6:-6]), self.random.choice(FIELD[6:-6])
            if place not in taken and self.arena.has_land(*place):
                return place


def digest_of(seed):
    """A hash of every byte that a brawl saves and sends."""
    brawl = Brawl(seed, paced=True)
    digest = hashlib.sha256()
    for _ in brawl.run(80):
        digest.update(repr((brawl.arena.journals, brawl.arena.batch)).encode())
    digest.update(repr(brawl.arena.archive.current_chunks()).encode())
    return digest.hexdigest()


if __name__ == "__main__":
    print(digest_of(int(sys.argv[1])))
