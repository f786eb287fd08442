"""Finds a lost mech in quarantine or in a backup, and makes it fit to come back."""

import contextlib
from collections.abc import Set

from core_ext.engine.engine import CHUNK_SIDE
from core_ext.greed.core import GreedCore
from core_ext.greed.script_api import ScriptApi
from protocol.greed import Kind
from shard.games.greed import messages
from shard.games.greed.content import Content
from shard.games.greed.worldgen.world_plan import WorldPlan
from shard.grid import recovery
from shard.grid.inbox import UNREADABLE
from shard.grid.messages import Arrive
from shard.grid.zone_ids import index_of, zone_at
from store.checksums import Corrupt
from store.world.parts import Parts
from store.world.reader import WorldReader


class MechFinder:
    def __init__(self, plan: WorldPlan, content: Content) -> None:
        self._plan = plan
        self._content = content

    def in_message(self, account: int, body: bytes | None) -> Arrive | None:
        with contextlib.suppress(*UNREADABLE):
            message = None if not body or isinstance(body, Corrupt) else messages.decode(body)
            if (
                isinstance(message, Arrive)
                and self._core().describe_record(message.record)["account"] == account
            ):
                return message
        return None

    def on_land(self, account: int, zone: str, parts: Parts, journal: list[bytes]) -> Arrive | None:
        """As the journal leaves it. If that is broken, as it was before the break."""
        readable = next(
            (at for at, entry in enumerate(journal) if not recovery.has_header(entry)), len(journal)
        )
        for entries in (journal[:readable], []):
            for part in {*parts, *recovery.parts_in(recovery.changed_parts(entries))}:
                core = self._core()
                with contextlib.suppress(*UNREADABLE, KeyError):
                    records = recovery.replay_parts(core, zone, {part: parts.get(part)}, entries, 1 << part)[
                        part
                    ]
                    core.open_zone(index_of(zone), 0, 0)
                    core.replay(index_of(zone), records, 1 << part)
                    if (position := core.position_of(account)) is not None:
                        return Arrive(x=position[0], y=position[1], record=core.extract_player(account))
        return None

    def in_world(self, account: int, world: WorldReader) -> Arrive | None:
        if (location := world.locations().get(account)) is None:
            return None
        bodies = [
            location.record,
            *(message.body for _, message in world.messages() if message.account == account),
        ]
        if arrival := next(filter(None, (self.in_message(account, body) for body in bodies)), None):
            return arrival
        with contextlib.suppress(ValueError):
            saved, parts = world.zone(location.zone)
            return self.on_land(account, location.zone, parts, [*saved.sections])
        return None

    def without(self, account: int, arrival: Arrive, ids: Set[int]) -> Arrive | None:
        """The mech less the things that are in the world by now, and less its tags of units that are not."""
        core, (x, y) = self._core(), (arrival.x, arrival.y)
        mech = core.describe_record(arrival.record)
        if mech["id"] in ids or not core.is_in_world(x // CHUNK_SIDE, y // CHUNK_SIDE):
            return None
        crosses = self._content.bases[self._content.rules.starter_base].crosses
        ground = next(
            index for index, tile in enumerate(self._content.tiles.values()) if tile.surface in crosses
        )
        core.open_zone(index_of(zone_at(x, y)), 0, 0)
        core.add_chunk(
            x // CHUNK_SIDE, y // CHUNK_SIDE, bytes([ground]) * CHUNK_SIDE**2, bytes(CHUNK_SIDE**2)
        )
        core.insert_entity(x, y, arrival.record)
        api = ScriptApi(core)
        for thing in mech["inventory"]:
            if thing.get("kind") == Kind.TAG and thing["id"] not in ids:
                api.forget_unit(account, thing["id"])
            elif thing.get("kind") in (Kind.UNIT, Kind.ITEM) and thing["id"] in ids:
                api.scrap(mech["id"], thing["id"])
        return Arrive(x=x, y=y, record=core.extract_player(account), wakes=True)

    def _core(self) -> GreedCore:
        return GreedCore(self._plan.size, self._plan.seed, 1, self._content)
