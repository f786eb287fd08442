"""Ghosts: read-only copies of other shards' entities.

An entity keeps its slot while it crosses a border. It is ours, then a ghost that lingers where it last
stood, then a ghost on the other side; or the same in reverse. Its viewers only ever see it step.
"""

from libc.stdint cimport UINT64_MAX, int64_t

from core_ext.buffers cimport put_bytes
from core_ext.engine.entities cimport before_change, create, find, move, remove, set_field, set_ghost
from core_ext.engine.fields cimport get_field, lowest_bit
from core_ext.engine.inventory cimport copy_inventory, set_notes
from core_ext.engine.limits cimport *
from core_ext.engine.schedule cimport owe_turns
from core_ext.engine.state cimport INVENTORY_BIT, NOBODY, NOTES_BIT, bit, chunk_at
from core_ext.wire cimport *


cdef void linger(World* world, Entity* ghost, bint in_transit) noexcept nogil:
    """Keep showing a ghost that has left: for a crossing's time, or else until this tick is played."""
    if not ghost.shown_until:
        put_bytes(&world.lingering, &ghost.id, sizeof(ghost.id))
    ghost.shown_until = world.tick + (TRANSIT_MS // world.tick_ms + 1 if in_transit else 0)
    ghost.destination_x = ghost.destination_y = NOBODY


cdef void drop_lingering(World* world) noexcept nogil:
    cdef uint64_t* ids = <uint64_t*>world.lingering.data
    cdef size_t index, still_lingering = 0
    cdef Entity* ghost
    for index in range(world.lingering.size // sizeof(uint64_t)):
        ghost = find(world, ids[index])
        if ghost == NULL or not ghost.shown_until:
            continue
        if ghost.shown_until <= world.tick:
            remove(world, ghost)
        else:
            ids[still_lingering] = ghost.id
            still_lingering += 1
    world.lingering.size = still_lingering * sizeof(uint64_t)


cdef void depart(World* world, Entity* entity, int x, int y) noexcept nogil:
    """Give up an entity that steps onto another shard's tile. The tick's end sends it there, whole."""
    set_ghost(world, entity, True)
    linger(world, entity, True)
    entity.departing = True
    entity.destination_x = x
    entity.destination_y = y


cdef void copy_fields(World* world, Entity* entity, Entity* model, uint64_t mask) noexcept nogil:
    if mask & bit(INVENTORY_BIT):
        copy_inventory(world, entity, &model.inventory)
    if mask & bit(NOTES_BIT):
        set_notes(world, entity, model.notes.data, model.notes.size)
    mask &= world.schema.known_fields & ~(bit(FIELD_NAME) | bit(FIELD_KIND) | bit(FIELD_ACCOUNT))
    while mask:
        set_field(world, entity, lowest_bit(mask), get_field(&world.schema, model.fields, lowest_bit(mask)))
        mask &= mask - 1


cdef Entity* ghost_like(World* world, Entity* model) noexcept nogil:
    """The ghost with a model's id. One that differs in what cannot change is removed instead."""
    cdef Entity* ghost = find(world, model.id)
    if ghost == NULL:
        return NULL
    if get_kind(ghost.fields) == get_kind(model.fields):
        if get_account(ghost.fields) == get_account(model.fields):
            before_change(world, ghost)
            ghost.shown_until = 0
            return ghost
    remove(world, ghost)
    return NULL


cdef Entity* arrive(World* world, Entity* model, int x, int y) noexcept nogil:
    """Complete a handoff, on a free tile of ours."""
    cdef Entity* entity = ghost_like(world, model)
    if entity == NULL:
        return create(world, model, x, y)
    copy_fields(world, entity, model, UINT64_MAX)
    move(world, entity, x, y)
    set_ghost(world, entity, False)
    return entity


cdef void update_ghost(World* world, Entity* ghost, Entity* model, uint64_t mask) noexcept nogil:
    cdef int64_t commands = get_last_command(ghost.fields)
    cdef int back, turns = 0
    copy_fields(world, ghost, model, mask)
    commands = get_last_command(ghost.fields) - commands
    for back in range(max(0, min(commands, COMMAND_WINDOW))):
        turns += get_last_outcomes(ghost.fields) >> 8 * back & 0xFF < FIRST_FREE_OUTCOME
    owe_turns(world, ghost, turns)


cdef void show_ghost(World* world, Entity* model) noexcept nogil:
    """Learn where another shard's entity is now. It may be on land that we do not subscribe to."""
    cdef Entity* ghost = find(world, model.id)
    # We load a zone that we take over from a later moment than we had followed its neighbours to.
    if ghost != NULL and not ghost.ghost:
        return
    ghost = ghost_like(world, model)
    if chunk_at(world, model.x, model.y) == NULL:
        if ghost != NULL:
            remove(world, ghost)
    elif ghost == NULL:
        create(world, model, model.x, model.y)
    else:
        update_ghost(world, ghost, model, UINT64_MAX)
        move(world, ghost, model.x, model.y)
