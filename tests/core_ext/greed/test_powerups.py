"""Each effect that an item can have, and how long it lasts."""

import pytest

from protocol.greed import Kind, Outcome
from tests.support.armoury import Carrier, Skirmish, carrying, item, unit
from tests.support.maps import Ally, Hostile

# It cannot hit what is closer than three tiles.
DUMMY = Hostile("bunker", "mortar")


def holding(key, drawing="A", turret="fist", **legend):
    return Skirmish(drawing, A=Carrier(turret=turret, holds={"it": item(key)}), **legend)


def using(key, *arguments, **legend):
    arena = holding(key, *arguments, **legend)
    assert arena.do("use", "it") == Outcome.DONE
    return arena


def throwing(key, drawing="Ah", **legend):
    """The item has been dropped on the unit to the east."""
    arena = holding(key, drawing, **legend)
    assert arena.do("deploy", "it", 1, 0) == Outcome.DONE
    return arena


def wound(arena, name="A"):
    """Have a mine take 400 HP."""
    x, y = arena.at(name)
    arena.add("mine", x, y + 1, Hostile("bunker", "charge"))
    arena.play(".")


def test_repair_restores_a_share_of_the_maximum():
    arena = holding("repair")
    wound(arena)
    wound(arena)
    arena.do("use", "it")
    assert arena.hurt("A") == 300


def test_ammunition_adds_a_share_of_a_load():
    assert using("ammunition", turret="pistol")["A"].shots == 15


def test_experience_teaches():
    arena = throwing("experience", "Aa", a=Ally())
    assert (arena["a"].xp, arena["a"].level) == (1000, 2)


def test_damage_can_kill_and_earns_the_loot():
    arena = throwing("damage", h=Hostile("frail", credits=4))
    assert [(each.owner, each.credits) for each in arena.all_of(Kind.LOOT)] == [(arena.ids["A"], 4)]


def test_capture_takes_a_unit_at_half_hp():
    arena = holding("capture", "Ah", h=DUMMY)
    arena.play("eeee")
    assert arena.do("deploy", "it", 1, 0) == Outcome.TOO_STRONG
    arena.play("e")
    assert arena.do("deploy", "it", 1, 0) == Outcome.DONE
    arena.play("e")
    assert (arena.thing("h").hp, arena.ledger["units.destroyed"]) == (500, 0)


def test_capture_fails_on_a_higher_level():
    arena = holding("capture", "Ah", h=Hostile("bunker", "mortar", level=2))
    arena.play("e" * 9)
    assert arena.do("deploy", "it", 1, 0) == Outcome.TOO_STRONG


def test_shuffle_draws_all_slots_anew():
    arena = Skirmish("A", A=carrying(it=item("shuffle"), u=unit(), v=unit()))
    arena.grant("A", **{f"t{number}": item() for number in range(30)})
    arena.do("use", "it")
    assert len(arena.slots() - {"u", "v"}) == 3


def test_recall_collects_your_units_in_view():
    arena = using("recall", "A.aBc.......bd", a=Ally(), b=Ally(), c=Ally(owner="B"), d=Ally())
    assert arena.slots() == {"a", "b"}


def test_homing_asks_for_the_way_home():
    assert [call[:2] for call in using("homing").calls if call[0] == "homing"] == [("homing", 1)]


def test_cleanse_strips_a_powerup():
    arena = throwing("solvent", h=unit(kind=Kind.HOSTILE, powerup="armour"))
    assert arena["h"].powerup is None


def test_moves_are_extra_and_come_once():
    arena = throwing("moves", "Aah", a=Ally(), h=DUMMY)
    arena.play("..")
    assert arena.hurt("h") == 500


@pytest.mark.parametrize(("key", "blows"), [("armour", 2), ("speed", 1)])
def test_speed_halves_the_time_of_a_turn(key, blows):
    arena = using(key, "Ah", h=Hostile(turret="feather"))
    arena.play("..")
    assert arena.hurt("A") == blows


def test_negative_speed_slows_an_enemy():
    arena = throwing("tar")
    arena.play("....")
    assert arena.hurt("A") == 200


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
    arena = using(key, "Ah", h=victim)
    arena.play("e")
    assert (arena.hurt("h"), arena.hurt("A")) == (dealt, taken)


def test_thorns_can_kill_an_attacker_in_the_middle_of_its_moves():
    arena = using("thorns", "Ah", h=Hostile("frail", "cannon"))
    arena.play(".")
    assert ("h" in arena, arena.hurt("A")) == (False, 200)


def test_range_reaches_farther():
    arena = using("range", "A.....h", "rifle", h=DUMMY)
    arena.play(".")
    assert arena.hurt("h") == 100


def test_vision_lets_a_unit_see_farther():
    arena = throwing("vision", "Aa.....h", a=Ally("myopic"), h=Hostile("bunker"))
    arena.play(".")
    assert arena.at("a") == (2, 0)


