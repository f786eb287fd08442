from core_ext.greed.state cimport Catalog

cdef int fill_catalog(Catalog* catalog, content) except -1
