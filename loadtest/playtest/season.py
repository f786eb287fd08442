"""A whole season of GREED, played by bots with the content's own numbers.

Some log in every few hours, and play at the usual pace. The clock skips the time between.
"""

import random
from collections.abc import Iterator
from functools import partial
from itertools import zip_longest

from clients.python_bot.navigation import Place
from clients.python_bot.pilots.commands import Command, do
from clients.python_bot.pilots.errands import Errand
from loadtest.bench.options import Progress, Results
from loadtest.errors import Violation
from loadtest.playtest import season_start
from loadtest.playtest.season_players import CLANS, Login, Player, make_players
from loadtest.playtest.season_results import summarise
from loadtest.playtest.season_world import SeasonWorld
from protocol.greed import NAME
from shard.games.greed.content.schema.holdings import Holdings
from store.world.seasons import Standings, read_season

ROUNDS_PER_DAY = 3
# After so many turns a bot finishes its errand and logs out. After twice as many it leaves a journey.
LOGIN_TURNS = 150
LOGIN_LIMIT_MS = 900_000
SETTLE_MS = 2000


class SeasonPlaytest:
    def __init__(self, world: SeasonWorld, settings: Holdings, players: int) -> None:
        self._world, self._settings = world, settings
        self._rng = random.Random(world.plan.seed)
        self.players = make_players(players, self._rng)
        self._province = season_start.choose_province(world.land, world.content, world.plan.size, players)

    def run(self, progress: Progress) -> Results:
        world, settings = self._world, self._settings
        standings, failures = None, []
        try:
            progress("Preparing the players")
            self._prepare()
            starts_s = settings.season_end_s(world.now_s)
            for day in range(settings.season_days):
                progress(f"Playing day {day + 1} of {settings.season_days}")
                for number in range(ROUNDS_PER_DAY):
                    world.skip_to(starts_s + day * settings.day_s + number * settings.day_s // ROUNDS_PER_DAY)
                    self._play_round()
            standings = self._close(settings.season_end_s(starts_s))
        except Violation as error:
            failures.append(str(error))
        failures += world.problems()
        return {
            "seed": world.plan.seed,
            "players": len(self.players),
            "holdings": sum(len(world.land.holding_sites(each.x, each.y)) for each in self._province),
            **summarise(self.players, standings, settings.day_s),
            "sound": not failures,
            "failure": next(iter(failures), None),
            "digest": world.timeline.digest(),
        }

    def _prepare(self) -> None:
        world, rng = self._world, self._rng
        logins = world.log_in(self.players)
        for player in self.players:
            for gift in season_start.gifts(world.content, player.level, rng):
                world.post(player, gift)
        for number, clan in enumerate(CLANS):
            self._form_clan(clan, number, [each for each in logins if each.player.clan == clan])
        tours = [season_start.choose_villages(self._province, each.level, rng) for each in self.players]
        for villages in zip_longest(*tours):
            goals = {login: (at.x, at.y) for login, at in zip(logins, villages, strict=True) if at}
            world.teleport(goals)
            for login in goals:
                login.follow(_look_round(login.player, goals[login]), login.player.pilot.learn)
            world.wait_for(logins, "a look round a village", LOGIN_LIMIT_MS)
        self._log_out(logins)

    def _form_clan(self, name: str, number: int, members: list[Login]) -> None:
        def send(login: Login, command: Command) -> None:
            login.follow(iter([command]))
            self._world.timeline.run_for(SETTLE_MS)

        for leader in members[:1]:
            send(leader, do.found_clan(name, name.upper(), 0xFF8000 >> 8 * number))
            for member in members[1:]:
                send(leader, do.invite_to_clan(member.player.name))
                send(member, do.join_clan(leader.player.name))

    def _play_round(self) -> None:
        world = self._world
        chances = {each.name: each.habit.logins_per_day / ROUNDS_PER_DAY for each in self.players}
        logins = world.log_in([each for each in self.players if self._rng.random() < chances[each.name]])
        for login in logins:
            login.follow(_play(login.player), login.player.pilot.learn)
        while logins:
            world.wait("a bot's play", partial(_ready, logins), LOGIN_LIMIT_MS)
            self._log_out(done := _ready(logins))
            logins = [each for each in logins if each not in done]

    def _log_out(self, logins: list[Login]) -> None:
        for login in logins:
            login.player.purses.append(login.core.view.me.credits)
        self._world.log_out(logins)

    def _close(self, ends_s: int) -> Standings:
        """Everyone comes back for their reports and garrisons."""
        world = self._world
        world.skip_to(ends_s)
        world.wait(
            "the return of every holding to the wild", lambda: not world.reader.claims(), LOGIN_LIMIT_MS
        )
        logins = world.log_in(self.players)
        world.timeline.run_for(SETTLE_MS)
        self._log_out(logins)
        request = read_season(NAME, ends_s, world.now_s, rows=len(self.players), past_seasons=1)
        while (standings := world.connection.call(request)) is None:
            pass
        return standings


def _look_round(player: Player, village: Place) -> Iterator[Command]:
    pilot = player.pilot
    pilot.errand = errand = Errand("explore", village)
    while pilot.errand is errand:
        yield pilot.decide(player.view)


def _ready(logins: list[Login]) -> list[Login]:
    return [each for each in logins if each.is_ready]


def _play(player: Player) -> Iterator[Command]:
    pilot, first_turn = player.pilot, player.turns
    while True:
        yield pilot.decide(player.view)
        errand, turns = pilot.errand, player.turns - first_turn
        if pilot.is_idle or (errand is None and turns >= LOGIN_TURNS):
            return
        if errand and not errand.is_seen and turns >= 2 * LOGIN_TURNS:
            return
