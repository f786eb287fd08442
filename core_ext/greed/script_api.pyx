"""The mutation API for the rules written in Python. Like the core's own, every change here is recorded."""

from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t

from core_ext.engine.entities cimport find, find_player, set_field
from core_ext.engine.grid cimport scan
from core_ext.engine.interest cimport send_notice
from core_ext.engine.inventory cimport set_notes, tree_end
from core_ext.engine.packing cimport inventory_of
from core_ext.engine.schema cimport describe_thing, notes_of, value_of
from core_ext.engine.state cimport (
    NOBODY,
    Command,
    Entity,
    GridEntry,
    Inventory,
    Thing,
    Viewer,
    World,
    entity_in,
    step_x,
    step_y,
)
from core_ext.greed.army cimport drop_tag
from core_ext.greed.cargo cimport count_goods, find_goods, model_after, receive, take_all
from core_ext.greed.commerce cimport bid_for, buy, exchange, sell
from core_ext.greed.core cimport GreedCore
from core_ext.greed.inspection cimport inspect
from core_ext.greed.ledger cimport (
    CREDITS_DESTROYED,
    ITEMS_DESTROYED,
    UNITS_DESTROYED,
    create_things,
    destroy_moving,
    destroy_tree,
    pay,
)
from core_ext.greed.levels cimport gain_xp, price_of
from core_ext.greed.limits cimport *
from core_ext.greed.moves cimport pass_through
from core_ext.greed.pathfinding cimport find_room
from core_ext.greed.piles cimport drop
from core_ext.greed.respawn cimport spawn
from core_ext.greed.state cimport Game, UnitRef
from core_ext.greed.turns cimport confirm_command
from core_ext.greed.units cimport account_of, army_of, commands, entity_ref, is_alive, is_goods, tile_under
from core_ext.greed.wire cimport *
from core_ext.packed_fields cimport Fields
from core_ext.wire cimport *

from core_ext.greed.results import EntityInfo, PendingCommand


