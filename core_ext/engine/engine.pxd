from libc.stdint cimport uint64_t

from core_ext.engine.state cimport Chunk, Entity, KeyTable, World, Zone


cdef class Engine:
    cdef World* world
    cdef KeyTable* tables
    cdef tuple fields
    cdef list departures
    cdef dict ledger_lines

    cdef int define(self, fields, dict tables, verbs, dict ledger_lines) except -1
    cdef void play_tick(self) noexcept nogil
    cdef Zone* get_zone(self, int zone) except NULL
    cdef Chunk* get_chunk(self, int x, int y) except NULL
    cdef Entity* get_player(self, uint64_t account) except NULL
    cdef int check_between_ticks(self) except -1
    cdef int check_bounds(self, int x, int y) except -1
    cdef int add_departure(self, Entity* entity) except -1
