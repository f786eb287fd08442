import json

import pytest

from protocol.common.cli import CommandError
from protocol.greed import NAME
from shard.admin import admin_log
from shard.games.greed.content.stored import content_of, read_content_version
from shard.games.greed.tools import content_history, reload
from store.world import content
from store.world.checks.keys import find_defects
from tests.shard.games.greed.tools.test_reload import RAILGUN, edit, shipped, stored  # noqa: F401
from tests.support.live_world import call_tessera, error_line

pytestmark = pytest.mark.slow

LATER_ROWS = {
    "bases.toml": """
[bases.mole]
name = "mole"
class = "burrower"
speed = 50
max_hp = 10
moves_at_once = 1
vision = 2
crosses = ["ground"]
climb = 1
price = 5
""",
    "enemies.toml": """
[enemies.mole]
name = "mole"
base = "mole"
credits_per_level = 1
loot = "molehill"
weight = 50
""",
    "loot.toml": "\n[loot.molehill]\ncredits_per_level = 3\n[loot.unused]\n",
    "triggers.toml": '\n[triggers.miner]\nname = "miner"\neffect = "person"\ndialogue = "dig"\n',
    "dialogue.toml": """
[dialogue.dig]
text = "Dig?"
choices = [{ text = "Yes", to = "deeper" }]
[dialogue.deeper]
text = "Deeper?"
choices = [{ text = "Back", to = "dig" }]
""",
}


@pytest.fixture
def admin(stored, shared_redis):  # noqa: F811
    return lambda *arguments: call_tessera("admin", *arguments, redis=shared_redis.url)


@pytest.fixture
def world(stored):  # noqa: F811
    return stored


def current(world):
    return world.call(content.read_content(NAME))


def everything(world):
    return {key: world.client.dump(key) for key in world.client.scan_iter()}


def test_a_dry_run_lists_what_the_reload_then_does_and_writes_nothing(world, admin, tmp_path):
    edit(tmp_path, "rules.toml", "^turn_ms = 200", "turn_ms = 150")
    edit(tmp_path, "turrets.toml", r"\Z", RAILGUN)
    edit(tmp_path, "enemies.toml", "^loot = .*", "")
    before = everything(world)
    lines = admin("reload", tmp_path, "--dry-run").stdout.splitlines()
    promised = json.loads(admin("reload", tmp_path, "--dry-run", "--json").stdout)
    assert everything(world) == before
    assert lines[0] == "changed rules.turn_ms: 200 -> 150"
    assert lines[1].startswith('added   turrets.railgun: {"name": "railgun", "class": "cannon"')
    assert lines[2].startswith("removed enemies.")
    assert promised["changes"][0] == {"kind": "changed", "key": "rules.turn_ms", "old": 200, "new": 150}
    assert json.loads(admin("reload", tmp_path, "--json").stdout) == promised
    assert current(world).digest == promised["content"]


def test_a_dry_run_fails_with_every_refusal(world, admin, tmp_path):
    edit(tmp_path, "rules.toml", r"^max_level = \d+", "max_level = 59")
    edit(tmp_path, "land.toml", r"^river_width = \d+", "river_width = 0")
    before = everything(world)
    ran = admin("reload", tmp_path, "--dry-run", "--json")
    assert everything(world) == before
    level, land = json.loads(ran.stdout)["refusals"]
    assert ran.returncode == 1
    assert "land.water.river_width: cannot change" in land
    assert level in error_line(admin("reload", tmp_path))
    edit(tmp_path, "rules.toml", "^turn_ms = 200", "turn_ms = ")
    assert "is not valid TOML" in reload.reload_content(world, tmp_path, dry_run=True).refusals[0]


