"""Breadth-first searches over the land that a unit can cross."""

from libc.stdint cimport uint32_t
from libc.string cimport memset

from core_ext.engine.grid cimport blocker_in
from core_ext.engine.state cimport (
    chunk_at,
    height_at,
    is_blocked,
    magnitude,
    square_distance,
    step_x,
    step_y,
    tile_index,
)
from core_ext.greed.limits cimport *
from core_ext.greed.state cimport NO_STEP, Mobility, Search, SearchNode
from core_ext.greed.targets cimport may_pass
from core_ext.greed.units cimport (
    allows_step,
    can_move,
    can_stand,
    can_step,
    in_range,
    is_hostile,
    is_unit,
    is_wall,
    mobility_of,
)
from core_ext.greed.wire cimport *
from core_ext.wire cimport *


cdef int direction_towards(int dx, int dy) noexcept nogil:
    if magnitude(dx) >= magnitude(dy):
        return DIRECTION_EAST if dx > 0 else DIRECTION_WEST
    return DIRECTION_SOUTH if dy > 0 else DIRECTION_NORTH


cdef inline uint32_t* mark_of(Search* search, int dx, int dy) noexcept nogil:
    return &search.visited[(dy + SEARCH_RADIUS) * SEARCH_SIDE + dx + SEARCH_RADIUS]


cdef inline bint is_new(Search* search, int dx, int dy, int radius) noexcept nogil:
    return square_distance(dx, dy) <= radius and mark_of(search, dx, dy)[0] != search.number


cdef inline void visit(Search* search, int dx, int dy) noexcept nogil:
    mark_of(search, dx, dy)[0] = search.number


cdef void begin(Game* game, int x, int y) noexcept nogil:
    cdef Search* search = &game.search
    search.number += 1
    if search.number == 0:
        memset(search.visited, 0, sizeof(search.visited))
        search.number = 1
    visit(search, 0, 0)
    search.queue[0] = SearchNode(0, 0, height_at(chunk_at(game.world, x, y), tile_index(x, y)), NO_STEP)


cdef Chunk* walk(Game* game, Entity* unit, uint8_t height, int direction, int* x, int* y) noexcept nogil:
    """Step x and y on, past all that the unit slips past. Returns the chunk there, or NULL off the land.

    The way ends at the first tile that is free, that it cannot step on, or that has anything else on it.
    """
    cdef Chunk* chunk = NULL
    cdef Entity* other
    for _ in range(2 * VIEW_RADIUS):
        x[0] += step_x(direction)
        y[0] += step_y(direction)
        chunk = chunk_at(game.world, x[0], y[0])
        other = blocker_in(game.world, chunk, x[0], y[0]) if chunk != NULL else NULL
        if other != NULL and not may_pass(game, unit, other):
            return chunk
        if chunk == NULL or not can_step(game, unit, height, chunk, tile_index(x[0], y[0])):
            return NULL
        if other == NULL:
            return chunk
        height = height_at(chunk, tile_index(x[0], y[0]))
    return chunk


cdef bint has_room_in_range(Game* game, Mobility mobility, int x, int y, Weapon* weapon) noexcept nogil:
    """Whether a unit could stand on any free tile from which a weapon reaches x, y."""
    cdef int steps, index, dx, dy, tile
    cdef Chunk* chunk
    for steps in range(weapon.min_range, weapon.max_range + 1):
        for index in range(4 * steps + 2):
            dx = index // 2 - steps
            dy = (steps - magnitude(dx)) * (1 if index & 1 else -1)
            chunk, tile = chunk_at(game.world, x + dx, y + dy), tile_index(x + dx, y + dy)
            if chunk == NULL or is_blocked(chunk, tile):
                continue
            if allows_step(game, mobility, height_at(chunk, tile), chunk, tile):
                return True
    return False


cdef int step_towards(Game* game, Entity* unit, int goal_x, int goal_y, Weapon* weapon) noexcept nogil:
    """The first step of a shortest way, round other units, to where a weapon reaches a tile; or NO_STEP.

    With no weapon it leads to the tile itself, or as near as the unit can get.
    """
    cdef Search* search = &game.search
    cdef int radius = VIEW_RADIUS if weapon != NULL else 2 * VIEW_RADIUS
    cdef int preferred = direction_towards(goal_x - unit.x, goal_y - unit.y)
    cdef int fewest = magnitude(goal_x - unit.x) + magnitude(goal_y - unit.y), best = NO_STEP
    cdef int head = 0, tail = 1, turn, direction, x, y, steps, height
    cdef SearchNode* node
    cdef Chunk* chunk
    cdef Mobility mobility = mobility_of(game, unit)
    if not can_move(game, unit):
        return NO_STEP
    # A search that fails visits every tile in view, and in a crowd most would.
    if weapon != NULL and not has_room_in_range(game, mobility, goal_x, goal_y, weapon):
        return NO_STEP
    begin(game, unit.x, unit.y)
    while head < tail and (fewest or weapon != NULL):
        node = &search.queue[head]
        head += 1
        for turn in range(4):
            direction = (preferred + turn) & 3
            if not is_new(search, node.dx + step_x(direction), node.dy + step_y(direction), radius):
                continue
            x, y = unit.x + node.dx + step_x(direction), unit.y + node.dy + step_y(direction)
            chunk = chunk_at(game.world, x, y)
            if chunk == NULL or not allows_step(game, mobility, node.height, chunk, tile_index(x, y)):
                continue
            if is_blocked(chunk, tile_index(x, y)):
                x, y = unit.x + node.dx, unit.y + node.dy
                chunk = walk(game, unit, node.height, direction, &x, &y)
                if chunk == NULL:
                    continue
                if is_blocked(chunk, tile_index(x, y)):
                    # No way leads past what is here, so it needs no look from its other sides.
                    if square_distance(x - unit.x, y - unit.y) <= radius:
                        visit(search, x - unit.x, y - unit.y)
                    continue
                if not is_new(search, x - unit.x, y - unit.y, radius):
                    continue
            visit(search, x - unit.x, y - unit.y)
            direction = direction if node.first_step == NO_STEP else node.first_step
            height = height_at(chunk, tile_index(x, y))
            search.queue[tail] = SearchNode(x - unit.x, y - unit.y, height, direction)
            tail += 1
            steps = magnitude(x - goal_x) + magnitude(y - goal_y)
            if weapon != NULL and in_range(weapon, steps):
                return direction
            if weapon == NULL and steps < fewest:
                fewest, best = steps, direction
    return best


