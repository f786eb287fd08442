"""Pointers to what is elsewhere: the quest's goal, the party and the great carrier."""

import math

from clients.desktop.art import icons
from clients.desktop.art import palette as p
from clients.desktop.game import Game
from clients.desktop.render.canvas import Box, Canvas
from clients.desktop.ui.widgets import tag
from clients.python_bot.navigation import Place

_GOAL_RADIUS = 62
_ANGLES = 32


def bearing(game: Game, place: Place) -> float:
    """On the screen, clockwise from the right."""
    me = game.scene.actors[game.view.me.id]
    return math.atan2(place[1] - me.y, place[0] - me.x) - game.scene.camera.yaw


def pointer(canvas: Canvas, x: float, y: float, angle: float, colour: p.Colour) -> None:
    step = round(angle / math.tau * _ANGLES) % _ANGLES
    canvas.sprite((icons.pointer, step * math.tau / _ANGLES, colour), x, y)


def draw_markers(game: Game, canvas: Canvas) -> None:
    view = game.view
    seen = {each.name for each in view.entities.values()} if view.companions else ()
    for each in view.companions:
        if each.online and each.place and not (each.name in seen and _on_screen(game, canvas, each.place)):
            _point_from_edge(game, canvas, each.place, p.PARTY, canvas.shorten(each.name, 60))
    if (carrier := view.great_carrier) and carrier.place and not _on_screen(game, canvas, carrier.place):
        _point_from_edge(game, canvas, carrier.place, p.ORANGE, "Great carrier")
    if goal := game.destination.place if game.destination else game.task and game.task.goal:
        _point_to_goal(game, canvas, goal)


def _on_screen(game: Game, canvas: Canvas, place: Place) -> tuple[float, float] | None:
    me = game.view.me
    if max(abs(place[0] - me.x), abs(place[1] - me.y)) > game.view.catalog["view_radius"]:
        return None
    x, y = (game.scene.camera.project([game.scene.ground(*place, 1.5)])[0].round() / canvas.scale).tolist()
    return (x, y) if Box(20, 40, canvas.width - 40, canvas.height - 90).holds(x, y) else None


def _point_to_goal(game: Game, canvas: Canvas, goal: Place) -> None:
    bob = 2 * math.sin(game.now * 5)
    if at := _on_screen(game, canvas, goal):
        pointer(canvas, at[0], at[1] - 20 + bob, math.pi / 2, p.GOLD)
    elif game.scene.fight:
        _point_from_edge(game, canvas, goal, p.GOLD, "Goal")
    else:
        me, angle = game.scene.actors[game.view.me.id], bearing(game, goal)
        x, y = (game.scene.camera.project([(me.x, me.y, me.z)])[0].round() / canvas.scale).tolist()
        x, y = x + (_GOAL_RADIUS + bob) * math.cos(angle), y + (_GOAL_RADIUS + bob) * math.sin(angle)
        label = f"{game.steps_to(goal):,}"
        canvas.text(label, x - 20 * math.cos(angle), y - 14 * math.sin(angle) - 3, p.GOLD, "centre")
        pointer(canvas, x, y, angle, p.GOLD)


def _point_from_edge(game: Game, canvas: Canvas, place: Place, colour: p.Colour, name: str) -> None:
    angle, label = bearing(game, place), f"{name} {game.steps_to(place):,}"
    across, down = math.cos(angle), math.sin(angle)
    # An ellipse that passes inside the corners, which are taken.
    x, y = (
        canvas.width / 2 + across * (canvas.width / 2 - 110),
        canvas.height / 2 + down * (canvas.height / 2 - 80),
    )
    pointer(canvas, round(x), round(y), angle, colour)
    tag(canvas, label, round(x - across * (canvas.measure(label) / 2 + 12)), round(y - down * 18 - 4), colour)
