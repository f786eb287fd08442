"""GREED's core as Python sees it: the engine, plus the changes that rules written in Python ask for."""

from libc.stdint cimport int64_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memset

from core_ext.buffers cimport release, zeroed
from core_ext.engine.engine cimport Engine
from core_ext.engine.entities cimport create, find
from core_ext.engine.ghosts cimport arrive
from core_ext.engine.grid cimport blocker_in
from core_ext.engine.replay cimport Draft, read_traveller, set_name
from core_ext.engine.schedule cimport owe_turns
from core_ext.engine.state cimport NOBODY, Chunk, Entity, in_bounds, tile_index
from core_ext.greed.catalog cimport fill_catalog
from core_ext.greed.combat cimport land_blow
from core_ext.greed.holdings cimport create_unit, pick_up
from core_ext.greed.moves cimport repair
from core_ext.greed.paths cimport find_room
from core_ext.greed.state cimport Blow, Game
from core_ext.greed.turns cimport is_valid_command, play_tick
from core_ext.greed.units cimport base_of, is_alive, is_unit, level_percent, tile_under
from core_ext.greed.waking cimport forgo_owed_turns
from core_ext.greed.wire cimport (
    FIELD_BASE,
    FIELD_CREDITS,
    FIELD_DEATHS,
    FIELD_HP,
    FIELD_LEVEL,
    FIELD_MAX_HP,
    FIELD_SAVED_TIME,
    FIELD_TRIGGER,
    FIELD_TURRET,
    KIND_ALLY,
    KIND_HOSTILE,
    KIND_LOOT,
    KIND_MECH,
    KIND_TRIGGER,
)
from core_ext.wire cimport FIELD_ACCOUNT, FIELD_KIND, FIELD_LAST_COMMAND, FIELD_OWNER

# In the order of the constants in state.pxd.
LEDGER_LINES = ("units.created", "units.destroyed", "credits.created", "credits.destroyed")

# Beyond what play can reach, and small enough that no sum or blow overflows and no tick runs away.
cdef dict LARGEST = {
    FIELD_HP: 2**31,
    FIELD_MAX_HP: 2**31,
    FIELD_SAVED_TIME: 2**20,
    FIELD_CREDITS: 2**53,
    FIELD_DEATHS: 2**53,
    FIELD_LAST_COMMAND: 2**53,
}


