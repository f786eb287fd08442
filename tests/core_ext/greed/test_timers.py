"""The core visits only the chunks that may have a timer running. These hold that against all the land."""

from collections import Counter
from itertools import accumulate, islice

from protocol.greed import Kind, unpack_place
from protocol.limits import VIEW_RADIUS
from tests.support.greed.items import Carrier, ItemHarness, item, pile
from tests.support.greed.random_battle import RandomBattle

LONGER_THAN_ANY_TIMER_S = 10


def is_watched(cache, entities):
    x, y = unpack_place(cache["post"])
    clearer = next((each for each in entities if each["id"] == cache.get("target")), None)
    return clearer is not None and any(
        max(abs(each["x"] - x), abs(each["y"] - y)) <= VIEW_RADIUS
        for each in entities
        if each is clearer or (each["kind"] == Kind.MECH and each["party"] == clearer["party"] != 0)
    )


def running_timers(entities):
    """Found the plain way, by looking at everything."""
    posts = {each["post"] for each in entities if each["kind"] == Kind.LOOT}
    timers = Counter()
    for each in entities:
        timers["claim"] += each["kind"] == Kind.LOOT and bool(each["owner"])
        timers["shield"] += each["kind"] == Kind.MECH and bool(each["shield_until"])
        timers["duel"] += each["kind"] == Kind.MECH and bool(each["rival"])
        if each["kind"] == Kind.NEST:
            caches = (thing for thing in each["inventory"] if thing["kind"] == Kind.LOOT)
            for cache in (cache for cache in caches if cache["post"] not in posts):
                timers["watched cache" if is_watched(cache, entities) else "cache"] += 1
    return +timers


def fight_and_rest(seed):
    """Returns the timers that the fights started."""
    battle = RandomBattle(seed, spread=8)
    harness, ticks, started = battle.harness, battle.run(1000), Counter()
    list(islice(ticks, 20))
    for _ in range(12):
        list(islice(ticks, 12))
        started += running_timers(harness.entities().values())
        for name in harness.players.keys() - battle.away.keys():
            harness.detach(name)
        # Last stands end, then spawners notice what has gone, then they replace it.
        for _ in range(4):
            harness.pass_time(LONGER_THAN_ANY_TIMER_S)
        assert running_timers(harness.entities().values()).keys() <= {"watched cache"}
        for name in harness.players.keys() - battle.away.keys():
            harness.attach(name)
    return started


def test_timers_that_start_on_quiet_land_all_run_out():
    # Fights are tried until each kind has started, as any change of the rules shifts which seeds do that.
    started = accumulate(map(fight_and_rest, range(5, 25)))
    assert any(each.keys() >= {"claim", "shield", "duel", "cache"} for each in started)


def test_a_duel_ends_though_nothing_enters_or_leaves_its_chunk():
    mech = Carrier(turret="feather", on="wilds")
    harness = ItemHarness("AB", A=mech, B=mech)
    harness.pass_time(0)
    harness.play("e")
    assert harness["A"].rival
    harness.pass_time(harness.content.rules.duel_s)
    assert not harness["A"].rival


def test_a_cache_comes_back_though_nothing_enters_its_chunk():
    harness = ItemHarness("Ap.", p=pile(item(), credits=5, rebuild_s=100))
    harness.pass_time(0)
    harness.play("ee")
    harness.pass_time(0)
    assert not harness.loot()
    harness.teleport("A", 20, 0)
    harness.pass_time(0)
    harness.pass_time(100)
    assert harness.loot() == {(1, 0): 5}
