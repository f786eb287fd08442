import pytest

from shard.containment import Activity, Guard

SAY = "SAY by account"


@pytest.mark.parametrize(
    ("crashes", "suspended"),
    [
        ([(1, 7)], {(1, 7)}),
        ([(1, 7), (1, 8)], {(1, 7), (1, 9)}),
        ([(1, 7), (2, 7)], {(1, 7), (3, 7)}),
        ([(1, 7), (2, 8)], {(1, 7), (1, 9), (3, 7), (3, 9)}),
    ],
    ids=["one", "one player", "one text", "nothing in common"],
)
def test_a_second_crash_suspends_all_that_the_two_have_in_common(crashes, suspended):
    guard = Guard({SAY})
    guard.suspend(Activity(SAY, *each) for each in crashes)
    tried = [(1, 7), (1, 9), (3, 7), (3, 9)]
    assert {each for each in tried if guard.is_suspended(Activity(SAY, *each))} == suspended
    assert not guard.is_suspended(Activity("MOVE by account", 1, 7))


def test_what_a_game_cannot_do_without_is_never_suspended_for_everyone():
    guard = Guard()
    guard.suspend(Activity(SAY, number, number) for number in range(1, 9))
    assert not guard.is_suspended(Activity(SAY, 9, 9))
