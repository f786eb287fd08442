"""GREED: its core, terrain and rules, put together on a grid world."""

from collections.abc import Iterator

from core_ext.greed.core import GreedCore
from core_ext.greed.hostiles_api import HostilesApi
from core_ext.greed.script_api import ScriptApi
from protocol.greed import Verb
from shard.games.greed.content import Content
from shard.games.greed.content.catalog import encode_catalog
from shard.games.greed.messages import CHAT_KINDS
from shard.games.greed.rules.blows import Blows
from shard.games.greed.rules.bosses import BossVoices
from shard.games.greed.rules.carrier_news import CarrierNews
from shard.games.greed.rules.chat import Chats
from shard.games.greed.rules.clans import Clans
from shard.games.greed.rules.commands import COMMAND_KINDS, Commands
from shard.games.greed.rules.companions import CompanionUpdates
from shard.games.greed.rules.contracts import Contracts
from shard.games.greed.rules.conversations import Conversations
from shard.games.greed.rules.deaths import Deaths
from shard.games.greed.rules.dispatcher import RuleDispatcher
from shard.games.greed.rules.great_carrier import CarrierVisits
from shard.games.greed.rules.holdings.holdings import HoldingRules
from shard.games.greed.rules.inbox import GreedMessageRules
from shard.games.greed.rules.invitations import Invitations
from shard.games.greed.rules.kills import Kills
from shard.games.greed.rules.moderation import Moderation
from shard.games.greed.rules.online import OnlineList
from shard.games.greed.rules.parties import Parties
from shard.games.greed.rules.players import GreedPlayerRules
from shard.games.greed.rules.prizes import Prizes
from shard.games.greed.rules.quest_targets import QuestTargets
from shard.games.greed.rules.quests import Quests
from shard.games.greed.rules.rankings import Rankings
from shard.games.greed.rules.remembered import RememberedValues
from shard.games.greed.rules.seasons import Seasons
from shard.games.greed.rules.services import Clock, Deferred, Entities, Outbox, ProgressStore, WorkMeter
from shard.games.greed.rules.shops import Shops
from shard.games.greed.rules.social import Social
from shard.games.greed.rules.teleporters import Teleporters
from shard.games.greed.rules.terrain import GreedTerrain
from shard.games.greed.rules.things import Inspections
from shard.games.greed.rules.trades import Trades
from shard.games.greed.rules.triggers import Triggers
from shard.games.greed.rules.world_map import WorldMaps
from shard.games.greed.worldgen.generator import make_land
from shard.games.greed.worldgen.land import Land
from shard.games.greed.worldgen.world_plan import WorldPlan
from shard.grid.world import GridWorld
from shard.grid.zone_ids import index_of

# Rather than restart shard after shard for one of these, everybody plays on without it.
DISPENSABLE = {
    *(kind for verb, kind in COMMAND_KINDS.items() if verb not in (Verb.MOVE, Verb.WAIT)),
    *CHAT_KINDS,
    "army review of account",
    "companions of account",
    "death notice to account",
    "generation of chunk",
    "initial notices of account",
    "kill credit for account",
    "logout of account",
    "quest log of account",
    "quest target for account",
    "reading of the standings of",
    "respawn of account",
    "revision of chunk",
    "spawn of account",
    "timers of entity",
    "trigger bumped by account",
    "turn of unit",
    "visit to the holding of flag",
    "voice for account",
}


