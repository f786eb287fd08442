"""The client's rules are in both SDKs. On seeded games with the shipped content, they must agree."""

import random
from dataclasses import asdict
from unittest.mock import patch

import pytest

from clients.python_bot import Traveller, fights, navigation
from clients.python_bot.navigation import Mobility, place_of
from protocol.limits import PATCH_SIZE
from shard.games.greed.worldgen.world_plan import WorldPlan
from tests.clients.web.sdk import frames
from tests.clients.web.sdk.replay import TapedGreed, assert_same
from tests.support.greed import batch_client
from tests.support.greed.maps import Hostile
from tests.support.greed.sortie import CONTENT, Sortie
from tests.support.greed.wild_harness import WildHarness

# A step of the tape that `Replay` lacks is one of these.
PLAY = """const replay = new Replay("greed");
const { view } = replay.session;
const traveller = new greed.Traveller(view);
const sorted = (places) => places.toSorted((one, other) => one[0] - other[0] || one[1] - other[1]);
const steps = {
    receive: (bytes) => replay.session.receive(bytes),
    start: (goal) => traveller.start(goal),
    next: () => [traveller.nextStep(), traveller.stopped, traveller.path],
    judge(places) {
        const { me } = view;
        const enemies = greed.enemies(view);
        const units = [me, ...view.slots.filter(({ base }) => base)];
        return {
            enemies: enemies.map(({ id }) => id),
            places: places.map((place) => ({
                close: greed.closeEnemies(view, place).map(({ id }) => id),
                turn: greed.turnMs(view, place),
                step: greed.stepTowards(view, place),
                reach: greed.placesInReach(view, place),
            })),
            units: [...units, ...enemies].map((unit) => {
                const mobility = new greed.Mobility(view, unit);
                const tiles = places.map((place) => view.tile(...place));
                const steps = tiles.flatMap((from) => tiles.map((to) => to && mobility.canStep(from, to)));
                return { range: greed.gunRange(view, unit), label: view.label(unit), mobility, steps };
            }),
            matchups: units.flatMap((unit) => enemies.map((enemy) => greed.matchup(view, unit, enemy))),
            threats: enemies.map((enemy) => Object.values(greed.threatenedTiles(view, enemy)).map(sorted)),
            barrage: me.barrage && [me.barrage.turns, sorted(me.barrage.tiles)],
        };
    },
};
return tape.flatMap(([step, ...values]) => {
    const answer = step in steps ? steps[step](...values) : replay[step](...values);
    return answer ? [frozen(answer)] : [];
});"""


@pytest.fixture(autouse=True)
def _taped():
    with patch.object(batch_client, "ClientCore", TapedGreed):
        yield


def listed(places):
    return [*map(list, places)]


def judge(client, rng):
    view, me = client.view, client.view.me
    places = [place_of(me), *((me.x + rng.randint(-6, 6), me.y + rng.randint(-6, 6)) for _ in range(2))]
    places += [place_of(rng.choice(list(view.entities.values())))]
    client.tape.append(("judge", places))
    enemies, units = fights.enemies(view), [me, *(each for each in view.slots if each.base)]
    tiles = [view.tile(*place) for place in places]
    matchups = [fights.matchup(view, unit, enemy) for unit in units for enemy in enemies]
    return {
        "enemies": [each.id for each in enemies],
        "places": [
            {
                "close": [each.id for each in fights.close_enemies(view, place)],
                "turn": fights.turn_ms(view, place),
                "step": navigation.step_towards(view, place),
                "reach": listed(navigation.places_in_reach(view, place)),
            }
            for place in places
        ],
        "units": [
            {
                "range": list(fights.gun_range(view, unit)),
                "label": view.label(unit),
                "mobility": asdict(Mobility.of(view, unit)),
                "steps": [
                    end and Mobility.of(view, unit).can_step(start, end) for start in tiles for end in tiles
                ],
            }
            for unit in units + enemies
        ],
        "matchups": [pytest.approx(each._asdict() | {"verdict": each.verdict}) for each in matchups],
        "threats": [
            [listed(sorted(part)) for part in fights.threatened_tiles(view, each)] for each in enemies
        ],
        "barrage": me.barrage and [me.barrage.turns, listed(sorted(me.barrage.tiles()))],
    }


