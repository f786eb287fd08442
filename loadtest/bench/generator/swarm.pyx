"""The swarm's loop, which runs without the GIL. Logins are rare, so Python handles them, by notices."""

import os
import random

from libc.errno cimport errno
from libc.stdint cimport int64_t, uint8_t
from libc.stdlib cimport free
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
    Flock,
    Plan,
    Sight,
    Walker,
    hang_up,
)
from loadtest.bench.generator.steps cimport release_due_steps, send_keepalives, start_leaving
from loadtest.bench.generator.system cimport (
    PollerEvent,
    clock_us,
    event_player,
    poller_open,
    poller_ready,
    poller_watch,
    recv,
    should_retry,
)

cdef enum:
    READ_BYTES = 65536
    # About a millisecond of reading, so that steps still leave on time during a tick's burst.
    EVENTS_AT_ONCE = 256
    # Waiting in the poller instead would make the server's sends pay for waking this process.
    NAP_US = 500
    SWEEP_US = 1000000

LOST = CONNECTION_LOST
BROKEN = PROTOCOL_BROKEN


cdef class Swarm:
    cdef Flock flock
    cdef int poller
    cdef int64_t swept_at_us
    cdef PollerEvent events[EVENTS_AT_ONCE]
    cdef uint8_t incoming[READ_BYTES]

    def __cinit__(self, int players):
        self.poller = NO_SOCKET
        if players < 1:
            raise ValueError("a swarm needs at least one player")
        self.flock.walkers = <Walker*>zeroed(players * sizeof(Walker))
        self.flock.count = players
        for index in range(players):
            self.flock.walkers[index].index = index
            self.flock.walkers[index].fd = NO_SOCKET
        self.poller = poller_open()
        if self.poller < 0:
            raise OSError(errno, os.strerror(errno))

    def __dealloc__(self):
        cdef Walker* walker
        for walker in self.flock.walkers[:self.flock.count]:
            if walker.fd != NO_SOCKET:
                close(walker.fd)
            if walker.sight != NULL:
                release(&walker.sight.seen)
                release(&walker.sight.held)
            free(walker.sight)
            release(&walker.greeting)
            release(&walker.wrapped)
            release(&walker.partial)
            release(&walker.captured)
        free(self.flock.walkers)
        free(self.flock.ground)
        release(&self.flock.outgoing)
        release(&self.flock.scratch)
        release(&self.flock.batch)
        release(&self.flock.latencies_us)
        release(&self.flock.notices)
        release(&self.flock.catalog)
        if self.poller >= 0:
            close(self.poller)

    cdef Walker* walker(self, int player) except NULL:
        if not 0 <= player < self.flock.count:
            raise IndexError(f"there is no player {player}")
        return self.flock.walkers + player

    def arm(self, int size, tiles):
        if self.flock.ground != NULL or self.flock.tally.joined:
            raise ValueError("a swarm is armed once, before anyone joins")
        if not (0 < size <= 1 << 16 and len(tiles) <= 256):
            raise ValueError("no world has such a size, or so many kinds of tile")
        self.flock.ground, self.flock.size = <uint8_t*>zeroed(<size_t>size * size), size
        for row, (is_passable, is_safe) in enumerate(tiles):
            self.flock.tile_traits[<int>row] = (PASSABLE if is_passable else 0) | (SAFE if is_safe else 0)
        cdef Walker* walker
        for walker in self.flock.walkers[:self.flock.count]:
            walker.sight = <Sight*>zeroed(sizeof(Sight))
            walker.sight.heading = walker.index & 3

    def adopt(self, int player, connection, bint sampled, bytes after_upgrade=None):
        cdef Walker* walker = self.walker(player)
        if walker.fd != NO_SOCKET:
            raise ValueError(f"player {player} is connected already")
        connection.setblocking(False)
        if poller_watch(self.poller, connection.fileno(), player) != 0:
            raise OSError(errno, os.strerror(errno))
        walker.fd = connection.detach()
        walker.sampled = sampled
        walker.partial.size = walker.wrapped.size = walker.greeting.size = 0
        walker.transport = TCP if after_upgrade is None else UPGRADING
        if after_upgrade is not None:
            put_bytes(&walker.greeting, <char*>after_upgrade, len(after_upgrade))
        walker.sent_at_us = clock_us()

    def adopt_in_memory(self, int player, bint sampled):
        cdef Walker* walker = self.walker(player)
        walker.transport, walker.sampled = IN_MEMORY, sampled

    def leave(self, int player):
        start_leaving(&self.flock, self.walker(player))

    def disconnect(self, int player):
        hang_up(&self.flock, self.walker(player), CONNECTION_LOST)

    def start_walking(self, *, seed, double period_s, int steps, timed, int max_unconfirmed):
        if self.flock.plan.period_us:
            raise ValueError("a swarm walks once")
        if not (period_s >= 1e-6 and 0 < max_unconfirmed <= COMMAND_WINDOW):
            raise ValueError("the period or the window is out of range")
        dice = random.Random(seed)
        cdef int64_t period_us = round(period_s * 1e6)
        phases_us = sorted([dice.randrange(period_us) for _ in range(self.flock.count)])
        for index, phase_us in enumerate(phases_us):
            self.flock.walkers[<int>index].phase_us = phase_us
        cdef int64_t now_us = self.flock.now_us if self.flock.walkers.transport == IN_MEMORY else clock_us()
        self.flock.plan = Plan(
            dice.getrandbits(64), now_us, period_us, steps, timed.start, timed.stop - 1, max_unconfirmed
        )

    def stop_walking(self):
        self.flock.plan.rounds = 0

    def exchange(self, bytes frames not None, double seconds):
        cdef Reader batch = reader_of(frames, len(frames))
        cdef Walker* walker
        cdef const uint8_t* start
        while has_more(&batch):
            walker = self.walker(read_varint(&batch) - 1)
            start = batch.at
            read_sized(&batch)
            receive(&self.flock, walker, start, batch.at - start)
        self.flock.now_us += <int64_t>(seconds * 1e6)
        release_due_steps(&self.flock)
        return take_bytes(&self.flock.batch)

    def run(self, double seconds):
        cdef int64_t end_us = clock_us() + <int64_t>(seconds * 1e6)
        with nogil:
            self.flock.now_us = clock_us()
            while self.flock.now_us < end_us:
                self.send_what_is_due()
                if not self.read_some():
                    usleep(NAP_US)
                self.flock.now_us = clock_us()

    cdef void send_what_is_due(self) noexcept nogil:
        release_due_steps(&self.flock)
        if self.flock.now_us - self.swept_at_us >= SWEEP_US:
            self.swept_at_us = self.flock.now_us
            send_keepalives(&self.flock)

    cdef bint read_some(self) noexcept nogil:
        """Returns whether more may be waiting."""
        cdef int ready = poller_ready(self.poller, self.events, EVENTS_AT_ONCE), index
        cdef Walker* walker
        cdef ssize_t size
        for index in range(ready):
            walker = self.flock.walkers + event_player(&self.events[index])
            size = recv(walker.fd, self.incoming, READ_BYTES, 0)
            if size > 0:
                self.flock.now_us = clock_us()
                receive(&self.flock, walker, self.incoming, size)
            elif size == 0 or not should_retry():
                hang_up(&self.flock, walker, CONNECTION_LOST)
        return ready == EVENTS_AT_ONCE

    def take_notices(self):
        cdef bytes packed = take_bytes(&self.flock.notices)
        cdef Reader reader = reader_of(packed, len(packed)), payload
        notices = []
        while has_more(&reader):
            player = read_varint(&reader)
            kind = read_byte(&reader)
            payload = read_sized(&reader)
            notices.append((player, kind, payload.at[:payload.end - payload.at]))
        return notices

    def take_captured(self, int player):
        return take_bytes(&self.walker(player).captured)

    def take_latencies_us(self):
        return take_bytes(&self.flock.latencies_us)

    def catalog(self):
        return self.flock.catalog.data[:self.flock.catalog.size] if self.flock.catalog.size else b""

    def tally(self):
        return self.flock.tally

    def steps_confirmed(self, int player):
        return self.walker(player).confirmed

    def is_playing(self, int player):
        return self.walker(player).playing

    def waiting(self, int player):
        cdef Walker* walker = self.walker(player)
        return walker.timed, walker.waited_us

    def place(self, int player):
        cdef Walker* walker = self.walker(player)
        return walker.entity_id, walker.x, walker.y
