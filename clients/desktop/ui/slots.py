"""Deploying, applying and stowing what is in a slot."""

from functools import partial

from clients.desktop.game import Command, Game
from clients.desktop.ui.menu import Popup, Row, ask
from clients.python_bot import Entity, Outcome, Refused, Thing
from clients.python_bot.navigation import Place


def deploy(game: Game, thing: Thing, place: Place) -> None:
    command, taker = game.actions.deploy(thing, *place), game.entity_at(place)
    game.start(game.play_out(_or_ask(game, command, thing, taker) if taker else command, "deployed"))


def give(game: Game, item: Thing, taker: Entity | Thing) -> None:
    command = game.actions.use(item) if taker is game.view.me else game.actions.give(item, taker)
    game.start(game.play_out(_or_ask(game, command, item, taker)))


async def _or_ask(game: Game, command: Command, item: Thing, taker: Entity | Thing) -> Outcome | int:
    """The server refuses to cancel a powerup that lasts longer, until the player insists."""
    try:
        return await command
    except Refused as refusal:
        if refusal.outcome != Outcome.WOULD_REPLACE or not taker.powerup:
            raise
    old, new = (game.view.content("items", key)["name"] for key in (taker.powerup, item.item))
    text = f"A unit holds one powerup. The {new} would cancel the {old}, which lasts longer."
    ask(
        game,
        f"Replace the {old}?",
        "Replace it",
        partial(game.send, game.actions.give_anyway, item, taker),
        text,
    )
    return Outcome.WOULD_REPLACE


def stow(game: Game, thing: Thing) -> None:
    def tell(is_done: bool) -> None:
        if is_done:
            game.log_line(f"Stowed: {game.view.label(thing)}.")

    game.start(game.play_out(game.actions.stow(thing), "stowed", tell))


def stow_spare(game: Game) -> None:
    """With nothing chosen: an item before a unit, and of those the most hurt, and then the last."""
    if game.view.slots:
        stow(game, min(game.view.slots, key=lambda each: (bool(each.base), each.hp, -each.slot)))
    else:
        game.show_error("your slots are empty")


class SlotMenu(Popup):
    """A popup in which the stowing key stows the thing that it is about, or that of the chosen row."""

    def press(self, control: str) -> None:
        thing = self._subject or self._rows[self.index].subject
        if control == "stow" and isinstance(thing, Thing):
            self.choose(Row("", partial(stow, self.game, thing)))
        else:
            super().press(control)
