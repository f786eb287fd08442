"""A player's own list of holdings, and the reports of them. Both are in the mech's progress."""

from dataclasses import dataclass

from core_ext.greed.results import EntityInfo
from protocol.greed import Outcome, Verb, pack_place, unpack_place
from protocol.greed.notices import Estate
from shard.games.greed.content.schema.holdings import Holdings
from shard.games.greed.limits import MAX_HOLDING_REPORTS, SOCIAL_RATE
from shard.games.greed.messages import HoldingDue, HoldingNews
from shard.games.greed.rules.commands import command
from shard.games.greed.rules.holdings.holding import Holding
from shard.games.greed.rules.progress import Progress
from shard.games.greed.rules.services import Outbox, ProgressStore, Refusal
from shard.grid.zone_ids import zone_at
from shard.tick_output import TickOutput
from store.world.commits import Message


@dataclass
class Estates:
    _settings: Holdings
    _output: TickOutput
    _progress: ProgressStore
    _outbox: Outbox

    def has_room(self, mech: EntityInfo) -> bool:
        """If not, the player is told why."""
        held = len(self._progress.cached(mech.account).holdings)
        if held < self._settings.max_holdings(mech.level):
            return True
        levels = sorted(self._settings.holding_levels)[held:]
        wait = f", or reach level {levels[0]}" if levels else ""
        self._outbox.inform(mech.account, f"You can hold no more than you do. Abandon a holding{wait}.")
        return False

    def add(self, mech: EntityInfo, holding: Holding) -> None:
        progress, place = self._progress.load(mech), pack_place(holding.site.x, holding.site.y)
        progress.holdings = [each for each in progress.holdings if each[0] != place]
        progress.holdings.append((place, holding.tenure.id))
        self._save(mech, progress)

    def take_news(self, mech: EntityInfo, news: HoldingNews) -> None:
        progress = self._progress.load(mech)
        progress.holdings = [each for each in progress.holdings if each[1] != news.ended]
        if news.report is not None:
            progress.reports = [news.report, *progress.reports][:MAX_HOLDING_REPORTS]
            progress.unread_reports = min(progress.unread_reports + 1, MAX_HOLDING_REPORTS)
        if text := news.report.text if news.report else news.text:
            self._outbox.inform(mech.account, text)
        self._save(mech, progress)

    def on_attach(self, mech: EntityInfo, progress: Progress) -> None:
        if progress.holdings or progress.reports:
            self._show(mech, progress)

    @command(Verb.READ_REPORTS)
    def read_reports(self, mech: EntityInfo) -> None:
        progress = self._progress.load(mech)
        progress.unread_reports = 0
        self._save(mech, progress)

    @command(Verb.ABANDON, SOCIAL_RATE)
    def abandon(self, mech: EntityInfo, x: int, y: int) -> None:
        held = {unpack_place(place): tenure for place, tenure in self._progress.cached(mech.account).holdings}
        if (x, y) not in held:
            raise Refusal(Outcome.NOT_YOURS)
        body = HoldingDue(x=x, y=y, holder=mech.account, tenure=held[x, y], is_abandoned=True)
        self._output.changes.messages.append((zone_at(x, y), Message(0, body.encode())))

    def _save(self, mech: EntityInfo, progress: Progress) -> None:
        self._progress.save(mech, progress)
        self._show(mech, progress)

    def _show(self, mech: EntityInfo, progress: Progress) -> None:
        places = [unpack_place(place) for place, _ in progress.holdings]
        self._outbox.notify(mech.account, Estate(places, progress.reports, progress.unread_reports))
