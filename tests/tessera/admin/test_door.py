"""The door, its countdown and the message of the day, in a simulated world with two gateways."""

import json
from types import SimpleNamespace

import pytest

from clients.python_bot.notices import Info
from loadtest.verify.simulation.timeline import Process
from protocol.common.cli import CommandError
from store.accounts import deletion, door, logins
from store.keys import KEY_PREFIX
from tessera.admin.deletions import POLICIES
from tests.gateway.conftest import login_world  # noqa: F401
from tests.support.simulated_world import GATEWAYS

pytestmark = pytest.mark.slow


@pytest.fixture
def world(login_world, admin, monkeypatch):  # noqa: F811
    world = admin.world = login_world(logins_per_address_minute=3)
    clock = SimpleNamespace(time=Process(world.timeline, "operator").unix_s)
    for module in ("tessera.admin.door", "tessera.cli.door"):
        monkeypatch.setattr(f"{module}.time", clock)
    return world


def told(player):
    return [each.text for each in player.heard(Info) if "clos" in each.text]


def is_offline(world, account):
    return world.redis.hexists(f"{KEY_PREFIX}game:greed:player:{account}", "offline")


def test_a_countdown_reminds_everyone_and_then_logs_out_those_who_may_not_pass(world, admin):
    ada, bob = world.enter(name="Ada"), world.enter(gateway=GATEWAYS[1], name="Bob")
    admin("door", "allow", "ada")
    assert world.is_playing(bob)
    assert admin("door", "close", "--in", "45s", "--message", "Patch 2").startswith(
        "The door closes in 45 sec"
    )
    world.run(5000)
    late = world.enter(name="Cyd")
    assert late.client.closes_at == pytest.approx(bob.client.closes_at, abs=1.5)
    world.run(35_000)
    assert world.is_playing(late)
    world.run(3000)

    for player in (bob, late):
        ended = world.ending(player)
        assert (ended.code, str(ended), player.connections) == (
            "door_closed",
            "this world is closed: Patch 2",
            1,
        )
        first, *reminders = (int(text.split()[4]) for text in told(player))
        assert first > 35
        assert reminders == pytest.approx([30, 10], abs=1)
    assert is_offline(world, 2) and is_offline(world, 3)
    world.run(1500)
    assert told(ada)[0].endswith("seconds: Patch 2")
    assert told(ada)[3:] == ["The world is closed now, but you may stay."]
    assert world.is_playing(ada)

    admin("door", "open")
    back = world.enter(token=bob.client.token)
    assert (back.place, back.client.last_confirmed) == (bob.place, 1)
    logged = [each["verb"] for each in json.loads(admin("log", "--json"))["actions"]]
    assert logged == ["door allow", "door close", "door open"]


def test_a_countdown_outlives_its_gateway_and_can_be_called_off(world, admin):
    ada = world.enter(name="Ada")
    admin("door", "close", "--in", "20s")
    world.restart(GATEWAYS[0])
    world.run_until(lambda: ada.connections > 1 and ada.client.attached)
    assert ada.client.closes_at is not None
    assert admin("door", "open") == "The countdown is called off. The door is open."
    world.run(25_000)
    assert "called off" in told(ada)[-1]
    assert ada.client.closes_at is None
    assert world.is_playing(ada)


def test_a_closed_door_refuses_every_way_in_alike_and_stores_nothing(world, admin):
    ada = world.member("Ada")
    ada.process.kill()
    admin("door", "close")
    admin("door", "close", "--in", "1h")
    ways = (
        {"token": ada.client.token},
        {"token": "of a world that is being put back"},
        {"name": "Ada"},
        {"name": "Ada", "password": "correct horse"},
        {"name": "Newcomer"},
    )
    assert {world.refusal("203.0.113.9", **way).code for way in ways} == {"door_closed"}
    assert world.redis.hvals(f"{KEY_PREFIX}names") == [b"1"]
    # Their tries have not used up the address's logins.
    admin("door", "allow", "Ada")
    world.enter("203.0.113.9", token=ada.client.token)


def test_one_who_was_cut_off_cannot_resume(world, admin):
    ada = world.enter(name="Ada")
    world.call(door.close(0))
    world.restart(GATEWAYS[0])
    assert (world.ending(ada).code, ada.connections > 1) == ("door_closed", True)


