"""What the page must share with the desktop client: its art, its keys and the words of its hints."""

import json

import msgpack
import numpy as np
import pytest

from clients.desktop import bindings
from clients.desktop.art import ground, icons, models, props
from clients.desktop.art.shapes import SMALLEST_UNIT_SIDE, vertices
from clients.desktop.ui.hints import LESSONS
from clients.python_bot import View
from shard.games.greed.content import load_content
from shard.games.greed.content.catalog import encode_catalog

pytestmark = pytest.mark.slow

LOOK_UP = """async (catalog) => {
    const found = await import("/greed/art/models.js");
    const { badge } = await import("/greed/art/pictures.js");
    const { makeTileset } = await import("/greed/scene/tileset.js");
    const view = new (await import("/sdk/greed/index.js")).View();
    view.takeCatalog(catalog);
    const faces = (name) => [...found.modelNamed(name)];
    return JSON.stringify({
        bases: catalog.bases.map(({ key }) => faces(found.baseName(view, key))),
        turrets: catalog.turrets.map(({ key }) => faces(found.turretName(view, key))),
        triggers: catalog.triggers.map(({ key, effect }) => faces(found.triggerName(key, effect))),
        coats: catalog.triggers.map(({ key }) => found.coatOf(key)),
        badges: catalog.items.map(({ key }) =>
            [...badge(view, key).getContext("2d").getImageData(0, 0, 13, 13).data]),
        tiles: makeTileset(catalog.tiles, "plains").map(({ pixels, colours }) =>
            [...pixels].flatMap((index) => [...colours.subarray(3 * index, 3 * index + 3)])),
    });
}"""


@pytest.fixture(scope="module")
def view():
    """The shipped content, and rows of an operator's own, for which there is no art."""
    catalog = msgpack.unpackb(encode_catalog(load_content(), 256, 100))
    for table, changes in (
        ("bases", {"class": "tank"}),
        ("bases", {"class": "walrus"}),
        ("turrets", {"class": "trumpet"}),
        ("triggers", {"effect": "shop"}),
        ("items", {"effects": {"mirth": 1}}),
        ("tiles", {"colour": "#3060c0", "surface": "rough"}),
    ):
        catalog[table].append(catalog[table][0] | {"key": f"own_{len(catalog[table])}"} | changes)
    view = View()
    view._set_catalog(msgpack.packb(catalog))
    return view


@pytest.fixture(scope="module")
def drawn(page, view):
    return json.loads(page.evaluate(LOOK_UP, view.catalog))


@pytest.mark.parametrize("table", ["bases", "turrets", "triggers"])
def test_each_row_has_the_desktops_model(view, drawn, table):
    for row, faces in zip(view.catalog[table], drawn[table], strict=True):
        if table == "triggers":
            wanted = vertices(models.model_named(("trigger", row["key"], row["effect"])))
        else:
            name = (models.base_name if table == "bases" else models.turret_name)(view, row["key"])
            wanted = vertices(models.model_named(name), SMALLEST_UNIT_SIDE)
        wanted = wanted.reshape(-1, 4, 11)
        wanted = np.hstack([wanted[..., :3].reshape(-1, 12), wanted[:, 0, 6:]])
        assert np.reshape(faces, (-1, 20))[:, :17] == pytest.approx(wanted, abs=0.003), row["key"]


def test_coats_badges_and_ground_are_the_desktops(view, drawn):
    catalog = view.catalog
    assert drawn["coats"] == [list(props.coat_of(row["key"])) for row in catalog["triggers"]]
    assert drawn["badges"] == [icons.badge(row).ravel().tolist() for row in catalog["items"]]
    *shipped, own = drawn["tiles"]
    for row, pixels in zip(catalog["tiles"], shipped, strict=False):
        if row["key"] != "house":  # A village has its own, in both.
            assert abs(pixels - 255 * ground.swatch(ground.look_of(row)).clip(0, 1).ravel()).max() < 1, row[
                "key"
            ]
    assert np.median(np.reshape(own, (-1, 3)), axis=0) == pytest.approx((0x30, 0x60, 0xC0), abs=2)


def test_the_keys_and_the_lessons_are_the_desktops(page):
    keys, lessons = page.evaluate("""async () => [
        (await import("/greed/input/bindings.js")).DEFAULT_KEYS, (await import("/greed/ui/hints.js")).LESSONS,
    ]""")
    names = {"=": "EQUAL", "+": "PLUS", "-": "MINUS"}
    spelt = {
        control: [names.get(key, key.removeprefix("Arrow").upper()) for key in each]
        for control, each in keys.items()
    }
    assert spelt == {
        control: [key for key in each if key not in ("TAB", "NUM_ENTER")]
        for control, each in bindings.DEFAULT_KEYS.items()
    }
    assert set(lessons) == LESSONS
