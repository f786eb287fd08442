# What the generator's modules share. Header only.

from libc.stdint cimport int64_t, uint8_t, uint64_t
from posix.unistd cimport close

from core_ext.buffers cimport Buffer, put_byte, put_sized, put_varint
from core_ext.wire cimport COMMAND_WINDOW


cdef enum:
    NO_SOCKET = -1
    # Session events carry a frame's type, or one of these, which no frame has.
    CONNECTION_LOST = 0
    PROTOCOL_BROKEN = 255
    MAX_FIELDS = 64
    # A tile of the shared map is its height and these bits. One that nobody has seen is 0.
    HEIGHT_BITS = 7
    PASSABLE = 8
    SAFE = 16


cdef enum Transport:
    TCP
    UPGRADING
    WEBSOCKET
    IN_MEMORY


cdef struct Command:
    int verb
    int count
    uint64_t arguments[3]


cdef struct ViewEntity:
    uint64_t id
    uint64_t owner
    int x
    int y
    int kind
    bint in_view


cdef struct Carried:
    uint64_t id
    int kind
    int slot
    int depth


# What a player who fights must remember. One who only walks has none.
cdef struct View:
    Buffer seen  # Of ViewEntity, by handle.
    Buffer carried  # Of Carried.
    int64_t own[MAX_FIELDS]
    int64_t deaths
    int heading


cdef struct Player:
    int index
    int fd
    Transport transport
    void* tls  # Its TlsSession, or NULL.
    bint attached
    bint sampled
    bint playing  # From a login's first snapshot until it is told to leave.
    bint leaving
    # Zero until the first snapshot, which also gives the start. Only outcomes move x and y after that.
    uint64_t entity_id
    int x
    int y
    int64_t shown_x  # Where the server last put it, which alone tells how far it has slipped.
    int64_t shown_y
    bint has_slipped
    bint is_wrecked
    int64_t phase_us
    int64_t sent_at_us
    # Steps are numbered from 1, like their commands: confirmed <= sent <= ever_sent <= due.
    int64_t due
    int64_t ever_sent
    int64_t sent
    int64_t confirmed
    int64_t rounds  # Those in which it was not playing made no step due.
    int64_t last_refused
    int64_t last_untimed
    int64_t timed
    int64_t waited_us
    Command unconfirmed[COMMAND_WINDOW]
    View* view
    Buffer after_handshake
    Buffer hello
    Buffer wrapped
    Buffer partial
    Buffer captured


cdef struct Schedule:
    uint64_t seed
    int64_t start_us
    int64_t period_us
    int64_t rounds
    int64_t first_timed
    int64_t last_timed
    int max_unconfirmed


cdef struct Stats:
    int64_t joined
    int64_t playing
    int64_t wrecked
    int64_t bytes_received
    int64_t due
    int64_t sent
    int64_t confirmed
    int64_t moved
    int64_t blocked
    int64_t refused
    int64_t deploys
    int64_t blows
    int64_t kills
    int64_t deaths
    int64_t units_seen


cdef struct State:
    Player* players
    int count
    Schedule schedule
    Stats stats
    # Steps fall due in a fixed order, round after round, since the players are sorted by phase.
    int64_t steps_released
    int64_t now_us
    # Terrain is the same for all, so they keep one map between them.
    uint8_t* terrain
    int size
    uint8_t tile_traits[256]
    Buffer outgoing
    Buffer scratch
    Buffer encrypted
    Buffer decrypted
    Buffer batch
    Buffer latencies_us
    Buffer session_events
    Buffer catalog


cdef inline uint64_t random_bits(State* state, Player* player, int64_t number) noexcept nogil:
    """SplitMix64, whose top bits are the best."""
    cdef uint64_t bits = state.schedule.seed + (<uint64_t>player.index << 32 | number) * 0x9E3779B97F4A7C15ULL
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9ULL
    return (bits ^ bits >> 27) * 0x94D049BB133111EBULL


cdef inline void add_session_event(
    State* state, Player* player, uint8_t kind, const uint8_t* payload, size_t size
) noexcept nogil:
    put_varint(&state.session_events, player.index)
    put_byte(&state.session_events, kind)
    put_sized(&state.session_events, payload, size)


cdef inline void close_connection(State* state, Player* player, uint8_t reason) noexcept nogil:
    if player.fd != NO_SOCKET:
        close(player.fd)
    elif player.transport != IN_MEMORY:
        return
    player.fd = NO_SOCKET
    player.attached = player.leaving = False
    add_session_event(state, player, reason, NULL, 0)
