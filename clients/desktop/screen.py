"""The game on the screen: each frame's drawing, and where each control and click goes."""

import math

from clients.desktop.art import palette as p
from clients.desktop.bindings import DIRECTIONS
from clients.desktop.event_log import EventLog
from clients.desktop.game import Game
from clients.desktop.render.canvas import Box, Canvas
from clients.desktop.render.renderer import Renderer
from clients.desktop.scene.actors import UNITS
from clients.desktop.travel import Travel
from clients.desktop.ui import options, orders, overlay, slots
from clients.desktop.ui.estate import ReportsPanel
from clients.desktop.ui.garrison import Garrison
from clients.desktop.ui.holding import HoldingPanel
from clients.desktop.ui.hud import Hud
from clients.desktop.ui.main_menu import TABS, MainMenu
from clients.desktop.ui.panel import Panel
from clients.desktop.ui.party import InvitationPanel
from clients.desktop.ui.social import Chat, TradePanel
from clients.desktop.ui.town import DialoguePanel, ShopPanel
from clients.desktop.ui.widgets import banner
from clients.python_bot import GameEvent, notices
from clients.python_bot.fights import close_enemies
from clients.python_bot.navigation import Place

_TOAST_S = 2.5
# The message of the day stays for long enough to be read slowly, or less if the player plays on.
_MOTD_S, _MOTD_CHARACTERS_PER_S = 4, 12
_CLOCK_FROM_S = 600
# Whoever is destroyed is still pressing keys, which must not walk the mech out of the village.
_STUNNED_S = 1
# So long without a turn, and news may interrupt even a fight.
_PAUSE_S = 5


