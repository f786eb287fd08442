from libc.stdint cimport int64_t, uint64_t

from core_ext.engine.state cimport Entity, Viewer, World

cdef enum:
    AT_ONCE = -1  # The start of an action that takes no turn.


cdef struct Turn:
    Entity* player
    Viewer* viewer  # NULL for a turn that was taken on another shard, and only gives time here.
    int64_t start
    uint64_t id  # The player's, at hand for sorting.

cdef struct TurnList:
    Turn* items
    int count
    int capacity


cdef void owe_turns(World* world, Entity* player, int count) noexcept nogil
cdef void list_due_turns(World* world, TurnList* turns) noexcept nogil
cdef void refuse_overflow(World* world, Viewer* viewer, int outcome) noexcept nogil
cdef void limit_queues(World* world, int limit) noexcept nogil
cdef int64_t grant_time(Entity* entity, Entity* player) noexcept nogil


cdef inline int64_t now(World* world) noexcept nogil:
    """The shard's time at the start of the tick being prepared, in milliseconds."""
    return <int64_t>world.tick * world.tick_ms


cdef inline bint is_paused(Entity* player, int64_t instant) noexcept nogil:
    return not player.time.turn_start <= instant < player.time.turn_end
