"""How the rules in Python find, place, move and remove hostile units."""

from libc.stdint cimport int64_t, uint16_t, uint64_t

from core_ext.engine.entities cimport find, move, set_field
from core_ext.engine.ghosts cimport depart
from core_ext.engine.interest cimport announce_event
from core_ext.engine.inventory cimport tree_end
from core_ext.engine.packing cimport things_of
from core_ext.engine.schedule cimport now
from core_ext.engine.state cimport Chunk, Entity, Inventory, Thing, World, chunk_at, is_blocked, tile_index
from core_ext.greed.cargo cimport model_after, take_all
from core_ext.greed.core cimport GreedCore
from core_ext.greed.ledger cimport destroy_entity, destroy_moving
from core_ext.greed.levels cimport max_hp_of
from core_ext.greed.pathfinding cimport find_room
from core_ext.greed.piles cimport list_entities
from core_ext.greed.respawn cimport spawn
from core_ext.greed.state cimport Game
from core_ext.greed.units cimport can_stand, distance_between, is_alive, is_hostile
from core_ext.greed.wire cimport *
from core_ext.wire cimport *

from core_ext.greed.results import HostileInfo


cdef class HostilesApi:
    cdef GreedCore core
    cdef Game* game
    cdef World* world

    def __cinit__(self, GreedCore core not None):
        self.core = core
        self.game = core.game
        self.world = core.world

    cdef Entity* get_owned(self, uint64_t unit_id) except NULL:
        cdef Entity* unit = find(self.world, unit_id)
        if unit == NULL or unit.ghost or not is_hostile(unit):
            raise LookupError(f"hostile unit {unit_id} is not here")
        return unit

    cdef object describe(self, Entity* unit):
        return HostileInfo(
            unit.id, unit.x, unit.y, get_level(unit.fields), get_hp(unit.fields), get_max_hp(unit.fields),
            unit.ghost,
        )

    def get(self, uint64_t unit_id):
        cdef Entity* unit = find(self.world, unit_id)
        return None if unit == NULL or unit.ghost or not is_hostile(unit) else self.describe(unit)

    def near(self, uint16_t x, uint16_t y, int radius, enemies):
        cdef Entity* unit
        rows = {self.core.rows["enemies"][key] for key in enemies}
        list_entities(self.game, x, y, radius, 1U << KIND_HOSTILE)
        found = []
        for unit in self.game.affected.items[:self.game.affected.count]:
            if get_enemy(unit.fields) in rows:
                found.append(self.describe(unit))
        return found

    def count_attackers(self, uint64_t unit_id, int radius):
        cdef Entity* unit = self.get_owned(unit_id)
        cdef Entity* mech
        cdef Thing* thing
        cdef int64_t idle_ms = 1000LL * self.game.catalog.rules.idle_s
        are_playing = {}
        for thing in things_of(unit)[:unit.inventory.count]:
            mech = find(self.world, get_owner(thing.fields)) if get_kind(thing.fields) == KIND_SHARE else NULL
            if mech != NULL and is_alive(mech) and distance_between(unit, mech) <= radius:
                are_playing[mech.id] = now(self.world) - mech.time.turn_end < idle_ms
        return len(are_playing), sum(are_playing.values())

    def spawn_near(self, uint16_t x, uint16_t y, blueprints, uint64_t deployed_by=0):
        cdef Inventory* trees = self.core.read_blueprints(blueprints)
        cdef Entity model
        cdef Entity* unit
        cdef int index = 0, room_x, room_y
        ids = []
        while index < trees.count:
            model_after(trees.things + index, KIND_HOSTILE, 0, &model)
            room_x, room_y = x, y
            if find_room(self.game, &model, &room_x, &room_y):
                unit = spawn(self.game, trees, index, room_x, room_y)
                ids.append(unit.id)
                if deployed_by:
                    announce_event(self.world, EVENT_DEPLOYED, deployed_by, unit, 0)
            index = tree_end(trees, index)
        return ids

    def rouse(self, uint64_t unit_id):
        set_field(self.world, self.get_owned(unit_id), FIELD_PHASE, 1)

    def move(self, uint64_t unit_id, uint16_t x, uint16_t y):
        cdef Entity* unit = self.get_owned(unit_id)
        cdef Chunk* chunk = chunk_at(self.world, x, y)
        cdef int tile = tile_index(x, y)
        if chunk == NULL or is_blocked(chunk, tile) or not can_stand(self.game, unit, chunk, tile):
            return False
        if chunk.zone.ghost:
            depart(self.world, unit, x, y)
        else:
            move(self.world, unit, x, y)
        return True

    def scale(self, uint64_t unit_id, uint16_t numerator, uint16_t denominator):
        cdef Entity* unit = self.get_owned(unit_id)
        cdef int64_t before = max(1, get_max_hp(unit.fields))
        cdef int64_t after = max_hp_of(self.game, unit.fields) * numerator // max(1, denominator)
        after = max(1, min(after, 1LL << 31))
        set_field(self.world, unit, FIELD_HP, max(1, get_hp(unit.fields) * after // before))
        set_field(self.world, unit, FIELD_MAX_HP, after)
        return self.describe(unit)

    def remove(self, uint64_t unit_id):
        cdef Entity* unit = self.get_owned(unit_id)
        take_all(self.game, unit)
        destroy_moving(self.game)
        destroy_entity(self.game, unit)
