from core_ext.buffers cimport Buffer
from core_ext.engine.state cimport Chunk

cdef void put_runs(Buffer* out, Chunk* chunk, int left, int top, int side) noexcept nogil
