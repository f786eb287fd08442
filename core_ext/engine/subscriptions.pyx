"""The owner's side of ghosts. A subscriber is sent each chunk whole, and then the records that change it."""

from libc.stdint cimport uint16_t
from libc.stdlib cimport free
from libc.string cimport memset

from core_ext.buffers cimport make_room, release, take_bytes
from core_ext.engine.fields cimport lowest_bit
from core_ext.engine.records cimport put_chunk
from core_ext.engine.state cimport Subscription, bit, chunk_in


cdef Subscription* subscription_of(Zone* zone, uint64_t subscriber) noexcept nogil:
    cdef Subscription* each
    for each in zone.subscriptions[:zone.subscription_count]:
        if each.subscriber == subscriber:
            return each
    zone.subscription_count += 1
    make_room(&zone.subscriptions, zone.subscription_count, &zone.subscription_capacity, sizeof(Subscription))
    each = <Subscription*>memset(zone.subscriptions + zone.subscription_count - 1, 0, sizeof(Subscription))
    each.subscriber = subscriber
    return each


cdef void subscribe(Zone* zone, uint64_t subscriber, uint64_t parts, uint64_t missing) noexcept nogil:
    cdef Subscription* each = subscription_of(zone, subscriber)
    each.missing = parts & (missing | each.missing | ~each.parts)
    each.parts = parts
    if not parts:
        release(&each.records)
        zone.subscription_count -= 1
        each[0] = zone.subscriptions[zone.subscription_count]
    zone.subscribed = 0
    for each in zone.subscriptions[:zone.subscription_count]:
        zone.subscribed |= each.parts


cdef void free_subscriptions(Zone* zone) noexcept nogil:
    cdef Subscription* each
    for each in zone.subscriptions[:zone.subscription_count]:
        release(&each.records)
    free(zone.subscriptions)


cdef uint64_t put_missing(World* world, Zone* zone, Subscription* subscription) noexcept nogil:
    """Returns the parts that it has written: those that are loaded."""
    cdef uint64_t left = subscription.missing, written = 0
    cdef int part
    while left:
        part = lowest_bit(left)
        left &= left - 1
        if chunk_in(zone, part) != NULL:
            put_chunk(world, &subscription.records, chunk_in(zone, part), world.schema.shown_kinds)
            written |= bit(part)
    subscription.missing ^= written
    return written


cdef list take_ghost_updates(World* world):
    cdef Zone* zone
    cdef Subscription* each
    cdef size_t index
    updates = []
    for index in range(world.own_zones.size // sizeof(uint16_t)):
        zone = world.zones[(<uint16_t*>world.own_zones.data)[index]]
        for each in zone.subscriptions[:zone.subscription_count]:
            whole_parts = put_missing(world, zone, each)
            if each.records.size:
                updates.append((each.subscriber, zone.index, whole_parts, take_bytes(&each.records)))
    return updates
