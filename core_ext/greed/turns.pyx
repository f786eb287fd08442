"""Plays a tick as rounds of overlapping turns: the mechs act, then their allies, then the enemies."""

from libc.stdint cimport INT64_MAX, int64_t, uint64_t

from core_ext.engine.activities cimport end_activity, may_run
from core_ext.engine.commands cimport finish_command
from core_ext.engine.entities cimport find, set_field
from core_ext.engine.limits cimport *
from core_ext.engine.schedule cimport AT_ONCE, Turn, limit_queues, list_due_turns, owe_turns, refuse_overflow
from core_ext.engine.state cimport Command, Entity, EntityList, mix
from core_ext.greed.activation cimport activate_army, give_time
from core_ext.greed.army cimport is_enemy_close, sync_tags
from core_ext.greed.barrage cimport count_down_barrage
from core_ext.greed.behaviour cimport show_intent, spend_time
from core_ext.greed.commands cimport play_command
from core_ext.greed.moves cimport fire
from core_ext.greed.powerups cimport pass_time
from core_ext.greed.prefetching cimport prefetch_activations, prefetch_blows, prefetch_moves, prefetch_turns
from core_ext.greed.slots cimport refill_slots
from core_ext.greed.targets cimport closest
from core_ext.greed.timers cimport run_timers
from core_ext.greed.units cimport account_of, is_alive, is_mech, move_cost, place_of, tile_under
from core_ext.greed.wire cimport *
from core_ext.greed.wrecks cimport is_army_fighting
from core_ext.watchdog cimport Running, running
from core_ext.wire cimport *

cdef enum:
    COMMANDS_PER_TAG_SYNC = 8


cdef void confirm_command(Game* game, Viewer* viewer, int outcome) noexcept nogil:
    cdef Entity* mech = viewer.entity
    cdef int64_t syncs = get_last_command(mech.fields) // COMMANDS_PER_TAG_SYNC
    cdef Running outer
    finish_command(game.world, viewer, outcome)
    refuse_overflow(game.world, viewer, OUTCOME_QUEUE_FULL)
    if get_last_command(mech.fields) // COMMANDS_PER_TAG_SYNC != syncs and not mech.ghost:
        outer = running
        if may_run(game.world, "army review of account", account_of(mech), 0):
            sync_tags(game, mech)
        running.kind, running.subject, running.detail = outer.kind, outer.subject, outer.detail


cdef void cancel_commands(Game* game, Viewer* viewer) noexcept nogil:
    """End the waiting commands of a wreck, which were meant for where it fell.

    Commands end in order, so chat and such still run only if they come after all the others.
    """
    cdef int count = viewer.command_count
    while count and game.world.schema.shapes[viewer.commands[count - 1].verb].is_scripted:
        count -= 1
    for _ in range(count):
        confirm_command(game, viewer, OUTCOME_DESTROYED if viewer.commands[0].is_free else OUTCOME_CANCELLED)


cdef inline bint may_run_command(Game* game, Viewer* viewer) noexcept nogil:
    """A turn is told from others of its verb by where it is taken, and any other command by its numbers."""
    cdef Command* command = &viewer.commands[0]
    cdef Entity* mech = viewer.entity
    cdef uint64_t detail = command.arguments[0]
    if command.is_free:
        detail = mix(mix(mix(detail) + command.arguments[1]) + command.arguments[2]) >> 32
    else:
        detail += 4 * place_of(mech.x, mech.y)
    return may_run(game.world, game.command_kinds[command.verb], account_of(mech), detail + 1)


cdef inline bint may_act(Game* game, Entity* unit) noexcept nogil:
    cdef uint64_t design = get_base(unit.fields) << 8 | get_turret(unit.fields)
    return may_run(game.world, "turn of unit", unit.id, design)


cdef void take_free_action(Game* game, Viewer* viewer) noexcept nogil:
    cdef Command* command = &viewer.commands[0]
    if game.world.schema.shapes[command.verb].is_scripted:
        command.is_pending = True
        call_command_pending(&game.calls, account_of(viewer.entity))
    elif may_run_command(game, viewer):
        confirm_command(game, viewer, play_command(game, viewer.entity, command))
    else:
        confirm_command(game, viewer, OUTCOME_FAILED)
    end_activity()