def test_one_who_slips_in_between_two_looks_of_a_gateway_is_logged_out(world, admin):
    admin("door", "close")
    world.run(1000)
    for number in range(3):
        world.call(door.reopen())
        player = world.enter(name=f"Quick {'ABC'[number]}")
        world.call(door.close(0))
        assert world.ending(player).code == "door_closed"


def test_an_invited_player_gets_in_by_password_and_nobody_by_the_name(world, admin):
    admin("door", "close")
    made = json.loads(admin("door", "invite", "Tester", "--json"))
    assert world.refusal(name="Tester").code == "door_closed"
    assert world.refusal(name="Tester", password="a lucky guess").code == "wrong_password"
    tester = world.enter(name="Tester", password=made["password"])
    assert world.is_playing(tester)
    assert made["password"] not in admin("log")
    with pytest.raises(CommandError, match="is taken"):
        admin("door", "invite", "TESTER")
    assert json.loads(admin("door", "status", "--json")) == {
        "closed": True,
        "closes_in_s": None,
        "message": "",
        "passes": [{"account": made["account"], "name": "Tester"}],
    }
    admin("door", "disallow", "Tester")
    assert world.ending(tester).code == "door_closed"


def test_an_invitation_whose_reply_was_lost_makes_one_account(world):
    assert [world.call(door.invite("Tester", "hash")) for _ in range(2)] == [1, 1]


def test_a_pass_goes_with_its_account_and_not_with_the_name(world, admin):
    admin("door", "invite", "Ada")
    world.call(deletion.start([1], POLICIES))
    world.call(deletion.finish(POLICIES))
    assert not world.redis.exists(f"{KEY_PREFIX}passes")
    stranger = world.enter(name="Ada")
    # Nor is the index believed.
    world.redis.sadd(f"{KEY_PREFIX}passes", world.call(logins.find("Ada")))
    admin("door", "close")
    assert world.ending(stranger).code == "door_closed"
    assert "Nobody may pass" in admin("door", "status")


def test_the_message_of_the_day_comes_with_a_login_and_not_with_a_resume(world, admin):
    ada = world.enter(name="Ada")
    admin("motd", " Welcome! ")
    assert world.enter(name="Bob").client.motd == "Welcome!"
    world.restart(GATEWAYS[0])
    world.run_until(lambda: ada.connections > 1 and ada.client.attached)
    assert ada.client.motd == ""
    admin("door", "close")
    admin("door", "open")
    assert admin("motd") == "The message of the day is: Welcome!"
    assert admin("motd", "--clear", "--json") == '{"motd": ""}'


def test_a_match_is_not_played_out_behind_a_closed_door(islands, admin):
    players = islands.match("Ada", "Bo", turn_s=10)
    admin("motd", "Welcome")
    assert islands.join("Cy").core.motd == "Welcome"
    admin("door", "close")
    islands.run(45_000)
    assert {player.core.ended.code for player in players} == {"door_closed"}
    assert islands.stored().world.turn == 1
    admin("door", "open")
    assert islands.stored().world.turn == 2


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (("door", "close", "--message", "a\x1b[2J"), "control character"),
        (("door", "close", "--in", "soon"), "none to close at once"),
        (("motd", "x" * 501), "may have 500"),
        (("door", "invite", "!"), "cannot be a name"),
        (("door", "allow", "Ada", "Nobody"), "Nobody"),
    ],
)
def test_a_mistake_changes_nothing(world, admin, words, complaint):
    world.enter(name="Ada")
    with pytest.raises(CommandError, match=complaint):
        admin(*words)
    assert world.call(door.read_door()) == door.Door()
    assert world.call(door.read_passes(0)) == (0, {})


@pytest.mark.parametrize("is_closed", [False, True])
def test_a_damaged_record_neither_opens_nor_closes_the_door(world, admin, is_closed):
    admin("motd", "Hello")
    admin("door", "close" if is_closed else "open")
    world.redis.hset(f"{KEY_PREFIX}door", "motd", b"\xff")
    assert world.call(door.read_door()).is_closed(0) == is_closed
    assert world.redis.exists(f"{KEY_PREFIX}quarantine:door:1")
