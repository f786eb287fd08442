"""What is always on the screen: the mech's state, the slots, the minimap, the quest and the log."""

import math
from collections.abc import Callable
from functools import partial

from clients.desktop.art import icons
from clients.desktop.art import palette as p
from clients.desktop.game import Game
from clients.desktop.render.canvas import Box, Canvas
from clients.desktop.ui.banners import draw_banner
from clients.desktop.ui.hints import hint
from clients.desktop.ui.inspector import draw_inspector
from clients.desktop.ui.maps import MapView
from clients.desktop.ui.markers import bearing
from clients.desktop.ui.orders import choose_slot
from clients.desktop.ui.plates import barrage_warning, draw_plates
from clients.desktop.ui.quests import progress
from clients.desktop.ui.widgets import (
    backdrop,
    badge,
    banner,
    button,
    health_bar,
    hp_text,
    icon,
    sentence,
    tag,
)
from clients.python_bot import Kind, matchup

_LOG_LINE_S = 12
_PAUSED_AFTER_S = 0.5
_HINT_GAP_S = 0.25
_SLOT = 34
_VERDICT_COLOURS = {"strong": p.MINT, "even": p.GOLD, "weak": p.RED}


class Hud:
    def __init__(self, game: Game, press: Callable[[str], None]) -> None:
        self._game, self._press = game, press
        self._minimap = MapView(game, 2)
        self._hint: str | None = None
        self._hinted_at = -math.inf

    def draw(self, canvas: Canvas) -> None:
        game = self._game
        self._draw_mech(canvas)
        self._draw_party(canvas, self._draw_quest(canvas))
        self._draw_minimap(canvas)
        self._draw_slots(canvas)
        top = self._draw_clock(canvas, draw_plates(game, canvas))
        for index, (control, label) in enumerate(self._buttons()):
            box = Box(canvas.width - 63, canvas.height - 20 - 17 * index, 58, 14)
            button(canvas, box, f"{game.key(control)} {label}", partial(self._press, control))
        if not game.panels:
            self._draw_log(canvas)
            if game.now - self._hinted_at > _HINT_GAP_S:
                self._hint, self._hinted_at = hint(game), game.now
            if tip := self._hint:
                widest = canvas.width - 350
                banner(canvas, tip, top + 11 * (len(canvas.wrap(tip, widest)) - 1), p.SKY, widest)
            draw_banner(game, canvas)
        if entity := game.entity_at(game.cursor):
            draw_inspector(game, canvas, entity, 108)

    def _buttons(self) -> list[tuple[str, str]]:
        """From the bottom up. Those that could do nothing are left out."""
        game, buttons = self._game, [("back", "Menu"), ("orders", "Orders"), ("chat", "Chat")]
        if game.next_destination:
            buttons.append(("travel", "Travel"))
        if game.view.army and not game.scene.fight:
            buttons.append(("recall", "Recall"))
        return buttons

    def _draw_mech(self, canvas: Canvas) -> None:
        view, me = self._game.view, self._game.view.me
        box = Box(5, 5, 154, 50)
        backdrop(canvas, box)
        canvas.hotspot(box, partial(self._press, "inventory"))
        canvas.fill(9, 9, 32, 30, p.SLATE)
        icon(canvas, view, me, 25, 24, 30)
        level = f"Lv {me.level}"
        canvas.text(canvas.shorten(me.name, 104 - canvas.measure(level)), 46, 10)
        canvas.text(level, 155, 10, p.GOLD, "right")
        health_bar(canvas, Box(45, 21, 110, 11), me, shade=0.3)
        canvas.text(hp_text(me), 100, 23, align="centre")
        start, end = [*view.catalog["level_xp"][me.level - 1 : me.level + 1], 0, 0][:2]
        canvas.bar(Box(45, 34, 110, 4), (me.xp - start) / (end - start) if end > start else 1, p.VIOLET)
        canvas.text(f"¤ {me.credits:,}", 10, 43, p.GOLD)
        canvas.text(f"{me.shots:,} shots", 155, 43, p.SILVER if me.shots > 20 else p.RED, "right")
        if me.powerup:
            badge(canvas, view, me.powerup, 170, 13)
            if me.powerup_left:
                canvas.text(str(-(-me.powerup_left // view.catalog["turn_ms"])), 170, 22, align="centre")

    def _draw_quest(self, canvas: Canvas) -> float:
        """Returns where the next box would go."""
        if task := self._game.task:
            lines = canvas.wrap(progress(task), 142)[:4]
            box = Box(5, 60, 154, 19 + 11 * len(lines))
            backdrop(canvas, box, opacity=0.85)
            canvas.hotspot(box, partial(self._press, "quests"))
            canvas.text(canvas.shorten(task.title, 142), 11, 65, p.GOLD)
            canvas.lines(lines, 11, 77, p.SILVER)
            return box.bottom + 5
        return 60

    def _draw_party(self, canvas: Canvas, top: float) -> None:
        game = self._game
        if not (companions := game.view.companions):
            return
        box = Box(5, top, 154, 6 + 13 * len(companions))
        backdrop(canvas, box, opacity=0.85)
        canvas.hotspot(box, partial(self._press, "party"))
        # What is in view is newer than any notice.
        seen = {each.name: each for each in game.view.entities.values() if each.kind == Kind.MECH}
        for index, each in enumerate(companions):
            y, mech = top + 6 + 13 * index, seen.get(each.name)
            canvas.text(canvas.shorten(each.name, 58), 11, y, p.PARTY if each.online or mech else p.STEEL)
            if not (place := (mech.x, mech.y) if mech else each.place if each.online else None):
                canvas.text("online" if each.online else "offline", 154, y, p.STEEL, "right")
                continue
            health_bar(canvas, Box(72, y, 40, 7), mech or each)
            arrow = "→↓←↑"[round(bearing(game, place) / (math.pi / 2)) % 4]
            canvas.text(f"{game.steps_to(place):,} {arrow}", 155, y, p.SILVER, "right")

    def _draw_minimap(self, canvas: Canvas) -> None:
        game = self._game
        box = Box(canvas.width - 89, 5, 84, 98)
        backdrop(canvas, box)
        canvas.hotspot(box, partial(self._press, "map"))
        self._minimap.draw(canvas, Box(box.x + 2, box.y + 2, 80, 72))
        x, y = game.prediction.place
        canvas.text(f"{x}, {y}", box.x + 5, box.y + 77, p.STEEL)
        canvas.text(f"N{'↑←↓→'[game.scene.camera.up]}", box.right - 4, box.y + 77, p.SILVER, "right")
        if tile := game.view.tile(x, y):
            label, colour = sentence(game.view.content("tiles", tile.key)["name"]), p.SILVER
            if tile.safe or tile.wild:
                label, colour = ("Village: safe", p.MINT) if tile.safe else ("Players fight", p.RED)
            canvas.text(canvas.shorten(label, 76), box.x + 5, box.y + 87, colour)

    def _draw_slots(self, canvas: Canvas) -> None:
        game, me = self._game, self._game.view.me
        things = {thing.slot: thing for thing in game.view.slots}
        left, top = (canvas.width - me.slots * (_SLOT + 4) + 4) // 2, canvas.height - _SLOT - 6
        ready, foe = me.deployments - me.deployed, next(iter(game.scene.foes), None)
        odds = {slot: matchup(game.view, each, foe) for slot, each in things.items() if foe and each.base}
        if warning := barrage_warning(game.view):
            banner(canvas, warning, top - 23, p.ORANGE)
        elif foe and odds and not game.panels:
            # Alone, all are weak against a boss, and yet one of them is its counter.
            first = max(odds, key=lambda slot: (odds[slot].odds, odds[slot].deals - odds[slot].takes))
            best = f": slot {first} is best" if len(odds) > 1 else ""
            name = game.view.content("bases", foe.base)["name"]
            tag(canvas, f"Against the nearest {name}{best}", canvas.width // 2, top - 13, p.SILVER)
        for number in range(1, me.slots + 1):
            box = Box(left + (number - 1) * (_SLOT + 4), top, _SLOT, _SLOT)
            thing = things.get(number)
            verdict = odds[number].verdict if number in odds else ""
            backdrop(canvas, box, _VERDICT_COLOURS.get(verdict, p.SILVER) if thing and ready > 0 else p.IRON)
            canvas.hotspot(box, partial(choose_slot, game, number))
            if thing:
                icon(canvas, game.view, thing, box.x + 17, box.y + 17, 28)
                if thing.base:
                    health_bar(canvas, Box(box.x + 2, box.bottom - 6, _SLOT - 4, 4), thing)
                elif (count := game.view.count(thing)) > 1:
                    label = f"x{count}"
                    canvas.sprite(
                        (icons.tally, label, p.WHITE, p.IRON), box.right - 3 * len(label) - 2, box.bottom - 7
                    )
            if verdict:
                canvas.sprite((icons.sign, verdict, _VERDICT_COLOURS[verdict]), box.right - 7, box.y + 6)
            canvas.text(str(number), box.x + 3, box.y + 3, p.GOLD if thing else p.IRON)
        box = Box(left + me.slots * (_SLOT + 4), top + 5, 64, 29)
        backdrop(canvas, box, opacity=0.85)
        for y, name, value in (
            (5, "Deploy", f"{ready}/{me.deployments}"),
            (17, "Army", f"{len(game.view.army)}/{me.army_cap}"),
        ):
            canvas.text(name, box.x + 5, box.y + y, p.STEEL)
            canvas.text(value, box.right - 4, box.y + y, p.WHITE, "right")

    def _draw_clock(self, canvas: Canvas, top: float) -> float:
        """Returns where a hint would go."""
        game, middle = self._game, canvas.width // 2
        if game.view.me.rival:
            banner(canvas, "In a fight with a player", top, p.RED)
        elif not game.prediction.unconfirmed and game.now - game.turn_ended_at > _PAUSED_AFTER_S:
            backdrop(canvas, Box(middle - 40, top, 80, 15), opacity=0.8)
            canvas.picture(
                "pause", lambda: icons.stamp(icons.SYMBOLS["pause"], p.FROST), middle - 31, top + 8
            )
            canvas.text("Time paused", middle - 24, top + 4, p.FROST)
        return top + 24

    def _draw_log(self, canvas: Canvas) -> None:
        game = self._game
        fresh = [line for line in list(game.log)[-6:] if game.log_clock_s - line.at < _LOG_LINE_S]
        lines = [(part, line) for line in fresh for part in canvas.wrap(line.text, 220)][-7:]
        for index, (part, line) in enumerate(reversed(lines)):
            y, opacity = canvas.height - 66 - 11 * index, min(1, _LOG_LINE_S - (game.log_clock_s - line.at))
            canvas.fill(5, y - 2, canvas.measure(part) + 6, 11, p.INK, 0.7 * opacity)
            canvas.text(part, 8, y, line.colour, opacity=opacity)
