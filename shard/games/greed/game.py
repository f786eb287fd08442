"""GREED behind the shard's game interface."""

from collections.abc import Mapping, Sequence

import msgpack

from core_ext.greed.core import GreedCore
from protocol.greed import FIELDS
from protocol.limits import VIEW_RADIUS
from protocol.link import Detached
from shard.game import Parts, Step
from shard.games.greed import loading
from shard.games.greed.content import Content
from shard.games.greed.land import Land, make_land
from shard.games.greed.travel import Travel
from shard.games.greed.world import NAME, WorldPlan
from shard.games.greed.zone_ids import index_of, zone_of_index
from store.accounts import DOOR
from store.commits import Checkpoint, Location, Message
from store.ownership import SavedZone


def _catalog(plan: WorldPlan, content: Content, tick_ms: int) -> bytes:
    tables = {
        name: [{"key": key, **row.model_dump()} for key, row in getattr(content, name).items()]
        for name in ("tiles", "bases", "turrets", "triggers")
    }
    return msgpack.packb(
        {
            "game": NAME,
            "size": plan.size,
            "tick_ms": tick_ms,
            "turn_ms": content.rules.turn_ms,
            "view_radius": VIEW_RADIUS,
            "queued_commands": content.rules.queued_commands,
            **tables,
        }
    )


class Greed:
    def __init__(self, plan: WorldPlan, content: Content, tick_ms: int, land: Land | None = None) -> None:
        land = land or make_land(plan.terrain, plan.seed, plan.size, content)
        self.core, scratch = (GreedCore(plan.size, plan.seed, tick_ms, content, FIELDS) for _ in range(2))
        self.catalog = _catalog(plan, content, tick_ms)
        self._loader = loading.Loader(self.core, scratch, land)
        self._travel = Travel(self.core, land, content)
        # A wreck stands for one tick, so that its player sees the blow before waking in a village.
        self._wrecked: list[int] = []

    def take_wanted(self) -> Mapping[str, Sequence[int]]:
        return self._loader.take_wanted()

    def parts_to_recover(self, saved: SavedZone) -> Sequence[int]:
        return loading.parts_to_recover(saved)

    def open_zone(self, zone: str, saved: SavedZone, parts: Parts) -> None:
        if zone != DOOR:
            self._loader.open_zone(zone, saved, parts)
            self._travel.step.present.update(dict.fromkeys(self.core.players_in(index_of(zone)), True))

    def load_parts(self, zone: str, parts: Parts) -> None:
        self._loader.load_parts(zone, parts)

    def deliver(self, zone: str, messages: Sequence[Message]) -> int:
        return self._travel.deliver(messages)

    def attach(self, account: int, link: int, route: int, attachment: int, strict: bool) -> bool:
        position = self.core.position_of(account)
        if position is None or not self.core.want_land(*position):
            return False
        if self.core.is_wrecked(account):
            self._wrecked.append(account)
            return False
        self.core.attach(account, link, route, attachment, strict)
        return True

    def detach(self, account: int) -> None:
        self.core.detach(account)

    def log_out(self, account: int) -> None:
        self._travel.log_out(account)

    def receive(self, link: int, commands: bytes) -> Sequence[tuple[int, Detached]]:
        return [(account, Detached(reason)) for account, reason in self.core.receive(link, commands)]

    def step(self) -> Step:
        self._loader.generate_some()
        for account in self._wrecked:
            self._travel.revive(account)
        journals, crossings = self.core.step()
        self._wrecked = self.core.take_fallen()
        step, self._travel.step = self._travel.step, Step()
        for index, ids_issued, changed, records in journals:
            step.changes.zones[zone_of_index(index)].entry = (
                loading.HEADER.pack(ids_issued, changed) + records
            )
        for account, index in crossings.items():
            step.changes.locations[account] = Location(zone_of_index(index))
        step.changes.ledger = self.core.take_ledger()
        return step

    def take_frames(self, link: int) -> bytes:
        return self.core.take_frames(link)

    def checkpoint(self, zone: str) -> Checkpoint | None:
        return None if zone == DOOR else self._loader.checkpoint(zone)

    def close_if_idle(self, zone: str) -> bool:
        return zone != DOOR and self._loader.close_if_idle(zone)
