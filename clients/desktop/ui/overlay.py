"""What floats over the world: names, labels, speech and the pointer to the goal."""

import math

from clients.desktop.art import icons
from clients.desktop.art import palette as p
from clients.desktop.game import Game
from clients.desktop.render.canvas import Canvas
from clients.desktop.scene.actors import is_mine
from clients.desktop.scene.effects import CAPTION_S
from clients.desktop.scene.frame import Frame
from clients.desktop.ui.fight import bar_places, draw_fight
from clients.desktop.ui.widgets import badge, title_of
from clients.python_bot import Kind, Order, unpack_place

_SPEECH_S = 5
_NAMED_WITHIN = 3


def mark_ground(game: Game, frame: Frame) -> None:
    view, scene = game.view, game.scene
    frame.mark("ring", scene.ground(*frame.sight[:2]), p.WHITE, 0.7)
    if target := scene.actors.get(view.me.target):
        frame.mark("brackets", (target.x, target.y, target.z), p.RED, 1, 1.15)
    for posting in view.army:
        if (unit := view.entities.get(posting.id)) and unit.order == Order.GO and unit.goal:
            frame.mark("ring", scene.ground(*unpack_place(unit.goal)), p.YOURS, 0.9, 0.6)
    if game.cursor:
        frame.mark("brackets", scene.ground(*game.cursor), p.WHITE, 1, 1.1 + 0.05 * math.sin(game.now * 7))


def draw_overlay(game: Game, canvas: Canvas) -> None:
    _draw_fixtures(game, canvas)
    draw_fight(game, canvas)
    _draw_names(game, canvas)
    captions = game.scene.effects.captions
    points = _on_canvas(game, canvas, [each.at for each in captions])
    for caption, (x, y) in zip(captions, points, strict=True):
        age = (game.now - caption.born) / CAPTION_S
        canvas.text(caption.text, x, y - 28 - 16 * age**0.5, caption.colour, "centre", opacity=min(1, 4 - 4 * age))
    _draw_pointer(game, canvas)


def _on_canvas(game: Game, canvas: Canvas, places: list[tuple[float, float, float]]) -> list[list[float]]:
    points: list[list[float]] = (game.scene.camera.project(places).round() / canvas.scale).tolist()
    return points


def _draw_names(game: Game, canvas: Canvas) -> None:
    mechs = [each for each in game.scene.actors.values() if each.entity.kind == Kind.MECH]
    for actor, (x, top) in zip(mechs, bar_places(game, canvas, mechs), strict=True):
        if not is_mine(game.view, actor.entity):
            top -= 12
            canvas.text(actor.entity.name, x, top, p.mix(actor.tint, p.WHITE, 0.4), "centre")
        if (line := game.speech.get(actor.entity.name)) and game.now - line.at < _SPEECH_S:
            _tag(canvas, canvas.shorten(line.text, 150), x, top - 15)


def _tag(canvas: Canvas, text: str, x: float, y: float) -> None:
    half = canvas.measure(text) // 2 + 3
    canvas.fill(x - half, y - 2, 2 * half, 12, p.INK, 0.75)
    canvas.text(text, x, y, align="centre")


def _draw_fixtures(game: Game, canvas: Canvas) -> None:
    view, scene = game.view, game.scene
    wanted = {task.subject: task for task in view.quests.tasks if task.action == "talk"}
    places = [scene.ground(each.x, each.y, 0.5 if each.kind == Kind.LOOT else 1.5) for each in scene.fixtures]
    calm = not game.panels and not any(each.target == view.me.id for each in view.entities.values())
    bob = round(1.5 * math.sin(game.now * 4))
    triggers = [each for each in scene.fixtures if each.trigger]
    nearest = min(triggers, key=lambda each: game.steps_to((each.x, each.y)), default=None)
    for entity, (x, y) in zip(scene.fixtures, _on_canvas(game, canvas, places), strict=True):
        if entity.item:
            badge(canvas, view, entity.item, x, y - 4 + bob, 1 if scene.camera.zoom >= canvas.scale else 0.5)
        if entity.count > 1:
            canvas.text(f"x{entity.count}", x + 6, y + 4)
        if entity is nearest and calm and game.steps_to((entity.x, entity.y)) <= _NAMED_WITHIN:
            feet, mech = _on_canvas(
                game, canvas, [scene.ground(entity.x, entity.y), scene.ground(*game.prediction.place)]
            )
            # On the side away from the mech.
            _tag(canvas, title_of(view, entity), x, feet[1] + 13 if feet[1] >= mech[1] - 2 else y - 12)
        if entity.trigger and (task := wanted.get(entity.trigger)) and task is not game.task:
            canvas.text("?" if task.taken else "!", x, y - 16 + bob, p.GOLD, "centre", 2)


def _draw_pointer(game: Game, canvas: Canvas) -> None:
    if not game.task or not (goal := game.task.goal):
        return
    scene, me = game.scene, game.scene.actors[game.view.me.id]
    away = max(0.01, math.dist(goal, (me.x, me.y)))
    towards = me.x + (goal[0] - me.x) / away, me.y + (goal[1] - me.y) / away, me.z
    (x, y), (near_x, near_y), (far_x, far_y) = _on_canvas(
        game, canvas, [(me.x, me.y, me.z), towards, scene.ground(*goal, 1.5)]
    )
    bob = 2 * math.sin(game.now * 5)
    if away < 12 and 20 < far_x < canvas.width - 20 and 40 < far_y < canvas.height - 50:
        angle, x, y = math.pi / 2, far_x, far_y - 20 + bob
    else:
        angle = math.atan2(near_y - y, near_x - x)
        x, y = x + (62 + bob) * math.cos(angle), y + (62 + bob) * math.sin(angle)
        canvas.text(
            f"{round(away):,}", x - 16 * math.cos(angle), y - 14 * math.sin(angle) - 3, p.GOLD, "centre"
        )
    step = round(angle / math.tau * 32) % 32
    canvas.picture(("pointer", step), lambda: icons.pointer(step * math.tau / 32), x, y)
