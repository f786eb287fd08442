import shutil

import numpy as np
import pytest
from PIL import Image

from clients.python_bot import connect
from shard.games.greed.content.loader import SHIPPED_FOLDER
from shard.games.greed.land.grid import Box
from tessera.errors import CommandError
from tessera.map import draw_map
from tessera.picture import Picture
from tessera.settings import Settings
from tests.support.guests import new_name
from tests.support.stitched_land import CONTENT
from tests.support.world import error_line, run_tessera


def own_content(folder, name, old, new):
    folder.mkdir()
    path = shutil.copy(SHIPPED_FOLDER / name, folder / name)
    path.write_text(path.read_text().replace(old, new))
    return folder


def test_check_says_which_files_it_took_from_the_folder(tmp_path):
    folder = own_content(tmp_path / "mine", "rules.toml", "turn_ms = 200", "turn_ms = 300")
    result = run_tessera("check", folder)
    assert result.returncode == 0
    assert result.stdout.startswith(f"From {folder}: rules.toml\nAs shipped: tiles.toml")
    assert result.stdout.endswith("The content is sound.\n")


@pytest.mark.parametrize(
    "command", [["check"], ["up", "--content"], ["shard", "--content"], ["audit", "--content"]]
)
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


def test_an_area_is_a_cut_from_the_whole_map(tmp_path):
    settings = Settings(seed=1, terrain="wild", world_size=512)
    draw_map(settings, tmp_path / "large.png", "0,0,96,96", 1)
    draw_map(settings, tmp_path / "small.png", "37,45,20,10", 1)
    large, small = (np.array(Image.open(tmp_path / f"{name}.png")) for name in ("large", "small"))
    # The first row and column have nothing behind them to be shaded by.
    assert (large[46:55, 38:57] == small[1:, 1:]).all(axis=2).mean() > 0.95


async def test_map_tints_the_zones_that_a_running_world_has_open(world, tmp_path):
    async with connect(world.url, name=new_name()) as bot:
        left, top = bot.me.x // 256 * 256, bot.me.y // 256 * 256
        area = ["--area", f"{left},{top},256,256", "--scale", 1]
        assert world.run("map", tmp_path / "live.png", *area).returncode == 0
    assert run_tessera("map", tmp_path / "bare.png", *area, seed=1, terrain="open").returncode == 0
    live, bare = (Image.open(tmp_path / f"{name}.png").getpixel((128, 128)) for name in ("live", "bare"))
    assert live[0] > bare[0]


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
    with pytest.raises(CommandError, match=cause):
        draw_map(Settings(seed=1, world_size=size), tmp_path / name, area, scale)
