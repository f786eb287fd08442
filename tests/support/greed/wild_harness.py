"""The whole of GREED in a `MemoryShard`, on generated land."""

from types import SimpleNamespace

from shard.games.greed.game import Greed
from tests.support.greed.game_harness import GameHarness

START_S = 2_000_000_000
SWEEP_TICKS = 16


class WildHarness(GameHarness):
    def __init__(self, plan, content, zones=()):
        self.plan, self.content = plan, content
        super().__init__()
        self.land = self.game.land
        self.zones.update(zones)
        self.unix_s = START_S

    def _new_game(self):
        return Greed(self.plan, self.content, 100)

    def reload(self, content):
        """As a shard does it, by recovering its zones."""
        self.content = content
        self.restart()
        self.land = self.game.land

    def pass_time(self, seconds):
        self.unix_s += seconds
        self.tick(SWEEP_TICKS + 1)

    def all_of(self, **fields):
        found = (each for each in self.entities().values() if fields.items() <= each.items())
        return [SimpleNamespace(**each) for each in found]

    def destroy(self, unit):
        blow = dict.fromkeys(("effect", "attacker", "army", "account", "order", "goal", "x", "y"), 0)
        assert self.game.core.apply_blow(blow | {"victim": unit.id, "damage": 10**6, "item": None}).has_landed
