"""Decides whether a run counts.

The truth is the stored world, which is first held against each player's start and the outcomes of its own
steps. It owes nothing to what the server told players about each other, which is what it is compared with.
"""

from collections.abc import Mapping, Sequence

from clients.python_bot.core import ClientCore
from clients.python_bot.view import View
from core_ext.engine.engine import ZONE_SIDE
from loadtest.errors import InvalidRun
from loadtest.players import Players
from loadtest.stored import Stored
from protocol.limits import MAX_SERVER_FRAME_BYTES, VIEW_RADIUS
from protocol.packing import FrameSplitter, frame

# At a walk's density a blocked arrival is rare, and lands a tile or two off. This allows for several.
MAX_DRIFT = 8

Place = tuple[int, int]
Places = Mapping[int, Place]


def check_moves(players: Players, due: int) -> None:
    tally = players.swarm.tally()
    if tally["confirmed"] != due:
        raise InvalidRun(
            f"of {due} moves, {tally['sent']} were sent and only {tally['confirmed']} confirmed, "
            f"with {players.disconnects} disconnects"
        )
    if others := due - tally["moved"] - tally["blocked"]:
        raise InvalidRun(f"{others} moves were refused, or ended as neither a step nor a blocked step")


def check_places(players: Players, stored: Stored, shards: int) -> Places:
    """Return where each mech is stored, if that is where its own steps have led."""
    if stored.problems:
        raise InvalidRun(f"the audit found that {stored.problems[0].text}")
    swarm, size = players.swarm, players.catalog()["size"]
    borders = range(ZONE_SIDE, size, ZONE_SIDE) if shards > 1 else ()
    truth = {}
    for player in range(players.count):
        entity_id, x, y = swarm.place(player)
        mech, steps = stored.entities.get(entity_id), swarm.steps_confirmed(player)
        if mech is None or mech["last_command"] != steps:
            raise InvalidRun(f"mech {entity_id} is not stored with the {steps} steps that were confirmed")
        truth[entity_id] = mech["x"], mech["y"]
        if not can_end_at(truth[entity_id], (x, y), steps, borders):
            raise InvalidRun(f"mech {entity_id} has walked to {x, y}, but is stored at {truth[entity_id]}")
    if len(truth) != players.count:
        raise InvalidRun("two players share a mech")
    return truth


def can_end_at(place: Place, walked_to: Place, steps: int, borders: Sequence[int]) -> bool:
    """A step into another shard lands on the nearest free tile if its own has just been taken."""
    may_have_crossed = any(
        border - steps - 1 <= at <= border + steps for border in borders for at in walked_to
    )
    drift = abs(place[0] - walked_to[0]) + abs(place[1] - walked_to[1])
    return drift <= (MAX_DRIFT if may_have_crossed else 0)


def check_views(players: Players, truth: Places) -> int:
    """Compare the sampled players' views with the truth, and return how many there were."""
    swarm = players.swarm
    captured = players.captured()
    for player, connections in captured.items():
        view = decode_view(connections, swarm.steps_confirmed(player))
        compare_view(view, swarm.place(player)[0], truth)
    return len(captured)


def decode_view(connections: Sequence[bytes], commands: int) -> View:
    """What the SDK makes of the bytes that one player received."""
    core = ClientCore(name="Sample")
    # The core accepts answers only to commands that it has numbered, whatever they were.
    for _ in range(commands):
        core.wait()
    for received in connections:
        core.connection_made(0)
        for kind, payload in FrameSplitter(MAX_SERVER_FRAME_BYTES).feed(received):
            core.receive(frame(kind, payload), 0)
            core.data_to_send(0)
    if core.ended is not None:
        raise InvalidRun(f"the SDK rejects what a player was sent: {core.ended}")
    return core.view


def compare_view(view: View, own_id: int, truth: Places) -> None:
    own_x, own_y = truth[own_id]
    expected = {
        entity_id: (x, y)
        for entity_id, (x, y) in truth.items()
        if max(abs(x - own_x), abs(y - own_y)) <= VIEW_RADIUS
    }
    seen = {entity.id: (entity.x, entity.y) for entity in view.entities.values()}
    for entity_id in sorted(expected.keys() | seen.keys()):
        if seen.get(entity_id) != expected.get(entity_id):
            raise InvalidRun(
                f"mech {own_id} should see mech {entity_id} {_where(expected, entity_id)}, "
                f"but sees it {_where(seen, entity_id)}"
            )


def _where(places: Places, entity_id: int) -> str:
    return f"at {places[entity_id]}" if entity_id in places else "nowhere"
