"""Isles in a simulated world."""

from clients.python_bot.isles import IslesCore
from protocol import isles
from shard.games.isles import rules
from shard.games.isles.content import load_content
from shard.games.isles.game import Isles
from tests.support.simulated_rooms import RoomPlayer, SimulatedRooms

CONTENT = load_content()
RACE = CONTENT.playable[0]


class IslesPlayer(RoomPlayer):
    core_type = IslesCore

    def end_turn(self):
        self.do(isles.Ready(turn=self.view.match.turn))

    def offer(self, kind):
        return next(
            each.order for each in self.view.plan.offers if each.order.kind == kind and not each.obstacle
        )

    def give(self, kind):
        order = self.offer(kind)
        self.do(isles.Give(turn=self.view.match.turn, order=order))
        return order


class SimulatedIsles(SimulatedRooms):
    game = Isles(CONTENT)
    player_type = IslesPlayer

    def match(self, *names, start=True, **settings):
        """The first hosts it, and the others follow the link."""
        host, *others = players = [self.join(name) for name in names]
        settings = isles.Settings(**{"seats": max(2, len(names)), "size": "small", "turn_s": 60} | settings)
        host.do(isles.Host(title="A match", race=RACE, settings=settings))
        for player in others:
            player.do(isles.Open(match=host.view.match.id))
            player.do(isles.Sit(race=RACE))
        if start:
            host.do(isles.Start())
        return players

    def true_board(self, seat):
        return rules.view(CONTENT, self.stored().world, seat)
