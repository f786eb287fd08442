"""Each spell and each artifact."""

import pytest

from shard.games.isles.rules.state import UNDEAD
from tests.shard.games.isles.scenario import CONTENT, PLAIN, Scenario, bridge_fight, cast, move, order, siege

SPELLS, ARTIFACTS = CONTENT.spells, CONTENT.artifacts


def caster_of(spell, **settings):
    return Scenario(
        next(key for key, race in CONTENT.races.items() if race.sphere == SPELLS[spell].sphere), **settings
    )


def test_a_player_has_the_spells_of_its_sphere_only():
    scenario = Scenario("elf")
    assert set(scenario.board().cooldowns) == {"restore_ground", "grow_forest", "entangle", "heal"}
    assert scenario.refusal(cast("destroy_region", 5)).reason == "You do not have that spell."


def test_a_spell_costs_mana_and_has_a_cooldown():
    scenario, spell = caster_of("destroy_region"), SPELLS["destroy_region"]
    assert scenario.accept(cast("destroy_region", 4), cast("destroy_region", 5)) == [
        cast("destroy_region", 5)
    ]
    assert scenario.gain(cast("destroy_region", 5)) == {"red": -spell.mana}
    assert scenario.refusal(cast("destroy_region", 4)).reason == f"Ready in {spell.cooldown - 1} turns."
    scenario.play(turns=spell.cooldown - 1)
    assert scenario.offer(cast("destroy_region", 4)).obstacle is None


def test_a_target_must_be_in_sight_now():
    scenario = caster_of("destroy_region", fog=True)
    scenario.play(move(scenario.army(0, 1), 0))
    assert 2 in {region.id for region in scenario.board().regions}
    assert scenario.refusal(cast("destroy_region", 2)).reason == "That castle is not in sight."


@pytest.mark.parametrize("spell", ["uplift", "restore_ground"])
def test_raising_stops_at_5_and_brings_no_tile_back(spell):
    scenario = caster_of(spell)
    scenario.shape(0, [1, 2, 5])
    scenario.play(order("harvest", castle=0))
    scenario.shape(0, [*scenario.heights(0), 5])
    scenario.play(cast(spell, 0))
    assert scenario.heights(0) == [2, 5, 5]


@pytest.mark.parametrize("effects", [{}, {"bountiful": 4}])
@pytest.mark.parametrize("castle", [PLAIN, "treeman", "salamander"])
@pytest.mark.parametrize("spell", ["uplift", "restore_ground"])
def test_raising_costs_more_than_a_harvest_gains(spell, castle, effects):
    scenario = caster_of(spell)
    scenario.regions[0].effects = effects
    scenario.regions[0].race, scenario.regions[0].level = castle, 5
    scenario.shape(0, features=["mine"] * 4 + ["red"] * 4)
    gain, loss = scenario.gain(order("harvest", castle=0)), scenario.gain(cast(spell, 0))
    assert all(amount + loss[kind] <= 0 for kind, amount in gain.items())
    assert sum(gain.values()) + sum(loss.values()) < 0


def test_holy_word_damages_only_the_undead():
    scenario = caster_of("holy_word")
    assert "only on the undead" in scenario.refusal(cast("holy_word", target=scenario.army(1, 5))).reason
    scenario.play(cast("holy_word", target=(horde := scenario.army(UNDEAD, 3, "zombie"))))
    assert horde.health == 1000 - SPELLS["holy_word"].damage


@pytest.mark.parametrize(
    ("spell", "blows"), [("aegis", (100, 80)), ("increase_might", (130, 100)), ("war_drums", (115, 100))]
)
def test_blessings_change_a_battle_and_wear_off(spell, blows):
    scenario = caster_of(spell)
    own, foe = scenario.army(0, 3, health=5000), scenario.army(1, 4, initiative=8)
    assert "your own" in scenario.refusal(cast(spell, target=foe)).reason
    assert bridge_fight(scenario, own, foe, cast(spell, target=own)) == blows
    assert scenario.told("battle")[0].battle.first.owner == (0 if spell == "war_drums" else 1)
    scenario.play(turns=SPELLS[spell].turns - 1)
    assert own.effects == {}


