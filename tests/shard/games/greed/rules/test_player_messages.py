"""A player message finds its player wherever they are, and applies exactly once."""

import msgpack
import pytest

from protocol.greed import Outcome
from protocol.greed.notices import Chat, Party, encode_notice
from shard.games.greed.messages import Blow, PlayerMessage, Said
from tests.support.greed.maps import Hostile
from tests.support.simulated_world import BORDER

EARNED = 11


def post(world, message):
    """From the eastern shard, to A."""
    world.games["shard-2"].outbox.post(1, message)


def is_online(world):
    return not world.redis.hexists(world.key("player:1"), "record")


@pytest.mark.parametrize("victim", [None, "shard-1", "shard-2"])
def test_player_messages_chase_a_player_who_zigzags_over_a_border(town, victim):
    world = town("A|. .|B")
    world.players["A"].press("ew" * 5)
    for number in range(25):
        # Half of them find that the player has just left.
        world.put_in_inbox(f"{number % 2},0", 1, PlayerMessage(xp=EARNED).encode())
        world.run(110)
        if victim and number % 8 == 7:
            world.restart(victim)
    world.settle(10_000)
    assert world["A"].xp == 25 * EARNED
    assert any(b"hops\x01" in request.argument for request, _ in world.requests)


@pytest.mark.parametrize("step", ["posted", "read", "applied"])
@pytest.mark.parametrize("victim", ["shard-1", "shard-2"])
def test_a_player_message_applies_once_when_a_shard_dies_at_any_step(town, victim, step):
    world = town("A|B")
    reached = []
    steps = {
        "posted": lambda request, _: b"\xa6letter" in request.argument,
        "read": lambda request, reply: request.name == "poll" and "letter" in repr(reply),
        "applied": lambda request, _: request.name == "commit" and world["A"].xp,
    }
    world.when(steps[step], lambda: (world.kill(victim), reached.append(step)))
    post(world, PlayerMessage(xp=EARNED, enemy="thug"))
    world.run_until(lambda: reached)
    world.start(victim)
    world.play(".")
    assert (world["A"].xp, world.players["A"].view.quests.finished) == (EARNED + 7, ["Hunt"])


def test_xp_and_quest_credit_wait_for_a_player_who_is_offline(town):
    world = town("A|hB", h=Hostile("boat", "feather"))
    world.play("e" * 5)
    world.players["A"].quit()
    world.run_until(lambda: not is_online(world))
    world.play("w" * 6, "B")
    post(world, PlayerMessage(notice=encode_notice(Chat("private", "player-B", "too late"))))
    world.run(300)
    for shard in ("shard-1", "shard-2"):
        world.restart(shard)
    for _ in range(2):
        player = world.log_in_again("A")
        world.settle()
        assert (world["A"].xp, player.view.quests.finished, player.heard(Chat)) == (50 + 7, ["Hunt"], [])
        player.quit()
        world.run_until(lambda: not is_online(world))


@pytest.mark.parametrize(
    ("account", "body"),
    [
        (1, msgpack.packb({"type": "letter", "xp": "much"})),
        (1, PlayerMessage(xp=-1).encode()),
        (1, PlayerMessage(lost_unit=-1).encode()),
        (1, PlayerMessage(notice=b"\xc1").encode()),
        (1, PlayerMessage(notice=encode_notice(Party(["forged"]))).encode()),
        (0, Said(x=BORDER - 1, y=100, notice=b"\xc1", number=1).encode()),
        (0, Said(x=-1, y=100, notice=encode_notice(Chat("local", "x", "x")), number=1).encode()),
        (0, Blow(x=5, y=5, victim=1, attacker=1, army=1, damage=1, effect=2**40).encode()),
    ],
)
def test_a_damaged_player_message_is_quarantined_and_harms_nobody(town, account, body):
    world = town("A|B")
    world.put_in_inbox("0,0", account, body)
    world.run(300)
    assert world.play("s") == [Outcome.MOVED]
    assert [item.data for item in world.reader.quarantined()] == [[body]]
    assert (world.players["A"].view.me.xp, world.players["A"].connections) == (0, 1)
