"""The shape of a map: a ring of isles around a centre, in which every seat's slice is the same."""

import cmath
import math
from dataclasses import dataclass, field
from itertools import combinations, product

from shard.games.isles.content.numbers import Layout, Map
from shard.games.isles.rules.dice import Dice

Hex = tuple[int, int]
STEPS: tuple[Hex, ...] = ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1))
ROW = math.sqrt(3) / 2
# In hexes, between castles: of one isle, and the least of two isles.
SPACING, SKY = 3.5, 7.2
INSETS = (0.95, 0.8, 0.7)
# An isle of n regions has the first n of these. The first faces away from the others.
CASTLE_SPOTS = (0j, complex(-ROW, 0.5), complex(-ROW, -0.5), complex(-2 * ROW, 0), complex(-2 * ROW, 1))


@dataclass
class Site:
    isle: int
    twin: int
    """Sites with the same number play the same part in each seat's slice."""
    point: complex
    home_of: int | None
    is_first: bool
    """Of its isle. It has a seat's first castle, or else an artifact."""
    tiles: list[Hex] = field(default_factory=list)

    @property
    def is_start(self) -> bool:
        return self.is_first and self.home_of is not None

    @property
    def hex(self) -> Hex:
        r = self.point.imag / ROW
        q = self.point.real - r / 2
        corners = product((math.floor(q), math.ceil(q)), (math.floor(r), math.ceil(r)))
        return min(corners, key=lambda corner: abs(point_of(corner) - self.point))


def point_of(place: Hex) -> complex:
    return complex(place[0] + place[1] / 2, place[1] * ROW)


def around(place: Hex) -> list[Hex]:
    return [(place[0] + q, place[1] + r) for q, r in STEPS]


def steps_between(one: Hex, other: Hex) -> int:
    q, r = one[0] - other[0], one[1] - other[1]
    return max(abs(q), abs(r), abs(q + r))


def lay_out(numbers: Map, layout: Layout, seats: int, dice: Dice) -> tuple[list[Site], list[tuple[int, int]]]:
    """The sites, and the pairs of them that a bridge joins."""
    sites = _place_castles(layout, seats, dice)
    bridges = [
        (one, other)
        for one, other in combinations(range(len(sites)), 2)
        if abs(sites[one].point - sites[other].point) < SPACING * 1.1
    ]
    sizes = {twin: dice.pick(numbers.tiles) for twin in sorted({site.twin for site in sites})}
    _grow_tiles(sites, bridges, sizes, dice)
    bridges += _sky_bridges(sites, layout, seats)
    # Ties go to the lower id. Ids that followed the seats would favour some, and give away where each starts.
    order = dice.shuffled(range(len(sites)))
    ids = {old: new for new, old in enumerate(order)}
    renumbered = [(ids[one], ids[other]) for one, other in bridges]
    return [sites[old] for old in order], sorted({(min(ends), max(ends)) for ends in renumbered})


def _shape(regions: int, degrees: int) -> list[complex]:
    spots = CASTLE_SPOTS[:regions]
    # Never a whole number of degrees, so that no two choices of bridge are equally short.
    turned = cmath.rect(SPACING, math.radians(degrees + 0.37))
    return [(spot - sum(spots) / regions) * turned for spot in spots]


def _place_castles(layout: Layout, seats: int, dice: Dice) -> list[Site]:
    heading = math.radians(dice.below(360))
    home = _shape(layout.home, dice.pick((-1, 1)) * (2 + dice.below(14)))
    between = _shape(layout.between, dice.pick((90, 270)) + dice.below(81) - 40)
    centre = _shape(layout.centre, dice.below(360))
    swerve = (dice.below(21) - 10) / 100
    attempt = 0
    while True:
        # The tightest ring that leaves open sky, with the isles between the homes drawn in as far as need be.
        radius, inset = 6 + attempt // len(INSETS) / 2, INSETS[attempt % len(INSETS)]
        sites: list[Site] = []
        for seat in range(seats):
            facing = cmath.rect(1, heading + math.tau * seat / seats)
            halfway = facing * cmath.rect(1, math.pi / seats * (1 + swerve))
            for twin, spot in enumerate(home):
                sites.append(Site(_isle_after(sites, twin), twin, (radius + spot) * facing, seat, twin == 0))
            for index, spot in enumerate(between):
                point = (radius * inset + spot) * halfway
                sites.append(Site(_isle_after(sites, index), len(home) + index, point, None, index == 0))
        for index, spot in enumerate(centre):
            twin = len(home) + len(between) + index
            sites.append(Site(_isle_after(sites, index), twin, spot, None, index == 0))
        if all(a.isle == b.isle or abs(a.point - b.point) >= SKY for a, b in combinations(sites, 2)):
            return sites
        attempt += 1


def _isle_after(sites: list[Site], index_in_isle: int) -> int:
    return sites[-1].isle + (index_in_isle == 0) if sites else 0


def _sky_bridges(sites: list[Site], layout: Layout, seats: int) -> list[tuple[int, int]]:
    def span(ends: tuple[int, int]) -> float:
        return abs(sites[ends[0]].point - sites[ends[1]].point)

    # No bridge leads from the sky straight to a seat's first castle.
    ports: dict[int, list[int]] = {}
    for index, site in enumerate(sites):
        if not site.is_start:
            ports.setdefault(site.isle, []).append(index)
    ring = seats * (2 if layout.between else 1)
    bridges: list[tuple[int, int]] = []
    for isle in range(ring):
        exits = ports[isle]
        if layout.between > 1 and isle % 2:
            # The way from one home to the next leads through two castles, which slows a rush.
            exits = [port for port in exits if port != bridges[-1][1]]
        bridges.append(min(product(exits, ports[(isle + 1) % ring]), key=span))
    if layout.centre:
        for isle in range(1, ring, 2) if layout.between else range(ring):
            innermost = min(ports[isle], key=lambda port: abs(sites[port].point))
            bridges.append(min(product([innermost], ports[ring]), key=span))
    return bridges


def _grow_tiles(sites: list[Site], bridges: list[tuple[int, int]], sizes: dict[int, int], dice: Dice) -> None:
    isle_at: dict[Hex, int] = {}
    castles = [site.hex for site in sites]
    for site, castle in zip(sites, castles, strict=True):
        site.tiles = around(castle)
        isle_at |= dict.fromkeys([castle, *site.tiles], site.isle)
    neighbours: list[list[complex]] = [[] for _ in sites]
    for one, other in bridges:
        neighbours[one].append(point_of(castles[other]))
        neighbours[other].append(point_of(castles[one]))
    for _ in range(max(sizes.values())):
        for site, castle, towards in zip(sites, castles, neighbours, strict=True):
            if len(site.tiles) < sizes[site.twin]:
                place = _next_tile(site, point_of(castle), towards, isle_at, dice)
                site.tiles.append(place)
                isle_at[place] = site.isle


def _next_tile(
    site: Site, castle: complex, towards: list[complex], isle_at: dict[Hex, int], dice: Dice
) -> Hex:
    """Land first fills the gaps within its isle, and keeps clear of other isles."""

    def remoteness(place: Hex) -> float:
        touching = [isle_at[near] for near in around(place) if near in isle_at]
        point = point_of(place)
        gap = min((abs(point - other) for other in towards), default=0)
        foreign = sum(isle != site.isle for isle in touching)
        return 100 * foreign + 2 * abs(point - castle) + gap - len(touching) / 2 + dice.below(100) / 100

    return min(
        sorted({near for tile in site.tiles for near in around(tile)} - isle_at.keys()), key=remoteness
    )
