"""Each race's trait, power and castle."""

import pytest

from shard.games.isles.rules.state import UNDEAD
from tests.shard.games.isles.scene import (
    CASTLE_DEFENCE,
    CONTENT,
    PLAIN,
    Scene,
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
    scene = castle_of(race)
    scene.shape(0, [])
    assert scene.board().income[kind] > (ECONOMY.castle_gold if kind == "gold" else ECONOMY.castle_mana)


@pytest.mark.parametrize("race", ["catra", "greenskin"])
def test_castles_with_no_bonus(race):
    assert RACES[race].castle.model_fields_set == {"text"}
    assert siege(castle=race) == siege()


def test_human_trait_defends_any_castle_better():
    assert siege(defender="human", castle="elf")[0] == BESIEGING - RACES["human"].trait.castle_defence
    assert siege(attacker="human") == siege()


def test_human_power_taxes_a_castle():
    scene, tax = Scene(), RACES["human"].power
    scene.regions[0].level = 3
    assert "castle of yours" in scene.refusal(order("power", scene.army(0, 1, "human", to=2))).reason
    gain = scene.gain(order("power", scene.army(0, 0, "human")))
    assert gain == {"gold": tax.gold + 3 * tax.gold_per_level, "blue": -tax.mana}


def test_manhawk_trait_flies_unseen_and_untouched():
    scene = Scene(rival="fallen")
    hawk, foe = scene.army(0, 1, "manhawk"), scene.army(1, 2)
    scene.play(move(hawk, 2), rival=[move(foe, 1)])
    assert (scene.told("battle"), scene.seen(hawk, seat=1)) == ([], None)
    assert "not in sight" in scene.refusal(cast("fireball", target=hawk), seat=1).reason
    scene.play()
    assert scene.seen(hawk, seat=1).at == 2


def test_manhawk_power_finds_mana_of_any_colour():
    colours = set()
    for seed in range(25):
        scene = Scene(seed=seed)
        gain = scene.gain(order("power", scene.army(0, 0, "manhawk")))
        colours |= {kind for kind, amount in gain.items() if amount > 0}
    assert colours == {"blue", "green", "white", "red"}


def test_titan_trait_shrugs_off_aimed_and_area_powers():
    scene, fallen, titan = neighbours("fallen", "titan")
    assert "Powers do nothing" in scene.refusal(order("power", fallen, target=titan)).reason
    scene.play(order("power", scene.army(0, 3, "giant"), 4))
    assert titan.health == 1000


@pytest.mark.parametrize(("foe_race", "damage"), [("catra", 200), ("zombie", 200), ("elf", 100)])
def test_titan_power_doubles_damage_to_red_races_and_the_undead(foe_race, damage):
    scene = Scene()
    titan = scene.army(0, 3, "titan")
    scene.army(UNDEAD if foe_race == "zombie" else 1, 4, foe_race, to=3)
    scene.play(order("power", titan), move(titan, 4))
    assert scene.blows()[0] == damage


def test_titan_castle_defends_better_against_red_races():
    assert siege("catra", castle="titan")[0] == BESIEGING - RACES["titan"].castle.smite_defence
    assert siege("elf", castle="titan")[0] == BESIEGING


def test_corsair_trait_plunders():
    scene = Scene()
    assert scene.gain(move(scene.army(0, 0, "corsair"), 1)) == {"gold": RACES["corsair"].trait.plunder}


def test_corsair_power_crosses_the_sky_in_a_turn():
    scene = Scene()
    army = scene.army(0, 1, "corsair")
    scene.play(order("power", army), move(army, 2))
    assert army.at == 2


def test_corsair_castle_recruits_sooner():
    scene = castle_of("corsair", recruit_delay=3)
    scene.play(order("recruit", castle=0))
    assert scene.regions[0].recruit_in == 1


def test_elf_trait_hides_its_strength_in_forest():
    scene, own, elf = neighbours(PLAIN, "elf")
    assert scene.seen(elf).strength.health == 1000
    scene.regions[4].land = "forest"
    assert (scene.seen(elf).race, scene.seen(elf).strength) == ("elf", None)
    odds = scene.offer(move(own, 4)).forecast
    assert (odds.is_certain, odds.win_percent) == (False, 100)


def test_elf_power_clears_ill_effects_nearby():
    scene = Scene()
    near, far = (scene.army(0, at, effects={"frozen": 5, "mighty": 5}) for at in (1, 3))
    scene.play(order("power", scene.army(0, 0, "elf")))
    assert (list(near.effects), list(far.effects)) == (["mighty"], ["frozen", "mighty"])


def test_elf_castle_turns_enemy_spells_away():
    scene = castle_of("elf", race="elf", rival="dwarf")
    army = scene.army(0, 0, health=500, max_health=1000)
    scene.play(cast("heal", target=army), rival=[cast("winters_fury", 0)])
    assert army.health == 500 + CONTENT.spells["heal"].heal
    scene.world.players[1].race = "fallen"
    assert "wards" in scene.refusal(cast("fireball", target=army), seat=1).reason


def test_treeman_trait_takes_root_and_is_slow_to_leave():
    scene = Scene()
    tree = scene.army(0, 0, "treeman")
    scene.play(turns=RACES["treeman"].trait.roots_after - 1)
    assert not tree.effects
    scene.play()
    scene.play(rival=[move(scene.army(1, 1, health=1), 0)])
    assert scene.blows()[1] == BESIEGING - 10
    assert scene.offer(move(tree, 1)).turns == 2
    scene.play(move(tree, 1))
    assert (tree.at, tree.effects) == (0, {})
    scene.play()
    assert tree.at == 1


def test_treeman_power_holds_an_enemy_nearby():
    scene, tree, foe = neighbours("treeman")
    assert "no further" in scene.refusal(order("power", tree, target=scene.army(1, 5))).reason
    scene.play(order("power", tree, target=foe), rival=[move(foe, 5)])
    assert (foe.at, len(scene.told("failed", seat=1))) == (4, 1)
    assert "cannot move" in scene.refusal(move(foe, 5), seat=1).reason


def test_treeman_castle_harvests_gently():
    scene = castle_of("treeman")
    scene.shape(0, [1, 1, 3, 3])
    scene.play(HARVEST)
    assert scene.heights(0) == [1, 1, 2, 2]


def test_centaur_trait_doubles_speed():
    scene = Scene()
    scene.play(move(army := scene.army(0, 1, "centaur"), 2))
    assert army.at == 2


def test_centaur_power_doubles_damage_on_a_bridge_only():
    scene, own, foe = neighbours("centaur")
    assert bridge_fight(scene, own, foe, order("power", own)) == (200, 100)
    assert siege("centaur", own={"effects": {"charging": 2}}) == siege()


def test_centaur_castle_gives_half_the_defence():
    assert siege(castle="centaur")[0] == 100 - CASTLE_DEFENCE // 2


@pytest.mark.parametrize(("race", "castle"), [("sporeling", PLAIN), (PLAIN, "sporeling")])
def test_sporeling_trait_and_castle_mend(race, castle):
    scene = castle_of(castle)
    army = scene.army(0, 0, race, health=100, max_health=1000)
    scene.play()
    assert (
        army.health == 100 + 10 * (RACES[race].trait.mend_percent + RACES[castle].castle.mend_percent) > 100
    )


def test_sporeling_power_weakens_an_enemy():
    scene, own, foe = neighbours("sporeling")
    assert bridge_fight(scene, own, foe, order("power", own, target=foe)) == (100, 80)
