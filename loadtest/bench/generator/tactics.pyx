"""A fighter's next command, from its own view: deploy, close in, collect its units, and roam on."""

from libc.stdint cimport int64_t, uint8_t
from libc.stdlib cimport abs
from libc.string cimport memset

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
from core_ext.wire cimport DIRECTION_EAST, DIRECTION_NORTH, DIRECTION_SOUTH, DIRECTION_WEST, VIEW_RADIUS
from loadtest.bench.generator.state cimport HEIGHT_BITS, PASSABLE, SAFE, Held, Seen

cdef enum:
    # These set how many units are active for each player.
    UNITS_FIELDED = 5
    ENGAGE_STEPS = VIEW_RADIUS
    STEPS_PER_HEADING = 32
    # A looted boat, say, cannot be deployed on land, and trying takes no turn.
    STEPS_AFTER_REFUSAL = 24
    NO_WAY = -1
    SIDE = 2 * VIEW_RADIUS + 1
    MIDDLE = SIDE * SIDE // 2
    # What stands on a tile of the view.
    FREE = 0
    ENEMY = 1
    OWN_UNIT = 2
    OBSTACLE = 3


cdef struct Scene:
    Flock* flock
    int left
    int top
    uint8_t standing[SIDE * SIDE]
    int enemies
    int own_units


cdef inline int beside(int cell, int direction) noexcept nogil:
    cdef int east = (direction == DIRECTION_EAST) - (direction == DIRECTION_WEST)
    return cell + east + SIDE * ((direction == DIRECTION_SOUTH) - (direction == DIRECTION_NORTH))


cdef inline int ground_at(Scene* scene, int cell) noexcept nogil:
    cdef int x = scene.left + cell % SIDE, y = scene.top + cell // SIDE, size = scene.flock.size
    return scene.flock.ground[<int64_t>y * size + x] if 0 <= x < size and 0 <= y < size else 0


cdef inline bint can_step(Scene* scene, int cell, int onto) noexcept nogil:
    cdef int here = ground_at(scene, cell), there = ground_at(scene, onto)
    return there & PASSABLE and abs((there & HEIGHT_BITS) - (here & HEIGHT_BITS)) <= 1


cdef void look_around(Scene* scene, Flock* flock, Walker* walker) noexcept nogil:
    cdef Seen* everyone = <Seen*>walker.sight.seen.data
    cdef Seen* seen
    cdef int dx, dy, what
    memset(scene, 0, sizeof(Scene))
    scene.flock, scene.left, scene.top = flock, walker.shown_x - VIEW_RADIUS, walker.shown_y - VIEW_RADIUS
    for seen in everyone[:walker.sight.seen.size // sizeof(Seen)]:
        dx, dy = seen.x - walker.shown_x, seen.y - walker.shown_y
        if not seen.in_view or seen.kind == KIND_LOOT or max(abs(dx), abs(dy)) > VIEW_RADIUS:
            continue
        what = OBSTACLE
        if seen.kind == KIND_HOSTILE:
            what = ENEMY
            scene.enemies += 1
        elif seen.kind == KIND_ALLY and seen.owner == walker.entity_id:
            what = OWN_UNIT
            scene.own_units += 1
        scene.standing[MIDDLE + dy * SIDE + dx] = what


cdef int way_to(Scene* scene, int wanted, int most_steps) noexcept nogil:
    """The first step of the shortest way to an ENEMY or an OWN_UNIT. It stays within the view."""
    cdef int queue[SIDE * SIDE]
    cdef uint8_t steps[SIDE * SIDE]
    cdef uint8_t first[SIDE * SIDE]
    cdef int head = 0, tail = 1, cell, onto, direction
    memset(steps, 0, sizeof(steps))
    queue[0] = MIDDLE
    while head < tail and steps[queue[head]] < most_steps:
        cell = queue[head]
        head += 1
        for direction in range(4):
            onto = beside(cell, direction)
            if steps[onto] or onto == MIDDLE or not can_step(scene, cell, onto):
                continue
            steps[onto] = steps[cell] + 1
            first[onto] = direction if cell == MIDDLE else first[cell]
            if scene.standing[onto] == wanted:
                return first[onto]
            if scene.standing[onto] in (FREE, OWN_UNIT):
                queue[tail] = onto
                tail += 1
    return NO_WAY


cdef inline bint is_open(Scene* scene, int direction) noexcept nogil:
    cdef int onto = beside(MIDDLE, direction)
    return scene.standing[onto] == FREE and can_step(scene, MIDDLE, onto)


cdef bint plan_deployment(Scene* scene, Walker* walker, int towards, Command* command) noexcept nogil:
    """Deploy a unit, or make room for one in the army or in a slot."""
    cdef Held* held = <Held*>walker.sight.held.data
    cdef Held* thing
    cdef int64_t* own = walker.sight.own
    cdef uint64_t ready = 0, stored = 0, item = 0, oldest_tag = 0
    cdef int tags = 0, turn, cell
    if scene.own_units >= min(UNITS_FIELDED, own[FIELD_ARMY_CAP]) or ground_at(scene, MIDDLE) & SAFE:
        return False
    for thing in held[:walker.sight.held.size // sizeof(Held)]:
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
        if is_open(scene, (towards + turn) & 3) and not ground_at(scene, cell) & SAFE:
            command[0] = Command(VERB_DEPLOY, 3, [ready, scene.left + cell % SIDE, scene.top + cell // SIDE])
            return True
    return False


cdef int roam(Scene* scene, Walker* walker, uint64_t dice) noexcept nogil:
    """Keep a heading, sidestep what is in the way, and now and then take another."""
    cdef int side = 1 + 2 * (dice >> 61 & 1), turn
    cdef bint is_stopped = not is_open(scene, walker.sight.heading)
    if (dice >> 32) % (4 if is_stopped else STEPS_PER_HEADING) == 0:
        walker.sight.heading = (walker.sight.heading + side) & 3
    cdef int[4] turns = [0, side, side + 2, 2]
    for turn in turns:
        if is_open(scene, (walker.sight.heading + turn) & 3):
            return (walker.sight.heading + turn) & 3
    return NO_WAY


cdef Command decide(Flock* flock, Walker* walker, uint64_t dice) noexcept nogil:
    cdef Scene scene
    cdef Command command
    look_around(&scene, flock, walker)
    flock.tally.units_seen += scene.enemies + scene.own_units
    cdef int direction = way_to(&scene, ENEMY, ENGAGE_STEPS) if scene.enemies else NO_WAY
    # While an earlier command is under way, the view may not show the mech's true place or hold.
    cdef bint may_deploy = walker.confirmed + 1 == walker.sent
    if walker.last_refused and walker.sent - walker.last_refused <= STEPS_AFTER_REFUSAL:
        may_deploy = False
    if direction != NO_WAY and may_deploy and plan_deployment(&scene, walker, direction, &command):
        return command
    if direction == NO_WAY and scene.own_units:
        direction = way_to(&scene, OWN_UNIT, VIEW_RADIUS)
    if direction == NO_WAY:
        direction = roam(&scene, walker, dice)
    if direction == NO_WAY:
        return Command(VERB_WAIT, 0, [0, 0, 0])
    return Command(VERB_MOVE, 1, [direction, 0, 0])
