"""Teleporters, and the item that takes a mech to the nearest village."""

from dataclasses import dataclass
from functools import partial

from core_ext.greed.results import EntityInfo
from protocol.greed import pack_place, unpack_place
from shard.games.greed.limits import MAX_TELEPORTERS, TASK_WORK, TELEPORT_WORK
from shard.games.greed.rules.companions import CompanionUpdates
from shard.games.greed.rules.conversations import Conversations, Reply
from shard.games.greed.rules.services import Deferred, ProgressStore, WorkMeter
from shard.games.greed.worldgen.land import Land
from shard.grid.handoff import Handoff

FIRST_TOUCH = "It knows you now. Touch one in another village to travel between them."


@dataclass
class Teleporters:
    _handoff: Handoff
    _land: Land
    _progress: ProgressStore
    _deferred: Deferred
    _work: WorkMeter
    _conversations: Conversations
    _companions: CompanionUpdates

    def touch(self, mech: EntityInfo, teleporter: EntityInfo) -> None:
        if teleporter.goal:
            self._send(unpack_place(teleporter.goal), mech, teleporter)
            return
        progress, here = self._progress.load(mech), pack_place(teleporter.x, teleporter.y)
        # An invited newcomer has their first village among them, in place of its teleporter.
        village = self._land.nearest_village(teleporter.x, teleporter.y)
        known = here, pack_place(*village)
        others = [place for place in progress.teleporters if place not in known][1 - MAX_TELEPORTERS :]
        progress.teleporters = [*others, here]
        self._progress.save(mech, progress)
        self._work.units += TASK_WORK * len(others)
        replies = [
            Reply(self._land.place_name(*place), partial(self._send, place), place=place)
            for place in map(unpack_place, reversed(others))
        ]
        # These come last, so that a village keeps its number for a program that counts on it.
        for companion in self._companions.of(mech):
            if companion.place and (place := self._land.nearest_village(*companion.place)) != village:
                text = f"{self._land.place_name(*place)}, near {companion.name}"
                replies.append(Reply(text, partial(self._send, place), place=place))
        self._conversations.show(mech, teleporter, "Where to?" if replies else FIRST_TOUCH, replies)

    def send_home(self, mech: EntityInfo) -> None:
        self._handoff.send_to(mech.account, *self._land.nearest_village(mech.x, mech.y))

    def _send(self, place: tuple[int, int], mech: EntityInfo, _: EntityInfo) -> None:
        self._work.units += TELEPORT_WORK
        self._deferred.after_outcome(lambda: self._handoff.send_to(mech.account, *place))
