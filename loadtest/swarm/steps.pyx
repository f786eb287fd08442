"""When each step is due, sending it, and what its confirmation means.

A step's direction and due time follow from its number, so one that has to wait needs no queue.
"""

from libc.stdint cimport INT64_MAX

from core_ext.buffers cimport Buffer, put_byte, put_bytes, put_varint
from core_ext.greed.wire cimport OUTCOME_BLOCKED, OUTCOME_MOVED, OUTCOME_SLIPPED, VERB_MOVE
from core_ext.wire cimport (
    CLIENT_COMMAND,
    CLIENT_KEEPALIVE,
    DIRECTION_EAST,
    DIRECTION_NORTH,
    DIRECTION_SOUTH,
    DIRECTION_WEST,
    KEEPALIVE_MS,
)
from loadtest.swarm.state cimport CONNECTION_LOST, NO_SOCKET, hang_up
from loadtest.swarm.system cimport send


cdef int direction_of(Flock* flock, Walker* walker, int64_t number) noexcept nogil:
    # The top two bits of SplitMix64.
    cdef uint64_t bits = flock.plan.seed + (<uint64_t>walker.index << 32 | number) * 0x9E3779B97F4A7C15ULL
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9ULL
    return (bits ^ bits >> 27) * 0x94D049BB133111EBULL >> 62


cdef int64_t due_us(Flock* flock, Walker* walker, int64_t number) noexcept nogil:
    return flock.plan.start_us + walker.phase_us + (number - 1) * flock.plan.period_us


cdef int64_t next_due_us(Flock* flock) noexcept nogil:
    cdef Walker* walker = flock.walkers + flock.steps_released % flock.count
    return due_us(flock, walker, walker.due + 1) if walker.due < flock.plan.steps else INT64_MAX


cdef void release_due_steps(Flock* flock) noexcept nogil:
    cdef Walker* walker
    while next_due_us(flock) <= flock.now_us:
        walker = flock.walkers + flock.steps_released % flock.count
        flock.steps_released += 1
        walker.due += 1
        send_steps(flock, walker)


cdef void flush(Flock* flock, Walker* walker) noexcept nogil:
    # A walker has a few dozen bytes under way at most, so only a dead socket refuses any.
    if send(walker.fd, flock.outgoing.data, flock.outgoing.size, 0) != <ssize_t>flock.outgoing.size:
        hang_up(flock, walker, CONNECTION_LOST)
    flock.outgoing.size = 0
    walker.sent_at_us = flock.now_us


cdef void put_move(Buffer* out, int64_t number, int direction) noexcept nogil:
    cdef size_t length_at = out.size
    put_byte(out, 0)
    put_byte(out, CLIENT_COMMAND)
    put_varint(out, number)
    put_varint(out, VERB_MOVE)
    put_varint(out, direction)
    out.data[length_at] = out.size - length_at - 1


cdef void send_steps(Flock* flock, Walker* walker) noexcept nogil:
    while walker.attached and walker.sent < min(walker.due, walker.confirmed + flock.plan.max_unconfirmed):
        walker.sent += 1
        put_move(&flock.outgoing, walker.sent, direction_of(flock, walker, walker.sent))
        if walker.sent > walker.ever_sent:
            walker.ever_sent = walker.sent
            flock.tally.sent += 1
    if flock.outgoing.size:
        flush(flock, walker)


cdef void send_keepalives(Flock* flock) noexcept nogil:
    cdef Walker* walker
    for walker in flock.walkers[:flock.count]:
        if walker.fd != NO_SOCKET and flock.now_us - walker.sent_at_us >= KEEPALIVE_MS * 1000:
            put_byte(&flock.outgoing, 1)
            put_byte(&flock.outgoing, CLIENT_KEEPALIVE)
            flush(flock, walker)


cdef bint confirm_step(Flock* flock, Walker* walker, uint64_t number, int outcome) noexcept nogil:
    """False unless it is the oldest step that awaits an answer."""
    if number != <uint64_t>walker.confirmed + 1 or walker.confirmed == walker.ever_sent:
        return False
    walker.confirmed += 1
    flock.tally.confirmed += 1
    cdef int direction = direction_of(flock, walker, walker.confirmed)
    if outcome == OUTCOME_MOVED:
        flock.tally.moved += 1
        walker.x += (direction == DIRECTION_EAST) - (direction == DIRECTION_WEST)
        walker.y += (direction == DIRECTION_SOUTH) - (direction == DIRECTION_NORTH)
    elif outcome == OUTCOME_SLIPPED:
        flock.tally.moved += 1
        walker.has_slipped = True
    elif outcome == OUTCOME_BLOCKED:
        flock.tally.blocked += 1
    cdef int64_t latency_us = flock.now_us - due_us(flock, walker, walker.confirmed)
    if flock.plan.first_timed <= walker.confirmed <= flock.plan.last_timed:
        put_bytes(&flock.latencies_us, &latency_us, sizeof(latency_us))
    return True
