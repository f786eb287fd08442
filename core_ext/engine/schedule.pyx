"""Local time.

A turn covers a stretch of the shard's time, from its arrival or the end of that player's previous
turn, whichever is later. Turns are taken in the order of their starts, so one instant for each entity,
`given_until`, is enough to tell which part of a turn it has been given already.
"""

from libc.stdlib cimport qsort

from core_ext.buffers cimport make_room, put_bytes
from core_ext.engine.commands cimport finish_command
from core_ext.engine.entities cimport before_change, find
from core_ext.engine.grid cimport is_view_loaded
from core_ext.engine.limits cimport *
from core_ext.engine.state cimport prefetch


cdef void owe_turns(World* world, Entity* player, int count) noexcept nogil:
    before_change(world, player)
    if count and not player.time.owed_turns:
        put_bytes(&world.owing, &player.id, sizeof(player.id))
    player.time.owed_turns = min(player.time.owed_turns + count, MAX_OWED_TURNS)


cdef int compare_turns(const void* left, const void* right) noexcept nogil:
    cdef const Turn* first = <const Turn*>left
    cdef const Turn* second = <const Turn*>right
    if first.start != second.start:
        return 1 if first.start > second.start else -1
    return (first.id > second.id) - (first.id < second.id)


cdef void list_turn(TurnList* turns, Turn turn) noexcept nogil:
    make_room(&turns.items, turns.count + 1, &turns.capacity, sizeof(Turn))
    turns.items[turns.count] = turn
    turns.count += 1


cdef void list_if_due(World* world, TurnList* turns, Entity* player, Viewer* viewer) noexcept nogil:
    cdef int64_t start = max(now(world), player.time.turn_end, player.time.ready_at)
    if start < now(world) + world.tick_ms:
        list_turn(turns, Turn(player, viewer, start, player.id))


cdef void list_owed_turns(World* world, TurnList* turns) noexcept nogil:
    cdef uint64_t* ids = <uint64_t*>world.owing.data
    cdef size_t index, still_owing = 0
    cdef Entity* player
    for index in range(world.owing.size // sizeof(uint64_t)):
        player = find(world, ids[index])
        if player != NULL and player.time.owed_turns:
            list_if_due(world, turns, player, NULL)
            ids[still_owing] = player.id
            still_owing += 1
    world.owing.size = still_owing * sizeof(uint64_t)


cdef inline void prefetch_next(Viewer** viewers, int left) noexcept nogil:
    if left > 8:
        prefetch(viewers[8])
        prefetch(&viewers[8].command_count)
        prefetch(&viewers[8].commands[0].is_free)
        if viewers[4].command_count:
            prefetch(viewers[4].entity)
            prefetch(&viewers[4].entity.ghost)
            prefetch(&viewers[4].entity.time.turn_end)


cdef void list_due_turns(World* world, TurnList* turns) noexcept nogil:
    """List each player's next turn if it starts within this tick, earliest first, after free actions."""
    cdef Viewer* viewer
    cdef int index
    turns.count = 0
    list_owed_turns(world, turns)
    for index in range(world.with_commands.count):
        prefetch_next(world.with_commands.items + index, world.with_commands.count - index)
        viewer = world.with_commands.items[index]
        if viewer.command_count == 0 or viewer.entity.ghost or viewer.entity.time.owed_turns:
            continue
        if viewer.is_throttled or viewer.commands[0].is_pending or not is_view_loaded(world, viewer.entity):
            continue
        if viewer.commands[0].is_free:
            list_turn(turns, Turn(viewer.entity, viewer, AT_ONCE, viewer.entity.id))
        else:
            list_if_due(world, turns, viewer.entity, viewer)
    if turns.count > 1:
        qsort(turns.items, turns.count, sizeof(Turn), compare_turns)


cdef void refuse_overflow(World* world, Viewer* viewer, int outcome) noexcept nogil:
    """Refuse the commands at the head of a queue that found it full. Results keep their order."""
    while viewer.command_count and viewer.commands[0].overflowed:
        finish_command(world, viewer, outcome)


cdef void limit_queues(World* world, int limit) noexcept nogil:
    """After the tick's turns, let only `limit` commands of each player go on waiting."""
    cdef Viewer* viewer
    cdef int index, position, waiting, kept = 0
    for index in range(world.with_commands.count):
        viewer = world.with_commands.items[index]
        waiting = 0
        # Those that are throttled were in time, and are all kept.
        for position in range(0 if viewer.is_throttled else viewer.command_count):
            waiting += not viewer.commands[position].overflowed
            viewer.commands[position].overflowed |= waiting > limit
        viewer.has_commands = viewer.command_count > 0
        world.with_commands.items[kept] = viewer
        kept += viewer.has_commands
    world.with_commands.count = kept


cdef int64_t grant_time(Entity* entity, Entity* player) noexcept nogil:
    """Give an entity the part of the player's current turn that it has not had, and return its length."""
    cdef int64_t gain = player.time.turn_end - max(player.time.turn_start, entity.time.given_until)
    entity.time.given_at = player.time.turn_start
    entity.time.given_until = max(entity.time.given_until, player.time.turn_end)
    return max(gain, 0)
