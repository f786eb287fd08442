"""Each spell and each artifact."""

import pytest

from shard.games.isles.rules.state import UNDEAD
from tests.shard.games.isles.scene import CONTENT, PLAIN, Scene, bridge_fight, cast, move, order, siege

SPELLS, ARTIFACTS = CONTENT.spells, CONTENT.artifacts


def caster_of(spell, **settings):
    return Scene(
        next(key for key, race in CONTENT.races.items() if race.sphere == SPELLS[spell].sphere), **settings
    )


def test_a_player_has_the_spells_of_its_sphere_only():
    scene = Scene("elf")
    assert set(scene.board().cooldowns) == {"restore_ground", "grow_forest", "entangle", "heal"}
    assert scene.refusal(cast("destroy_region", 5)).reason == "You do not have that spell."


def test_a_spell_costs_mana_and_has_a_cooldown():
    scene, spell = caster_of("destroy_region"), SPELLS["destroy_region"]
    assert scene.accept(cast("destroy_region", 4), cast("destroy_region", 5)) == [cast("destroy_region", 5)]
    assert scene.gain(cast("destroy_region", 5)) == {"red": -spell.mana}
    assert scene.refusal(cast("destroy_region", 4)).reason == f"Ready in {spell.cooldown - 1} turns."
    scene.play(turns=spell.cooldown - 1)
    assert scene.offer(cast("destroy_region", 4)).obstacle is None


def test_a_target_must_be_in_sight_now():
    scene = caster_of("destroy_region", fog=True)
    scene.play(move(scene.army(0, 1), 0))
    assert 2 in {region.id for region in scene.board().regions}
    assert scene.refusal(cast("destroy_region", 2)).reason == "That castle is not in sight."


@pytest.mark.parametrize("spell", ["uplift", "restore_ground"])
def test_raising_stops_at_5_and_brings_no_tile_back(spell):
    scene = caster_of(spell)
    scene.shape(0, [1, 2, 5])
    scene.play(order("harvest", castle=0))
    scene.shape(0, [*scene.heights(0), 5])
    scene.play(cast(spell, 0))
    assert scene.heights(0) == [2, 5, 5]


@pytest.mark.parametrize("effects", [{}, {"bountiful": 4}])
@pytest.mark.parametrize("castle", [PLAIN, "treeman", "salamander"])
@pytest.mark.parametrize("spell", ["uplift", "restore_ground"])
def test_raising_costs_more_than_a_harvest_gains(spell, castle, effects):
    scene = caster_of(spell)
    scene.regions[0].effects = effects
    scene.regions[0].race, scene.regions[0].level = castle, 5
    scene.shape(0, features=["mine"] * 4 + ["red"] * 4)
    gain, loss = scene.gain(order("harvest", castle=0)), scene.gain(cast(spell, 0))
    assert all(amount + loss[kind] <= 0 for kind, amount in gain.items())
    assert sum(gain.values()) + sum(loss.values()) < 0


def test_holy_word_damages_only_the_undead():
    scene = caster_of("holy_word")
    assert "only on the undead" in scene.refusal(cast("holy_word", target=scene.army(1, 5))).reason
    scene.play(cast("holy_word", target=(horde := scene.army(UNDEAD, 3, "zombie"))))
    assert horde.health == 1000 - SPELLS["holy_word"].damage


@pytest.mark.parametrize(
    ("spell", "blows"), [("aegis", (100, 80)), ("increase_might", (130, 100)), ("war_drums", (115, 100))]
)
def test_blessings_change_a_battle_and_wear_off(spell, blows):
    scene = caster_of(spell)
    own, foe = scene.army(0, 3, health=5000), scene.army(1, 4, initiative=8)
    assert "your own" in scene.refusal(cast(spell, target=foe)).reason
    assert bridge_fight(scene, own, foe, cast(spell, target=own)) == blows
    assert scene.told("battle")[0].battle.first.owner == (0 if spell == "war_drums" else 1)
    scene.play(turns=SPELLS[spell].turns - 1)
    assert own.effects == {}


