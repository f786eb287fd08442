"""What the rules of holdings read and change: flags, garrisons and parcels. Every change is recorded."""

from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memset

from core_ext.engine.entities cimport find, move, set_field
from core_ext.engine.grid cimport blocker_at, scan
from core_ext.engine.inventory cimport issue_id, set_notes, set_thing, splice
from core_ext.engine.packing cimport inventory_of, things_of
from core_ext.engine.records cimport put_whole
from core_ext.engine.replay cimport Draft, read_entity
from core_ext.engine.schema cimport describe_thing, notes_of
from core_ext.engine.state cimport (
    NOBODY,
    Chunk,
    Entity,
    GridEntry,
    Thing,
    World,
    chunk_at,
    entity_in,
    tile_index,
)
from core_ext.greed.army cimport can_take_back, take_back
from core_ext.greed.cargo cimport (
    count_goods,
    find_goods,
    model_after,
    move_credits,
    receive,
    take_all,
    take_cargo,
    take_tree,
    take_unit,
    thing_after,
)
from core_ext.greed.core cimport GreedCore
from core_ext.greed.garrisons cimport (
    BOX_BOTTOM,
    BOX_LEFT,
    BOX_RIGHT,
    BOX_TOP,
    call_reserve,
    is_defender,
    is_in_site,
    note_raider,
    post_unit,
)
from core_ext.greed.ledger cimport destroy_entity, destroy_moving
from core_ext.greed.levels cimport heal, init_stats, price_of
from core_ext.greed.limits cimport *
from core_ext.greed.piles cimport drop, list_entities
from core_ext.greed.site_ground cimport Ground, clear_ground, close_tile, flood, is_on_ground
from core_ext.greed.state cimport Game, UnitRef
from core_ext.greed.targets cimport relation_of
from core_ext.greed.units cimport (
    account_of,
    can_stand,
    distance_between,
    entity_ref,
    fields_of,
    is_entity,
    is_garrison,
    is_leashed,
    is_wall,
    place_x,
    place_y,
    set_unit_field,
)
from core_ext.greed.wire cimport *
from core_ext.packed_fields cimport Fields
from core_ext.wire cimport *

from core_ext.greed.results import GarrisonUnit, Visitor


