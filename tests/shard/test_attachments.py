"""A rush of logins is attached over several ticks, in its order."""

from itertools import count

from shard.attachments import Attachment, Attachments
from shard.context import Timing
from shard.limits import MAX_ATTACHES_PER_TICK


class Host:
    def __init__(self, absent=()):
        self.attached, self._absent, self._accounts = [], absent, count(1)
        self.attachments = Attachments(self, lambda *_: None, Timing())

    def attach(self, account, *_):
        if account not in self._absent:
            self.attached.append(account)
        return account not in self._absent

    def ask(self, players):
        for _, account in zip(range(players), self._accounts, strict=False):
            self.attachments.request(Attachment(0, account, account, 1, False))

    def tick(self, is_recovering=False):
        before = len(self.attached)
        self.attachments.before_step(is_recovering=is_recovering)
        return len(self.attached) - before


def test_a_rush_is_spread_over_ticks_while_others_play():
    host = Host()
    for _ in range(4):
        host.ask(MAX_ATTACHES_PER_TICK)
        host.tick()
    host.ask(2 * MAX_ATTACHES_PER_TICK + 1)
    assert [host.tick() for _ in range(4)] == [MAX_ATTACHES_PER_TICK, MAX_ATTACHES_PER_TICK, 1, 0]
    assert host.attached == sorted(host.attached)


def test_all_attach_at_once_when_nobody_plays():
    host = Host()
    host.ask(5000)
    assert host.tick() == 5000


def test_those_who_have_not_arrived_hold_nobody_up():
    host = Host(absent=range(2001, 3001))
    host.ask(2000)
    host.tick()
    host.ask(1001)
    assert host.tick() == 1


def test_a_recovery_that_most_wait_for_is_finished_first_and_one_that_most_do_not_holds_up_nobody():
    host = Host()
    host.ask(1)
    assert host.tick(is_recovering=True) == 1
    host.ask(1000)
    assert [host.tick(is_recovering=True), host.tick()] == [0, 999]
    host.ask(500)
    assert host.tick(is_recovering=True) == MAX_ATTACHES_PER_TICK
