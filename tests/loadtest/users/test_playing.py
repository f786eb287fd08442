"""The users without locust: they take their steps in turn, and do not stop to think."""

import random
import socket

import pytest

from clients.python_bot import ClientCore, Outcome
from clients.python_bot.streams import Address
from loadtest.users.career import Career
from loadtest.users.fighting import Fighter
from loadtest.users.islander import Islander
from loadtest.users.keyring import Keyring
from loadtest.users.player import Ledger, Player, SessionOver
from loadtest.users.roles import Explorer, Returner
from loadtest.users.trading import Trader
from tests.support.live_world import LIMIT_S
from tests.support.wait import wait_until

pytestmark = pytest.mark.slow


class Book(Ledger):
    def __init__(self):
        super().__init__(self._note)
        self.done, self.failed = [], []

    def _note(self, transport, action, ms, size, failure):
        self.failed.append((action, failure)) if failure else self.done.append((transport, action))


@pytest.fixture
def book():
    return Book()


@pytest.fixture
def hire(town, book, tmp_path):
    keyring = Keyring(tmp_path / "tokens")

    def hire(kind, scheme="tcp"):
        address = Address(scheme, "127.0.0.1", town.port + (scheme == "ws"))
        return Career(kind, address, keyring, book, LIMIT_S, random.Random(f"{tmp_path.name}{next(seeds)}"))

    seeds = iter(range(100))
    hire.keyring = keyring
    return hire


@pytest.fixture
def player(town, book, tmp_path):
    player = Player(ClientCore(name=tmp_path.name[5:25].strip("_")), Address.parse(town.url), book, LIMIT_S)
    player.log_in("sign up")
    yield player
    player.cut()


def play(book, careers, until):
    wait_until(lambda: [career.advance() for career in careers] and (book.failed or until()), LIMIT_S)
    for career in careers:
        career.retire()
    assert book.failed == []


def test_traders_buy_in_the_shop_and_sell_to_each_other(hire, book):
    play(book, [hire(Trader), hire(Trader, "ws")], lambda: book.counts["trades"])

    assert book.counts["trades"] == 1 <= book.counts["deals"]
    assert {("tcp", "confirm trade"), ("ws", "confirm trade")} <= set(book.done)


def test_fighters_leave_the_village_and_kill(hire, book):
    play(book, [hire(Fighter), hire(Fighter, "ws")], lambda: book.counts["kills"])

    assert book.counts["blows"] >= book.counts["kills"]


def test_an_islander_plays_turns_and_leaves_no_match_running(hire, book):
    play(book, [hire(Islander, "ws")], lambda: book.counts["match turns"] >= 2)

    assert ("ws", "give order") in book.done
    assert book.done[-2:] == [("ws", "resign"), ("ws", "log out")]


def test_a_returner_comes_back_in_all_three_ways(hire, book, monkeypatch):
    monkeypatch.setattr(Returner, "MISHAP_CHANCE", 1)
    ways = {("tcp", "resume"), ("tcp", "move and resume"), ("tcp", "log in")}

    play(book, [hire(Returner)], lambda: ways <= set(book.done))

    assert (book.counts["new accounts"], book.online) == (1, 0)


def test_an_account_is_reused_and_a_stale_token_is_replaced(hire, book):
    hire.keyring.write(0, "from-another-world")
    for _ in range(2):
        play(book, [hire(Explorer)], lambda: book.online)

    assert [action for _, action in book.done] == ["sign up", "log out", "log in", "log out"]
    assert +book.counts == {"stale tokens": 1, "new accounts": 1, "reused accounts": 1}


def test_a_refusal_fails_unless_it_is_listed_as_ordinary(player, book):
    player.act("cancel", player.core.cancel_trade(), [Outcome.NOT_OPEN])
    player.act("cancel", player.core.cancel_trade(), [Outcome.BUSY])

    assert book.counts == {"refused cancel: not_open": 1}
    assert book.failed == [("cancel", "refused: not_open")]


def test_a_dropped_connection_is_a_failure_though_play_goes_on(player, book):
    player._wire._socket.shutdown(socket.SHUT_RDWR)

    assert player.act("wait", player.core.wait()) == Outcome.WAITED
    assert [action for action, _ in book.failed] == ["connection"]


def test_the_servers_reason_for_ending_a_session_is_reported(town, player, book):
    rival = Player(ClientCore(token=player.core.token), Address.parse(town.url), book, LIMIT_S)
    rival.log_in("log in")

    with pytest.raises(SessionOver):
        wait_until(player.catch_up)

    rival.cut()
    assert [reason.partition(":")[0] for _, reason in book.failed] == ["replaced"]


def test_silence_is_a_failure(book):
    with socket.create_server(("127.0.0.1", 0)) as mute:
        player = Player(ClientCore(name="Ada"), Address("tcp", *mute.getsockname()), book, 0.2)
        with pytest.raises(SessionOver):
            player.log_in("sign up")

    assert book.failed == [("sign up", "no answer in 0.2 s")]


def test_an_action_that_the_end_of_a_run_interrupts_still_counts(player, book, monkeypatch):
    def stop_the_user(_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(player._wire, "receive", stop_the_user)
        with pytest.raises(KeyboardInterrupt):
            player.act("sell", player.core.sell(1, 1))

    player.finish_action()

    assert book.failed == [("sell", "refused: no_such_thing")]
