"""The user who claims, garrisons and raids holdings."""

import random

from clients.python_bot import ClientCore, Outcome
from clients.python_bot import Raider as RaiderPilot
from clients.python_bot.pilots.errands import Errand
from clients.python_bot.pilots.restraint import Restraint
from loadtest.users.roles import GreedRole, Pause, name_prefix
from loadtest.users.session import TimedSession
from protocol.greed import Verb
from protocol.greed.notices import MapHolding, WorldMap

# The pace of a held key, or it would take half an hour to be ready for its first site.
QUICK: Pause = 0.15, 0.45
# A pilot finds out what it may do by trying. These would mean that something is wrong.
FAULTS = (Outcome.QUEUE_FULL, Outcome.TOO_OFTEN, Outcome.FAILED)
ORDINARY = frozenset(Outcome).difference(FAULTS)


class SwarmOnly(Restraint):
    """It never raids a real player."""

    def allows(self, site: MapHolding, world_map: WorldMap) -> bool:
        return site.owner is None or site.owner.startswith(name_prefix(Raider.KIND))


class Raider(GreedRole):
    """Plays as the SDK's pilot does, which thinks for longer than the other kinds."""

    KIND = "raider"

    def __init__(self, session: TimedSession[ClientCore], rng: random.Random) -> None:
        super().__init__(session, rng)
        self._pilot = RaiderPilot(rng, restraint=SwarmOnly())
        self._places = set(self.view.estate.places)
        self._raid: Errand | None = None

    def step(self) -> Pause:
        command = self._pilot.decide(self.view)
        action = command.verb.name.lower().replace("_", " ")
        outcome = self.session.act(action, command.send(self.core), ORDINARY)
        self._pilot.learn(outcome)
        errand, places = self._pilot.errand, set(self.view.estate.places)
        if errand and errand is not self._raid and errand.is_judged and errand.site and errand.site.owner:
            self._raid = errand
            self.counts["raids"] += 1
        if command.is_turn and outcome == Outcome.TRIGGERED:
            self.counts["claims"] += len(places - self._places)
        self.counts["units stationed"] += command.verb == Verb.STATION and outcome == Outcome.DONE
        self._places = places
        return QUICK
