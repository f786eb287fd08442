# What the swarm's modules share. Header only.

from libc.stdint cimport int64_t, uint8_t, uint64_t
from posix.unistd cimport close

from core_ext.buffers cimport Buffer, put_byte, put_sized, put_varint


cdef enum:
    NO_SOCKET = -1
    # Notices carry a frame's type, or one of these, which no frame has.
    CONNECTION_LOST = 0
    PROTOCOL_BROKEN = 255


cdef struct Walker:
    int index
    int fd
    bint attached
    bint sampled
    # Zero until the first snapshot, which also gives the start. Only outcomes move x and y after that.
    uint64_t entity_id
    int x
    int y
    int64_t shown_x  # Where the server last put it, which alone tells how far it has slipped.
    int64_t shown_y
    bint has_slipped
    int64_t phase_us
    int64_t sent_at_us
    # Steps are numbered from 1, like their commands: confirmed <= sent <= ever_sent <= due.
    int64_t due
    int64_t ever_sent
    int64_t sent
    int64_t confirmed
    Buffer partial
    Buffer captured


cdef struct Plan:
    uint64_t seed
    int64_t start_us
    int64_t period_us
    int64_t steps
    int64_t first_timed
    int64_t last_timed
    int max_unconfirmed


cdef struct Tally:
    int64_t joined
    int64_t bytes_received
    int64_t sent
    int64_t confirmed
    int64_t moved
    int64_t blocked


cdef struct Flock:
    Walker* walkers
    int count
    Plan plan
    Tally tally
    # Steps fall due in a fixed order, round after round, since the walkers are sorted by phase.
    int64_t steps_released
    int64_t now_us
    Buffer outgoing
    Buffer latencies_us
    Buffer notices
    Buffer catalog


cdef inline void notify(
    Flock* flock, Walker* walker, uint8_t kind, const uint8_t* payload, size_t size
) noexcept nogil:
    put_varint(&flock.notices, walker.index)
    put_byte(&flock.notices, kind)
    put_sized(&flock.notices, payload, size)


cdef inline void hang_up(Flock* flock, Walker* walker, uint8_t reason) noexcept nogil:
    if walker.fd != NO_SOCKET:
        close(walker.fd)
        walker.fd = NO_SOCKET
        walker.attached = False
        notify(flock, walker, reason, NULL, 0)
