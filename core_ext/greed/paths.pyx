"""Breadth-first searches over the land that a unit can cross."""

from libc.string cimport memset

from core_ext.engine.state cimport Chunk, chunk_at, magnitude, square_distance, step_x, step_y, tile_index
from core_ext.greed.state cimport NO_STEP, SEARCH_RADIUS, SEARCH_SIDE, Search, SearchNode
from core_ext.greed.units cimport can_stand, can_step, in_range, turret_of
from core_ext.wire cimport DIRECTION_EAST, DIRECTION_NORTH, DIRECTION_SOUTH, DIRECTION_WEST, VIEW_RADIUS


cdef int direction_towards(int dx, int dy) noexcept nogil:
    if magnitude(dx) >= magnitude(dy):
        return DIRECTION_EAST if dx > 0 else DIRECTION_WEST
    return DIRECTION_SOUTH if dy > 0 else DIRECTION_NORTH


cdef inline bint visit(Search* search, int dx, int dy) noexcept nogil:
    """Whether this is the search's first visit to a tile."""
    cdef int index = (dy + SEARCH_RADIUS) * SEARCH_SIDE + dx + SEARCH_RADIUS
    cdef bint first = search.visited[index] != search.number
    search.visited[index] = search.number
    return first


cdef void begin(Game* game, int x, int y) noexcept nogil:
    cdef Search* search = &game.search
    search.number += 1
    if search.number == 0:
        memset(search.visited, 0, sizeof(search.visited))
        search.number = 1
    visit(search, 0, 0)
    search.queue[0] = SearchNode(0, 0, chunk_at(game.world, x, y).heights[tile_index(x, y)], NO_STEP)


cdef SearchNode* search_from(Game* game, Entity* unit, int x, int y, Entity* target) noexcept nogil:
    """The nearest free tile in range of `target`, round other units; or with no target, past them."""
    cdef Search* search = &game.search
    cdef int radius = VIEW_RADIUS if target != NULL else SEARCH_RADIUS
    cdef int preferred = direction_towards(target.x - x, target.y - y) if target != NULL else 0
    cdef int head = 0, tail = 1, turn, direction, dx, dy, tile
    cdef SearchNode* node
    cdef Chunk* chunk
    begin(game, x, y)
    while head < tail:
        node = &search.queue[head]
        head += 1
        for turn in range(4):
            direction = (preferred + turn) & 3
            dx = node.dx + step_x(direction)
            dy = node.dy + step_y(direction)
            chunk = chunk_at(game.world, x + dx, y + dy)
            tile = tile_index(x + dx, y + dy)
            if square_distance(dx, dy) > radius or chunk == NULL or (target != NULL and chunk.blockers[tile]):
                continue
            if not can_step(game, unit, node.height, chunk, tile) or not visit(search, dx, dy):
                continue
            search.queue[tail] = SearchNode(
                dx, dy, chunk.heights[tile], direction if node.first_step == NO_STEP else node.first_step
            )
            if target == NULL:
                if not chunk.blockers[tile] and not chunk.zone.ghost:
                    return &search.queue[tail]
            elif in_range(turret_of(game, unit), magnitude(x + dx - target.x) + magnitude(y + dy - target.y)):
                return &search.queue[tail]
            tail += 1
    return NULL


cdef int step_into_range(Game* game, Entity* unit, Entity* target) noexcept nogil:
    """The first step of a shortest way to where the unit can hit its target, or NO_STEP."""
    cdef SearchNode* goal = search_from(game, unit, unit.x, unit.y, target)
    return goal.first_step if goal != NULL else NO_STEP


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
    if not chunk.blockers[tile_index(x[0], y[0])] and not chunk.zone.ghost:
        return True
    cdef SearchNode* room = search_from(game, unit, x[0], y[0], NULL)
    if room != NULL:
        x[0] += room.dx
        y[0] += room.dy
    return room != NULL
