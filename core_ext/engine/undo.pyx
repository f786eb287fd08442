"""While a savepoint is open, the mutation API copies each thing here before it first changes it."""

from libc.string cimport memcpy, memset

from core_ext.buffers cimport Buffer, put_bytes, with_room
from core_ext.engine.state cimport Hold, SavedOutput, SavedSize, Thing


cdef Saved* save_entity(World* world, Entity* entity) noexcept nogil:
    cdef Saved* saved = <Saved*>world.undo.entities.data
    cdef Saved fresh
    cdef int index, count = world.undo.entities.size // sizeof(Saved)
    for index in range(count - 1, -1, -1):
        if saved[index].entity == entity:
            return saved + index
    fresh.entity, fresh.is_new, fresh.has_contents = entity, False, False
    fresh.before = entity[0]
    memset(&fresh.before.hold, 0, sizeof(Hold))
    memset(&fresh.before.notes, 0, sizeof(Buffer))
    put_bytes(&world.undo.entities, &fresh, sizeof(fresh))
    return <Saved*>world.undo.entities.data + count


cdef void save_contents(World* world, Entity* entity) noexcept nogil:
    """Its hold and notes, which may be large and seldom change."""
    cdef Saved* saved = save_entity(world, entity)
    cdef Hold* copy = &saved.before.hold
    if saved.has_contents or saved.is_new:
        return
    saved.has_contents = True
    copy.count = entity.hold.count
    if copy.count:
        copy.things = <Thing*>with_room(NULL, copy.count, &copy.capacity, sizeof(Thing))
        memcpy(copy.things, entity.hold.things, copy.count * sizeof(Thing))
    put_bytes(&saved.before.notes, entity.notes.data, entity.notes.size)


cdef void save_size(World* world, size_t* size) noexcept nogil:
    """Of a buffer that only grows while the savepoint is open."""
    cdef SavedSize saved = SavedSize(size, size[0])
    put_bytes(&world.undo.sizes, &saved, sizeof(saved))


cdef void save_output(World* world, Viewer* viewer) noexcept nogil:
    cdef SavedOutput saved = SavedOutput(viewer, viewer.results.size, viewer.event_count)
    put_bytes(&world.undo.outputs, &saved, sizeof(saved))


cdef void save_absence(World* world, Chunk* chunk) noexcept nogil:
    put_bytes(&world.undo.new_chunks, &chunk, sizeof(chunk))
