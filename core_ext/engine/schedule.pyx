"""Local time.

A turn covers a stretch of the shard's time, from its arrival or the end of that player's previous
turn, whichever is later. Turns are taken in the order of their starts, so one instant for each unit,
`given_until`, is enough to tell which part of a turn it has been given already.
"""

from libc.stdint cimport uint64_t
from libc.stdlib cimport qsort

from core_ext.buffers cimport with_room
from core_ext.engine.commands cimport finish_command
from core_ext.engine.state cimport chunk_at, in_bounds, step_x, step_y


cdef bint can_step_anywhere(World* world, Entity* player) noexcept nogil:
    # Otherwise a slow load would pass for a wall.
    cdef int direction, x, y
    for direction in range(4):
        x = player.x + step_x(direction)
        y = player.y + step_y(direction)
        if in_bounds(world, x, y) and chunk_at(world, x, y) == NULL:
            return False
    return True


cdef int compare_turns(const void* left, const void* right) noexcept nogil:
    cdef const Turn* first = <const Turn*>left
    cdef const Turn* second = <const Turn*>right
    if first.start != second.start:
        return 1 if first.start > second.start else -1
    cdef uint64_t first_id = first.viewer.entity.id, second_id = second.viewer.entity.id
    return (first_id > second_id) - (first_id < second_id)


cdef void list_due_turns(World* world, TurnList* turns) noexcept nogil:
    """List each player's next turn if it starts within this tick, earliest first."""
    cdef Viewer* viewer
    cdef int64_t start
    turns.count = 0
    turns.items = <Turn*>with_room(turns.items, world.commanding.count, &turns.capacity, sizeof(Turn))
    for viewer in world.commanding.items[:world.commanding.count]:
        if viewer.command_count == 0:
            continue
        start = max(now(world), viewer.entity.time.turn_end)
        if start < now(world) + world.tick_ms and can_step_anywhere(world, viewer.entity):
            turns.items[turns.count] = Turn(viewer, start)
            turns.count += 1
    if turns.count > 1:
        qsort(turns.items, turns.count, sizeof(Turn), compare_turns)


cdef void refuse_overflow(World* world, Viewer* viewer, int outcome) noexcept nogil:
    """Refuse the commands at the head of a queue that found it full. Results keep their order."""
    while viewer.command_count and viewer.commands[0].overflowed:
        finish_command(world, viewer, outcome)


cdef void limit_queues(World* world, int limit) noexcept nogil:
    """After the tick's turns, let only `limit` commands of each player go on waiting."""
    cdef Viewer* viewer
    cdef int index, position, waiting, still_commanding = 0
    for index in range(world.commanding.count):
        viewer = world.commanding.items[index]
        waiting = 0
        for position in range(viewer.command_count):
            waiting += not viewer.commands[position].overflowed
            viewer.commands[position].overflowed |= waiting > limit
        viewer.commanding = viewer.command_count > 0
        world.commanding.items[still_commanding] = viewer
        still_commanding += viewer.commanding
    world.commanding.count = still_commanding


cdef int64_t take_time(Entity* unit, Entity* player) noexcept nogil:
    """Give a unit the part of the player's current turn that it has not had, and return its length."""
    cdef int64_t gain = player.time.turn_end - max(player.time.turn_start, unit.time.given_until)
    unit.time.given_at = player.time.turn_start
    unit.time.given_until = max(unit.time.given_until, player.time.turn_end)
    return max(gain, 0)
