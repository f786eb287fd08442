import pytest

from store.accounts.maps import AddToMap, ZoneMap, read_map
from store.limits import MAX_MAP_ZONES
from tests.support.claim_world import ClaimWorld
from tests.support.scripted_store import GAME


@pytest.fixture
def world(redis_server):
    return ClaimWorld(redis_server)


def test_a_square_is_kept_once_and_landmarks_are_the_latest(world):
    world.write(AddToMap(1, "z", ZoneMap(b"\0aa1bb", b"old")), AddToMap(1, "z", ZoneMap(b"1xx2cc")))
    assert world.call(read_map(GAME, 1)) == {"z": ZoneMap(b"\0aa1bb2cc", b"old")}
    world.write(AddToMap(1, "z", ZoneMap(b"\0xx", b"new")))
    assert world.call(read_map(GAME, 1)) == {"z": ZoneMap(b"\0aa1bb2cc", b"new")}
    world.redis.hset(*world.redis.keys("*landmarks*"), "z", "damaged")
    assert world.call(read_map(GAME, 1)) == {"z": ZoneMap(b"\0aa1bb2cc")}
    world.delete(1)
    assert world.redis.keys("*map*") + world.redis.keys("*landmarks*") == []


def test_a_full_map_forgets_the_zone_that_it_has_least_of(world):
    zones = [*map(str, range(MAX_MAP_ZONES))]
    world.write(*(AddToMap(1, zone, ZoneMap(b"1aa" if zone == "7" else b"1aa2bb", b"!")) for zone in zones))
    world.write(AddToMap(1, "new", ZoneMap(b"1aa", b"!")))
    assert world.call(read_map(GAME, 1)).keys() == {*zones, "new"} - {"7"}
    assert world.redis.hlen(*world.redis.keys("*landmarks*")) == MAX_MAP_ZONES