def test_bounty_raises_three_collections():
    scene = caster_of("bounty")
    plain = scene.board().income["gold"]
    scene.play(cast("bounty", 0))
    collected = []
    for _ in range(4):
        before = scene.purse["gold"]
        scene.play()
        collected.append(scene.purse["gold"] - before)
    assert collected == [plain * 3 // 2] * 3 + [plain]


@pytest.mark.parametrize(("spell", "land"), [("grow_forest", "forest"), ("scorch_ground", "lava")])
def test_spells_that_change_the_land_keep_mines_and_rifts(spell, land):
    scene = caster_of(spell)
    scene.shape(0, features=["mine", "white"])
    tiles = scene.regions[0].tiles
    scene.play(cast(spell, 0))
    assert (scene.regions[0].land, scene.regions[0].tiles) == (land, tiles)
    assert scene.board().income[SPELLS[spell].sphere] == CONTENT.economy.land_mana


def test_entangle_slows():
    scene = caster_of("entangle")
    foe = scene.army(1, 5)
    scene.play(cast("entangle", target=foe), rival=[move(foe, 4)])
    assert scene.seen(foe).progress == 50


@pytest.mark.parametrize(("health", "healed"), [(100, 100 + SPELLS["heal"].heal), (999, 1000)])
def test_heal_gives_a_little_health(health, healed):
    scene = caster_of("heal")
    scene.play(cast("heal", target=(army := scene.army(0, 2, health=health, max_health=1000))))
    assert army.health == healed


def test_winters_fury_damages_all_armies_there_and_brings_snow():
    scene = caster_of("winters_fury")
    armies = [scene.army(0, 0), scene.army(0, 0), scene.army(0, 1)]
    scene.play(cast("winters_fury", 0))
    assert [1000 - army.health for army in armies] == [SPELLS["winters_fury"].damage] * 2 + [0]
    assert scene.regions[0].land == "snow"


def test_divine_winds_haste_friends_and_slow_foes():
    scene = caster_of("divine_winds")
    own, foe = scene.army(0, 2), scene.army(1, 2)
    scene.play(cast("divine_winds", 2), move(own, 1), rival=[move(foe, 3)])
    assert (own.at, own.to, scene.seen(foe).progress) == (1, None, 50)


def test_earthquake_takes_one_level_but_never_the_last():
    scene = caster_of("earthquake")
    scene.regions[5].level = 3
    assert "change nothing" in scene.refusal(cast("earthquake", 4)).reason
    scene.play(cast("earthquake", 5))
    assert scene.regions[5].level == 2


def test_destroy_region_sinks_its_tiles():
    scene = caster_of("destroy_region")
    scene.shape(5, [1, 4])
    scene.play(cast("destroy_region", 5))
    assert scene.heights(5) == [3]


def test_fireball_damages():
    scene = caster_of("fireball")
    scene.play(cast("fireball", target=(foe := scene.army(1, 5))))
    assert foe.health == 1000 - SPELLS["fireball"].damage


@pytest.mark.parametrize("spell", ["fireball", "winters_fury"])
def test_a_victim_is_told_the_damage(spell):
    scene = caster_of(spell)
    victim = scene.army(1, 5)
    scene.play(cast(spell, 5) if SPELLS[spell].on == "castle" else cast(spell, target=victim))
    assert scene.told("spell", seat=1)[-1].text.endswith(f"took {1000 - victim.health} damage.")


def test_an_artifact_is_found_in_a_region_and_taken_by_the_victor():
    scene = Scene()
    scene.regions[4].artifacts = ("siege_ram",)
    scene.play(rival=[move(finder := scene.army(1, 5, health=10), 4)])
    assert (finder.artifacts, scene.regions[4].artifacts) == (("siege_ram",), ())
    scene.play(move(victor := scene.army(0, 3), 4))
    assert victor.artifacts == ("siege_ram",)


def test_a_power_wins_artifacts_for_its_user_and_a_spell_for_the_casters_nearest_army():
    scene = caster_of("fireball")
    near = scene.army(1, 2, health=1, artifacts=("siege_ram",))
    far = scene.army(1, 5, health=1, artifacts=("quiet_bell",))
    fallen, nearest = scene.army(0, 1, "fallen"), scene.army(0, 3)
    scene.play(order("power", fallen, target=near), cast("fireball", target=far))
    assert (fallen.artifacts, nearest.artifacts) == (("siege_ram",), ("quiet_bell",))


def test_fire_wins_artifacts_for_whoever_lit_it_even_after_a_merge():
    scene = Scene(seats=3)
    fallen, bystander = scene.army(0, 1, "fallen"), scene.army(2, 3)
    victim, host = scene.army(1, 2, health=25), scene.army(1, 2, health=1, artifacts=("siege_ram",))
    scene.play(order("power", fallen, target=victim), rival=[order("merge", victim, target=host)])
    assert scene.is_alive(host)
    scene.play()
    assert (scene.is_alive(host), fallen.artifacts, bystander.artifacts) == (False, ("siege_ram",), ())


def test_a_caster_with_no_army_leaves_the_artifacts_at_the_castle():
    scene = caster_of("fireball")
    scene.play(cast("fireball", target=scene.army(1, 5, health=1, artifacts=("quiet_bell", "siege_ram"))))
    assert scene.board().regions[5].artifacts == ["quiet_bell", "siege_ram"]


def carrier_of(artifact, at=3, **settings):
    scene = Scene(**settings)
    return scene, scene.army(0, at, artifacts=(artifact,))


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
    scene, own = carrier_of(artifact)
    assert bridge_fight(scene, own, scene.army(1, 4, foe)) == blows


def test_heralds_horn_strikes_first():
    scene, own = carrier_of("heralds_horn")
    bridge_fight(scene, own, scene.army(1, 4, initiative=7))
    assert scene.told("battle")[0].battle.first.owner == 0


def test_gale_boots_double_speed():
    scene, own = carrier_of("gale_boots", at=1)
    scene.play(move(own, 2))
    assert own.at == 2


def test_evergreen_chalice_mends():
    scene, own = carrier_of("evergreen_chalice")
    own.health = 100
    scene.play()
    assert own.health == 100 + 10 * ARTIFACTS["evergreen_chalice"].mend_percent


@pytest.mark.parametrize(
    ("artifact", "kind", "amount"), [("misers_purse", "gold", 6), ("last_crystal", "blue", 4)]
)
def test_artifacts_that_give_income(artifact, kind, amount):
    scene, _ = carrier_of(artifact, at=0)
    assert scene.board().income[kind] == Scene().board().income[kind] + amount
    assert scene.gain() == {}


def test_book_of_wars_doubles_xp():
    scene, own = carrier_of("book_of_wars")
    bridge_fight(scene, own, scene.army(1, 4, health=20))
    assert own.xp == 40


def test_siege_ram_ignores_fortification():
    assert siege(level=5, own={"artifacts": ("siege_ram",)})[0] == 100 - CONTENT.combat.castle_defence


def test_wardens_banner_defends_a_castle():
    assert siege(foe={"artifacts": ("wardens_banner",)})[0] == siege()[0] - 15


def test_quiet_bell_stops_powers():
    scene, own = carrier_of("quiet_bell")
    assert (
        "Powers do nothing"
        in scene.refusal(order("power", scene.army(1, 4, "fallen"), target=own), seat=1).reason
    )


def test_seers_eye_senses():
    scene, _ = carrier_of("seers_eye", fog=True)
    assert scene.seen(scene.army(1, 5)).race is None
