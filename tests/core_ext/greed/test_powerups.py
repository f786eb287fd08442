"""Each effect that an item can have, and how long it lasts."""

import pytest

from protocol.greed import Kind, Outcome
from protocol.greed.calls import HomingUsed
from tests.support.greed.items import Carrier, ItemHarness, carrying, item, unit
from tests.support.greed.maps import Ally, Hostile

# It cannot hit what is closer than three tiles.
DUMMY = Hostile("bunker", "mortar")


def holding(key, drawing="A", turret="fist", **legend):
    return ItemHarness(drawing, A=Carrier(turret=turret, holds={"it": item(key)}), **legend)


def using(key, *arguments, **legend):
    harness = holding(key, *arguments, **legend)
    assert harness.do("use", "it") == Outcome.DONE
    return harness


def throwing(key, drawing="Ah", **legend):
    """The item has been dropped on the unit to the east."""
    harness = holding(key, drawing, **legend)
    assert harness.do("deploy", "it", 1, 0) == Outcome.DONE
    return harness


def wound(harness, name="A"):
    """Have a mine take 400 HP."""
    x, y = harness.at(name)
    harness.add("mine", x, y + 1, Hostile("bunker", "charge"))
    harness.play(".")


def test_repair_restores_a_share_of_the_maximum():
    harness = holding("repair")
    wound(harness)
    wound(harness)
    harness.do("use", "it")
    assert harness.hurt("A") == 300


def test_ammunition_adds_a_share_of_a_load():
    assert using("ammunition", turret="pistol")["A"].shots == 15


def test_experience_teaches():
    harness = throwing("experience", "Aa", a=Ally())
    assert (harness["a"].xp, harness["a"].level) == (1000, 2)


def test_damage_can_kill_and_earns_the_loot():
    harness = throwing("damage", h=Hostile("frail", credits=4))
    assert [(each.owner, each.credits) for each in harness.all_of(Kind.LOOT)] == [(harness.ids["A"], 4)]


def test_capture_takes_a_unit_at_half_hp():
    harness = holding("capture", "Ah", h=DUMMY)
    harness.play("eeee")
    assert harness.do("deploy", "it", 1, 0) == Outcome.TOO_STRONG
    harness.play("e")
    assert harness.do("deploy", "it", 1, 0) == Outcome.DONE
    harness.play("e")
    assert (harness.thing("h").hp, harness.ledger["units.destroyed"]) == (500, 0)


def test_capture_fails_on_a_higher_level():
    harness = holding("capture", "Ah", h=Hostile("bunker", "mortar", level=2))
    harness.play("e" * 9)
    assert harness.do("deploy", "it", 1, 0) == Outcome.TOO_STRONG


def test_shuffle_draws_all_slots_anew():
    harness = ItemHarness("A", A=carrying(it=item("shuffle"), u=unit(), v=unit()))
    harness.grant("A", **{f"t{number}": unit() for number in range(30)})
    harness.do("use", "it")
    assert len(harness.slots() - {"u", "v"}) == 3


def test_recall_collects_your_units_in_view():
    harness = using("recall", "A.aBc.......bd", a=Ally(), b=Ally(), c=Ally(owner="B"), d=Ally())
    assert harness.slots() == {"a", "b"}


def test_homing_asks_for_the_way_home():
    assert [call.account for call in using("homing").calls if isinstance(call, HomingUsed)] == [1]


def test_cleanse_strips_a_powerup():
    harness = throwing("solvent", h=unit(kind=Kind.HOSTILE, powerup="armour"))
    assert harness["h"].powerup is None


def test_moves_are_extra_and_come_once():
    harness = throwing("moves", "Aah", a=Ally(), h=DUMMY)
    harness.play("..")
    assert harness.hurt("h") == 500


@pytest.mark.parametrize(("key", "blows"), [("armour", 2), ("speed", 1)])
def test_speed_halves_the_time_of_a_turn(key, blows):
    harness = using(key, "Ah", h=Hostile(turret="feather"))
    harness.play("..")
    assert harness.hurt("A") == blows


def test_negative_speed_slows_an_enemy():
    harness = throwing("tar")
    harness.play("....")
    assert harness.hurt("A") == 200


@pytest.mark.parametrize(
    ("key", "victim", "dealt", "taken"),
    [
        ("strength", DUMMY, 150, 0),
        ("armour", Hostile(), 100, 18),
        ("thorns", Hostile(), 145, 90),
        ("piercing", Hostile("barrier", None), 100, 0),
    ],
)
def test_effects_on_one_exchange_of_blows(key, victim, dealt, taken):
    harness = using(key, "Ah", h=victim)
    harness.play("e")
    assert (harness.hurt("h"), harness.hurt("A")) == (dealt, taken)


def test_thorns_can_kill_an_attacker_in_the_middle_of_its_moves():
    harness = using("thorns", "Ah", h=Hostile("frail", "cannon"))
    harness.play(".")
    assert ("h" in harness, harness.hurt("A")) == (False, 200)


def test_range_reaches_farther():
    harness = using("range", "A.....h", "rifle", h=DUMMY)
    harness.play(".")
    assert harness.hurt("h") == 100


