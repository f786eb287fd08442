"""Dialogue and shops."""

from functools import partial

from clients.desktop.art import palette as p
from clients.desktop.bindings import DIRECTIONS
from clients.desktop.game import Game
from clients.desktop.render.canvas import Box, Canvas
from clients.desktop.ui.menu import Menu, Row, row_for, stacked
from clients.desktop.ui.widgets import button, centred, icon, sentence, window


class DialoguePanel(Menu):
    row_height = 14

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self._dialogue = game.view.dialogue

    def is_open(self) -> bool:
        return self.game.view.dialogue is self._dialogue

    def gives_way_to(self, control: str) -> bool:
        """With nothing to choose, as on a sign, the player just walks on."""
        return control in (*DIRECTIONS, "wait", "travel") and len(self.rows()) == 1

    def rows(self) -> list[Row]:
        dialogue = self._dialogue
        choices = zip(dialogue.choices, dialogue.quests, strict=False) if dialogue else ()
        rows = []
        for index, (text, quest) in enumerate(choices):
            row = Row(text, partial(self._answer, index))
            rows.append(row._replace(note="quest", colour=p.GOLD) if quest else row)
        return [*rows, Row("Leave", lambda: self.game.close(self), colour=p.SILVER)]

    def _answer(self, index: int) -> None:
        self.game.close(self)
        self.game.send(self.game.actions.answer, index)

    def draw(self, canvas: Canvas) -> None:
        if not (dialogue := self._dialogue):
            return
        width = 420
        text_height = max(44, 11 * len(canvas.wrap(dialogue.text, width - 66)) + 8)
        list_height = self.row_height * min(7, len(self.rows()))
        height = 28 + text_height + list_height
        box = Box((canvas.width - width) // 2, canvas.height - height - 6, width, height)
        inside = window(canvas, box, sentence(dialogue.name))
        canvas.fill(inside.x + 2, inside.y + 1, 40, 40, p.SLATE)
        if speaker := self.game.view.entities.get(dialogue.speaker):
            icon(canvas, self.game.view, speaker, inside.x + 22, inside.y + 21, 38)
        canvas.paragraph(dialogue.text, inside.x + 50, inside.y + 3, width - 66)
        self.draw_list(canvas, Box(inside.x + 44, inside.y + text_height, inside.width - 44, list_height))


class ShopPanel(Menu):
    dims = True

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self._show(selling=False)

    def _show(self, selling: bool) -> None:
        self._selling = self.inspects = selling
        self.empty = "You have nothing to sell." if selling else "Sold out. Come back later."
        self.index = 0

    def is_open(self) -> bool:
        return self.game.view.shop is not None

    def rows(self) -> list[Row]:
        game, view = self.game, self.game.view
        if not view.shop:
            return []
        if self._selling:
            prices = dict(view.shop.bids)
            things = [each for each in game.carried() if each.id in prices]
        else:
            prices = {ware.thing.id: ware.price for ware in view.shop.wares}
            things = [ware.thing for ware in view.shop.wares]
        rows, deal = [], game.actions.sell if self._selling else game.actions.buy
        for thing, count in stacked(things):
            price = prices[thing.id]
            note = f"{price:,} ¤{' each' * bool(count)}"
            stock = f" ({count.removeprefix(' x')} {'carried' if self._selling else 'left'})" * bool(count)
            row = row_for(game, thing, partial(game.send, deal, view.shop.id, thing), note)
            affordable = self._selling or price <= view.me.credits
            rows.append(row._replace(label=row.label + stock, colour=p.WHITE if affordable else p.STEEL))
        return rows

    def press(self, control: str) -> None:
        if control in ("left", "right"):
            self._show(not self._selling)
        else:
            super().press(control)

    def draw(self, canvas: Canvas) -> None:
        view = self.game.view
        if not view.shop:
            return
        purse, footer = f"You have {view.me.credits:,} ¤", self.keys_hint("buy or sell")
        inside = window(canvas, centred(canvas, 450, 246), sentence(view.shop.name), purse, footer)
        for selling, label in ((False, "Buy"), (True, "Sell")):
            tab = Box(inside.x + 1 + 54 * selling, inside.y, 50, 15)
            button(canvas, tab, label, partial(self._show, selling), selling == self._selling)
        if view.shop.full:
            canvas.text("This shop is full, and buys nothing.", inside.x + 114, inside.y + 4, p.ORANGE)
        self.draw_page(canvas, Box(inside.x, inside.y + 20, inside.width, inside.height - 20))
