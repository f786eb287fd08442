"""The town content with holdings whose numbers are round, and a drawn world with a flag."""

from protocol.greed import Kind, Outcome
from protocol.greed.notices import Info
from shard.games.greed.content.schema.encounters import Trigger
from shard.games.greed.content.schema.holdings import Design, Holdings, Improvement, Yield
from shard.games.greed.worldgen.geometry import Box
from shard.games.greed.worldgen.land import HoldingSite
from tests.support.greed.items import ITEM_CONTENT
from tests.support.greed.town_content import TOWN
from tests.support.simulated_world import Prop

DAY_S, HOUR_S, RAID_S, MEND_S = 24_000, 1000, 20, 500
SITE_RADIUS = 4
SETTINGS = Holdings(
    day_s=DAY_S,
    season_days=7,
    wild_days=3,
    safe_hours=1,
    holding_levels=[1, 10],
    extra_levels=2,
    max_posted=4,
    max_reserve=2,
    budget=900,
    budget_per_level=100,
    raid_s=RAID_S,
    mends_per_day=DAY_S // MEND_S,
    returned_percent=50,
    credits_per_level=1,
    store_days=1,
    upkeep_per_level=100,
    upkeep_percent=10,
    points=90,
    points_per_level=10,
    tier_price_percent=200,
    yields={
        "mill": Yield(credits_per_level=2400, units_per_day=2, units=[Design(base="tank", turret="fist")])
    },
    improvements={
        "works": Improvement(name="Works", text="More.", tiers=2, price_per_level=100, yield_percent=50)
    },
)
TENT = ITEM_CONTENT.bases["target"].model_copy(update={"max_hp": 50})
CONTENT = TOWN.model_copy(
    update={
        **{name: getattr(TOWN, name) | getattr(ITEM_CONTENT, name) for name in ("turrets", "items")},
        "bases": TOWN.bases | ITEM_CONTENT.bases | {"tent": TENT},
        "matrix": ITEM_CONTENT.matrix,
        "triggers": TOWN.triggers | {"flag": Trigger(name="flag", effect="flag")},
        "quests": {},
        "holdings": SETTINGS,
    }
)


class Site:
    """A simulated world at a season's start. Its drawing has the flag f, and perhaps a second, g."""

    def __init__(self, town, drawing, content=CONTENT, **legend):
        self.world = world = town(drawing, content=content, f=Prop("flag"), g=Prop("flag"), **legend)
        places = [world.at(name) for name in "fg" if name in drawing]
        sites = [HoldingSite("mill", "Mill", x, y, 1, Box(x, y, x, y).grown(SITE_RADIUS)) for x, y in places]
        world.land.holding_sites = lambda x, y: sites
        self.flag, self.place = world.ids["f"], places[0]
        world.pass_time(content.holdings.season_end_s(self.now_s) - self.now_s)

    @property
    def now_s(self):
        return max(game.clock.unix_s for game in self.world.games.values())

    def at(self, east, south):
        return self.place[0] + east, self.place[1] + south

    def view(self, name="A"):
        return self.world.players[name].view

    def shown(self, name="A"):
        """As the server has it now."""
        assert self.world.do(name, "ask_holding", self.flag) == Outcome.DONE
        return self.view(name).holdings[self.flag]

    def infos(self, name):
        return [each.text for each in self.world.players[name].heard(Info)]

    def give(self, design, name="A", level=1):
        base, _, turret = design.partition("/")
        unit = {"kind": Kind.UNIT, "base": base, "turret": turret, "level": level}
        return self.world.game_of(name).api.grant(self.world.ids[name], [(0, unit)])[0]["id"]

    def station(self, design, offset=None, name="A", level=1, expect=Outcome.DONE):
        """A new unit, at an offset from the flag or in the reserve."""
        unit = self.give(design, name, level)
        arguments = (
            ("station", self.flag, unit, *self.at(*offset)) if offset else ("reserve", self.flag, unit)
        )
        assert self.world.do(name, *arguments) == expect
        return unit

    def log_out(self, *names):
        for name in names:
            self.world.players[name].quit()
        self.world.run(1000)

    def log_in(self, name):
        self.world.log_in_again(name)
        self.world.settle()
        return self.world.players[name]
