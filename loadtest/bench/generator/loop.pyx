"""The generator's event loop, which takes the GIL only for TLS. Logins are rare, so Python handles them."""

import os
import random

from libc.errno cimport errno
from libc.stdint cimport int64_t, uint8_t
from libc.stdlib cimport free
from posix.time cimport CLOCK_MONOTONIC, clock_gettime, timespec
from posix.unistd cimport close, usleep

from core_ext.buffers cimport (
    Reader,
    has_more,
    put_bytes,
    read_byte,
    read_sized,
    read_varint,
    reader_of,
    release,
    take_bytes,
    zeroed,
)
from core_ext.relay.system cimport (
    ReadyEvent,
    must_wait,
    readiness_open,
    readiness_poll,
    readiness_watch,
    ready_slot,
    run_socket_op,
)
from core_ext.relay.tls cimport TlsSession
from core_ext.wire cimport COMMAND_WINDOW
from loadtest.bench.generator.frames cimport receive
from loadtest.bench.generator.state cimport (
    CONNECTION_LOST,
    IN_MEMORY,
    NO_SOCKET,
    PASSABLE,
    PROTOCOL_BROKEN,
    SAFE,
    TCP,
    UPGRADING,
    Player,
    Schedule,
    State,
    View,
    close_connection,
)
from loadtest.bench.generator.steps cimport release_due_steps, send_keepalives, start_leaving
from loadtest.bench.generator.transports cimport decrypt

cdef enum:
    READ_BYTES = 65536
    # About a millisecond of reading, so that steps still leave on time during a tick's burst.
    EVENTS_AT_ONCE = 256
    # Waiting in the poller instead would make the server's sends pay for waking this process.
    SLEEP_US = 500
    KEEPALIVE_CHECK_US = 1000000

LOST = CONNECTION_LOST
BROKEN = PROTOCOL_BROKEN


cdef int64_t clock_us() noexcept nogil:
    cdef timespec now
    clock_gettime(CLOCK_MONOTONIC, &now)
    return <int64_t>now.tv_sec * 1000000 + now.tv_nsec // 1000


