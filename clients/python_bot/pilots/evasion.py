"""Keeping the mech off the tiles that a boss has marked."""

from clients.python_bot.navigation import OFFSETS, Mobility, Place
from clients.python_bot.pilots.commands import Command, do
from clients.python_bot.pilots.context import Context
from clients.python_bot.pilots.routes import step_into
from protocol.greed import Verb


def evade(ctx: Context, turn: Command) -> Command:
    """The turn to take in place of the one that it meant to."""
    if ctx.here in ctx.marked:
        way_out = _first_step_out(ctx)
        return step_into(ctx, way_out) if way_out else turn
    dx, dy = OFFSETS[turn.arguments[0]] if turn.verb == Verb.MOVE else (0, 0)
    return do.wait() if (ctx.here[0] + dx, ctx.here[1] + dy) in ctx.marked else turn


def _first_step_out(ctx: Context) -> Place | None:
    """Of the shortest ways it takes the one that ends farthest from the enemy. Its own units make room."""
    mobility, own = Mobility.of(ctx.view, ctx.me), {ally.id for ally in ctx.allies}
    first_steps: dict[Place, Place | None] = {ctx.here: None}
    edge = [ctx.here]
    while edge and all(place in ctx.marked for place in edge):
        reached = []
        for x, y in edge:
            for place in ((x + dx, y + dy) for dx, dy in OFFSETS):
                tile, occupant = ctx.view.tile(*place), ctx.occupants.get(place)
                is_free = place not in first_steps and (occupant is None or occupant.id in own)
                if is_free and tile and mobility.can_step(ctx.view.tile(x, y), tile):
                    first_steps[place] = first_steps[x, y] or place
                    reached.append(place)
        edge = reached
    exits = [place for place in edge if place not in ctx.marked]
    return first_steps[max(exits, key=ctx.steps_from_enemies)] if exits else None
