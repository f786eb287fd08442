"""Moves frames between clients and links without a Python call for each packet.

Commands go into their link's batch, and a shard's frames go to the client that holds their route.
Anything rarer becomes an event for the gateway's state machine. The relay reads no clock.
"""

from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.stdlib cimport free
from posix.unistd cimport close

from core_ext.buffers cimport (
    Buffer,
    Reader,
    consume,
    has_more,
    put_bytes,
    put_sized,
    put_varint,
    read_sized,
    read_varint,
    reader_of,
    release,
    take_bytes,
    zeroed,
)
from core_ext.relay.connections cimport (
    CLOSED,
    CLOSING,
    HANDSHAKE,
    OPEN,
    SLOT_BITS,
    UNUSED,
    Connection,
    Connections,
    RelayEvent,
)
from core_ext.relay.system cimport (
    HAS_EPOLL,
    MAX_SOCKET_OPS,
    ReadyEvent,
    SocketOp,
    is_ending,
    must_wait,
    readiness_open,
    readiness_poll,
    readiness_watch,
    ready_slot,
    run_socket_ops,
)
from core_ext.relay.tls cimport TlsSession
from core_ext.relay.websocket cimport (
    BINARY,
    CONTINUATION,
    INCOMPLETE,
    NORMAL_CLOSE,
    PING,
    PONG,
    TOO_MANY,
    WHOLE,
    Opcode,
    ReadResult,
    put_close,
    put_message,
    read_message,
)
from core_ext.wire cimport (
    CLIENT_ACCOUNT,
    CLIENT_BYE,
    CLIENT_COMMAND,
    CLIENT_FRAME_BURST,
    CLIENT_FRAMES_PER_S,
    CLIENT_HELLO,
    CLIENT_KEEPALIVE,
    KEEPALIVE_MS,
    MAX_CLIENT_FRAME_BYTES,
    MAX_LINKS,
    ROUTE_BITS,
    SERVER_KEEPALIVE,
    SILENCE_TIMEOUT_MS,
)

cdef enum:
    # One read a pass for each client, so that a flood cannot hold the loop.
    READ_BYTES = 4032  # No power of two, or the first bytes of all reads would share a few cache lines.
    LENGTH_BYTES = 2

POLLS_SOCKETS = bool(HAS_EPOLL)


def wrap_last_frame(bytes frame not None, bint is_websocket):
    if not is_websocket:
        return frame
    cdef Buffer wrapped = Buffer(NULL, 0, 0)
    put_message(&wrapped, BINARY, frame, len(frame))
    put_close(&wrapped, NORMAL_CLOSE)
    frame = take_bytes(&wrapped)
    release(&wrapped)
    return frame


