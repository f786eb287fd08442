"""A small fixed map on which a test sets up just what it needs:  0 - 1 = 2 - 3 - 4 - 5

The bridge from 1 to 2 takes two turns, and the others one. Seat 0 holds castle 0, and seat 1 castle 5.
"""

import pytest

from protocol.isles import Order, Settings
from shard.games.isles.content import load_content
from shard.games.isles.rules import IllegalOrder, World, add_order, plan, resolve, view
from shard.games.isles.rules.goods import KINDS
from shard.games.isles.rules.sight import remember
from shard.games.isles.rules.state import Army, Player, Region, Tile

CONTENT = load_content()
# Neither its trait nor its castle changes a battle or a yield.
PLAIN = "corsair"
PURSE = 1000
CASTLE_DEFENCE = CONTENT.combat.castle_defence + CONTENT.combat.level_defence


def order(kind, army=None, castle=None, target=None, spell=None):
    return Order(kind=kind, army=army and army.id, castle=castle, target=target and target.id, spell=spell)


def move(army, castle):
    return order("move", army, castle)


def cast(spell, castle=None, target=None):
    return order("spell", castle=castle, target=target, spell=spell)


class Scenario:
    def __init__(self, race=PLAIN, rival=PLAIN, seed=0, **settings):
        settings = Settings(**{"dice": False, "seasons": False, "undead": False, "fog": False} | settings)
        self.regions = [
            Region(i, f"R{i}", 0, 4 * i, 0, "grass", tuple(Tile(i, r, 3, None) for r in range(1, 9)), PLAIN)
            for i in range(6)
        ]
        self.regions[0].side, self.regions[5].side = 0, 1
        races = [race, rival, PLAIN][: settings.seats]
        if settings.seats == 3:
            self.regions[3].side = 2
        self.world = World(
            settings,
            seed.to_bytes(16),
            [Player(key, dict.fromkeys(KINDS, PURSE)) for key in races],
            self.regions,
            [(0, 1, 1), (1, 2, 2), (2, 3, 1), (3, 4, 1), (4, 5, 1)],
            {},
            list(CONTENT.artifacts),
            season_in=settings.season_delay + 1,
        )
        self.purse = self.world.players[0].purse
        self._ids = iter(range(100, 1000))

    def army(self, side, at, race=PLAIN, health=1000, attack=100, initiative=5, **more):
        most = more.pop("max_health", health)
        army = Army(next(self._ids), side, race, at, health, most, attack, initiative, **more)
        self.world.armies[army.id] = army
        return army

    def shape(self, region, heights=(3,) * 8, features=()):
        features = [*features, *[None] * len(heights)]
        self.regions[region].tiles = tuple(Tile(region, r, h, features[r]) for r, h in enumerate(heights))

    def heights(self, region):
        return [tile.height for tile in self.regions[region].tiles]

    def is_alive(self, army):
        return army.id in self.world.armies

    def play(self, *orders, rival=(), turns=1):
        """The orders, which must be legal, are for the first of the turns."""
        given = {0: self.accept(*orders), 1: self.accept(*rival, seat=1)}
        for _ in range(turns):
            resolve(CONTENT, self.world, given)
            given = {}

    def accept(self, *orders, seat=0):
        accepted = []
        for each in orders:
            accepted = add_order(CONTENT, self.world, seat, accepted, each)
        return accepted

    def refusal(self, refused, after=(), seat=0):
        with pytest.raises(IllegalOrder) as raised:
            self.accept(*after, refused, seat=seat)
        return raised.value

    def board(self, seat=0):
        remember(CONTENT, self.world, seat)
        return view(CONTENT, self.world, seat)

    def seen(self, army, seat=0):
        return next((shown for shown in self.board(seat).armies if shown.id == army.id), None)

    def offer(self, wanted, after=()):
        offers = plan(CONTENT, self.world, 0, self.accept(*after)).offers
        return next(offer for offer in offers if offer.order == wanted)

    def told(self, kind, seat=0):
        return [happening for happening in self.world.players[seat].report if happening.kind == kind]

    def gain(self, *orders):
        """What a turn with these orders changes in seat 0's purse, besides the usual income."""
        before, income = dict(self.purse), self.board().income
        self.play(*orders)
        change = {kind: self.purse[kind] - before[kind] - income.get(kind, 0) for kind in KINDS}
        return {kind: amount for kind, amount in change.items() if amount}

    def blows(self):
        """The damage of each side's hits in the last battle: seat 0's, then its foe's."""
        battle = self.told("battle")[-1].battle
        own, foe = sorted((battle.first, battle.second), key=lambda fighter: fighter.owner != 0)
        return own.damage, foe.damage


def siege(attacker=PLAIN, defender=PLAIN, castle=PLAIN, level=1, land="grass", own=None, foe=None):
    """The blows when seat 0 attacks seat 1's castle, both with 100 attack."""
    scenario = Scenario()
    scenario.regions[5].race, scenario.regions[5].level, scenario.regions[5].land = castle, level, land
    scenario.army(1, 5, defender, **foe or {})
    scenario.play(move(scenario.army(0, 4, attacker, **own or {}), 5))
    return scenario.blows()


def bridge_fight(scenario, own, foe, *orders):
    """The blows when armies at 3 and 4 march at each other."""
    scenario.play(move(own, 4), *orders, rival=[move(foe, 3)])
    return scenario.blows()


def castle_of(race, /, **settings):
    scenario = Scenario(**settings)
    scenario.regions[0].race = race
    return scenario


def neighbours(race, foe_race=PLAIN, /, **settings):
    scenario = Scenario(**settings)
    return scenario, scenario.army(0, 3, race), scenario.army(1, 4, foe_race)
