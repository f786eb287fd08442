from libc.stdint cimport uint32_t

from core_ext.engine.state cimport SpotList, Vantage, World

cdef void scan(World* world, int x, int y, int radius, uint32_t kinds, SpotList* found) noexcept nogil
cdef void scan_news(World* world, int x, int y, Vantage last, SpotList* found) noexcept nogil
cdef void fetch_land(World* world, int x, int y, uint32_t kinds) noexcept nogil
