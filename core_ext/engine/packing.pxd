from core_ext.engine.state cimport Entity, Inventory, Thing, World

cdef void copy_things(Inventory* copy, Inventory* source) noexcept nogil
cdef void store_things(World* world, Entity* entity, Inventory* things) noexcept nogil
cdef Inventory* peek_inventory(Entity* entity, Inventory* scratch) noexcept nogil
cdef void unpack(Entity* entity) noexcept nogil
cdef void drop_unpacked(World* world) noexcept nogil
cdef void free_packing(World* world) noexcept nogil


cdef inline bint is_packed(Entity* entity) noexcept nogil:
    return entity.inventory.things == NULL and entity.inventory.count


cdef inline Inventory* inventory_of(Entity* entity) noexcept nogil:
    """Its things stay where they are until it changes, or the tick ends."""
    if is_packed(entity):
        unpack(entity)
    return &entity.inventory


cdef inline Thing* things_of(Entity* entity) noexcept nogil:
    return inventory_of(entity).things