def test_bounty_raises_three_collections():
    scenario = caster_of("bounty")
    plain = scenario.board().income["gold"]
    scenario.play(cast("bounty", 0))
    collected = []
    for _ in range(4):
        before = scenario.purse["gold"]
        scenario.play()
        collected.append(scenario.purse["gold"] - before)
    assert collected == [plain * 3 // 2] * 3 + [plain]


@pytest.mark.parametrize(("spell", "land"), [("grow_forest", "forest"), ("scorch_ground", "lava")])
def test_spells_that_change_the_land_keep_mines_and_rifts(spell, land):
    scenario = caster_of(spell)
    scenario.shape(0, features=["mine", "white"])
    tiles = scenario.regions[0].tiles
    scenario.play(cast(spell, 0))
    assert (scenario.regions[0].land, scenario.regions[0].tiles) == (land, tiles)
    assert scenario.board().income[SPELLS[spell].sphere] == CONTENT.economy.land_mana


def test_entangle_slows():
    scenario = caster_of("entangle")
    foe = scenario.army(1, 5)
    scenario.play(cast("entangle", target=foe), rival=[move(foe, 4)])
    assert scenario.seen(foe).progress == 50


@pytest.mark.parametrize(("health", "healed"), [(100, 100 + SPELLS["heal"].heal), (999, 1000)])
def test_heal_gives_a_little_health(health, healed):
    scenario = caster_of("heal")
    scenario.play(cast("heal", target=(army := scenario.army(0, 2, health=health, max_health=1000))))
    assert army.health == healed


def test_winters_fury_damages_all_armies_there_and_brings_snow():
    scenario = caster_of("winters_fury")
    armies = [scenario.army(0, 0), scenario.army(0, 0), scenario.army(0, 1)]
    scenario.play(cast("winters_fury", 0))
    assert [1000 - army.health for army in armies] == [SPELLS["winters_fury"].damage] * 2 + [0]
    assert scenario.regions[0].land == "snow"


def test_divine_winds_haste_friends_and_slow_foes():
    scenario = caster_of("divine_winds")
    own, foe = scenario.army(0, 2), scenario.army(1, 2)
    scenario.play(cast("divine_winds", 2), move(own, 1), rival=[move(foe, 3)])
    assert (own.at, own.to, scenario.seen(foe).progress) == (1, None, 50)


def test_earthquake_takes_one_level_but_never_the_last():
    scenario = caster_of("earthquake")
    scenario.regions[5].level = 3
    assert "change nothing" in scenario.refusal(cast("earthquake", 4)).reason
    scenario.play(cast("earthquake", 5))
    assert scenario.regions[5].level == 2


def test_destroy_region_sinks_its_tiles():
    scenario = caster_of("destroy_region")
    scenario.shape(5, [1, 4])
    scenario.play(cast("destroy_region", 5))
    assert scenario.heights(5) == [3]


def test_fireball_damages():
    scenario = caster_of("fireball")
    scenario.play(cast("fireball", target=(foe := scenario.army(1, 5))))
    assert foe.health == 1000 - SPELLS["fireball"].damage


@pytest.mark.parametrize("spell", ["fireball", "winters_fury"])
def test_a_victim_is_told_the_damage(spell):
    scenario = caster_of(spell)
    victim = scenario.army(1, 5)
    scenario.play(cast(spell, 5) if SPELLS[spell].on == "castle" else cast(spell, target=victim))
    assert scenario.told("spell", seat=1)[-1].text.endswith(f"took {1000 - victim.health} damage.")


def test_an_artifact_is_found_in_a_region_and_taken_by_the_victor():
    scenario = Scenario()
    scenario.regions[4].artifacts = ("siege_ram",)
    scenario.play(rival=[move(finder := scenario.army(1, 5, health=10), 4)])
    assert (finder.artifacts, scenario.regions[4].artifacts) == (("siege_ram",), ())
    scenario.play(move(victor := scenario.army(0, 3), 4))
    assert victor.artifacts == ("siege_ram",)


def test_a_power_wins_artifacts_for_its_user_and_a_spell_for_the_casters_nearest_army():
    scenario = caster_of("fireball")
    near = scenario.army(1, 2, health=1, artifacts=("siege_ram",))
    far = scenario.army(1, 5, health=1, artifacts=("quiet_bell",))
    fallen, nearest = scenario.army(0, 1, "fallen"), scenario.army(0, 3)
    scenario.play(order("power", fallen, target=near), cast("fireball", target=far))
    assert (fallen.artifacts, nearest.artifacts) == (("siege_ram",), ("quiet_bell",))


def test_fire_wins_artifacts_for_whoever_lit_it_even_after_a_merge():
    scenario = Scenario(seats=3)
    fallen, bystander = scenario.army(0, 1, "fallen"), scenario.army(2, 3)
    victim, host = scenario.army(1, 2, health=25), scenario.army(1, 2, health=1, artifacts=("siege_ram",))
    scenario.play(order("power", fallen, target=victim), rival=[order("merge", victim, target=host)])
    assert scenario.is_alive(host)
    scenario.play()
    assert (scenario.is_alive(host), fallen.artifacts, bystander.artifacts) == (False, ("siege_ram",), ())


def test_a_caster_with_no_army_leaves_the_artifacts_at_the_castle():
    scenario = caster_of("fireball")
    scenario.play(
        cast("fireball", target=scenario.army(1, 5, health=1, artifacts=("quiet_bell", "siege_ram")))
    )
    assert scenario.board().regions[5].artifacts == ["quiet_bell", "siege_ram"]


def carrier_of(artifact, at=3, **settings):
    scenario = Scenario(**settings)
    return scenario, scenario.army(0, at, artifacts=(artifact,))


@pytest.mark.parametrize(
    ("artifact", "foe", "blows"),
    [
        ("sunsteel_blade", PLAIN, (115, 100)),
        ("cloudglass_shield", PLAIN, (100, 90)),
        ("tollkeepers_pike", PLAIN, (140, 100)),
        ("dawn_lantern", "catra", (130, 100)),
        ("dawn_lantern", PLAIN, (100, 100)),
    ],
)
def test_artifacts_that_change_blows(artifact, foe, blows):
    scenario, own = carrier_of(artifact)
    assert bridge_fight(scenario, own, scenario.army(1, 4, foe)) == blows


def test_heralds_horn_strikes_first():
    scenario, own = carrier_of("heralds_horn")
    bridge_fight(scenario, own, scenario.army(1, 4, initiative=7))
    assert scenario.told("battle")[0].battle.first.owner == 0


def test_gale_boots_double_speed():
    scenario, own = carrier_of("gale_boots", at=1)
    scenario.play(move(own, 2))
    assert own.at == 2


def test_evergreen_chalice_heals():
    scenario, own = carrier_of("evergreen_chalice")
    own.health = 100
    scenario.play()
    assert own.health == 100 + 10 * ARTIFACTS["evergreen_chalice"].mend_percent


@pytest.mark.parametrize(
    ("artifact", "kind", "amount"), [("misers_purse", "gold", 6), ("last_crystal", "blue", 4)]
)
def test_artifacts_that_give_income(artifact, kind, amount):
    scenario, _ = carrier_of(artifact, at=0)
    assert scenario.board().income[kind] == Scenario().board().income[kind] + amount
    assert scenario.gain() == {}


def test_book_of_wars_doubles_xp():
    scenario, own = carrier_of("book_of_wars")
    bridge_fight(scenario, own, scenario.army(1, 4, health=20))
    assert own.xp == 40


def test_siege_ram_ignores_fortification():
    assert siege(level=5, own={"artifacts": ("siege_ram",)})[0] == 100 - CONTENT.combat.castle_defence


def test_wardens_banner_defends_a_castle():
    assert siege(foe={"artifacts": ("wardens_banner",)})[0] == siege()[0] - 15


def test_quiet_bell_stops_powers():
    scenario, own = carrier_of("quiet_bell")
    assert (
        "Powers do nothing"
        in scenario.refusal(order("power", scenario.army(1, 4, "fallen"), target=own), seat=1).reason
    )


def test_seers_eye_senses():
    scenario, _ = carrier_of("seers_eye", fog=True)
    assert scenario.seen(scenario.army(1, 5)).race is None