def test_an_earlier_version_is_listed_exported_and_gone_back_to(world, admin, tmp_path):
    first = current(world)
    edit(tmp_path / "mine", "rules.toml", "^turn_ms = 200", "turn_ms = 150")
    second = reload.reload_content(world, tmp_path / "mine").content
    old, new = json.loads(admin("content", "list", "--json").stdout)["versions"]
    assert (old["content"], new["content"], new["changed"]) == (first.digest, second, ["rules.toml"])
    assert old["until_s"] == new["since_s"] > 0
    admin("content", "export", tmp_path / "old", first.digest[:6].upper())
    assert {path.name: path.read_bytes() for path in (tmp_path / "old").iterdir()} == first.files
    assert reload.reload_content(world, tmp_path / "old", dry_run=True).content == first.digest
    assert "is not empty" in error_line(admin("content", "export", tmp_path / "mine"))
    assert f"now has content {first.digest}" in admin("content", "rollback", first.digest).stdout
    assert admin_log.read(world, 1)[0]["verb"] == "rollback"
    assert reload.roll_back(world, first.digest).changed == []
    listed = [line.split()[0] for line in admin("content", "list").stdout.splitlines()]
    assert listed == [first.digest, second, first.digest]
    for typed, complaint in (("1", "at least 4 digits"), ("nothing", "keeps no content")):
        with pytest.raises(CommandError, match=complaint):
            reload.roll_back(world, typed)


def test_a_rollback_keeps_the_rows_that_players_may_have_and_what_those_need(world, tmp_path):
    first, mine = current(world), tmp_path / "mine"
    for name, rows in LATER_ROWS.items():
        edit(mine, name, r"\Z", rows)
    edit(mine, "turrets.toml", r"\Z", "rail = { mech = 0 }\n" + RAILGUN.replace("cannon", "rail"))
    edit(mine, "turrets.toml", r"^(cannon = )(.*)([\s\S]*^rail = ).*", r"\1\2\3\2")
    turrets = mine / "turrets.toml"
    turrets.write_text(turrets.read_text().replace("{ mech =", "{ burrower = 7, mech ="))
    edit(mine, "rules.toml", "^starter_turret = .*", 'starter_turret = "railgun"')
    reload.reload_content(world, mine)

    done = reload.roll_back(world, first.digest)
    kept = [warning.split()[0] for warning in done.warnings]
    assert kept == ["bases.mole", "turrets.railgun", "enemies.mole", "triggers.miner"]
    assert {(each.kind, each.key) for each in done.changes} == {
        ("changed", "rules.starter_turret"),
        ("changed", "enemies.mole.weight"),
        ("removed", "loot.unused"),
    }
    assert content_of(current(world)).rules == content_of(first).rules
    assert reload.roll_back(world, first.digest).changed == []
    content_history.export(current(world), tmp_path / "out")
    assert read_content_version(tmp_path / "out")[0] == current(world)


def test_a_rollback_is_refused_what_a_reload_is(world, tmp_path):
    first = current(world)
    edit(tmp_path, "rules.toml", r"^max_level = \d+", "max_level = 99")
    second = reload.reload_content(world, tmp_path).content
    with pytest.raises(CommandError, match=r"rules\.max_level: cannot fall below 99"):
        reload.roll_back(world, first.digest)
    assert current(world).digest == second
    assert "max_level" in admin_log.read(world, 1)[0]["details"]["refused"]


def test_the_audit_finds_a_damaged_version_and_a_repair_corrects_it(world, tmp_path):
    first = current(world)
    edit(tmp_path, "rules.toml", r"\Z", "# changed")
    reload.reload_content(world, tmp_path)
    (key,) = world.client.keys("*content-history")
    record = world.client.lindex(key, 0)
    world.client.lset(key, 0, bytes([record[0] ^ 4]) + record[1:])
    assert len(content_history.read_history(world)) == 1
    (defect,) = find_defects(world)
    world.call(defect.repair)
    # It is needed most when the current one is lost.
    world.client.hset(world.client.keys("*:content:*")[0], "rules.toml", "junk")
    assert content_history.find_version(world, first.digest) == first
