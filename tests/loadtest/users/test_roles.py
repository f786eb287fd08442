"""The users without locust: they take their steps in turn, and do not stop to think."""

import contextlib
import random
import socket

import pytest

from clients.python_bot import ClientCore, EventKind, GameEvent, Outcome
from clients.python_bot.navigation import occupied
from loadtest.playtest import season_start
from loadtest.users.fighter import Fighter
from loadtest.users.islander import Islander
from loadtest.users.lifecycle import Lifecycle
from loadtest.users.raider import Raider, SwarmOnly
from loadtest.users.roles import Explorer, GreedRole, Returner
from loadtest.users.session import Recorder, SessionOver, TimedSession
from loadtest.users.stalls import StallTimer
from loadtest.users.token_file import TokenFile
from loadtest.users.trader import Trader
from protocol.common.streams import Address
from protocol.greed import NAME
from protocol.greed.notices import MapHolding, WorldMap
from shard.games.greed.content import load_content
from shard.games.greed.worldgen.generator import make_land
from shard.games.greed.worldgen.world_plan import read_plan
from shard.grid.messages import Teleport
from store.accounts.mailboxes import post_to_player
from store.client.connections import BlockingConnection
from store.local.server import LocalRedis
from tests.support.live_world import LIMIT_S
from tests.support.wait import wait_until

pytestmark = pytest.mark.slow


class ListRecorder(Recorder):
    def __init__(self):
        super().__init__(self._note, lambda stall, *_: self.stalls.append(stall))
        self.done, self.failed, self.stalls = [], [], []

    def _note(self, transport, action, ms, size, failure):
        self.failed.append((action, failure)) if failure else self.done.append((transport, action))


@pytest.fixture
def recorder():
    return ListRecorder()


@pytest.fixture
def new_user(town, recorder, tmp_path):
    tokens = TokenFile(tmp_path / "tokens")

    def new_user(kind, scheme="tcp"):
        address = Address(scheme, "127.0.0.1", town.port + (scheme == "ws"))
        return Lifecycle(
            kind, address, tokens, recorder, LIMIT_S, random.Random(f"{tmp_path.name}{next(seeds)}")
        )

    seeds = iter(range(100))
    new_user.tokens = tokens
    return new_user


def new_session(core, address, recorder, timeout_s=LIMIT_S):
    return TimedSession(core, address, recorder, StallTimer(recorder.record_stall), timeout_s)


@pytest.fixture
def session(town, recorder, tmp_path):
    session = new_session(ClientCore(name=tmp_path.name[5:25].strip("_")), Address.parse(town.url), recorder)
    session.log_in("sign up")
    yield session
    session.cut()


def play(recorder, users, until):
    wait_until(lambda: [user.advance() for user in users] and (recorder.failed or until()), LIMIT_S)
    for user in users:
        user.stop()
    assert recorder.failed == []


def test_traders_buy_in_the_shop_and_sell_to_each_other(new_user, recorder):
    play(recorder, [new_user(Trader), new_user(Trader, "ws")], lambda: recorder.counts["trades"])

    assert recorder.counts["trades"] == 1 <= recorder.counts["deals"]
    assert {("tcp", "confirm trade"), ("ws", "confirm trade")} <= set(recorder.done)


def test_fighters_leave_the_village_and_kill(new_user, recorder):
    play(recorder, [new_user(Fighter), new_user(Fighter, "ws")], lambda: recorder.counts["kills"])

    assert recorder.counts["blows"] >= recorder.counts["kills"]


def test_one_raider_claims_and_garrisons_a_site_and_another_takes_it(town, new_user, recorder):
    content, users = load_content(), [new_user(Raider), new_user(Raider, "ws")]
    with contextlib.closing(BlockingConnection(LocalRedis(town.data).url)) as connection:
        plan = read_plan(connection)
        land = make_land(plan.terrain, plan.seed, plan.size, content)
        site = land.holding_sites(*land.start_for(1))[0]
        for claims, (user, level) in enumerate(zip(users, (15, 25), strict=True), 1):
            user.advance()
            role, arrival = user.role, Teleport(x=site.x, y=site.y + 3, receipt="test")
            for body in (*season_start.gifts(content, level, random.Random(1)), arrival):
                connection.call(post_to_player(NAME, role.core.name, body.encode()))
            wait_until(lambda r=role: r.session.catch_up() or site[2:4] in occupied(r.view))

            stationed = recorder.counts["units stationed"]
            play(recorder, [user], lambda least=stationed: recorder.counts["units stationed"] > least)

            assert (recorder.counts["claims"], recorder.counts["raids"]) == (claims, claims - 1)


