"""Contracts: taken at a village's board, and paid in the field. Each player can take each offer once."""

from dataclasses import dataclass
from functools import partial

from core_ext.greed.hostiles_api import HostilesApi
from core_ext.greed.results import EntityInfo
from core_ext.greed.script_api import ScriptApi
from protocol.greed import Outcome, pack_place
from protocol.greed.notices import Banner
from protocol.limits import VIEW_RADIUS
from shard.games.greed.content import Content
from shard.games.greed.content.blueprints import credits_in, of_enemy
from shard.games.greed.content.schema.contracts import Job
from shard.games.greed.limits import MAX_CONTRACTS, MAX_CONTRACTS_PER_DAY
from shard.games.greed.rules.contract_offers import (
    Contract,
    day_length_s,
    offers,
    task_of,
    title_of,
    with_jobs,
)
from shard.games.greed.rules.conversations import Conversations, Reply
from shard.games.greed.rules.progress import Progress
from shard.games.greed.rules.quests import Quests
from shard.games.greed.rules.services import Clock, Entities, Outbox, ProgressStore, Refusal
from shard.games.greed.rules.things import give_loot
from shard.games.greed.worldgen.land import Land

# A wanted enemy that is further off than this has got away.
CHASE_RADIUS = 3 * VIEW_RADIUS


@dataclass
class Contracts:
    _api: ScriptApi
    _hostiles: HostilesApi
    _content: Content
    _land: Land
    _clock: Clock
    _entities: Entities
    _progress: ProgressStore
    _outbox: Outbox
    _quests: Quests
    _conversations: Conversations

    # The board

    def is_board(self, trigger: EntityInfo) -> bool:
        return self._content.contracts is not None and trigger.trigger == self._content.contracts.board

    def read_board(self, mech: EntityInfo, board: EntityInfo) -> None:
        progress = self._progress.cached(mech.account)
        on_offer = with_jobs(self._content, self._on_offer(progress, board))
        replies = [
            Reply(f"{title_of(each, job)} (level {each.level})", partial(self._describe, each, job))
            for each, job in on_offer
        ]
        replies += [
            Reply(f"Give up {title_of(each, job)}", partial(self._give_up, each))
            for each, job in with_jobs(self._content, progress.contracts)
        ]
        heading = "Today's contracts:" if on_offer else "There are no more contracts today."
        text = self._content.triggers[board.trigger or ""].text
        self._conversations.show(mech, board, f"{text} {heading}", replies)

    def _on_offer(self, progress: Progress, board: EntityInfo) -> list[Contract]:
        settings, today_s = self._content.contracts, self._today_s()
        if settings is None or sum(day_s == today_s for day_s, *_ in progress.taken) >= MAX_CONTRACTS_PER_DAY:
            return []
        sites, place = self._land.scattered_sites(board.x, board.y), pack_place(board.x, board.y)
        return [each for each in offers(settings, sites, place, today_s) if each.offer not in progress.taken]

    def _today_s(self) -> int:
        return self._clock.unix_s - self._clock.unix_s % day_length_s(self._content)

    def _describe(self, contract: Contract, job: Job, mech: EntityInfo, board: EntityInfo) -> None:
        steps = abs(contract.place[0] - board.x) + abs(contract.place[1] - board.y)
        text = (
            f"{job.offer} {task_of(self._content, contract, job).text} It is {steps} steps from here, "
            f"and pays {credits_in(self._content, job.loot, contract.level)} credits on the spot."
        )
        replies = [
            Reply("I'll do it.", partial(self._take, contract, job)),
            Reply("Not now.", self.read_board),
        ]
        self._conversations.show(mech, board, text, replies)

    def _take(self, contract: Contract, job: Job, mech: EntityInfo, board: EntityInfo) -> None:
        progress = self._progress.load(mech)
        held = [each for each, _ in with_jobs(self._content, progress.contracts)]
        if contract not in self._on_offer(progress, board):
            raise Refusal(Outcome.NOT_OPEN)
        if len(held) >= MAX_CONTRACTS:
            self._outbox.inform(
                mech.account, f"You have {MAX_CONTRACTS} contracts. Finish one, or give it up."
            )
            raise Refusal(Outcome.LIST_FULL)
        # Yesterday's are kept too, in case the clock is set back past midnight.
        since_s = self._today_s() - day_length_s(self._content)
        recent = [each for each in progress.taken if each[0] >= since_s]
        progress.taken = [*recent, contract.offer][-2 * MAX_CONTRACTS_PER_DAY :]
        progress.contracts = [*held, contract]
        self._outbox.notify(mech.account, Banner("contract", title_of(contract, job), "New contract"))
        self._quests.save_and_show(mech, progress)
        self.read_board(mech, board)

    def _give_up(self, contract: Contract, mech: EntityInfo, board: EntityInfo) -> None:
        progress = self._progress.load(mech)
        progress.contracts = [each for each in progress.contracts if each.offer != contract.offer]
        self._quests.save_and_show(mech, progress)
        self.read_board(mech, board)

    # The field

    def credit(self, account: int, enemy: str) -> None:
        """Count a defeated enemy towards each contract whose site the player is near. Walls do not count."""
        held = self._progress.cached(account).contracts
        if not held or not (mech := self._entities.mech(account)):
            return
        after = [self._advance(mech, each, job, enemy) for each, job in with_jobs(self._content, held)]
        if after != held:
            progress = self._progress.load(mech)
            progress.contracts = [each for each in after if each]
            self._quests.save_and_show(mech, progress)

    def _advance(self, mech: EntityInfo, contract: Contract, job: Job, enemy: str) -> Contract | None:
        """None once it is paid."""
        if enemy == job.wanted and contract.covers(mech.x, mech.y, CHASE_RADIUS):
            self._pay(mech, contract, job)
            return None
        if not contract.covers(mech.x, mech.y) or self._content.enemies[enemy].turret is None:
            return contract
        out = self._hostiles.near(mech.x, mech.y, CHASE_RADIUS, [job.wanted]) if job.wanted else []
        if contract.lured_to:
            return contract if out else contract._replace(done=0, lured_to=None)
        if contract.done + 1 < job.count:
            return contract._replace(done=contract.done + 1)
        if job.wanted is None:
            self._pay(mech, contract, job)
            return None
        if not out:
            self._api.ambush(mech.account, of_enemy(self._content, job.wanted, contract.level))
            out = self._hostiles.near(mech.x, mech.y, CHASE_RADIUS, [job.wanted])
        if not out:
            return contract
        self._outbox.inform(mech.account, f"Here comes {self._content.enemies[job.wanted].name}!")
        return contract._replace(lured_to=(out[0].x, out[0].y))

    def _pay(self, mech: EntityInfo, contract: Contract, job: Job) -> None:
        title, xp = title_of(contract, job), job.xp_per_level * contract.level
        gifts = give_loot(self._api, self._content, mech, job.loot, contract.level)
        self._quests.conclude(mech, "contract", title, gifts, xp)
