"""The mutation API for the rules written in Python. Like the core's own, every change here is recorded."""

from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t

from core_ext.engine.entities cimport find, find_player, set_field
from core_ext.engine.holds cimport set_notes, tree_end
from core_ext.engine.interest cimport tell
from core_ext.engine.scans cimport scan
from core_ext.engine.schema cimport describe_thing, notes_of
from core_ext.engine.state cimport (
    NOBODY,
    Command,
    Entity,
    Hold,
    KeyTable,
    Spot,
    Thing,
    Viewer,
    World,
    entity_in,
    step_x,
    step_y,
)
from core_ext.greed.army cimport drop_tag
from core_ext.greed.commerce cimport bid_for, buy, exchange, sell
from core_ext.greed.core cimport GreedCore
from core_ext.greed.growth cimport gain_xp, price_of
from core_ext.greed.holdings cimport (
    count_goods,
    create_things,
    destroy_tree,
    find_goods,
    model_after,
    pay,
    receive,
)
from core_ext.greed.inspection cimport inspect
from core_ext.greed.moves cimport pass_through
from core_ext.greed.paths cimport find_room
from core_ext.greed.pieces cimport is_goods, standing
from core_ext.greed.piles cimport drop
from core_ext.greed.state cimport CREDITS_DESTROYED, ITEMS_DESTROYED, UNITS_DESTROYED, USE_STEPS, Game, Piece
from core_ext.greed.tending cimport build
from core_ext.greed.turns cimport confirm
from core_ext.greed.units cimport army_of, commands, is_alive, tile_under
from core_ext.greed.wire cimport (
    FIELD_CREDITS,
    FIELD_GOAL,
    FIELD_LEVEL,
    FIELD_PARTY,
    FIELD_SLOT,
    FIELD_STAMP,
    FIELD_TRIGGER,
    FIELD_XP,
    KIND_HOSTILE,
    KIND_ITEM,
    KIND_MECH,
    MAX_CARRIED,
    MAX_CREDITS,
)
from core_ext.wire cimport FIELD_ACCOUNT, FIELD_KIND, FIRST_FREE_OUTCOME, VIEW_RADIUS

USE_RADIUS = USE_STEPS

cdef enum:
    # An ambush adds nobody where this many hostile units are in view.
    AMBUSH_CROWD = 40


