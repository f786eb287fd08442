"""The pilots on the real core with the shipped content, and no servers."""

import pytest

from clients.python_bot import EventKind, Outcome
from clients.python_bot.navigation import place_of, steps
from protocol.greed import Verb
from protocol.greed.notices import Holding
from tests.support.greed.maps import Hostile
from tests.support.greed.sortie import Sortie

LEVEL = 10
HOLD = [("light_tank", turret) for turret in ("light_cannon", "flak_gun", "flamethrower", "machine_gun")] * 2
RAIDS = [("medium_tank", "heavy_machine_gun"), ("interceptor", "machine_gun"), ("hover_barge", "machine_gun")]


def raid(base, turret, **options):
    foe = Hostile(base, turret, level=LEVEL, credits=7)
    drawing = "\n".join(["."] * 10 + ["." * 21 + "a", "." * 10 + "A" + "." * 10 + "b", "." * 21 + "c"])
    return Sortie(drawing, HOLD, a=foe, b=foe, c=foe, **options).fly()


@pytest.mark.parametrize(
    ("foe", "counter"), [*zip(RAIDS, ["light_cannon", "flak_gun", "flamethrower"], strict=True)]
)
def test_a_pilot_deploys_the_counter_then_collects_its_army_and_the_loot(foe, counter):
    sortie = raid(*foe)

    assert counter in {event.target.turret for event in sortie.events(EventKind.DEPLOYED)}
    assert sortie.events(EventKind.COLLECTED)
    assert (sortie.view.army, sortie.view.me.credits, sortie.view.me.deaths) == ([], 21, 0)


def test_picking_counters_beats_deploying_at_random_which_beats_fighting_alone():
    def cost(doctrine):
        sorties = [raid(*foe, doctrine=doctrine, seed=seed) for foe in RAIDS for seed in range(4)]
        return sum(each.view.me.deaths for each in sorties), sum(each.damage_taken() for each in sorties)

    counters, at_random, alone = map(cost, ("counters", "random", "never"))

    assert counters[1] < 0.9 * at_random[1]
    assert counters[0] <= at_random[0] < alone[0]


def test_a_pilot_keeps_its_army_in_the_hold_for_an_easy_fight():
    sortie = Sortie("A.....a", HOLD, a=Hostile("crawler", "rivet_gun")).fly()

    assert "a" not in sortie.harness
    assert sortie.events(EventKind.DEPLOYED) == []


def test_a_pilot_finds_its_way_round_a_cliff():
    drawing = """
        A.3..a
        ..3...
        ..3...
        ..3...
    """
    sortie = Sortie(drawing, a=Hostile("emplacement", "rivet_gun")).fly()

    assert "a" not in sortie.harness
    assert Outcome.BLOCKED not in {turn.outcome for turn in sortie.sent}


def test_a_pilot_does_something_else_after_a_refusal():
    sortie = Sortie("A", [("light_tank", "laser")])
    first = sortie.pilot.decide(sortie.view)

    sortie.pilot.learn(Outcome.BAD_TARGET)

    assert first.verb == Verb.SWAP_TURRETS
    assert sortie.pilot.decide(sortie.view).is_turn


def test_a_pilot_tries_another_tile_when_its_unit_would_be_in_the_way():
    sortie = Sortie("A......a", HOLD, a=Hostile("heavy_tank", "heavy_cannon", level=LEVEL))
    while (refused := sortie.pilot.decide(sortie.view)).verb != Verb.DEPLOY:
        sortie.pilot.learn(sortie.send(refused))

    sortie.pilot.learn(Outcome.IN_THE_WAY)
    retry = sortie.pilot.decide(sortie.view)

    assert (retry.verb, retry.arguments[0]) == (Verb.DEPLOY, refused.arguments[0])
    assert retry != refused


def test_a_pilot_backs_away_from_a_garrison_that_it_could_fight():
    sortie = Sortie("....A.......a", HOLD, a=Hostile("emplacement", "machine_gun"))
    guard = sortie.view.entities[sortie.harness.ids["a"]]
    guard.owner = flag = 99
    sortie.view.holdings[flag] = Holding(flag, (13, 0), "Keep", LEVEL, "enemy", 0)

    for _ in range(4):
        sortie.pilot.learn(sortie.send(sortie.pilot.decide(sortie.view)))

    assert {turn.verb for turn in sortie.sent} <= {Verb.MOVE, Verb.SWAP_TURRETS}
    assert steps(place_of(sortie.view.me), place_of(guard)) > 8
