"""What must hold of a site's map, so that nothing in it is out of reach and nobody is locked in."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product

from protocol.greed.limits import HOLDING_RADIUS, SWITCH_REACH
from shard.content_files import Problem
from shard.games.greed.content.schema import Content
from shard.games.greed.content.schema.sites import Mark, Site
from shard.games.greed.limits import MAX_SITE_SIDE

STEPS = ((0, 1), (1, 0), (0, -1), (-1, 0))
LINKED_EFFECTS = ("switch", "door", "teleporter")

Cell = tuple[int, int]


def map_problems(content: Content) -> Iterator[Problem]:
    for key, site in content.sites.items():
        where, rows = f"sites.{key}.map", site.rows
        if not rows or max(len(rows), len(rows[0])) > MAX_SITE_SIDE:
            yield Problem(where, f"should be 1 to {MAX_SITE_SIDE} characters each way")
        for number, row in enumerate(rows, 1):
            if len(row) != len(rows[0]):
                yield Problem(where, f"row {number} has {len(row)} characters, but row 1 has {len(rows[0])}")
            for symbol in sorted(set(row) - {".", *content.marks, *site.marks}):
                yield Problem(where, f"row {number} has {symbol!r}, which is no mark")


def site_problems(content: Content) -> Iterator[Problem]:
    marks = {f"marks.{symbol}": mark for symbol, mark in content.marks.items()}
    for key, site in content.sites.items():
        marks |= {f"sites.{key}.marks.{symbol}": mark for symbol, mark in site.marks.items()}
    for where, mark in marks.items():
        effect = content.triggers[mark.trigger].effect if mark.trigger else None
        if where.endswith(".."):
            yield Problem(where, "a dot is always bare ground")
        if sum(thing is not None for thing in (mark.enemy, mark.trigger, mark.cache)) > 1:
            yield Problem(where, "can have only one of enemy, trigger and cache")
        if effect in ("switch", "door") and not mark.link:
            yield Problem(f"{where}.link", f"missing: a {effect} needs one")
        if mark.link and effect not in LINKED_EFFECTS:
            yield Problem(f"{where}.link", "only switches, doors and teleporters are linked")
    for key, site in content.sites.items():
        if site.placed != "scattered" and not site.track:
            yield Problem(f"sites.{key}.track", "only a scattered site can do without one")
        yield from (Problem(f"sites.{key}.map", cause) for cause in SiteGraph(site, content).problems())


def post_problems(content: Content) -> Iterator[Problem]:
    """Only for `tessera check`: a world that exists cannot change its sites, and must still load them."""
    for key, site in content.sites.items():
        for cell in SiteGraph(site, content).posts_out_of_reach():
            cause = "the starter mech cannot get to this enemy's tile, where its loot will lie"
            yield Problem(f"sites.{key}.map", f"{_name(cell)}: {cause}")


def flag_cell(key: str, content: Content) -> Cell | None:
    """Where a site's flag would stand. None if it can have none."""
    site, flags = content.sites[key], content.additions and content.additions.flags
    if flags and site.placed == "scattered" and key in (*flags.sites, *flags.stand_ins):
        return SiteGraph(site, content).room_for_flag()
    return None


