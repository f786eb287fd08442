"""The engine as Python sees it. A game subclasses `Engine`, calls `define` and overrides `play_tick`.

Every argument is checked here, because nothing behind this class checks anything.
"""

from libc.stdint cimport UINT64_MAX, int64_t, uint8_t, uint16_t, uint32_t
from libc.stdlib cimport free
from libc.string cimport memset, strncpy

from core_ext.buffers cimport (
    Buffer,
    Reader,
    has_more,
    put_bytes,
    read_sized,
    read_varint,
    reader_of,
    take_bytes,
    zeroed,
)
from core_ext.engine.commands cimport accept_command
from core_ext.engine.entities cimport clear_dirty, entity_at, find_player, remove
from core_ext.engine.eviction cimport evict_idle_chunks, free_world, free_zone
from core_ext.engine.frames cimport encode_frames
from core_ext.engine.ghosts cimport drop_lingering
from core_ext.engine.grid cimport (
    add_chunk,
    end_deferral,
    end_deferrals_near,
    is_loaded,
    keep_chunks,
    request_chunks,
    scan,
)
from core_ext.engine.interest cimport announce_chunk, record_and_announce
from core_ext.engine.limits cimport *
from core_ext.engine.pool cimport reuse
from core_ext.engine.records cimport put_chunk, put_whole, record_terrain
from core_ext.engine.replay cimport Draft, read_entity, replay
from core_ext.engine.savepoints cimport open_savepoint, release_savepoint, roll_back
from core_ext.engine.schema cimport describe, fill_schema, fill_shapes
from core_ext.engine.state cimport (
    NOBODY,
    Outbox,
    Stats,
    Suspension,
    Viewer,
    bit,
    chunk_at,
    chunk_in,
    entity_in,
    fill_terrain,
    height_at,
    in_bounds,
    part_index,
    tile_index,
    zone_index,
)
from core_ext.engine.subscriptions cimport subscribe, take_ghost_updates
from core_ext.engine.viewers cimport add_viewer, drop_viewer, find_viewer
from core_ext.wire cimport *

from core_ext.engine.results import Checkpoint, Departure, EngineStats, JournalEntry, StepResult

CHUNK_SIDE = CHUNK_SIZE
ZONE_SIDE = CHUNK_SIZE << ZONE_SHIFT
MAX_ZONES_ACROSS = ZONES_ACROSS


cdef int check_link(int link) except -1:
    if not 0 <= link < MAX_LINKS:
        raise ValueError(f"there is no link {link}")
    return 0


cdef dict take_counts(uint32_t* counts, int first, int end):
    cdef int index
    taken = {index: counts[index] for index in range(first, end) if counts[index]}
    memset(counts, 0, end * sizeof(uint32_t))
    return taken


cdef list take_pairs(Buffer* pairs):
    cdef uint16_t* numbers = <uint16_t*>pairs.data
    cdef size_t index, count = pairs.size // sizeof(uint16_t)
    pairs.size = 0
    return [(numbers[index], numbers[index + 1]) for index in range(0, count, 2)]


cdef uint8_t largest_of(bytes values):
    cdef uint8_t value, largest = 0
    for value in values:
        largest = max(largest, value)
    return largest


