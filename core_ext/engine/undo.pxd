from core_ext.engine.state cimport Chunk, Entity, Saved, Viewer, World

cdef Saved* save_entity(World* world, Entity* entity) noexcept nogil
cdef void save_contents(World* world, Entity* entity) noexcept nogil
cdef void save_size(World* world, size_t* size) noexcept nogil
cdef void save_output(World* world, Viewer* viewer) noexcept nogil
cdef void save_absence(World* world, Chunk* chunk) noexcept nogil


cdef inline void before_change(World* world, Entity* entity) noexcept nogil:
    if world.undo.is_open:
        save_entity(world, entity)


cdef inline void before_contents_change(World* world, Entity* entity) noexcept nogil:
    if world.undo.is_open:
        save_contents(world, entity)
