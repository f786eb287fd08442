"""The pages' modules by themselves in a browser, and how they depend on each other."""

import re
from pathlib import Path

import pytest

import clients.web
from protocol import isles
from shard.games.isles.content import catalog_of, load_content

WEB = Path(clients.web.__file__).parent.resolve()


def test_tiles_are_seen_to_sink_and_fall_and_then_settle(page):
    pictures = page.evaluate("""async () => {
        const { MapView } = await import("/isles/map/view.js");
        const lands = (...heights) => ({
            regions: [{
                id: 0, isle: 0, q: 0, r: 0, in_sight: true, land: "grass", node: "tomb", race: null,
                owner: null, level: 1, tiles: heights.map((height, r) => ({ q: 1 - r, r, height })),
            }],
            frontier: [], bridges: [], is_winter: false,
        });
        let next, now = performance.now();
        window.requestAnimationFrame = (draw) => { next = draw; return 1; };
        const film = (...boards) => {
            const view = new MapView();
            Object.assign(view.camera, { x: 150, y: 60, width: 300, height: 150 });
            boards.forEach((board) => view.show(board));
            const frames = [];
            for (let count = 0; count < 30; count++) {
                next(now += 100);
                if (count === 8 || count === 29) frames.push(view.canvas.toDataURL());
            }
            return frames;
        };
        return [film(lands(3, 1), lands(2)), film(lands(2))];
    }""")
    (sinking, settled), (unmoved, later) = pictures
    assert sinking != unmoved
    assert settled == later


def test_only_enemies_at_my_castles_or_bound_for_them_are_invaders(page):
    board = {
        "seat": 0,
        "regions": [{"id": 0, "owner": 0}, {"id": 1, "owner": None}],
        "armies": [
            {"id": "marching in", "owner": 1, "at": 1, "to": 0},
            {"id": "risen", "owner": None, "at": 0, "to": None},
            {"id": "leaving", "owner": 1, "at": 0, "to": 1},
            {"id": "next door", "owner": 1, "at": 1, "to": None},
            {"id": "mine", "owner": 0, "at": 1, "to": 0},
        ],
    }
    script = """async (board) => {
        (await import("/isles/state.js")).state.board = board;
        return (await import("/isles/match/lookups.js")).invaders(board).map((army) => army.id);
    }"""
    assert page.evaluate(script, board) == ["marching in", "risen"]


def imported_by(paths):
    """Types count too. A library in a `vendor` folder imports nothing."""
    return {
        (path.parent / target).resolve()
        for path in paths
        if path.suffix in (".js", ".ts") and path.parent.name != "vendor"
        for target in re.findall(r'(?:from |import ?\(?)"([^"]+)"', path.read_text("utf-8"))
    }


def layer_of(path):
    first, second, *_ = path.relative_to(WEB).parts
    return f"sdk/{second}" if first == "sdk" and second in ("greed", "isles") else first


@pytest.mark.parametrize(
    ("layer", "below"),
    [
        ("sdk", set()),
        ("sdk/greed", {"sdk"}),
        ("sdk/isles", {"sdk"}),
        ("common", {"sdk"}),
        ("greed", {"sdk", "sdk/greed", "common"}),
        ("isles", {"sdk", "sdk/isles", "common"}),
    ],
)
def test_imports_go_from_a_game_through_common_to_the_sdk(layer, below):
    imported = imported_by(path for path in (WEB / layer).rglob("*") if layer_of(path) == layer)
    assert {*map(layer_of, imported)} == {layer, *below}


def test_every_race_has_an_emblem_of_its_own():
    drawn = re.findall(r"^  (\w+):", (WEB / "isles/ui/emblems.js").read_text(), re.MULTILINE)
    assert {race.key for race in catalog_of(load_content()).races} <= set(drawn)


def test_the_default_settings_match_the_protocol(page):
    form = page.evaluate("""async () => {
        const { settings, basic, more } = (await import("/isles/pages/settings.js")).settingsForm();
        return [settings, [...basic, ...more].map((field) => field.control.name).sort()];
    }""")
    assert form == [isles.Settings().model_dump(), sorted(isles.Settings.model_fields)]
