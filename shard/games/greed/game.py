"""GREED: its core, terrain and rules, put together on a grid world."""

from protocol.greed import Verb
from shard.games.greed.catalog import encode_catalog
from shard.games.greed.content import Content
from shard.games.greed.cores import new_core
from shard.games.greed.messages import CHAT_KINDS
from shard.games.greed.rules.context import RuleContext
from shard.games.greed.rules.dispatcher import COMMAND_KINDS, RuleDispatcher
from shard.games.greed.rules.inbox import GreedMessageRules
from shard.games.greed.rules.players import GreedPlayerRules
from shard.games.greed.terrain import GreedTerrain
from shard.games.greed.world import WorldPlan
from shard.games.greed.worldgen import Land, make_land
from shard.grid.world import GridWorld

# Rather than restart shard after shard for one of these, everybody plays on without it.
DISPENSABLE = {
    *(kind for verb, kind in COMMAND_KINDS.items() if verb not in (Verb.MOVE, Verb.WAIT)),
    *CHAT_KINDS,
    "army review of account",
    "generation of chunk",
    "greeting of account",
    "kill credit for account",
    "logout of account",
    "revival of account",
    "timers of entity",
    "trigger bumped by account",
    "turn of unit",
    "waking of account",
}


class Greed(GridWorld):
    def __init__(self, plan: WorldPlan, content: Content, tick_ms: int, land: Land | None = None) -> None:
        land = land or make_land(plan.terrain, plan.seed, plan.size, content)
        self.core, scratch = (new_core(plan.size, plan.seed, tick_ms, content) for _ in range(2))
        super().__init__(self.core, scratch, GreedTerrain(self.core, land, content), tick_ms, DISPENSABLE)
        self.catalog = encode_catalog(content, plan.size, tick_ms)
        is_ours = self.streaming.loader.is_open
        self.table = RuleContext(
            self.core,
            content,
            land,
            self.handoff,
            self.guard,
            self.undo,
            self.output,
            self.throttle,
            is_ours,
            tick_ms,
        )
        self._referee = RuleDispatcher(self.table)
        self._player_rules = GreedPlayerRules(
            self.core, self._referee, content.rules.duel_s * 1000 // tick_ms
        )
        self._message_rules = GreedMessageRules(self.core, self._referee, self.output)
        self.use(self._player_rules, self._message_rules)

    def begin_tick(self, unix_s: int) -> None:
        self.table.begin_tick(unix_s)
        super().begin_tick(unix_s)

    def before_step(self) -> None:
        self._player_rules.respawn_wrecks()

    def play(self) -> None:
        self._referee.play()

    def after_step(self) -> None:
        self._player_rules.note_wrecks()
        for shipment in self.core.take_shipments():
            self.handoff.cross(0, *shipment)
        self._message_rules.send_blows()
