"""Plays a tick as rounds of overlapping turns: the mechs act, then their allies, then the enemies."""

from libc.stdint cimport INT64_MAX, int64_t

from core_ext.engine.commands cimport finish_command
from core_ext.engine.entities cimport sort_by_id
from core_ext.engine.schedule cimport Turn, limit_queues, list_due_turns, owe_turns, refuse_overflow
from core_ext.engine.state cimport Entity, EntityList
from core_ext.greed.behaviour cimport spend_time
from core_ext.greed.moves cimport make_move
from core_ext.greed.state cimport NO_STEP
from core_ext.greed.units cimport is_alive, move_cost
from core_ext.greed.waking cimport give_time
from core_ext.greed.wire cimport OUTCOME_QUEUE_FULL, VERB_MOVE, VERB_WAIT


cdef bint is_valid_command(Command* command) noexcept nogil:
    if command.verb == VERB_MOVE:
        return command.argument_count == 1 and command.arguments[0] < 4
    return command.verb == VERB_WAIT and command.argument_count == 0


cdef void take_turn(Game* game, Turn* turn) noexcept nogil:
    cdef Entity* mech = turn.player
    mech.time.turn_start = turn.start
    mech.time.turn_end = turn.start + move_cost(game, mech)
    if turn.viewer == NULL:
        mech.time.owed_turns = max(0, mech.time.owed_turns - 1)
        return
    cdef Command* command = &turn.viewer.commands[0]
    cdef int direction = <int>command.arguments[0] if command.verb == VERB_MOVE else NO_STEP
    finish_command(game.world, turn.viewer, make_move(game, mech, direction))
    refuse_overflow(game.world, turn.viewer, OUTCOME_QUEUE_FULL)
    if mech.ghost:
        # Nobody can chase or hit it in transit, so this turn gives its time once it is seen to land.
        mech.time.turn_end = turn.start
        owe_turns(game.world, mech, 1)


cdef void let_act(Game* game, EntityList* units) noexcept nogil:
    cdef Entity* unit
    sort_by_id(units)
    for unit in units.items[:units.count]:
        spend_time(game, unit)
    units.count = 0


cdef bint play_round(Game* game) noexcept nogil:
    cdef int64_t first_end = INT64_MAX
    cdef int index, taken = 0
    cdef Turn* turns
    list_due_turns(game.world, &game.turns)
    turns = game.turns.items
    for index in range(game.turns.count):
        # A turn that starts after another has ended belongs to the next round.
        if turns[index].start < first_end and is_alive(turns[index].player):
            take_turn(game, &turns[index])
            first_end = min(first_end, turns[index].player.time.turn_end)
            turns[taken] = turns[index]
            taken += 1
    for index in range(taken):
        give_time(game, turns[index].player)
    let_act(game, &game.allies)
    let_act(game, &game.hostiles)
    return taken > 0


cdef void play_tick(Game* game) noexcept nogil:
    while play_round(game):
        pass
    limit_queues(game.world, game.catalog.rules.queued_commands)
