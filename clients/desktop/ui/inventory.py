"""What the mech carries, and the workshop: giving, merging, swapping turrets and loading carriers."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from clients.desktop.art import palette as p
from clients.desktop.game import Command, Game
from clients.desktop.ui.menu import Menu, Popup, Prompt, Row, row_for, stacked
from clients.desktop.ui.slots import SlotMenu, give, stow
from clients.desktop.ui.tile_picker import DeployPicker
from clients.desktop.ui.widgets import hp_text, title_of
from clients.python_bot import Entity, Thing
from clients.python_bot.navigation import place_of

Unit = Entity | Thing


def ask_number(game: Game, title: str, action: Callable[[int], Command], most: int) -> None:
    """Sends the action with a number. Offers some amounts, since a gamepad cannot type."""

    def typed(text: str) -> None:
        digits = text.replace(",", "").replace(" ", "")
        if digits.isdecimal():
            game.send(action, int(digits))
        else:
            game.show_error("that is not a whole number")

    amounts = sorted({each for each in (10, 100, 1000, most // 2, most) if 0 < each <= most})
    rows = [Row(f"{each:,}", partial(game.send, action, each)) for each in amounts]
    rows.append(Row("Type a number...", lambda: game.open(Prompt(game, title, typed, 13))))
    game.open(Popup(game, title, rows))


class Inventory(Menu):
    title = "Inventory"

    def rows(self) -> list[Row]:
        game, me = self.game, self.game.view.me
        mech = row_for(game, me, lambda: game.open(Popup(game, "Your mech", _workshop(game, me))), "you")
        return [mech, *self._listed(game.carried(), 0)]

    def press(self, control: str) -> None:
        if control != "stow":
            super().press(control)
        elif isinstance(thing := self.rows()[self.index].subject, Thing):
            stow(self.game, thing)

    def _listed(self, things: list[Thing], depth: int) -> Iterator[Row]:
        for thing, count in stacked(things):
            note = "inside" if depth else f"slot {thing.slot}" if thing.slot else ""
            row = row_for(self.game, thing, partial(self._open, thing, depth > 0), note)
            yield row._replace(label="→ " * depth + row.label + count)
            yield from self._listed(thing.cargo, depth + 1)

    def _open(self, thing: Thing, inside: bool) -> None:
        game = self.game
        unload = Row("Take it out", partial(game.send, game.actions.load, thing, game.view.me))
        game.open(Popup(game, title_of(game.view, thing), [unload]) if inside else thing_menu(game, thing))


def thing_menu(game: Game, thing: Thing) -> Popup:
    def deploy() -> None:
        game.panels.clear()
        game.open(DeployPicker(game, thing))

    view, rows = game.view, []
    carried = [each for each in game.carried() if each.base and each is not thing]
    if thing.slot and thing.item and not view.content("items", thing.item)["harmful"]:
        takers: list[Unit] = [*(each for each in carried if each.slot), *_within_reach(game)]
        rows.append(Row("Use on your mech", partial(give, game, thing, view.me)))
        rows.append(_pick(game, "Give to", takers, partial(give, game, thing)))
    if thing.slot:
        rows.append(Row("Drop..." if thing.item else "Deploy...", deploy))
        rows.append(Row("Stow in the inventory", partial(stow, game, thing), game.key("stow")))
    else:
        wait = partial(game.show_error, "empty slots fill at random after a turn. Use or stow what is in one")
        rows.append(Row("Not in a slot yet", wait, colour=p.STEEL))
    if thing.base:
        rows += _workshop(game, thing)
    rows.append(_pick(game, "Load into", carried, partial(game.send, partial(game.actions.load, thing))))
    return SlotMenu(game, title_of(view, thing), rows, subject=thing)


def _within_reach(game: Game) -> list[Entity]:
    return [each for each in game.allies() if game.steps_to(place_of(each)) <= game.view.me.reach]


def _workshop(game: Game, unit: Unit) -> list[Row]:
    view = game.view
    everyone: list[Unit] = [view.me, *game.carried(), *_within_reach(game)]
    others = [each for each in everyone if each.base and each.id != unit.id]
    own_class = view.content("bases", unit.base)["class"]
    carried = [each for each in others if isinstance(each, Thing)]
    alike = [each for each in carried if view.content("bases", each.base)["class"] == own_class]

    def share(receiver: Unit) -> None:
        move_shots = partial(game.actions.move_shots, unit, receiver)
        ask_number(game, "How many shots?", move_shots, unit.shots)

    merge = partial(game.send, partial(game.actions.merge, unit))
    armed = [row_for(game, each, partial(share, each)) for each in others if each.turret]
    return [
        _pick(game, "Merge in", alike, merge, "You carry no other unit of its class."),
        _pick(
            game, "Swap turrets with", others, partial(game.send, partial(game.actions.swap_turrets, unit))
        ),
        Row("Move shots to...", partial(game.open, Popup(game, "Move shots to", armed))),
    ]


def _pick(
    game: Game,
    title: str,
    units: Sequence[Unit],
    action: Callable[[Unit], object],
    empty: str = "You have no unit for that.",
) -> Row:
    """A row that asks for one of the units, and acts on it."""
    rows = [row_for(game, each, partial(action, each), hp_text(each)) for each in units]
    return Row(f"{title}...", partial(game.open, Popup(game, title, rows, empty)))
