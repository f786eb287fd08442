"""The world map. A client says when to explore, so a player who never does costs nothing."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product

import msgpack
import numpy as np
from numpy.typing import NDArray

from core_ext.engine.engine import CHUNK_SIDE, ZONE_SIDE
from core_ext.greed.core import GreedCore
from core_ext.greed.results import EntityInfo
from protocol.greed import NAME, Verb, pack_place
from protocol.greed.notices import MapHolding, MapVillage, WorldMap, encode_notice
from protocol.limits import VIEW_RADIUS
from shard.games.greed.content import Content
from shard.games.greed.limits import (
    EXPLORE_RATE,
    EXPLORE_WORK,
    MAP_RATE,
    MAP_ZONE_WORK,
    MAX_MAP_HOLDINGS,
    MAX_MAP_SQUARES,
)
from shard.games.greed.rules.commands import command
from shard.games.greed.rules.holdings.tenure import colour_of
from shard.games.greed.rules.services import Clock, Deferred, Outbox, WorkMeter
from shard.games.greed.worldgen.land import Land
from shard.grid.throttle import Throttle
from shard.grid.zone_ids import corner_of, is_zone, zone_at
from shard.tick_output import TickOutput
from store.accounts.maps import AddToMap, ZoneMap, read_map
from store.errors import Refused
from store.limits import ACCOUNT_BATCH
from store.world.claims import Holder, read_holders

Place = tuple[int, int]
Rows = NDArray[np.int64]

# These are stored. A square is its place in its zone, row by row, and a colour of 5 bits to a channel.
SQUARES_ACROSS = 16
SQUARE_SIDE = ZONE_SIDE // SQUARES_ACROSS
SQUARE = np.dtype([("place", "u1"), ("colour", "<u2")])
SAMPLES = list(product(range(2, SQUARE_SIDE, 4), repeat=2))
CACHED_ZONES = 1024


@dataclass
class WorldMaps:
    _core: GreedCore
    _output: TickOutput
    _throttle: Throttle
    _content: Content
    _land: Land
    _outbox: Outbox
    _deferred: Deferred
    _clock: Clock
    _work: WorkMeter

    def __post_init__(self) -> None:
        self._colours = {key: bytes.fromhex(tile.colour[1:]) for key, tile in self._content.tiles.items()}
        self._landmarks = lru_cache(CACHED_ZONES)(self._list_landmarks)

    @command(Verb.EXPLORE, EXPLORE_RATE)
    def explore(self, mech: EntityInfo) -> None:
        self._work.units += EXPLORE_WORK
        by_zone: dict[str, list[tuple[int, int]]] = {}
        for x, y in product(self._squares_in_view(mech.x), self._squares_in_view(mech.y)):
            if self._core.has_chunk(x // CHUNK_SIDE, y // CHUNK_SIDE):
                by_zone.setdefault(zone_at(x, y), []).append((_place_in_zone(x, y), self._colour_at(x, y)))
        for zone, squares in by_zone.items():
            landmarks = self._landmarks(zone) if zone == zone_at(mech.x, mech.y) else b""
            seen = ZoneMap(np.array(squares, SQUARE).tobytes(), landmarks)
            self._output.changes.writes.append(AddToMap(mech.account, zone, seen))

    @command(Verb.WORLD_MAP, MAP_RATE)
    def show(self, mech: EntityInfo) -> None:
        def on_reply(reply: dict[str, ZoneMap] | Refused) -> None:
            if not isinstance(reply, Refused):
                self._draw(mech, {zone: seen for zone, seen in sorted(reply.items()) if is_zone(zone)})

        self._deferred.request(read_map(NAME, mech.account), on_reply)

    def _draw(self, mech: EntityInfo, zones: dict[str, ZoneMap]) -> None:
        self._throttle.charge(mech.account, len(zones) * MAP_ZONE_WORK)
        known = [each for seen in zones.values() for each in _known_landmarks(seen)]
        villages = [each for each in known if isinstance(each, MapVillage)]
        holdings = [each for each in known if isinstance(each, MapHolding)]
        holdings.sort(key=lambda each: abs(each.place[0] - mech.x) + abs(each.place[1] - mech.y))
        by_claim = {pack_place(*each.place): each for each in holdings[:MAX_MAP_HOLDINGS]}

        def add_holders(unread: list[int]) -> None:
            def on_reply(reply: dict[int, Holder] | Refused) -> None:
                if not isinstance(reply, Refused):
                    by_claim.update({id_: _held(by_claim[id_], holder) for id_, holder in reply.items()})
                    add_holders(unread[ACCOUNT_BATCH:])

            if unread:
                self._deferred.request(read_holders(NAME, unread[:ACCOUNT_BATCH]), on_reply)
                return
            side, explored = _explored(zones)
            notice = WorldMap(self._clock.unix_s, side, [], villages, [*by_claim.values()])
            self._outbox.notify(mech.account, encode_notice(notice, explored=explored.tolist()))

        add_holders([*by_claim])

    def _squares_in_view(self, at: int) -> range:
        first = max(0, at - VIEW_RADIUS) // SQUARE_SIDE * SQUARE_SIDE
        return range(first, min(at + VIEW_RADIUS + 1, self._core.size), SQUARE_SIDE)

    def _colour_at(self, x: int, y: int) -> int:
        samples = b"".join([self._colours[self._core.tile(x + dx, y + dy)[0]] for dx, dy in SAMPLES])
        red, green, blue = (sum(samples[channel::3]) // len(SAMPLES) >> 3 for channel in range(3))
        return red << 10 | green << 5 | blue

    def _list_landmarks(self, zone: str) -> bytes:
        """They are kept with each map, since to work them out for every zone of one would take seconds."""
        village, sites = self._land.village_at(*corner_of(zone)), self._land.holding_sites(*corner_of(zone))
        return msgpack.packb(
            (
                village and (village.name, village.x, village.y, village.level, village.region),
                [(site.name, site.x, site.y, site.level) for site in sites],
            )
        )


def _place_in_zone(x: int, y: int) -> int:
    return y % ZONE_SIDE // SQUARE_SIDE * SQUARES_ACROSS + x % ZONE_SIDE // SQUARE_SIDE


def _known_landmarks(seen: ZoneMap) -> Iterator[MapVillage | MapHolding]:
    """To enter a zone shows its village, and to reach that shows all of its holdings."""
    if not seen.landmarks:
        return
    village, sites = msgpack.unpackb(seen.landmarks)
    explored, knows_all = seen.squares[:: SQUARE.itemsize], False
    if village:
        name, x, y, level, region = village
        knows_all = _place_in_zone(x, y) in explored
        yield MapVillage(name, (x, y), level, region)
    for name, x, y, level in sites:
        if knows_all or _place_in_zone(x, y) in explored:
            yield MapHolding(name, (x, y), level)


def _held(holding: MapHolding, holder: Holder) -> MapHolding:
    return replace(
        holding,
        owner=holder.name,
        clan=holder.clan_tag or None,
        colour=colour_of(holder.account, holder.clan, holder.clan_colour),
        is_bot=holder.is_bot,
        safe_until_s=holder.safe_until_s,
    )


def _explored(zones: dict[str, ZoneMap]) -> tuple[int, Rows]:
    """The side of a square, and each one's column, row and colour. Too many are joined into larger ones."""
    squares = np.frombuffer(b"".join(seen.squares for seen in zones.values()), SQUARE)
    counts = [len(seen.squares) // SQUARE.itemsize for seen in zones.values()]
    corners = np.array([*map(corner_of, zones)], np.int64).reshape(-1, 2).repeat(counts, axis=0)
    down, across = np.divmod(squares["place"], SQUARES_ACROSS)
    columns, rows = corners[:, 0] // SQUARE_SIDE + across, corners[:, 1] // SQUARE_SIDE + down
    colours, side = squares["colour"].astype(np.int64), SQUARE_SIDE
    while len(colours) > MAX_MAP_SQUARES:
        _, kept = np.unique(rows // 2 << 16 | columns // 2, return_index=True)
        columns, rows, colours, side = columns[kept] // 2, rows[kept] // 2, colours[kept], side * 2
    colours = (colours >> 10 & 31) << 19 | (colours >> 5 & 31) << 11 | (colours & 31) << 3
    return side, np.column_stack((columns, rows, colours))
