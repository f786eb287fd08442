"""The real commands, run in this process against a simulated world, whose time passes while they wait."""

from types import SimpleNamespace

import pytest

from loadtest.verify.simulation.database import SimulatedTransport
from loadtest.verify.simulation.timeline import Process
from shard.admin import retry
from shard.games.greed.startup import GreedContentProvider
from shard.plugins.registry import installed_games
from shard.sweeper import Sweeper
from store.accounts.deletion import Expiry
from store.client.client import StoreClient
from tessera.admin import chat
from tessera.cli import build_app
from tests.support.simulated_isles import SimulatedIsles
from tests.support.simulated_world import PLAN


class Operator:
    def __init__(self, url, capsys):
        self.world = None
        self._url = url
        self._capsys = capsys

    def __call__(self, *arguments):
        """Returns what the command printed."""
        self._capsys.readouterr()
        build_app()(["admin", *map(str, arguments), "--redis", self._url], standalone_mode=False)
        self.world.run(700)
        return self._capsys.readouterr().out.strip()

    def start_sweeper(
        self, guest_days=0, match_days=0, played_guest_days=0, shard_id="sweeper", games=("greed", "isles")
    ):
        process = Process(self.world.timeline, "sweeper")
        store = StoreClient(SimulatedTransport(self.world.servers.database, process), process)
        content = getattr(self.world, "content", None)
        own = {"greed": GreedContentProvider(PLAN, 1, None, content).has_progress} if content else {}
        expiry = Expiry(guest_days, match_days, played_guest_days)
        Sweeper(process, store, shard_id, expiry, [installed_games()[game] for game in games], own)
        return process


@pytest.fixture
def admin(shared_redis, capsys, monkeypatch):
    operator = Operator(shared_redis.url, capsys)
    monkeypatch.setattr(retry, "pause", lambda: operator.world.run(1000 * retry.POLL_S))
    clock = SimpleNamespace(time=lambda: Process(operator.world.timeline, "operator").unix_s())
    monkeypatch.setattr(chat, "time", clock)
    return operator


@pytest.fixture
def greed(town, admin):
    def make(*arguments, **options):
        admin.world = town(*arguments, **options)
        return admin.world

    return make


@pytest.fixture
def islands(shared_redis, admin):
    admin.world = SimulatedIsles(shared_redis)
    return admin.world
