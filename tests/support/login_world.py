"""A simulated world for logging in to, with the hashing of passwords in the test's hands."""

from collections import deque
from dataclasses import replace
from itertools import count

from gateway.auth.login_limits import UNLIMITED
from loadtest.verify.simulation.timeline import Process
from tests.support.simulated_player import SimulatedPlayer
from tests.support.simulated_world import GATEWAYS, ONE_SHARD, SimulatedWorld

PASSWORD = "correct horse"


class LoginWorld(SimulatedWorld):
    def __init__(self, redis_server, **limits):
        super().__init__(redis_server, owners=ONE_SHARD)
        self._starts += [(100 + 30 * number, 100) for number in range(4)]
        self._numbers = count()
        self.holds_hashes = False
        self.held_hashes = deque()
        self.hashes_run = 0
        self.servers.limits = replace(UNLIMITED, **limits)
        self.servers.offload = self._offload
        for name in GATEWAYS:
            self.restart(name)

    def dial(self, address=None, gateway=GATEWAYS[0], **login):
        process = Process(self.timeline, f"client-{next(self._numbers)}")
        if address:
            self.servers.addresses[process.name] = address
        return SimulatedPlayer(process, self.network, [gateway], **login)

    def enter(self, address=None, gateway=GATEWAYS[0], **login):
        player = self.dial(address, gateway, **login)
        self.run_until(lambda: player.client.attached or player.client.last_error)
        assert player.client.last_error is None
        return player

    def refusal(self, address=None, gateway=GATEWAYS[0], **login):
        player = self.dial(address, gateway, **login)
        self.run_until(lambda: player.client.attached or player.client.last_error)
        player.process.kill()
        assert not player.client.attached
        return player.client.last_error

    def member(self, name):
        """A player whose account has the PASSWORD."""
        player = self.enter(name=name)
        assert self.change(player, "set_password", PASSWORD).code == "done"
        return player

    def change(self, player, action, *arguments):
        change = getattr(player.client, action)(*arguments)
        player.send()
        self.run_until(lambda: change.answer)
        return change.answer

    def ending(self, player):
        self.run_until(lambda: player.client.ended)
        return player.client.ended

    def is_playing(self, player):
        (turn,) = player.press(".")
        self.run_until(lambda: turn.outcome is not None or player.client.ended)
        return turn.outcome is not None

    def end_windows(self):
        """As Redis does when a limit's time is up."""
        for key in self.redis.scan_iter("*:limit:*"):
            assert 0 < self.redis.ttl(key) <= 3600
            self.redis.delete(key)

    def release_hashes(self):
        self.holds_hashes = False
        while self.held_hashes:
            self._offload(*self.held_hashes.popleft())

    def _offload(self, work, then):
        if self.holds_hashes:
            self.held_hashes.append((work, then))
        else:
            self.hashes_run += 1
            self.timeline.at(self.timeline.now_ms + 1, lambda: then(work()))
