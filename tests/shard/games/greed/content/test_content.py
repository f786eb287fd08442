import codecs
import shutil
import tomllib
from collections import Counter
from pathlib import Path
from typing import get_args

import pytest
from pydantic import ValidationError

from protocol.greed.limits import MAX_NESTING
from shard.content_files import ContentError
from shard.games.greed.content import Content, load_content
from shard.games.greed.content.checks.consistency import finds
from shard.games.greed.content.loader import SHIPPED_FOLDER
from shard.games.greed.content.schema.story import QuestAction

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
        ("turrets", "tank = -50, ", "", "matrix.machine_gun.tank", "missing"),
        ("turrets", "tank = -50", "tnak = -50", "matrix.machine_gun.tnak", "no base has this class"),
        ("turrets", "tank = -50", "tank = -91", "matrix.machine_gun.tank", "-90"),
        ("enemies", '"rivet_gun"', '"spoon"', "enemies.scrap_crawler.turret", "no 'spoon' in turrets"),
        ("land", '"scrub"', '"lava"', "land.regions.plains.patches.0.tile", "no 'lava' in tiles"),
        ("land", 'bridge = "bridge"', 'bridge = "shallows"', "land.tiles.bridge", "cannot cross"),
        ("land", '"village_green"', '"grass"', "land.tiles.village_ground", "must be a safe tile"),
        ("land", '"ash_road"', '"road"', "land.wastes.swaps.road", "must be a wild tile"),
        ("land", 'water = "tar"', 'water = "ash"', "land.wastes.water", "the surface 'water'"),
        ("land", '{ trigger = "repair_pad" },', "", "land.villages.residents", "a trigger that repairs"),
        ("land", '"mechanic"', '"door"', "land.villages.residents.16.trigger", "belongs in a site"),
        ("tiles", '"#7fae5a"', '"green"', "tiles.grass.colour", "such as #80a040"),
        ("items", "repair = 50", "repiar = 50", "items.repair_kit.effects.repiar", "did you mean repair?"),
        ("items", "repair = 50", "repair = 101", "items.repair_kit.effects.repair", "from 1 to 100"),
        ("items", "repair = 50", "speed = 50", "items.repair_kit.effects.speed", "an item that lasts"),
        ("items", "speed = 100", "damage = 9", "items.afterburner.effects.damage", "acts once"),
        ("loot", '"ammunition"', '"amunition"', "loot.scraps.finds.0.item", "did you mean ammunition?"),
        ("loot", 'item = "ammunition"', "count = 2", "loot.scraps.finds.0", "either an item or a base"),
        ("shops", "{ item", '{ base = "buggy", item', "shops.supply.goods.0", "not both"),
        ("shops", "{ item", '{ turret = "drill", item', "shops.supply.goods.0.turret", "only a base"),
        ("enemies", '["raider_buggy"', '["raider_bus"', "enemies.raider_bus.carries", "in a circle"),
        ("triggers", 'shop = "supply"', "", "triggers.supply_shop.shop", "a shop needs one"),
        ("triggers", 'loot = "first_unit"', "", "triggers.drop_pod.loot", "needs loot or a key"),
        ("triggers", '"repair"', '"repair"\nloot = "scraps"', "triggers.repair_pad.loot", "only a chest"),
        ("triggers", '"brass key"', '"tin key"', "triggers.brass_gate.key", "gives 'tin key'"),
        ("dialogue", '"marshal_debt"', '"marshal"', "dialogue.marshal_debt", "no person or choice leads"),
        ("dialogue", '"marshal_debt"', '"nowhere"', "dialogue.marshal_receiver.choices.0.to", "no 'nowhere'"),
        ("quests", '["windfall"]', '["retail"]', "quests.field_test.after", "field_test, retail, field_test"),
        ("quests", 'giver = "grocer"', 'giver = "child"', "quests.retail.giver", "nothing is sure to place"),
        ("quests", 'giver = "grocer"', 'giver = "door"', "quests.retail.giver", "'door' is no person"),
        ("quests", '"yard_dog"', '"yard_dig"', "quests.yard_work.steps.0.subject", "in enemies; did you"),
        ("quests", '"drop_pod"', '"pod"', "quests.windfall.steps.0.subject", "no 'pod' in triggers"),
        ("quests", '"yard_dog"', '"warlord"', "quests.yard_work.steps.0.subject", "nothing is sure"),
        ("quests", 'subject = "drop_pod"', "", "quests.windfall.steps.0.subject", "missing"),
        ("quests", '"drop_pod"', '"drop_pod"\ncount = 2', "quests.windfall.steps.0.count", "should be 1"),
        ("quests", '"drop_pod"', '"drop_pod"\nsays = "Hi"', "quests.windfall.steps.0.says", "step to talk"),
        ("sites", "___C___", "___C__", "sites.crash_site.map", "row 4 has 6 characters"),
        ("sites", "___C___", "___C__!", "sites.crash_site.map", "'!', which is no mark"),
        ("sites", "#####G#####", "###########", "sites.strongroom.map", "cannot reach strongbox"),
        ("sites", "#___/_______#", "#___________#", "sites.pump_house.map", "can lock a player in"),
        ("sites", "######D######", "######_######", "sites.pump_house.map", "should join switches to doors"),
        ("sites", '"shallows", enemy', '"grass", enemy', "sites.pirate_fort.map", "cannot stand on its tile"),
        ("sites", '"switch", link = "door"', '"switch"', "marks./.link", "a switch needs one"),
        ("sites", '"_" = {}', '"__" = {}', "marks.__", "one ASCII letter"),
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
        ("[rules]".encode("utf-16"), "save it as UTF-8"),
        ("[rules]".encode("utf-16-be"), "a control code"),
        ("[rules]\n# café".encode("cp1252"), "not UTF-8 (at line 2)"),
        (b"[rules]\nturn_ms 200", "not valid TOML: Expected '=' after a key in a key/value pair (at line 2"),
        ("[rules]\nturn_ms =\xa0200".encode(), "the character there is a no-break space"),
        (b"", "rules: missing"),
        (b"rules = 3", "rules: should be a table"),
    ],
)
def test_an_unreadable_file_says_why(folder, raw, cause):
    (folder / "rules.toml").write_bytes(raw)
    message = refusal(folder)
    assert message.startswith("rules.toml: ")
    assert cause in message


