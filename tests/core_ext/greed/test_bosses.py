"""The rules of bosses, on a boss of the test's own among the shipped bases, turrets and items."""

import pytest

from clients.python_bot import EventKind, Outcome
from protocol.greed import Kind, pack_place
from protocol.greed.calls import BossSpoke
from shard.games.greed.content import load_content
from shard.games.greed.content.blueprints import of_enemy
from shard.games.greed.content.schema.bosses import Barrage, Boss, Bosses, Phase
from tests.support.greed.core_harness import CoreHarness
from tests.support.greed.maps import Ally, Hostile, Mech

SHIPPED = load_content()
KEY, MAX_HP = "toll_chief", 400
BARRAGE = Barrage(shape="diamond", radius=1, turns=3, pause_turns=2, damage_percent=30, drain_percent=10)
# The fights below count on how hard a howitzer hits, which tuning must not change.
MATRIX = SHIPPED.matrix | {"artillery": SHIPPED.matrix["artillery"] | {"structure": 130, "tank": 40}}
GUNNER, FLAK = Mech("carrier_mech", "howitzer"), Mech("carrier_mech", "flak_gun")


def fight(drawing="." * 6 + "A", barrage=None, turret="rivet_gun", change_ms=0, **legend):
    """The boss stands at 0, 0, and cannot move in its first phase."""
    words = {"says": "Hm.", "hint": "Hit it."}
    tank = {"base": "heavy_tank", "turret": "rivet_gun", "powerup": "radar_mast"}
    phases = [
        Phase(base="emplacement", turret=turret, barrage=barrage, **words),
        Phase(from_percent=50, releases=["stray_drone"], **tank, **words),
    ]
    boss = Boss(title="Test", max_hp=MAX_HP, phases=phases, last_words="Oh.")
    bosses = Bosses(
        party_percent=50, item_damage_percent=25, return_fire_percent=50, mend_percent=5, enemies={KEY: boss}
    )
    bosses = bosses.model_copy(update={"change_powerup": "emp_charge", "change_ms": change_ms})
    content = SHIPPED.model_copy(update={"bosses": bosses, "matrix": MATRIX})
    harness = CoreHarness(drawing, content=content, **{"A": GUNNER} | legend)
    (harness.ids["boss"],) = harness.core.populate(list(of_enemy(content, KEY, 1, post=pack_place(0, 0))))
    harness.tick()
    return harness


def wait_until(harness, is_done, name="A"):
    for _ in range(60):
        if is_done():
            return
        harness.play(".", name)
    raise AssertionError("it never happened")


def hold(harness, item):
    (thing,) = harness.api.grant(harness.ids["A"], [(0, {"kind": Kind.ITEM, "item": item})])
    harness.play(".")
    return thing["id"]


def outcome(harness, turn):
    harness.tick(2)
    return turn.outcome


def hits_on(harness, name):
    events = harness.players["A"].client.events
    return [
        each.amount for each in events if each.kind == EventKind.HIT and each.target.id == harness.ids[name]
    ]


def hostiles(harness):
    return {each["enemy"] for each in harness.entities().values() if each["kind"] == Kind.HOSTILE}


