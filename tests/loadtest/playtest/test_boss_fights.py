"""What the shipped bosses promise, each fought at its site on the real core."""

import random

import pytest

from clients.python_bot import EventKind
from clients.python_bot.navigation import place_of, places_in_reach
from clients.python_bot.pilots.commands import do
from clients.python_bot.view import health
from protocol.greed import Kind, Outcome, pack_place
from shard.games.greed.content.blueprints import of_enemy
from tests.support.greed.maps import Ally
from tests.support.greed.sortie import CONTENT, Sortie

BOSSES = CONTENT.bosses.enemies
LAST_BOSS, INSIDE_THE_GATE = "foreclosure", (17, 13)
# About what the questing bot brings to the fortress.
HOLD = [
    *[("assault_mech", "laser"), ("heavy_tank", "heavy_cannon"), ("medium_tank", "flak_gun")] * 3,
    *[("bomber", "guided_missile"), ("medium_tank", "guided_missile"), ("medium_tank", "howitzer")] * 2,
    *[("hover_barge", "heavy_machine_gun")] * 2,
    *["repair_kit"] * 7,
    *["recall_horn"] * 4,
]


def at_fortress(hold=HOLD, start=INSIDE_THE_GATE, turret="laser", **options):
    return Sortie.at_site("fortress", start, hold, turret=turret, **options)


def play_until_decided(sortie, take_turn):
    """Returns whether the last boss fell."""
    for _ in range(300):
        if not sortie.view.me.hp or sortie.has_beaten(LAST_BOSS):
            break
        take_turn()
    return sortie.has_beaten(LAST_BOSS)


def deploy_blindly_and_wait(sortie, rng):
    """It fields all that it can, repairs the mech, and stows other items to make room for units."""
    view = sortie.view
    for thing in rng.sample(view.slots, len(view.slots)):
        if thing.item == "repair_kit" and health(view.me) < 0.6:
            sortie.send(do.use(thing))
        for place in places_in_reach(view, place_of(view.me))[::-1] if thing.base else ():
            if sortie.send(do.deploy(thing, *place)) != Outcome.NO_FOOTING:
                break
    for thing in view.slots:
        if thing.item not in (None, "repair_kit"):
            sortie.send(do.stow(thing))
    sortie.send(do.wait())


def blind_wins(seed):
    sortie, rng = at_fortress(seed=seed), random.Random(seed)
    return play_until_decided(sortie, lambda: deploy_blindly_and_wait(sortie, rng))


def good_play(seed, doctrine="counters"):
    sortie = at_fortress(seed=seed, doctrine=doctrine)
    return sortie.fly(lambda: sortie.has_beaten(LAST_BOSS), limit=2000)


def test_deploying_blindly_and_waiting_loses_to_the_last_boss():
    assert sum(map(blind_wins, range(10))) <= 1


def test_good_play_beats_the_last_boss_with_other_units_for_each_phase():
    sorties = [good_play(seed) for seed in range(4)]

    assert sum(each.has_beaten(LAST_BOSS) for each in sorties) >= 3
    hits = [hit for each in sorties for hit in each.events(EventKind.HIT) if hit.target.enemy == LAST_BOSS]
    turrets = {hit.source.turret for hit in hits if hit.source.kind == Kind.ALLY}
    assert {"laser", "heavy_cannon", "flak_gun"} <= turrets


@pytest.mark.parametrize(
    ("level", "trick"),
    [(4, "ghost_net"), (25, "ghost_net"), (25, "emp_charge"), (25, "acid_flask"), (25, "demolition_pack")],
)
def test_the_last_boss_falls_to_no_howitzer_with_one_trick(level, trick):
    sortie = at_fortress([trick] * 30, turret="howitzer", level=level)
    view = sortie.view
    boss = next(each for each in view.entities.values() if each.enemy == LAST_BOSS)

    def take_turn():
        for thing in view.slots * 3:
            harms = CONTENT.items[trick].harmful
            sortie.send(
                do.deploy(view.slots[0] if view.slots else thing, boss.x, boss.y) if harms else do.use(thing)
            )
        sortie.send(do.target(boss))
        sortie.send(do.wait())

    assert not play_until_decided(sortie, take_turn)
    assert view.me.deaths == 1


@pytest.mark.parametrize("key", BOSSES)
def test_each_phase_has_another_class_and_releases_only_what_the_boss_carries(key):
    phases, enemy = BOSSES[key].phases, CONTENT.enemies[key]

    assert len({CONTENT.bases[each.base].base_class for each in phases}) == len(phases) > 1
    assert {each for phase in phases for each in phase.releases} <= set(enemy.carries)


def champion_beats(enemy, level, base, turret):
    """One unit of level 1 against a boss, while the mech looks on from afar."""
    sortie = Sortie("A" + "." * 11 + "a", level=1, a=Ally(base, turret))
    sortie.harness.core.populate(list(of_enemy(CONTENT, enemy, level, post=pack_place(12, 4))))
    while "a" in sortie.harness and not sortie.has_beaten(enemy):
        assert len(sortie.sent) < 100
        sortie.send(do.wait())
    return sortie.has_beaten(enemy)


def test_the_cannon_that_the_marshal_advises_beats_big_denise_and_a_machine_gun_does_not():
    level = CONTENT.sites["toll_camp"].level

    assert "cannon" in CONTENT.quests["toll_road"].offer
    assert champion_beats("toll_chief", level, "light_tank", "light_cannon")
    assert not champion_beats("toll_chief", level, "light_tank", "machine_gun")


def test_cars_that_join_planes_against_the_titan_are_only_thrown_away():
    def units_lost(army):
        allies = {name: Ally(*unit) for name, unit in zip("abcde", army, strict=False)}
        sortie = Sortie(" ".join(["A", *("." * 11 + name for name in allies)]), level=1, **allies)
        sortie.harness.core.populate(list(of_enemy(CONTENT, "foundry_titan", 1, post=pack_place(12, 8))))
        while not any(each.phase > 1 for each in sortie.view.entities.values()):
            assert len(sortie.sent) < 100
            sortie.send(do.wait())
        return sum(name not in sortie.harness for name in allies)

    planes, cars = [("bomber", "rocket_pod")] * 2, [("troop_carrier", "machine_gun")] * 3

    assert units_lost(planes) < len(planes) < units_lost(planes + cars)
