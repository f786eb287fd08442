"""Whole matches, in which computer players' orders are mixed with random legal ones."""

import copy
import random

import msgpack
import pytest

from protocol.isles import Order, Settings
from shard.games.isles.computer import orders_for
from shard.games.isles.rules import IllegalOrder, World, add_order, new_world, plan, resign, resolve, view
from shard.games.isles.rules.draft import draft_of
from shard.games.isles.rules.state import UNDEAD
from tests.shard.games.isles.scenario import CONTENT, Scenario


def random_world(seed):
    chance = random.Random(seed)
    settings = Settings(
        seats=chance.choice([2, 2, 3, 4]),
        size="small",
        height=chance.choice(["low", "random"]),
        resources="high",
        fog=seed % 4 != 3,
        season_delay=2,
        turn_limit=24,
    )
    races = [CONTENT.playable[(2 * seed + seat) % 16] for seat in range(settings.seats)]
    world = new_world(CONTENT, settings, chance.getrandbits(128), races)
    world.regions[chance.randrange(len(world.regions))].deaths = 900
    return world, chance


def random_orders(world, seat, chance):
    orders = orders_for(CONTENT, world, seat) if chance.random() < 0.6 else []
    offers = plan(CONTENT, world, seat, orders).offers
    for offer in chance.sample(offers, min(1, len(offers))):
        if offer.obstacle:
            with pytest.raises(IllegalOrder, match=offer.obstacle):
                add_order(CONTENT, world, seat, orders, offer.order)
        else:
            orders = add_order(CONTENT, world, seat, orders, offer.order)
    draft = draft_of(CONTENT, world, seat, orders)
    assert draft.dropped == []
    for offer in chance.sample(offers, min(4, len(offers))):
        if not draft.offer(offer.order).obstacle:
            draft.add(offer.order)
    return draft.orders


def check_invariants(world, before):
    assert all(amount >= 0 for player in world.players for amount in player.purse.values())
    assert world.bridges == before.bridges
    for region, earlier in zip(world.regions, before.regions, strict=True):
        assert 1 <= region.level <= 5
        assert all(1 <= tile.height <= 5 for tile in region.tiles)
        assert {tile[:2] for tile in region.tiles} <= {tile[:2] for tile in earlier.tiles}
        assert region.node == "castle" or (region.side < 0 and not region.tiles)
        assert len({army.side for army in world.armies_at(region.id)} - {UNDEAD}) <= 1
    for army in world.armies.values():
        assert 0 < army.health <= army.max_health
        assert 1 <= army.initiative <= 10
        assert army.to is None or army.to in world.roads[army.at]
        assert army.side < 0 or not world.is_out(army.side)
    assert all(world.is_out(seat) != bool(world.castles_of(seat)) for seat in range(len(world.players)))
    carried = [key for holder in (*world.regions, *world.armies.values()) for key in holder.artifacts]
    assert sorted(carried + world.unfound_artifacts) == sorted(CONTENT.artifacts)


def with_other_secrets(world, seat):
    board, other = view(CONTENT, world, seat), World.decode(world.encode(), CONTENT)
    other.seed, other.deaths, other.season_in, other.unfound_artifacts = bytes(16), 12345, 99, []
    for rival in other.players[:seat] + other.players[seat + 1 :]:
        rival.purse, rival.cooldowns, rival.memory, rival.report = {"gold": 7}, {"heal": 3}, {}, []
    shown = {army.id: army for army in board.armies}
    for army in list(other.armies.values()):
        if army.id not in shown:
            del other.armies[army.id]
        elif army.side != seat:
            army.power_in, army.waited = 9, 9
            if shown[army.id].strength is None:
                army.health, army.max_health, army.attack, army.xp = 1, 2, 3, 4
    in_sight = {region.id for region in board.regions if region.in_sight}
    for region in other.regions:
        if region.side != seat:
            region.recruit_in, region.upgrade_in, region.deaths = 7, 7, 7
        if region.id not in in_sight:
            region.name, region.tiles, region.level, region.race = "Elsewhere", (), 4, "giant"
            region.side, region.artifacts = (seat + 1) % len(other.players), ("siege_ram",)
    return other


@pytest.mark.parametrize("seed", range(8))
def test_a_match_keeps_its_invariants_and_secrets_and_replays_from_a_save(seed):
    world, chance = random_world(seed)
    seats = range(len(world.players))
    while not world.ending:
        orders = {seat: random_orders(world, seat, chance) for seat in seats}
        seat = chance.choice(seats)
        other = with_other_secrets(world, seat)
        assert view(CONTENT, other, seat) == view(CONTENT, world, seat)
        assert plan(CONTENT, other, seat, orders[seat]) == plan(CONTENT, world, seat, orders[seat])
        if given := list(orders[seat]):
            given.remove(chance.choice(given))
            assert draft_of(CONTENT, world, seat, given).orders == given
        saved = World.decode(world.encode(), CONTENT)
        assert saved == world
        resolve(CONTENT, world, orders)
        check_invariants(world, saved)
        resolve(CONTENT, saved, dict(reversed(orders.items())))
        assert saved.encode() == world.encode()
        if world.turn == 15 and len(seats) > 2:
            resign(CONTENT, world, 0)
    assert world.turn <= world.settings.turn_limit


def test_any_order_at_all_is_taken_or_refused_with_a_reason():
    world, chance = random_world(3)
    for _ in range(12):
        resolve(
            CONTENT, world, {seat: orders_for(CONTENT, world, seat) for seat in range(len(world.players))}
        )
    draft, before = draft_of(CONTENT, world, 0, []), copy.deepcopy(world)
    values = {
        "army": [*world.armies, 1],
        "target": [*world.armies, 1],
        "castle": [*world.roads, 999],
        "spell": [*CONTENT.spells, "", "{0}"],
    }
    kinds = ["move", "merge", "heal", "explore", "power", "recruit", "upgrade", "harvest", "spell"]
    reasons = set()
    for _ in range(5000):
        fields = {
            name: chance.choice(values[name]) for name in chance.sample(sorted(values), chance.randrange(3))
        }
        try:
            draft.add(Order(kind=chance.choice(kinds), **fields))
        except IllegalOrder as refusal:
            reasons.add(refusal.reason)
    assert len(reasons) > 10
    assert draft.orders
    assert world == before


def test_a_damaged_save_is_refused():
    data = Scenario().world.encode()
    flipped = [data[:at] + bytes([data[at] ^ 0x10]) + data[at + 1 :] for at in range(0, len(data), 7)]
    for damaged in [b"", data[:-1], data + b"\0", msgpack.packb({"a": 1}), *flipped]:
        with pytest.raises(ValueError):
            World.decode(damaged, CONTENT)


def test_a_save_with_unknown_content_is_refused():
    scenario = Scenario()
    scenario.army(0, 0, "gnome", artifacts=("spoon",))
    with pytest.raises(ValueError, match="unknown content: gnome, spoon"):
        World.decode(scenario.world.encode(), CONTENT)
