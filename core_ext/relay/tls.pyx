"""TLS without sockets: bytes in, bytes out. OpenSSL does all of it, through the standard library.

A whole record costs a few calls of C methods, with no Python frame and no exception.

The sessions of an endpoint share one pair of memory BIOs, since a BIO never shrinks and a shared one stays
in the cache. So every method leaves both empty, whatever happens. OpenSSL keeps a partial record itself.
"""

from ssl import MemoryBIO, SSLWantReadError

from libc.stdint cimport uint8_t

from core_ext.buffers cimport Buffer, put_bytes, release, take_bytes

cdef enum:
    RECORD_BYTES = 16384  # The most plaintext that TLS allows in one.

cdef object record_bytes = RECORD_BYTES


cdef bytes into_bytes(Buffer* buffer):
    cdef bytes content = take_bytes(buffer)
    release(buffer)
    return content


cdef class TlsEndpoint:
    def __cinit__(self, context, server_hostname=None):
        self.context = context
        self.server_hostname = server_hostname
        self.incoming = MemoryBIO()
        self.outgoing = MemoryBIO()
        self.record = bytearray(RECORD_BYTES)


cdef class TlsSession:
    def __cinit__(self, TlsEndpoint endpoint not None):
        self.endpoint = endpoint
        self.ssl_object = endpoint.context.wrap_bio(
            endpoint.incoming, endpoint.outgoing, endpoint.server_hostname is None, endpoint.server_hostname
        )
        # SSLObject's read and write are Python functions that only call this object's.
        self.native = self.ssl_object._sslobj

    cdef int decrypt(self, const uint8_t* data, size_t size, Buffer* plaintext, Buffer* reply) except -1:
        """Add what the bytes carry to `plaintext`, and what TLS itself must answer to `reply`."""
        if self.has_ended:
            return 0
        incoming = self.endpoint.incoming
        try:
            incoming.write(data[:size])
            self.read_records(plaintext)
        except SSLWantReadError:
            pass
        except OSError as error:
            self.fail(error)
        finally:
            if incoming.pending:
                incoming.read()
            if self.endpoint.outgoing.pending:
                self.take_output(reply)
        return 0

    cdef int read_records(self, Buffer* plaintext) except -1:
        cdef bytearray record = self.endpoint.record
        cdef size_t size
        if not self.is_established:
            self.ssl_object.do_handshake()
            self.is_established = True
        # OpenSSL takes one record at a time, so an empty BIO means that another read would only raise.
        while self.endpoint.incoming.pending and not self.has_ended:
            size = self.native.read(record_bytes, record)
            put_bytes(plaintext, <char*>record, size)
            self.has_ended = size == 0
        return 0

    cdef int encrypt(self, const uint8_t* data, size_t size, Buffer* out) except -1:
        cdef size_t done = 0
        while done < size and not self.is_closed:
            try:
                done += <size_t>self.native.write(data[done:min(size, done + RECORD_BYTES)])
            except OSError as error:
                self.fail(error)
            finally:
                self.take_output(out)
        return 0

    cdef int put_close_notify(self, Buffer* out) except -1:
        if self.is_closed:
            return 0
        self.is_closed = self.has_ended = True
        try:
            self.ssl_object.unwrap()
        except OSError:
            pass  # It would wait for the peer's.
        finally:
            self.take_output(out)
        return 0

    cdef int take_output(self, Buffer* out) except -1:
        cdef bytes output = self.endpoint.outgoing.read()
        put_bytes(out, <char*>output, len(output))
        return 0

    cdef int fail(self, error) except -1:
        self.failure = error
        self.is_closed = self.has_ended = True
        return 0

    def receive(self, bytes data not None):
        cdef Buffer plaintext = Buffer(NULL, 0, 0), reply = Buffer(NULL, 0, 0)
        self.decrypt(data, len(data), &plaintext, &reply)
        return into_bytes(&plaintext), into_bytes(&reply)

    def send(self, bytes plaintext not None):
        cdef Buffer out = Buffer(NULL, 0, 0)
        self.encrypt(plaintext, len(plaintext), &out)
        return into_bytes(&out)

    def close(self):
        cdef Buffer out = Buffer(NULL, 0, 0)
        self.put_close_notify(&out)
        return into_bytes(&out)