cdef class ScriptApi:
    cdef GreedCore core
    cdef Game* game
    cdef World* world

    def __cinit__(self, GreedCore core not None):
        self.core = core
        self.game = core.game
        self.world = core.world

    cdef Entity* get_owned(self, uint64_t entity_id) except NULL:
        cdef Entity* entity = find(self.world, entity_id)
        if entity == NULL or entity.ghost:
            raise LookupError(f"entity {entity_id} is not here")
        return entity

    cdef Viewer* pending_viewer(self, uint64_t account) noexcept:
        cdef Entity* mech = find_player(self.world, account)
        if mech == NULL or mech.viewer == NOBODY:
            return NULL
        cdef Viewer* viewer = self.world.viewers.items[mech.viewer]
        return viewer if viewer.command_count and viewer.commands[0].is_pending else NULL

    # Commands and notices

    def pending_command(self, uint64_t account):
        cdef Viewer* viewer = self.pending_viewer(account)
        if viewer == NULL:
            return None
        cdef Command* command = &viewer.commands[0]
        arguments = list(command.arguments)[:self.world.schema.shapes[command.verb].argument_count]
        text = (<char*>command.text)[:command.text_size] if command.text_size else b""
        return PendingCommand(command.verb, arguments, text)

    def finish_command(self, uint64_t account, uint8_t outcome):
        cdef Viewer* viewer = self.pending_viewer(account)
        if viewer == NULL or not FIRST_FREE_OUTCOME <= outcome < 128:
            raise ValueError(f"account {account} has no pending command, or it cannot end in {outcome}")
        confirm_command(self.game, viewer, outcome)

    def send_notice(self, uint64_t account, bytes notice not None):
        cdef Entity* mech = find_player(self.world, account)
        if mech == NULL or mech.viewer == NOBODY:
            return False
        send_notice(self.world, mech.viewer, <char*>notice, len(notice))
        return True

    # Looking

    def viewers_of(self, uint16_t x, uint16_t y):
        cdef GridEntry* entry
        scan(self.world, x, y, VIEW_RADIUS, 1U << KIND_MECH, &self.game.in_sight)
        accounts = []
        for entry in self.game.in_sight.items[:self.game.in_sight.count]:
            if entry.viewer != NOBODY and not entity_in(self.world, entry.slot).ghost:
                accounts.append(account_of(entity_in(self.world, entry.slot)))
        return accounts

    def snapshot(self, uint64_t entity_id):
        cdef Entity* entity = find(self.world, entity_id)
        if entity == NULL or entity.ghost:
            return None
        cdef Fields* fields = entity.fields
        return EntityInfo(
            entity.id, entity.x, entity.y, get_account(fields),
            entity.name.decode(errors="replace") if entity.name != NULL else "",
            value_of(&self.world.schema, FIELD_TRIGGER, get_trigger(fields)),
            get_level(fields), get_xp(fields), get_credits(fields), get_party(fields),
            get_goal(fields), get_stamp(fields), bool(tile_under(self.game, entity).safe),
            get_clan(fields), get_hp(fields), get_max_hp(fields),
        )

    def name_of(self, uint64_t entity_id):
        cdef Entity* entity = find(self.world, entity_id)
        return entity.name.decode(errors="replace") if entity != NULL and entity.name != NULL else ""

    def mech_id(self, uint64_t account):
        cdef Entity* mech = find_player(self.world, account)
        return mech.id if mech != NULL else 0

    def goods(self, uint64_t holder_id):
        cdef Inventory* inventory = inventory_of(self.get_owned(holder_id))
        cdef Thing* thing
        found = []
        for thing in inventory.things[:inventory.count]:
            if is_goods(thing):
                found.append(
                    describe_thing(&self.world.schema, self.core.fields, thing)
                    | {"price": price_of(self.game, thing.fields), "bid": bid_for(self.game, thing.fields)}
                )
        return found

    def prices(self, uint64_t holder_id):
        cdef Inventory* inventory = inventory_of(self.get_owned(holder_id))
        cdef Thing* thing
        cdef Fields* fields
        found = []
        for thing in inventory.things[:inventory.count]:
            if thing.depth == 0 and is_goods(thing):
                fields = thing.fields
                found.append(
                    (thing.id, get_slot(fields), price_of(self.game, fields), bid_for(self.game, fields))
                )
        return found

    def describe_trees(self, uint64_t holder_id, ids, tuple fields not None):
        cdef Inventory* inventory = inventory_of(self.get_owned(holder_id))
        cdef Thing* thing
        cdef bint is_wanted = False
        cdef dict shown, found = {}
        cdef list carriers = []
        for thing in inventory.things[:inventory.count]:
            if thing.depth == 0:
                is_wanted = is_goods(thing) and thing.id in ids
            if not is_wanted:
                continue
            shown = describe_thing(&self.world.schema, fields, thing)
            del shown["depth"]
            if get_kind(thing.fields) == KIND_ITEM:
                del shown["kind"]
            del carriers[thing.depth:]
            if carriers:
                carriers[len(carriers) - 1].setdefault("cargo", []).append(shown)
            else:
                found[thing.id] = shown
            carriers.append(shown)
        return found

    def inspect(self, uint64_t account, uint64_t unit_id):
        return inspect(self.game, self.core.get_player(account), unit_id, self.core.fields)

    def notes(self, uint64_t account):
        return notes_of(self.core.get_player(account))

    # Changing

    def set_notes(self, uint64_t account, bytes notes not None):
        set_notes(self.world, self.core.get_player(account), <char*>notes, len(notes))

    def set_party(self, uint64_t account, uint32_t party):
        set_field(self.world, self.core.get_player(account), FIELD_PARTY, party)

    def set_clan(self, uint64_t account, uint32_t clan):
        set_field(self.world, self.core.get_player(account), FIELD_CLAN, clan)

    def set_stamp(self, uint64_t entity_id, uint32_t stamp):
        set_field(self.world, self.get_owned(entity_id), FIELD_STAMP, stamp)

    def grant(self, uint64_t holder_id, blueprints, uint32_t credits=0):
        cdef Entity* holder = self.get_owned(holder_id)
        cdef Inventory* trees = self.core.read_blueprints(blueprints)
        cdef int index
        create_things(self.game, holder, trees.things, trees.count)
        made = [
            describe_thing(&self.world.schema, self.core.fields, self.game.moving.things + index)
            for index in range(self.game.moving.count)
        ]
        if count_goods(inventory_of(holder)) + self.game.moving.count <= MAX_CARRIED:
            receive(self.game, holder)
        pay(self.game, holder, credits)
        # What does not fit lies at its feet.
        cdef int64_t excess = max(0, get_credits(holder.fields) - MAX_CREDITS)
        drop(self.game, holder.x, holder.y, holder.id, holder, excess)
        return made

    def charge(self, uint64_t account, uint64_t credits):
        cdef Entity* mech = self.core.get_player(account)
        if credits > <uint64_t>get_credits(mech.fields):
            return False
        pay(self.game, mech, -<int64_t>credits)
        return True

    def scrap(self, uint64_t holder_id, uint64_t thing_id):
        cdef Entity* holder = self.get_owned(holder_id)
        cdef int index = find_goods(holder, thing_id)
        if index != NOBODY:
            destroy_tree(self.game, holder, index)

    def strip(self, uint64_t unit_id, uint64_t army):
        cdef Entity* unit = find(self.world, unit_id)
        if unit == NULL or unit.ghost or army_of(unit) != army:
            return
        take_all(self.game, unit)
        destroy_moving(self.game)
        pay(self.game, unit, -get_credits(unit.fields))

    def write_off(self, uint32_t units, uint32_t items, uint64_t credits):
        self.world.ledger[<int>UNITS_DESTROYED] += units
        self.world.ledger[<int>ITEMS_DESTROYED] += items
        self.world.ledger[<int>CREDITS_DESTROYED] += credits

    def award(self, uint64_t account, uint32_t xp, uint64_t unit_id=0, uint32_t unit_xp=0):
        cdef Entity* mech = self.core.get_player(account)
        cdef UnitRef ref = UnitRef(mech, find_goods(mech, unit_id) if unit_xp else NOBODY)
        cdef Entity* unit = find(self.world, unit_id)
        if unit != NULL and not unit.ghost and commands(mech, unit):
            ref = entity_ref(unit)
        if unit_xp:
            gain_xp(self.game, ref, unit_xp)
        gain_xp(self.game, entity_ref(mech), xp)

    def forget_unit(self, uint64_t account, uint64_t unit_id):
        drop_tag(self.game, self.core.get_player(account), unit_id)

    def ambush(self, uint64_t account, blueprints):
        cdef Entity* mech = self.core.get_player(account)
        cdef Inventory* trees = self.core.read_blueprints(blueprints)
        cdef Entity model
        cdef int index = 0, side = 0, x, y
        while index < trees.count:
            model_after(trees.things + index, KIND_HOSTILE, 0, &model)
            x, y = mech.x + 3 * step_x(side & 3), mech.y + 3 * step_y(side & 3)
            scan(self.world, mech.x, mech.y, VIEW_RADIUS, 1U << KIND_HOSTILE, &self.game.in_sight)
            if self.game.in_sight.count < AMBUSH_CROWD and find_room(self.game, &model, &x, &y):
                spawn(self.game, trees, index, x, y)
            index = tree_end(trees, index)
            side += 1

    def pass_gate(self, uint64_t account, uint64_t gate_id, uint8_t direction):
        cdef Entity* mech = self.core.get_player(account)
        return is_alive(mech) and pass_through(self.game, mech, self.get_owned(gate_id), direction & 3)

    def buy(self, uint64_t account, uint64_t shop_id, uint64_t thing_id):
        return buy(self.game, self.core.get_player(account), self.get_owned(shop_id), thing_id)

    def sell(self, uint64_t account, uint64_t shop_id, uint64_t thing_id, int capacity):
        return sell(self.game, self.core.get_player(account), self.get_owned(shop_id), thing_id, capacity)

    def exchange(self, uint64_t first, uint64_t second, tuple gives not None, tuple gets not None):
        return exchange(self.game, self.core.get_player(first), self.core.get_player(second), gives, gets)
