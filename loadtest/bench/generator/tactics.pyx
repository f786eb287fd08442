"""A fighter's next command, from its own view: deploy, close in, collect its units, and roam on."""

from libc.stdint cimport int64_t, uint8_t
from libc.stdlib cimport abs
from libc.string cimport memset

from core_ext.engine.state cimport step_x, step_y
from core_ext.greed.wire cimport (
    FIELD_ARMY_CAP,
    FIELD_DEPLOYED,
    FIELD_DEPLOYMENTS,
    KIND_ALLY,
    KIND_HOSTILE,
    KIND_ITEM,
    KIND_LOOT,
    KIND_TAG,
    KIND_UNIT,
    VERB_DEPLOY,
    VERB_DISBAND,
    VERB_MOVE,
    VERB_STOW,
    VERB_WAIT,
)
from core_ext.wire cimport VIEW_RADIUS
from loadtest.bench.generator.state cimport HEIGHT_BITS, PASSABLE, SAFE, Carried, ViewEntity

cdef enum:
    # These set how many units are active for each player.
    UNITS_FIELDED = 5
    ENGAGE_STEPS = VIEW_RADIUS
    STEPS_PER_HEADING = 32
    # A looted boat, say, cannot be deployed on land, and trying takes no turn.
    STEPS_AFTER_REFUSAL = 24
    NO_PATH = -1
    SIDE = 2 * VIEW_RADIUS + 1
    MIDDLE = SIDE * SIDE // 2
    # What stands on a tile of the view.
    FREE = 0
    ENEMY = 1
    OWN_UNIT = 2
    OBSTACLE = 3


cdef struct LocalMap:
    State* state
    int left
    int top
    uint8_t occupant[SIDE * SIDE]
    int enemies
    int own_units


cdef inline int beside(int cell, int direction) noexcept nogil:
    return cell + step_x(direction) + SIDE * step_y(direction)


cdef inline int terrain_at(LocalMap* local, int cell) noexcept nogil:
    cdef int x = local.left + cell % SIDE, y = local.top + cell // SIDE, size = local.state.size
    return local.state.terrain[<int64_t>y * size + x] if 0 <= x < size and 0 <= y < size else 0


cdef inline bint can_step(LocalMap* local, int cell, int onto) noexcept nogil:
    cdef int here = terrain_at(local, cell), there = terrain_at(local, onto)
    return there & PASSABLE and abs((there & HEIGHT_BITS) - (here & HEIGHT_BITS)) <= 1


