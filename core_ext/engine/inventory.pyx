"""What entities carry. Like the API in `entities`, each change here is recorded and shown."""

from libc.stdint cimport UINT32_MAX
from libc.stdlib cimport realloc
from libc.string cimport memcpy, memmove

from core_ext.buffers cimport or_abort, put_bytes
from core_ext.engine.entities cimport before_contents_change, mark_dirty, next_id
from core_ext.engine.fields cimport get_field, write_field
from core_ext.engine.packing cimport inventory_of, things_of
from core_ext.engine.records cimport journal_for
from core_ext.engine.state cimport INVENTORY_BIT, NOBODY, NOTES_BIT, bit


cdef uint64_t issue_id(World* world, Entity* near) noexcept nogil:
    """A new id from the zone where one of our entities stands."""
    journal_for(world, near.chunk)
    return next_id(near.chunk.zone)


cdef int find_thing(Inventory* inventory, uint64_t thing_id) noexcept nogil:
    cdef int index
    for index in range(inventory.count):
        if inventory.things[index].id == thing_id:
            return index
    return NOBODY


cdef int tree_end(Inventory* inventory, int index) noexcept nogil:
    """The index after a thing and all that is inside it."""
    cdef int end = index + 1
    while end < inventory.count and inventory.things[end].depth > inventory.things[index].depth:
        end += 1
    return end


cdef void splice(Inventory* inventory, int at, Thing* things, int count, int depth) noexcept nogil:
    """Copy whole trees from another array, with their roots at `depth`. This alone records nothing."""
    cdef int index
    if count == 0:
        return
    if inventory.count + count > inventory.capacity:
        # By only a quarter, since every player has one.
        inventory.capacity = inventory.count + count + inventory.count // 4
        inventory.things = <Thing*>or_abort(realloc(inventory.things, inventory.capacity * sizeof(Thing)))
    memmove(inventory.things + at + count, inventory.things + at, (inventory.count - at) * sizeof(Thing))
    memcpy(inventory.things + at, things, count * sizeof(Thing))
    inventory.count += count
    for index in range(at, at + count):
        inventory.things[index].depth += depth - things[0].depth


cdef void mark_inventory_dirty(World* world, Entity* holder) noexcept nogil:
    holder.changed |= bit(INVENTORY_BIT)
    holder.inventory_changed_at = world.tick
    mark_dirty(world, holder)


cdef void put_things(World* world, Entity* holder, int at, Inventory* things, int depth) noexcept nogil:
    """Move all the trees in `things`, which is left empty, into an entity's inventory."""
    cdef int index
    if things.count == 0:
        return
    before_contents_change(world, holder)
    splice(inventory_of(holder), at, things.things, things.count, depth)
    for index in range(at, at + things.count):
        things_of(holder)[index].changed_at = world.tick
    things.count = 0
    mark_inventory_dirty(world, holder)


cdef void cut_tree(World* world, Entity* holder, int index, Inventory* into) noexcept nogil:
    """Take out a thing with all that is inside it, and add it to `into` unless that is NULL."""
    cdef Inventory* inventory = inventory_of(holder)
    cdef int end = tree_end(inventory, index)
    before_contents_change(world, holder)
    if into != NULL:
        splice(into, into.count, inventory.things + index, end - index, 0)
    memmove(inventory.things + index, inventory.things + end, (inventory.count - end) * sizeof(Thing))
    inventory.count -= end - index
    mark_inventory_dirty(world, holder)


cdef void mark_tree(World* world, Entity* holder, int index, Inventory* into) noexcept nogil:
    """Copy a tree into `into`, and leave it for `cut_marked`. Cutting many one by one costs their square."""
    cdef int inside, end = tree_end(inventory_of(holder), index)
    before_contents_change(world, holder)
    splice(into, into.count, things_of(holder) + index, end - index, 0)
    for inside in range(index, end):
        things_of(holder)[inside].changed_at = UINT32_MAX


cdef void cut_marked(World* world, Entity* holder) noexcept nogil:
    cdef Inventory* inventory = inventory_of(holder)
    cdef int index, kept = 0
    for index in range(inventory.count):
        if inventory.things[index].changed_at != UINT32_MAX:
            if kept < index:
                inventory.things[kept] = inventory.things[index]
            kept += 1
    if kept < inventory.count:
        inventory.count = kept
        mark_inventory_dirty(world, holder)


cdef void set_thing(World* world, Entity* holder, int index, int field, int64_t value) noexcept nogil:
    cdef Thing* thing = things_of(holder) + index
    if get_field(&world.schema, thing.fields, field) != value:
        before_contents_change(world, holder)
        write_field(&world.schema, thing.fields, field, value)
        thing.changed_at = world.tick
        mark_inventory_dirty(world, holder)


cdef void set_notes(World* world, Entity* entity, const void* notes, size_t size) noexcept nogil:
    before_contents_change(world, entity)
    entity.notes.size = 0
    put_bytes(&entity.notes, notes, size)
    entity.changed |= bit(NOTES_BIT)
    mark_dirty(world, entity)


cdef void copy_inventory(World* world, Entity* entity, Inventory* inventory) noexcept nogil:
    cdef Inventory borrowed = inventory[0]
    before_contents_change(world, entity)
    entity.inventory.count = 0
    put_things(world, entity, 0, &borrowed, 0)
    mark_inventory_dirty(world, entity)
