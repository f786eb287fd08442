"""What the shipped numbers promise. Every fight and price here comes from the real core."""

from itertools import islice, permutations

import pytest

from loadtest.playtest.duel_field import ACCOUNT, MIDDLE, DuelField
from loadtest.playtest.duels import CLEAR_MARGIN, Duels, UnitType, roster
from protocol.greed import Kind, Verb
from protocol.view import Direction
from shard.games.greed.content import load_content

CONTENT = load_content()
DUELS = Duels(CONTENT)
ROSTER = roster(CONTENT)


def unit(unit_type, level=1):
    return 0, {"kind": Kind.UNIT, "base": unit_type.base, "turret": unit_type.turret, "level": level}


def item(key):
    return 0, {"kind": Kind.ITEM, "item": key}


def mech_of(duel):
    return duel.core.entities()[duel.mech]


def total(duel, key):
    return sum(thing[key] for thing in duel.api.goods(duel.mech))


@pytest.mark.parametrize("key", [k for k, e in CONTENT.enemies.items() if e.weight and not e.min_distance])
def test_the_bare_starter_beats_two_of_any_enemy_that_lives_by_its_village(key):
    duel, enemy = DuelField(CONTENT, sheltered=False), CONTENT.enemies[key]
    foes = [duel.core.spawn_unit(MIDDLE + side, MIDDLE, enemy.base, enemy.turret, 1, 0) for side in (1, -1)]

    for _ in range(12):
        duel.command(Verb.MOVE, Direction.EAST if duel.api.snapshot(foes[0]) else Direction.WEST)

    assert not any(map(duel.api.snapshot, foes))
    assert mech_of(duel)["hp"] > mech_of(duel)["max_hp"] / 2


def test_no_unit_dominates_and_price_does_not_decide_a_duel():
    for unit_type, price in DUELS.prices.items():
        counter = DUELS.cheapest_counter(unit_type)
        assert counter, f"nothing beats the {unit_type}"
        if DUELS.prices[counter] > price:
            # The cheapest few have hardly anything below them, and lose to most of what is above.
            assert len([*DUELS.counters(unit_type)]) > len(ROSTER) // 2, (
                f"nothing as cheap beats the {unit_type}"
            )
        two_counters = [*islice(DUELS.counters(unit_type, in_squads=True), 2)]
        assert len(two_counters) == 2, f"the {unit_type} is always the best buy"


def test_the_tables_agree_with_single_duels():
    duels = Duels(CONTENT)
    duels.prices = dict(list(DUELS.prices.items())[::9])

    for in_squads in (False, True):
        assert any(duels.record(unit_type, in_squads=in_squads)[0] for unit_type in duels.prices)
        for unit_type in duels.prices:
            leads = duels.leads(unit_type, in_squads=in_squads)
            wins = [other for other, lead in leads.items() if lead >= CLEAR_MARGIN]
            losses = [other for other, lead in leads.items() if lead <= -CLEAR_MARGIN]
            assert losses == [*duels.counters(unit_type, in_squads=in_squads)]
            assert all(DUELS.beats(unit_type, other, in_squads) for other in wins)
            assert duels.record(unit_type, in_squads=in_squads) == (len(wins), len(losses))


@pytest.mark.parametrize(
    ("counter", "enemy", "wrong_pick"),
    [
        ("light_tank light_cannon", "light_tank flak_gun", "interceptor heavy_machine_gun"),
        ("light_tank flak_gun", "interceptor heavy_machine_gun", "medium_tank howitzer"),
        ("light_tank flamethrower", "troop_carrier heavy_machine_gun", "interceptor machine_gun"),
    ],
)
def test_a_cheap_counter_wins_where_a_dearer_wrong_pick_loses(counter, enemy, wrong_pick):
    counter, enemy, wrong_pick = (UnitType(*name.split()) for name in (counter, enemy, wrong_pick))

    assert DUELS.prices[counter] < min(DUELS.prices[enemy], DUELS.prices[wrong_pick])
    assert DUELS.beats(counter, enemy)
    assert DUELS.beats(enemy, wrong_pick)


def test_a_shop_pays_at_most_half_of_what_it_asks():
    duel = DuelField(CONTENT)
    duel.api.grant(duel.mech, [*map(item, CONTENT.items), *(unit(each, 7) for each in ROSTER)])

    goods = duel.api.goods(duel.mech)

    assert len(goods) == len(CONTENT.items) + len(ROSTER)
    assert all(0 < 2 * thing["bid"] <= thing["price"] for thing in goods)


@pytest.mark.parametrize("verb", [Verb.MERGE, Verb.SWAP_TURRETS])
def test_the_workshop_turns_no_two_units_into_more_than_they_cost(verb):
    changed = 0
    for first, second in permutations(ROSTER, 2):
        duel = DuelField(CONTENT)
        made = duel.api.grant(duel.mech, [unit(first), unit(second, 20)])
        cost, before = total(duel, "price"), duel.api.goods(duel.mech)

        duel.command(verb, *(thing["id"] for thing in made))

        assert 2 * total(duel, "bid") <= cost, (first, second)
        changed += duel.api.goods(duel.mech) != before
    assert changed > len(ROSTER)


@pytest.mark.parametrize("key", [key for key, each in CONTENT.items.items() if "experience" in each.effects])
def test_teaching_a_unit_adds_less_to_its_price_than_the_lesson_is_worth(key):
    duel = DuelField(CONTENT)
    pupil, lesson = duel.api.grant(duel.mech, [unit(ROSTER[0]), item(key)])
    duel.command(Verb.WAIT)
    before = total(duel, "bid")

    duel.command(Verb.GIVE, lesson["id"], pupil["id"])

    (taught,) = duel.api.goods(duel.mech)
    assert taught["level"] > 1
    assert taught["bid"] < before


def test_capturing_what_cannot_fight_back_does_not_pay_for_the_spike():
    duel = DuelField(CONTENT)
    harmless = [
        UnitType(each.base, each.turret)
        for each in CONTENT.enemies.values()
        if CONTENT.bases[each.base].fixed and (not each.turret or CONTENT.turrets[each.turret].explodes)
    ]
    highest_level = max(site.level or 0 for site in CONTENT.sites.values())
    spikes = [item(key) for key, each in CONTENT.items.items() if "capture" in each.effects]
    duel.api.grant(duel.mech, [*spikes, *(unit(each, highest_level) for each in harmless)])

    goods = duel.api.goods(duel.mech)

    prizes = [thing["bid"] for thing in goods if thing["kind"] == Kind.UNIT]
    assert max(prizes) < min(thing["price"] for thing in goods if thing["kind"] == Kind.ITEM)


@pytest.mark.parametrize("credits", [0, 5000])
def test_dying_leaves_a_player_poorer_even_after_picking_up_all_that_fell(credits):
    duel = DuelField(CONTENT, sheltered=False)
    duel.api.grant(duel.mech, [item("ammunition")] * 40, credits)
    before = credits + total(duel, "price")
    killer = duel.core.spawn_unit(MIDDLE + 1, MIDDLE, "assault_mech", "laser", 30, 0)

    for _ in range(10):
        duel.command(Verb.WAIT)
        if duel.core.is_wrecked(ACCOUNT):
            break

    entities = duel.core.entities()
    assert entities[duel.mech]["deaths"] == 1
    assert killer in entities
    things = sum(thing["price"] for holder in entities for thing in duel.api.goods(holder))
    assert things + sum(each["credits"] for each in entities.values()) <= before
    assert entities[duel.mech]["credits"] + total(duel, "price") < before