cdef class GreedCore(Engine):
    cdef Game* game
    cdef dict rows

    def __cinit__(self):
        self.game = <Game*>zeroed(sizeof(Game))
        self.game.world = self.world
        self.is_valid_command = is_valid_command

    def __init__(self, int size, uint64_t seed, int tick_ms, content, fields):
        super().__init__(size, seed, tick_ms)
        cdef unsigned int blocking = 1 << KIND_MECH | 1 << KIND_ALLY | 1 << KIND_HOSTILE | 1 << KIND_TRIGGER
        tables = {name: getattr(content, name) for name in ("tiles", "bases", "turrets", "triggers")}
        self.define(fields, tables, LEDGER_LINES, blocking | 1 << KIND_LOOT, blocking, 1 << KIND_MECH)
        for field, largest in LARGEST.items():
            self.world.schema.largest[field] = largest
        fill_catalog(&self.game.catalog, content)
        self.rows = {name: {key: row for row, key in enumerate(table, 1)} for name, table in tables.items()}

    def __dealloc__(self):
        free(self.game.fallen)
        release(&self.game.blows_abroad)
        free(self.game.turns.items)
        free(self.game.allies.items)
        free(self.game.hostiles.items)
        free(self.game.in_reach.items)
        free(self.game.in_sight.items)
        free(self.game)

    cdef void play(self) noexcept nogil:
        play_tick(self.game)

    cdef int draft_unit(self, Draft* draft, int kind, base, turret, int level, int64_t credits) except -1:
        if not 1 <= level <= self.game.catalog.rules.max_level or not 0 <= credits <= LARGEST[FIELD_CREDITS]:
            raise ValueError("a unit's level or credits are out of range")
        cdef Entity* unit = &draft.entity
        memset(draft, 0, sizeof(Draft))
        unit.fields[FIELD_KIND] = kind
        unit.fields[FIELD_BASE] = self.rows["bases"][base]
        unit.fields[FIELD_TURRET] = self.rows["turrets"][turret]
        unit.fields[FIELD_LEVEL] = level
        unit.fields[FIELD_CREDITS] = credits
        cdef int64_t percent = level_percent(self.game, unit, self.game.catalog.rules.hp_percent_per_level)
        unit.fields[FIELD_MAX_HP] = base_of(self.game, unit).max_hp * percent // 100
        unit.fields[FIELD_HP] = unit.fields[FIELD_MAX_HP]
        return 0

    cdef int require_free(self, int x, int y) except -1:
        cdef Chunk* chunk = self.loaded(x, y)
        if chunk.blockers[tile_index(x, y)] or chunk.zone.ghost:
            raise ValueError(f"{x}, {y} is taken, or another shard's")
        return 0

    cdef bint find_room_near(self, Entity* unit, int* x, int* y) noexcept:
        return in_bounds(self.world, x[0], y[0]) and find_room(self.game, unit, x, y)

    def spawn_unit(self, int x, int y, base, turret, int level, int64_t credits, owner=None):
        cdef Draft draft
        self.require_free(x, y)
        self.draft_unit(&draft, KIND_HOSTILE if owner is None else KIND_ALLY, base, turret, level, credits)
        if owner is not None:
            draft.entity.fields[FIELD_OWNER] = self.player(owner).id
        return create_unit(self.game, &draft.entity, x, y).id

    def spawn_trigger(self, int x, int y, trigger):
        cdef Entity model
        self.require_free(x, y)
        memset(&model, 0, sizeof(model))
        model.fields[FIELD_KIND] = KIND_TRIGGER
        model.fields[FIELD_TRIGGER] = self.rows["triggers"][trigger]
        return create(self.world, &model, x, y).id

    def spawn_mech(self, int x, int y, int64_t account, str name not None, base, turret, int64_t credits):
        cdef Draft draft
        cdef bytes encoded = name.encode()
        if account < 1 or self.position_of(account) is not None:
            raise ValueError(f"account {account} has a mech already")
        self.draft_unit(&draft, KIND_MECH, base, turret, 1, credits)
        draft.entity.fields[FIELD_ACCOUNT] = account
        set_name(&draft, encoded, len(encoded))
        if not self.find_room_near(&draft.entity, &x, &y):
            return None
        create_unit(self.game, &draft.entity, x, y)
        return x, y

    def put_in(self, int x, int y, bytes record not None, bint on_foot=False):
        cdef Draft draft
        read_traveller(self.world, record, &draft)
        # One that comes back may find its own ghost on the tile.
        cdef Entity* ghost = find(self.world, draft.entity.id)
        cdef Chunk* chunk = self.loaded(x, y)
        cdef bint is_home = ghost != NULL and ghost == blocker_in(self.world, chunk, x, y)
        if (chunk.zone.ghost or not is_home) and not self.find_room_near(&draft.entity, &x, &y):
            return None
        # One that was turned back still owes the turn that it left on.
        cdef bint turned_back = ghost != NULL and ghost.shown_until and ghost.bound_x != NOBODY
        cdef Entity* unit = arrive(self.world, &draft.entity, x, y)
        if on_foot:
            pick_up(self.game, unit)
            forgo_owed_turns(self.game, unit)
            owe_turns(self.world, unit, unit.fields[FIELD_ACCOUNT] != 0 and not turned_back)
        return x, y

    def take_blows(self):
        cdef Blow* blows = <Blow*>self.game.blows_abroad.data
        cdef size_t index, count = self.game.blows_abroad.size // sizeof(Blow)
        self.game.blows_abroad.size = 0
        return [blows[index] for index in range(count)]

    def land_blow(self, Blow blow):
        cdef Entity* victim = find(self.world, blow.victim)
        if victim == NULL or not is_unit(victim) or blow.damage < 1 or (blow.attacker | blow.army) >> 63:
            return None
        if victim.ghost:
            if victim.shown_until and victim.bound_x != NOBODY:
                return victim.bound_x, victim.bound_y
            return victim.x, victim.y
        if is_alive(victim) and not tile_under(self.game, victim).safe:
            land_blow(self.game, victim, &blow)
        return None

    def is_wrecked(self, uint64_t account):
        return not is_alive(self.player(account))

    def repair(self, uint64_t account):
        repair(self.game, self.player(account))

    def take_fallen(self):
        cdef int index
        accounts = [self.game.fallen[index] for index in range(self.game.fallen_count)]
        self.game.fallen_count = 0
        return accounts
