"""The user who plays Isles of Drought."""

import time

from clients.python_bot.isles import IslesCore
from clients.python_bot.session import Turn
from loadtest.users.roles import CHOICE, IDLE, Pause, Role
from protocol import isles

SETTINGS = isles.Settings(size="small", turn_limit=30)
ORDERS_IN_A_TURN = 3
WORTHWHILE_ORDERS = ("move", "recruit", "upgrade", "explore", "heal")


class IslesRole(Role[IslesCore]):
    CORE = IslesCore

    def before_logout(self) -> None:
        """Or a stand-in would play the match on after the run."""
        match = self.core.view.match
        if match and match.seat is not None and match.state != "over" and not match.seats[match.seat].is_out:
            self._ask("resign", isles.Resign())

    def _count_command(self, turn: Turn) -> None:
        if turn.outcome == isles.Outcome.DONE and isinstance(isles.decode_request(turn.text), isles.Start):
            self.counts["matches"] += 1

    def _ask(self, action: str, request: isles.Request) -> bool:
        # A turn's time can run out while a request is on its way.
        return (
            self.session.act(action, self.core.request(request), (isles.Outcome.LATE,)) == isles.Outcome.DONE
        )


class Islander(IslesRole):
    """Hosts one match after another against the computer, with a few orders in each turn."""

    KIND = "islander"
    _orders = 0

    def step(self) -> Pause:
        view = self.core.view
        match = view.match
        if match is None or match.seat is None or match.state == "over" or match.seats[match.seat].is_out:
            assert view.catalog is not None
            race = self.rng.choice([each.key for each in view.catalog.races if each.sphere])
            self._ask("host match", isles.Host(title="Swarm", race=race, settings=SETTINGS))
            return CHOICE
        if match.state == "waiting":
            self._ask("start match", isles.Start())
            return CHOICE
        if self._orders < ORDERS_IN_A_TURN and (orders := self._possible_orders()):
            self._orders += 1
            self._ask("give order", isles.Give(turn=match.turn, order=self.rng.choice(orders)))
        else:
            self._orders = 0
            self._end_turn(match.turn)
        return IDLE

    def _possible_orders(self) -> list[isles.Order]:
        offers = self.core.view.plan.offers if self.core.view.plan else []
        return [
            offer.order
            for offer in offers
            if offer.order.kind in WORTHWHILE_ORDERS
            and not offer.obstacle
            and (offer.forecast is None or offer.forecast.win_percent >= 50)
        ]

    def _end_turn(self, turn: int) -> None:
        def has_ended() -> bool:
            match = self.core.view.match
            return match is None or match.turn > turn or match.state == "over"

        started = time.monotonic()
        if self._ask("ready", isles.Ready(turn=turn)):
            self.session.expect("resolve turn", has_ended, started)
            self.counts["match turns"] += 1
