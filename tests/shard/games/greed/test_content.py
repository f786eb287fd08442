import codecs
import shutil
from pathlib import Path

import pytest
from pydantic import ValidationError

from shard.games.greed.content import Content, ContentError, load_content
from shard.games.greed.content.loader import SHIPPED_FOLDER

CONTENT = load_content()


@pytest.fixture
def folder(tmp_path):
    for path in SHIPPED_FOLDER.glob("*.toml"):
        shutil.copy(path, tmp_path)
    return tmp_path


def refusal(folder):
    with pytest.raises(ContentError) as caught:
        load_content(folder)
    message = str(caught.value)
    assert len(message.splitlines()) == 1
    return message.removeprefix(f"{folder}/")


def edit(path: Path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))


@pytest.mark.parametrize(
    ("file", "old", "new", "key", "cause"),
    [
        ("rules", "turn_ms = 200", "turn_ms = 0", "rules.turn_ms", "or equal to 10 (found 0)"),
        ("rules", "turn_ms = 200", "turn_ms = 200.0", "rules.turn_ms", "integer (found 200.0)"),
        ("rules", "turn_ms = 200", 'turn_ms = "200"', "rules.turn_ms", "integer (found '200')"),
        ("rules", "turn_ms = 200", "", "rules.turn_ms", "missing"),
        ("rules", "turn_ms", "turn_sm", "rules.turn_sm", "unknown key"),
        ("rules", "turn_ms", '"turn\\nms"', "rules.turn ms", "unknown key"),
        ("rules", "[rules]", "[rule]", "rule", "holds only rules"),
        ("rules", '"carrier_mech"', '"ghost"', "rules.starter_base", "no 'ghost' in bases"),
        ("rules", "min_percent = 5", "min_percent = 11", "rules.death_loss_min_percent", "11 is above"),
        ("tiles", "[tiles.grass]", "[tiles.Grass]", "tiles.Grass", "lower-case"),
        ("tiles", '"grass"', '"gr\\tass"', "tiles.grass.name", "control characters"),
        ("bases", '["ground", "rough"]', '["solid"]', "bases.carrier_mech.crosses.0", "found 'solid'"),
        ("bases", "class = ", "base_class = ", "bases.carrier_mech.base_class", "unknown key"),
        ("turrets", "min_range = 1", "min_range = 2", "turrets.rivet_gun.min_range", "above max_range"),
        ("turrets", 'class = "flak"', 'class = "ray"', "turrets.flak_gun.class", "no row 'ray'"),
        ("turrets", "tank = -50", "", "matrix.machine_gun.tank", "missing"),
        ("turrets", "tank = -50", "tnak = -50", "matrix.machine_gun.tnak", "no base has this class"),
        ("turrets", "tank = -50", "tank = -91", "matrix.machine_gun.tank", "-90"),
        ("enemies", '"rivet_gun"', '"spoon"', "enemies.scrap_crawler.turret", "no 'spoon' in turrets"),
        ("land", '"scrub"', '"lava"', "land.regions.plains.patches.0.tile", "no 'lava' in tiles"),
        ("land", 'bridge = "bridge"', 'bridge = "shallows"', "land.tiles.bridge", "cannot cross"),
        ("land", '"village_green"', '"grass"', "land.tiles.village_ground", "must be a safe tile"),
        ("land", '"void"', '"grass"', "land.tiles.world_edge", "must be a solid tile"),
    ],
)
def test_an_error_names_file_key_and_cause(folder, file, old, new, key, cause):
    edit(folder / f"{file}.toml", old, new)
    message = refusal(folder)
    assert message.startswith(f"{file}.toml: {key}: ")
    assert cause in message


def test_a_starter_that_cannot_climb_is_refused(folder):
    edit(folder / "bases.toml", "climb = 1", "climb = 0")
    assert refusal(folder).startswith("rules.toml: rules.starter_base: needs a climb")


@pytest.mark.parametrize(
    ("raw", "cause"),
    [
        ("[rules]".encode("utf-16"), "UTF-16"),
        ("[rules]".encode("utf-16-be"), "UTF-16"),
        ("[rules]\n# café".encode("cp1252"), "line 2 is not UTF-8"),
        (b"[rules]\nturn_ms 200", "not valid TOML: Expected '=' after a key in a key/value pair (at line 2"),
        (b"", "rules: missing"),
        (b"rules = 3", "rules: should be a table"),
    ],
)
def test_an_unreadable_file_says_why(folder, raw, cause):
    (folder / "rules.toml").write_bytes(raw)
    message = refusal(folder)
    assert message.startswith("rules.toml: ")
    assert cause in message


