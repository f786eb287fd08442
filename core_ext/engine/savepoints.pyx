"""Lets the rules in Python change the world whole or not at all. Ids that were issued stay used."""

from libc.stdlib cimport free
from libc.string cimport memcpy

from core_ext.buffers cimport release
from core_ext.engine.entities cimport log_size, reinstall, remove, set_ghost
from core_ext.engine.eviction cimport unload
from core_ext.engine.grid cimport place
from core_ext.engine.state cimport NOBODY, Chunk, Entity, UndoEntity, UndoLog, UndoOutput, UndoSize
from core_ext.engine.viewers cimport drop_viewer


cdef void open_savepoint(World* world) noexcept nogil:
    world.undo.is_open = True
    memcpy(world.undo.ledger, world.ledger, sizeof(world.ledger))
    log_size(world, &world.lingering.size)
    log_size(world, &world.owing.size)


cdef void release_savepoint(World* world) noexcept nogil:
    cdef UndoLog* undo = &world.undo
    cdef UndoEntity* saved
    for saved in (<UndoEntity*>undo.entities.data)[:undo.entities.size // sizeof(UndoEntity)]:
        free(saved.before.inventory.things)
        release(&saved.before.notes)
        # A player who was taken out has kept their viewer, in case they had to be put back.
        if saved.entity.chunk == NULL and saved.entity.viewer != NOBODY:
            drop_viewer(world, world.viewers.items[saved.entity.viewer])
    undo.is_open = False
    undo.entities.size = undo.sizes.size = undo.outputs.size = undo.new_chunks.size = 0


cdef void restore(World* world, UndoEntity* saved) noexcept nogil:
    cdef Entity* entity = saved.entity
    cdef Entity before = saved.before
    if entity.chunk == NULL:
        reinstall(world, entity, before.x, before.y)
    else:
        place(world, entity, before.x, before.y)
    set_ghost(world, entity, before.ghost)
    if saved.has_contents:
        # The changed ones are freed with the savepoint.
        saved.before.inventory, saved.before.notes = entity.inventory, entity.notes
    else:
        before.inventory, before.notes = entity.inventory, entity.notes
    before.entry, before.blocks, before.dirty = entity.entry, entity.blocks, True
    entity[0] = before


cdef void roll_back(World* world) noexcept nogil:
    cdef UndoLog* undo = &world.undo
    cdef UndoEntity* entities = <UndoEntity*>undo.entities.data
    cdef UndoSize* sizes = <UndoSize*>undo.sizes.data
    cdef UndoOutput* outputs = <UndoOutput*>undo.outputs.data
    cdef int index, count = undo.entities.size // sizeof(UndoEntity)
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
    for index in range(<int>(undo.sizes.size // sizeof(UndoSize)) - 1, -1, -1):
        sizes[index].where[0] = sizes[index].size
    for index in range(<int>(undo.outputs.size // sizeof(UndoOutput)) - 1, -1, -1):
        outputs[index].viewer.results.size = outputs[index].results_size
        outputs[index].viewer.event_count = outputs[index].event_count
    memcpy(world.ledger, undo.ledger, sizeof(world.ledger))
    release_savepoint(world)