def test_carriers_nest_only_as_deep_as_a_mech_can_carry_them(folder):
    keys = ["stray_drone", *(f"doll_{n}" for n in range(MAX_NESTING))]

    def chain(length):
        rows = (
            f'[enemies.doll_{n}]\nname = "doll"\nbase = "buggy"\ncredits_per_level = 0\n'
            f'carries = ["{keys[n]}"]\n'
            for n in range(length)
        )
        (folder / "enemies.toml").write_text((SHIPPED_FOLDER / "enemies.toml").read_text() + "".join(rows))

    chain(MAX_NESTING - 1)
    assert "doll_2" in load_content(folder).enemies
    chain(MAX_NESTING)
    assert refusal(folder) == "enemies.toml: enemies.doll_3.carries: carriers nest at most 3 deep"


@pytest.mark.parametrize("name", ["rules.toml", "Rules.TOML"])
def test_a_folder_replaces_only_the_files_that_it_has(tmp_path, name):
    shutil.copy(SHIPPED_FOLDER / "rules.toml", tmp_path / name)
    (tmp_path / "notes.txt").write_text("Slower.")
    edit(tmp_path / name, "turn_ms = 200", "turn_ms = 300")
    content = load_content(tmp_path)
    assert (content.rules.turn_ms, content.quests) == (300, CONTENT.quests)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("enemys.toml", "did you mean enemies.toml?"), ("shops.toml.txt", "did you mean shops.toml?")],
)
def test_a_misnamed_file_is_not_passed_over(tmp_path, name, cause):
    (tmp_path / name).touch()
    assert refusal(tmp_path) == f"{name}: no content file has this name; {cause}"


def test_a_folder_without_content_is_refused(tmp_path):
    assert "holds none of rules.toml" in refusal(tmp_path)
    assert "No such file or directory" in refusal(tmp_path / "absent")


def test_files_saved_on_windows_read_the_same(folder):
    for path in folder.iterdir():
        path.write_bytes(codecs.BOM_UTF8 + path.read_bytes().replace(b"\n", b"\r\n"))
    assert load_content(folder) == CONTENT


def test_a_table_keeps_file_order_and_holds_255_rows(folder):
    shipped = (folder / "triggers.toml").read_text()
    keys = [f"pad_{number}" for number in range(256 - len(CONTENT.triggers), 0, -1)]
    rows = [f'[triggers.{key}]\nname = "pad"\neffect = "repair"\n' for key in keys]
    (folder / "triggers.toml").write_text(shipped + "".join(rows[:-1]))
    own = list(tomllib.loads(shipped)["triggers"])
    of_other_files = [key for key in CONTENT.triggers if key not in own]
    assert list(load_content(folder).triggers) == [*own, *keys[:-1], *of_other_files]
    (folder / "triggers.toml").write_text(shipped + "".join(rows))
    assert refusal(folder).startswith("triggers.toml: triggers: should have at most 255")


def test_every_number_is_bounded():
    def numbers(node):
        if isinstance(node, dict):
            if node.get("type") in ("integer", "number"):
                yield node
            for child in node.values():
                yield from numbers(child)

    schema = Content.model_json_schema()
    del schema["$defs"]["Item"]["properties"]["effects"]  # Each effect has its own range.
    found = list(numbers(schema))
    assert len(found) > 30
    assert all(node["type"] == "integer" and {"minimum", "maximum"} <= node.keys() for node in found)


