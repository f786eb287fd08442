"""Each race's trait, power and castle."""

import pytest

from shard.games.isles.rules.state import NEUTRAL
from tests.shard.games.isles.scenario import (
    CASTLE_DEFENCE,
    CONTENT,
    PLAIN,
    Scenario,
    bridge_fight,
    cast,
    castle_of,
    move,
    neighbours,
    order,
    siege,
)

RACES, ECONOMY, COMBAT = CONTENT.races, CONTENT.economy, CONTENT.combat
BESIEGING = 100 - CASTLE_DEFENCE
HARVEST = order("harvest", castle=0)


def test_dwarf_trait_makes_upgrades_cheaper():
    scenario = Scenario()
    scenario.army(0, 0, "dwarf")
    price = ECONOMY.upgrade_gold[0] * (100 - RACES["dwarf"].trait.upgrade_discount) // 100
    assert scenario.gain(order("upgrade", castle=0)) == {"gold": -price}


def test_dwarf_power_builds_one_level_of_fortification():
    scenario = Scenario()
    uses = [order("power", scenario.army(0, 0, "dwarf")) for _ in range(2)]
    assert scenario.gain(*uses) == {"white": -RACES["dwarf"].power.mana}
    assert scenario.board().regions[0].defence == CASTLE_DEFENCE + COMBAT.works_defence
    assert "fortified already" in scenario.refusal(uses[1]).reason


def test_dwarf_castle_adds_attack():
    assert siege(castle="dwarf") == (BESIEGING, 100 + RACES["dwarf"].castle.attack_percent)


def test_frostling_trait_hides_on_snow_and_in_winter_and_ignores_both():
    scenario, own, foe = neighbours("frostling", "frostling", race="frostling")
    assert "Frost does nothing" in scenario.refusal(order("power", own, target=foe)).reason
    scenario.play(cast("winters_fury", 4))
    assert (foe.health, scenario.seen(foe)) == (1000, None)
    assert scenario.seen(own, seat=1)
    scenario.world.is_winter = True
    assert (scenario.seen(own, seat=1), scenario.offer(move(own, 2)).turns) == (None, 1)


def test_frostling_power_stops_moves_and_powers_for_a_while():
    scenario, own, foe = neighbours("frostling")
    scenario.play(order("power", own, target=foe))
    assert "cannot move" in scenario.refusal(move(foe, 5), seat=1).reason
    assert "cannot use" in scenario.refusal(order("power", foe), seat=1).reason
    scenario.play()
    scenario.play(rival=[move(foe, 5)])
    assert foe.at == 5


def test_frostling_castle_ignores_winter():
    scenario = castle_of("frostling")
    summer = scenario.board().income
    scenario.world.is_winter = True
    assert scenario.board().income == summer


@pytest.mark.parametrize("side", ["attacker", "defender"])
def test_giant_trait_cancels_fortification_for_both(side):
    assert siege(level=5, **{side: "giant"})[0] == 100 - COMBAT.castle_defence


def test_giant_power_levels_a_castle_hurts_troops_and_seldom_sinks_it():
    sunk = 0
    for seed in range(40):
        scenario, giant, foe = neighbours("giant", seed=seed)
        castle = scenario.regions[4]
        castle.side, castle.level, castle.works = 1, 5, 1
        scenario.play(order("power", giant, 4))
        assert (castle.level, castle.works, foe.health) == (1, 0, 1000 - RACES["giant"].power.damage)
        sunk += scenario.heights(4) == [2] * 8
    assert 0 < sunk < 20


def test_giant_castle_defends_better():
    assert siege(castle="giant")[0] == BESIEGING - RACES["giant"].castle.defence


def test_monk_trait_and_power_add_defence():
    armour = RACES["monk"].trait.defence
    assert bridge_fight(*neighbours("monk")) == (100, 100 - armour)
    scenario, own, foe = neighbours("monk")
    assert bridge_fight(scenario, own, foe, order("power", own)) == (100, 80 - armour)


def test_monk_castle_watches_next_door():
    scenario = castle_of("monk", fog=True)
    assert (scenario.seen(scenario.army(1, 1)).race, scenario.seen(scenario.army(1, 2))) == (PLAIN, None)


def test_fallen_trait_refuses_every_spell():
    scenario, own, foe = neighbours("fallen", "fallen", race="fallen")
    assert "No spell" in scenario.refusal(cast("fireball", target=foe)).reason
    assert "No spell" in scenario.refusal(cast("war_drums", target=own)).reason


def test_fallen_power_keeps_burning():
    scenario, own, foe = neighbours("fallen")
    power = RACES["fallen"].power
    scenario.play(order("power", own, target=foe), turns=power.turns + 2)
    assert foe.health == 1000 - power.damage - power.turns * CONTENT.effects["burning"].burn


def test_catra_trait_senses_through_fog_and_stealth():
    scenario = Scenario(fog=True)
    scenario.army(0, 0, "catra")
    stealthy, fogged, far = (
        scenario.army(1, 1, effects={"prowling": 2}),
        scenario.army(1, 2),
        scenario.army(1, 3),
    )
    sensed = [scenario.seen(army) for army in (stealthy, fogged)]
    assert [(army.at, army.race, army.strength) for army in sensed] == [(1, None, None), (2, None, None)]
    assert scenario.seen(far) is None


def test_catra_power_hides_it_even_from_a_power_of_the_same_turn():
    scenario, catra, foe = neighbours("catra", "fallen")
    scenario.play(order("power", catra), rival=[order("power", foe, target=catra)])
    assert (catra.health, scenario.seen(catra, seat=1), foe.power_in) == (1000, None, 0)
    scenario.play(turns=RACES["catra"].power.turns - 1)
    assert scenario.seen(catra, seat=1)


def test_greenskin_trait_earns_double_xp():
    scenario = Scenario()
    scenario.army(NEUTRAL, 1, health=20)
    scenario.play(move(army := scenario.army(0, 0, "greenskin"), 1))
    assert army.xp == 40


@pytest.mark.parametrize(
    ("side", "race", "brawls"), [(0, "greenskin", 1), (1, "greenskin", 1), (1, "elf", 0)]
)
def test_greenskin_trait_brawls_with_greenskins_next_door(side, race, brawls):
    scenario = Scenario()
    scenario.army(0, 3, "greenskin", attack=1)
    other = scenario.army(side, 4, race, attack=1)
    scenario.play(turns=40)
    assert (other.health < 1000) == brawls


def test_greenskin_power_doubles_attack_and_has_the_longest_cooldown():
    scenario, own, foe = neighbours("greenskin")
    assert bridge_fight(scenario, own, foe, order("power", own)) == (200, 100)
    assert max(RACES, key=lambda race: RACES[race].power.cooldown) == "greenskin"


def test_salamander_trait_fights_harder_on_lava():
    assert siege(defender="salamander", land="lava")[1] == 100 + RACES["salamander"].trait.lava_attack_percent
    assert siege(defender="salamander")[1] == 100


def test_salamander_power_makes_lava_and_hurts():
    scenario, own, foe = neighbours("salamander")
    scenario.play(order("power", own, 4))
    assert (scenario.regions[4].land, foe.health) == ("lava", 1000 - RACES["salamander"].power.damage)


def test_salamander_castle_harvests_more():
    scenario = castle_of("salamander")
    assert scenario.gain(HARVEST)["gold"] == scenario.board().income["gold"] * 3 // 2
