"""The table of client connections, and the one way to send on them.

A connection is a socket that the relay owns, or a *sink*: an object that carries its bytes some other
way. Either kind may have TLS. What cannot be sent at once waits in a backlog. A client whose backlog
passes the limit loses its route, so that the backlog stops growing.
"""

from libc.stdlib cimport free
from libc.string cimport memset
from posix.unistd cimport close

from core_ext.buffers cimport consume, put_bytes, release, zeroed
from core_ext.relay.system cimport (
    SHUT_WR,
    must_wait,
    ring_close,
    ring_open,
    run_socket_op,
    run_socket_ops,
    shutdown,
)
from core_ext.relay.tls cimport TlsSession
from core_ext.relay.websocket cimport BINARY, put_message
from core_ext.wire cimport CATCH_UP_TIMEOUT_MS, CLIENT_FRAME_BURST, HANDSHAKE_TIMEOUT_MS, MAX_BACKLOG_BYTES

cdef enum:
    LINGER_MS = 2000


cdef class Connections:
    def __cinit__(self, int capacity):
        if not 0 < capacity <= 1 << SLOT_BITS:
            raise ValueError(f"a relay holds 1 to {1 << SLOT_BITS} connections")
        self.slots = <Connection*>zeroed(capacity * sizeof(Connection))
        self.capacity = capacity
        self.unused = []
        self.sinks = {}
        self.tls_sessions = {}
        self.on_forgotten = {}
        self.events = []
        self.backlogged = []

    def __dealloc__(self):
        cdef Connection* connection
        for connection in self.slots[:self.used]:
            if connection.state in (HANDSHAKE, OPEN, CLOSING) and connection.fd >= 0:
                close(connection.fd)
            release(&connection.partial)
            release(&connection.partial_message)
            release(&connection.backlog)
        release(&self.outgoing)
        release(&self.records)
        release(&self.send_bytes)
        ring_close(&self.ring)
        free(self.slots)

    cdef Connection* add(self, int fd, bint is_websocket, TlsSession tls) except NULL:
        if self.is_full():
            raise OverflowError("the relay is full")
        cdef int slot = self.unused.pop() if self.unused else self.used
        cdef Connection* connection = self.slots + slot
        self.used = max(self.used, slot + 1)
        self.count += 1
        memset(connection, 0, sizeof(Connection))
        connection.slot = slot
        connection.fd = fd
        connection.is_websocket = is_websocket
        if tls is not None:
            self.tls_sessions[slot] = tls
            connection.tls = <void*>tls
        connection.state = HANDSHAKE
        connection.received_at = connection.sent_at = self.now
        connection.deadline = self.now + HANDSHAKE_TIMEOUT_MS
        connection.tokens = CLIENT_FRAME_BURST * 1000
        return connection

    cdef Connection* get(self, int slot) except NULL:
        if not 0 <= slot < self.used or self.slots[slot].state == UNUSED:
            raise LookupError(f"there is no connection {slot}")
        return self.slots + slot

    cdef int notify(self, Connection* connection, RelayEvent event, bytes payload=b"") except -1:
        self.events.append((event, connection.slot, payload))
        return 0

    cdef int ignore(self, Connection* connection, RelayEvent event) except -1:
        connection.is_ignored = True
        return self.notify(connection, event)

    cdef ssize_t write_some(self, Connection* connection, const uint8_t* data, size_t size) except -1:
        if connection.fd < 0:
            size = min(<size_t>self.sinks[connection.slot].write(data[:size]), size)
            return self.count_sent(connection, size)
        return self.count_sent(connection, run_socket_op(connection.fd, <uint8_t*>data, size, True))

    cdef ssize_t count_sent(self, Connection* connection, ssize_t result) except -1:
        if result < 0:
            return 0 if must_wait(result) else self.drop(connection)
        if result:
            connection.sent_at = self.now
            self.bytes_sent += result
            self.packets_sent += 1
        return result

    cdef int queue_send(self, Connection* connection, const uint8_t* data, size_t size) except -1:
        """Like `transmit`, but nothing else may touch the connection until `flush_sends`."""
        if connection.has_queued_send or self.send_count == MAX_SOCKET_OPS:
            self.flush_sends()
        if connection.state == CLOSED:
            return 0
        if connection.fd < 0 or connection.backlog.size:
            return self.transmit(connection, data, size)
        cdef size_t start = self.send_bytes.size
        if connection.is_websocket:
            self.outgoing.size = 0
            put_message(&self.outgoing, BINARY, data, size)
            data, size = self.outgoing.data, self.outgoing.size
        if connection.tls != NULL:
            (<TlsSession>connection.tls).encrypt(data, size, &self.send_bytes)
        else:
            put_bytes(&self.send_bytes, data, size)
        size = self.send_bytes.size - start
        self.sends[self.send_count] = SocketOp(connection.fd, connection.slot, NULL, size, 0)
        self.send_count += 1
        connection.has_queued_send = True
        return 0

    cdef int flush_sends(self) except -1:
        cdef SocketOp* op
        cdef Connection* connection
        cdef uint8_t* data = self.send_bytes.data
        cdef int count = self.send_count
        cdef size_t sent
        self.send_count = self.send_bytes.size = 0
        for op in self.sends[:count]:
            op.data = data
            data += op.size
        run_socket_ops(&self.ring, self.sends, count, True)
        for op in self.sends[:count]:
            connection = self.slots + op.slot
            connection.has_queued_send = False
            sent = self.count_sent(connection, op.result)
            self.keep_unsent(connection, op.data + sent, op.size - sent)
        return 0

    cdef int transmit(self, Connection* connection, const uint8_t* data, size_t size) except -1:
        if not connection.is_websocket:
            return self.put_on_stream(connection, data, size)
        self.outgoing.size = 0
        put_message(&self.outgoing, BINARY, data, size)
        return self.put_on_stream(connection, self.outgoing.data, self.outgoing.size)

    cdef int put_on_stream(self, Connection* connection, const uint8_t* data, size_t size) except -1:
        if connection.tls == NULL:
            return self.put_on_wire(connection, data, size)
        self.records.size = 0
        (<TlsSession>connection.tls).encrypt(data, size, &self.records)
        if connection.state == CLOSING:
            (<TlsSession>connection.tls).put_close_notify(&self.records)
        return self.put_on_wire(connection, self.records.data, self.records.size)

    cdef int put_on_wire(self, Connection* connection, const uint8_t* data, size_t size) except -1:
        cdef size_t sent = 0 if connection.backlog.size else self.write_some(connection, data, size)
        return self.keep_unsent(connection, data + sent, size - sent)

    cdef int keep_unsent(self, Connection* connection, const uint8_t* data, size_t size) except -1:
        if size == 0 or connection.state == CLOSED:
            return 0
        # The frame that crosses the limit does not count, so one large snapshot harms nobody.
        if connection.backlog.size > MAX_BACKLOG_BYTES and not connection.behind and connection.state == OPEN:
            connection.behind = True
            connection.route = 0
            connection.deadline = self.now + CATCH_UP_TIMEOUT_MS
            self.notify(connection, FELL_BEHIND)
        if not connection.backlog.size:
            self.backlogged.append(connection.slot)
        put_bytes(&connection.backlog, data, size)
        return 0

    cdef int retry_backlogs(self) except -1:
        cdef Connection* connection
        cdef size_t sent
        cdef list waiting = self.backlogged
        self.backlogged = []
        for slot in waiting:
            connection = self.slots + <int>slot
            sent = self.write_some(connection, connection.backlog.data, connection.backlog.size)
            if connection.state == CLOSED:
                continue
            consume(&connection.backlog, sent)
            if connection.backlog.size:
                self.backlogged.append(slot)
                continue
            release(&connection.backlog)
            if connection.state == CLOSING:
                self.finish(connection)
            elif connection.behind:
                connection.behind = False
                connection.deadline = 0
                self.notify(connection, CAUGHT_UP)
        return 0

    cdef int shut(self, Connection* connection, const uint8_t* data, size_t size) except -1:
        """Send these last bytes, which are framed already, and give the client a moment to hang up."""
        connection.state = CLOSING
        connection.is_ignored = True
        connection.route = 0
        connection.deadline = self.now + LINGER_MS
        self.put_on_stream(connection, data, size)
        if connection.state == CLOSING and not connection.backlog.size:
            self.finish(connection)
        return 0

    cdef int finish(self, Connection* connection) except -1:
        # Closing with input unread would reset the connection, and could wipe out our last frame.
        if connection.fd < 0:
            self.sinks[connection.slot].finish()
        else:
            shutdown(connection.fd, SHUT_WR)
        return 0

    cdef int drop(self, Connection* connection) except -1:
        if connection.state == CLOSED:
            return 0
        connection.state = CLOSED
        connection.route = 0
        connection.is_ignored = True
        if connection.backlog.size and connection.slot in self.backlogged:
            self.backlogged.remove(connection.slot)
        release(&connection.backlog)
        if connection.fd < 0:
            self.sinks.pop(connection.slot).abort()
        else:
            close(connection.fd)
        return self.notify(connection, GONE)

    def use_io_uring(self):
        if not self.ring.is_open:
            ring_open(&self.ring)
        return self.ring.is_open

    def is_full(self):
        return self.count == self.capacity

    def take_events(self):
        events, self.events = self.events, []
        return events

    def when_forgotten(self, int slot, action):
        self.on_forgotten[self.get(slot).slot] = action

    def forget(self, int slot):
        cdef Connection* connection = self.get(slot)
        if connection.state != CLOSED:
            raise ValueError(f"connection {slot} is not gone")
        release(&connection.partial)
        release(&connection.partial_message)
        connection.tls = NULL
        self.tls_sessions.pop(slot, None)
        connection.state = UNUSED
        self.unused.append(slot)
        self.count -= 1
        if slot in self.on_forgotten:
            self.on_forgotten.pop(slot)()

    def backlog_bytes(self):
        return sum([self.slots[<int>slot].backlog.size for slot in self.backlogged])
