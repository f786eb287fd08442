"""The menu whose tabs hold the larger panels."""

from functools import partial

from clients.desktop.art import palette as p
from clients.desktop.game import Game
from clients.desktop.render.canvas import Box, Canvas
from clients.desktop.ui.account import Account
from clients.desktop.ui.clan import Clan
from clients.desktop.ui.estate import Holdings
from clients.desktop.ui.inventory import Inventory
from clients.desktop.ui.menu import Menu
from clients.desktop.ui.options import Help, Options
from clients.desktop.ui.orders import Army
from clients.desktop.ui.panel import Panel
from clients.desktop.ui.party import Party
from clients.desktop.ui.quests import Quests
from clients.desktop.ui.rankings import Leaders, Season
from clients.desktop.ui.widgets import centred, window
from clients.desktop.ui.world_map import Map

_PAGES: tuple[type[Menu], ...] = (
    *(Inventory, Army, Quests, Map, Holdings, Party, Clan),
    *(Season, Leaders, Account, Options, Help),
)
TABS = tuple(page.title.lower() for page in _PAGES)


class MainMenu(Panel):
    dims = True

    def __init__(self, game: Game, tab: str) -> None:
        self._game = game
        self._pages = [page(game) for page in _PAGES]
        self._tab = TABS.index(tab)

    @property
    def page(self) -> Menu:
        return self._pages[self._tab]

    def press(self, control: str) -> None:
        if control in ("back", TABS[self._tab]):
            self._game.close(self)
        elif control in TABS:
            self._tab = TABS.index(control)
        elif control in ("left", "right"):
            self._tab = (self._tab + (1 if control == "right" else -1)) % len(TABS)
            self._game.play("tick", 0.3)
        else:
            self.page.press(control)

    def scroll(self, steps: int) -> None:
        self.page.scroll(steps)

    def zoom(self, steps: int) -> bool:
        return self.page.zoom(steps)

    def draw(self, canvas: Canvas) -> None:
        box = centred(canvas, 544, 290)
        inside = window(canvas, box, "", footer=self.page.keys_hint("turn the page"))
        x = box.x + 3
        for index, page in enumerate(self._pages):
            tab = Box(x, box.y + 3, canvas.measure(page.title) + 14, 16)
            if index == self._tab:
                canvas.fill(*tab, p.NIGHT)
                canvas.fill(tab.x, tab.y, tab.width, 1, p.GOLD)
            canvas.text(page.title, x + 7, box.y + 7, p.GOLD if index == self._tab else p.SILVER)
            canvas.hotspot(tab, partial(setattr, self, "_tab", index))
            x = tab.right
        canvas.text("x", box.right - 12, box.y + 5, p.SILVER)
        canvas.hotspot(Box(box.right - 19, box.y, 19, 18), lambda: self._game.close(self))
        self.page.draw_page(canvas, inside)
