"""The ground round a flag: the tiles that a mech could walk to from it, were no unit in the way."""

from libc.string cimport memset

from core_ext.engine.grid cimport blocker_in
from core_ext.engine.state cimport Chunk, chunk_at, height_at, square_distance, step_x, step_y, tile_index
from core_ext.greed.state cimport NO_STEP, SearchNode
from core_ext.greed.units cimport can_step, is_unit

cdef enum:
    UNSEEN
    OPEN
    CLOSED


cdef inline unsigned char* mark_at(Ground* ground, int x, int y) noexcept nogil:
    if square_distance(x - ground.x, y - ground.y) > GROUND_RADIUS:
        return NULL
    return &ground.marks[(y - ground.y + GROUND_RADIUS) * GROUND_SIDE + x - ground.x + GROUND_RADIUS]


cdef void clear_ground(Ground* ground, Entity* flag) noexcept nogil:
    memset(ground, 0, sizeof(Ground))
    ground.x, ground.y = flag.x, flag.y


cdef void close_tile(Ground* ground, int x, int y) noexcept nogil:
    if mark_at(ground, x, y) != NULL:
        mark_at(ground, x, y)[0] = CLOSED


cdef bint is_on_ground(Ground* ground, int x, int y) noexcept nogil:
    return mark_at(ground, x, y) != NULL and mark_at(ground, x, y)[0] == OPEN


cdef void flood(Game* game, Ground* ground, Entity* mech) noexcept nogil:
    cdef SearchNode* queue = game.search.queue
    cdef Chunk* chunk = chunk_at(game.world, ground.x, ground.y)
    cdef Entity* other
    cdef unsigned char* mark
    cdef int head = 0, direction, x, y
    queue[0] = SearchNode(0, 0, height_at(chunk, tile_index(ground.x, ground.y)), NO_STEP)
    while head <= ground.count:
        for direction in range(4):
            x = ground.x + queue[head].dx + step_x(direction)
            y = ground.y + queue[head].dy + step_y(direction)
            mark, chunk = mark_at(ground, x, y), chunk_at(game.world, x, y)
            if mark == NULL or mark[0] != UNSEEN or chunk == NULL:
                continue
            other = blocker_in(game.world, chunk, x, y)
            if other != NULL and not is_unit(other):
                mark[0] = CLOSED
                ground.triggers += 1
            elif can_step(game, mech, queue[head].height, chunk, tile_index(x, y)):
                mark[0] = OPEN
                ground.count += 1
                queue[ground.count] = SearchNode(
                    x - ground.x, y - ground.y, height_at(chunk, tile_index(x, y)), NO_STEP
                )
        head += 1
