"""Entities, and the one API that changes them: `create`, `set_field`, `move` and `remove`.

Each of the four puts the entity on `world.touched`. The journal and the viewers' frames are both made
from that list at the end of the tick, so nothing can be shown that is not saved. An entity's address
never changes, and a removed one stays readable until the tick ends.
"""

from libc.stdlib cimport free, qsort
from libc.string cimport memcpy, memset, strlen

from core_ext.buffers cimport put_bytes, release, zeroed
from core_ext.engine.grid cimport lift, note_touch, place, want_land
from core_ext.engine.idmap cimport map_get, map_put, map_remove
from core_ext.engine.pool cimport take_memory
from core_ext.engine.state cimport (
    HOLD_BIT,
    NOBODY,
    PAGE_ENTITIES,
    Chunk,
    Glimpse,
    Hold,
    Thing,
    bit,
    chunk_at,
    glimpse_of,
)
from core_ext.engine.undo cimport before_change, save_entity
from core_ext.wire cimport FIELD_ACCOUNT, FIELD_KIND


cdef Entity* find(World* world, uint64_t entity_id) noexcept nogil:
    return <Entity*>map_get(&world.by_id, entity_id) if entity_id else NULL


cdef Entity* find_player(World* world, uint64_t account) noexcept nogil:
    return <Entity*>map_get(&world.by_account, account)


cdef Entity* create(World* world, Entity* model, int x, int y) noexcept nogil:
    """Put a copy of `model` on a loaded tile, with a new id unless the model has one."""
    if model.id == 0:
        model.id = next_id(chunk_at(world, x, y).zone)
    cdef Entity* entity = install(world, model, x, y)
    entity.old_chunk = NULL
    if world.undo.is_open:
        save_entity(world, entity).is_new = True
    touch(world, entity)
    return entity


cdef inline void note_change(World* world, Entity* entity) noexcept nogil:
    note_touch(world, entity)
    if world.schema.shown_kinds >> entity.fields[FIELD_KIND] & 1:
        glimpse_of(world, entity.slot).changed_at = world.tick


cdef void set_field(World* world, Entity* entity, int field, int64_t value) noexcept nogil:
    """Change any field but the name, kind and account, which an entity keeps while it stands."""
    if entity.fields[field] == value:
        return
    before_change(world, entity)
    entity.fields[field] = value
    entity.changed |= bit(field)
    entity.changed_at[field] = world.tick
    if world.schema.own_fields & bit(field):
        entity.shown_change_at = world.tick
    if world.schema.public_fields & bit(field):
        note_change(world, entity)
    touch(world, entity)


cdef void move(World* world, Entity* entity, int x, int y) noexcept nogil:
    cdef Chunk* left = entity.chunk
    before_change(world, entity)
    place(world, entity, x, y)
    touch(world, entity)
    if entity.chunk != left and entity.viewer != NOBODY:
        want_land(world, x, y)


cdef void remove(World* world, Entity* entity) noexcept nogil:
    before_change(world, entity)
    uninstall(world, entity)
    touch(world, entity)


cdef void set_ghost(World* world, Entity* entity, bint ghost) noexcept nogil:
    """Give an entity up or take it over where it stands, so that its watchers notice nothing."""
    before_change(world, entity)
    if entity.fields[FIELD_ACCOUNT] and ghost != entity.ghost:
        entity.chunk.players += -1 if ghost else 1
        if ghost:
            map_remove(&world.by_account, entity.fields[FIELD_ACCOUNT])
        else:
            map_put(&world.by_account, entity.fields[FIELD_ACCOUNT], entity)
    entity.ghost = ghost
    touch(world, entity)


cdef void add_page(World* world) noexcept nogil:
    cdef Entity* page = <Entity*>take_memory(&world.pool, PAGE_ENTITIES * sizeof(Entity))
    cdef int index, slots = world.page_count * PAGE_ENTITIES
    world.glimpses = <Glimpse*>with_room(
        world.glimpses, 1 + slots + PAGE_ENTITIES, &world.glimpse_capacity, sizeof(Glimpse)
    )
    memset(glimpse_of(world, NOBODY), 0, sizeof(Glimpse))
    memset(glimpse_of(world, slots), 0, PAGE_ENTITIES * sizeof(Glimpse))
    world.pages = <Entity**>with_room(
        world.pages, world.page_count + 1, &world.page_capacity, sizeof(Entity*)
    )
    world.pages[world.page_count] = page
    for index in range(PAGE_ENTITIES - 1, -1, -1):
        page[index].slot = world.page_count * PAGE_ENTITIES + index
        append(&world.unused, page + index)
    world.page_count += 1


