"""A command that fails has changed nothing, or can be repeated safely. One that has worked says so."""

import contextlib
import itertools

import pytest

from protocol.common.cli import CommandError
from protocol.greed.notices import Info
from shard.admin import retry
from store.client.connections import BlockingConnection
from store.errors import Unavailable
from store.keys import KEY_PREFIX
from tests.support.simulated_world import ONE_SHARD

pytestmark = pytest.mark.slow

GRANT = ("grant", "player-A", "--credits", 7)
GIVEN = "player-A has been given 7 credits"


def gifts(world, before):
    world.run(6000)
    audit = world.audit()
    assert audit.problems == []
    return (audit.counts["credits"] - before) / 7


@contextlib.contextmanager
def redis_away(world, monkeypatch, after, failure=None):
    """Redis carries out `after` more requests. The answer to the last is lost, and then Redis is gone."""
    attempt, numbers, sent = BlockingConnection.attempt, itertools.count(1), []

    def fail(connection, request):
        if connection is world._connection:
            return attempt(connection, request)
        if (number := next(numbers)) <= after:
            sent.append(request.name)
            reply = attempt(connection, request)
        if number == after and failure:
            raise failure
        return reply if number < after else Unavailable("Redis is away")

    with monkeypatch.context() as patch:
        patch.setattr(BlockingConnection, "attempt", fail)
        patch.setattr(retry, "REPLY_TIMEOUT_S", 1)
        yield sent


def let_dead_commands_lapse(world):
    for key in world.redis.keys(f"{KEY_PREFIX}waiter:*"):
        assert world.redis.pttl(key) != -1
        world.redis.delete(key)


@pytest.mark.parametrize("is_online", [True, False])
def test_a_grant_that_no_shard_answers_is_withdrawn(greed, admin, is_online):
    world = greed("A", ONE_SHARD)
    if not is_online:
        world.players["A"].quit()
        world.settle()
    before = world.audit().counts["credits"]
    world.kill("shard-1")
    for _ in range(2):
        with pytest.raises(CommandError) as failure:
            admin(*GRANT)
    world.start("shard-1")
    assert gifts(world, before) == 0
    assert "nothing has changed" in str(failure.value)
    assert (world.reader.locations()[1].record is None) == is_online
    assert (admin(*GRANT), admin(*GRANT), gifts(world, before)) == (GIVEN, GIVEN, 2)


def test_a_withdrawal_holds_though_a_frozen_shard_has_read_the_action(greed, admin):
    world = greed("A", ONE_SHARD)
    before, shard = world.audit().counts["credits"], world.servers.processes["shard-1"]
    world.when(
        lambda sent, reply: sent.name == "poll" and "gift" in repr(reply), lambda: shard.freeze(25_000)
    )
    with pytest.raises(CommandError, match="nothing has changed"):
        admin(*GRANT)
    world.run(8000)
    assert gifts(world, before) == 0
    assert (admin(*GRANT), gifts(world, before)) == (GIVEN, 1)


def test_a_teleport_that_no_shard_answers_is_withdrawn(greed, admin):
    world = greed("A", ONE_SHARD)
    place = world.at("A")
    world.kill("shard-1")
    with pytest.raises(CommandError):
        admin("teleport", "player-A", 700, 700)
    world.start("shard-1")
    world.run(6000)
    assert world.at("A") == place


@pytest.mark.parametrize("failure", [None, KeyboardInterrupt, SystemExit], ids=["away", "ctrl-c", "killed"])
def test_a_grant_gives_once_wherever_its_first_run_is_cut_off(greed, admin, monkeypatch, failure):
    world = greed("A", ONE_SHARD)
    before = world.audit().counts["credits"]
    for after in itertools.count(1):
        with (
            redis_away(world, monkeypatch, after, failure) as sent,
            contextlib.suppress(CommandError, Unavailable, SystemExit),
        ):
            admin(*GRANT)
        if "close_action" in sent:
            break
        world.run(1000)
        let_dead_commands_lapse(world)
        assert admin(*GRANT).startswith(GIVEN)
        assert world.audit().counts["credits"] == before + 7 * after, sent
    assert after > 3


def test_a_key_gives_once_and_only_one_thing(greed, admin):
    world = greed("A")
    before = world.audit().counts["credits"]
    assert admin(*GRANT, "--key", "ticket 12") == GIVEN
    assert "this one gave nothing more" in admin(*GRANT, "--key", "ticket 12")
    with pytest.raises(CommandError, match="another player or gift"):
        admin("grant", "player-A", "--credits", 14, "--key", "ticket 12")
    assert gifts(world, before) == 1
    assert world.redis.ttl(*world.redis.keys(f"{KEY_PREFIX}receipt:*")) > 29 * 86_400


def test_an_announcement_whose_answer_is_lost_is_not_shown_twice(greed, admin, monkeypatch):
    world = greed("A")
    with redis_away(world, monkeypatch, 1) as sent, pytest.raises(Exception, match="Redis is away"):
        admin("announce", "Hello")
    assert sent[-1] == "broadcast"
    heard = []
    for _ in range(2):
        admin("announce", "Hello")
        heard.append(sum("Hello" in line.text for line in world.players["A"].heard(Info)))
    assert heard == [1, 2]


COMMANDS = {
    "moderate": [
        ("kick", "player-B"),
        ("ban", "player-B"),
        ("unban", "player-B"),
        ("reset-password", "player-B"),
    ],
    "mute": [("mute", "player-A"), ("unmute", "player-A")],
    "broadcast": [("announce", "Hello")],
    "post_once": [GRANT, ("teleport", "player-A", 300, 300)],
    "place_zones": [("drain", "shard-2"), ("undrain", "shard-2"), ("move-zone", 300, 300, "shard-2")],
    "start_deletions": [("delete", "player-B", "--yes")],
}


def test_no_command_fails_for_want_of_its_log_line(greed, admin, monkeypatch, caplog):
    greed("AB|.C")
    attempt = BlockingConnection.attempt
    monkeypatch.setattr(
        BlockingConnection,
        "attempt",
        lambda self, request: Unavailable("no") if request.name == "log_action" else attempt(self, request),
    )
    for command in itertools.chain(*COMMANDS.values()):
        assert admin(*command)
        assert f"may lack this {command[0]}" in caplog.text


def test_every_command_that_loses_its_answer_says_how_to_repeat_it(greed, admin, monkeypatch):
    world, attempt = greed("AB|.C"), BlockingConnection.attempt

    def lose(connection, request):
        reply = attempt(connection, request)
        return Unavailable("the answer was lost") if request.name in COMMANDS else reply

    monkeypatch.setattr(retry, "REPLY_TIMEOUT_S", 2)
    monkeypatch.setattr(BlockingConnection, "attempt", lose)
    for command in itertools.chain(*COMMANDS.values()):
        with pytest.raises(CommandError, match=r"was lost; .*run the (same )?command again") as failure:
            admin(*command)
        world.run(700)
    monkeypatch.setattr(BlockingConnection, "attempt", attempt)

    assert "--account 2" in str(failure.value)
    assert admin("delete", "player-B", "--yes", "--account", 2) == "player-B is deleted"
    world._connect("B", ["gateway-1"], name="player-B")
    assert admin("delete", "player-B", "--yes", "--account", 2) == "There is no account 2 any more"
    assert "account 4" in admin("find", "player-B")
