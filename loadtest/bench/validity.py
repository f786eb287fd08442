"""Decides whether a run counts.

The stored world is the reference. It is first checked against what each player had confirmed, and then the
players' views are checked against it.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from clients.python_bot import ClientCore
from clients.python_bot.navigation import Place
from clients.python_bot.view import View
from core_ext.engine.engine import ZONE_SIDE
from loadtest.bench.generator.loop import LoadGenerator
from loadtest.errors import InvalidRun
from loadtest.limits import MAX_DRIFT, MAX_REFUSED_SHARE
from loadtest.stored import Entity, EntityIndex, WorldSnapshot, entities_shown
from protocol.limits import MAX_SERVER_FRAME_BYTES
from protocol.packing import FrameSplitter, frame
from protocol.session import ServerFrame

FIGHTING = ("deploys", "blows", "kills", "deaths")


def check_confirmed(generator: LoadGenerator) -> dict[str, int]:
    """Returns the counts, for the results."""
    stats = generator.stats()
    if stats["confirmed"] != stats["due"]:
        raise InvalidRun(
            f"of {stats['due']} commands, {stats['sent']} were sent and only {stats['confirmed']} confirmed"
        )
    return {"commands_sent": stats["sent"], "commands_confirmed": stats["confirmed"]}


def check_moves(generator: LoadGenerator) -> None:
    stats = generator.stats()
    if others := stats["confirmed"] - stats["moved"] - stats["blocked"]:
        raise InvalidRun(f"{others} moves were refused, or ended as neither a step nor a blocked step")


def check_fighting(counts: Mapping[str, Any]) -> None:
    if missing := [name for name in FIGHTING if not counts[name]]:
        raise InvalidRun(
            f"it had no {' and no '.join(missing)}: it had too few players or seconds, or fell far behind"
        )
    if counts["refused"] > MAX_REFUSED_SHARE * counts["confirmed"]:
        raise InvalidRun(f"{counts['refused']} of {counts['confirmed']} commands were refused")


def check_stored(generator: LoadGenerator, players: Iterable[int], stored: WorldSnapshot) -> EntityIndex:
    """The audit is clean, and each player has a mech of its own, with all that was confirmed."""
    if stored.problems:
        raise InvalidRun(f"the audit found that {stored.problems[0].text}")
    check_saved_steps(generator, players, stored.entities)
    return EntityIndex(
        entity for entity_id, entity in stored.entities.items() if entity_id not in stored.off_land
    )


def check_saved_steps(
    generator: LoadGenerator, players: Iterable[int], entities: Mapping[int, Entity]
) -> None:
    mechs = set()
    for player in players:
        entity_id, steps = generator.place(player)[0], generator.steps_confirmed(player)
        if entity_id not in entities or entities[entity_id]["last_command"] != steps:
            raise InvalidRun(f"mech {entity_id} is not stored with the {steps} steps that were confirmed")
        if entity_id in mechs:
            raise InvalidRun("two players share a mech")
        mechs.add(entity_id)


def check_places(
    generator: LoadGenerator, players: Iterable[int], saved: EntityIndex, size: int, shards: int
) -> None:
    """Each mech that only walks is stored where its own steps have led."""
    borders = range(ZONE_SIDE, size, ZONE_SIDE) if shards > 1 else ()
    for player in players:
        entity_id, x, y = generator.place(player)
        if (mech := saved.entities.get(entity_id)) is None:
            raise InvalidRun(f"mech {entity_id} is not on the land")
        place = mech["x"], mech["y"]
        if not can_end_at(place, (x, y), generator.steps_confirmed(player), borders):
            raise InvalidRun(f"mech {entity_id} has walked to {x, y}, but is stored at {place}")


def can_end_at(place: Place, walked_to: Place, steps: int, borders: Sequence[int]) -> bool:
    """A step into another shard lands on the nearest free tile if its own has just been taken."""
    may_have_crossed = any(
        border - steps - 1 <= at <= border + steps for border in borders for at in walked_to
    )
    drift = abs(place[0] - walked_to[0]) + abs(place[1] - walked_to[1])
    return drift <= (MAX_DRIFT if may_have_crossed else 0)


def check_views(generator: LoadGenerator, captured: Mapping[int, Sequence[bytes]], saved: EntityIndex) -> int:
    """Compare the sampled players' views with the stored world, and return how many there were."""
    for player, connections in captured.items():
        view = decode_view(connections, generator.steps_confirmed(player))
        compare_view(view, generator.place(player)[0], saved)
    return len(captured)


def decode_view(connections: Sequence[bytes], commands: int) -> View:
    """What the SDK makes of the bytes that one player received."""
    core = ClientCore(name="Sample")
    # The core accepts outcomes only of commands that it has numbered. Any will do that no death cancels.
    for _ in range(commands):
        core.ask_leaderboard()
    for received in connections:
        core.connection_made(0)
        for kind, payload in FrameSplitter(MAX_SERVER_FRAME_BYTES).feed(received):
            if kind != ServerFrame.BYE:
                core.receive(frame(kind, payload), 0)
                core.data_to_send(0)
    if core.ended is not None:
        raise InvalidRun(f"the SDK rejects what a player was sent: {core.ended}")
    return core.view


def compare_view(view: View, own_id: int, saved: EntityIndex) -> None:
    if own_id not in saved.entities:
        raise InvalidRun(f"mech {own_id} is not on the land")
    expected = saved.visible_from(saved.entities[own_id]["x"], saved.entities[own_id]["y"])
    seen = entities_shown(view)
    for entity_id in sorted(expected.keys() | seen.keys()):
        if seen.get(entity_id) != expected.get(entity_id):
            raise InvalidRun(
                f"mech {own_id} should see entity {entity_id} {_describe(expected.get(entity_id))}, "
                f"but sees it {_describe(seen.get(entity_id))}"
            )


def _describe(state: tuple[int, int, int] | None) -> str:
    return "nowhere" if state is None else f"at {state[:2]} with {state[2]} HP"
