"""A real world in which a newcomer can take a factory."""

import contextlib
import re
import time
from itertools import product

from core_ext.engine.engine import ZONE_SIDE
from shard.games.greed.content import load_content
from shard.games.greed.content.loader import SHIPPED_FOLDER
from shard.games.greed.worldgen.generator import make_land
from tests.support.live_world import QUICK, LiveWorld

DAY_S = 72


def edit(folder, file, **values):
    """Copy a shipped file, with the first of each of these keys changed."""
    text = (SHIPPED_FOLDER / file).read_text()
    for key, value in values.items():
        text, count = re.subn(rf"(?m)^{key} = .*", f"{key} = {value}", text, count=1)
        assert count, key
    (folder / file).write_text(text)


@contextlib.contextmanager
def raid_world(tmp_path, **more):
    """Quick turns, a safe hour of three seconds, and newcomers who are as strong as veterans."""
    (content := tmp_path / "content").mkdir()
    settings = load_content().holdings

    def season_end_s(days):
        return settings.model_copy(update={"day_s": DAY_S, "season_days": days}).season_end_s(
            int(time.time())
        )

    season_days = max(range(350, 366), key=season_end_s)
    edit(content, "holdings.toml", day_s=DAY_S, season_days=season_days, wild_days=365, mends_per_day=1)
    edit(content, "rules.toml", turn_ms=20, starter_turret='"rivet_gun"')
    edit(content, "bases.toml", max_hp=10_000)
    edit(content, "turrets.toml", strength=1000, max_range=6)
    with LiveWorld(data=tmp_path / "world", terrain="wild", content=content, **more) as world:
        yield world.up()
        assert "Traceback" not in world.supervisor.output


def easiest_factory():
    land = make_land("wild", QUICK["seed"], 4096, load_content())
    places = product(range(5 * ZONE_SIDE, 11 * ZONE_SIDE, ZONE_SIDE), repeat=2)
    sites = (site for place in places for site in land.holding_sites(*place) if site.key == "factory")
    return min(sites, key=lambda site: site.level)


def grant(world, name, *units):
    for unit in units:
        assert world.call("admin", "grant", name, "--unit", unit).returncode == 0
