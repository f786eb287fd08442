from shard.limits import QUIET_AFTER_TICKS, QUIET_POLL_TICKS
from tests.support.simulated_world import TICK_MS

TICKS = 5 * QUIET_POLL_TICKS


def polls_of(world):
    world.requests.clear()
    world.run(TICKS * TICK_MS)
    return sum(request.name == "poll" for request, _ in world.requests)


def fall_quiet(world):
    world.run(4000 + (QUIET_AFTER_TICKS + 2) * TICK_MS)  # The last checkpoint is work too.


def test_a_lone_shard_with_nothing_to_do_polls_less_and_still_answers_in_one_tick(town):
    world = town("A..")
    fall_quiet(world)
    assert polls_of(world) == TICKS // QUIET_POLL_TICKS

    player = world.players["A"]
    x, y = player.place
    player.press("e")
    assert world.run_until(lambda: player.place == (x + 1, y)) < 1.5 * TICK_MS
    assert polls_of(world) > QUIET_AFTER_TICKS


def test_a_quiet_shard_still_takes_a_login_far_away(town):
    world = town("A")
    fall_quiet(world)
    assert world.join("B", 700, 700).place == (700, 700)


def test_shards_with_peers_poll_in_every_tick(town):
    world = town("A")
    world.start("shard-2")
    fall_quiet(world)
    assert polls_of(world) == 2 * TICKS