@pytest.mark.parametrize(("owner", "is_allowed"), [(None, True), ("swarm-raider-abc", True), ("Ann", False)])
def test_a_raider_leaves_real_players_alone(owner, is_allowed):
    site = MapHolding("Old keep", (5, 5), 5, owner)

    assert SwarmOnly().allows(site, WorldMap(0, 16, [], [], [site])) == is_allowed


def test_an_islander_plays_turns_and_leaves_no_match_running(new_user, recorder):
    play(recorder, [new_user(Islander, "ws")], lambda: recorder.counts["match turns"] >= 2)

    assert ("ws", "give order") in recorder.done
    assert recorder.counts["matches"] == 1
    assert recorder.done[-2:] == [("ws", "resign"), ("ws", "log out")]


def test_a_returner_comes_back_in_all_three_ways(new_user, recorder, monkeypatch):
    monkeypatch.setattr(Returner, "DISCONNECT_CHANCE", 1)
    ways = {("tcp", "resume"), ("tcp", "move and resume"), ("tcp", "log in")}

    play(recorder, [new_user(Returner)], lambda: ways <= set(recorder.done))

    assert (recorder.counts["new accounts"], recorder.online) == (1, 0)


def test_an_account_is_reused_and_a_stale_token_is_replaced(new_user, recorder):
    new_user.tokens.write(0, "from-another-world")
    for _ in range(2):
        play(recorder, [new_user(Explorer)], lambda: recorder.online)

    assert [action for _, action in recorder.done] == ["sign up", "log out", "log in", "log out"]
    assert +recorder.counts == {"stale tokens": 1, "new accounts": 1, "reused accounts": 1}


def test_a_refusal_fails_unless_it_is_listed_as_ordinary(session, recorder):
    session.act("cancel", session.core.cancel_trade(), [Outcome.NOT_OPEN])
    session.act("cancel", session.core.cancel_trade(), [Outcome.BUSY])

    assert recorder.counts == {"refused cancel: not_open": 1}
    assert recorder.failed == [("cancel", "refused: not_open")]


def test_a_dropped_connection_is_a_failure_though_play_goes_on(session, recorder):
    session._connection._socket.shutdown(socket.SHUT_RDWR)

    assert session.act("wait", session.core.wait()) == Outcome.WAITED
    assert [action for action, _ in recorder.failed] == ["connection"]


def test_the_servers_reason_for_ending_a_session_is_reported(town, session, recorder):
    rival = new_session(ClientCore(token=session.core.token), Address.parse(town.url), recorder)
    rival.log_in("log in")

    with pytest.raises(SessionOver):
        wait_until(session.catch_up)

    rival.cut()
    assert [reason.partition(":")[0] for _, reason in recorder.failed] == ["replaced"]


def test_silence_is_a_failure(recorder):
    with socket.create_server(("127.0.0.1", 0)) as mute:
        session = new_session(ClientCore(name="Ada"), Address("tcp", *mute.getsockname()), recorder, 0.2)
        with pytest.raises(SessionOver):
            session.log_in("sign up")

    assert recorder.failed == [("sign up", "no answer in 0.2 s")]


def test_a_stall_lasts_through_failed_logins(recorder, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as mute:
        address, tokens = Address("tcp", *mute.getsockname()), TokenFile(tmp_path / "tokens")
        user = Lifecycle(Explorer, address, tokens, recorder, 0.1, random.Random(1))
        for _ in range(3):
            user.advance()
        user.stop()

    (stall,) = recorder.stalls
    assert (stall.longest_action, len(recorder.failed)) == ("sign up", 3)
    assert stall.longest_ms >= 300


def test_events_are_counted_once_and_left_for_a_testers_tasks(session, recorder):
    role, events = GreedRole(session, random.Random(1)), session.core.events
    events.clear()
    for _ in range(3):
        events.extend(GameEvent(EventKind.HIT, role.view.me, None, 1) for _ in range(2))
        role.count_events()
        role.count_events()
        events.popleft()

    assert (recorder.counts["blows"], len(events)) == (6, 3)


def test_commands_that_are_sent_together_each_get_their_outcome(session):
    first, second = session.core.wait(), session.core.ask_leaderboard()

    assert [session.act("second", second), session.act("first", first)] == [Outcome.DONE, Outcome.WAITED]


def test_an_action_that_the_end_of_a_run_interrupts_still_counts(session, recorder, monkeypatch):
    def stop_the_user(_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(session._connection, "receive", stop_the_user)
        with pytest.raises(KeyboardInterrupt):
            session.act("sell", session.core.sell(1, 1))

    session.finish_action()

    assert recorder.failed == [("sell", "refused: no_such_thing")]
