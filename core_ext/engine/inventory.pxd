from libc.stdint cimport int64_t, uint64_t

from core_ext.engine.state cimport Entity, Inventory, Thing, World

cdef uint64_t issue_id(World* world, Entity* near) noexcept nogil
cdef int find_thing(Inventory* inventory, uint64_t thing_id) noexcept nogil
cdef int tree_end(Inventory* inventory, int index) noexcept nogil
cdef void splice(Inventory* inventory, int at, Thing* things, int count, int depth) noexcept nogil

cdef void put_things(World* world, Entity* holder, int at, Inventory* things, int depth) noexcept nogil
cdef void cut_tree(World* world, Entity* holder, int index, Inventory* into) noexcept nogil
cdef void mark_tree(World* world, Entity* holder, int index, Inventory* into) noexcept nogil
cdef void cut_marked(World* world, Entity* holder) noexcept nogil
cdef void set_thing(World* world, Entity* holder, int index, int field, int64_t value) noexcept nogil
cdef void set_notes(World* world, Entity* entity, const void* notes, size_t size) noexcept nogil
cdef void copy_inventory(World* world, Entity* entity, Inventory* inventory) noexcept nogil
