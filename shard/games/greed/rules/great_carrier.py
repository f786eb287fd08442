"""The great carrier's visits.

It is an ordinary hostile unit, and only the shard that owns it moves it. That shard saves the `Visit` in the
same commit. Every shard looks at that record now and then, so none keeps anything that a crash could lose.
A shard acts only if the carrier, or the start of its route, was already its own at the look before. It has
then read all that an earlier owner wrote, so no two shards start a visit.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import cycle, islice

from core_ext.engine.engine import CHUNK_SIDE
from core_ext.greed.core import GreedCore
from core_ext.greed.hostiles_api import HostilesApi
from core_ext.greed.results import HostileInfo
from protocol.limits import VIEW_RADIUS
from shard.containment import Activity, Guard
from shard.games.greed.content import Content
from shard.games.greed.content.blueprints import of_enemy
from shard.games.greed.content.schema.carrier import Carrier
from shard.games.greed.limits import CARRIER_LOOK_MS, CARRIER_LOST_S
from shard.games.greed.rules.carrier_news import CarrierNews
from shard.games.greed.rules.carrier_visit import Visit, read_visit
from shard.games.greed.rules.services import Clock, Deferred
from shard.games.greed.worldgen.land import Land
from shard.grid.zone_ids import zone_at
from shard.tick_output import TickOutput
from store.errors import Refused

# Those who have hurt it count as its crowd this far off, and its army strays no further.
FIGHT_RADIUS = 2 * VIEW_RADIUS
# It steps over this many taken tiles, so that nobody can fence it in.
LONGEST_STRIDE = VIEW_RADIUS
# With this many steps missed, its shard has gone and its land must be loaded again.
MISSED_STEPS = 3


@dataclass
class CarrierVisits:
    _core: GreedCore
    _hostiles: HostilesApi
    _guard: Guard
    _output: TickOutput
    _content: Content
    _settings: Carrier
    _land: Land
    _clock: Clock
    _deferred: Deferred
    _news: CarrierNews
    _is_owned: Callable[[str], bool]
    _players: Callable[[], Iterable[int]]

    def __post_init__(self) -> None:
        self._route = lru_cache(2)(self._land.carrier_route)
        self._known: Visit | None = None
        self._looked_ms = self._fell_ms = -CARRIER_LOOK_MS
        self._wait_ms = CARRIER_LOOK_MS
        # What this shard found to be its own at its last look.
        self._held: tuple[str, int] | None = None

    def begin_tick(self) -> None:
        if self._clock.elapsed_ms - self._looked_ms >= self._wait_ms:
            self._looked_ms = self._clock.elapsed_ms
            look = partial(self._deferred.request, read_visit(), partial(self._look, self._looked_ms))
            self._guard.attempt(Activity("visit of", self._settings.enemy), look)

    def on_defeat(self, enemy: str | None) -> None:
        """Called for each player who gets credit, in the tick of the kill."""
        if enemy == self._settings.enemy and self._fell_ms != self._clock.elapsed_ms:
            self._fell_ms = self._clock.elapsed_ms
            self._end(self._known, has_fallen=True)

    def _look(self, asked_ms: int, visit: Visit | Refused | None) -> None:
        # A late answer may be from before what this shard has done since.
        if isinstance(visit, Refused) or asked_ms != self._looked_ms:
            return
        before, self._known = self._known, visit
        held, self._held = self._held, None
        self._wait_ms = 1000 * self._settings.step_s
        if visit:
            self._news.update(visit)
        if visit and (visit.unit or (before and before.unit)):
            self._withdraw_army(visit)
        if visit and visit.unit:
            self._follow(visit, held)
        elif self._is_due(visit):
            self._start(visit.next_s if visit else 0, held)
        else:
            self._wait_ms = CARRIER_LOOK_MS

    def _has_come(self, at_s: int) -> bool:
        """One that is further off than any that is ever set has too, since the clock was set back."""
        return not 0 < at_s - self._clock.unix_s <= 2 * (self._settings.stay_s + self._settings.away_s)

    def _is_due(self, last: Visit | None) -> bool:
        if last is None:
            return self._clock.elapsed_ms >= 1000 * self._settings.first_after_s
        return self._has_come(last.next_s)

    def _holds(self, x: int, y: int) -> bool:
        return self._is_owned(zone_at(x, y)) and self._core.is_loaded(x, y, CHUNK_SIDE)

    def _start(self, number: int, held: tuple[str, int] | None) -> None:
        if (route := self._route(number)) is None:
            self._wait_ms = CARRIER_LOOK_MS
            return
        (x, y), settings = route.tiles[0], self._settings
        # It waits for an audience. Asking for its land gives that an owner.
        if any(self._players()):
            self._core.request_chunks(x, y)
        if not self._holds(x, y):
            return
        self._held = "start", number
        if held == self._held:
            level = min(route.level + settings.extra_levels, self._content.rules.max_level)
            for unit_id in self._hostiles.spawn_near(x, y, of_enemy(self._content, settings.enemy, level)):
                self._hostiles.rouse(unit_id)
                leaves_s = self._clock.unix_s + settings.stay_s
                visit = Visit(unit=unit_id, route=number, leaves_s=leaves_s)
                self._save(visit, self._hostiles.scale(unit_id, 1, 1))

    def _follow(self, visit: Visit, held: tuple[str, int] | None) -> None:
        if unit := self._hostiles.get(visit.unit):
            self._core.request_chunks(unit.x, unit.y)
            self._held = "unit", unit.id
            if held == self._held:
                self._lead(visit, unit)
        elif abs(self._clock.unix_s - visit.seen_s) > MISSED_STEPS * self._settings.step_s:
            self._core.request_chunks(visit.x, visit.y)
            # Damage to the store, or a repair, may have taken it.
            if self._holds(visit.x, visit.y) and self._has_come(visit.leaves_s + CARRIER_LOST_S):
                self._held = "loss", visit.unit
                if held == self._held:
                    self._end(visit)

    def _lead(self, visit: Visit, unit: HostileInfo) -> None:
        if self._has_come(visit.leaves_s):
            self._hostiles.remove(unit.id)
            self._end(visit)
            return
        attackers, playing = self._hostiles.count_attackers(unit.id, FIGHT_RADIUS)
        # It waits for one who thinks, but nobody can make it harder by firing once and standing by.
        crowd = max(playing, self._settings.crowd)
        unit = self._hostiles.scale(unit.id, crowd, self._settings.crowd)
        if attackers:
            self._save(self._fight(visit, unit, crowd), unit)
        else:
            self._walk(visit, unit)

    def _wave_at(self, unit: HostileInfo) -> int:
        """Waves follow its wounds and not the clock, so that nobody is punished for thinking."""
        return 1 + (unit.max_hp - unit.hp) * self._settings.waves // unit.max_hp

    def _fight(self, visit: Visit, unit: HostileInfo, crowd: int) -> Visit:
        settings = self._settings
        if visit.waves >= self._wave_at(unit):
            return visit
        room = settings.max_army - len(self._hostiles.near(unit.x, unit.y, FIGHT_RADIUS, settings.army))
        count = max(0, min(crowd * settings.units_per_player, room))
        wave = islice(cycle(settings.army), visit.waves, visit.waves + count)
        blueprints = [each for enemy in wave for each in of_enemy(self._content, enemy, unit.level)]
        self._hostiles.spawn_near(unit.x, unit.y, blueprints, unit.id)
        return visit.model_copy(update={"waves": visit.waves + 1})

    def _walk(self, visit: Visit, unit: HostileInfo) -> None:
        """To and fro along its route. Whoever attacks it next meets a wave at once."""
        tiles = route.tiles if (route := self._route(visit.route)) else [(unit.x, unit.y)]
        at = min(range(len(tiles)), key=lambda i: abs(tiles[i][0] - unit.x) + abs(tiles[i][1] - unit.y))
        heading = visit.heading
        for x, y in tiles[at::heading][1 : 1 + LONGEST_STRIDE]:
            if self._hostiles.move(unit.id, x, y):
                unit = unit._replace(x=x, y=y)
                break
        else:
            heading = -heading
        self._save(visit.model_copy(update={"heading": heading, "waves": self._wave_at(unit) - 1}), unit)

    def _withdraw_army(self, visit: Visit) -> None:
        """Each shard removes its own part: what strays, and all once the carrier has gone."""
        for each in self._hostiles.near(visit.x, visit.y, 2 * FIGHT_RADIUS, self._settings.army):
            has_strayed = max(abs(each.x - visit.x), abs(each.y - visit.y)) > FIGHT_RADIUS
            if not each.is_ghost and (has_strayed or not visit.unit):
                self._hostiles.remove(each.id)

    def _save(self, visit: Visit, unit: HostileInfo) -> None:
        seen = {"x": unit.x, "y": unit.y, "level": unit.level, "hp": unit.hp, "max_hp": unit.max_hp}
        visit = visit.model_copy(update={**seen, "seen_s": self._clock.unix_s})
        self._output.changes.writes.append(visit.as_write())

    def _end(self, visit: Visit | None, *, has_fallen: bool = False) -> None:
        x, y = (visit.x, visit.y) if visit else (0, 0)
        ended = Visit(next_s=self._clock.unix_s + self._settings.away_s, has_fallen=has_fallen, x=x, y=y)
        self._output.changes.writes.append(ended.as_write())