cdef class Relay(Connections):
    cdef int poller
    cdef ReadyEvent* ready
    cdef uint64_t routes_issued
    cdef uint8_t incoming[MAX_SOCKET_OPS][READ_BYTES]
    cdef Buffer decrypted
    cdef Buffer joined
    cdef Buffer unmasked
    cdef Buffer batches[MAX_LINKS]

    def __cinit__(self, int capacity):
        self.poller = readiness_open() if HAS_EPOLL else -1
        self.ready = <ReadyEvent*>zeroed(capacity * sizeof(ReadyEvent))

    def __dealloc__(self):
        cdef int link
        if self.ready != NULL and self.poller >= 0:
            close(self.poller)
        free(self.ready)
        release(&self.decrypted)
        release(&self.joined)
        release(&self.unmasked)
        for link in range(MAX_LINKS):
            release(&self.batches[link])

    def set_time(self, int64_t now_ms):
        self.now = now_ms

    # From clients

    def adopt(self, int fd, bint is_websocket=False, TlsSession tls=None):
        cdef Connection* connection = self.add(fd, is_websocket, tls)
        if readiness_watch(self.poller, fd, connection.slot, edge_triggered=True, again=False) != 0:
            self.drop(connection)
        return connection.slot

    def open(self, sink, bint is_websocket=False, TlsSession tls=None):
        cdef Connection* connection = self.add(-1, is_websocket, tls)
        self.sinks[connection.slot] = sink
        return connection.slot

    def feed(self, int slot, bytes data not None):
        self.receive(self.get(slot), data, len(data))

    def feed_plaintext(self, int slot, bytes data not None):
        self.take_stream(self.get(slot), data, len(data))

    def hang_up(self, int slot):
        self.drop(self.get(slot))

    def poll(self):
        cdef int count = readiness_poll(self.poller, self.ready, self.capacity) if HAS_EPOLL else 0, first = 0
        while first < count:
            self.read_ready(first, min(count - first, <int>MAX_SOCKET_OPS))
            first += MAX_SOCKET_OPS
        self.retry_backlogs()

    cdef int read_ready(self, int first, int count) except -1:
        cdef SocketOp reads[MAX_SOCKET_OPS]
        cdef Connection* connection
        cdef ssize_t size
        cdef int index, fd
        for index in range(count):
            connection = self.slots + ready_slot(self.ready, first + index)
            fd = -1 if connection.state in (UNUSED, CLOSED) else connection.fd
            reads[index] = SocketOp(fd, connection.slot, &self.incoming[index][0], READ_BYTES, 0)
        run_socket_ops(&self.ring, reads, count, False)
        for index in range(count):
            connection = self.slots + reads[index].slot
            size = reads[index].result
            if reads[index].fd < 0 or must_wait(size):
                continue
            if size <= 0:
                self.drop(connection)
                continue
            if size == READ_BYTES or is_ending(self.ready, first + index):
                readiness_watch(self.poller, connection.fd, connection.slot, edge_triggered=True, again=True)
            self.receive(connection, reads[index].data, size)
        return 0

    cdef int receive(self, Connection* connection, const uint8_t* data, size_t size) except -1:
        self.bytes_received += size
        self.packets_received += 1
        if connection.tls != NULL:
            return self.take_records(connection, data, size)
        return self.take_stream(connection, data, size)

    cdef int take_records(self, Connection* connection, const uint8_t* data, size_t size) except -1:
        if connection.is_ignored:
            return 0
        cdef TlsSession tls = <TlsSession>connection.tls
        self.decrypted.size = self.records.size = 0
        tls.decrypt(data, size, &self.decrypted, &self.records)
        if self.records.size:
            self.put_on_wire(connection, self.records.data, self.records.size)
        if self.decrypted.size:
            self.take_stream(connection, self.decrypted.data, self.decrypted.size)
        if not tls.has_ended or connection.state in (CLOSING, CLOSED):
            return 0
        self.records.size = 0
        tls.put_close_notify(&self.records)
        if self.records.size:
            self.put_on_wire(connection, self.records.data, self.records.size)
        return self.drop(connection)

    cdef int take_stream(self, Connection* connection, const uint8_t* data, size_t size) except -1:
        if connection.is_ignored:
            return 0
        if connection.is_websocket:
            return self.take_messages(connection, data, size)
        return self.take_frames(connection, data, size)

    cdef int take_messages(self, Connection* connection, const uint8_t* data, size_t size) except -1:
        cdef Buffer* kept = &connection.partial_message
        cdef ReadResult result = WHOLE
        cdef Opcode opcode = BINARY
        if kept.size:
            put_bytes(kept, data, size)
            data, size = kept.data, kept.size
        cdef Reader stream = reader_of(data, size)
        while result == WHOLE and has_more(&stream) and not connection.is_ignored:
            result = read_message(&stream, &connection.in_message, &opcode, &self.unmasked)
            if result == WHOLE:
                result = self.take_message(connection, opcode)
        if result not in (WHOLE, INCOMPLETE):
            self.outgoing.size = 0
            put_close(&self.outgoing, result)
            self.shut(connection, self.outgoing.data, self.outgoing.size)
        if connection.is_ignored or not has_more(&stream):
            release(kept)
        elif not kept.size:
            put_bytes(kept, stream.at, stream.end - stream.at)
        else:
            consume(kept, stream.at - kept.data)
        return 0

    cdef ReadResult take_message(self, Connection* connection, Opcode opcode) except *:
        if opcode in (BINARY, CONTINUATION) and self.unmasked.size:
            self.take_frames(connection, self.unmasked.data, self.unmasked.size)
        elif not self.within_rate(connection):
            return TOO_MANY
        elif opcode == PING and not connection.backlog.size:
            self.outgoing.size = 0
            put_message(&self.outgoing, PONG, self.unmasked.data, self.unmasked.size)
            self.put_on_stream(connection, self.outgoing.data, self.outgoing.size)
        return WHOLE

    cdef int take_frames(self, Connection* connection, const uint8_t* data, size_t size) except -1:
        if connection.partial.size:
            self.joined.size = 0
            put_bytes(&self.joined, connection.partial.data, connection.partial.size)
            put_bytes(&self.joined, data, size)
            release(&connection.partial)
            data, size = self.joined.data, self.joined.size
        cdef Reader stream = reader_of(data, size)
        while has_more(&stream) and self.take_frame(connection, &stream):
            pass
        if not connection.is_ignored:
            put_bytes(&connection.partial, stream.at, stream.end - stream.at)
        return 0

    cdef bint take_frame(self, Connection* connection, Reader* stream) except -1:
        """Handle the next frame if it is whole. A bad one is refused as soon as its start shows it."""
        cdef Reader frame = stream[0]
        cdef uint64_t size = read_varint(&frame)
        if frame.at - stream.at > LENGTH_BYTES or size > MAX_CLIENT_FRAME_BYTES:
            return self.ignore(connection, RelayEvent.OVERSIZED)
        if frame.failed:
            return False
        if size == 0:
            return self.ignore(connection, RelayEvent.MALFORMED)
        if not has_more(&frame):
            return False
        cdef uint8_t kind = frame.at[0]
        if kind not in (CLIENT_HELLO, CLIENT_COMMAND, CLIENT_KEEPALIVE, CLIENT_BYE, CLIENT_ACCOUNT):
            return self.ignore(connection, RelayEvent.UNKNOWN_FRAME)
        if (kind == CLIENT_HELLO) != (connection.state == HANDSHAKE):
            return self.ignore(connection, RelayEvent.MALFORMED)
        if size > <uint64_t>(frame.end - frame.at):
            return False
        stream.at = frame.at + size
        if not self.within_rate(connection):
            return self.ignore(connection, RelayEvent.TOO_FREQUENT)
        self.dispatch(connection, kind, frame.at + 1, size - 1)
        return not connection.is_ignored

    cdef bint within_rate(self, Connection* connection) noexcept:
        connection.tokens = min(
            connection.tokens + (self.now - connection.received_at) * CLIENT_FRAMES_PER_S,
            CLIENT_FRAME_BURST * 1000,
        ) - 1000
        connection.received_at = self.now
        return connection.tokens >= 0

    cdef int dispatch(
        self, Connection* connection, uint8_t kind, const uint8_t* payload, size_t size
    ) except -1:
        if kind == CLIENT_COMMAND:
            # Without a route it is dropped: the next snapshot tells the client what to send again.
            if connection.route:
                put_varint(&self.batches[connection.link], connection.route)
                put_sized(&self.batches[connection.link], payload, size)
        elif kind == CLIENT_HELLO:
            connection.state = OPEN
            connection.deadline = 0
            self.notify(connection, RelayEvent.HELLO, payload[:size])
        elif kind == CLIENT_ACCOUNT:
            self.notify(connection, RelayEvent.ACCOUNT, payload[:size])
        elif size:
            self.ignore(connection, RelayEvent.MALFORMED)
        elif kind == CLIENT_BYE:
            self.ignore(connection, RelayEvent.BYE)
        return 0

    # Routes

    cdef Buffer* batch_for(self, int link) except NULL:
        if not 0 <= link < MAX_LINKS:
            raise ValueError(f"there is no link {link}")
        return &self.batches[link]

    def add_route(self, int slot, int link):
        cdef Connection* connection = self.get(slot)
        self.batch_for(link)
        self.routes_issued = self.routes_issued % ((1ULL << (ROUTE_BITS - SLOT_BITS)) - 1) + 1
        cdef uint64_t route = self.routes_issued << SLOT_BITS | slot
        if connection.state == OPEN and not connection.behind:
            connection.link = link
            connection.route = route
        return route

    def remove_route(self, int slot):
        self.get(slot).route = 0

    def take_commands(self, int link):
        return take_bytes(self.batch_for(link))

    # To clients

    def deliver(self, int link, bytes frames not None):
        cdef Reader batch = reader_of(frames, len(frames))
        cdef Connection* connection
        cdef const uint8_t* start
        cdef uint64_t route, slot
        while has_more(&batch):
            route = read_varint(&batch)
            start = batch.at
            read_sized(&batch)
            slot = route & ((1 << SLOT_BITS) - 1)
            if batch.failed or route == 0 or slot >= <uint64_t>self.used:
                continue
            connection = self.slots + slot
            if connection.route == route and connection.link == link:
                self.queue_send(connection, start, batch.at - start)
        self.flush_sends()
        if batch.failed:
            raise ValueError("a batch of frames is cut short")

    def send(self, int slot, bytes frame not None):
        cdef Connection* connection = self.get(slot)
        if connection.state in (HANDSHAKE, OPEN):
            self.transmit(connection, frame, len(frame))

    def close(self, int slot, bytes last_frame not None):
        cdef Connection* connection = self.get(slot)
        if connection.state in (CLOSING, CLOSED):
            return
        last_frame = wrap_last_frame(last_frame, connection.is_websocket)
        self.shut(connection, last_frame, len(last_frame))

    def sweep(self):
        cdef uint8_t[2] keepalive = [1, SERVER_KEEPALIVE]
        cdef Connection* connection
        cdef bint overdue
        for connection in self.slots[:self.used]:
            overdue = connection.deadline and self.now >= connection.deadline
            if connection.state == CLOSING and overdue:
                self.drop(connection)
            elif connection.state not in (HANDSHAKE, OPEN):
                continue
            elif overdue or self.now - connection.received_at >= SILENCE_TIMEOUT_MS:
                self.ignore(connection, RelayEvent.TOO_SLOW if connection.behind else RelayEvent.TIMED_OUT)
            elif self.now - connection.sent_at >= KEEPALIVE_MS and not connection.backlog.size:
                self.queue_send(connection, keepalive, sizeof(keepalive))
        self.flush_sends()
