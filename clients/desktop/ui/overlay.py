"""What floats over the world: names, labels, speech and the marks on the ground."""

import math

from clients.desktop.art import palette as p
from clients.desktop.game import Game
from clients.desktop.render.canvas import Canvas
from clients.desktop.scene.actors import is_mine
from clients.desktop.scene.effects import CAPTION_S
from clients.desktop.scene.frame import Frame
from clients.desktop.scene.places import STANCE_COLOURS, holding_of, is_flag, is_monument, owner_of
from clients.desktop.ui.fight import bar_places, draw_fight
from clients.desktop.ui.markers import draw_markers
from clients.desktop.ui.widgets import badge, sentence, tag, title_of
from clients.python_bot import Entity, Kind, Order, View, threatened_tiles, unpack_place

_SPEECH_S = 5
_NAMED_WITHIN = 3


def mark_ground(game: Game, frame: Frame) -> None:
    view, scene = game.view, game.scene
    if (pointed := game.entity_at(game.cursor)) and pointed in scene.foes:
        threat = threatened_tiles(view, pointed)
        scene.outline(frame, threat.in_range, p.HOSTILE, "square", 0.4)
        scene.outline(frame, threat.after_moving, p.HOSTILE, "square", 0.15)
    for mech in scene.mechs:
        if (barrage := mech.barrage) and mech is view.me:
            pulse = math.sin(game.now * (10 if barrage.turns == 1 else 4))
            scene.outline(frame, barrage.tiles(), p.ORANGE, "hazard", 0.8 + 0.15 * pulse)
        elif barrage:  # It hits only that player's army.
            scene.outline(frame, barrage.tiles(), p.ORANGE, "square", 0.25)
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
        canvas.text(
            caption.text, x, y - 28 - 16 * age**0.5, caption.colour, "centre", opacity=min(1, 4 - 4 * age)
        )
    draw_markers(game, canvas)


def _on_canvas(game: Game, canvas: Canvas, places: list[tuple[float, float, float]]) -> list[list[float]]:
    points: list[list[float]] = (game.scene.camera.project(places).round() / canvas.scale).tolist()
    return points


def _draw_names(game: Game, canvas: Canvas) -> None:
    mechs = [actor for each in game.scene.mechs if (actor := game.scene.actors.get(each.id))]
    for actor, (x, top) in zip(mechs, bar_places(game, canvas, mechs).tolist(), strict=True):
        if not is_mine(game.view, actor.entity):
            top -= 14
            tag(canvas, actor.entity.name, x, top, p.mix(actor.tint, p.WHITE, 0.4))
        if (line := game.speech.get(actor.entity.name)) and game.now - line.at < _SPEECH_S:
            tag(canvas, canvas.shorten(line.text, 150), x, top - 15)


def _draw_fixtures(game: Game, canvas: Canvas) -> None:
    view, scene = game.view, game.scene
    wanted = {task.subject: task for task in view.quests.tasks if task.action == "talk"}
    places = [scene.ground(each.x, each.y, 0.5 if each.kind == Kind.LOOT else 1.5) for each in scene.fixtures]
    bob = round(1.5 * math.sin(game.now * 4))
    triggers = [each for each in scene.fixtures if each.trigger]
    nearest = min(triggers, key=lambda each: game.steps_to((each.x, each.y)), default=None)
    if game.panels or scene.fight or (nearest and game.steps_to((nearest.x, nearest.y)) > _NAMED_WITHIN):
        nearest = None
    for entity, (x, y) in zip(scene.fixtures, _on_canvas(game, canvas, places), strict=True):
        if entity.item:
            badge(canvas, view, entity.item, x, y - 4 + bob, 1 if scene.camera.zoom >= canvas.scale else 0.5)
        if entity.count > 1:
            canvas.text(f"x{entity.count}", x + 6, y + 4)
        if entity.trigger and (label := _standing_label(view, entity)):
            tag(canvas, label[0], x, y - 14 - 5 * is_flag(view, entity), label[1])
            if entity is nearest and (goods := view.content("triggers", entity.trigger).get("sells")):
                tag(canvas, sentence(goods), x, y - 26, p.SILVER)
        elif entity is nearest:
            feet, mech = _on_canvas(
                game, canvas, [scene.ground(entity.x, entity.y), scene.ground(*game.prediction.place)]
            )
            # On the side away from the mech.
            tag(canvas, title_of(view, entity), x, feet[1] + 13 if feet[1] >= mech[1] - 2 else y - 12)
        if entity.trigger and (task := wanted.get(entity.trigger)) and task is not game.task:
            canvas.text("?" if task.taken else "!", x, y - 16 + bob, p.GOLD, "centre", 2)


def _standing_label(view: View, trigger: Entity) -> tuple[str, p.Colour] | None:
    """For what is named from afar: a shop, a village's monument and a flag."""
    if is_monument(trigger):
        tile = view.tile(view.me.x, view.me.y)
        return None if tile and tile.safe else (trigger.name, p.GOLD)  # Inside, the plate names it.
    if is_flag(view, trigger):
        if holding := holding_of(view, trigger):
            return owner_of(holding), p.mix(STANCE_COLOURS.get(holding.stance, p.NEUTRAL), p.WHITE, 0.3)
        return None if trigger.owner else ("Unclaimed", p.WHITE)
    is_shop = view.content("triggers", trigger.trigger)["effect"] == "shop"
    return (title_of(view, trigger), p.FROST) if is_shop else None