cdef class ScriptApi:
    cdef GreedCore core
    cdef Game* game
    cdef World* world

    def __cinit__(self, GreedCore core not None):
        self.core = core
        self.game = core.game
        self.world = core.world

    cdef Entity* ours(self, uint64_t entity_id) except NULL:
        cdef Entity* entity = find(self.world, entity_id)
        if entity == NULL or entity.ghost:
            raise LookupError(f"entity {entity_id} is not here")
        return entity

    cdef Viewer* asker(self, uint64_t account) noexcept:
        cdef Entity* mech = find_player(self.world, account)
        if mech == NULL or mech.viewer == NOBODY:
            return NULL
        cdef Viewer* viewer = self.world.viewers.items[mech.viewer]
        return viewer if viewer.command_count and viewer.commands[0].is_asked else NULL

    # Commands and notices

    def question(self, uint64_t account):
        cdef Viewer* viewer = self.asker(account)
        if viewer == NULL:
            return None
        cdef Command* command = &viewer.commands[0]
        arguments = list(command.arguments)[:self.world.schema.shapes[command.verb].argument_count]
        text = (<char*>command.text)[:command.text_size] if command.text_size else b""
        return command.verb, arguments, text

    def answer(self, uint64_t account, uint8_t outcome):
        cdef Viewer* viewer = self.asker(account)
        if viewer == NULL or not FIRST_FREE_OUTCOME <= outcome < 128:
            raise ValueError(f"account {account} has asked nothing, or {outcome} is no answer")
        confirm(self.game, viewer, outcome)

    def tell(self, uint64_t account, bytes notice not None):
        cdef Entity* mech = find_player(self.world, account)
        if mech == NULL or mech.viewer == NOBODY:
            return False
        tell(self.world, mech.viewer, <char*>notice, len(notice))
        return True

    # Looking

    def onlookers(self, uint16_t x, uint16_t y):
        cdef Spot* spot
        scan(self.world, x, y, VIEW_RADIUS, 1U << KIND_MECH, &self.game.in_sight)
        accounts = []
        for spot in self.game.in_sight.items[:self.game.in_sight.count]:
            if spot.viewer != NOBODY and not entity_in(self.world, spot.slot).ghost:
                accounts.append(entity_in(self.world, spot.slot).fields[FIELD_ACCOUNT])
        return accounts

    def look(self, uint64_t entity_id):
        cdef Entity* entity = find(self.world, entity_id)
        if entity == NULL or entity.ghost:
            return None
        cdef int64_t* fields = entity.fields
        cdef KeyTable* triggers = self.world.schema.tables[FIELD_TRIGGER]
        return (
            entity.id, entity.x, entity.y, fields[FIELD_ACCOUNT],
            entity.name.decode(errors="replace") if entity.name != NULL else "",
            triggers.keys[fields[FIELD_TRIGGER] - 1].decode() if fields[FIELD_TRIGGER] else None,
            fields[FIELD_LEVEL], fields[FIELD_XP], fields[FIELD_CREDITS], fields[FIELD_PARTY],
            fields[FIELD_GOAL], fields[FIELD_STAMP], bool(tile_under(self.game, entity).safe),
        )

    def mech_id(self, uint64_t account):
        cdef Entity* mech = find_player(self.world, account)
        return mech.id if mech != NULL else 0

    def goods(self, uint64_t holder_id):
        cdef Hold* hold = &self.ours(holder_id).hold
        cdef Thing* thing
        found = []
        for thing in hold.things[:hold.count]:
            if is_goods(thing):
                found.append(
                    describe_thing(&self.world.schema, self.core.fields, thing)
                    | {"price": price_of(self.game, thing.fields), "bid": bid_for(self.game, thing.fields)}
                )
        return found

    def prices(self, uint64_t holder_id):
        cdef Hold* hold = &self.ours(holder_id).hold
        cdef Thing* thing
        cdef int64_t* fields
        found = []
        for thing in hold.things[:hold.count]:
            if thing.depth == 0 and is_goods(thing):
                fields = thing.fields
                found.append(
                    (thing.id, fields[FIELD_SLOT], price_of(self.game, fields), bid_for(self.game, fields))
                )
        return found

    def trees(self, uint64_t holder_id, ids, tuple fields not None):
        cdef Hold* hold = &self.ours(holder_id).hold
        cdef Thing* thing
        cdef bint is_wanted = False
        cdef dict shown, found = {}
        cdef list carriers = []
        for thing in hold.things[:hold.count]:
            if thing.depth == 0:
                is_wanted = is_goods(thing) and thing.id in ids
            if not is_wanted:
                continue
            shown = describe_thing(&self.world.schema, fields, thing)
            del shown["depth"]
            if thing.fields[FIELD_KIND] == KIND_ITEM:
                del shown["kind"]
            del carriers[thing.depth:]
            if carriers:
                carriers[len(carriers) - 1].setdefault("cargo", []).append(shown)
            else:
                found[thing.id] = shown
            carriers.append(shown)
        return found

    def inspect(self, uint64_t account, uint64_t unit_id):
        return inspect(self.game, self.core.player(account), unit_id, self.core.fields)

    def notes(self, uint64_t account):
        return notes_of(self.core.player(account))

    # Changing

    def set_notes(self, uint64_t account, bytes notes not None):
        set_notes(self.world, self.core.player(account), <char*>notes, len(notes))

    def set_party(self, uint64_t account, uint32_t party):
        set_field(self.world, self.core.player(account), FIELD_PARTY, party)

    def set_stamp(self, uint64_t entity_id, uint32_t stamp):
        set_field(self.world, self.ours(entity_id), FIELD_STAMP, stamp)

    def grant(self, uint64_t holder_id, designs, uint32_t credits=0):
        cdef Entity* holder = self.ours(holder_id)
        cdef Hold* plans = self.core.read_designs(designs)
        cdef int index
        create_things(self.game, holder, plans.things, plans.count)
        made = [
            describe_thing(&self.world.schema, self.core.fields, self.game.moving.things + index)
            for index in range(self.game.moving.count)
        ]
        if count_goods(&holder.hold) + self.game.moving.count <= MAX_CARRIED:
            receive(self.game, holder)
        pay(self.game, holder, credits)
        # What does not fit lies at its feet.
        cdef int64_t excess = max(0, holder.fields[FIELD_CREDITS] - MAX_CREDITS)
        drop(self.game, holder.x, holder.y, holder.id, holder, excess)
        return made

    def scrap(self, uint64_t holder_id, uint64_t thing_id):
        cdef Entity* holder = self.ours(holder_id)
        cdef int index = find_goods(holder, thing_id)
        if index != NOBODY:
            destroy_tree(self.game, holder, index)

    def strip(self, uint64_t unit_id, uint64_t army):
        cdef Entity* unit = find(self.world, unit_id)
        cdef int index
        if unit == NULL or unit.ghost or army_of(unit) != army:
            return
        for index in range(unit.hold.count - 1, -1, -1):
            if unit.hold.things[index].depth == 0 and is_goods(unit.hold.things + index):
                destroy_tree(self.game, unit, index)
        pay(self.game, unit, -unit.fields[FIELD_CREDITS])

    def write_off(self, uint32_t units, uint32_t items, uint64_t credits):
        self.world.ledger[<int>UNITS_DESTROYED] += units
        self.world.ledger[<int>ITEMS_DESTROYED] += items
        self.world.ledger[<int>CREDITS_DESTROYED] += credits

    def award(self, uint64_t account, uint32_t xp, uint64_t unit_id=0, uint32_t unit_xp=0):
        cdef Entity* mech = self.core.player(account)
        cdef Piece piece = Piece(mech, find_goods(mech, unit_id) if unit_xp else NOBODY)
        cdef Entity* unit = find(self.world, unit_id)
        if unit != NULL and not unit.ghost and commands(mech, unit):
            piece = standing(unit)
        if unit_xp:
            gain_xp(self.game, piece, unit_xp)
        gain_xp(self.game, standing(mech), xp)

    def forget_unit(self, uint64_t account, uint64_t unit_id):
        drop_tag(self.game, self.core.player(account), unit_id)

    def ambush(self, uint64_t account, designs):
        cdef Entity* mech = self.core.player(account)
        cdef Hold* plans = self.core.read_designs(designs)
        cdef Entity model
        cdef int index = 0, side = 0, x, y
        while index < plans.count:
            model_after(plans.things + index, KIND_HOSTILE, 0, &model)
            x, y = mech.x + 3 * step_x(side & 3), mech.y + 3 * step_y(side & 3)
            scan(self.world, mech.x, mech.y, VIEW_RADIUS, 1U << KIND_HOSTILE, &self.game.in_sight)
            if self.game.in_sight.count < AMBUSH_CROWD and find_room(self.game, &model, &x, &y):
                build(self.game, plans, index, x, y)
            index = tree_end(plans, index)
            side += 1

    def pass_gate(self, uint64_t account, uint64_t gate_id, uint8_t direction):
        cdef Entity* mech = self.core.player(account)
        return is_alive(mech) and pass_through(self.game, mech, self.ours(gate_id), direction & 3)

    def buy(self, uint64_t account, uint64_t shop_id, uint64_t thing_id):
        return buy(self.game, self.core.player(account), self.ours(shop_id), thing_id)

    def sell(self, uint64_t account, uint64_t shop_id, uint64_t thing_id, int capacity):
        return sell(self.game, self.core.player(account), self.ours(shop_id), thing_id, capacity)

    def exchange(self, uint64_t first, uint64_t second, tuple gives not None, tuple gets not None):
        return exchange(self.game, self.core.player(first), self.core.player(second), gives, gets)