cdef class LoadGenerator:
    cdef State state
    cdef list tls_sessions
    cdef int poller
    cdef int64_t keepalives_checked_us
    cdef ReadyEvent events[EVENTS_AT_ONCE]
    cdef uint8_t incoming[READ_BYTES]

    def __cinit__(self, int count):
        self.poller = NO_SOCKET
        if count < 1:
            raise ValueError("a generator needs at least one player")
        self.state.players = <Player*>zeroed(count * sizeof(Player))
        self.state.count = count
        self.tls_sessions = [None] * count
        for index in range(count):
            self.state.players[index].index = index
            self.state.players[index].fd = NO_SOCKET
        self.poller = readiness_open()
        if self.poller < 0:
            raise OSError(errno, os.strerror(errno))

    def __dealloc__(self):
        cdef Player* player
        for player in self.state.players[:self.state.count]:
            if player.fd != NO_SOCKET:
                close(player.fd)
            if player.view != NULL:
                release(&player.view.seen)
                release(&player.view.carried)
            free(player.view)
            release(&player.after_handshake)
            release(&player.hello)
            release(&player.wrapped)
            release(&player.partial)
            release(&player.captured)
        free(self.state.players)
        free(self.state.terrain)
        release(&self.state.outgoing)
        release(&self.state.scratch)
        release(&self.state.encrypted)
        release(&self.state.decrypted)
        release(&self.state.batch)
        release(&self.state.latencies_us)
        release(&self.state.session_events)
        release(&self.state.catalog)
        if self.poller >= 0:
            close(self.poller)

    cdef Player* player(self, int index) except NULL:
        if not 0 <= index < self.state.count:
            raise IndexError(f"there is no player {index}")
        return self.state.players + index

    def enable_fighting(self, int size, tiles):
        if self.state.terrain != NULL or self.state.stats.joined:
            raise ValueError("fighting is enabled once, before anyone joins")
        if not (0 < size <= 1 << 16 and len(tiles) <= 256):
            raise ValueError("no world has such a size, or so many kinds of tile")
        self.state.terrain, self.state.size = <uint8_t*>zeroed(<size_t>size * size), size
        for row, (is_passable, is_safe) in enumerate(tiles):
            self.state.tile_traits[<int>row] = (PASSABLE if is_passable else 0) | (SAFE if is_safe else 0)
        cdef Player* player
        for player in self.state.players[:self.state.count]:
            player.view = <View*>zeroed(sizeof(View))
            player.view.heading = player.index & 3

    def adopt(
        self,
        int index,
        connection,
        bint sampled,
        bytes after_upgrade=None,
        TlsSession tls=None,
        bytes after_handshake not None=b"",
    ):
        cdef Player* player = self.player(index)
        if player.fd != NO_SOCKET:
            raise ValueError(f"player {index} is connected already")
        connection.setblocking(False)
        if readiness_watch(self.poller, connection.fileno(), index, edge_triggered=False, again=False) != 0:
            raise OSError(errno, os.strerror(errno))
        player.fd = connection.detach()
        player.sampled = sampled
        player.partial.size = player.wrapped.size = player.hello.size = player.after_handshake.size = 0
        self.tls_sessions[index] = tls
        player.tls = NULL if tls is None else <void*>tls
        put_bytes(&player.after_handshake, <char*>after_handshake, len(after_handshake))
        player.transport = TCP if after_upgrade is None else UPGRADING
        if after_upgrade is not None:
            put_bytes(&player.hello, <char*>after_upgrade, len(after_upgrade))
        player.sent_at_us = clock_us()

    def adopt_in_memory(self, int index, bint sampled):
        cdef Player* player = self.player(index)
        player.transport, player.sampled = IN_MEMORY, sampled

    def leave(self, int index):
        start_leaving(&self.state, self.player(index))

    def disconnect(self, int index):
        close_connection(&self.state, self.player(index), CONNECTION_LOST)

    def start_walking(self, *, seed, double period_s, int steps, timed, int max_unconfirmed):
        if self.state.schedule.period_us:
            raise ValueError("a generator walks once")
        if not (period_s >= 1e-6 and 0 < max_unconfirmed <= COMMAND_WINDOW):
            raise ValueError("the period or the window is out of range")
        rng = random.Random(seed)
        cdef int64_t period_us = round(period_s * 1e6)
        phases_us = sorted([rng.randrange(period_us) for _ in range(self.state.count)])
        for index, phase_us in enumerate(phases_us):
            self.state.players[<int>index].phase_us = phase_us
        cdef int64_t now_us = self.state.now_us if self.state.players.transport == IN_MEMORY else clock_us()
        self.state.schedule = Schedule(
            rng.getrandbits(64), now_us, period_us, steps, timed.start, timed.stop - 1, max_unconfirmed
        )

    def stop_walking(self):
        self.state.schedule.rounds = 0

    def exchange(self, bytes frames not None, double seconds):
        cdef Reader batch = reader_of(frames, len(frames))
        cdef Player* player
        cdef const uint8_t* start
        while has_more(&batch):
            player = self.player(read_varint(&batch) - 1)
            start = batch.at
            read_sized(&batch)
            receive(&self.state, player, start, batch.at - start)
        self.state.now_us += <int64_t>(seconds * 1e6)
        release_due_steps(&self.state)
        return take_bytes(&self.state.batch)

    def run(self, double seconds):
        cdef int64_t end_us = clock_us() + <int64_t>(seconds * 1e6)
        with nogil:
            self.state.now_us = clock_us()
            while self.state.now_us < end_us:
                self.send_what_is_due()
                if not self.read_some():
                    usleep(SLEEP_US)
                self.state.now_us = clock_us()

    cdef void send_what_is_due(self) noexcept nogil:
        release_due_steps(&self.state)
        if self.state.now_us - self.keepalives_checked_us >= KEEPALIVE_CHECK_US:
            self.keepalives_checked_us = self.state.now_us
            send_keepalives(&self.state)

    cdef bint read_some(self) noexcept nogil:
        """Returns whether more may be waiting."""
        cdef int ready = readiness_poll(self.poller, self.events, EVENTS_AT_ONCE), index
        cdef Player* player
        cdef ssize_t size
        for index in range(ready):
            player = self.state.players + ready_slot(self.events, index)
            size = run_socket_op(player.fd, self.incoming, READ_BYTES, False)
            if size > 0:
                self.state.now_us = clock_us()
                self.take_input(player, size)
            elif not must_wait(size):
                close_connection(&self.state, player, CONNECTION_LOST)
        return ready == EVENTS_AT_ONCE

    cdef void take_input(self, Player* player, size_t size) noexcept nogil:
        if player.tls == NULL:
            receive(&self.state, player, self.incoming, size)
        elif not decrypt(&self.state, player, self.incoming, size):
            close_connection(&self.state, player, PROTOCOL_BROKEN)
        elif self.state.decrypted.size:
            receive(&self.state, player, self.state.decrypted.data, self.state.decrypted.size)

    def take_session_events(self):
        cdef bytes packed = take_bytes(&self.state.session_events)
        cdef Reader reader = reader_of(packed, len(packed)), payload
        session_events = []
        while has_more(&reader):
            index = read_varint(&reader)
            kind = read_byte(&reader)
            payload = read_sized(&reader)
            session_events.append((index, kind, payload.at[:payload.end - payload.at]))
        return session_events

    def take_captured(self, int index):
        return take_bytes(&self.player(index).captured)

    def take_latencies_us(self):
        return take_bytes(&self.state.latencies_us)

    def catalog(self):
        return self.state.catalog.data[:self.state.catalog.size] if self.state.catalog.size else b""

    def stats(self):
        return self.state.stats

    def steps_sent(self, int index):
        return self.player(index).ever_sent

    def steps_confirmed(self, int index):
        return self.player(index).confirmed

    def is_playing(self, int index):
        return self.player(index).playing

    def is_wrecked(self, int index):
        return self.player(index).is_wrecked

    def latency_of(self, int index):
        cdef Player* player = self.player(index)
        return player.timed, player.waited_us

    def place(self, int index):
        cdef Player* player = self.player(index)
        return player.entity_id, player.x, player.y
