"""Each race's trait, power and castle."""

import pytest

from shard.games.isles.rules.state import UNDEAD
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


@pytest.mark.parametrize(("race", "kind"), [("human", "gold"), ("manhawk", "blue"), ("fallen", "red")])
def test_castles_that_yield_more(race, kind):
    scenario = castle_of(race)
    scenario.shape(0, [])
    assert scenario.board().income[kind] > (ECONOMY.castle_gold if kind == "gold" else ECONOMY.castle_mana)


@pytest.mark.parametrize("race", ["catra", "greenskin"])
def test_castles_with_no_bonus(race):
    assert RACES[race].castle.model_fields_set == {"text"}
    assert siege(castle=race) == siege()


def test_human_trait_defends_any_castle_better():
    assert siege(defender="human", castle="elf")[0] == BESIEGING - RACES["human"].trait.castle_defence
    assert siege(attacker="human") == siege()


def test_human_power_taxes_a_castle():
    scenario, tax = Scenario(), RACES["human"].power
    scenario.regions[0].level = 3
    assert "castle of yours" in scenario.refusal(order("power", scenario.army(0, 1, "human", to=2))).reason
    gain = scenario.gain(order("power", scenario.army(0, 0, "human")))
    assert gain == {"gold": tax.gold + 3 * tax.gold_per_level, "blue": -tax.mana}


def test_manhawk_trait_flies_unseen_and_untouched():
    scenario = Scenario(rival="fallen")
    hawk, foe = scenario.army(0, 1, "manhawk"), scenario.army(1, 2)
    scenario.play(move(hawk, 2), rival=[move(foe, 1)])
    assert (scenario.told("battle"), scenario.seen(hawk, seat=1)) == ([], None)
    assert "not in sight" in scenario.refusal(cast("fireball", target=hawk), seat=1).reason
    scenario.play()
    assert scenario.seen(hawk, seat=1).at == 2


def test_manhawk_power_finds_mana_of_any_colour():
    colours = set()
    for seed in range(25):
        scenario = Scenario(seed=seed)
        gain = scenario.gain(order("power", scenario.army(0, 0, "manhawk")))
        colours |= {kind for kind, amount in gain.items() if amount > 0}
    assert colours == {"blue", "green", "white", "red"}


def test_titan_trait_shrugs_off_aimed_and_area_powers():
    scenario, fallen, titan = neighbours("fallen", "titan")
    assert "Powers do nothing" in scenario.refusal(order("power", fallen, target=titan)).reason
    scenario.play(order("power", scenario.army(0, 3, "giant"), 4))
    assert titan.health == 1000


@pytest.mark.parametrize(("foe_race", "damage"), [("catra", 200), ("zombie", 200), ("elf", 100)])
def test_titan_power_doubles_damage_to_red_races_and_the_undead(foe_race, damage):
    scenario = Scenario()
    titan = scenario.army(0, 3, "titan")
    scenario.army(UNDEAD if foe_race == "zombie" else 1, 4, foe_race, to=3)
    scenario.play(order("power", titan), move(titan, 4))
    assert scenario.blows()[0] == damage


def test_titan_castle_defends_better_against_red_races():
    assert siege("catra", castle="titan")[0] == BESIEGING - RACES["titan"].castle.smite_defence
    assert siege("elf", castle="titan")[0] == BESIEGING


def test_corsair_trait_plunders():
    scenario = Scenario()
    assert scenario.gain(move(scenario.army(0, 0, "corsair"), 1)) == {"gold": RACES["corsair"].trait.plunder}


def test_corsair_power_crosses_the_sky_in_a_turn():
    scenario = Scenario()
    army = scenario.army(0, 1, "corsair")
    scenario.play(order("power", army), move(army, 2))
    assert army.at == 2


def test_corsair_castle_recruits_sooner():
    scenario = castle_of("corsair", recruit_delay=3)
    scenario.play(order("recruit", castle=0))
    assert scenario.regions[0].recruit_in == 1