def test_content_is_frozen_and_survives_json():
    with pytest.raises(ValidationError):
        CONTENT.rules.turn_ms = 100
    assert Content.model_validate_json(CONTENT.model_dump_json()) == CONTENT


def test_no_turret_is_best_against_everything():
    assert CONTENT.matrix["machine_gun"]["tank"] == -50
    assert CONTENT.matrix["machine_gun"]["small_plane"] == 40
    winners = {
        max(
            (turret for turret in CONTENT.turrets.values() if not turret.explodes),
            key=lambda turret: turret.strength * (100 + CONTENT.matrix[turret.turret_class][base.base_class]),
        ).turret_class
        for base in CONTENT.bases.values()
    }
    assert len(winners) >= 4
    assert all(
        min(row.values()) < 0 < max(row.values()) for key, row in CONTENT.matrix.items() if key != "tool"
    )


def test_the_catalogue_is_varied():
    assert len(CONTENT.bases) >= 12
    assert len(CONTENT.turrets) >= 10
    paces = {(base.speed, base.moves_at_once) for base in CONTENT.bases.values()}
    assert paces >= {(50, 1), (100, 1), (135, 4), (200, 1)}
    assert any(turret.min_range > 1 for turret in CONTENT.turrets.values())


def test_every_special_kind_is_met_in_the_world():
    enemies = CONTENT.enemies.values()
    parts = [(CONTENT.bases[each.base], CONTENT.turrets.get(each.turret)) for each in enemies]
    armed = [(base, turret) for base, turret in parts if turret]
    assert any(base.fixed and not turret for base, turret in parts)
    assert any(base.fixed and turret.max_range > 1 for base, turret in armed)
    assert any(base.fixed and turret.explodes for base, turret in armed)
    assert any(turret.repairs for _, turret in armed)
    assert any(turret.min_range > 1 for _, turret in armed)
    assert any(CONTENT.enemies[key].carries for each in enemies for key in each.carries)
    assert max(CONTENT.matrix, key=lambda row: CONTENT.matrix[row]["structure"]) == "drill"


def test_thirty_different_powerups_can_all_be_had():
    items = CONTENT.items.values()
    assert len({frozenset(item.effects.items()) for item in items}) >= 30
    assert {item.lasts for item in items} == {"once", "short", "long", "permanent"}
    assert {find.item for _, find in finds(CONTENT)} >= set(CONTENT.items)
    for enemy in CONTENT.enemies.values():
        drops = CONTENT.loot[enemy.loot].finds if enemy.loot else []
        assert all(find.percent <= 5 for find in drops if find.item and CONTENT.items[find.item].radius)


def test_the_quests_branch_and_all_lead_up_to_a_final_carrier():
    quests = CONTENT.quests
    assert len(quests) >= 22
    followers = Counter(key for quest in quests.values() for key in quest.after)
    assert sum(count > 1 for count in followers.values()) >= 4
    assert all(quests[key].level <= quest.level for quest in quests.values() for key in quest.after)
    last = max(quests.values(), key=lambda quest: quest.level)
    assert CONTENT.enemies[last.steps[0].subject].carries
    early = {step.action for quest in quests.values() if quest.level <= 3 for step in quest.steps}
    assert early == set(get_args(QuestAction)) - {"claim", "station"}  # Holdings begin at level 5.


def test_quests_pay_most_of_the_way_to_each_next_level():
    for quest in CONTENT.quests.values():
        earned = sum(each.xp for each in CONTENT.quests.values() if each.level < quest.level)
        needed = CONTENT.rules.level_xp[quest.level - 1]
        assert 0.4 * needed <= earned <= needed


def test_units_are_rare_finds_at_first_and_plentiful_later():
    def units_per_kill(distance):
        kinds = [
            each for each in CONTENT.enemies.values() if each.min_distance <= distance <= each.max_distance
        ]
        chances = [
            kind.weight * find.count * find.percent / 100
            for kind in kinds
            if kind.loot
            for find in CONTENT.loot[kind.loot].finds
            if find.base
        ]
        return sum(chances) / sum(kind.weight for kind in kinds)

    assert units_per_kill(50) < 0.03 < units_per_kill(500) < 0.2 < units_per_kill(1200)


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
def test_a_fresh_mech_beats_near_enemies_and_loses_to_far_ones(distance, wins):
    results = {
        key: duels_won_by_a_fresh_mech(enemy, distance)
        for key, enemy in CONTENT.enemies.items()
        if enemy.weight
        and enemy.turret != "repair_arm"
        and enemy.min_distance <= distance <= enemy.max_distance
    }
    assert results
    assert all(count in wins for count in results.values()), results
