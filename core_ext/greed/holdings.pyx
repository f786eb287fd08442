"""The only code that creates, destroys or hands over units and credits, so the ledger always balances."""

from libc.string cimport memset

from core_ext.engine.entities cimport create, remove, set_field
from core_ext.engine.grid cimport scan
from core_ext.engine.interest cimport announce_event
from core_ext.engine.state cimport entity_in
from core_ext.greed.state cimport CREDITS_CREATED, CREDITS_DESTROYED, UNITS_CREATED, UNITS_DESTROYED
from core_ext.greed.wire cimport EVENT_PICKED_UP, FIELD_CREDITS, KIND_LOOT
from core_ext.wire cimport FIELD_KIND


cdef Entity* create_unit(Game* game, Entity* model, int x, int y) noexcept nogil:
    game.world.ledger[UNITS_CREATED] += 1
    game.world.ledger[CREDITS_CREATED] += model.fields[FIELD_CREDITS]
    return create(game.world, model, x, y)


cdef Entity* loot_under(Game* game, Entity* unit) noexcept nogil:
    scan(game.world, unit.x, unit.y, 0, 1U << KIND_LOOT, &game.in_sight)
    return entity_in(game.world, game.in_sight.items[0].slot) if game.in_sight.count else NULL


cdef void hand_over_credits(Game* game, Entity* giver, Entity* taker) noexcept nogil:
    set_field(game.world, taker, FIELD_CREDITS, taker.fields[FIELD_CREDITS] + giver.fields[FIELD_CREDITS])
    set_field(game.world, giver, FIELD_CREDITS, 0)


cdef void destroy_unit(Game* game, Entity* unit) noexcept nogil:
    """Remove a unit, leaving its credits on its tile."""
    cdef Entity model
    cdef Entity* loot
    if unit.fields[FIELD_CREDITS]:
        loot = loot_under(game, unit)
        if loot == NULL:
            memset(&model, 0, sizeof(model))
            model.fields[FIELD_KIND] = KIND_LOOT
            loot = create(game.world, &model, unit.x, unit.y)
        hand_over_credits(game, unit, loot)
    game.world.ledger[UNITS_DESTROYED] += 1
    remove(game.world, unit)


cdef void destroy_credits(Game* game, Entity* holder, int64_t amount) noexcept nogil:
    game.world.ledger[CREDITS_DESTROYED] += amount
    set_field(game.world, holder, FIELD_CREDITS, holder.fields[FIELD_CREDITS] - amount)


cdef void pick_up(Game* game, Entity* unit) noexcept nogil:
    cdef Entity* loot = loot_under(game, unit)
    if loot != NULL:
        announce_event(game.world, EVENT_PICKED_UP, loot.id, unit, loot.fields[FIELD_CREDITS])
        hand_over_credits(game, loot, unit)
        remove(game.world, loot)