def test_vision_lets_a_unit_see_farther():
    harness = throwing("vision", "Aa.....h", a=Ally("myopic"), h=Hostile("bunker"))
    harness.play(".")
    assert harness.at("a") == (2, 0)


def test_a_blinded_enemy_loses_you():
    harness = throwing("flash", h=Hostile("bunker", "peashooter"))
    harness.play("s" + "." * 15)
    hurt = harness.hurt("A")
    harness.play("..")
    assert harness.hurt("A") == hurt


def test_regeneration_heals_with_each_move():
    harness = holding("regeneration")
    wound(harness)
    harness.do("use", "it")
    harness.play("...")
    assert harness.hurt("A") == 400 - 3 * 20


def test_acid_eats_with_each_move_but_never_kills():
    harness = throwing("acid", h=DUMMY)
    harness.play("..")
    assert harness.hurt("h") == 400
    harness.play("....")
    assert harness["h"].hp == 1


@pytest.mark.parametrize(("key", "drawing"), [("amphibious", "A~"), ("climb", "A7")])
def test_terrain_opens_up(key, drawing):
    assert holding(key, drawing).play("e") == [Outcome.BLOCKED]
    assert using(key, drawing).play("e") == [Outcome.MOVED]


def test_a_unit_whose_pontoons_run_out_wades_ashore():
    harness = using("amphibious", "A~~.")
    harness.play("e" + "." * 20)
    assert harness.play("eew") == [Outcome.MOVED, Outcome.MOVED, Outcome.BLOCKED]


@pytest.mark.parametrize(("key", "dealt", "hurt"), [("leech", 60, 400 - 24), ("steady", 100, 400)])
def test_effects_on_a_wounded_attacker(key, dealt, hurt):
    harness = using(key)
    wound(harness)
    harness.add("h", 1, 0, DUMMY)
    harness.play("e")
    assert (harness.hurt("h"), harness.hurt("A")) == (dealt, hurt)


def test_splash_hits_only_enemies_next_to_the_victim():
    harness = using("splash", "Ahg .B.", h=DUMMY, g=DUMMY)
    harness.play("e")
    assert [harness.hurt(name) for name in "hgAB"] == [90, 45, 0, 0]


def test_cloak_hides_from_all_but_neighbours():
    harness = using("cloak", "A.h", h=Hostile(turret="rifle"))
    harness.play("..")
    assert harness.hurt("A") == 0
    harness.play("e")
    assert harness.hurt("A") == 100


@pytest.mark.parametrize(
    ("key", "hurt", "follows"), [("stun", 0, False), ("jammed", 0, True), ("rooted", 100, False)]
)
def test_an_enemy_is_kept_from_attacking_or_moving(key, hurt, follows):
    harness = throwing(key)
    harness.play(".ss")
    assert (harness.hurt("A"), harness.at("h") != (1, 0)) == (hurt, follows)


def test_free_shots_use_none():
    harness = using("free_shots", "Ah", "pistol", h=DUMMY)
    harness.play("ee")
    assert (harness.hurt("h"), harness["A"].shots) == (100, 10)


def test_learning_adds_to_xp():
    harness = using("learning", "Ah", "hammer")
    harness.play("e")
    assert harness["A"].xp == 2 + 140 * 3 // 2


@pytest.mark.parametrize(("key", "limit"), [("deployments", 3), ("reach", 5)])
def test_a_limit_of_the_mech_is_raised_while_it_lasts(key, limit):
    harness = using(key)
    assert getattr(harness.view().me, key) == limit
    harness.play("." * 20)
    assert getattr(harness.view().me, key) == 1


@pytest.mark.parametrize(("key", "turns"), [("brief_strength", 3), ("strength", 20)])
def test_a_powerup_runs_out_in_game_time_only(key, turns):
    harness = using(key)
    harness.pass_time(3600)
    harness.play("." * (turns - 1))
    assert harness["A"].powerup == key
    harness.play(".")
    assert harness["A"].powerup is None


def test_a_lasting_powerup_stays_until_a_new_one_cancels_it():
    harness = ItemHarness(
        "Ah", A=carrying(old=item("lasting_strength"), kit=item(), new=item("armour")), h=DUMMY
    )
    harness.do("use", "old")
    harness.do("use", "kit")
    harness.play("." * 30 + "e")
    harness.do("give_anyway", "new", "A")
    harness.play("e")
    assert (harness["A"].powerup, harness.hurt("h")) == ("armour", 150 + 100)


def test_a_mega_form_reaches_every_foe_in_its_radius():
    harness = throwing("mega_damage", "Ahagij B.....", a=Ally(), g=Hostile("frail"))
    assert ("g" in harness, [harness.hurt(name) for name in "hijaAB"]) == (False, [300, 300, 0, 0, 0, 0])


def test_a_mega_form_reaches_every_friend_in_its_radius():
    harness = holding("mega_repair", "A.a.b", a=Ally("bunker", None), b=Ally("bunker", None))
    for name in "Aab":
        wound(harness, name)
    harness.do("use", "it")
    assert [harness.hurt(name) for name in "Aab"] == [0, 0, 400]