class SiteGraph:
    """A site as the starter mech walks it, in a ring of open ground."""

    def __init__(self, site: Site, content: Content) -> None:
        self._site = site
        self._content = content
        self._starter = content.bases[content.rules.starter_base]
        self._width, self._height = len(site.rows[0]), len(site.rows)
        self._outside = self._width // 2, self._height
        self._marks = dict.fromkeys(product(range(-1, self._width + 1), range(-1, self._height + 1)), Mark())
        self._drawn = {(x, y): mark for x, y, mark in site.cells(content.marks)}
        self._marks |= self._drawn
        self._effects = {
            cell: content.triggers[mark.trigger].effect for cell, mark in self._drawn.items() if mark.trigger
        }
        self._links: dict[str, list[Cell]] = defaultdict(list)
        for cell, mark in self._drawn.items():
            if mark.link:
                self._links[mark.link].append(cell)

    def goals(self) -> dict[Cell, Cell]:
        """A teleporter's goal is beside its twin. Switches and doors share the place of their first door."""
        goals: dict[Cell, Cell] = {}
        for cells in self._links.values():
            doors = [cell for cell in cells if self._effects[cell] == "door"]
            goals |= {cell: doors[0] if doors else self._landing(cell) or cell for cell in cells}
        return goals

    def _landing(self, teleporter: Cell) -> Cell | None:
        """The free tile beside the other teleporter of a pair."""
        twin = next(cell for cell in self._links[self._marks[teleporter].link or ""] if cell != teleporter)
        beside = _around(twin)
        return next((cell for cell in beside if self._is_free(cell) and not self._marks[cell].enemy), None)

    def room_for_flag(self) -> Cell | None:
        """The tile nearest the middle that needs no key, and has level ground all round to pass it by."""
        reached = self._flood_fill(self._outside, has_keys=False)

        def has_room(cell: Cell) -> bool:
            mark, square = self._marks[cell], product(*(range(line - 1, line + 2) for line in cell))
            return not (mark.enemy or mark.cache) and all(
                each in reached and each not in self._effects and self._marks[each].rise == mark.rise
                for each in square
            )

        near_all_sides = product(
            *(range(side - 1 - HOLDING_RADIUS, HOLDING_RADIUS + 1) for side in (self._width, self._height))
        )
        return min(
            filter(has_room, reached.intersection(near_all_sides)),
            key=lambda cell: ((cell[0] - self._width // 2) ** 2 + (cell[1] - self._height // 2) ** 2, cell),
            default=None,
        )

    def posts_out_of_reach(self) -> dict[Cell, Cell]:
        """Each, with the nearest empty tile in reach. A boat's is meant to be, so water does not count."""
        reached = self._flood_fill(self._outside)
        things = {cell for cell, mark in self._drawn.items() if mark.enemy or mark.trigger or mark.cache}
        spare, moved = reached - things, {}
        for (x, y), mark in self._drawn.items():
            if mark.enemy and self._is_free((x, y)) and (x, y) not in reached:
                moved[x, y] = min(spare, key=lambda cell: (abs(cell[0] - x) + abs(cell[1] - y), cell))
                spare.remove(moved[x, y])
        return moved

    def problems(self) -> Iterator[str]:
        if broken := list(self._broken_links()):
            yield from broken
            return
        reached = self._flood_fill(self._outside)
        for cell, mark in self._drawn.items():
            if mark.enemy:
                base = self._content.bases[self._content.enemies[mark.enemy].base]
                if self._surface(cell) not in base.crosses:
                    yield f"{_name(cell)}: {mark.enemy} cannot stand on its tile"
            elif (mark.trigger or mark.cache) and not reached.intersection(_around(cell)):
                yield f"{_name(cell)}: the starter mech cannot reach {mark.trigger or mark.cache}"
        leads_out = {self._outside}
        for door in (cell for cell, effect in self._effects.items() if effect == "door"):
            for side in sorted(reached.intersection(_around(door))):
                if self._is_free(side) and leads_out.isdisjoint(self._flood_fill(side, until=leads_out)):
                    yield f"{_name(door)}: this door can lock a player in: put a switch on both sides"
                leads_out.add(side)

    def _broken_links(self) -> Iterator[str]:
        for link, cells in self._links.items():
            effects = [self._effects.get(cell) for cell in cells]
            if effects == ["teleporter"] * 2:
                yield from (
                    f"{_name(cell)}: it leads to no free tile" for cell in cells if not self._landing(cell)
                )
            elif set(effects) != {"switch", "door"}:
                yield f"the link {link!r} should join switches to doors, or two teleporters"
            for (x, y), (to_x, to_y) in product(cells, repeat=2):
                pair = self._effects.get((x, y)), self._effects.get((to_x, to_y))
                if pair == ("switch", "door") and abs(x - to_x) + abs(y - to_y) > SWITCH_REACH:
                    yield f"{_name((x, y))}: this switch is over {SWITCH_REACH} tiles from its door"

    def _flood_fill(self, start: Cell, until: set[Cell] | None = None, has_keys: bool = True) -> set[Cell]:
        """Enemies can be fought through."""
        reached, frontier = {start}, [start]
        for here in frontier:
            if until and here in until:
                break
            for there in self._moves(here, has_keys):
                if there not in reached:
                    reached.add(there)
                    frontier.append(there)
        return reached

    def _moves(self, here: Cell, has_keys: bool) -> Iterator[Cell]:
        """A switch counts as a way to its doors, since it is all that opens them."""
        for east, south in STEPS:
            there = here[0] + east, here[1] + south
            effect = self._effects.get(there)
            link = self._marks[there].link if effect else None
            if effect == "gate" and has_keys:
                there = there[0] + east, there[1] + south
            if effect == "switch" and link:
                yield from (cell for cell in self._links[link] if self._effects[cell] == "door")
            elif effect == "teleporter" and link and (landing := self._landing(there)):
                yield landing
            elif self._is_free(there) and self._can_climb(here, there):
                yield there

    def _can_climb(self, here: Cell, there: Cell) -> bool:
        return abs(self._marks[there].rise - self._marks[here].rise) <= self._starter.climb

    def _is_free(self, cell: Cell) -> bool:
        return (
            cell in self._marks and cell not in self._effects and self._surface(cell) in self._starter.crosses
        )

    def _surface(self, cell: Cell) -> str:
        tile = cell in self._drawn and (self._drawn[cell].tile or self._site.floor)
        return self._content.tiles[tile].surface if tile else "ground"


def _around(cell: Cell) -> list[Cell]:
    return [(cell[0] + east, cell[1] + south) for east, south in STEPS]


def _name(cell: Cell) -> str:
    return f"row {cell[1] + 1}, column {cell[0] + 1}"
