import pytest

from protocol.isles import Order
from shard.games.isles.rules import resign, view
from shard.games.isles.rules.state import NEUTRAL, UNDEAD
from tests.shard.games.isles.scenario import (
    CASTLE_DEFENCE,
    CONTENT,
    PLAIN,
    Scenario,
    cast,
    move,
    order,
    siege,
)


def test_fog_hides_the_map_until_armies_explore_it():
    scenario = Scenario(fog=True)
    board = scenario.board()
    assert ([region.id for region in board.regions], [place.id for place in board.frontier]) == ([0], [1])
    near, far = scenario.army(1, 1), scenario.army(1, 2)
    assert scenario.seen(near) is None
    scenario.army(0, 0)
    assert (scenario.seen(near).strength.health, scenario.seen(far)) == (1000, None)
    assert [bridge.ends for bridge in scenario.board().bridges] == [(0, 1), (1, 2)]


def test_explored_land_stays_as_it_was_last_seen():
    scenario = Scenario(fog=True)
    scout = scenario.army(0, 1)
    scenario.play(move(scout, 0))
    scenario.play(rival=[move(intruder := scenario.army(1, 3), 2)])
    remembered = scenario.board().regions[2]
    assert (remembered.in_sight, remembered.owner, scenario.regions[2].side) == (False, None, 1)
    assert (scenario.seen(intruder), scenario.told("capture")) == (None, [])


def test_an_unseen_army_and_one_that_does_not_exist_get_the_same_answer():
    scenario = Scenario("fallen", fog=True)
    hidden = scenario.army(1, 5).id
    for fields in (
        lambda army: {"kind": "move", "army": army, "castle": 4},
        lambda army: {"kind": "spell", "spell": "fireball", "target": army},
    ):
        unseen, absent = (scenario.refusal(Order(**fields(army))) for army in (hidden, 7))
        assert (unseen.reason, unseen.is_foreign) == (absent.reason, False)


def test_onlookers_and_losers_see_nothing_new_until_the_end():
    scenario = Scenario(fog=True, seats=3)
    scenario.army(1, 5)
    known = {region.id for region in scenario.board().regions}
    resign(CONTENT, scenario.world, 0)
    scenario.play()
    assert ({region.id for region in scenario.board().regions}, scenario.board().armies) == (known, [])
    onlooker = view(CONTENT, scenario.world, None)
    assert onlooker.regions == onlooker.armies == onlooker.bridges == onlooker.frontier == []
    resign(CONTENT, scenario.world, 2)
    onlooker = view(CONTENT, scenario.world, None)
    assert (len(onlooker.regions), len(onlooker.armies)) == (6, 1)


def test_a_power_costs_mana_and_has_a_cooldown():
    scenario, power = Scenario(), CONTENT.races[PLAIN].power
    army = scenario.army(0, 0)
    assert scenario.gain(order("power", army)) == {"blue": -power.mana}
    scenario.play(turns=power.cooldown - 2)
    assert scenario.refusal(order("power", army)).reason == "Ready in 1 turn."
    scenario.play()
    assert scenario.offer(order("power", army)).obstacle is None


def test_a_bridge_takes_its_turns_and_an_army_can_turn_back():
    scenario = Scenario()
    goer, doubter = scenario.army(0, 1), scenario.army(0, 1)
    assert scenario.refusal(move(goer, 3)).reason == "No bridge leads there."
    scenario.play(move(goer, 2), move(doubter, 2))
    assert (scenario.seen(goer).to, scenario.seen(goer).progress) == (2, 50)
    scenario.play(move(doubter, 1))
    assert [(army.at, army.to) for army in (goer, doubter)] == [(2, None), (1, None)]


@pytest.mark.parametrize(("west", "east"), [(1, 2), (3, 4)])
def test_enemies_who_meet_or_would_pass_on_a_bridge_fight_with_no_bonus(west, east):
    scenario = Scenario()
    scenario.regions[east].side = 1
    scenario.play(move(scenario.army(0, west), east), rival=[move(scenario.army(1, east), west)])
    assert (scenario.blows(), len(scenario.world.armies)) == ((100, 100), 1)


def test_an_army_that_overtakes_an_enemy_fights_it():
    scenario = Scenario()
    scenario.army(1, 1, to=2, progress=50, effects={"held": 2})
    scenario.play(move(scenario.army(0, 1), 2))
    assert "on the bridge" in scenario.told("battle")[0].text


def test_only_the_defender_gets_the_castles_bonus():
    assert siege() == (100 - CASTLE_DEFENCE, 100)
    assert siege(level=3)[0] == 100 - CASTLE_DEFENCE - 2 * CONTENT.combat.level_defence


