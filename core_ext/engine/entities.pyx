"""Entities, and the one API that changes them: `create`, `set_field`, `move` and `remove`.

Each of the four puts the entity on `world.dirty`. The journal and the viewers' frames are both made
from that list at the end of the tick, so nothing can be shown that is not saved. An entity's address
never changes, and a removed one stays readable until the tick ends.
"""

from libc.stdlib cimport free, qsort
from libc.string cimport memcpy, memset, strdup

from core_ext.buffers cimport Buffer, or_abort, put_bytes, release
from core_ext.engine.fields cimport get_field, write_field
from core_ext.engine.grid cimport (
    check_timers,
    end_deferrals_near,
    place,
    remove_from_grid,
    request_chunks,
    stamp_update,
)
from core_ext.engine.idmap cimport map_put, map_remove
from core_ext.engine.limits cimport *
from core_ext.engine.packing cimport copy_things, drop_unpacked, inventory_of, store_things
from core_ext.engine.pool cimport allocate
from core_ext.engine.state cimport (
    INVENTORY_BIT,
    NOBODY,
    Chunk,
    Inventory,
    UndoOutput,
    UndoSize,
    ViewCache,
    bit,
    chunk_at,
    view_cache_of,
)
from core_ext.wire cimport *


cdef Entity* find_player(World* world, uint64_t account) noexcept nogil:
    return <Entity*>map_get(&world.by_account, account)


cdef Entity* create(World* world, Entity* model, int x, int y) noexcept nogil:
    """Put a copy of `model` on a loaded tile, with a new id unless the model has one."""
    if model.id == 0:
        model.id = next_id(chunk_at(world, x, y).zone)
    cdef Entity* entity = install(world, model, x, y)
    entity.old_chunk = NULL
    if world.undo.is_open:
        log_entity(world, entity).is_new = True
    mark_dirty(world, entity)
    return entity


cdef inline void stamp_change(World* world, Entity* entity) noexcept nogil:
    stamp_update(world, entity)
    if world.schema.shown_kinds >> get_kind(entity.fields) & 1:
        view_cache_of(world, entity.slot).changed_at = world.tick


cdef void set_field(World* world, Entity* entity, int field, int64_t value) noexcept nogil:
    """Change any field but the name, kind and account, which an entity keeps while it stands."""
    if get_field(&world.schema, entity.fields, field) == value:
        return
    before_change(world, entity)
    write_field(&world.schema, entity.fields, field, value)
    entity.changed |= bit(field)
    entity.unsent |= bit(field)
    if world.schema.public_fields & bit(field):
        entity.changed_at[world.schema.places[field].stamp] = world.tick
        stamp_change(world, entity)
    if world.schema.timer_fields & bit(field) and entity.chunk != NULL:
        check_timers(entity.chunk)
    mark_dirty(world, entity)


cdef void move(World* world, Entity* entity, int x, int y) noexcept nogil:
    cdef Chunk* left = entity.chunk
    before_change(world, entity)
    place(world, entity, x, y)
    mark_dirty(world, entity)
    if entity.viewer != NOBODY:
        end_deferrals_near(world, x, y, GENERATING_RADIUS)
        if entity.chunk != left:
            request_chunks(world, x, y)


cdef void remove(World* world, Entity* entity) noexcept nogil:
    before_change(world, entity)
    uninstall(world, entity)
    mark_dirty(world, entity)


cdef void set_ghost(World* world, Entity* entity, bint ghost) noexcept nogil:
    """Give an entity up or take it over where it stands, so that its viewers notice nothing."""
    before_change(world, entity)
    if get_account(entity.fields) and ghost != entity.ghost:
        entity.chunk.players += -1 if ghost else 1
        if ghost:
            map_remove(&world.by_account, get_account(entity.fields))
        else:
            map_put(&world.by_account, get_account(entity.fields), entity)
    entity.ghost = ghost
    check_timers(entity.chunk)
    mark_dirty(world, entity)


cdef void add_page(World* world) noexcept nogil:
    cdef Entity* page = <Entity*>allocate(&world.pool, PAGE_ENTITIES * sizeof(Entity))
    cdef int index, slots = world.page_count * PAGE_ENTITIES
    make_room(&world.view_cache, 1 + slots + PAGE_ENTITIES, &world.view_cache_capacity, sizeof(ViewCache))
    memset(view_cache_of(world, NOBODY), 0, sizeof(ViewCache))
    memset(view_cache_of(world, slots), 0, PAGE_ENTITIES * sizeof(ViewCache))
    make_room(&world.pages, world.page_count + 1, &world.page_capacity, sizeof(Entity*))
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
    entity.created_at = world.tick
    memcpy(entity.fields, model.fields, sizeof(entity.fields))
    if model.name != NULL:
        entity.name = <char*>or_abort(strdup(model.name))
    store_things(world, entity, &model.inventory)
    entity.inventory_changed_at = world.tick if model.inventory.count else 0
    put_bytes(&entity.notes, model.notes.data, model.notes.size)
    reinstall(world, entity, x, y)
    mark_clean(world, entity)
    return entity