cdef inline int64_t turn_length(Game* game, Entity* mech) noexcept nogil:
    cdef int bonus = tile_under(game, mech).speed_percent
    if bonus and not is_enemy_close(game, mech):
        return max(1, move_cost(game, mech) * 100 // (100 + bonus))
    return move_cost(game, mech)


cdef void take_turn(Game* game, Turn* turn) noexcept nogil:
    cdef Entity* mech = turn.player
    mech.time.turn_start = mech.time.given_at = turn.start
    mech.time.turn_end = turn.start + turn_length(game, mech)
    if turn.viewer == NULL:
        mech.time.owed_turns = max(0, mech.time.owed_turns - 1)
        if not is_alive(mech) and not is_army_fighting(game, mech):
            mech.time.owed_turns = 0
        return
    confirm_command(game, turn.viewer, play_command(game, mech, &turn.viewer.commands[0]))
    if is_alive(mech) or mech.ghost:
        pass_time(game, mech, mech.time.turn_end - turn.start, 1)
    if get_goal(mech.fields) and is_alive(mech):
        count_down_barrage(game, mech)
    set_field(game.world, mech, FIELD_DEPLOYED, 0)
    refill_slots(game, mech)
    if get_rival(mech.fields):
        mech.time.ready_at = turn.start + game.catalog.rules.duel_turn_ms
    if mech.ghost:
        # Nobody can chase or hit it in transit, so this turn gives its time once it is seen to land.
        mech.time.turn_end = turn.start
        owe_turns(game.world, mech, 1)


cdef void fight_back(Game* game, Entity* mech) noexcept nogil:
    """The rival shares this mech's turn, unless it has had one of its own within a duel's turn."""
    cdef Entity* rival = find(game.world, get_rival(mech.fields))
    if rival == NULL or not is_mech(rival) or not is_alive(rival) or not get_rival(rival.fields):
        return
    if rival.time.ready_at > mech.time.turn_start or rival.time.turn_start == mech.time.turn_start:
        return
    rival.time.given_at = mech.time.turn_start
    rival.time.ready_at = mech.time.turn_start + game.catalog.rules.duel_turn_ms
    activate_army(game, rival, mech)
    if rival.ghost:
        return
    cdef Entity* next_to = closest(game, rival, 1, 1, False)
    fire(game, rival, next_to)
    if is_alive(rival):
        pass_time(game, rival, mech.time.turn_end - mech.time.turn_start, 1)


cdef void let_act(Game* game, EntityList* units) noexcept nogil:
    cdef int index
    for index in range(units.count):
        if index % PREFETCH_BATCH == 0:
            prefetch_blows(game.world, units.items + index, units.count - index)
        if may_act(game, units.items[index]):
            spend_time(game, units.items[index])
        else:
            units.items[index].time.gained = 0


cdef void show_intents(Game* game, EntityList* units) noexcept nogil:
    cdef int index
    for index in range(units.count):
        if index % PREFETCH_BATCH == 0:
            prefetch_moves(game.world, units.items + index, units.count - index)
        if may_act(game, units.items[index]):
            show_intent(game, units.items[index])
    units.count = 0


cdef bint may_play(Turn* turn) noexcept nogil:
    """A wreck takes no commands, but gives the turns of its army's last stand."""
    return is_alive(turn.player) or (turn.viewer == NULL and not turn.player.ghost)


cdef bint play_round(Game* game) noexcept nogil:
    cdef int64_t first_end = INT64_MAX
    cdef int index, taken = 0
    cdef bint has_refused = False
    cdef Turn* turns
    list_due_turns(game.world, &game.turns)
    turns = game.turns.items
    for index in range(game.turns.count):
        if turns[index].start == AT_ONCE and may_play(&turns[index]):
            take_free_action(game, turns[index].viewer)
            taken += 1
    if taken:
        return True
    for index in range(game.turns.count):
        if index % PREFETCH_BATCH == 0:
            prefetch_turns(game.world, turns + index, game.turns.count - index)
        # A turn that starts after another has ended belongs to the next round.
        if turns[index].player.time.turn_end <= turns[index].start < first_end and may_play(&turns[index]):
            end_activity()
            if turns[index].viewer != NULL and not may_run_command(game, turns[index].viewer):
                confirm_command(game, turns[index].viewer, OUTCOME_FAILED)
                has_refused = True
                continue
            take_turn(game, &turns[index])
            first_end = min(first_end, turns[index].player.time.turn_end)
            turns[taken] = turns[index]
            taken += 1
    for index in range(taken):
        if index % PREFETCH_BATCH == 0:
            prefetch_activations(game, turns + index, taken - index)
        if not may_run(game.world, "time given by account", account_of(turns[index].player), 0):
            continue
        if get_rival(turns[index].player.fields):
            fight_back(game, turns[index].player)
        give_time(game, turns[index].player)
    let_act(game, &game.allies)
    let_act(game, &game.hostiles)
    show_intents(game, &game.allies)
    show_intents(game, &game.hostiles)
    end_activity()
    return taken > 0 or has_refused


cdef void play_until_called(Game* game) noexcept nogil:
    while not game.calls.size and play_round(game):
        pass


cdef void finish_tick(Game* game) noexcept nogil:
    while not game.is_played and play_round(game):
        pass
    game.is_played = False
    limit_queues(game.world, game.catalog.rules.queued_commands)
    run_timers(game)
