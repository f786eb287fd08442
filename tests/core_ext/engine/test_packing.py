"""Fields are narrow in memory, and inventories packed. Neither may lose a bit."""

from random import Random

import pytest

from protocol.greed import FIELDS, Kind
from tests.support.greed.core_harness import CoreHarness
from tests.support.greed.records import whole_record

NUMBERS = [field for field in FIELDS if field.table is None and field.name != "name"]
OF_THINGS = [field for field in NUMBERS if field.number < 32]
OF_TRIGGERS = [field for field in NUMBERS if field.name not in ("kind", "account")]


def some_values(random, fields):
    """Often none, so that there are long runs of zeros."""
    chosen = random.sample(fields, random.choice((0, 0, 0, 1, 3, len(fields))))
    return {each.name: random.choice((each.largest, random.randint(1, each.largest))) for each in chosen}


def some_tree(random):
    """Without ids it is a blueprint, whose cargo is shared."""
    ids = random.choice(([0], [0, 2**64 - 1]))
    return [
        {"id": random.choice(ids), "depth": min(index, 1)} | some_values(random, OF_THINGS)
        for index in range(random.choice((1, 2, 10, 300)))
    ]


@pytest.mark.parametrize("seed", range(20))
def test_any_values_in_range_are_loaded_and_saved_whole(seed):
    random, harness = Random(seed), CoreHarness(size=32)
    values = some_values(random, OF_TRIGGERS)
    trees = [some_tree(random) for _ in range(4)]
    things = [thing for tree in random.choices(trees, k=random.randrange(9)) for thing in tree]
    record = whole_record(1 << 40, things, kind=Kind.TRIGGER, **values)
    harness.load(0, record)
    harness.core.mark_unsaved(0, 1)
    assert harness.core.checkpoint(0).parts[0].endswith(record)
    loaded = harness.entities()[1 << 40]
    assert {each.name: loaded[each.name] for each in OF_TRIGGERS if loaded[each.name]} == values
    assert loaded["inventory"] == things


@pytest.mark.parametrize("field", OF_TRIGGERS, ids=lambda field: field.name)
def test_a_value_out_of_range_is_refused_and_not_cut_short(field):
    record = whole_record(1 << 40, kind=Kind.TRIGGER, **{field.name: field.largest + 1})
    with pytest.raises(ValueError, match="out of range"):
        CoreHarness(size=32).load(0, record)