cdef class Engine:
    def __cinit__(self):
        self.world = <World*>zeroed(sizeof(World))
        self.world.zones = <Zone**>zeroed(ZONES_ACROSS * ZONES_ACROSS * sizeof(Zone*))
        self.world.tick = 1
        self.departures = []

    def __init__(self, int size, uint64_t seed, int tick_ms):
        if not 0 < size <= ZONES_ACROSS * ZONE_SIDE or tick_ms < 1:
            raise ValueError("the world's size or its tick is out of range")
        self.world.size = size
        self.world.seed = seed
        self.world.tick_ms = tick_ms

    def __dealloc__(self):
        free_world(self.world)
        free(self.tables)

    cdef int define(self, fields, dict tables, verbs, dict ledger_lines) except -1:
        """Learn the game's fields and verbs, and the keys of its content, "tiles" among them."""
        self.fields = tuple(fields)
        self.ledger_lines = ledger_lines
        self.tables = <KeyTable*>zeroed(len(tables) * sizeof(KeyTable))
        fill_schema(&self.world.schema, self.fields, tables, self.tables)
        return fill_shapes(&self.world.schema, verbs)

    cdef void play_tick(self) noexcept nogil:
        pass

    cdef Zone* get_zone(self, int zone) except NULL:
        if not 0 <= zone < ZONES_ACROSS * ZONES_ACROSS or self.world.zones[zone] == NULL:
            raise LookupError(f"zone {zone} is not open")
        return self.world.zones[zone]

    cdef Chunk* get_chunk(self, int x, int y) except NULL:
        cdef Chunk* chunk = chunk_at(self.world, x, y)
        if chunk == NULL:
            raise LookupError(f"the land at {x}, {y} is not loaded")
        return chunk

    cdef Entity* get_player(self, uint64_t account) except NULL:
        cdef Entity* entity = find_player(self.world, account)
        if entity == NULL:
            raise LookupError(f"account {account} is not here")
        return entity

    cdef int check_between_ticks(self) except -1:
        if self.world.dirty.count or self.world.changed_zones.size:
            raise RuntimeError("there are changes that no step has recorded")
        return 0

    cdef int check_bounds(self, int x, int y) except -1:
        if not in_bounds(self.world, x, y):
            raise ValueError(f"{x}, {y} is outside the world")
        return 0

    # Containing faults

    def open_savepoint(self):
        if self.world.undo.is_open:
            raise RuntimeError("savepoints do not nest")
        open_savepoint(self.world)

    def release_savepoint(self):
        release_savepoint(self.world)

    def roll_back(self):
        if not self.world.undo.is_open:
            raise RuntimeError("no savepoint is open")
        roll_back(self.world)

    def suspend(self, activities):
        cdef Suspension each
        self.world.suspensions.size = 0
        for kind, subject, detail in activities:
            memset(&each, 0, sizeof(each))
            strncpy(each.kind, <bytes>kind.encode(), MAX_ACTIVITY_BYTES - 1)
            each.subject, each.detail = subject, detail
            put_bytes(&self.world.suspensions, &each, sizeof(each))

    # Land

    def open_zone(self, int zone, uint64_t ids_issued, uint64_t unsaved, bint ghost=False):
        if not 0 <= zone < ZONES_ACROSS * ZONES_ACROSS or self.world.zones[zone] != NULL:
            raise ValueError(f"zone {zone} is open, or outside any world")
        cdef Zone* opened = <Zone*>reuse(&self.world.pool, &self.world.pool.spare_zones, sizeof(Zone))
        opened.world = self.world
        opened.index = zone
        opened.ghost = ghost
        opened.ids_issued = ids_issued
        opened.unsaved = unsaved
        self.world.zones[zone] = opened
        cdef uint16_t index = zone
        if not ghost:
            put_bytes(&self.world.own_zones, &index, sizeof(index))

    def replay(self, int zone, bytes records not None, uint64_t parts=UINT64_MAX):
        cdef Reader reader = reader_of(records, len(records))
        self.get_zone(zone).timed |= parts
        replay(self.world, self.get_zone(zone), &reader, parts)

    def add_chunk(self, int chunk_x, int chunk_y, bytes tiles not None, bytes heights not None):
        cdef int x = chunk_x * CHUNK_SIZE, y = chunk_y * CHUNK_SIZE
        if not in_bounds(self.world, x, y) or chunk_at(self.world, x, y) != NULL:
            raise ValueError(f"chunk {chunk_x}, {chunk_y} is loaded, or outside the world")
        if not len(tiles) == len(heights) == CHUNK_TILES:
            raise ValueError(f"a chunk has {CHUNK_TILES} tiles")
        if largest_of(tiles) >= self.world.schema.tiles.count or largest_of(heights) > MAX_HEIGHT:
            raise ValueError("a tile or a height is out of range")
        if self.get_zone(zone_index(chunk_x, chunk_y)).ghost:
            raise ValueError("only a zone's owner makes its land")
        cdef Chunk* chunk = add_chunk(self.world, chunk_x, chunk_y)
        if self.world.undo.is_open:
            put_bytes(&self.world.undo.new_chunks, &chunk, sizeof(chunk))
        fill_terrain(chunk, tiles, heights)
        record_terrain(self.world, chunk)
        announce_chunk(self.world, chunk)

    def request_chunks(self, int x, int y):
        self.check_bounds(x, y)
        end_deferrals_near(self.world, x, y, CHUNK_SIZE)
        request_chunks(self.world, x, y)

    def keep_chunks(self, int x, int y):
        self.check_bounds(x, y)
        keep_chunks(self.world, x, y)

    def is_loaded(self, int x, int y, uint8_t radius):
        self.check_bounds(x, y)
        return is_loaded(self.world, x, y, radius)

    def request_player_chunks(self, int zone):
        cdef Chunk* chunk
        for chunk in self.get_zone(zone).chunks[:ZONE_CHUNKS]:
            if chunk.players:
                request_chunks(self.world, chunk.x * CHUNK_SIZE, chunk.y * CHUNK_SIZE)

    def take_chunk_requests(self):
        return take_pairs(&self.world.chunk_requests)

    def defer_chunk(self, uint16_t chunk_x, uint16_t chunk_y):
        cdef World* world = self.world
        cdef int half = CHUNK_SIZE // 2, x = chunk_x * CHUNK_SIZE + half, y = chunk_y * CHUNK_SIZE + half
        self.check_bounds(x - half, y - half)
        cdef Zone* zone = self.get_zone(zone_index(chunk_x, chunk_y))
        cdef uint64_t part = bit(part_index(chunk_x, chunk_y))
        zone.deferred |= part
        scan(world, x, y, half + GENERATING_RADIUS, world.schema.player_kinds, &world.nearby)
        end_deferral(world, zone, part if world.nearby.count else zone.subscribed)

    def take_due_chunks(self):
        return take_pairs(&self.world.due_chunks)

    @property
    def size(self):
        return self.world.size

    def is_in_world(self, short chunk_x, short chunk_y):
        return in_bounds(self.world, chunk_x * CHUNK_SIZE, chunk_y * CHUNK_SIZE)

    def has_chunk(self, uint16_t chunk_x, uint16_t chunk_y):
        return chunk_at(self.world, chunk_x << CHUNK_SHIFT, chunk_y << CHUNK_SHIFT) != NULL

    def loaded_parts(self, int zone):
        cdef Zone* opened = self.get_zone(zone)
        cdef uint64_t parts = 0
        cdef int part
        for part in range(ZONE_CHUNKS):
            parts |= <uint64_t>(chunk_in(opened, part) != NULL) << part
        return parts

    def mark_unsaved(self, int zone, uint64_t parts):
        self.get_zone(zone).unsaved |= parts

    def evict(self, int zone):
        self.check_between_ticks()
        return evict_idle_chunks(self.world, self.get_zone(zone))

    def checkpoint(self, int zone):
        self.check_between_ticks()
        cdef Zone* opened = self.get_zone(zone)
        cdef uint64_t inhabited = 0
        cdef int part
        parts = {}
        for part in range(ZONE_CHUNKS):
            if chunk_in(opened, part) == NULL:
                continue
            if chunk_in(opened, part).players:
                inhabited |= bit(part)
            if opened.unsaved & bit(part):
                self.world.frame.size = 0
                put_chunk(self.world, &self.world.frame, opened.chunks + part, self.world.schema.known_kinds)
                parts[part] = take_bytes(&self.world.frame)
        opened.unsaved = 0
        return Checkpoint(opened.ids_issued, inhabited, parts)

    def close_zone(self, int zone):
        if not self.get_zone(zone).ghost:
            self.check_between_ticks()
        for account in self.players_in(zone):
            self.detach(account)
        free_zone(self.world, self.get_zone(zone))

    # Other shards' ghosts of our land

    def subscribe(self, int zone, uint64_t subscriber, uint64_t parts, uint64_t missing):
        if self.get_zone(zone).ghost or self.world.undo.is_open:
            raise ValueError(f"zone {zone} is another shard's, or a savepoint is open")
        subscribe(self.get_zone(zone), subscriber, parts, missing)
        end_deferral(self.world, self.get_zone(zone), parts)

    def take_ghost_updates(self):
        self.check_between_ticks()
        return take_ghost_updates(self.world)

    # Players

    def players_in(self, int zone):
        cdef Zone* opened = self.get_zone(zone)
        cdef Chunk* chunk
        cdef Entity* entity
        cdef int index
        accounts = []
        for chunk in opened.chunks[:ZONE_CHUNKS]:
            for index in range(chunk.entry_count if chunk.players else 0):
                entity = entity_in(self.world, chunk.entries[index].slot)
                if get_account(entity.fields) and not entity.ghost:
                    accounts.append(get_account(entity.fields))
        return sorted(accounts)

    def count_players(self, int zone):
        cdef Chunk* chunk
        cdef int count = 0
        for chunk in self.get_zone(zone).chunks[:ZONE_CHUNKS]:
            count += chunk.players
        return count

    def position_of(self, uint64_t account):
        cdef Entity* entity = find_player(self.world, account)
        return (entity.x, entity.y) if entity != NULL else None

    def extract_player(self, uint64_t account):
        cdef Entity* entity = self.get_player(account)
        if not self.world.undo.is_open:
            self.detach(account)
        self.world.frame.size = 0
        put_whole(self.world, &self.world.frame, entity)
        remove(self.world, entity)
        return take_bytes(&self.world.frame)

    def attach(self, uint64_t account, int link, uint64_t route, uint64_t attachment, bint strict):
        check_link(link)
        if route >> ROUTE_BITS or find_viewer(self.world, link, route) != NULL:
            raise ValueError(f"route {route} is in use, or out of range")
        cdef Entity* entity = self.get_player(account)
        self.detach(account)
        cdef Viewer* viewer = add_viewer(self.world, entity, link, route)
        viewer.attachment = attachment
        self.world.deadlines[viewer.index].pace_ticks = 0 if strict else PACE_MS // self.world.tick_ms

    def detach(self, uint64_t account):
        cdef Entity* entity = find_player(self.world, account)
        if entity != NULL and entity.viewer != NOBODY:
            drop_viewer(self.world, self.world.viewers.items[entity.viewer])

    def resend_terrain(self):
        cdef Viewer* viewer
        for viewer in self.world.viewers.items[:self.world.viewers.count]:
            if viewer.entity != NULL:
                memset(viewer.patches, 0, sizeof(viewer.patches))
                viewer.complete_patch = 0

    def throttle_commands(self, uint64_t account, bint is_throttled):
        cdef Entity* entity = find_player(self.world, account)
        if entity != NULL and entity.viewer != NOBODY:
            self.world.viewers.items[entity.viewer].is_throttled = is_throttled

    def receive(self, int link, bytes commands not None):
        cdef Reader batch = reader_of(commands, len(commands)), payload
        cdef Viewer* viewer
        cdef int fault
        check_link(link)
        offenders = []
        while has_more(&batch):
            viewer = find_viewer(self.world, link, read_varint(&batch))
            payload = read_sized(&batch)
            if viewer == NULL or batch.failed:
                continue
            fault = accept_command(self.world, viewer, &payload)
            if fault:
                offenders.append((get_account(viewer.entity.fields), fault))
                drop_viewer(self.world, viewer)
        return offenders

    # The tick

    def set_time(self, uint32_t now_s):
        self.world.now_s = now_s

    def step(self):
        cdef World* world = self.world
        cdef Entity* entity
        cdef Zone* zone
        cdef size_t index
        with nogil:
            drop_lingering(world)
            self.play_tick()
        entered_zones = {}
        for index in range(<size_t>world.dirty.count):
            entity = entity_at(&world.dirty, index)
            if entity.ghost:
                if entity.departing:
                    self.add_departure(entity)
            elif entity.chunk != NULL and get_account(entity.fields):
                if entity.was_ghost or entity.old_chunk == NULL or entity.old_chunk.zone != entity.chunk.zone:
                    entered_zones[get_account(entity.fields)] = entity.chunk.zone.index
        with nogil:
            record_and_announce(world)
            encode_frames(world)
        clear_dirty(world)
        world.tick += 1
        journals = []
        for index in range(world.changed_zones.size // sizeof(uint16_t)):
            zone = world.zones[(<uint16_t*>world.changed_zones.data)[index]]
            members = zone.index, zone.ids_issued, zone.changed, take_bytes(&zone.journal)
            journals.append(tuple.__new__(JournalEntry, members))  # The constructor is Python, and slower.
            zone.changed = 0
        world.changed_zones.size = 0
        return StepResult(journals, entered_zones)

    cdef int add_departure(self, Entity* entity) except -1:
        # With the viewer goes the result of the step, which is for the receiver to confirm.
        if entity.viewer != NOBODY:
            drop_viewer(self.world, self.world.viewers.items[entity.viewer])
        entity.departing = False
        self.world.stats.crossings += 1
        self.world.frame.size = 0
        put_whole(self.world, &self.world.frame, entity)
        origin, destination = (entity.x, entity.y), (entity.destination_x, entity.destination_y)
        record = take_bytes(&self.world.frame)
        self.departures.append(Departure(get_account(entity.fields), origin, destination, record))
        return 0

    def take_departures(self):
        departures, self.departures = self.departures, []
        return departures

    def take_frames(self, int link):
        check_link(link)
        cdef Outbox* outbox = &self.world.outboxes[link]
        put_bytes(&outbox.results, outbox.others.data, outbox.others.size)
        outbox.others.size = 0
        return take_bytes(&outbox.results)

    def take_ledger(self):
        cdef int line
        entries = {}
        for line, name in self.ledger_lines.items():
            if self.world.ledger[line]:
                entries[name] = self.world.ledger[line]
                self.world.ledger[line] = 0
        return entries

    def take_large_records(self):
        cdef int64_t* numbers = <int64_t*>self.world.large_records.data
        cdef size_t index, count = self.world.large_records.size // sizeof(int64_t)
        self.world.large_records.size = 0
        return [(numbers[index], numbers[index + 1]) for index in range(0, count, 2)]

    def take_stats(self):
        cdef Stats* stats = &self.world.stats
        crossings, stats.crossings = stats.crossings, 0
        outcomes = take_counts(stats.outcomes, 0, OUTCOMES)
        waits = take_counts(stats.waits, 1, MAX_COUNTED_WAIT + 1)
        return EngineStats(outcomes, waits, crossings, stats.chunks[0], stats.chunks[1])

    # Looking

    def entities(self):
        cdef size_t index
        return {
            self.world.by_id.slots[index].key: describe(
                &self.world.schema, self.fields, <Entity*>self.world.by_id.slots[index].value
            )
            for index in range(self.world.by_id.capacity)
            if self.world.by_id.slots[index].value != NULL
        }

    def describe_record(self, bytes record not None):
        cdef Draft draft
        read_entity(self.world, record, &draft)
        return describe(&self.world.schema, self.fields, &draft.entity)

    def tile(self, int x, int y):
        cdef Chunk* chunk = self.get_chunk(x, y)
        key = self.world.schema.tiles.keys[chunk.terrain.tiles[tile_index(x, y)]].decode()
        return key, height_at(chunk, tile_index(x, y))