def test_defence_is_at_most_60_percent_and_a_hit_does_at_least_1():
    guarded = {"effects": {"shielded": 2}, "artifacts": ("wardens_banner",)}
    assert siege(level=5, foe=guarded)[0] == 40
    assert siege(level=5, foe=guarded, own={"attack": 1})[0] == 1


def test_several_armies_fight_in_pairs_by_initiative():
    scenario = Scenario()
    for initiative in (2, 8):
        scenario.army(1, 5, initiative=initiative, health=10)
    scenario.play(*[move(scenario.army(0, 4, initiative=initiative), 5) for initiative in (3, 9)])
    battles = [told.battle for told in scenario.told("battle")]
    assert [(battle.first.initiative, battle.second.initiative) for battle in battles] == [(9, 8), (3, 2)]


def test_the_dead_strike_back():
    scenario = Scenario()
    scenario.army(1, 5, health=1, attack=30, initiative=1)
    scenario.play(move(scenario.army(0, 4), 5))
    assert scenario.told("battle")[0].battle.first.health_after == 970


@pytest.mark.parametrize(("initiative", "survivor"), [(6, 0), (4, 1)])
def test_if_both_fall_the_first_striker_survives_with_1(initiative, survivor):
    scenario = Scenario()
    own, foe = scenario.army(0, 3, health=40, initiative=initiative), scenario.army(1, 4, health=40)
    scenario.play(move(own, 4), rival=[move(foe, 3)])
    assert [(army.side, army.health) for army in scenario.world.armies.values()] == [(survivor, 1)]


def test_dice_add_1_to_6_and_the_forecast_gives_their_odds():
    rolls, wins = set(), 0
    for seed in range(150):
        scenario = Scenario(dice=True, seed=seed)
        scenario.army(NEUTRAL, 1, health=10, initiative=4)
        attack = move(army := scenario.army(0, 0, health=10, initiative=6), 1)
        odds = scenario.offer(attack).forecast
        scenario.play(attack)
        battle = scenario.told("battle")[0].battle
        rolls |= {side.initiative - 6 for side in (battle.first, battle.second) if side.owner == 0}
        wins += scenario.is_alive(army)
    assert rolls == {1, 2, 3, 4, 5, 6}
    # Of 36 rolls, a lead of 2 wins 26 and ties 4.
    assert (odds.win_percent, odds.health_left) == (78, 1)
    assert wins == pytest.approx(150 * 28 / 36, abs=15)


def test_the_forecast_counts_ordered_merges_and_blessings_and_every_defender():
    scenario = Scenario("dwarf")
    scenario.army(1, 5, health=700)
    scenario.army(1, 5, health=900, initiative=9)
    army, other = scenario.army(0, 4), scenario.army(0, 4)
    help_ = [order("merge", other, target=army), cast("increase_might", target=army)]
    assert scenario.offer(move(army, 5)).forecast.win_percent == 0
    odds = scenario.offer(move(army, 5), after=help_).forecast
    scenario.play(*help_, move(army, 5))
    assert (odds.win_percent, odds.health_left) == (
        100,
        scenario.told("battle")[-1].battle.first.health_after,
    )


@pytest.mark.parametrize(("race", "text"), [(PLAIN, "Fight through to R2"), ("manhawk", "Take R2")])
def test_the_forecast_counts_an_enemy_who_is_coming_the_other_way(race, text):
    scenario = Scenario()
    army = scenario.army(0, 1, race, level=5)
    scenario.army(1, 2, health=250, to=1, progress=100)
    offer = scenario.offer(move(army, 2))
    scenario.play(offer.order)
    assert (offer.text, offer.forecast.health_left if offer.forecast else 1000) == (text, army.health)


def test_the_forecast_of_turning_back_counts_only_pursuers():
    scenario = Scenario()
    army = scenario.army(0, 1, to=2, progress=100)
    for progress in 50, 150:
        scenario.army(1, 1, health=100, to=2, progress=progress)
    assert scenario.offer(move(army, 1)).forecast.health_left == 900


def test_killing_the_defenders_or_finding_none_captures_a_castle():
    scenario = Scenario()
    scenario.army(NEUTRAL, 1, health=10)
    scenario.play(move(scenario.army(0, 0), 1), move(scenario.army(0, 2), 3))
    assert (scenario.regions[1].side, scenario.regions[3].side, len(scenario.told("battle"))) == (0, 0, 1)


def test_merging_adds_up_and_the_more_experienced_leads():
    scenario = Scenario()
    host = scenario.army(0, 0, health=120, attack=20, artifacts=("siege_ram",))
    veteran = scenario.army(0, 0, health=50, max_health=90, attack=25, initiative=8, xp=60, level=2)
    veteran.artifacts = ("quiet_bell",)
    scenario.play(order("merge", veteran, target=host), move(host, 1))
    assert list(scenario.world.armies.values()) == [host]
    assert (host.health, host.max_health, host.attack, host.at) == (170, 210, 45, 1)
    assert (host.level, host.xp, host.initiative, host.artifacts) == (2, 60, 8, ("siege_ram", "quiet_bell"))


