"""When each step is due, sending it, and what its confirmation means.

A step is one command. Its due time follows from its number, so one that has to wait needs no queue.
"""

from libc.stdint cimport int64_t

from core_ext.buffers cimport Buffer, put_byte, put_bytes, put_varint
from core_ext.engine.state cimport step_x, step_y
from core_ext.greed.wire cimport (
    OUTCOME_BLOCKED,
    OUTCOME_DONE,
    OUTCOME_MOVED,
    OUTCOME_SLIPPED,
    VERB_DEPLOY,
    VERB_MOVE,
)
from core_ext.wire cimport (
    CLIENT_BYE,
    CLIENT_COMMAND,
    CLIENT_KEEPALIVE,
    COMMAND_WINDOW,
    FIRST_REFUSAL,
    KEEPALIVE_MS,
)
from loadtest.bench.generator.state cimport NO_SOCKET, UPGRADING, Command, random_bits
from loadtest.bench.generator.tactics cimport decide
from loadtest.bench.generator.transports cimport flush


cdef int64_t start_of_round_us(State* state, Player* player, int64_t number) noexcept nogil:
    return state.schedule.start_us + player.phase_us + (number - 1) * state.schedule.period_us


cdef void release_due_steps(State* state) noexcept nogil:
    cdef Player* player
    while True:
        player = state.players + state.steps_released % state.count
        if player.rounds >= state.schedule.rounds:
            return
        if start_of_round_us(state, player, player.rounds + 1) > state.now_us:
            return
        state.steps_released += 1
        player.rounds += 1
        if player.playing:
            player.due += 1
            state.stats.due += 1
            # It queues behind the steps that piled up in a wreck, and the rules give each a turn of its own.
            if player.confirmed < player.last_untimed:
                player.last_untimed = player.due
            send_steps(state, player)


cdef void put_command(Buffer* out, int64_t number, Command* command) noexcept nogil:
    cdef size_t length_at = out.size
    cdef int index
    put_byte(out, 0)
    put_byte(out, CLIENT_COMMAND)
    put_varint(out, number)
    put_varint(out, command.verb)
    for index in range(command.count):
        put_varint(out, command.arguments[index])
    out.data[length_at] = out.size - length_at - 1


cdef Command choose(State* state, Player* player) noexcept nogil:
    cdef uint64_t bits = random_bits(state, player, player.sent)
    if player.view == NULL:
        return Command(VERB_MOVE, 1, [bits >> 62, 0, 0])
    return decide(state, player, bits)


cdef void send_steps(State* state, Player* player) noexcept nogil:
    cdef Command* command
    cdef int window = state.schedule.max_unconfirmed
    while player.attached and player.sent < min(player.due, player.confirmed + window):
        player.sent += 1
        command = &player.unconfirmed[player.sent % COMMAND_WINDOW]
        if player.sent > player.ever_sent:
            command[0] = choose(state, player)
            player.ever_sent = player.sent
            state.stats.sent += 1
        put_command(&state.outgoing, player.sent, command)
    if player.leaving and player.attached and player.confirmed == player.due and not player.is_wrecked:
        player.attached = False
        put_byte(&state.outgoing, 1)
        put_byte(&state.outgoing, CLIENT_BYE)
    if state.outgoing.size:
        flush(state, player)


cdef void start_leaving(State* state, Player* player) noexcept nogil:
    """It gives up the steps that it has not sent, and says BYE once the others are confirmed."""
    state.stats.due -= player.due - player.ever_sent
    state.stats.playing -= player.playing
    player.due = player.last_untimed = player.ever_sent
    player.playing, player.leaving = False, True
    send_steps(state, player)


cdef void send_keepalives(State* state) noexcept nogil:
    cdef Player* player
    for player in state.players[:state.count]:
        if player.fd == NO_SOCKET or player.transport == UPGRADING or player.after_handshake.size:
            continue
        if state.now_us - player.sent_at_us >= KEEPALIVE_MS * 1000:
            put_byte(&state.outgoing, 1)
            put_byte(&state.outgoing, CLIENT_KEEPALIVE)
            flush(state, player)


cdef void time_step(State* state, Player* player) noexcept nogil:
    cdef int64_t its_round = player.rounds - (player.due - player.confirmed)
    cdef int64_t latency_us = state.now_us - start_of_round_us(state, player, its_round)
    player.timed += 1
    player.waited_us += latency_us
    if state.schedule.first_timed <= its_round <= state.schedule.last_timed:
        put_bytes(&state.latencies_us, &latency_us, sizeof(latency_us))


cdef bint confirm_step(State* state, Player* player, uint64_t number, int outcome) noexcept nogil:
    """False unless it is the oldest step that awaits its outcome."""
    if number != <uint64_t>player.confirmed + 1 or player.confirmed == player.ever_sent:
        return False
    player.confirmed += 1
    state.stats.confirmed += 1
    cdef Command* command = &player.unconfirmed[player.confirmed % COMMAND_WINDOW]
    if outcome == OUTCOME_MOVED:
        state.stats.moved += 1
        player.x += step_x(command.arguments[0])
        player.y += step_y(command.arguments[0])
    elif outcome == OUTCOME_SLIPPED:
        state.stats.moved += 1
        player.has_slipped = True
    elif outcome >= FIRST_REFUSAL:
        state.stats.refused += 1
        player.last_refused = player.confirmed
    state.stats.blocked += outcome == OUTCOME_BLOCKED
    state.stats.deploys += outcome == OUTCOME_DONE and command.verb == VERB_DEPLOY
    if player.confirmed > player.last_untimed:
        time_step(state, player)
    return True
