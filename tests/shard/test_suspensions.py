"""How far a crash's suspension reaches, and that the core keeps to it."""

from protocol.greed import Outcome
from shard.containment import Activity, Guard, culprits_in
from store import crashes
from tests.support.maps import Hostile

SAY, MOVE = "SAY by account", "MOVE by account"
MOVED, FAILED = Outcome.MOVED, Outcome.FAILED


def suspended_after(kind, *crashed):
    """Of the subjects 1 to 4, each with the details 10 to 40."""
    guard = Guard(dispensable=[SAY])
    guard.suspend(Activity(kind, *each) for each in crashed)
    candidates = [(subject, detail) for subject in range(1, 5) for detail in (10, 20, 30, 40)]
    assert not any(guard.is_suspended(Activity("BUY by account", *each)) for each in candidates)
    return {each for each in candidates if guard.is_suspended(Activity(kind, *each))}


def test_a_second_crash_widens_a_suspension_to_what_the_two_have_in_common():
    assert suspended_after(SAY, (1, 10), (1, 10)) == {(1, 10)}
    assert suspended_after(SAY, (1, 10), (1, 20)) == {(1, 10), (1, 20), (1, 30), (1, 40)}
    assert suspended_after(SAY, (1, 10), (2, 10)) == {(1, 10), (2, 10), (3, 10), (4, 10)}
    assert suspended_after(SAY, (1, 10), (2, 20)) == {(1, 10), (2, 20)}


def test_only_what_a_game_can_do_without_is_ever_suspended_for_everyone():
    crashed = (1, 10), (2, 20), (3, 30), (8, 80), (9, 90)
    assert suspended_after(SAY, *crashed[:4]) == set(crashed[:3])
    assert len(suspended_after(SAY, *crashed)) == 16
    assert suspended_after(MOVE, *crashed) == set(crashed[:3])


def test_records_of_other_code_and_damaged_ones_suspend_nothing():
    stored = [
        b"new a\t1\t2",
        b"old b\t1\t2",
        b"new \xff\t1\t2",
        b"new c\t1",
        b"new d\t1\t-1",
        b"new \t0\t0",
        b"",
    ]
    assert culprits_in(stored, "new") == {Activity("a", 1, 2)}


def record(world, *culprits):
    now_s = world.servers.processes["shard-1"].unix_s()
    for culprit in culprits:
        world.call(crashes.record("greed", f" {culprit}", now_s))
    world.run(600)


def test_a_suspended_move_takes_no_turn_and_lapses_by_itself(town):
    world = town("A.. B..")
    record(world, f"{MOVE}\t1\t0")
    assert (world.play("ee"), world.play("."), world.play("e", "B")) == (
        [FAILED] * 2,
        [Outcome.WAITED],
        [MOVED],
    )
    world.pass_time(crashes.SUSPENSION_S)
    assert world.play("e") == [MOVED]


def test_a_suspended_unit_stands_still_until_the_crashes_are_forgotten(town):
    world = town("g...A...h", g=Hostile("walker", "feather"), h=Hostile("walker", "feather"))
    start = world.at("g"), world.at("h")
    record(world, f"turn of unit\t{world.ids['g']}\t0")
    world.play(".")
    assert (world.at("g") == start[0], world.at("h") == start[1]) == (True, False)
    world.call(crashes.forget("greed"))
    world.run(600)
    world.play(".")
    assert world.at("g") != start[0]
