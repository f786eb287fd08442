"""The rules of holdings, put together, and the messages that they take."""

from core_ext.greed.core import GreedCore
from core_ext.greed.holding_api import HoldingApi
from core_ext.greed.results import EntityInfo
from core_ext.greed.script_api import ScriptApi
from protocol.greed import Outcome
from protocol.greed.notices import Info, encode_notice
from shard.containment import Guard
from shard.games.greed.content import Content
from shard.games.greed.content.schema.holdings import Holdings
from shard.games.greed.messages import HoldingDue, HoldingNews, PlayerMessage
from shard.games.greed.rules.holdings.claiming import Claiming
from shard.games.greed.rules.holdings.economy import Economy
from shard.games.greed.rules.holdings.estates import Estates
from shard.games.greed.rules.holdings.flags import Flags
from shard.games.greed.rules.holdings.management import Management
from shard.games.greed.rules.holdings.reports import Reports
from shard.games.greed.rules.holdings.salvage import Salvage
from shard.games.greed.rules.holdings.views import Views
from shard.games.greed.rules.holdings.visitors import Visitors
from shard.games.greed.rules.quests import Quests
from shard.games.greed.rules.services import Clock, Deferred, Entities, Outbox, ProgressStore, WorkMeter
from shard.games.greed.worldgen.land import Land
from shard.tick_output import TickOutput
from shard.undo import UndoLog


class HoldingRules:
    def __init__(
        self, engine: GreedCore, api: ScriptApi, content: Content, settings: Holdings, land: Land,
        guard: Guard, undo: UndoLog, output: TickOutput, entities: Entities, progress: ProgressStore,
        outbox: Outbox, deferred: Deferred, clock: Clock, work: WorkMeter, quests: Quests,
    ) -> None:  # fmt: skip
        self._core = core = HoldingApi(engine, content.rules.starter_base)
        self._outbox = outbox
        economy = Economy(api, core, entities)
        reports = Reports(core, content, land, outbox, clock)
        self._flags = flags = Flags(
            engine, api, core, content, settings, land, output, entities, clock, work, economy, reports
        )
        self._salvage = Salvage(core, outbox, flags)
        views = Views(core, outbox, clock, flags, economy)
        self.estates = estates = Estates(settings, output, progress, outbox)
        self.visitors = visitors = Visitors(core, guard, undo, outbox, deferred, clock, flags, views)
        self.claiming = Claiming(
            core, outbox, clock, quests, economy, reports, flags, views, visitors, estates
        )
        self.with_commands = estates, Management(api, core, outbox, quests, economy, reports, flags, views)

    def take_news(self, mech: EntityInfo, news: HoldingNews, parcel: bytes | None) -> None:
        if parcel:
            self._core.unpack(mech.account, parcel)
        self.estates.take_news(mech, news)

    def wake(self, due: HoldingDue, *, is_deleted: bool) -> None:
        if due.salvage:
            self._salvage.send_back(due.salvage, due.holder)
            return
        flag = self._flags.get(self._core.blocker_id(due.x, due.y))
        was_held = flag is not None and self._core.notes(flag.id)
        holding = self._flags.open(flag) if flag else None
        if was_held and holding is None:
            return
        if holding is None or holding.tenure.id != due.tenure:
            # Only damage could have ended it unreported, but the holder must not lose a place for that.
            self._outbox.post(due.holder, PlayerMessage(holding=HoldingNews(ended=due.tenure)))
        elif is_deleted or (due.is_abandoned and not holding.tenure.raid_until_s):
            self._flags.end(holding, "wild")
            return
        elif due.is_abandoned:
            refusal = Info(f"You cannot abandon it: {Outcome.UNDER_ATTACK.reason}.")
            self._outbox.post(due.holder, PlayerMessage(notice=encode_notice(refusal)))
        if holding is None:
            self._flags.drop_claim(due.x, due.y)
        else:
            # The store wakes a claim until it is saved again.
            holding.tenure.due_s = 0
            self._flags.save(holding)