def test_only_one_race_at_one_castle_can_merge():
    scenario = Scenario()
    army = scenario.army(0, 0)
    assert "one race" in scenario.refusal(order("merge", army, target=scenario.army(0, 0, "elf"))).reason
    assert "one castle" in scenario.refusal(order("merge", army, target=scenario.army(0, 1))).reason


def test_levels_add_attack_then_health_then_initiative():
    scenario, combat = Scenario(), CONTENT.combat
    scenario.army(NEUTRAL, 1, health=combat.level_xp[2], attack=1)
    scenario.play(move(army := scenario.army(0, 0), 1))
    assert (army.level, army.attack, army.initiative) == (4, 100 + combat.level_attack, 6)
    assert army.max_health == 1000 + combat.level_health


@pytest.mark.parametrize("undead", [True, False])
def test_the_undead_rise_only_where_many_have_died_and_wander(undead):
    scenario = Scenario(undead=undead)
    scenario.army(NEUTRAL, 2, health=CONTENT.undead.rise_deaths, attack=1)
    scenario.play(move(scenario.army(0, 3, health=10**6, attack=10**4), 2))
    risen = []
    for _ in range(60):
        risen += [told.region for told in scenario.told("undead") if "rose" in told.text]
        scenario.play()
    assert risen == [2] * undead


def test_the_undead_wander_both_ways_and_attack_the_living():
    victims = set()
    for seed in range(8):
        scenario = Scenario(undead=True, seed=seed)
        horde = scenario.army(UNDEAD, 3, "zombie", health=50, attack=9)
        scenario.army(0, 2)
        scenario.army(1, 4)
        while scenario.is_alive(horde):
            scenario.play()
        victims |= {seat for seat in (0, 1) if scenario.told("battle", seat)}
    assert victims == {0, 1}


def test_a_castle_becomes_a_tomb_and_then_an_empty_node_for_ever():
    scenario = Scenario()
    scenario.regions[1].side = 0
    scenario.army(UNDEAD, 1, "zombie", health=10, attack=1)
    scenario.play()
    tomb = scenario.board().regions[1]
    assert (tomb.node, tomb.owner, tomb.tiles, tomb.race, tomb.defence) == ("tomb", None, [], None, 0)
    scenario.play(move(army := scenario.army(0, 0), 1))
    assert (scenario.regions[1].node, scenario.regions[1].side) == ("empty", NEUTRAL)
    scenario.play(move(army, 0))
    scenario.army(UNDEAD, 1, "zombie")
    scenario.play()
    assert scenario.regions[1].node == "empty"


@pytest.mark.parametrize("toll", [400, 700])
def test_a_tomb_breeds_and_reinforces_in_step_with_all_deaths(toll):
    scenario, numbers = Scenario(undead=True), CONTENT.undead
    scenario.regions[2].node, scenario.regions[2].side, scenario.regions[2].race = "tomb", UNDEAD, None
    scenario.world.deaths, scenario.world.turn = toll * len(scenario.regions), numbers.breed_turns
    scenario.play()
    (bred,) = scenario.world.armies.values()
    assert (bred.at, bred.health) == (2, toll * numbers.breed_percent // 100)
    bred.race, bred.at, bred.health, bred.effects = "soul", 4, 50, {"held": 99}
    scenario.play()
    assert bred.health == 50 + toll // numbers.reinforce_toll
    scenario.play(turns=numbers.breed_turns)
    assert len(scenario.world.armies) == 1, "so small a map has room for one horde"


def test_zombies_grow_and_recruit_half_of_those_they_beat():
    scenario = Scenario(undead=True)
    horde = scenario.army(UNDEAD, 2, "zombie", health=100, attack=500)
    scenario.army(NEUTRAL, 2, health=80, attack=1)
    scenario.play()
    assert horde.max_health == 100 + 40 + CONTENT.horrors["zombie"].trait.growth


def test_souls_ignore_fortification_and_teleport_anywhere():
    scenario = Scenario()
    scenario.regions[0].level = 5
    scenario.army(0, 0)
    scenario.army(UNDEAD, 0, "soul")
    scenario.play()
    assert scenario.blows()[1] == 100 - CONTENT.combat.castle_defence
    places = set()
    for seed in range(300):
        scenario = Scenario(undead=True, seed=seed)
        soul = scenario.army(UNDEAD, 2, "soul", health=50)
        scenario.play()
        places.add(soul.at)
    assert places == set(range(6))