cdef bint find_footing(Game* game, Entity* unit, int* x, int* y) noexcept nogil:
    """Move x and y to the nearest tile that the unit could stand on, were it free."""
    cdef int steps, index, dx, dy
    cdef Chunk* chunk
    for steps in range(SEARCH_RADIUS + 1):
        for index in range(4 * steps + 2):
            dx = index // 2 - steps
            dy = (steps - magnitude(dx)) * (1 if index & 1 else -1)
            chunk = chunk_at(game.world, x[0] + dx, y[0] + dy)
            if chunk != NULL and can_stand(game, unit, chunk, tile_index(x[0] + dx, y[0] + dy)):
                x[0] += dx
                y[0] += dy
                return True
    return False


cdef bint find_room(Game* game, Entity* unit, int* x, int* y) noexcept nogil:
    """Move x and y to the nearest free tile of ours that the unit could walk to from there."""
    if not find_footing(game, unit, x, y):
        return False
    cdef Chunk* chunk = chunk_at(game.world, x[0], y[0])
    if not is_blocked(chunk, tile_index(x[0], y[0])) and not chunk.zone.ghost:
        return True
    cdef Search* search = &game.search
    cdef SearchNode* node
    cdef int head = 0, tail = 1, direction, dx, dy, tile
    begin(game, x[0], y[0])
    while head < tail:
        node = &search.queue[head]
        head += 1
        for direction in range(4):
            dx, dy = node.dx + step_x(direction), node.dy + step_y(direction)
            chunk = chunk_at(game.world, x[0] + dx, y[0] + dy)
            tile = tile_index(x[0] + dx, y[0] + dy)
            if not is_new(search, dx, dy, SEARCH_RADIUS) or chunk == NULL or is_barrier(game, chunk, tile):
                continue
            if not can_step(game, unit, node.height, chunk, tile):
                continue
            visit(search, dx, dy)
            if not is_blocked(chunk, tile) and not chunk.zone.ghost:
                x[0] += dx
                y[0] += dy
                return True
            search.queue[tail] = SearchNode(dx, dy, height_at(chunk, tile), NO_STEP)
            tail += 1
    return False


cdef bint is_barrier(Game* game, Chunk* chunk, int tile) noexcept nogil:
    """Doors, gates and the walls that can be drilled stop a search as any wall does."""
    cdef int x = chunk.x * CHUNK_SIZE + tile % CHUNK_SIZE, y = chunk.y * CHUNK_SIZE + tile // CHUNK_SIZE
    cdef Entity* other = blocker_in(game.world, chunk, x, y)
    return other != NULL and (not is_unit(other) or (is_hostile(other) and is_wall(game, other)))


cdef bint is_within_reach(Game* game, Entity* mech, int x, int y) noexcept nogil:
    """Whether a mech's reach gets to a tile: over water, cliffs and units, but round walls."""
    cdef Search* search = &game.search
    cdef SearchNode* node
    cdef Chunk* chunk
    cdef int head = 0, tail = 1, ring_end, direction, dx, dy, tile, surface
    begin(game, mech.x, mech.y)
    for _ in range(min(get_reach(mech.fields), SEARCH_RADIUS)):
        ring_end = tail
        while head < ring_end:
            node = &search.queue[head]
            head += 1
            for direction in range(4):
                dx, dy = node.dx + step_x(direction), node.dy + step_y(direction)
                if mech.x + dx == x and mech.y + dy == y:
                    return True
                chunk = chunk_at(game.world, mech.x + dx, mech.y + dy)
                tile = tile_index(mech.x + dx, mech.y + dy)
                if chunk == NULL or not is_new(search, dx, dy, SEARCH_RADIUS):
                    continue
                surface = game.catalog.tiles[chunk.terrain.tiles[tile]].surface
                if surface and not is_barrier(game, chunk, tile):
                    visit(search, dx, dy)
                    search.queue[tail] = SearchNode(dx, dy, 0, NO_STEP)
                    tail += 1
    return mech.x == x and mech.y == y
