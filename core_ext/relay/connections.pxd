from libc.stdint cimport int64_t, uint8_t, uint64_t

from core_ext.buffers cimport Buffer
from core_ext.relay.system cimport MAX_SOCKET_OPS, Ring, SocketOp
from core_ext.relay.tls cimport TlsSession

cdef enum:
    SLOT_BITS = 20

cdef enum State:
    UNUSED
    HANDSHAKE  # Waiting for the HELLO.
    OPEN
    CLOSING  # Sending its last bytes, then waiting for the client to hang up.
    CLOSED  # Until the gateway has heard of it.

cpdef enum RelayEvent:
    HELLO
    BYE
    ACCOUNT
    FELL_BEHIND
    CAUGHT_UP
    GONE
    MALFORMED
    OVERSIZED
    UNKNOWN_FRAME
    TOO_FREQUENT
    TIMED_OUT
    TOO_SLOW


cdef struct Connection:
    int slot
    int fd  # Or -1 for one that writes to a sink.
    void* tls  # Its TlsSession, which `tls_sessions` keeps alive, or NULL.
    State state
    int link
    uint64_t route  # 0 while it has none.
    bint behind
    bint is_ignored  # It broke a rule or said BYE, so nothing more from it counts.
    bint has_queued_send
    bint is_websocket
    bint in_message  # Of a WebSocket, whose next fragment is due.
    int64_t received_at
    int64_t sent_at
    int64_t deadline  # For the handshake, for catching up or for closing. 0 for none.
    int64_t tokens  # Of its rate limit, in thousandths of a frame.
    Buffer partial
    Buffer partial_message
    Buffer backlog  # As it goes on the wire, so after TLS.


cdef class Connections:
    cdef Connection* slots
    cdef readonly int capacity
    cdef int used
    cdef list unused
    cdef dict sinks
    cdef dict tls_sessions
    cdef dict on_forgotten
    cdef Buffer outgoing
    cdef Buffer records
    cdef Ring ring
    cdef SocketOp sends[MAX_SOCKET_OPS]
    cdef int send_count
    cdef Buffer send_bytes
    cdef list events
    cdef list backlogged  # The slots of those that have a backlog.
    cdef int64_t now
    cdef readonly int count
    cdef readonly uint64_t bytes_sent
    cdef readonly uint64_t packets_sent
    cdef readonly uint64_t bytes_received
    cdef readonly uint64_t packets_received

    cdef Connection* add(self, int fd, bint is_websocket, TlsSession tls) except NULL
    cdef Connection* get(self, int slot) except NULL
    cdef int notify(self, Connection* connection, RelayEvent event, bytes payload=*) except -1
    cdef int ignore(self, Connection* connection, RelayEvent event) except -1
    cdef int transmit(self, Connection* connection, const uint8_t* data, size_t size) except -1
    cdef int queue_send(self, Connection* connection, const uint8_t* data, size_t size) except -1
    cdef int flush_sends(self) except -1
    cdef ssize_t count_sent(self, Connection* connection, ssize_t result) except -1
    cdef int keep_unsent(self, Connection* connection, const uint8_t* data, size_t size) except -1
    cdef int put_on_stream(self, Connection* connection, const uint8_t* data, size_t size) except -1
    cdef int put_on_wire(self, Connection* connection, const uint8_t* data, size_t size) except -1
    cdef int shut(self, Connection* connection, const uint8_t* data, size_t size) except -1
    cdef ssize_t write_some(self, Connection* connection, const uint8_t* data, size_t size) except -1
    cdef int retry_backlogs(self) except -1
    cdef int finish(self, Connection* connection) except -1
    cdef int drop(self, Connection* connection) except -1
