import random
from collections import defaultdict
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core_ext.engine.engine import ZONE_SIDE
from shard.grid.zone_ids import neighbours_of, region_of
from shard.limits import MAX_TRANSFERS
from shard.placement import choose_owners, plan_transfers
from store.batches import batches

repeatable = settings(max_examples=100, derandomize=True, deadline=None, database=None)
ZONES = [f"{x},{y}" for x in range(4) for y in range(4)]
zone_loads = st.integers(1, 4) | st.integers(1, 400)


@st.composite
def clusters(draw):
    loads = {str(number): {} for number in range(draw(st.integers(1, 5)))}
    for zone, load in draw(st.dictionaries(st.sampled_from(ZONES), zone_loads)).items():
        loads[draw(st.sampled_from(sorted(loads)))][zone] = load
    return loads


def after(loads, moves):
    moved = {shard: dict(zones) for shard, zones in loads.items()}
    for zone, source, target in moves:
        moved[target][zone] = moved[source].pop(zone)
    return moved


def totals(loads):
    return sorted(sum(zones.values()) for zones in loads.values())


def at_rest(loads):
    for _ in range(30):
        if not (moves := plan_transfers(loads, neighbours_of)):
            return loads
        loads = after(loads, moves)
    raise AssertionError("the zones never came to rest")


@repeatable
@given(clusters(), st.sets(st.sampled_from(ZONES)))
def test_a_plan_moves_few_zones_each_once_from_its_owner_and_none_that_rests(loads, resting):
    moves = plan_transfers(loads, neighbours_of, resting)
    assert len({move.zone for move in moves} - resting) == len(moves) <= MAX_TRANSFERS
    assert all(zone in loads[source] and target in loads.keys() - {source} for zone, source, target in moves)


@repeatable
@given(clusters())
def test_every_move_makes_the_load_more_even(loads):
    for move in plan_transfers(loads, neighbours_of):
        before, loads = totals(loads), after(loads, [move])
        assert sum(total**2 for total in totals(loads)) < sum(total**2 for total in before)


@repeatable
@given(clusters())
def test_a_steady_load_comes_to_rest_with_no_shard_busier_than_the_busiest_was(loads):
    assert totals(at_rest(loads))[-1] <= totals(loads)[-1]


@repeatable
@given(clusters())
def test_a_plan_does_not_depend_on_the_order_of_the_reports(loads):
    backwards = {shard: dict(reversed(zones.items())) for shard, zones in reversed(loads.items())}
    assert plan_transfers(backwards, neighbours_of) == plan_transfers(loads, neighbours_of)


@repeatable
@given(st.lists(st.integers(90, 110), min_size=16, max_size=16))
def test_noise_on_an_even_load_moves_nothing(noisy):
    loads = {str(x): {f"{x},{y}": noisy[4 * x + y] for y in range(4)} for x in range(4)}
    assert plan_transfers(loads, neighbours_of) == []


def test_a_new_shard_gets_half_of_the_land_in_one_piece():
    loads = at_rest({"1": dict.fromkeys(ZONES, 10), "2": {}})
    assert totals(loads) == [80, 80]
    reached = [min(loads["2"])]
    for zone in reached:
        reached += [each for each in neighbours_of(zone) if each in loads["2"] and each not in reached]
    assert set(reached) == set(loads["2"])


def test_one_crowded_zone_is_not_passed_around():
    assert plan_transfers({"1": {"0,0": 500}, "2": {}}, neighbours_of) == []


@repeatable
@given(clusters(), st.dictionaries(st.sampled_from([f"4,{y}" for y in range(6)]), zone_loads))
def test_every_homeless_zone_gets_a_shard_and_all_shards_agree_on_which(loads, homeless):
    homes = choose_owners(homeless, loads, neighbours_of, {})
    assert homes.keys() == homeless.keys()
    assert set(homes.values()) <= loads.keys()
    backwards = dict(reversed(homeless.items())), dict(reversed(loads.items()))
    assert choose_owners(*backwards, neighbours_of, {}) == homes


def owner_for(zone, loads, preferred=None):
    return choose_owners({zone: 1}, loads, neighbours_of, {zone: preferred} if preferred else {}).get(zone)


def test_a_zone_joins_its_neighbours_unless_their_shard_is_much_busier():
    assert owner_for("1,0", {"1": {"3,3": 100}, "2": {"0,0": 105}}) == "2"
    assert owner_for("1,0", {"1": {"3,3": 100}, "2": {"0,0": 200}}) == "1"


def test_a_zone_goes_to_its_preferred_shard_unless_that_is_far_busier_or_another_surrounds_it():
    assert owner_for("1,1", {"1": {"3,3": 400}, "2": {"0,1": 1, "1,0": 1}}, "1") == "1"
    assert owner_for("1,1", {"1": {"3,3": 900}, "2": {"0,1": 1, "1,0": 1}}, "1") == "2"
    assert owner_for("1,1", {"1": {"3,3": 3}, "2": {"0,1": 1, "1,0": 1, "2,1": 1}}, "1") == "2"


@pytest.mark.parametrize(("side", "regions"), list(product((7, 16, 51), range(1, 8))))
def test_regions_are_rectangles_of_about_the_same_size(side, regions):
    members = defaultdict(list)
    for x, y in product(range(side), repeat=2):
        members[region_of(f"{x},{y}", side * ZONE_SIDE, regions)].append((x, y))
    assert sorted(members) == list(range(regions))
    for zones in members.values():
        width, height = (max(each) - min(each) + 1 for each in zip(*zones, strict=True))
        assert width * height == len(zones)
        assert abs(len(zones) - side**2 / regions) <= width + height


@pytest.mark.parametrize("seed", range(5))
def test_zones_that_open_in_any_order_leave_four_shards_a_quarter_each(seed):
    rng = random.Random(seed)
    zones = [f"{x},{y}" for x, y in product(range(16), repeat=2)]
    quarters = {zone: str(region_of(zone, 16 * ZONE_SIDE, 4)) for zone in zones}
    loads = {shard: {} for shard in "0123"}
    for batch in batches(rng.sample(zones, len(zones)), rng.randint(1, 100)):
        for zone, owner in choose_owners(dict.fromkeys(batch, 1), loads, neighbours_of, quarters).items():
            loads[owner][zone] = rng.randint(1, 20)
    assert {zone: shard for shard, owned in loads.items() for zone in owned} == quarters


def test_without_shards_there_are_no_homes_and_no_moves():
    assert (owner_for("0,0", {}), plan_transfers({}, neighbours_of)) == (None, [])
