from libc.stdint cimport uint64_t

from core_ext.engine.state cimport Entity, World

cdef void depart(World* world, Entity* entity, int x, int y) noexcept nogil
cdef Entity* arrive(World* world, Entity* model, int x, int y) noexcept nogil
cdef void show_ghost(World* world, Entity* model) noexcept nogil
cdef void update_ghost(World* world, Entity* ghost, Entity* model, uint64_t mask) noexcept nogil
cdef void linger(World* world, Entity* ghost, bint in_transit) noexcept nogil
cdef void drop_lingering(World* world) noexcept nogil