class GameScreen(Panel):
    def __init__(self, game: Game, renderer: Renderer) -> None:
        self.game = game
        self.connection_problem: str | None = None
        """What is wrong with the connection, while something is."""
        self.closes_in_s: float | None = None
        self._motd, self._motd_left_s = "", 0.0
        self._renderer = renderer
        self._hud = Hud(game, self.press)
        self._event_log = EventLog(game)
        self._travel = Travel(game)
        self._shopped_in: float | None = None
        self._deaths, self._stunned_until = game.view.me.deaths, float("-inf")
        self._newest_report: notices.Report | None = None
        self._are_reports_due = False

    @property
    def top(self) -> Panel | None:
        return self.game.panels[-1] if self.game.panels else None

    @property
    def situation(self) -> object:
        """A held key is let go when this changes: it must not scroll a shop's list, nor outlast the mech."""
        return self.top, self.game.view.me.deaths

    def show_motd(self, text: str) -> None:
        self._motd, self._motd_left_s = text, _MOTD_S + len(text) / _MOTD_CHARACTERS_PER_S

    def on_event(self, event: GameEvent) -> None:
        self.game.scene.on_event(event)
        self._event_log.on_event(event)

    def on_notice(self, notice: notices.Notice) -> None:
        game = self.game
        game.on_notice(notice)
        self._event_log.on_notice(notice)
        for panel in game.panels:
            panel.on_notice(notice)
        match notice:
            case notices.Dialogue() if game.view.dialogue is notice:
                self._replace_panels(DialoguePanel(game))
            # A shop is sent again after each sale, perhaps when the player has already left it.
            case notices.Shop() if self._shopped_in != game.prediction.began_at:
                self._shopped_in = game.prediction.began_at
                self._replace_panels(ShopPanel(game))
            case notices.Trade(state="asking" | "open") if not any(
                isinstance(each, TradePanel) for each in game.panels
            ):
                self._replace_panels(TradePanel(game))
            case notices.Holding(is_bumped=True, management=notices.Management() as management):
                self._replace_panels(HoldingPanel(Garrison(game, notice, management)))
            case notices.InvitationCode():
                game.open(InvitationPanel(game, notice))
            case notices.Estate(reports=[newest, *_], unread=unread) if (
                unread and newest != self._newest_report
            ):
                self._newest_report = newest
                self._are_reports_due = not any(isinstance(each, ReportsPanel) for each in game.panels)

    def _is_calm(self) -> bool:
        """Whether a panel that the player did not ask for would be in nobody's way."""
        game = self.game
        is_fighting = game.now - game.prediction.began_at < _PAUSE_S and close_enemies(game.view)
        return not (game.panels or is_fighting)

    def _replace_panels(self, panel: Panel) -> None:
        self.game.panels[:] = [panel]
        self.game.cursor = self.game.destination = None

    def update(self, now: float, seconds: float, size: tuple[int, int]) -> None:
        game, camera = self.game, self.game.scene.camera
        game.now = now
        if not game.panels:
            game.log_clock_s += seconds
            self._motd_left_s -= seconds
        if self._deaths != game.view.me.deaths or not game.view.me.hp:
            self._deaths, self._stunned_until = game.view.me.deaths, now + _STUNNED_S
            game.destination = None
            game.panels[:] = [each for each in game.panels if each.is_typing()]
        for panel in list(game.panels):
            if not panel.is_open():
                game.close(panel)
        if self._are_reports_due and self._is_calm():
            self._are_reports_due = False
            if game.view.estate.unread:
                self._replace_panels(ReportsPanel(game))
        self._travel.update(is_connected=not self.connection_problem)
        self._event_log.update()
        camera.slanted = game.preferences.view == "slanted"
        camera.fit(*size, game.preferences.zoom)
        game.scene.framed = [place for panel in game.panels for place in panel.framed()]
        game.scene.update(now, seconds, game.prediction.place, game.prediction.heading)

    def draw(self, canvas: Canvas) -> None:
        game = self.game
        frame = game.scene.frame()
        overlay.mark_ground(game, frame)
        self._travel.mark(frame)
        for panel in game.panels:
            panel.mark(frame)
        self._renderer.draw(frame, game.scene.camera)
        overlay.draw_overlay(game, canvas)
        self._hud.draw(canvas)
        self._travel.draw(canvas)
        for panel in list(game.panels):
            if not panel.uses_land:
                # A click beside a panel closes it, and reaches nothing beneath.
                canvas.hotspot(Box(0, 0, canvas.width, canvas.height), lambda: self.press("back"))
            if panel.dims or not (panel.uses_land or panel is game.panels[0]):
                canvas.fill(0, 0, canvas.width + 1, canvas.height + 1, p.INK, 0.55)
            panel.draw(canvas)
        self._draw_operators_words(canvas)
        if game.toast.text and game.now - game.toast.at < _TOAST_S:
            has_prompt_below = game.panels or game.destination
            banner(
                canvas, game.toast.text, canvas.height - (92 if has_prompt_below else 72), game.toast.colour
            )
        if self.connection_problem:
            canvas.fill(0, 0, canvas.width, canvas.height, p.INK, 0.45)
            banner(canvas, self.connection_problem, canvas.height // 3, p.RED)

    def _draw_operators_words(self, canvas: Canvas) -> None:
        if self._motd_left_s > 0 and not self.game.panels:
            banner(canvas, self._motd, canvas.height // 2 - 36, p.GOLD, canvas.width - 120)
        if self.closes_in_s is not None and self.closes_in_s <= _CLOCK_FROM_S:
            minutes, seconds = divmod(math.ceil(self.closes_in_s), 60)
            banner(canvas, f"The world closes in {minutes}:{seconds:02}", canvas.height - 70, p.ORANGE)

    def is_typing(self) -> bool:
        return bool(self.top and self.top.is_typing())

    def type(self, text: str) -> None:
        if self.top:
            self.top.type(text)

    def capture(self, key: str) -> bool:
        return bool(self.top and self.top.capture(key))

    def press(self, control: str) -> None:
        game, camera = self.game, self.game.scene.camera
        if control == "view":
            options.switch_view(game)
        elif control in ("turn_left", "turn_right"):
            if game.preferences.view == "flat":
                game.show_error(f"only the slanted view turns: press {game.key('view')}")
            else:
                camera.quarter_turns += 1 if control == "turn_right" else -1
        elif control in ("zoom_in", "zoom_out"):
            steps = 1 if control == "zoom_in" else -1
            if not (self.top and self.top.zoom(steps)):
                options.zoom(game, steps)
        elif control == "mute":
            game.preferences.sound = not game.preferences.sound
            game.log_line(f"Sound is {'on' if game.preferences.sound else 'off'}.", p.SILVER)
        elif self.top and not self.top.gives_way_to(control):
            self.top.press(control)
        else:
            game.panels.clear()
            game.cursor = None
            self._press_in_world(control)

    def repeat(self, control: str) -> bool:
        """A key is being held. False if it is too soon to act on it again."""
        if not self.top and not self.game.prediction.wants_repeat(self.game.now):
            return False
        if not self.top and control in ("left", "right") and self._turns_with_mech:
            control = "up"  # Otherwise the mech would walk in a circle.
        self.press(control)
        return True

    @property
    def _turns_with_mech(self) -> bool:
        return self.game.preferences.turn_with_mech and self.game.scene.camera.slanted

    @property
    def _may_take_turns(self) -> bool:
        """Not while disconnected, since turns that were saved up unseen would be taken blind."""
        game = self.game
        return (
            not self.connection_problem
            and self._deaths == game.view.me.deaths
            and game.now >= self._stunned_until
        )

    def _press_in_world(self, control: str) -> None:
        game, camera = self.game, self.game.scene.camera
        self._motd_left_s = min(self._motd_left_s, _MOTD_S)
        if game.destination and control not in ("chat", *TABS):
            game.destination = None
            if control in ("back", "travel"):
                return
        if control in (*DIRECTIONS, "wait", "travel") and not self._may_take_turns:
            return
        if control in DIRECTIONS:
            direction = (DIRECTIONS.index(control) + camera.up) % 4
            game.take_turn(direction)
            if self._turns_with_mech and control in ("left", "right"):
                camera.quarter_turns = direction
        elif control == "wait":
            game.take_turn(None)
        elif control == "confirm":
            game.open(orders.command_menu(game))
        elif control == "orders":
            orders.pick_unit(game)
        elif control.startswith("slot_"):
            orders.choose_slot(game, int(control.removeprefix("slot_")))
        elif control == "stow":
            slots.stow_spare(game)
        elif control == "recall":
            orders.recall(game)
        elif control == "travel":
            game.travel_on()
        elif control == "chat":
            game.open(Chat(game))
        elif control == "back" or control in TABS:
            game.learned.add("menu")
            game.open(MainMenu(game, "inventory" if control == "back" else control))

    def point(self, pixel: tuple[float, float] | None) -> None:
        """The mouse is over this part of the world, or over none of it."""
        if pixel or not self.top:
            self.game.cursor = self._tile_under(*pixel) if pixel else None

    def click(self, pixel: tuple[float, float]) -> None:
        self.point(pixel)
        if self.top and self.game.cursor:
            self.top.click(self.game.cursor)
        elif self.game.cursor and self._may_take_turns:
            self.game.destination = None
            orders.act_on(self.game, self.game.cursor)

    def _tile_under(self, x: float, y: float) -> Place:
        """A unit's body counts as its tile, though it hides the one behind."""
        scene = self.game.scene
        raised = scene.camera.tile_at(x, y, scene.land.level, lift=0.5)
        standing = self.game.entity_at(raised)
        if standing and standing.kind in UNITS and not (self.top and standing is self.game.view.me):
            return raised
        return scene.camera.tile_at(x, y, scene.land.level)
