"""I23 and I24: each race's trait, power and castle."""

import pytest

from shard.games.isles.rules.state import NEUTRAL, UNDEAD
from tests.shard.games.isles.scene import (
    CASTLE_DEFENCE,
    CONTENT,
    PLAIN,
    Scene,
    bridge_fight,
    cast,
    move,
    order,
    siege,
)

RACES, ECONOMY, COMBAT = CONTENT.races, CONTENT.economy, CONTENT.combat
BESIEGING = 100 - CASTLE_DEFENCE
HARVEST = order("harvest", castle=0)


def castle_of(race, /, **settings):
    scene = Scene(**settings)
    scene.regions[0].race = race
    return scene


def neighbours(race, foe_race=PLAIN, /, **settings):
    scene = Scene(**settings)
    return scene, scene.army(0, 3, race), scene.army(1, 4, foe_race)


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


def test_dwarf_trait_makes_upgrades_cheaper():
    scene = Scene()
    scene.army(0, 0, "dwarf")
    price = ECONOMY.upgrade_gold[0] * (100 - RACES["dwarf"].trait.upgrade_discount) // 100
    assert scene.gain(order("upgrade", castle=0)) == {"gold": -price}


def test_dwarf_power_builds_one_level_of_fortification():
    scene = Scene()
    uses = [order("power", scene.army(0, 0, "dwarf")) for _ in range(2)]
    assert scene.gain(*uses) == {"white": -RACES["dwarf"].power.mana}
    assert scene.board().regions[0].defence == CASTLE_DEFENCE + COMBAT.works_defence
    assert "fortified already" in scene.refusal(uses[1]).reason


def test_dwarf_castle_adds_attack():
    assert siege(castle="dwarf") == (BESIEGING, 100 + RACES["dwarf"].castle.attack_percent)


def test_frostling_trait_hides_on_snow_and_in_winter_and_ignores_both():
    scene, own, foe = neighbours("frostling", "frostling", race="frostling")
    assert "Frost does nothing" in scene.refusal(order("power", own, target=foe)).reason
    scene.play(cast("winters_fury", 4))
    assert (foe.health, scene.seen(foe)) == (1000, None)
    assert scene.seen(own, seat=1)
    scene.world.is_winter = True
    assert (scene.seen(own, seat=1), scene.offer(move(own, 2)).turns) == (None, 1)


def test_frostling_power_stops_moves_and_powers_for_a_while():
    scene, own, foe = neighbours("frostling")
    scene.play(order("power", own, target=foe))
    assert "cannot move" in scene.refusal(move(foe, 5), seat=1).reason
    assert "cannot use" in scene.refusal(order("power", foe), seat=1).reason
    scene.play()
    scene.play(rival=[move(foe, 5)])
    assert foe.at == 5


def test_frostling_castle_ignores_winter():
    scene = castle_of("frostling")
    summer = scene.board().income
    scene.world.is_winter = True
    assert scene.board().income == summer


@pytest.mark.parametrize("side", ["attacker", "defender"])
def test_giant_trait_cancels_fortification_for_both(side):
    assert siege(level=5, **{side: "giant"})[0] == 100 - COMBAT.castle_defence


def test_giant_power_levels_a_castle_hurts_troops_and_seldom_sinks_it():
    sunk = 0
    for seed in range(40):
        scene, giant, foe = neighbours("giant", seed=seed)
        castle = scene.regions[4]
        castle.side, castle.level, castle.works = 1, 5, 1
        scene.play(order("power", giant, 4))
        assert (castle.level, castle.works, foe.health) == (1, 0, 1000 - RACES["giant"].power.damage)
        sunk += scene.heights(4) == [2] * 8
    assert 0 < sunk < 20


def test_giant_castle_defends_better():
    assert siege(castle="giant")[0] == BESIEGING - RACES["giant"].castle.defence


def test_monk_trait_and_power_add_defence():
    armour = RACES["monk"].trait.defence
    assert bridge_fight(*neighbours("monk")) == (100, 100 - armour)
    scene, own, foe = neighbours("monk")
    assert bridge_fight(scene, own, foe, order("power", own)) == (100, 80 - armour)


def test_monk_castle_watches_next_door():
    scene = castle_of("monk", fog=True)
    assert (scene.seen(scene.army(1, 1)).race, scene.seen(scene.army(1, 2))) == (PLAIN, None)


def test_fallen_trait_refuses_every_spell():
    scene, own, foe = neighbours("fallen", "fallen", race="fallen")
    assert "No spell" in scene.refusal(cast("fireball", target=foe)).reason
    assert "No spell" in scene.refusal(cast("war_drums", target=own)).reason


def test_fallen_power_keeps_burning():
    scene, own, foe = neighbours("fallen")
    power = RACES["fallen"].power
    scene.play(order("power", own, target=foe), turns=power.turns + 2)
    assert foe.health == 1000 - power.damage - power.turns * CONTENT.effects["burning"].burn


def test_catra_trait_senses_through_fog_and_stealth():
    scene = Scene(fog=True)
    scene.army(0, 0, "catra")
    stealthy, fogged, far = scene.army(1, 1, effects={"prowling": 2}), scene.army(1, 2), scene.army(1, 3)
    sensed = [scene.seen(army) for army in (stealthy, fogged)]
    assert [(army.at, army.race, army.strength) for army in sensed] == [(1, None, None), (2, None, None)]
    assert scene.seen(far) is None


def test_catra_power_hides_it_even_from_a_power_of_the_same_turn():
    scene, catra, foe = neighbours("catra", "fallen")
    scene.play(order("power", catra), rival=[order("power", foe, target=catra)])
    assert (catra.health, scene.seen(catra, seat=1), foe.power_in) == (1000, None, 0)
    scene.play(turns=RACES["catra"].power.turns - 1)
    assert scene.seen(catra, seat=1)


def test_greenskin_trait_earns_double_xp():
    scene = Scene()
    scene.army(NEUTRAL, 1, health=20)
    scene.play(move(army := scene.army(0, 0, "greenskin"), 1))
    assert army.xp == 40


@pytest.mark.parametrize(
    ("side", "race", "brawls"), [(0, "greenskin", 1), (1, "greenskin", 1), (1, "elf", 0)]
)
def test_greenskin_trait_brawls_with_greenskins_next_door(side, race, brawls):
    scene = Scene()
    scene.army(0, 3, "greenskin", attack=1)
    other = scene.army(side, 4, race, attack=1)
    scene.play(turns=40)
    assert (other.health < 1000) == brawls


def test_greenskin_power_doubles_attack_and_has_the_longest_cooldown():
    scene, own, foe = neighbours("greenskin")
    assert bridge_fight(scene, own, foe, order("power", own)) == (200, 100)
    assert max(RACES, key=lambda race: RACES[race].power.cooldown) == "greenskin"


def test_salamander_trait_fights_harder_on_lava():
    assert siege(defender="salamander", land="lava")[1] == 100 + RACES["salamander"].trait.lava_attack_percent
    assert siege(defender="salamander")[1] == 100


def test_salamander_power_makes_lava_and_hurts():
    scene, own, foe = neighbours("salamander")
    scene.play(order("power", own, 4))
    assert (scene.regions[4].land, foe.health) == ("lava", 1000 - RACES["salamander"].power.damage)


def test_salamander_castle_harvests_more():
    scene = castle_of("salamander")
    assert scene.gain(HARVEST)["gold"] == scene.board().income["gold"] * 3 // 2
