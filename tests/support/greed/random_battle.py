"""A seeded free-for-all at the corner where four zones meet. Run as a module, it prints a digest."""

import hashlib
import sys
from itertools import product
from random import Random

from protocol.greed import Kind, pack_place
from tests.support.greed.items import ItemHarness, item, pile, posted, trigger, unit, with_rules
from tests.support.greed.maps import Ally, Hostile, Mech
from tests.support.greed.random_actions import send_random_action

CORNER = 256
FIELD = range(CORNER - 22, CORNER + 22)
MECH_BASES = ("walker", "frail", "frail", "speed_50", "speed_135", "speed_400", "burster", "plane")
BASES = (*MECH_BASES, "target", "barrier")
TURRETS = ("fist", "rifle", "mortar", "machine_gun", "hammer", "pistol", "charge", "repair_arm", None)
GROUND = ("grass",) * 3 + ("wilds",) * 20 + ("wall", "water", "village", "forest", "nest")
CONTENT = with_rules(
    heal_percent=1, army_levels=[1] * 8, reserved_s=4, shield_s=2, duel_s=2, duel_turn_ms=300, alert_steps=2
)


class RandomBattle:
    """Players land within `spread` tiles of the corner."""

    def __init__(self, seed, *, players=6, hostiles=60, paced=False, spread=16):
        self.random = Random(seed)
        self.harness = ItemHarness(size=2 * CORNER, chunks=(), content=CONTENT)
        self.away = {}
        self.turns = []
        self.late_chunks = [(8, 8)]
        self._spread = spread
        for place in product(FIELD, repeat=2):
            self.harness.map.terrain[place] = (
                self.random.choice(GROUND),
                self.random.choice((0, 0, 0, 1, 2)),
            )
        for chunk in product(range(6, 10), repeat=2):
            if chunk not in self.late_chunks:
                self.harness.add_chunk(*chunk)
        for number in range(players):
            self.harness.add(f"P{number}", *self._free_tile(), self._piece(Mech, MECH_BASES, paced=paced))
            account = self.harness.account(f"P{number}")
            self.harness.api.award(account, self.random.choice((0, 3000)))
            self.harness.api.set_party(account, number < 2)
            for _ in range(6):
                self._give(f"P{number}")
        self._build_sites()
        for _ in range(hostiles):
            self._add_unit()
        self.harness.tick()

    def run(self, ticks):
        """Yields after each tick."""
        for tick in range(ticks):
            if tick == 15:
                self.harness.add_chunk(*self.late_chunks.pop())
            if tick % 5 == 0:
                self.harness.set_time(self.harness.now_s + self.random.choice((1,) * 18 + (3600, -3600)))
            # Lulls let paced frames fall due, which a player's own results would otherwise always carry.
            if tick % 40 < 32:
                self._act()
            self.harness.tick()
            yield tick

    def _act(self):
        harness, random = self.harness, self.random
        for name, player in harness.players.items():
            roll = random.random()
            if name in self.away:
                if roll < 0.3 and harness.insert_entity(self.away[name], *self._free_tile()):
                    del self.away[name]
                    harness.core.finish_spawn(player.account)
                    harness.attach(name)
            elif harness.core.is_wrecked(player.account):
                if not harness.core.is_in_last_stand(player.account):
                    harness.core.repair(player.account)
                    self.away[name] = harness.extract_player(name)
            elif roll < 0.01:
                harness.core.pack_army(player.account)
                self.away[name] = harness.extract_player(name)
            elif roll < 0.02:
                record = harness.extract_player(name)
                if harness.insert_entity(record, *self._free_tile()):
                    harness.attach(name)
                else:
                    self.away[name] = record
            elif roll < 0.03:
                harness.attach(name)
            elif roll < 0.1:
                self._give(name)
            elif roll < 0.3 and not player.busy:
                player.press(random.choice("nesw.") * random.randint(1, 3))
            elif not player.busy and player.client.attached:
                self.turns += [send_random_action(player.client, random) for _ in range(random.randint(1, 3))]
        if random.random() < 0.5:
            self._add_unit()

    def _build_sites(self):
        doorway = pack_place(CORNER, CORNER)
        sites = [
            trigger("workshop"),
            trigger("switch", goal=doorway),
            trigger("door", goal=doorway, rebuild_s=2),
        ]
        for _ in range(8):
            cargo = [self._goods(slot=1, fresh=1) for _ in range(3)]
            sites.append(unit("frail", "pistol", *cargo, kind=Kind.HOSTILE, enemy="grunt", rebuild_s=2))
            sites.append(pile(self._goods(fresh=1, chance=70), item(), credits=5, rebuild_s=1))
        for site in sites:
            self.harness.core.populate(posted(site, *self._free_tile(16)))

    def _goods(self, depth=0, **fields):
        choose = self.random.choice
        if self.random.random() < 0.5:
            return item(choose(list(CONTENT.items)), **fields)
        cargo = [self._goods(depth + 1, **fields) for _ in range(choose((0, 0, 1, 2)) if depth < 3 else 0)]
        return unit(choose(BASES), choose(TURRETS), *cargo, **fields)

    def _give(self, name):
        self.harness.api.grant(self.harness.ids[name], self._goods())

    def _add_unit(self):
        owner = self.random.choice(list(self.harness.players))
        if self.random.random() < 0.2 and owner not in self.away:
            piece = self._piece(Ally, BASES, owner=owner)
        else:
            piece = self._piece(Hostile, BASES, level=self.random.randint(1, 3))
        self.harness.add(f"u{len(self.harness.ids)}", *self._free_tile(16), piece)

    def _piece(self, kind, bases, **details):
        choose = self.random.choice
        return kind(choose(bases), choose(TURRETS), credits=choose((0, 7, 1000)), **details)

    def _free_tile(self, spread=None):
        spread = spread or self._spread
        taken = {(entity["x"], entity["y"]) for entity in self.harness.entities().values()}
        while True:
            place = tuple(CORNER + self.random.randrange(-spread, spread) for _ in "xy")
            if place not in taken and self.harness.is_loaded(*place):
                return place


def digest_of(seed):
    """A hash of every byte that a battle saves and sends."""
    battle = RandomBattle(seed, paced=True, hostiles=30, spread=8)
    digest = hashlib.sha256()
    for _ in battle.run(80):
        digest.update(repr((battle.harness.journals, battle.harness.batch)).encode())
    digest.update(repr(battle.harness.archive.current_chunks()).encode())
    return digest.hexdigest()


if __name__ == "__main__":
    print(digest_of(int(sys.argv[1])))