def test_wounds_change_its_form_and_release_its_escort_and_it_speaks_once_for_each():
    harness = fight()
    harness.play("..")
    seen = harness.players["A"].view.entities[harness.ids["boss"]]
    assert (seen.phase, seen.base, seen.max_hp) == (1, "emplacement", MAX_HP)

    wait_until(harness, lambda: seen.hp <= MAX_HP // 2)
    assert (seen.phase, seen.base, seen.powerup) == (2, "heavy_tank", "radar_mast")
    wait_until(harness, lambda: hostiles(harness) != {KEY})
    harness.play("...")

    assert hostiles(harness) == {KEY, "stray_drone"}
    assert [call.phase for call in harness.calls if isinstance(call, BossSpoke)] == [1, 2]


def test_all_who_fought_it_hear_it_fall_and_a_bystander_does_not():
    harness = fight("......A...B", A=Mech("dreadnought", "howitzer"), B=GUNNER)
    harness.api.award(harness.players["A"].account, SHIPPED.rules.level_xp[-1])

    wait_until(harness, lambda: "boss" not in harness)

    fallen = [call.account for call in harness.calls if isinstance(call, BossSpoke) and not call.phase]
    assert fallen == [harness.players["A"].account]


def test_it_fires_back_at_what_outranges_it_and_its_wounds_do_not_weaken_it():
    harness = fight(turret="flamethrower")

    harness.play("...")

    assert harness["boss"].hp < 0.7 * MAX_HP
    assert len(hits_on(harness, "A")) == 3
    assert len(set(hits_on(harness, "A"))) == 1


def test_a_cloaked_mech_holds_its_fire_and_is_given_away_by_its_first_shot():
    harness = fight("." * 10 + "A")
    client = harness.players["A"].client
    assert outcome(harness, client.use(hold(harness, "ghost_net"))) == Outcome.DONE

    harness.play("wwww..")
    assert (harness["boss"].hp, harness["boss"].target, harness["A"].powerup) == (MAX_HP, 0, "ghost_net")
    client.target(harness.ids["boss"])
    harness.play("..")

    assert harness["A"].powerup is None
    assert harness["A"].hp < harness["A"].max_hp


@pytest.mark.parametrize("item", ["override_spike", "emp_charge", "acid_flask", "solvent", "anchor_clamp"])
def test_it_resists_every_trick_and_the_item_is_kept(item):
    harness = fight(".A")
    thing = hold(harness, item)
    harness.play(".")

    assert outcome(harness, harness.players["A"].client.deploy(thing, 0, 0)) == Outcome.TOO_STRONG
    assert [each["item"] for each in harness.api.goods(harness.ids["A"])] == [item]


def test_it_takes_a_share_of_an_items_damage():
    harness = fight(".A")
    thing = hold(harness, "demolition_pack")
    before = harness["boss"].hp

    assert outcome(harness, harness.players["A"].client.deploy(thing, 0, 0)) == Outcome.DONE
    assert before - harness["boss"].hp == SHIPPED.items["demolition_pack"].effects["damage"] // 4


def test_each_army_that_joins_adds_to_its_hp_and_leaves_its_share_alone():
    harness = fight(".....A . . . . B", A=FLAK, B=FLAK)
    harness.play("..")
    share = harness["boss"].hp / harness["boss"].max_hp

    harness.play(".", "B")
    harness.play(".", "B")

    assert harness["boss"].max_hp == 1.5 * MAX_HP
    assert share - 0.05 < harness["boss"].hp / harness["boss"].max_hp < share
    harness.teleport("B", 60, 60)
    harness.play(".")
    assert harness["boss"].max_hp == MAX_HP


@pytest.mark.parametrize("shape", ["diamond", "cross"])
@pytest.mark.parametrize("keys", ["...", "..s", ".ss", ".se", "sss", "see"])
def test_a_barrage_hits_the_mech_just_where_and_when_its_client_was_shown(shape, keys):
    barrage = BARRAGE.model_copy(update={"shape": shape, "radius": 2})
    harness = fight(barrage=barrage, A=Mech("carrier_mech", "rivet_gun"))
    me = harness.players["A"].view.me
    wait_until(harness, lambda: me.barrage)
    marks = me.barrage
    assert marks.turns == len(keys)

    harness.play(keys[:-1])
    assert (me.barrage.turns, hits_on(harness, "A")) == (1, [])
    harness.play(keys[-1])

    assert hits_on(harness, "A") == [30] * ((me.x, me.y) in marks.tiles())
    assert me.barrage is None


def test_a_barrage_waits_for_its_own_player_and_spares_other_armies():
    idle = Mech("carrier_mech", "rivet_gun")
    harness = fight("......A ......B ......a", BARRAGE, A=idle, B=idle, a=Ally("wall", None))
    me = harness.players["A"].view.me
    wait_until(harness, lambda: me.barrage)
    marks = me.barrage

    harness.play("." * 6, "B")
    assert (me.barrage, me.hp) == (marks, me.max_hp)
    before = harness["B"].hp
    harness.play("...")

    assert (hits_on(harness, "A"), harness["B"].hp) == ([30], before)


def test_a_barrage_hits_the_mechs_units_and_feeds_the_boss():
    harness = fight(".......Aa", BARRAGE, A=Mech("carrier_mech", "howitzer"), a=Ally("wall", None))

    wait_until(harness, lambda: hits_on(harness, "a"))

    events = harness.players["A"].client.events
    assert hits_on(harness, "a") == [2]  # A rivet gun against a wall.
    assert [each.amount for each in events if each.kind == EventKind.REPAIRED] == [MAX_HP // 10]


def test_a_barrage_that_is_on_its_way_survives_a_crash():
    harness = fight(barrage=BARRAGE, A=Mech("carrier_mech", "rivet_gun"))
    wait_until(harness, lambda: harness.players["A"].view.me.barrage)

    recovered = harness.recovered()
    recovered.play("...")

    assert (recovered["boss"].phase, hits_on(recovered, "A")) == (1, [30])


def test_it_starts_its_phase_anew_when_its_last_challenger_falls():
    harness = fight(turret="heavy_cannon", A=Mech("scout_mech", "howitzer"))

    wait_until(harness, lambda: harness["A"].deaths)

    assert hits_on(harness, "boss")
    assert harness["boss"].hp == MAX_HP


def test_left_alone_it_mends_and_then_rests():
    harness = fight(".....A", A=FLAK)
    harness.play("..eeeee")
    assert harness["boss"].hp < MAX_HP

    wait_until(harness, lambda: not harness["boss"].phase)

    assert harness["boss"].hp == MAX_HP


def test_it_does_nothing_while_it_changes_its_form():
    harness = fight(change_ms=600)
    wait_until(harness, lambda: harness["boss"].phase == 2)
    hits = hits_on(harness, "A")

    harness.play(".")
    assert (hits_on(harness, "A"), hostiles(harness), harness["boss"].powerup) == (hits, {KEY}, "emp_charge")
    harness.play("..")

    assert harness["boss"].powerup == "radar_mast"


def test_a_recall_gathers_only_the_loot_that_is_reserved_for_the_mech():
    prey = Hostile("drone", "rivet_gun", credits=7)
    harness = CoreHarness("A....a . . . . . . . . B....b", content=SHIPPED, A=FLAK, B=FLAK, a=prey, b=prey)
    harness.play(".", "A")
    harness.play(".", "B")

    assert outcome(harness, harness.players["A"].client.recall()) == Outcome.DONE
    assert (harness["A"].credits, list(harness.loot().values())) == (7, [7])


def test_a_returning_army_gets_the_hp_that_new_content_gives_its_level():
    harness = CoreHarness("A", content=SHIPPED, A=GUNNER)
    tank = {"kind": Kind.UNIT, "base": "light_tank", "turret": "light_cannon", "level": 11}
    harness.api.grant(harness.ids["A"], [(0, tank)])
    harness.tick()
    rules = SHIPPED.rules.model_copy(update={"hp_percent_per_level": 50})
    reloaded = harness.recovered(content=SHIPPED.model_copy(update={"rules": rules}))

    reloaded.core.finish_spawn(reloaded.players["A"].account)

    (unit,) = reloaded.api.goods(reloaded.ids["A"])
    assert unit["hp"] == unit["max_hp"] == 6 * SHIPPED.bases["light_tank"].max_hp
