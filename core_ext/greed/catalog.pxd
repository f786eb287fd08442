from core_ext.greed.state cimport Catalog

cdef enum:
    TRIGGER_SCRIPTED
    TRIGGER_REPAIR
    TRIGGER_SWITCH
    TRIGGER_DOOR

cdef int fill_catalog(Catalog* catalog, content) except -1
