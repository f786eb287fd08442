from libc.stdint cimport int64_t, uint64_t

from core_ext.buffers cimport make_room
from core_ext.engine.idmap cimport map_get
from core_ext.engine.limits cimport *
from core_ext.engine.state cimport Entity, EntityList, UndoEntity, Viewer, World, Zone, prefetch_entity

cdef Entity* find_player(World* world, uint64_t account) noexcept nogil

cdef Entity* create(World* world, Entity* model, int x, int y) noexcept nogil
cdef void set_field(World* world, Entity* entity, int field, int64_t value) noexcept nogil
cdef void move(World* world, Entity* entity, int x, int y) noexcept nogil
cdef void remove(World* world, Entity* entity) noexcept nogil
cdef void set_ghost(World* world, Entity* entity, bint ghost) noexcept nogil

cdef Entity* install(World* world, Entity* model, int x, int y) noexcept nogil
cdef void reinstall(World* world, Entity* entity, int x, int y) noexcept nogil
cdef void uninstall(World* world, Entity* entity) noexcept nogil
cdef void recycle(World* world, Entity* entity) noexcept nogil
cdef void clear_dirty(World* world) noexcept nogil
cdef void sort_from(EntityList* entities, int first) noexcept nogil

cdef UndoEntity* log_entity(World* world, Entity* entity) noexcept nogil
cdef void log_contents(World* world, Entity* entity) noexcept nogil
cdef void log_size(World* world, size_t* size) noexcept nogil
cdef void log_output(World* world, Viewer* viewer) noexcept nogil


cdef inline Entity* find(World* world, uint64_t entity_id) noexcept nogil:
    return <Entity*>map_get(&world.by_id, entity_id) if entity_id else NULL


cdef inline void append(EntityList* entities, Entity* entity) noexcept nogil:
    make_room(&entities.items, entities.count + 1, &entities.capacity, sizeof(Entity*))
    entities.items[entities.count] = entity
    entities.count += 1


cdef inline void mark_dirty(World* world, Entity* entity) noexcept nogil:
    if not entity.dirty:
        entity.dirty = True
        append(&world.dirty, entity)


cdef inline uint64_t next_id(Zone* zone) noexcept nogil:
    zone.ids_issued += 1
    return zone.ids_issued << ZONE_BITS | zone.index


cdef inline Entity* entity_at(EntityList* entities, int index) noexcept nogil:
    """For a loop over a long list: it also prefetches a later one."""
    if index + 8 < entities.count:
        prefetch_entity(entities.items[index + 8])
    return entities.items[index]


cdef inline void sort_by_id(EntityList* entities) noexcept nogil:
    sort_from(entities, 0)


cdef inline void before_change(World* world, Entity* entity) noexcept nogil:
    if world.undo.is_open:
        log_entity(world, entity)


cdef inline void before_contents_change(World* world, Entity* entity) noexcept nogil:
    if world.undo.is_open:
        log_contents(world, entity)