def test_a_missing_file_is_named(folder):
    (folder / "bases.toml").unlink()
    assert refusal(folder) == "bases.toml: cannot be read: No such file or directory"


def test_files_saved_on_windows_read_the_same(folder):
    for path in folder.iterdir():
        path.write_bytes(codecs.BOM_UTF8 + path.read_bytes().replace(b"\n", b"\r\n"))
    assert load_content(folder) == CONTENT


def test_a_table_keeps_file_order_and_holds_255_rows(folder):
    keys = ["repair_pad", *(f"pad_{number}" for number in range(255, 0, -1))]
    rows = [f'[triggers.{key}]\nname = "pad"\neffect = "repair"\n' for key in keys]
    (folder / "triggers.toml").write_text("".join(rows[:255]))
    assert list(load_content(folder).triggers) == keys[:255]
    (folder / "triggers.toml").write_text("".join(rows))
    assert refusal(folder).startswith("triggers.toml: triggers: should have at most 255")


def test_every_number_is_bounded():
    def numbers(node):
        if isinstance(node, dict):
            if node.get("type") in ("integer", "number"):
                yield node
            for child in node.values():
                yield from numbers(child)

    found = list(numbers(Content.model_json_schema()))
    assert len(found) > 30
    assert all(node["type"] == "integer" and {"minimum", "maximum"} <= node.keys() for node in found)


def test_content_is_frozen_and_survives_json():
    with pytest.raises(ValidationError):
        CONTENT.rules.turn_ms = 100
    assert Content.model_validate_json(CONTENT.model_dump_json()) == CONTENT


def test_g19_no_turret_is_best_against_everything():
    assert CONTENT.matrix["machine_gun"]["tank"] == -50
    assert CONTENT.matrix["machine_gun"]["small_plane"] == 40
    winners = {
        max(
            CONTENT.turrets.values(),
            key=lambda turret: turret.strength * (100 + CONTENT.matrix[turret.turret_class][base.base_class]),
        ).turret_class
        for base in CONTENT.bases.values()
    }
    assert len(winners) >= 4
    assert all(min(row.values()) < 0 < max(row.values()) for row in CONTENT.matrix.values())


def test_g27_the_catalogue_is_varied():
    assert len(CONTENT.bases) >= 12
    assert len(CONTENT.turrets) >= 10
    paces = {(base.speed, base.moves_at_once) for base in CONTENT.bases.values()}
    assert paces >= {(50, 1), (100, 1), (135, 4), (200, 1)}
    assert any(turret.min_range > 1 for turret in CONTENT.turrets.values())


def duels_won_by_a_fresh_mech(enemy, distance):
    """On level ground, with no repairs between them, and the enemy always striking first."""
    rules = CONTENT.rules
    levels = distance // CONTENT.land.danger.tiles_per_level
    mech, gun = CONTENT.bases[rules.starter_base], CONTENT.turrets[rules.starter_turret]
    base, turret = CONTENT.bases[enemy.base], CONTENT.turrets[enemy.turret]
    max_hp = base.max_hp * (100 + levels * rules.hp_percent_per_level) // 100
    strength = turret.strength * (100 + levels * rules.strength_percent_per_level) // 100
    incoming = strength * (100 + CONTENT.matrix[turret.turret_class][mech.base_class])
    outgoing = gun.strength * (100 + CONTENT.matrix[gun.turret_class][base.base_class])
    wins, mech_hp, enemy_hp = 0, mech.max_hp, max_hp
    while (mech_hp := mech_hp - max(1, incoming * enemy_hp // (100 * max_hp))) > 0:
        enemy_hp -= max(1, outgoing * mech_hp // (100 * mech.max_hp))
        if enemy_hp <= 0:
            wins, enemy_hp = wins + 1, max_hp
    return wins


@pytest.mark.parametrize(("distance", "wins"), [(45, range(5, 30)), (1500, range(1))])
def test_g34_a_fresh_mech_beats_near_enemies_and_loses_to_far_ones(distance, wins):
    results = {
        key: duels_won_by_a_fresh_mech(enemy, distance)
        for key, enemy in CONTENT.enemies.items()
        if enemy.min_distance <= distance <= enemy.max_distance
    }
    assert results
    assert all(count in wins for count in results.values()), results