cdef void build_local_map(LocalMap* local, State* state, Player* player) noexcept nogil:
    cdef ViewEntity* entities = <ViewEntity*>player.view.seen.data
    cdef ViewEntity* seen
    cdef int dx, dy, what
    memset(local, 0, sizeof(LocalMap))
    local.state, local.left, local.top = state, player.shown_x - VIEW_RADIUS, player.shown_y - VIEW_RADIUS
    for seen in entities[:player.view.seen.size // sizeof(ViewEntity)]:
        dx, dy = seen.x - player.shown_x, seen.y - player.shown_y
        if not seen.in_view or seen.kind == KIND_LOOT or max(abs(dx), abs(dy)) > VIEW_RADIUS:
            continue
        what = OBSTACLE
        if seen.kind == KIND_HOSTILE:
            what = ENEMY
            local.enemies += 1
        elif seen.kind == KIND_ALLY and seen.owner == player.entity_id:
            what = OWN_UNIT
            local.own_units += 1
        local.occupant[MIDDLE + dy * SIDE + dx] = what


cdef int first_step_to(LocalMap* local, int wanted, int max_steps) noexcept nogil:
    """The first step of the shortest path to an ENEMY or an OWN_UNIT. It stays within the view."""
    cdef int queue[SIDE * SIDE]
    cdef uint8_t steps[SIDE * SIDE]
    cdef uint8_t first[SIDE * SIDE]
    cdef int head = 0, tail = 1, cell, onto, direction
    memset(steps, 0, sizeof(steps))
    queue[0] = MIDDLE
    while head < tail and steps[queue[head]] < max_steps:
        cell = queue[head]
        head += 1
        for direction in range(4):
            onto = beside(cell, direction)
            if steps[onto] or onto == MIDDLE or not can_step(local, cell, onto):
                continue
            steps[onto] = steps[cell] + 1
            first[onto] = direction if cell == MIDDLE else first[cell]
            if local.occupant[onto] == wanted:
                return first[onto]
            if local.occupant[onto] in (FREE, OWN_UNIT):
                queue[tail] = onto
                tail += 1
    return NO_PATH


cdef inline bint is_open(LocalMap* local, int direction) noexcept nogil:
    cdef int onto = beside(MIDDLE, direction)
    return local.occupant[onto] == FREE and can_step(local, MIDDLE, onto)


cdef bint plan_deployment(LocalMap* local, Player* player, int towards, Command* command) noexcept nogil:
    """Deploy a unit, or make room for one in the army or in a slot."""
    cdef Carried* carried = <Carried*>player.view.carried.data
    cdef Carried* thing
    cdef int64_t* own = player.view.own
    cdef uint64_t ready = 0, stored = 0, item = 0, oldest_tag = 0
    cdef int tags = 0, turn, cell
    if local.own_units >= min(UNITS_FIELDED, own[FIELD_ARMY_CAP]) or terrain_at(local, MIDDLE) & SAFE:
        return False
    for thing in carried[:player.view.carried.size // sizeof(Carried)]:
        if thing.kind == KIND_TAG:
            tags += 1
            oldest_tag = oldest_tag or thing.id
        elif thing.kind == KIND_UNIT and thing.slot:
            ready = ready or thing.id
        elif thing.kind == KIND_UNIT and not thing.depth:
            stored = thing.id
        elif thing.kind == KIND_ITEM and thing.slot:
            item = thing.id
    if own[FIELD_DEPLOYED] >= own[FIELD_DEPLOYMENTS]:
        return False
    if not ready:
        command[0] = Command(VERB_STOW, 1, [item, 0, 0])
        return stored != 0 and item != 0
    if tags >= own[FIELD_ARMY_CAP]:
        command[0] = Command(VERB_DISBAND, 1, [oldest_tag, 0, 0])
        return True
    for turn in range(1, 4):
        cell = beside(MIDDLE, (towards + turn) & 3)
        if is_open(local, (towards + turn) & 3) and not terrain_at(local, cell) & SAFE:
            command[0] = Command(VERB_DEPLOY, 3, [ready, local.left + cell % SIDE, local.top + cell // SIDE])
            return True
    return False


cdef int roam(LocalMap* local, Player* player, uint64_t bits) noexcept nogil:
    """Keep a heading, sidestep what is in the way, and now and then take another."""
    cdef int side = 1 + 2 * (bits >> 61 & 1), turn
    cdef bint is_stopped = not is_open(local, player.view.heading)
    if (bits >> 32) % (4 if is_stopped else STEPS_PER_HEADING) == 0:
        player.view.heading = (player.view.heading + side) & 3
    cdef int[4] turns = [0, side, side + 2, 2]
    for turn in turns:
        if is_open(local, (player.view.heading + turn) & 3):
            return (player.view.heading + turn) & 3
    return NO_PATH


cdef Command decide(State* state, Player* player, uint64_t bits) noexcept nogil:
    cdef LocalMap local
    cdef Command command
    build_local_map(&local, state, player)
    state.stats.units_seen += local.enemies + local.own_units
    cdef int direction = first_step_to(&local, ENEMY, ENGAGE_STEPS) if local.enemies else NO_PATH
    # While an earlier command is under way, the view may not show the mech's true place or hold.
    cdef bint may_deploy = player.confirmed + 1 == player.sent
    if player.last_refused and player.sent - player.last_refused <= STEPS_AFTER_REFUSAL:
        may_deploy = False
    if direction != NO_PATH and may_deploy and plan_deployment(&local, player, direction, &command):
        return command
    if direction == NO_PATH and local.own_units:
        direction = first_step_to(&local, OWN_UNIT, VIEW_RADIUS)
    if direction == NO_PATH:
        direction = roam(&local, player, bits)
    if direction == NO_PATH:
        return Command(VERB_WAIT, 0, [0, 0, 0])
    return Command(VERB_MOVE, 1, [direction, 0, 0])
