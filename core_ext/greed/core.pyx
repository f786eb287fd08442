"""GREED's core as Python sees it: the engine, its tick, spawning and handoffs."""

from libc.stdint cimport int64_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memset, strncpy

from core_ext.buffers cimport release, zeroed
from core_ext.engine.entities cimport create, find, find_player, log_size, move, set_field
from core_ext.engine.fields cimport write_field
from core_ext.engine.ghosts cimport arrive, drop_lingering
from core_ext.engine.grid cimport blocker_in
from core_ext.engine.inventory cimport splice, tree_end
from core_ext.engine.limits cimport *
from core_ext.engine.replay cimport Draft, read_entity, set_name
from core_ext.engine.schedule cimport owe_turns
from core_ext.engine.schema cimport value_of
from core_ext.engine.state cimport NOBODY, Chunk, Schema, Thing, bit, in_bounds, is_blocked, tile_index
from core_ext.greed.activation cimport skip_owed_turns
from core_ext.greed.army cimport add_tag, can_take_back, collect, recall, sync_tags, unpack_army
from core_ext.greed.cargo cimport receive, tree_size
from core_ext.greed.catalog cimport fill_catalog
from core_ext.greed.combat cimport apply_blow
from core_ext.greed.damage cimport end_duel
from core_ext.greed.ledger cimport LEDGER_LINES, create_entity
from core_ext.greed.levels cimport heal, init_stats, refresh_hp, refresh_limits
from core_ext.greed.pathfinding cimport find_room
from core_ext.greed.piles cimport pick_up, pile_at, update_pile
from core_ext.greed.powerups cimport set_powerup
from core_ext.greed.respawn cimport spawn
from core_ext.greed.state cimport BLOW_CHALLENGE, BLOW_DAMAGE, BLOW_DISBAND, Blow, RemoteDeployment
from core_ext.greed.turns cimport cancel_commands, finish_tick, play_until_called
from core_ext.greed.units cimport entity_ref, is_alive, is_mech, is_unit, place_x, place_y, tile_under
from core_ext.greed.wire cimport *
from core_ext.wire cimport *

from typing import get_args

from core_ext.engine.results import Departure
from core_ext.greed.results import BlowResult
from protocol import greed
from protocol.greed import Verb, calls

DISBANDING = BLOW_DISBAND
COMMAND_ACTIVITY = "{} by account"

cdef dict FIELDS_WITH_TABLES = {field.name: field.number for field in greed.FIELDS if field.table}
cdef list CALLS = [(call, tuple(map(FIELDS_WITH_TABLES.get, call._fields))) for call in get_args(calls.Call)]


cdef object read_call(Schema* schema, Call* call):
    cdef int index
    kind, fields = CALLS[call.kind]
    values = [
        call.values[index] if field is None else value_of(schema, field, call.values[index])
        for index, field in enumerate(<tuple>fields)
    ]
    return tuple.__new__(kind, values)