cdef void reinstall(World* world, Entity* entity, int x, int y) noexcept nogil:
    """The reverse of `uninstall`."""
    place(world, entity, x, y)
    stamp_change(world, entity)
    map_put(&world.by_id, entity.id, entity)
    if get_account(entity.fields) and not entity.ghost:
        map_put(&world.by_account, get_account(entity.fields), entity)


cdef void uninstall(World* world, Entity* entity) noexcept nogil:
    remove_from_grid(world, entity)
    view_cache_of(world, entity.slot).updated_at = world.tick
    view_cache_of(world, entity.slot).changed_at = 0
    map_remove(&world.by_id, entity.id)
    if get_account(entity.fields) and not entity.ghost:
        map_remove(&world.by_account, get_account(entity.fields))


cdef void recycle(World* world, Entity* entity) noexcept nogil:
    cdef int slot = entity.slot
    free(entity.name)
    free(entity.inventory.things)
    free(entity.packed_things)
    release(&entity.notes)
    memset(entity, 0, sizeof(Entity))
    entity.slot = slot
    append(&world.unused, entity)


cdef inline void mark_clean(World* world, Entity* entity) noexcept nogil:
    entity.old_chunk = entity.chunk
    entity.old_x = entity.x
    entity.old_y = entity.y
    if entity.changed & bit(INVENTORY_BIT):
        store_things(world, entity, &entity.inventory)
    entity.changed = 0
    entity.dirty = False
    entity.was_ghost = entity.ghost


cdef void clear_dirty(World* world) noexcept nogil:
    """Forget this tick's changes, once they are recorded and announced."""
    cdef Entity* entity
    cdef int index
    for index in range(world.dirty.count):
        entity = entity_at(&world.dirty, index)
        if entity.chunk == NULL:
            recycle(world, entity)
        else:
            mark_clean(world, entity)
    world.dirty.count = 0
    drop_unpacked(world)


cdef int compare_ids(const void* left, const void* right) noexcept nogil:
    cdef uint64_t first = (<Entity**>left)[0].id, second = (<Entity**>right)[0].id
    return (first > second) - (first < second)


cdef void sort_from(EntityList* entities, int first) noexcept nogil:
    """Order by id, which is saved, so that nothing depends on the order in which land was loaded."""
    cdef Entity** items = entities.items
    cdef Entity* entity
    cdef int index, hole
    if entities.count - first > MAX_INSERTION_SORT:
        qsort(items + first, entities.count - first, sizeof(Entity*), compare_ids)
        return
    for index in range(first + 1, entities.count):
        entity, hole = items[index], index
        while hole > first and items[hole - 1].id > entity.id:
            items[hole] = items[hole - 1]
            hole -= 1
        items[hole] = entity


# The undo log. While a savepoint is open, each thing is copied here before it is first changed.
# `savepoints` rolls it back through the functions above.

cdef UndoEntity* log_entity(World* world, Entity* entity) noexcept nogil:
    cdef UndoEntity* saved = <UndoEntity*>world.undo.entities.data
    cdef UndoEntity fresh
    cdef int index, count = world.undo.entities.size // sizeof(UndoEntity)
    for index in range(count - 1, -1, -1):
        if saved[index].entity == entity:
            return saved + index
    fresh.entity, fresh.is_new, fresh.has_contents = entity, False, False
    fresh.before = entity[0]
    memset(&fresh.before.inventory, 0, sizeof(Inventory))
    memset(&fresh.before.notes, 0, sizeof(Buffer))
    put_bytes(&world.undo.entities, &fresh, sizeof(fresh))
    return <UndoEntity*>world.undo.entities.data + count


cdef void log_contents(World* world, Entity* entity) noexcept nogil:
    """Its inventory and notes, which may be large and seldom change."""
    cdef UndoEntity* saved = log_entity(world, entity)
    if saved.has_contents or saved.is_new:
        return
    saved.has_contents = True
    copy_things(&saved.before.inventory, inventory_of(entity))
    put_bytes(&saved.before.notes, entity.notes.data, entity.notes.size)


cdef void log_size(World* world, size_t* size) noexcept nogil:
    """Of a buffer that only grows while the savepoint is open."""
    cdef UndoSize saved = UndoSize(size, size[0])
    put_bytes(&world.undo.sizes, &saved, sizeof(saved))


cdef void log_output(World* world, Viewer* viewer) noexcept nogil:
    cdef UndoOutput saved = UndoOutput(viewer, viewer.results.size, viewer.event_count)
    put_bytes(&world.undo.outputs, &saved, sizeof(saved))
