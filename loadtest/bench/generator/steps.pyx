"""When each step is due, sending it, and what its confirmation means.

A step is one command. Its due time follows from its number, so one that has to wait needs no queue.
"""

from libc.stdint cimport INT64_MAX, int64_t

from core_ext.buffers cimport Buffer, put_byte, put_bytes, put_varint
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
    DIRECTION_EAST,
    DIRECTION_NORTH,
    DIRECTION_SOUTH,
    DIRECTION_WEST,
    FIRST_REFUSAL,
    KEEPALIVE_MS,
)
from loadtest.bench.generator.state cimport NO_SOCKET, UPGRADING, Command, roll
from loadtest.bench.generator.tactics cimport decide
from loadtest.bench.generator.transports cimport flush


cdef int64_t start_of_round_us(Flock* flock, Walker* walker, int64_t number) noexcept nogil:
    return flock.plan.start_us + walker.phase_us + (number - 1) * flock.plan.period_us


cdef int64_t next_due_us(Flock* flock) noexcept nogil:
    cdef Walker* walker = flock.walkers + flock.steps_released % flock.count
    if walker.rounds >= flock.plan.rounds:
        return INT64_MAX
    return start_of_round_us(flock, walker, walker.rounds + 1)


cdef void release_due_steps(Flock* flock) noexcept nogil:
    cdef Walker* walker
    while next_due_us(flock) <= flock.now_us:
        walker = flock.walkers + flock.steps_released % flock.count
        flock.steps_released += 1
        walker.rounds += 1
        if walker.playing:
            walker.due += 1
            flock.tally.due += 1
            send_steps(flock, walker)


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


cdef Command choose(Flock* flock, Walker* walker) noexcept nogil:
    cdef uint64_t dice = roll(flock, walker, walker.sent)
    if walker.sight == NULL:
        return Command(VERB_MOVE, 1, [dice >> 62, 0, 0])
    return decide(flock, walker, dice)


cdef void send_steps(Flock* flock, Walker* walker) noexcept nogil:
    cdef Command* command
    while walker.attached and walker.sent < min(walker.due, walker.confirmed + flock.plan.max_unconfirmed):
        walker.sent += 1
        command = &walker.unconfirmed[walker.sent % COMMAND_WINDOW]
        if walker.sent > walker.ever_sent:
            command[0] = choose(flock, walker)
            walker.ever_sent = walker.sent
            flock.tally.sent += 1
        put_command(&flock.outgoing, walker.sent, command)
    if walker.leaving and walker.attached and walker.confirmed == walker.due and not walker.is_wrecked:
        walker.attached = False
        put_byte(&flock.outgoing, 1)
        put_byte(&flock.outgoing, CLIENT_BYE)
    if flock.outgoing.size:
        flush(flock, walker)


cdef void start_leaving(Flock* flock, Walker* walker) noexcept nogil:
    """It gives up the steps that it has not sent, and says BYE once the others are confirmed."""
    flock.tally.due -= walker.due - walker.ever_sent
    flock.tally.playing -= walker.playing
    walker.due = walker.last_untimed = walker.ever_sent
    walker.playing, walker.leaving = False, True
    send_steps(flock, walker)


cdef void send_keepalives(Flock* flock) noexcept nogil:
    cdef Walker* walker
    for walker in flock.walkers[:flock.count]:
        if walker.fd == NO_SOCKET or walker.transport == UPGRADING:
            continue
        if flock.now_us - walker.sent_at_us >= KEEPALIVE_MS * 1000:
            put_byte(&flock.outgoing, 1)
            put_byte(&flock.outgoing, CLIENT_KEEPALIVE)
            flush(flock, walker)


cdef void time_step(Flock* flock, Walker* walker) noexcept nogil:
    cdef int64_t its_round = walker.rounds - (walker.due - walker.confirmed)
    cdef int64_t latency_us = flock.now_us - start_of_round_us(flock, walker, its_round)
    walker.timed += 1
    walker.waited_us += latency_us
    if flock.plan.first_timed <= its_round <= flock.plan.last_timed:
        put_bytes(&flock.latencies_us, &latency_us, sizeof(latency_us))


cdef bint confirm_step(Flock* flock, Walker* walker, uint64_t number, int outcome) noexcept nogil:
    """False unless it is the oldest step that awaits an answer."""
    if number != <uint64_t>walker.confirmed + 1 or walker.confirmed == walker.ever_sent:
        return False
    walker.confirmed += 1
    flock.tally.confirmed += 1
    cdef Command* command = &walker.unconfirmed[walker.confirmed % COMMAND_WINDOW]
    cdef uint64_t direction = command.arguments[0]
    if outcome == OUTCOME_MOVED:
        flock.tally.moved += 1
        walker.x += (direction == DIRECTION_EAST) - (direction == DIRECTION_WEST)
        walker.y += (direction == DIRECTION_SOUTH) - (direction == DIRECTION_NORTH)
    elif outcome == OUTCOME_SLIPPED:
        flock.tally.moved += 1
        walker.has_slipped = True
    elif outcome >= FIRST_REFUSAL:
        flock.tally.refused += 1
        walker.last_refused = walker.confirmed
    flock.tally.blocked += outcome == OUTCOME_BLOCKED
    flock.tally.deploys += outcome == OUTCOME_DONE and command.verb == VERB_DEPLOY
    if walker.confirmed > walker.last_untimed:
        time_step(flock, walker)
    return True
