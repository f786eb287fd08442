"""What the player can do with the slots, and with whatever stands on a tile."""

from functools import partial

from clients.desktop.art import palette as p
from clients.desktop.game import Destination, Game
from clients.desktop.ui.inventory import thing_menu
from clients.desktop.ui.menu import Menu, Popup, Row, ask, question_row, row_for
from clients.desktop.ui.slots import SlotMenu
from clients.desktop.ui.social import player_menu
from clients.desktop.ui.tile_picker import DeployPicker, TilePicker, nearest_enemy
from clients.desktop.ui.widgets import title_of
from clients.python_bot import Entity, Kind, Posting, Thing
from clients.python_bot.fights import close_enemies
from clients.python_bot.navigation import DIRECTIONS, OFFSETS, Place, place_of, step_towards


def choose_slot(game: Game, number: int) -> None:
    if thing := next((each for each in game.view.slots if each.slot == number), None):
        _select(game, thing)
    else:
        game.show_error("that slot is empty")


def _select(game: Game, thing: Thing) -> None:
    game.panels.clear()
    helpful = thing.item and not game.view.content("items", thing.item)["harmful"]
    game.open(thing_menu(game, thing) if helpful else DeployPicker(game, thing))


def command_menu(game: Game) -> Popup:
    rows = [row_for(game, each, partial(_select, game, each), str(each.slot)) for each in game.view.slots]
    rows.append(Row("Order, target or inspect", lambda: pick_unit(game), game.key("orders")))
    rows.append(Row("Wait a turn", lambda: game.take_turn(None), game.key("wait")))
    if destination := game.next_destination:
        rows.append(Row(f"Travel to {destination.name}", game.travel_on, game.key("travel")))
    if game.view.army:
        rows.append(recall_row(game))
    return SlotMenu(game, "Command", rows)


def recall(game: Game) -> None:
    game.send(game.actions.recall, lesson="recalled")


def recall_row(game: Game) -> Row:
    about = "Collects all your units nearby, if no enemy is close."
    return Row("Recall the army", partial(recall, game), game.key("recall"), about=about)


def _give_up_row(game: Game) -> Row:
    def give_up() -> None:
        game.panels.clear()
        game.send(game.actions.give_up)

    text = "You wake in the nearest village. It costs as much as a defeat: some credits, or some cargo."
    return Row(
        "Give up...", partial(ask, game, "Give up?", "Give up", give_up, text), colour=p.ORANGE, about=text
    )


def pick_unit(game: Game) -> None:
    fallback = nearest_enemy(game) or game.prediction.place
    start = min(map(place_of, game.allies()), key=game.steps_to, default=fallback)
    game.open(TilePicker(game, "Pick a unit to order, or an enemy to target", start, partial(act_on, game)))


def act_on(game: Game, place: Place) -> None:
    view, entity = game.view, game.entity_at(place)
    if entity is view.me:
        game.open(command_menu(game))
    elif entity and entity in game.allies():
        game.open(_orders(game, entity))
    elif entity and entity.kind == Kind.MECH:
        game.open(player_menu(game, entity.name))
    elif entity and (view.is_hostile(entity) or entity.kind == Kind.ALLY) and game.steps_to(place) > 1:
        game.send(game.actions.target, None if view.me.target == entity.id else entity)
    elif not close_enemies(view) and game.steps_to(place) > 1:
        game.travel_to(Destination(view.label(entity) if entity else "{}, {}".format(*place), place))
    elif not game.prediction.unconfirmed and (step := step_towards(view, place)):
        game.take_turn(DIRECTIONS.index(step))


def _orders(game: Game, unit: Entity) -> Popup:
    def attack(place: Place) -> None:
        if enemy := game.entity_at(place):
            game.send(game.actions.order_attack, unit, enemy)
        else:
            game.show_error("there is nobody there")

    def step(place: Place) -> None:
        if (offset := (place[0] - unit.x, place[1] - unit.y)) in OFFSETS:
            game.send(game.actions.order_step, unit, DIRECTIONS[OFFSETS.index(offset)])
        else:
            game.show_error("a step goes to a tile beside the unit")

    def go(place: Place) -> None:
        game.send(game.actions.order_go, unit, *place)

    here = unit.x, unit.y
    rows = [
        Row(
            "Attack...",
            lambda: game.open(TilePicker(game, "Attack whom?", nearest_enemy(game) or here, attack)),
        ),
        Row("Go to...", lambda: game.open(TilePicker(game, "Go where?", here, go))),
        Row("Step...", lambda: game.open(TilePicker(game, "Step where?", here, step))),
        Row("Hold for a move", partial(game.send, game.actions.order_hold, unit)),
        _disband_row(game, unit),
    ]
    return Popup(game, title_of(game.view, unit), rows)


def _disband_row(game: Game, unit: Entity | Posting) -> Row:
    disband = partial(game.send, game.actions.disband, unit)
    return question_row(game, "Disband...", "It will be gone for good", "Destroy it", disband)


class Army(Menu):
    title = "Army"

    def rows(self) -> list[Row]:
        game, rows = self.game, []
        for posting in game.view.army:
            unit = game.view.entities.get(posting.id) or posting
            away = game.steps_to((unit.x, unit.y))
            row = row_for(game, unit, partial(self._command, unit), f"{away} away")
            rows.append(row._replace(about=f"Out of sight, near {unit.x}, {unit.y}."))
        nobody = Row("None of your units is in the field", colour=p.STEEL, about="Deploy one from a slot.")
        return [*rows, recall_row(game) if rows else nobody, _give_up_row(game)]

    def _command(self, unit: Entity | Posting) -> None:
        game = self.game
        if isinstance(unit, Entity):
            game.panels.clear()
            game.open(_orders(game, unit))
        else:
            game.open(Popup(game, title_of(game.view, unit), [_disband_row(game, unit)]))