cdef Entity* install(World* world, Entity* model, int x, int y) noexcept nogil:
    """Bring an entity that is already saved into memory. This is no change, so it leaves no record."""
    if world.unused.count == 0:
        add_page(world)
    world.unused.count -= 1
    cdef Entity* entity = world.unused.items[world.unused.count]
    entity.id = model.id
    entity.viewer = NOBODY
    entity.ghost = chunk_at(world, x, y).zone.ghost
    entity.born_at = world.tick
    memcpy(entity.fields, model.fields, sizeof(entity.fields))
    if model.name != NULL:
        entity.name = <char*>zeroed(strlen(model.name) + 1)
        memcpy(entity.name, model.name, strlen(model.name))
    fill_hold(entity, model)
    entity.hold_changed_at = world.tick if model.hold.count else 0
    put_bytes(&entity.notes, model.notes.data, model.notes.size)
    reinstall(world, entity, x, y)
    stand_still(entity)
    return entity


cdef void reinstall(World* world, Entity* entity, int x, int y) noexcept nogil:
    """The reverse of `uninstall`."""
    place(world, entity, x, y)
    note_change(world, entity)
    map_put(&world.by_id, entity.id, entity)
    if entity.fields[FIELD_ACCOUNT] and not entity.ghost:
        map_put(&world.by_account, entity.fields[FIELD_ACCOUNT], entity)


cdef void number_things(Hold* hold) noexcept nogil:
    cdef int index
    for index in range(hold.count):
        hold.things[index].old_index = index


cdef void fill_hold(Entity* entity, Entity* model) noexcept nogil:
    cdef Hold* hold = &entity.hold
    hold.count = model.hold.count
    if hold.count:
        hold.things = <Thing*>with_room(hold.things, hold.count, &hold.capacity, sizeof(Thing))
        memcpy(hold.things, model.hold.things, hold.count * sizeof(Thing))
    number_things(hold)


cdef void uninstall(World* world, Entity* entity) noexcept nogil:
    lift(world, entity)
    glimpse_of(world, entity.slot).touched_at = world.tick
    glimpse_of(world, entity.slot).changed_at = 0
    map_remove(&world.by_id, entity.id)
    if entity.fields[FIELD_ACCOUNT] and not entity.ghost:
        map_remove(&world.by_account, entity.fields[FIELD_ACCOUNT])


cdef void recycle(World* world, Entity* entity) noexcept nogil:
    cdef int slot = entity.slot
    free(entity.name)
    free(entity.hold.things)
    release(&entity.notes)
    memset(entity, 0, sizeof(Entity))
    entity.slot = slot
    append(&world.unused, entity)


cdef inline void stand_still(Entity* entity) noexcept nogil:
    entity.old_chunk = entity.chunk
    entity.old_x = entity.x
    entity.old_y = entity.y
    if entity.changed & bit(HOLD_BIT):
        number_things(&entity.hold)
    entity.changed = 0
    entity.touched = False
    entity.was_ghost = entity.ghost


cdef void settle(World* world) noexcept nogil:
    """Forget this tick's changes, once they are recorded and announced."""
    cdef Entity* entity
    for entity in world.touched.items[:world.touched.count]:
        if entity.chunk == NULL:
            recycle(world, entity)
        else:
            stand_still(entity)
    world.touched.count = 0


cdef int compare_ids(const void* left, const void* right) noexcept nogil:
    cdef uint64_t first = (<Entity**>left)[0].id, second = (<Entity**>right)[0].id
    return (first > second) - (first < second)


cdef void sort_from(EntityList* entities, int first) noexcept nogil:
    """Order by id, which is saved, so that nothing depends on the order in which land was loaded."""
    if entities.count - first > 1:
        qsort(entities.items + first, entities.count - first, sizeof(Entity*), compare_ids)
