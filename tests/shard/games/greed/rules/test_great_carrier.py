"""The great carrier, on real shards. Its road runs east from x = 252, over their border at 256."""

import pytest

from protocol.greed import Outcome
from protocol.greed.notices import Banner, Info
from shard.games.greed.content.blueprints import of_enemy
from shard.games.greed.content.schema.carrier import Carrier
from shard.games.greed.content.schema.encounters import Enemy
from shard.games.greed.limits import CARRIER_LOOK_MS, CARRIER_LOST_S
from shard.games.greed.rules.carrier_visit import LISTING_ID, read_visit
from shard.games.greed.rules.great_carrier import FIGHT_RADIUS
from shard.games.greed.worldgen.carrier_routes import Route
from tests.support.greed.items import ITEM_CONTENT
from tests.support.greed.town_content import TOWN
from tests.support.simulated_world import BORDER

STEP_MS = 1000
SETTINGS = Carrier(
    enemy="giant",
    first_after_s=1,
    away_s=5000,
    stay_s=600,
    step_s=1,
    min_level=1,
    max_level=1,
    extra_levels=0,
    crowd=2,
    army=["escort"],
    waves=2,
    units_per_player=1,
    max_army=4,
    reward="wages",
)
CONTENT = TOWN.model_copy(
    update={
        "quests": {},
        "bases": TOWN.bases | {key: ITEM_CONTENT.bases[key] for key in ("bunker", "target")},
        "items": TOWN.items | {key: ITEM_CONTENT.items[key] for key in ("acid", "stun")},
        "enemies": {
            "giant": Enemy(name="the giant", base="bunker", turret="feather", credits_per_level=5),
            "escort": Enemy(name="escort", base="target", credits_per_level=0),
        },
    }
)
PRIZE = TOWN.loot["wages"].credits_per_level
# The road is the row below each drawing's first.
ROAD = [(x, 101) for x in range(BORDER - 4, BORDER + 4)]
WATCHERS = "A...|...B"


@pytest.fixture
def visited(town):
    def make(drawing=WATCHERS, road=ROAD, **changes):
        content = CONTENT.model_copy(update={"carrier": SETTINGS.model_copy(update=changes)})
        world = town(drawing, content=content)
        world.land.route = Route(road, 1)
        for name in sorted(world.games):  # Each has seen that there was no road.
            world.restart(name)
            world.run(STEP_MS)
        world.run_until(lambda: visit(world), 3 * CARRIER_LOOK_MS, 100)
        world.move_zones({"0,0": "shard-1", "1,0": "shard-2"})
        return world

    return make


def visit(world):
    return world.call(read_visit())


def saved(world, enemy="giant"):
    """Those on the land and between shards. The ledger must balance."""
    result = world.audit()
    assert result.problems == []
    return [each.entity for each in result.entities if each.entity["enemy"] == enemy]


def run_until(world, condition, steps=30):
    world.run_until(lambda: condition(visit(world)), steps * STEP_MS, 200)


def news(world, name):
    return [each.text for each in world.players[name].heard(Banner)]


def prizes(world, name):
    return (world.players[name].view.me.credits - TOWN.rules.starter_credits) / PRIZE


def test_one_carrier_is_announced_on_every_shard_and_walks_over_the_border_and_back(visited):
    world = visited()
    unit = visit(world).unit
    run_until(world, lambda now: now.x == ROAD[-1][0])
    assert [(each["id"], each["x"]) for each in saved(world)] == [(unit, ROAD[-1][0])]
    assert world.games["shard-2"].hostiles.get(unit)
    run_until(world, lambda now: now.x < BORDER - 1)
    assert [each["id"] for each in saved(world)] == [unit]
    for name, player in world.players.items():
        (text,) = news(world, name)
        assert Info(f"The giant: {text}") in player.heard(Info)
        assert player.view.great_carrier.place in ROAD
        shown = [frame.get(unit) for frame in player.frames]
        assert None not in shown[shown.index(next(filter(None, shown))) :]


@pytest.mark.parametrize("victim", ["shard-1", "shard-2"])
def test_it_walks_on_if_a_shard_is_killed_as_it_crosses(visited, victim):
    world = visited()
    unit = visit(world).unit
    world.when(lambda request, _: b"on_foot" in request.argument, lambda: world.kill(victim))
    run_until(world, lambda now: now.x == ROAD[-1][0])
    assert victim not in world.incarnations()
    assert [each["id"] for each in saved(world)] == [unit]


