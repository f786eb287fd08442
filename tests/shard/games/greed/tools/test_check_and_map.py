import os
import shutil

import numpy as np
import pytest
from PIL import Image

from protocol.common.cli import CommandError
from protocol.greed import NAME
from shard.errors import SetupError
from shard.games.greed.content.loader import SHIPPED_FOLDER
from shard.games.greed.tools.map import draw_map
from shard.games.greed.tools.picture import Picture
from shard.games.greed.worldgen.geometry import Box
from shard.games.greed.worldgen.world_plan import WorldPlan
from shard.grid.zone_ids import zone_at
from store.client.connections import BlockingConnection
from store.world import identity, ownership, presence
from tessera.cli.context import Context
from tests.support.greed.stitched_land import CONTENT
from tests.support.live_world import call_tessera, error_line, run_tessera


def own_content(folder, name, old, new):
    folder.mkdir()
    path = shutil.copy(SHIPPED_FOLDER / name, folder / name)
    path.write_text(path.read_text().replace(old, new))
    return folder


def test_check_says_which_files_it_took_from_the_folder(tmp_path):
    folder = own_content(tmp_path / "mine", "rules.toml", "turn_ms = 200", "turn_ms = 300")
    result = call_tessera("check", folder)
    assert result.returncode == 0
    assert result.stdout.startswith(f"From {folder}: rules.toml\nAs shipped: tiles.toml")
    assert result.stdout.endswith("The content is sound.\n")


@pytest.mark.parametrize("command", [["check"], ["up", "--content"], ["shard", "--content"]])
def test_bad_content_stops_a_command_before_it_makes_anything(tmp_path, command):
    folder = own_content(tmp_path / "mine", "enemies.toml", '"crawler"', '"crawlr"')
    line = error_line(run_tessera(*command, folder, data=tmp_path / "world", port=0))
    assert f"{folder}/enemies.toml: enemies.scrap_crawler.base: there is no 'crawlr' in bases" in line
    assert not (tmp_path / "world").exists()


def test_map_draws_an_area_of_a_seed_in_the_content_s_colours(tmp_path):
    folder = own_content(tmp_path / "mine", "tiles.toml", CONTENT.tiles["road"].colour, "#ff00ff")
    options = ["--seed", 1, "--world-size", 512, "--area", "10,20,300,200", "--scale", 3, "--content", folder]
    assert run_tessera("map", tmp_path / "map.png", *options).returncode == 0
    pixels = np.array(Image.open(tmp_path / "map.png"))
    assert pixels.shape == (600, 900, 3)
    assert 0.005 < ((pixels[..., 0] > 150) & (pixels[..., 1] == 0)).mean() < 0.05


def given(**flags):
    return Context(None, flags)


def test_an_area_is_a_cut_from_the_whole_map(tmp_path):
    context = given(seed=1, terrain="wild", world_size=512)
    draw_map(context, tmp_path / "large.png", "0,0,96,96", 1)
    draw_map(context, tmp_path / "small.png", "37,45,20,10", 1)
    large, small = (np.array(Image.open(tmp_path / f"{name}.png")) for name in ("large", "small"))
    # The first row and column have nothing behind them to be shaded by.
    assert (large[46:55, 38:57] == small[1:, 1:]).all(axis=2).mean() > 0.95


def test_map_takes_a_running_world_s_seed_and_owners_from_its_redis(redis_server, tmp_path):
    store = BlockingConnection(redis_server.url)
    store.call(identity.create(os.urandom))
    epoch = store.call(identity.open_world()).epoch
    store.call(identity.open_game(NAME, WorldPlan(seed=9, size=512).encode()))
    for shard, x in (("west", 0), ("east", 256)):
        fence = store.call(ownership.register(NAME, epoch, shard, "address", shard, restarted=False))
        store.call(presence.announce(presence.Process("shard", shard, 1, None), 60_000))
        store.call(ownership.claim(fence, zone_at(x, 0), 0))
    draw_map(given(redis=redis_server.url), tmp_path / "live.png", "192,192,128,128", 4)
    draw_map(given(seed=9, world_size=512), tmp_path / "bare.png", "192,192,128,128", 4)
    live, bare = (np.array(Image.open(tmp_path / f"{name}.png")) for name in ("live", "bare"))
    tinted = (live != bare).any(axis=2)
    assert (tinted[:256].mean().round(1), tinted[256:].mean().round(1)) == (1, 0)
    with pytest.raises(SetupError, match="this world was made with 9"):
        draw_map(given(redis=redis_server.url, seed=1), tmp_path / "live.png", None, None)


def test_each_owner_tints_its_zones_in_one_colour():
    picture = Picture(CONTENT, Box(0, 0, 511, 511), 0.5, np.zeros((2, 512, 512), np.uint8))
    picture.draw_owners({(0, 0): "one", (256, 256): "one", (256, 0): "two"})
    first, same, other, nobody = map(picture.image.getpixel, [(64, 64), (192, 192), (192, 64), (64, 192)])
    assert first == same
    assert len({first, other, nobody}) == 3


@pytest.mark.parametrize(
    ("name", "size", "area", "scale", "cause"),
    [
        ("map.jpg", 512, None, None, "must end in .png"),
        ("absent/map.png", 512, None, None, "there is no folder"),
        ("map.png", 512, "1,2,3", None, "four whole numbers"),
        ("map.png", 512, "500,0,20,20", None, "inside the world"),
        ("map.png", 512, None, 100, "1 to 8192"),
        ("map.png", 512, None, float("nan"), "1 to 8192"),
        ("map.png", 65536, None, None, "choose an --area"),
        ("map.png", 600, None, None, "multiple of 256"),
    ],
)
def test_an_impossible_map_says_why(tmp_path, name, size, area, scale, cause):
    with pytest.raises((CommandError, SetupError), match=cause):
        draw_map(given(seed=1, world_size=size), tmp_path / name, area, scale)


def test_check_finds_an_enemy_in_a_pit(tmp_path):
    folder = own_content(tmp_path / "mine", "sites.toml", 'rise = 2, enemy = "bandit', 'enemy = "bandit')
    line = error_line(call_tessera("check", folder))
    assert (
        f"{folder}/sites.toml: sites.battery_hill.map: row 4, column 7: the starter mech cannot get" in line
    )
