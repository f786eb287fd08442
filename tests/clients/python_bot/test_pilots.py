"""The pilots on the real core with the shipped content, and no servers."""


import pytest

from clients.python_bot import EventKind, Outcome
from protocol.greed import Verb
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