def test_elf_trait_hides_its_strength_in_forest():
    scenario, own, elf = neighbours(PLAIN, "elf")
    assert scenario.seen(elf).strength.health == 1000
    scenario.regions[4].land = "forest"
    assert (scenario.seen(elf).race, scenario.seen(elf).strength) == ("elf", None)
    odds = scenario.offer(move(own, 4)).forecast
    assert (odds.is_certain, odds.win_percent) == (False, 100)


def test_elf_power_clears_ill_effects_nearby():
    scenario = Scenario()
    near, far = (scenario.army(0, at, effects={"frozen": 5, "mighty": 5}) for at in (1, 3))
    scenario.play(order("power", scenario.army(0, 0, "elf")))
    assert (list(near.effects), list(far.effects)) == (["mighty"], ["frozen", "mighty"])


def test_elf_castle_turns_enemy_spells_away():
    scenario = castle_of("elf", race="elf", rival="dwarf")
    army = scenario.army(0, 0, health=500, max_health=1000)
    scenario.play(cast("heal", target=army), rival=[cast("winters_fury", 0)])
    assert army.health == 500 + CONTENT.spells["heal"].heal
    scenario.world.players[1].race = "fallen"
    assert "wards" in scenario.refusal(cast("fireball", target=army), seat=1).reason


def test_treeman_trait_takes_root_and_is_slow_to_leave():
    scenario = Scenario()
    tree = scenario.army(0, 0, "treeman")
    scenario.play(turns=RACES["treeman"].trait.roots_after - 1)
    assert not tree.effects
    scenario.play()
    scenario.play(rival=[move(scenario.army(1, 1, health=1), 0)])
    assert scenario.blows()[1] == BESIEGING - 10
    assert scenario.offer(move(tree, 1)).turns == 2
    scenario.play(move(tree, 1))
    assert (tree.at, tree.effects) == (0, {})
    scenario.play()
    assert tree.at == 1


def test_treeman_power_holds_an_enemy_nearby():
    scenario, tree, foe = neighbours("treeman")
    assert "no further" in scenario.refusal(order("power", tree, target=scenario.army(1, 5))).reason
    scenario.play(order("power", tree, target=foe), rival=[move(foe, 5)])
    assert (foe.at, len(scenario.told("failed", seat=1))) == (4, 1)
    assert "cannot move" in scenario.refusal(move(foe, 5), seat=1).reason


def test_treeman_castle_harvests_gently():
    scenario = castle_of("treeman")
    scenario.shape(0, [1, 1, 3, 3])
    scenario.play(HARVEST)
    assert scenario.heights(0) == [1, 1, 2, 2]


def test_centaur_trait_doubles_speed():
    scenario = Scenario()
    scenario.play(move(army := scenario.army(0, 1, "centaur"), 2))
    assert army.at == 2


def test_centaur_power_doubles_damage_on_a_bridge_only():
    scenario, own, foe = neighbours("centaur")
    assert bridge_fight(scenario, own, foe, order("power", own)) == (200, 100)
    assert siege("centaur", own={"effects": {"charging": 2}}) == siege()


def test_centaur_castle_gives_half_the_defence():
    assert siege(castle="centaur")[0] == 100 - CASTLE_DEFENCE // 2


@pytest.mark.parametrize(("race", "castle"), [("sporeling", PLAIN), (PLAIN, "sporeling")])
def test_sporeling_trait_and_castle_mend(race, castle):
    scenario = castle_of(castle)
    army = scenario.army(0, 0, race, health=100, max_health=1000)
    scenario.play()
    assert (
        army.health == 100 + 10 * (RACES[race].trait.mend_percent + RACES[castle].castle.mend_percent) > 100
    )


def test_sporeling_power_weakens_an_enemy():
    scenario, own, foe = neighbours("sporeling")
    assert bridge_fight(scenario, own, foe, order("power", own, target=foe)) == (100, 80)
