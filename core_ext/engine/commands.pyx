"""Each player's queue of numbered commands. Only the next number gets in, so a resend is idempotent."""

from libc.stdint cimport INT64_MAX, uint8_t, uint16_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memmove, memset

from core_ext.buffers cimport put_byte, put_varint, read_varint, zeroed
from core_ext.engine.entities cimport set_field
from core_ext.engine.limits cimport *
from core_ext.engine.state cimport Command, Shape
from core_ext.engine.viewers cimport append_viewer, schedule_frame
from core_ext.wire cimport *

cpdef int check_number(uint64_t number, uint64_t last, int queued) noexcept nogil:
    if number > last + COMMAND_WINDOW:
        return -1
    return number == last + queued + 1


cpdef uint64_t push_outcome(uint64_t outcomes, uint8_t outcome) noexcept nogil:
    return (outcomes << 8 | outcome) & INT64_MAX


cdef int accept_command(World* world, Viewer* viewer, Reader* payload) noexcept nogil:
    """Queue a client's command. Returns why the client must be detached, or 0."""
    cdef Command command
    cdef uint64_t last = get_last_command(viewer.entity.fields)
    memset(&command, 0, sizeof(command))
    command.number = read_varint(payload)
    command.verb = read_varint(payload)
    if command.verb >= MAX_VERBS:
        return DETACHED_BAD_COMMAND
    cdef Shape* shape = &world.schema.shapes[command.verb]
    cdef int index
    for index in range(shape.argument_count):
        command.arguments[index] = read_varint(payload)
        payload.failed |= command.arguments[index] > shape.largest[index]
    cdef size_t rest = payload.end - payload.at
    if payload.failed or not shape.is_known or rest > (MAX_CLIENT_FRAME_BYTES if shape.has_text else 0):
        return DETACHED_BAD_COMMAND
    cdef int is_next = check_number(command.number, last, viewer.command_count)
    if is_next < 0:
        return DETACHED_OUT_OF_WINDOW
    # Repeats and gaps are normal around an attachment, whose snapshot tells the client what to resend.
    if not is_next or not viewer.has_snapshot:
        return 0
    if rest:
        command.text = <uint8_t*>memcpy(zeroed(rest), payload.at, rest)
        command.text_size = rest
    command.is_free = shape.is_free
    command.arrived_at = <uint16_t>world.tick
    viewer.commands[viewer.command_count] = command
    viewer.command_count += 1
    if not viewer.has_commands:
        viewer.has_commands = True
        append_viewer(&world.with_commands, viewer)
    return 0


cdef void finish_command(World* world, Viewer* viewer, int outcome) noexcept nogil:
    """Use up the first command in the queue, and confirm it in this tick's frame."""
    cdef uint64_t number = viewer.commands[0].number
    cdef uint64_t outcomes = get_last_outcomes(viewer.entity.fields)
    cdef int waited = <uint16_t>(world.tick - viewer.commands[0].arrived_at)
    world.stats.waits[min(waited, <int>MAX_COUNTED_WAIT)] += 1
    world.stats.outcomes[<uint8_t>outcome] += 1
    free(viewer.commands[0].text)
    viewer.command_count -= 1
    memmove(viewer.commands, viewer.commands + 1, viewer.command_count * sizeof(Command))
    set_field(world, viewer.entity, FIELD_LAST_COMMAND, number)
    set_field(world, viewer.entity, FIELD_LAST_OUTCOMES, push_outcome(outcomes, outcome))
    put_byte(&viewer.results, OP_RESULT)
    put_varint(&viewer.results, number)
    put_byte(&viewer.results, outcome)
    schedule_frame(world, viewer.index, True)