def test_far_from_everyone_it_outlasts_all_shards_and_leaves_in_time(visited):
    world = visited(road=[(x, 700) for x in range(700, 800)])
    first = visit(world)
    for name in world.incarnations():
        world.restart(name)
    run_until(world, lambda now: now.x > first.x + 2)
    assert [each["id"] for each in saved(world)] == [first.unit]
    world.pass_time(SETTINGS.stay_s)
    world.run(2 * STEP_MS)
    assert (saved(world), news(world, "B")[-1]) == ([], "It has left.")
    assert world.players["A"].view.great_carrier is None
    world.pass_time(SETTINGS.away_s)
    run_until(world, lambda now: now.unit)
    assert [each["id"] for each in saved(world)] == [visit(world).unit] != [first.unit]


def test_a_shard_that_is_killed_as_it_starts_a_visit_starts_no_second(visited):
    world = visited()
    world.pass_time(SETTINGS.stay_s)
    run_until(world, lambda now: not now.unit)
    world.when(lambda request, _: LISTING_ID.encode() in request.argument, lambda: world.kill("shard-1"))
    world.pass_time(SETTINGS.away_s)
    run_until(world, lambda now: now.x > ROAD[1][0] and now.unit)
    assert ("shard-1" in world.incarnations(), len(saved(world))) == (False, 1)


def test_it_steps_over_those_in_its_way(visited):
    world = visited("....|.... .AB.|...C")
    run_until(world, lambda now: now.x > BORDER)
    assert len(saved(world)) == 1


def test_one_that_is_lost_does_not_stop_the_visits(visited):
    world = visited()
    world.run(STEP_MS)
    world.games["shard-1"].hostiles.remove(visit(world).unit)
    world.pass_time(SETTINGS.stay_s + CARRIER_LOST_S)
    run_until(world, lambda now: not now.unit)
    assert not visit(world).has_fallen


def test_it_stands_to_fight_grows_with_the_crowd_and_pays_each_attacker_once(visited):
    world = visited(".A|.D B.|C. .E|..", road=[(BORDER - 1, 101)])
    assert world.play("s") + world.play("e", "B") == [Outcome.ATTACKED] * 2
    world.run(2 * STEP_MS)
    assert (visit(world).hp, visit(world).max_hp, len(saved(world, "escort"))) == (800, 1000, 2)
    world.play("w", "C")
    world.run(2 * STEP_MS)
    assert visit(world).max_hp == 1500
    assert 1000 < visit(world).hp <= 1050
    world.players["B"].quit()
    world.restart("shard-1")
    world.settle(10_000)
    while not visit(world).has_fallen:
        assert world.play("s") == [Outcome.ATTACKED]
    world.restart("shard-1")
    world.log_in_again("B")
    world.run(2 * STEP_MS)
    assert saved(world) == []
    assert [prizes(world, name) for name in "BCDE"] == [1, 1, 0, 0]
    assert news(world, "D")[-1].startswith("It has fallen")


def test_a_wave_comes_with_its_wounds_and_leaves_when_it_falls(visited):
    world = visited("A|B .|.", road=[(BORDER - 1, 101), (BORDER - 1, 101)])
    world.play("s")
    world.run(5 * STEP_MS)
    assert len(saved(world, "escort")) == 2
    while visit(world).hp > 500:
        world.play("s")
    world.run(STEP_MS)
    assert len(saved(world, "escort")) == 4
    while not visit(world).has_fallen:
        world.play("s")
    world.run(2 * STEP_MS)
    assert saved(world, "escort") == []


def test_it_halts_for_an_attacker(visited):
    world = visited(".A..|...B")
    run_until(world, lambda now: now.x == world.players["A"].place[0])
    assert world.play("s") == [Outcome.ATTACKED]
    world.run(4 * STEP_MS)
    assert visit(world).x == world.players["A"].place[0]


@pytest.mark.parametrize("item", ["acid", "stun"])
def test_no_powerup_takes_hold_of_it(visited, item):
    world = visited("A|B .|.", road=[(BORDER - 1, 101)])
    (thing,) = world.give("A", item)
    assert world.do("A", "deploy", thing, BORDER - 1, 101) == Outcome.TOO_STRONG
    assert [each["powerup"] for each in saved(world)] == [None]


def test_it_takes_back_the_army_that_it_walks_away_from(visited):
    world = visited(road=[(x, 101) for x in range(BORDER - 4, BORDER + 40)])
    now = visit(world)
    escort = of_enemy(world.content, "escort", 1)
    world.games["shard-1"].hostiles.spawn_near(now.x - FIGHT_RADIUS + 6, now.y, escort)
    world.run(2 * STEP_MS)
    assert len(saved(world, "escort")) == 1
    run_until(world, lambda later: later.x > now.x + 8)
    assert saved(world, "escort") == []