def show(client, handle, **values):
    """As the server would. It takes long play to come by some of these values."""
    client.receive(frames.update(handle, **values), 0)


@pytest.mark.parametrize("seed", range(8))
def test_both_judge_a_fight_alike(node, seed):
    """Between them, the seeds field every base and every turret, and show every lasting item and boss."""
    rng = random.Random(seed)
    bases, turrets = list(CONTENT.bases)[seed::8], list(CONTENT.turrets)
    designs = [(base, turrets[(seed + 8 * at) % len(turrets)]) for at, base in enumerate(bases * 2)]
    marks = [*rng.choices(".1~#=", [20, 3, 2, 2, 2], k=15 * 15)]
    foes = {
        name: Hostile(*design, level=rng.randint(1, 9))
        for name, design in zip("abcdefgh", designs, strict=False)
    }
    for name, at in zip(["A", *foes], rng.sample(range(len(marks)), 1 + len(foes)), strict=True):
        marks[at] = name
    drawing = " ".join("".join(marks[top : top + 15]) for top in range(0, len(marks), 15))
    sortie = Sortie(drawing, designs, seed=seed, level=20, **foes)
    client = sortie.player.client
    ours = [judge(client, rng)]
    lasting = [row for row, item in enumerate(CONTENT.items.values(), 1) if item.lasts != "once"]
    for row in [*lasting[seed::8], 0]:
        for handle in range(1 + len(foes)):
            if handle in client.view._handles:
                show(client, handle, powerup=rng.choice([row, row, 0]))
        ours.append(judge(client, rng))
    bosses = [row for row, key in enumerate(CONTENT.enemies, 1) if key in CONTENT.bosses.enemies]
    show(client, 1, enemy=bosses[seed % len(bosses)])
    show(client, 0, goal=seed % 2 << 48 | 1 + seed << 40 | 3 << 32 | rng.getrandbits(32))
    while sortie.view.me.hp and len(ours) < 20:
        ours.append(judge(client, rng))
        sortie.pilot.learn(sortie.send(sortie.pilot.decide(sortie.view)))
    assert ours[0]["matchups"]
    assert_same(ours, node.run(PLAY, tape=client.tape))


@pytest.mark.parametrize("seed", range(2))
def test_both_travel_alike(node, seed):
    world, rng = WildHarness(WorldPlan(seed=seed, size=1024), CONTENT), random.Random(seed)
    player = world.join()
    client, view, ours = player.client, player.view, []
    traveller = Traveller(view)
    for trip, reach in enumerate((8, 8, 8, 8, 12, 12, 60, 60, 60)):
        places = [
            (view.me.x + rng.randint(-reach, reach), view.me.y + rng.randint(-reach, reach))
            for _ in range(99)
        ]
        # Every other goal is one that cannot be reached, if there is one in sight.
        solid = (place for place in places if (tile := view.tile(*place)) and tile.surface == "solid")
        goal = next(solid, places[0]) if trip % 2 else places[0]
        traveller.start(goal)
        client.tape.append(("start", goal))
        while traveller.goal:
            learn_all_patches(traveller, view)
            direction = traveller.next_step()
            client.tape.append(("next",))
            ours.append([direction, traveller.stopped, listed(traveller.path)])
            if direction:
                player.press(direction[0])
            while player.busy or not client.attached:
                world.tick()
        ours.append(judge(client, rng))
    assert len(ours) > 50
    assert_same(ours, node.run(PLAY, tape=client.tape))


def learn_all_patches(traveller, view):
    """JavaScript keeps all nine that are sent, for the page to draw. Python keeps those that are in view."""
    known = traveller._known_map
    for x in range(view.me.x - PATCH_SIZE, view.me.x + PATCH_SIZE + 1, PATCH_SIZE):
        for y in range(view.me.y - PATCH_SIZE, view.me.y + PATCH_SIZE + 1, PATCH_SIZE):
            if (patch := (x // PATCH_SIZE, y // PATCH_SIZE)) not in known.patches and view.tile(x, y):
                known._copy(view, patch)
