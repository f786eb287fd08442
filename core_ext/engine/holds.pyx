"""What entities carry. Like the API in `entities`, each change here is recorded and shown."""

from libc.stdint cimport UINT32_MAX
from libc.string cimport memcpy, memmove

from core_ext.buffers cimport put_bytes, with_room
from core_ext.engine.entities cimport next_id, touch
from core_ext.engine.records cimport journal_for
from core_ext.engine.state cimport HOLD_BIT, NOBODY, NOTES_BIT, bit
from core_ext.engine.undo cimport before_contents_change


cdef uint64_t issue_id(World* world, Entity* near) noexcept nogil:
    """A new id from the zone where one of our entities stands."""
    journal_for(world, near.chunk)
    return next_id(near.chunk.zone)


cdef int find_thing(Hold* hold, uint64_t thing_id) noexcept nogil:
    cdef int index
    for index in range(hold.count):
        if hold.things[index].id == thing_id:
            return index
    return NOBODY


cdef int tree_end(Hold* hold, int index) noexcept nogil:
    """The index after a thing and all that is inside it."""
    cdef int end = index + 1
    while end < hold.count and hold.things[end].depth > hold.things[index].depth:
        end += 1
    return end


cdef void splice(Hold* hold, int at, Thing* things, int count, int depth) noexcept nogil:
    """Copy whole trees from another array, with their roots at `depth`. This alone records nothing."""
    cdef int index
    if count == 0:
        return
    hold.things = <Thing*>with_room(hold.things, hold.count + count, &hold.capacity, sizeof(Thing))
    memmove(hold.things + at + count, hold.things + at, (hold.count - at) * sizeof(Thing))
    memcpy(hold.things + at, things, count * sizeof(Thing))
    hold.count += count
    for index in range(at, at + count):
        hold.things[index].depth += depth - things[0].depth


cdef void touch_hold(World* world, Entity* holder) noexcept nogil:
    holder.changed |= bit(HOLD_BIT)
    holder.hold_changed_at = world.tick
    touch(world, holder)


cdef void put_things(World* world, Entity* holder, int at, Hold* things, int depth) noexcept nogil:
    """Move all the trees in `things`, which is left empty, into a hold."""
    cdef int index
    if things.count == 0:
        return
    before_contents_change(world, holder)
    splice(&holder.hold, at, things.things, things.count, depth)
    for index in range(at, at + things.count):
        holder.hold.things[index].changed_at = world.tick
    things.count = 0
    touch_hold(world, holder)


cdef void cut_tree(World* world, Entity* holder, int index, Hold* into) noexcept nogil:
    """Take out a thing with all that is inside it, and add it to `into` unless that is NULL."""
    cdef Hold* hold = &holder.hold
    cdef int end = tree_end(hold, index)
    before_contents_change(world, holder)
    if into != NULL:
        splice(into, into.count, hold.things + index, end - index, 0)
    memmove(hold.things + index, hold.things + end, (hold.count - end) * sizeof(Thing))
    hold.count -= end - index
    touch_hold(world, holder)


cdef void mark_tree(World* world, Entity* holder, int index, Hold* into) noexcept nogil:
    """Copy a tree into `into`, and leave it for `cut_marked`. Cutting many one by one costs their square."""
    cdef int inside, end = tree_end(&holder.hold, index)
    before_contents_change(world, holder)
    splice(into, into.count, holder.hold.things + index, end - index, 0)
    for inside in range(index, end):
        holder.hold.things[inside].changed_at = UINT32_MAX


cdef void cut_marked(World* world, Entity* holder) noexcept nogil:
    cdef Hold* hold = &holder.hold
    cdef int index, kept = 0
    for index in range(hold.count):
        if hold.things[index].changed_at != UINT32_MAX:
            if kept < index:
                hold.things[kept] = hold.things[index]
            kept += 1
    if kept < hold.count:
        hold.count = kept
        touch_hold(world, holder)


cdef void set_thing(World* world, Entity* holder, int index, int field, int64_t value) noexcept nogil:
    cdef Thing* thing = holder.hold.things + index
    if thing.fields[field] != value:
        before_contents_change(world, holder)
        thing.fields[field] = value
        thing.changed_at = world.tick
        touch_hold(world, holder)


cdef void set_notes(World* world, Entity* entity, const void* notes, size_t size) noexcept nogil:
    before_contents_change(world, entity)
    entity.notes.size = 0
    put_bytes(&entity.notes, notes, size)
    entity.changed |= bit(NOTES_BIT)
    touch(world, entity)


cdef void copy_hold(World* world, Entity* entity, Hold* hold) noexcept nogil:
    cdef Hold borrowed = hold[0]
    before_contents_change(world, entity)
    entity.hold.count = 0
    put_things(world, entity, 0, &borrowed, 0)
    touch_hold(world, entity)