cdef void set_level(Game* game, Thing* thing, int level) noexcept nogil:
    """Of a thing between two places. It keeps its XP, and the share of its HP."""
    cdef Thing whole = thing[0]
    cdef Fields* fields = thing.fields
    write_level(whole.fields, level)
    init_stats(game, whole.fields)
    write_hp(fields, max(1, get_hp(fields) * get_max_hp(whole.fields) // max(1, get_max_hp(fields))))
    write_max_hp(fields, get_max_hp(whole.fields))
    write_level(fields, get_level(whole.fields))


cdef class HoldingApi:
    cdef GreedCore core
    cdef Game* game
    cdef World* world
    cdef Entity walker  # What every mech can cross.

    def __cinit__(self, GreedCore core not None, str mech_base not None):
        self.core = core
        self.game = core.game
        self.world = core.world
        core.draft(&self.walker, {"kind": KIND_MECH, "base": mech_base, "level": 1})

    cdef Entity* get_flag(self, uint64_t flag_id) except NULL:
        cdef Entity* flag = find(self.world, flag_id)
        if flag == NULL or flag.ghost or get_kind(flag.fields) != KIND_TRIGGER:
            raise LookupError(f"flag {flag_id} is not here")
        return flag

    # The flag

    def take_due(self):
        cdef size_t index, count = self.game.due_flags.size // sizeof(uint64_t)
        self.game.due_flags.size = 0
        return [(<uint64_t*>self.game.due_flags.data)[index] for index in range(count)]

    def blocker_id(self, uint16_t x, uint16_t y):
        cdef Entity* blocker = blocker_at(self.world, x, y)
        return blocker.id if blocker != NULL else 0

    def new_id(self, uint64_t flag_id):
        return issue_id(self.world, self.get_flag(flag_id))

    def notes(self, uint64_t flag_id):
        return notes_of(self.get_flag(flag_id))

    def set_notes(self, uint64_t flag_id, bytes notes not None):
        if notes != self.notes(flag_id):
            set_notes(self.world, self.get_flag(flag_id), <char*>notes, len(notes))

    def set_site(self, uint64_t flag_id, int left, int top, int right, int bottom):
        cdef Entity* flag = self.get_flag(flag_id)
        cdef int64_t box = <uint8_t>(flag.x - left) << BOX_LEFT | <uint8_t>(flag.y - top) << BOX_TOP
        box |= <uint8_t>(right - flag.x) << BOX_RIGHT | <int64_t><uint8_t>(bottom - flag.y) << BOX_BOTTOM
        set_field(self.world, flag, FIELD_GOAL, box)

    def set_holder(
        self, uint64_t flag_id, uint64_t mech_id, uint32_t party, uint32_t clan, int64_t safe_until_s
    ):
        cdef Entity* flag = self.get_flag(flag_id)
        set_field(self.world, flag, FIELD_OWNER, mech_id)
        set_field(self.world, flag, FIELD_PARTY, party)
        set_field(self.world, flag, FIELD_CLAN, clan)
        set_field(self.world, flag, FIELD_SHIELD_UNTIL, safe_until_s)

    def is_struck(self, uint64_t flag_id):
        return get_rival(self.get_flag(flag_id).fields) != 0

    def take_raider(self, uint64_t flag_id):
        cdef Entity* flag = self.get_flag(flag_id)
        if not get_rival(flag.fields):
            return None
        cdef Entity* mech = find(self.world, get_rival(flag.fields))
        set_field(self.world, flag, FIELD_RIVAL, 0)
        return mech.name.decode(errors="replace") if mech != NULL and mech.name != NULL else ""

    def relation(self, uint64_t flag_id, uint64_t account):
        return relation_of(self.game, self.get_flag(flag_id), self.core.get_player(account))

    def visitors(self, uint64_t flag_id, int radius=VISITOR_RADIUS):
        cdef Entity* flag = self.get_flag(flag_id)
        cdef Entity* mech
        list_entities(self.game, flag.x, flag.y, min(radius, VISITOR_RADIUS), 1U << KIND_MECH)
        found = []
        for mech in self.game.affected.items[:self.game.affected.count]:
            attachment = self.world.viewers.items[mech.viewer].attachment if mech.viewer != NOBODY else 0
            found.append(Visitor(account_of(mech), relation_of(self.game, flag, mech), attachment))
        return found

    # The ground

    cdef void survey(self, Entity* flag, Ground* ground) noexcept:
        clear_ground(ground, flag)
        flood(self.game, ground, &self.walker)

    def tiles(self, uint64_t flag_id):
        cdef Entity* flag = self.get_flag(flag_id)
        cdef Ground ground
        cdef int x, y
        self.survey(flag, &ground)
        found = []
        for y in range(flag.y - HOLDING_RADIUS, flag.y + HOLDING_RADIUS):
            for x in range(flag.x - HOLDING_RADIUS, flag.x + HOLDING_RADIUS):
                if is_on_ground(&ground, x, y) and is_in_site(flag, x, y) and is_leashed(flag, x, y):
                    found.append((x, y))
        return found

    def leaves_open(self, uint64_t flag_id, walls):
        cdef Entity* flag = self.get_flag(flag_id)
        cdef Ground before, after
        self.survey(flag, &before)
        clear_ground(&after, flag)
        for place in set(walls):
            close_tile(&after, place_x(place), place_y(place))
            before.count -= is_on_ground(&before, place_x(place), place_y(place))
        flood(self.game, &after, &self.walker)
        return after.count == before.count and after.triggers == before.triggers

    def can_stand(self, str base not None, uint16_t x, uint16_t y):
        cdef Entity model
        cdef Chunk* chunk = chunk_at(self.world, x, y)
        self.core.draft(&model, {"kind": KIND_HOSTILE, "base": base, "level": 1})
        return chunk != NULL and can_stand(self.game, &model, chunk, tile_index(x, y))

    def count_defenders(self, uint64_t flag_id):
        cdef Entity* flag = self.get_flag(flag_id)
        cdef uint64_t owner = flag_id if get_owner(flag.fields) else 0
        cdef Ground ground
        cdef GridEntry* entry
        cdef Entity* unit
        cdef int count = 0, x, y
        self.survey(flag, &ground)
        scan(self.world, flag.x, flag.y, 2 * HOLDING_RADIUS, 1U << KIND_HOSTILE, &self.game.in_reach)
        for entry in self.game.in_reach.items[:self.game.in_reach.count]:
            unit, x, y = entity_in(self.world, entry.slot), entry.x, entry.y
            if <uint64_t>get_owner(unit.fields) != owner or not is_defender(self.game, unit):
                continue
            # A wild guard counts wherever it has been lured to.
            if not owner and get_post(unit.fields):
                x, y = place_x(get_post(unit.fields)), place_y(get_post(unit.fields))
            count += is_on_ground(&ground, x, y) and (owner != 0 or is_in_site(flag, x, y))
        return count

    def remove_guards(self, uint64_t flag_id):
        cdef Entity* flag = self.get_flag(flag_id)
        cdef Entity* unit
        cdef int64_t post
        list_entities(self.game, flag.x, flag.y, HOLDING_RADIUS, 1U << KIND_HOSTILE)
        for unit in self.game.affected.items[:self.game.affected.count]:
            post = get_post(unit.fields)
            if post and not unit.ghost and is_in_site(flag, place_x(post), place_y(post)):
                take_all(self.game, unit)
                destroy_moving(self.game)
                destroy_entity(self.game, unit)

    # The garrison

    cdef object describe(self, Thing* thing, bint is_deployed):
        cdef Entity model
        model_after(thing, KIND_HOSTILE, 0, &model)
        cdef bint is_whole = get_hp(thing.fields) >= get_max_hp(thing.fields)
        is_whole &= get_shots(thing.fields) >= self.game.catalog.turrets[get_turret(thing.fields)].shots
        return GarrisonUnit(
            describe_thing(&self.world.schema, self.core.fields, thing), price_of(self.game, thing.fields),
            is_deployed, not get_hp(thing.fields), is_whole, is_wall(self.game, &model),
            is_defender(self.game, &model),
        )

    cdef UnitRef find_member(self, Entity* flag, uint64_t unit_id) except *:
        cdef Entity* unit = find(self.world, unit_id)
        cdef int index = find_goods(flag, unit_id)
        if index != NOBODY:
            return UnitRef(flag, index)
        if unit == NULL or unit.ghost or <uint64_t>get_owner(unit.fields) != flag.id:
            raise LookupError(f"unit {unit_id} is not of flag {flag.id}")
        return entity_ref(unit)

    def units(self, uint64_t flag_id):
        cdef Entity* flag = self.get_flag(flag_id)
        cdef Entity* unit
        cdef Thing* thing
        cdef Thing deployed
        found = {}
        for thing in things_of(flag)[:flag.inventory.count]:
            found[thing.id] = self.describe(thing, False)
        list_entities(self.game, flag.x, flag.y, HOLDING_RADIUS, 1U << KIND_HOSTILE)
        for unit in self.game.affected.items[:self.game.affected.count]:
            if <uint64_t>get_owner(unit.fields) == flag_id and not unit.ghost:
                deployed = thing_after(unit)
                found[unit.id] = self.describe(&deployed, True)
        return found

    def recruit(self, uint64_t flag_id, uint64_t account, uint64_t unit_id, int max_level):
        cdef Entity* mech = self.core.get_player(account)
        cdef Entity* unit = find(self.world, unit_id)
        cdef int index = find_goods(mech, unit_id)
        cdef Thing thing
        if index != NOBODY and get_kind(things_of(mech)[index].fields) == KIND_UNIT:
            thing = things_of(mech)[index]
        elif unit == NULL or unit.ghost or not can_take_back(mech, unit):
            return None
        elif distance_between(unit, self.get_flag(flag_id)) > HOLDING_RADIUS:
            return None
        else:
            thing = thing_after(unit)
        level = get_level(thing.fields)
        set_level(self.game, &thing, min(level, max_level))
        return self.describe(&thing, index == NOBODY), level

    def take_in(self, uint64_t flag_id, uint64_t account, uint64_t unit_id, int max_level):
        cdef Entity* mech = self.core.get_player(account)
        if self.recruit(flag_id, account, unit_id, max_level) is None:
            raise LookupError(f"account {account} has no unit {unit_id} here")
        cdef int index = find_goods(mech, unit_id)
        if index == NOBODY:
            index = take_back(self.game, mech, find(self.world, unit_id))
        take_cargo(self.game, mech, index)
        receive(self.game, mech)
        take_tree(self.game, mech, index)
        cdef Thing* thing = self.game.moving.things
        set_level(self.game, thing, min(get_level(thing.fields), max_level))
        write_post(thing.fields, 0)
        receive(self.game, self.get_flag(flag_id))

    def post(self, uint64_t flag_id, uint64_t unit_id, int64_t place):
        cdef Entity* flag = self.get_flag(flag_id)
        cdef UnitRef ref = self.find_member(flag, unit_id)
        # Only damage could name such a post, whose land may not be loaded.
        if not is_leashed(flag, place_x(place), place_y(place)):
            place = 0
        if is_entity(ref) and place:
            set_field(self.world, ref.holder, FIELD_GOAL, place)
            if blocker_at(self.world, place_x(place), place_y(place)) == NULL:
                move(self.world, ref.holder, place_x(place), place_y(place))
        elif is_entity(ref):
            take_unit(self.game, ref.holder)
            write_slot(self.game.moving.things.fields, 1)
            receive(self.game, flag)
        elif get_hp(fields_of(ref)):
            set_thing(self.world, flag, ref.index, FIELD_SLOT, not place)
            if place:
                post_unit(self.game, flag, ref.index, place)

    def mend(self, uint64_t flag_id, uint64_t unit_id, uint32_t percent):
        cdef UnitRef ref = self.find_member(self.get_flag(flag_id), unit_id)
        cdef Fields* fields = fields_of(ref)
        cdef int64_t shots = self.game.catalog.turrets[get_turret(fields)].shots
        heal(self.game, ref, (get_max_hp(fields) * min(percent, 100) + 99) // 100)
        set_unit_field(self.game, ref, FIELD_SHOTS, max(shots, get_shots(fields)))

    def challenge(self, uint64_t flag_id, uint64_t account):
        cdef Entity* flag = self.get_flag(flag_id)
        cdef Entity* mech = self.core.get_player(account)
        note_raider(self.game, flag, mech.id)
        return call_reserve(self.game, flag, mech) != NULL

    # Leaving

    cdef int take_out(self, Entity* flag, dict levels) except -1:
        """Put units of the flag in `game.moving`, each at its own level again."""
        cdef UnitRef ref
        for unit_id in levels:
            ref = self.find_member(flag, unit_id)
            if is_entity(ref):
                take_unit(self.game, ref.holder)
                receive(self.game, flag)
        for unit_id, level in levels.items():
            take_tree(self.game, flag, find_goods(flag, unit_id))
            set_level(self.game, self.game.moving.things + self.game.moving.count - 1, level)
        return 0

    cdef void deliver(self, Entity* mech) noexcept:
        """What does not fit lies at its feet."""
        if count_goods(inventory_of(mech)) + self.game.moving.count <= MAX_CARRIED:
            receive(self.game, mech)
        drop(self.game, mech.x, mech.y, mech.id, mech, max(0, get_credits(mech.fields) - MAX_CREDITS))

    def count_carried(self, uint64_t account):
        return count_goods(inventory_of(self.core.get_player(account)))

    def hand_over(self, uint64_t flag_id, uint64_t account, dict levels not None, uint32_t credits):
        cdef Entity* flag = self.get_flag(flag_id)
        cdef Entity* mech = self.core.get_player(account)
        self.take_out(flag, levels)
        move_credits(self.game, flag, mech, min(credits, get_credits(flag.fields)))
        self.deliver(mech)

    def pack(self, uint64_t flag_id, dict levels not None, uint32_t credits):
        cdef Entity* flag = self.get_flag(flag_id)
        self.take_out(flag, levels)
        credits = min(credits, get_credits(flag.fields))
        set_field(self.world, flag, FIELD_CREDITS, get_credits(flag.fields) - credits)
        return self.pack_moving(issue_id(self.world, flag), flag.x, flag.y, credits)

    def pack_stray(self, uint64_t unit_id):
        cdef Entity* unit = find(self.world, unit_id)
        if unit == NULL or unit.ghost or not is_garrison(unit):
            return None
        parcel_id, x, y = issue_id(self.world, unit), unit.x, unit.y
        take_unit(self.game, unit)
        return self.pack_moving(parcel_id, x, y, 0)

    cdef bytes pack_moving(self, uint64_t parcel_id, int x, int y, uint32_t credits):
        cdef Entity parcel
        memset(&parcel, 0, sizeof(parcel))
        parcel.id, parcel.x, parcel.y = parcel_id, x, y
        parcel.inventory = self.game.moving
        write_kind(parcel.fields, KIND_LOOT)
        write_credits(parcel.fields, credits)
        self.world.frame.size = 0
        put_whole(self.world, &self.world.frame, &parcel)
        self.game.moving.count = 0
        return (<char*>self.world.frame.data)[:self.world.frame.size]

    def unpack(self, uint64_t account, bytes record not None):
        cdef Entity* mech = self.core.get_player(account)
        cdef Draft draft
        read_entity(self.world, record, &draft)
        if get_kind(draft.entity.fields) != KIND_LOOT:
            raise ValueError("the record holds no parcel")
        splice(&self.game.moving, 0, draft.entity.inventory.things, draft.entity.inventory.count, 0)
        cdef int64_t credits = get_credits(mech.fields) + get_credits(draft.entity.fields)
        set_field(self.world, mech, FIELD_CREDITS, credits)
        self.deliver(mech)
