"""The worst cases of recalling an army, giving up, and insisting on an item."""

from loadtest.bench.worst.cost_meter import WorstCase
from loadtest.bench.worst.greed import Costs
from loadtest.bench.worst.greed_scenario import ADA, PLAIN, Scenario, items, units
from protocol.greed import Verb
from protocol.greed.limits import MAX_CARRIED


def _field_army(scenario: Scenario) -> None:
    """A full one, in two rows behind the mech."""
    ada, spawn = scenario.ada, scenario.game.core.spawn_unit
    for number in range(len(scenario.content.rules.army_levels)):
        spawn(ada.x - 1 - number // 2, ada.y + number % 2, "heavy_tank", "rivet_gun", 1, 0, ADA)


def _recall(scenario: Scenario) -> Costs:
    while True:
        scenario.fill(units(MAX_CARRIED - len(scenario.content.rules.army_levels)))
        _field_army(scenario)
        yield scenario.do(Verb.RECALL)


def _give_up(scenario: Scenario) -> Costs:
    scenario.game.api.strip(scenario.ada.id, scenario.ada.id)
    while True:
        scenario.fill(items("ammunition", MAX_CARRIED // 2) + units(MAX_CARRIED // 2))
        yield scenario.do(Verb.GIVE_UP)


def _give_anyway(scenario: Scenario) -> Costs:
    _field_army(scenario)
    while True:
        scenario.fill(items("mega_force_screen", MAX_CARRIED))
        yield scenario.do(Verb.GIVE_ANYWAY, scenario.in_slot(), scenario.ada.id)


CASES = [
    WorstCase("recall", "a full army, into a full hold", lambda: _recall(Scenario(PLAIN))),
    WorstCase("give_up", "at the price of half of a full hold", lambda: _give_up(Scenario())),
    WorstCase("give_anyway", "a mega powerup to a full army", lambda: _give_anyway(Scenario(PLAIN))),
]