class Greed(GridWorld):
    def __init__(self, plan: WorldPlan, content: Content, tick_ms: int, land: Land | None = None) -> None:
        land = land or make_land(plan.terrain, plan.seed, plan.size, content)
        self.core, scratch = (GreedCore(plan.size, plan.seed, tick_ms, content) for _ in range(2))
        super().__init__(self.core, scratch, GreedTerrain(self.core, land, content), tick_ms, DISPENSABLE)
        self.catalog = encode_catalog(content, plan.size, tick_ms)
        self.content, self.land, self._tick_ms = content, land, tick_ms

        core, guard, undo, output, throttle = self.core, self.guard, self.undo, self.output, self.throttle
        self.api = api = ScriptApi(core)
        self.clock = clock = Clock()
        work = WorkMeter()
        self.entities = entities = Entities(api)
        self.progress = progress = ProgressStore(api, entities, output, work)
        self.outbox = outbox = Outbox(api, output, undo, work)
        deferred = Deferred(guard, undo, output, work)

        self._rankings = rankings = Rankings(content, undo, output, entities, outbox, deferred)
        self.quests = quests = Quests(api, content, land, entities, progress, outbox, work, rankings)
        conversations = Conversations(undo, content, land, entities, progress, outbox, quests)
        companions = CompanionUpdates(entities, outbox, deferred, clock)
        teleporters = Teleporters(self.handoff, land, progress, deferred, work, conversations, companions)
        shops = Shops(api, content, entities, outbox, clock, work, quests)
        self.hostiles = hostiles = HostilesApi(core)
        contracts = Contracts(
            api, hostiles, content, land, clock, entities, progress, outbox, quests, conversations
        )
        self._holdings = holdings = HoldingRules(
            core, api, content, content.holdings, land, guard, undo, output,
            entities, progress, outbox, deferred, clock, work, quests,
        ) if content.holdings else None  # fmt: skip
        self._seasons = seasons = Seasons(
            core, guard, undo, content, outbox, deferred, clock, self._accounts_here
        )
        remembered = RememberedValues(progress, outbox)
        maps = WorldMaps(core, output, throttle, content, land, outbox, deferred, clock, work)
        triggers = Triggers(
            api, content, land, entities, progress, outbox, quests, conversations, teleporters, shops,
            contracts, holdings.claiming if holdings else None, seasons,
        )  # fmt: skip
        trades = Trades(api, undo, entities, progress, outbox, work)
        moderation = Moderation(core, api, output, content, progress, outbox, clock)
        self._social = social = Social(
            Parties(api, undo, entities, outbox, deferred, companions),
            Clans(api, undo, entities, progress, outbox, deferred, clock, work, moderation),
            Invitations(self.handoff, content, land, progress, outbox, deferred, clock),
            OnlineList(output, content, outbox, deferred, clock),
            companions,
        )
        loader = self.streaming.loader
        self.chats = chats = Chats(
            core, api, undo, output, progress, outbox, deferred, clock, work, moderation, loader
        )
        carrier_news = CarrierNews(content, land, clock, outbox, self._accounts_here)
        self._carrier = carrier = CarrierVisits(
            core, hostiles, guard, output, content, content.carrier, land, clock, deferred,
            carrier_news, self.streaming.loader.is_open, self._accounts_here,
        ) if content.carrier else None  # fmt: skip
        prizes = Prizes(api, content, entities, progress, outbox)
        kills = Kills(core, api, guard, undo, output, outbox, quests, rankings, contracts, prizes, carrier)
        self._blows = blows = Blows(core, api, guard, undo, output, throttle, content, outbox)

        with_commands = [Inspections(api, outbox), conversations, shops, trades, chats, rankings]
        with_commands += [*social.with_commands, *(holdings.with_commands if holdings else ())]
        with_commands += [seasons, maps, remembered]
        self.commands = commands = Commands(api, guard, undo, entities, clock, with_commands)
        dispatcher = RuleDispatcher(
            core, guard, undo, throttle, self.stopwatch, entities, outbox, deferred, work,
            commands, kills, triggers, teleporters, quests,
            BossVoices(content, land, outbox), Deaths(api, content, outbox),
            QuestTargets(core, progress, clock, quests),
        )  # fmt: skip
        self._player_rules = players = GreedPlayerRules(
            core, guard, undo, throttle, self.handoff, land, entities, progress, outbox, work,
            quests, conversations, trades, social, rankings, remembered,
            content.rules.duel_s * 1000 // tick_ms, carrier_news, holdings.estates if holdings else None,
        )  # fmt: skip
        message_rules = GreedMessageRules(
            core, api, output, entities, outbox, players, kills, blows, chats, social, moderation, holdings
        )
        self.use(dispatcher.play, players, message_rules)

    def _accounts_here(self) -> Iterator[int]:
        for zone in self.streaming.loader.open_zones:
            yield from self.core.players_in(index_of(zone))

    def begin_tick(self, unix_s: int) -> None:
        self.clock.unix_s = unix_s
        self.clock.elapsed_ms += self._tick_ms
        super().begin_tick(unix_s)
        if self._carrier:
            self._carrier.begin_tick()

    def before_step(self) -> None:
        self._player_rules.respawn_wrecks()
        self._seasons.watch_clock()
        if self._holdings:
            self._holdings.visitors.run()

    def after_step(self) -> None:
        self._player_rules.collect_wrecks()
        for departure in self.core.take_remote_deployments():
            self.handoff.cross(*departure)
        self._blows.send_all()
        self._rankings.end_tick()
        self._social.end_tick()