cdef class GreedCore(Engine):
    def __cinit__(self):
        self.game = <Game*>zeroed(sizeof(Game))
        self.game.world = self.world

    def __init__(self, int size, uint64_t seed, int tick_ms, content):
        super().__init__(size, seed, tick_ms)
        cdef Schema* schema = &self.world.schema
        names = ["tiles", *sorted({field.table for field in greed.FIELDS} - {None})]
        tables = {name: getattr(content, name) for name in names}
        self.define(greed.FIELDS, tables, Verb, LEDGER_LINES)
        schema.player_kinds = 1 << KIND_MECH
        schema.blocking_kinds = 1 << KIND_MECH | 1 << KIND_ALLY | 1 << KIND_HOSTILE | 1 << KIND_TRIGGER
        schema.shown_kinds = schema.blocking_kinds | 1 << KIND_LOOT
        schema.timer_kinds = 1 << KIND_HOSTILE | 1 << KIND_LOOT | 1 << KIND_TRIGGER
        schema.timer_fields = bit(FIELD_OWNER) | bit(FIELD_SHIELD_UNTIL) | bit(FIELD_RIVAL)
        schema.known_kinds = schema.shown_kinds | 1 << KIND_NEST
        for verb in Verb:
            kind = COMMAND_ACTIVITY.format(verb.name).encode()
            strncpy(self.game.command_kinds[<int>verb], kind, MAX_ACTIVITY_BYTES - 1)
        fill_catalog(&self.game.catalog, content)
        self.rows = {name: {key: row for row, key in enumerate(table, 1)} for name, table in tables.items()}
        self.columns = {field.name: (field.number, self.rows.get(field.table)) for field in greed.FIELDS}

    def __dealloc__(self):
        release(&self.game.wrecked)
        release(&self.game.outgoing_blows)
        release(&self.game.calls)
        release(&self.game.due_flags)
        release(&self.game.remote_deployments)
        free(self.game.moving.things)
        free(self.game.blueprints.things)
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
        with nogil:
            drop_lingering(game.world)
            play_until_called(game)
        cdef size_t index, count = game.calls.size // sizeof(Call)
        taken = [read_call(&game.world.schema, <Call*>game.calls.data + index) for index in range(count)]
        game.calls.size = 0
        game.is_played = not taken
        return taken

    cdef void play_tick(self) noexcept nogil:
        finish_tick(self.game)

    def open_savepoint(self):
        Engine.open_savepoint(self)
        log_size(self.world, &self.game.calls.size)
        log_size(self.world, &self.game.remote_deployments.size)
        log_size(self.world, &self.game.outgoing_blows.size)
        log_size(self.world, &self.game.wrecked.size)

    def roll_back(self):
        Engine.roll_back(self)
        self.game.moving.count = 0

    # Making

    cdef Inventory* read_blueprints(self, blueprints) except NULL:
        cdef Inventory* inventory = &self.game.blueprints
        cdef Thing thing
        cdef int number, depth
        inventory.count = 0
        for depth, blueprint in blueprints:
            memset(&thing, 0, sizeof(thing))
            for name, value in blueprint.items():
                number, rows = self.columns[name]
                value = value if rows is None else rows[value] if value else 0
                if not (0 < number < THING_FIELDS and 0 <= value <= self.world.schema.largest[number]):
                    raise ValueError(f"a blueprint's {name} is out of range")
                write_field(&self.world.schema, thing.fields, number, value)
            if not 0 <= depth <= (inventory.things[inventory.count - 1].depth + 1 if inventory.count else 0):
                raise ValueError("a blueprint is inside nothing")
            if get_base(thing.fields):
                init_stats(self.game, thing.fields)
            splice(inventory, inventory.count, &thing, 1, depth)
        return inventory

    cdef Entity* draft(self, Entity* model, dict blueprint) except NULL:
        cdef Thing* thing = self.read_blueprints([(0, blueprint)]).things
        if get_level(thing.fields) != blueprint.get("level", 0):
            raise ValueError("a unit's level is out of range")
        memset(model, 0, sizeof(Entity))
        memcpy(model.fields, thing.fields, sizeof(thing.fields))
        return model

    def populate(self, blueprints):
        cdef Inventory* trees = self.read_blueprints(blueprints)
        cdef Entity* spawned
        cdef Entity* spawner = NULL
        cdef Entity model
        cdef Chunk* chunk
        cdef int index = 0, x, y
        ids = []
        while index < trees.count:
            x = place_x(get_post(trees.things[index].fields))
            y = place_y(get_post(trees.things[index].fields))
            chunk = self.get_chunk(x, y)
            if chunk.zone.ghost:
                raise ValueError(f"{x}, {y} is another shard's")
            spawned = spawn(self.game, trees, index, x, y)
            ids.append(spawned.id if spawned != NULL else None)
            if get_rebuild_s(trees.things[index].fields):
                if spawner == NULL or spawner.chunk != chunk:
                    memset(&model, 0, sizeof(model))
                    write_kind(model.fields, KIND_NEST)
                    spawner = create(self.world, &model, x, y)
                splice(&self.game.moving, 0, trees.things + index, tree_size(trees, index), 0)
                receive(self.game, spawner)
                chunk.next_timer_s = 0
            index = tree_end(trees, index)
        return ids

    def spawn_unit(self, int x, int y, base, turret, int level, int64_t credits, owner=None):
        cdef Entity model
        cdef Entity* mech = NULL if owner is None else self.get_player(owner)
        cdef Chunk* chunk = self.get_chunk(x, y)
        if is_blocked(chunk, tile_index(x, y)) or chunk.zone.ghost:
            raise ValueError(f"{x}, {y} is taken, or another shard's")
        self.draft(&model, {"base": base, "turret": turret, "level": level, "credits": credits})
        write_kind(model.fields, KIND_HOSTILE if mech == NULL else KIND_ALLY)
        write_owner(model.fields, 0 if mech == NULL else mech.id)
        cdef Entity* unit = create_entity(self.game, &model, x, y)
        if mech != NULL:
            add_tag(self.game, mech, unit, x, y)
        return unit.id

    def spawn_mech(self, int x, int y, int64_t account, str name not None, base, turret, int64_t credits):
        cdef Draft draft
        cdef bytes encoded = name.encode()
        if account < 1 or self.position_of(account) is not None:
            raise ValueError(f"account {account} has a mech already")
        blueprint = {"kind": KIND_MECH, "base": base, "turret": turret, "level": 1, "credits": credits}
        self.draft(&draft.entity, blueprint)
        write_account(draft.entity.fields, account)
        set_name(&draft, encoded, len(encoded))
        if not (in_bounds(self.world, x, y) and find_room(self.game, &draft.entity, &x, &y)):
            return None
        refresh_limits(self.game, create_entity(self.game, &draft.entity, x, y))
        return x, y

    # Handoffs

    cdef void insert_pile(self, Entity* model, int x, int y) noexcept:
        cdef Entity* pile = pile_at(self.game, x, y, 0)
        splice(&self.game.moving, 0, model.inventory.things, model.inventory.count, 0)
        receive(self.game, pile)
        set_field(self.world, pile, FIELD_CREDITS, get_credits(pile.fields) + get_credits(model.fields))
        update_pile(self.game, pile)

    def insert_entity(self, int x, int y, bytes record not None, bint on_foot=False):
        cdef Draft draft
        read_entity(self.world, record, &draft)
        cdef Chunk* chunk = self.get_chunk(x, y)
        if get_kind(draft.entity.fields) == KIND_LOOT and not chunk.zone.ghost:
            self.insert_pile(&draft.entity, x, y)
            return x, y
        # One that comes back may find its own ghost on the tile.
        cdef Entity* ghost = find(self.world, draft.entity.id)
        cdef Entity* other = blocker_in(self.world, chunk, x, y)
        cdef bint is_back = ghost != NULL and ghost == other and not chunk.zone.ghost
        if not (is_back or find_room(self.game, &draft.entity, &x, &y)):
            return None
        # One that was turned back still owes the turn that it left on.
        cdef bint turned_back = ghost != NULL and ghost.shown_until and ghost.destination_x != NOBODY
        cdef Entity* unit = arrive(self.world, &draft.entity, x, y)
        refresh_limits(self.game, unit)
        if not on_foot:
            return x, y
        if other != NULL and not other.ghost and is_mech(unit) and can_take_back(unit, other):
            x, y = other.x, other.y
            collect(self.game, unit, other)
            move(self.world, unit, x, y)
        pick_up(self.game, unit)
        skip_owed_turns(self.game, unit)
        owe_turns(self.world, unit, is_mech(unit) and not turned_back)
        return x, y

    def take_remote_deployments(self):
        cdef RemoteDeployment header
        cdef char* data = <char*>self.game.remote_deployments.data
        cdef size_t at = 0
        departures = []
        while at < self.game.remote_deployments.size:
            memcpy(&header, data + at, sizeof(header))
            at += sizeof(header) + header.size
            record = data[at - header.size:at]
            departures.append(Departure(0, (header.from_x, header.from_y), (header.x, header.y), record))
        self.game.remote_deployments.size = 0
        return departures

    def take_blows(self):
        cdef Blow* blows = <Blow*>self.game.outgoing_blows.data
        cdef size_t index, count = self.game.outgoing_blows.size // sizeof(Blow)
        self.game.outgoing_blows.size = 0
        taken = [blows[index] for index in range(count)]
        for blow in taken:
            blow["item"] = value_of(&self.world.schema, FIELD_ITEM, blow["item"])
        return taken

    def apply_blow(self, dict message):
        cdef Blow blow = message | {"item": self.rows["items"].get(message["item"], 0)}
        cdef Entity* victim = find(self.world, blow.victim)
        if not BLOW_DAMAGE <= blow.effect <= BLOW_CHALLENGE:
            raise ValueError(f"no blow has the effect {blow.effect}")
        if victim == NULL or not is_unit(victim) or (blow.attacker | blow.army | blow.goal) >> 63:
            return BlowResult(False)
        if min(blow.damage, blow.account, blow.order) < 0 or blow.order > ORDER_HOLD:
            return BlowResult(False)
        if victim.ghost:
            if victim.shown_until and victim.destination_x != NOBODY:
                return BlowResult(False, (victim.destination_x, victim.destination_y))
            return BlowResult(False, (victim.x, victim.y))
        cdef bint harms = blow.effect == BLOW_DAMAGE or self.game.catalog.items[blow.item].harmful
        if not is_alive(victim) or (harms and tile_under(self.game, victim).safe):
            return BlowResult(False)
        apply_blow(self.game, victim, &blow)
        return BlowResult(True)

    # Coming and going

    def is_wrecked(self, uint64_t account):
        return not is_alive(self.get_player(account))

    def is_in_last_stand(self, uint64_t account):
        cdef Entity* mech = find_player(self.world, account)
        return mech != NULL and mech.time.owed_turns > 0

    def is_duelling(self, uint64_t account):
        cdef Entity* mech = find_player(self.world, account)
        return mech != NULL and get_rival(mech.fields) != 0

    def cancel_commands(self, uint64_t account):
        cdef Entity* mech = self.get_player(account)
        if mech.viewer != NOBODY:
            cancel_commands(self.game, self.world.viewers.items[mech.viewer])

    def repair(self, uint64_t account):
        cdef Entity* mech = self.get_player(account)
        sync_tags(self.game, mech)
        heal(self.game, entity_ref(mech), get_max_hp(mech.fields))
        if self.game.catalog.items[get_powerup(mech.fields)].duration_ms:
            set_powerup(self.game, entity_ref(mech), 0)

    def move_mech(self, uint64_t account, int x, int y):
        cdef Entity* mech = self.get_player(account)
        if self.get_chunk(x, y).zone.ghost or not find_room(self.game, mech, &x, &y):
            return False
        move(self.world, mech, x, y)
        return True

    def pack_army(self, uint64_t account):
        recall(self.game, self.get_player(account), self.game.catalog.rules.ally_wake_radius, True)

    def finish_spawn(self, uint64_t account):
        cdef Entity* mech = self.get_player(account)
        end_duel(self.game, mech)
        set_field(self.world, mech, FIELD_SHIELD_UNTIL, self.world.now_s + self.game.catalog.rules.shield_s)
        refresh_hp(self.game, mech)
        unpack_army(self.game, mech)

    def count_unit_moves(self):
        return self.game.unit_moves

    def take_wrecked(self):
        cdef size_t index, count = self.game.wrecked.size // sizeof(int64_t)
        self.game.wrecked.size = 0
        return [(<int64_t*>self.game.wrecked.data)[index] for index in range(count)]
