"""GREED's core as Python sees it: the engine, its tick, and how things come into the world and travel."""

from libc.stdint cimport int64_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memset, strncpy

from core_ext.buffers cimport release, zeroed
from core_ext.engine.entities cimport create, find, find_player, move, set_field
from core_ext.engine.ghosts cimport arrive, drop_lingering
from core_ext.engine.grid cimport blocker_in
from core_ext.engine.holds cimport splice, tree_end
from core_ext.engine.replay cimport Draft, read_traveller, set_name
from core_ext.engine.schedule cimport owe_turns
from core_ext.engine.state cimport (
    MAX_ACTIVITY_BYTES,
    NOBODY,
    THING_FIELDS,
    Chunk,
    KeyTable,
    Schema,
    Thing,
    in_bounds,
    tile_index,
)
from core_ext.engine.undo cimport save_size
from core_ext.greed.army cimport add_tag, can_take_back, collect, recall, review_army, unpark
from core_ext.greed.catalog cimport fill_catalog
from core_ext.greed.combat cimport land_blow
from core_ext.greed.damage cimport end_duel
from core_ext.greed.growth cimport heal, outfit, refresh_limits
from core_ext.greed.holdings cimport create_entity, receive, tree_size
from core_ext.greed.paths cimport find_room
from core_ext.greed.pieces cimport standing
from core_ext.greed.piles cimport pick_up, pile_at, tidy_pile
from core_ext.greed.powerups cimport set_powerup
from core_ext.greed.state cimport (
    BLOW_CHALLENGE,
    BLOW_DAMAGE,
    BLOW_DISBAND,
    MAX_SAVED_MS,
    Blow,
    Call,
    Shipment,
)
from core_ext.greed.tending cimport build
from core_ext.greed.turns cimport finish_tick, is_valid_command, play_until_called
from core_ext.greed.units cimport is_alive, is_mech, is_unit, place_x, place_y, tile_under
from core_ext.greed.waking cimport forgo_owed_turns
from core_ext.greed.wire cimport (
    FIELD_BASE,
    FIELD_CREDITS,
    FIELD_DEATHS,
    FIELD_DEPLOYED,
    FIELD_DEPLOYMENTS,
    FIELD_ENEMY,
    FIELD_HP,
    FIELD_ITEM,
    FIELD_LEVEL,
    FIELD_MAX_HP,
    FIELD_POST,
    FIELD_POWERUP,
    FIELD_REBUILD_S,
    FIELD_RESTED,
    FIELD_RIVAL,
    FIELD_SAVED_TIME,
    FIELD_SHIELD_UNTIL,
    FIELD_SHOTS,
    FIELD_SLOT,
    FIELD_SLOTS,
    FIELD_STAMP,
    FIELD_XP,
    KIND_ALLY,
    KIND_HOSTILE,
    KIND_LOOT,
    KIND_MECH,
    KIND_NEST,
    KIND_TRIGGER,
)
from core_ext.wire cimport FIELD_ACCOUNT, FIELD_KIND, FIELD_LAST_COMMAND, FIELD_OWNER

# In the order of the constants in state.pxd.
LEDGER_LINES = tuple(
    [f"{asset}.{verb}" for asset in ("units", "credits", "items") for verb in ("created", "destroyed")]
)
CALLS = ("asked", "bumped", "did", "collected", "earned", "lost_unit", "homing")
DISBANDING = BLOW_DISBAND
COMMAND_ACTIVITY = "{} by account"

# Beyond what play can reach, and small enough that no sum or blow overflows and no tick runs away.
cdef dict LARGEST = {
    FIELD_SAVED_TIME: MAX_SAVED_MS,
    **dict.fromkeys((FIELD_SLOT, FIELD_SLOTS), 30),
    **dict.fromkeys((FIELD_HP, FIELD_MAX_HP, FIELD_SHOTS), 2**31),
    **dict.fromkeys((FIELD_RESTED, FIELD_REBUILD_S, FIELD_DEPLOYED, FIELD_DEPLOYMENTS), 2**31),
    **dict.fromkeys((FIELD_CREDITS, FIELD_XP, FIELD_DEATHS, FIELD_LAST_COMMAND, FIELD_STAMP), 2**53),
}


