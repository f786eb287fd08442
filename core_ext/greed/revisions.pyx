"""Brings a chunk up to date with the content. Its spawner's `stamp` is the revision that it has."""

from libc.stdint cimport int64_t
from libc.string cimport memset

from core_ext.engine.entities cimport create, move, remove, set_field
from core_ext.engine.grid cimport blocker_in
from core_ext.engine.inventory cimport splice, tree_end
from core_ext.engine.limits cimport *
from core_ext.engine.packing cimport inventory_of
from core_ext.engine.replay cimport Draft, set_name
from core_ext.engine.state cimport Chunk, Entity, Inventory, Thing
from core_ext.greed.cargo cimport receive, tree_size
from core_ext.greed.core cimport GreedCore
from core_ext.greed.ledger cimport create_entity
from core_ext.greed.pathfinding cimport find_room
from core_ext.greed.piles cimport list_entities
from core_ext.greed.respawn cimport spawner_of
from core_ext.greed.state cimport Game
from core_ext.greed.units cimport is_unit
from core_ext.greed.wire cimport *
from core_ext.wire cimport *

cdef enum:
    LONG_AGO_S = 1


cdef class Revisions:
    cdef GreedCore core
    cdef Game* game
    cdef str walker

    def __cinit__(self, GreedCore core not None, str walker not None):
        self.core = core
        self.game = core.game
        self.walker = walker

    cdef Chunk* get_owned(self, int x, int y) except NULL:
        cdef Chunk* chunk = self.core.get_chunk(x, y)
        if chunk.zone.ghost:
            raise ValueError(f"{x}, {y} is another shard's")
        return chunk

    cdef Entity* add_spawner(self, Chunk* chunk) noexcept:
        cdef Entity model
        memset(&model, 0, sizeof(model))
        write_kind(model.fields, KIND_NEST)
        return create(self.game.world, &model, chunk.x * CHUNK_SIZE, chunk.y * CHUNK_SIZE)

    cdef bint move_aside(self, Entity* entity, Entity* walker) noexcept:
        cdef int x = entity.x, y = entity.y
        if entity.ghost or not find_room(self.game, walker, &x, &y):
            return False
        move(self.game.world, entity, x, y)
        return True

    def revision_of(self, int chunk_x, int chunk_y):
        cdef Chunk* chunk = self.get_owned(chunk_x * CHUNK_SIZE, chunk_y * CHUNK_SIZE)
        cdef Entity* spawner = spawner_of(self.game, chunk)
        return get_stamp(spawner.fields) if spawner != NULL else 0

    def set_revision(self, int chunk_x, int chunk_y, int64_t revision):
        cdef Chunk* chunk = self.get_owned(chunk_x * CHUNK_SIZE, chunk_y * CHUNK_SIZE)
        cdef Entity* spawner = spawner_of(self.game, chunk)
        if spawner == NULL:
            spawner = self.add_spawner(chunk)
        set_field(self.game.world, spawner, FIELD_STAMP, revision)

    def add_trigger(self, int x, int y, dict blueprint not None, str name not None):
        cdef Draft draft
        cdef Entity walker
        cdef Entity* pile
        cdef Entity* other = blocker_in(self.game.world, self.get_owned(x, y), x, y)
        cdef bytes encoded = name.encode()
        if other != NULL and not is_unit(other):
            return True
        if other != NULL and not self.move_aside(other, other):
            return False
        self.core.draft(&draft.entity, blueprint)
        if encoded:
            set_name(&draft, encoded, len(encoded))
        create_entity(self.game, &draft.entity, x, y)
        self.core.draft(&walker, {"kind": KIND_MECH, "base": self.walker, "level": 1})
        list_entities(self.game, x, y, 0, 1U << KIND_LOOT)
        for pile in self.game.affected.items[:self.game.affected.count]:
            self.move_aside(pile, &walker)
        return True

    def replace_spawner(self, int chunk_x, int chunk_y, blueprints):
        cdef Chunk* chunk = self.get_owned(chunk_x * CHUNK_SIZE, chunk_y * CHUNK_SIZE)
        cdef Inventory* trees = self.core.read_blueprints(blueprints)
        cdef Entity* spawner
        cdef Thing* thing
        cdef int index = 0
        waits = {}
        while (spawner := spawner_of(self.game, chunk)) != NULL:
            for thing in inventory_of(spawner).things[:spawner.inventory.count]:
                waits[get_post(thing.fields)] = get_stamp(thing.fields), get_target(thing.fields)
            remove(self.game.world, spawner)
        while index < trees.count:
            thing = trees.things + index
            if get_rebuild_s(thing.fields):
                stamp, clearer = waits.get(get_post(thing.fields), (LONG_AGO_S, 0))
                write_stamp(thing.fields, stamp)
                write_target(thing.fields, clearer)
                splice(&self.game.moving, self.game.moving.count, thing, tree_size(trees, index), 0)
            index = tree_end(trees, index)
        spawner = self.add_spawner(chunk)
        if self.game.moving.count:
            receive(self.game, spawner)
        chunk.next_timer_s = 0
