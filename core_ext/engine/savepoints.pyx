"""Lets the rules in Python change the world whole or not at all. Ids that were issued stay used."""

from libc.stdlib cimport free
from libc.string cimport memcpy

from core_ext.buffers cimport release
from core_ext.engine.entities cimport reinstall, remove, set_ghost
from core_ext.engine.grid cimport place
from core_ext.engine.residency cimport unload
from core_ext.engine.state cimport NOBODY, Chunk, Entity, Saved, SavedOutput, SavedSize, Undo
from core_ext.engine.undo cimport save_size
from core_ext.engine.viewers cimport drop_viewer


cdef void open_savepoint(World* world) noexcept nogil:
    world.undo.is_open = True
    memcpy(world.undo.ledger, world.ledger, sizeof(world.ledger))
    save_size(world, &world.lingering.size)
    save_size(world, &world.owing.size)


cdef void release_savepoint(World* world) noexcept nogil:
    cdef Undo* undo = &world.undo
    cdef Saved* saved
    for saved in (<Saved*>undo.entities.data)[:undo.entities.size // sizeof(Saved)]:
        free(saved.before.hold.things)
        release(&saved.before.notes)
        # A player who was taken out has kept their viewer, in case they had to be put back.
        if saved.entity.chunk == NULL and saved.entity.viewer != NOBODY:
            drop_viewer(world, world.viewers.items[saved.entity.viewer])
    undo.is_open = False
    undo.entities.size = undo.sizes.size = undo.outputs.size = undo.new_chunks.size = 0


cdef void restore(World* world, Saved* saved) noexcept nogil:
    cdef Entity* entity = saved.entity
    cdef Entity before = saved.before
    if entity.chunk == NULL:
        reinstall(world, entity, before.x, before.y)
    else:
        place(world, entity, before.x, before.y)
    set_ghost(world, entity, before.ghost)
    if saved.has_contents:
        # The changed ones are freed with the savepoint.
        saved.before.hold, saved.before.notes = entity.hold, entity.notes
    else:
        before.hold, before.notes = entity.hold, entity.notes
    before.spot, before.touched = entity.spot, True
    entity[0] = before


cdef void roll_back(World* world) noexcept nogil:
    cdef Undo* undo = &world.undo
    cdef Saved* entities = <Saved*>undo.entities.data
    cdef SavedSize* sizes = <SavedSize*>undo.sizes.data
    cdef SavedOutput* outputs = <SavedOutput*>undo.outputs.data
    cdef int index, count = undo.entities.size // sizeof(Saved)
    undo.is_open = False
    # New ones first, since one may have the id or the tile of one that was removed.
    for index in range(count):
        if entities[index].is_new and entities[index].entity.chunk != NULL:
            remove(world, entities[index].entity)
    for index in range(count):
        if not entities[index].is_new:
            restore(world, entities + index)
    for index in range(<int>(undo.new_chunks.size // sizeof(Chunk*))):
        unload(world, (<Chunk**>undo.new_chunks.data)[index])
    for index in range(<int>(undo.sizes.size // sizeof(SavedSize)) - 1, -1, -1):
        sizes[index].where[0] = sizes[index].size
    for index in range(<int>(undo.outputs.size // sizeof(SavedOutput)) - 1, -1, -1):
        outputs[index].viewer.results.size = outputs[index].results_size
        outputs[index].viewer.event_count = outputs[index].event_count
    memcpy(world.ledger, undo.ledger, sizeof(world.ledger))
    release_savepoint(world)