cdef class GreedCore(Engine):
    def __cinit__(self):
        self.game = <Game*>zeroed(sizeof(Game))
        self.game.world = self.world
        self.is_valid_command = is_valid_command

    def __init__(self, int size, uint64_t seed, int tick_ms, content, vocabulary):
        super().__init__(size, seed, tick_ms)
        cdef Schema* schema = &self.world.schema
        names = ["tiles", *sorted({field.table for field in vocabulary.FIELDS} - {None})]
        tables = {name: getattr(content, name) for name in names}
        self.define(vocabulary.FIELDS, tables, vocabulary.SHAPES, LEDGER_LINES)
        schema.player_kinds = 1 << KIND_MECH
        schema.blocking_kinds = 1 << KIND_MECH | 1 << KIND_ALLY | 1 << KIND_HOSTILE | 1 << KIND_TRIGGER
        schema.shown_kinds = schema.blocking_kinds | 1 << KIND_LOOT
        schema.fixture_kinds = 1 << KIND_HOSTILE | 1 << KIND_LOOT | 1 << KIND_TRIGGER
        schema.known_kinds = schema.shown_kinds | 1 << KIND_NEST
        for field, largest in LARGEST.items():
            schema.largest[field] = largest
        for verb in vocabulary.SHAPES:
            kind = COMMAND_ACTIVITY.format(verb.name).encode()
            strncpy(self.game.command_kinds[<int>verb], kind, MAX_ACTIVITY_BYTES - 1)
        fill_catalog(&self.game.catalog, content, vocabulary.Effect)
        self.rows = {name: {key: row for row, key in enumerate(table, 1)} for name, table in tables.items()}
        self.columns = {field.name: (field.number, self.rows.get(field.table)) for field in vocabulary.FIELDS}

    def __dealloc__(self):
        free(self.game.fallen)
        release(&self.game.blows_abroad)
        release(&self.game.calls)
        release(&self.game.shipments)
        free(self.game.moving.things)
        free(self.game.designs.things)
        free(self.game.affected.items)
        free(self.game.turns.items)
        free(self.game.allies.items)
        free(self.game.hostiles.items)
        free(self.game.in_reach.items)
        free(self.game.in_sight.items)
        free(self.game)

    # The tick

    def play(self):
        cdef Game* game = self.game
        cdef size_t index
        with nogil:
            drop_lingering(game.world)
            play_until_called(game)
        cdef Call* calls = <Call*>game.calls.data
        cdef KeyTable* enemies = game.world.schema.tables[FIELD_ENEMY]
        taken = [
            (
                CALLS[calls[index].kind], calls[index].account, calls[index].subject, calls[index].amount,
                calls[index].unit_amount,
                enemies.keys[calls[index].enemy - 1].decode() if calls[index].enemy else None,
            )
            for index in range(game.calls.size // sizeof(Call))
        ]
        game.calls.size = 0
        game.is_played = not taken
        return taken

    cdef void play_on(self) noexcept nogil:
        finish_tick(self.game)

    def open_savepoint(self):
        Engine.open_savepoint(self)
        save_size(self.world, &self.game.calls.size)
        save_size(self.world, &self.game.shipments.size)
        save_size(self.world, &self.game.blows_abroad.size)
        self.fallen_at_savepoint = self.game.fallen_count

    def roll_back(self):
        Engine.roll_back(self)
        self.game.fallen_count = self.fallen_at_savepoint
        self.game.moving.count = 0

    # Making

    cdef Hold* read_designs(self, designs) except NULL:
        cdef Hold* hold = &self.game.designs
        cdef Thing thing
        cdef int number, depth
        hold.count = 0
        for depth, design in designs:
            memset(&thing, 0, sizeof(thing))
            for name, value in design.items():
                number, rows = self.columns[name]
                value = value if rows is None else rows[value] if value else 0
                if not (0 < number < THING_FIELDS and 0 <= value <= self.world.schema.largest[number]):
                    raise ValueError(f"a design's {name} is out of range")
                thing.fields[number] = value
            if not 0 <= depth <= (hold.things[hold.count - 1].depth + 1 if hold.count else 0):
                raise ValueError("a design is inside nothing")
            if thing.fields[FIELD_BASE]:
                outfit(self.game, thing.fields)
            splice(hold, hold.count, &thing, 1, depth)
        return hold

    cdef Entity* draft(self, Entity* model, dict design) except NULL:
        cdef Thing* plan = self.read_designs([(0, design)]).things
        if plan.fields[FIELD_LEVEL] != design.get("level", 0):
            raise ValueError("a unit's level is out of range")
        memset(model, 0, sizeof(Entity))
        memcpy(model.fields, plan.fields, sizeof(plan.fields))
        return model

    def populate(self, designs):
        cdef Hold* plans = self.read_designs(designs)
        cdef Entity* built
        cdef Entity* nest = NULL
        cdef Entity model
        cdef Chunk* chunk
        cdef int index = 0, x, y
        ids = []
        while index < plans.count:
            x = place_x(plans.things[index].fields[FIELD_POST])
            y = place_y(plans.things[index].fields[FIELD_POST])
            chunk = self.loaded(x, y)
            if chunk.zone.ghost:
                raise ValueError(f"{x}, {y} is another shard's")
            built = build(self.game, plans, index, x, y)
            ids.append(built.id if built != NULL else None)
            if plans.things[index].fields[FIELD_REBUILD_S]:
                if nest == NULL or nest.chunk != chunk:
                    memset(&model, 0, sizeof(model))
                    model.fields[FIELD_KIND] = KIND_NEST
                    nest = create(self.world, &model, x, y)
                splice(&self.game.moving, 0, plans.things + index, tree_size(plans, index), 0)
                receive(self.game, nest)
                chunk.calm_until_s = 0
            index = tree_end(plans, index)
        return ids

    def spawn_unit(self, int x, int y, base, turret, int level, int64_t credits, owner=None):
        cdef Entity model
        cdef Entity* mech = NULL if owner is None else self.player(owner)
        cdef Chunk* chunk = self.loaded(x, y)
        if chunk.blockers[tile_index(x, y)] or chunk.zone.ghost:
            raise ValueError(f"{x}, {y} is taken, or another shard's")
        self.draft(&model, {"base": base, "turret": turret, "level": level, "credits": credits})
        model.fields[FIELD_KIND] = KIND_HOSTILE if mech == NULL else KIND_ALLY
        model.fields[FIELD_OWNER] = 0 if mech == NULL else mech.id
        cdef Entity* unit = create_entity(self.game, &model, x, y)
        if mech != NULL:
            add_tag(self.game, mech, unit, x, y)
        return unit.id

    def spawn_mech(self, int x, int y, int64_t account, str name not None, base, turret, int64_t credits):
        cdef Draft draft
        cdef bytes encoded = name.encode()
        if account < 1 or self.position_of(account) is not None:
            raise ValueError(f"account {account} has a mech already")
        design = {"kind": KIND_MECH, "base": base, "turret": turret, "level": 1, "credits": credits}
        self.draft(&draft.entity, design)
        draft.entity.fields[FIELD_ACCOUNT] = account
        set_name(&draft, encoded, len(encoded))
        if not (in_bounds(self.world, x, y) and find_room(self.game, &draft.entity, &x, &y)):
            return None
        refresh_limits(self.game, create_entity(self.game, &draft.entity, x, y))
        return x, y

    # Travel

    cdef void land_pile(self, Entity* model, int x, int y) noexcept:
        cdef Entity* pile = pile_at(self.game, x, y, 0)
        splice(&self.game.moving, 0, model.hold.things, model.hold.count, 0)
        receive(self.game, pile)
        set_field(self.world, pile, FIELD_CREDITS, pile.fields[FIELD_CREDITS] + model.fields[FIELD_CREDITS])
        tidy_pile(self.game, pile)

    def put_in(self, int x, int y, bytes record not None, bint on_foot=False):
        cdef Draft draft
        read_traveller(self.world, record, &draft)
        cdef Chunk* chunk = self.loaded(x, y)
        if draft.entity.fields[FIELD_KIND] == KIND_LOOT and not chunk.zone.ghost:
            self.land_pile(&draft.entity, x, y)
            return x, y
        # One that comes back may find its own ghost on the tile.
        cdef Entity* ghost = find(self.world, draft.entity.id)
        cdef Entity* other = blocker_in(self.world, chunk, x, y)
        cdef bint is_back = ghost != NULL and ghost == other and not chunk.zone.ghost
        if not (is_back or find_room(self.game, &draft.entity, &x, &y)):
            return None
        # One that was turned back still owes the turn that it left on.
        cdef bint turned_back = ghost != NULL and ghost.shown_until and ghost.bound_x != NOBODY
        cdef Entity* unit = arrive(self.world, &draft.entity, x, y)
        refresh_limits(self.game, unit)
        if not on_foot:
            return x, y
        if other != NULL and not other.ghost and is_mech(unit) and can_take_back(unit, other):
            x, y = other.x, other.y
            collect(self.game, unit, other)
            move(self.world, unit, x, y)
        pick_up(self.game, unit)
        forgo_owed_turns(self.game, unit)
        owe_turns(self.world, unit, is_mech(unit) and not turned_back)
        return x, y

    def take_shipments(self):
        cdef Shipment shipment
        cdef char* data = <char*>self.game.shipments.data
        cdef size_t at = 0
        shipments = []
        while at < self.game.shipments.size:
            memcpy(&shipment, data + at, sizeof(shipment))
            at += sizeof(shipment) + shipment.size
            shipments.append(
                ((shipment.from_x, shipment.from_y), (shipment.x, shipment.y), data[at - shipment.size:at])
            )
        self.game.shipments.size = 0
        return shipments

    def take_blows(self):
        cdef Blow* blows = <Blow*>self.game.blows_abroad.data
        cdef size_t index, count = self.game.blows_abroad.size // sizeof(Blow)
        cdef KeyTable* items = self.world.schema.tables[FIELD_ITEM]
        self.game.blows_abroad.size = 0
        taken = [blows[index] for index in range(count)]
        for blow in taken:
            blow["item"] = items.keys[<int>blow["item"] - 1].decode() if blow["item"] else None
        return taken

    def land_blow(self, dict message):
        cdef Blow blow = message | {"item": self.rows["items"].get(message["item"], 0)}
        cdef Entity* victim = find(self.world, blow.victim)
        if not BLOW_DAMAGE <= blow.effect <= BLOW_CHALLENGE:
            raise ValueError(f"no blow has the effect {blow.effect}")
        if victim == NULL or not is_unit(victim) or (blow.attacker | blow.army | blow.goal) >> 63:
            return False, None
        if min(blow.damage, blow.account, blow.order) < 0:
            return False, None
        if victim.ghost:
            if victim.shown_until and victim.bound_x != NOBODY:
                return False, (victim.bound_x, victim.bound_y)
            return False, (victim.x, victim.y)
        cdef bint harms = blow.effect == BLOW_DAMAGE or self.game.catalog.items[blow.item].harmful
        if not is_alive(victim) or (harms and tile_under(self.game, victim).safe):
            return False, None
        land_blow(self.game, victim, &blow)
        return True, None

    # Coming and going

    def is_wrecked(self, uint64_t account):
        return not is_alive(self.player(account))

    def is_fighting_on(self, uint64_t account):
        cdef Entity* mech = find_player(self.world, account)
        return mech != NULL and mech.time.owed_turns > 0

    def is_duelling(self, uint64_t account):
        cdef Entity* mech = find_player(self.world, account)
        return mech != NULL and mech.fields[FIELD_RIVAL] != 0

    def repair(self, uint64_t account):
        cdef Entity* mech = self.player(account)
        review_army(self.game, mech)
        heal(self.game, standing(mech), mech.fields[FIELD_MAX_HP])
        if self.game.catalog.items[mech.fields[FIELD_POWERUP]].duration_ms:
            set_powerup(self.game, standing(mech), 0)

    def park_army(self, uint64_t account):
        recall(self.game, self.player(account), self.game.catalog.rules.ally_wake_radius, True)

    def wake(self, uint64_t account):
        cdef Entity* mech = self.player(account)
        end_duel(self.game, mech)
        set_field(self.world, mech, FIELD_SHIELD_UNTIL, self.world.now_s + self.game.catalog.rules.shield_s)
        unpark(self.game, mech)

    def count_unit_moves(self):
        return self.game.unit_moves

    def take_fallen(self):
        cdef int index
        accounts = [self.game.fallen[index] for index in range(self.game.fallen_count)]
        self.game.fallen_count = 0
        return accounts