def test_a_blinded_enemy_loses_you():
    arena = throwing("flash", h=Hostile("bunker", "peashooter"))
    arena.play("s" + "." * 15)
    hurt = arena.hurt("A")
    arena.play("..")
    assert arena.hurt("A") == hurt


def test_regeneration_heals_with_each_move():
    arena = holding("regeneration")
    wound(arena)
    arena.do("use", "it")
    arena.play("...")
    assert arena.hurt("A") == 400 - 3 * 20


def test_acid_eats_with_each_move_but_never_kills():
    arena = throwing("acid", h=DUMMY)
    arena.play("..")
    assert arena.hurt("h") == 400
    arena.play("....")
    assert arena["h"].hp == 1


@pytest.mark.parametrize(("key", "drawing"), [("amphibious", "A~"), ("climb", "A7")])
def test_terrain_opens_up(key, drawing):
    assert holding(key, drawing).play("e") == [Outcome.BLOCKED]
    assert using(key, drawing).play("e") == [Outcome.MOVED]


def test_a_unit_whose_pontoons_run_out_wades_ashore():
    arena = using("amphibious", "A~~.")
    arena.play("e" + "." * 20)
    assert arena.play("eew") == [Outcome.MOVED, Outcome.MOVED, Outcome.BLOCKED]


@pytest.mark.parametrize(("key", "dealt", "hurt"), [("leech", 60, 400 - 24), ("steady", 100, 400)])
def test_effects_on_a_wounded_attacker(key, dealt, hurt):
    arena = using(key)
    wound(arena)
    arena.add("h", 1, 0, DUMMY)
    arena.play("e")
    assert (arena.hurt("h"), arena.hurt("A")) == (dealt, hurt)


def test_splash_hits_only_enemies_next_to_the_victim():
    arena = using("splash", "Ahg .B.", h=DUMMY, g=DUMMY)
    arena.play("e")
    assert [arena.hurt(name) for name in "hgAB"] == [90, 45, 0, 0]


def test_cloak_hides_from_all_but_neighbours():
    arena = using("cloak", "A.h", h=Hostile(turret="rifle"))
    arena.play("..")
    assert arena.hurt("A") == 0
    arena.play("e")
    assert arena.hurt("A") == 100


@pytest.mark.parametrize(
    ("key", "hurt", "follows"), [("stun", 0, False), ("jammed", 0, True), ("rooted", 100, False)]
)
def test_an_enemy_is_kept_from_attacking_or_moving(key, hurt, follows):
    arena = throwing(key)
    arena.play(".ss")
    assert (arena.hurt("A"), arena.at("h") != (1, 0)) == (hurt, follows)


def test_free_shots_use_none():
    arena = using("free_shots", "Ah", "pistol", h=DUMMY)
    arena.play("ee")
    assert (arena.hurt("h"), arena["A"].shots) == (100, 10)


def test_learning_adds_to_xp():
    arena = using("learning", "Ah", "hammer")
    arena.play("e")
    assert arena["A"].xp == 2 + 140 * 3 // 2


@pytest.mark.parametrize(("key", "limit"), [("deployments", 3), ("reach", 5)])
def test_a_limit_of_the_mech_is_raised_while_it_lasts(key, limit):
    arena = using(key)
    assert getattr(arena.view().me, key) == limit
    arena.play("." * 20)
    assert getattr(arena.view().me, key) == 1


@pytest.mark.parametrize(("key", "turns"), [("brief_strength", 3), ("strength", 20)])
def test_a_powerup_runs_out_in_game_time_only(key, turns):
    arena = using(key)
    arena.pass_time(3600)
    arena.play("." * (turns - 1))
    assert arena["A"].powerup == key
    arena.play(".")
    assert arena["A"].powerup is None


def test_a_lasting_powerup_stays_until_a_new_one_cancels_it():
    arena = Skirmish("Ah", A=carrying(old=item("lasting_strength"), kit=item(), new=item("armour")), h=DUMMY)
    arena.do("use", "old")
    arena.do("use", "kit")
    arena.play("." * 30 + "e")
    arena.do("use", "new")
    arena.play("e")
    assert (arena["A"].powerup, arena.hurt("h")) == ("armour", 150 + 100)


def test_a_mega_form_reaches_every_foe_in_its_radius():
    arena = throwing("mega_damage", "Ahagij B.....", a=Ally(), g=Hostile("frail"))
    assert ("g" in arena, [arena.hurt(name) for name in "hijaAB"]) == (False, [300, 300, 0, 0, 0, 0])


def test_a_mega_form_reaches_every_friend_in_its_radius():
    arena = holding("mega_repair", "A.a.b", a=Ally("bunker", None), b=Ally("bunker", None))
    for name in "Aab":
        wound(arena, name)
    arena.do("use", "it")
    assert [arena.hurt(name) for name in "Aab"] == [0, 0, 400]
