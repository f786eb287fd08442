"""What the mech carries, and the workshop: giving, merging, swapping turrets and loading carriers."""

from collections.abc import Callable, Iterator
from functools import partial

from clients.desktop.art import palette as p
from clients.desktop.game import Command, Game
from clients.desktop.scene.actors import is_mine
from clients.desktop.ui.menu import Menu, Popup, Prompt, Row, row_for, stacked
from clients.desktop.ui.tile_picker import DeployPicker
from clients.desktop.ui.widgets import sentence
from clients.python_bot import Entity, Kind, Thing
from clients.python_bot.actions import Actions
from clients.python_bot.navigation import steps

Unit = Entity | Thing


def ask_number(game: Game, title: str, done: Callable[[int], object], most: int) -> None:
    """Offers some amounts, since a gamepad cannot type."""

    def typed(text: str) -> None:
        digits = text.replace(",", "").replace(" ", "")
        if digits.isdecimal():
            done(int(digits))
        else:
            game.show_error("that is not a whole number")

    amounts = sorted({each for each in (10, 100, 1000, most // 2, most) if 0 < each <= most})
    rows = [Row(f"{each:,}", partial(done, each)) for each in amounts]
    game.open(
        Popup(
            game, title, [*rows, Row("Type a number...", lambda: game.open(Prompt(game, title, typed, 13)))]
        )
    )


class Inventory(Menu):
    title = "Inventory"

    def rows(self) -> list[Row]:
        game, view = self.game, self.game.view
        mech = row_for(
            game, view.me, lambda: game.open(Popup(game, "Your mech", _workshop(game, view.me))), "you"
        )
        return [mech, *self._listed([*view.slots, *view.inventory], 0)]

    def _listed(self, things: list[Thing], depth: int) -> Iterator[Row]:
        for thing, count in stacked(things):
            note = "inside" if depth else f"slot {thing.slot}" if thing.slot else ""
            row = row_for(self.game, thing, partial(self._open, thing, depth > 0), note)
            yield row._replace(label="→ " * depth + row.label + count)
            yield from self._listed(thing.cargo, depth + 1)

    def _open(self, thing: Thing, inside: bool) -> None:
        game = self.game
        unload = Row("Take it out", lambda: game.send(lambda a: a.load(thing, game.view.me)))
        game.open(
            Popup(game, sentence(game.view.label(thing)), [unload]) if inside else thing_menu(game, thing)
        )


def thing_menu(game: Game, thing: Thing) -> Popup:
    def deploy() -> None:
        game.panels.clear()
        game.open(DeployPicker(game, thing))

    view, rows = game.view, []
    carried = [each for each in (*view.slots, *view.inventory) if each.base and each is not thing]
    if thing.slot and thing.item and not view.content("items", thing.item)["harmful"]:
        takers: list[Unit] = [*(each for each in carried if each.slot), *_within_reach(game)]
        rows.append(Row("Use on your mech", lambda: game.send(lambda a: a.use(thing))))
        rows.append(_pick(game, "Give to", takers, lambda a, unit: a.give(thing, unit)))
    if thing.slot:
        rows.append(Row("Drop..." if thing.item else "Deploy...", deploy))
        rows.append(Row("Stow in the inventory", lambda: game.send(lambda a: a.stow(thing), "stowed")))
    else:
        wait = partial(game.show_error, "empty slots fill at random after a turn. Use or stow what is in one")
        rows.append(Row("Not in a slot yet", wait, colour=p.STEEL))
    if thing.base:
        rows += _workshop(game, thing)
    rows.append(_pick(game, "Load into", [*carried], lambda a, unit: a.load(thing, unit)))
    return Popup(game, sentence(view.label(thing)), rows, subject=thing)


def _within_reach(game: Game) -> list[Entity]:
    view = game.view
    allies = [each for each in view.entities.values() if each.kind == Kind.ALLY and is_mine(view, each)]
    return [each for each in allies if steps((each.x, each.y), game.prediction.place) <= view.me.reach]


def _workshop(game: Game, unit: Unit) -> list[Row]:
    view = game.view
    everyone: list[Unit] = [view.me, *view.slots, *view.inventory, *_within_reach(game)]
    others = [each for each in everyone if each.base and each.id != unit.id]
    own_class = view.content("bases", unit.base)["class"]
    alike: list[Unit] = [
        each
        for each in others
        if isinstance(each, Thing) and view.content("bases", each.base)["class"] == own_class
    ]

    def share(receiver: Unit) -> None:
        ask_number(
            game,
            "How many shots?",
            lambda n: game.send(lambda a: a.move_shots(unit, receiver, n)),
            unit.shots,
        )

    armed = [row_for(game, each, partial(share, each)) for each in others if each.turret]
    return [
        _pick(
            game,
            "Merge in",
            alike,
            lambda a, other: a.merge(unit, other),
            "You carry no other unit of its class.",
        ),
        _pick(game, "Swap turrets with", others, lambda a, other: a.swap_turrets(unit, other)),
        Row("Move shots to...", lambda: game.open(Popup(game, "Move shots to", armed))),
    ]


def _pick(
    game: Game,
    title: str,
    units: list[Unit],
    control: Callable[[Actions[Command], Unit], Command],
    empty: str = "You have no unit for that.",
) -> Row:
    def chosen(unit: Unit) -> None:
        game.send(lambda a: control(a, unit))

    rows = [row_for(game, each, partial(chosen, each), f"{each.hp}/{each.max_hp}") for each in units]
    return Row(f"{title}...", lambda: game.open(Popup(game, title, rows, empty)))
