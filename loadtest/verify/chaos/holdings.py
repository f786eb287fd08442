"""Holdings that a fault run's new mechs can take, and whose seasons pass while it lasts."""

import re
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

from clients.python_bot.navigation import Place
from protocol.limits import VIEW_RADIUS
from shard.games.greed.content import Content
from shard.games.greed.worldgen.generator import make_land
from shard.games.greed.worldgen.geometry import Box
from shard.games.greed.worldgen.land import ChunkPlan
from shard.games.greed.worldgen.wild_land import WildLand
from shard.games.greed.worldgen.world_plan import WorldPlan

QUICK = {"day_s": 12, "season_days": 2, "safe_hours": 4, "raid_s": 1, "upkeep_percent": 0}
FILE_NAME = "holdings.toml"


def write_quick_content(folder: Path) -> Path:
    text = (files("shard.games.greed.content") / FILE_NAME).read_text()
    for key, value in QUICK.items():
        text = re.sub(rf"(?m)^{key} = \d+", f"{key} = {value}", text)
    folder.mkdir()
    (folder / FILE_NAME).write_text(text)
    return folder


def find_flag(plan: WorldPlan, content: Content) -> Place:
    """The nearest to a starting village."""
    land = make_land(plan.terrain, plan.seed, plan.size, content)
    flag = land.locate("flag", *land.start_for(1))
    assert flag, "every starting village has one near"
    return flag


def _is_near_site(land: WildLand, x: int, y: int) -> bool:
    around = Box(x, y, x, y).grown(VIEW_RADIUS // 2)
    return any(site.box.meets(around) for site in land.holding_sites(x, y))


def leave_sites_unguarded() -> None:
    """In this process. The weakest guard would destroy any number of new mechs."""
    generate = WildLand.chunk

    def without_guards(land: WildLand, chunk_x: int, chunk_y: int) -> ChunkPlan:
        plan = generate(land, chunk_x, chunk_y)
        return replace(
            plan, units=tuple(each for each in plan.units if not _is_near_site(land, each.x, each.y))
        )

    WildLand.chunk = without_guards  # type: ignore[method-assign, assignment]
