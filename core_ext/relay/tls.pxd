from libc.stdint cimport uint8_t

from core_ext.buffers cimport Buffer


cdef class TlsEndpoint:
    cdef object context
    cdef object server_hostname
    cdef object incoming
    cdef object outgoing
    cdef bytearray record


cdef class TlsSession:
    cdef TlsEndpoint endpoint
    cdef object ssl_object
    cdef object native
    cdef bint is_closed
    cdef readonly bint is_established
    cdef readonly bint has_ended
    cdef readonly object failure

    cdef int decrypt(self, const uint8_t* data, size_t size, Buffer* plaintext, Buffer* reply) except -1
    cdef int encrypt(self, const uint8_t* data, size_t size, Buffer* out) except -1
    cdef int put_close_notify(self, Buffer* out) except -1
    cdef int read_records(self, Buffer* plaintext) except -1
    cdef int take_output(self, Buffer* out) except -1
    cdef int fail(self, error) except -1
