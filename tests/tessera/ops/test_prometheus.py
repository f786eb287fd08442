"""The shipped Prometheus and Grafana files, against a real Prometheus and a world with bots in it."""

import itertools
import json
import os
import re
import signal
import subprocess
import sys

import pytest
import yaml

from tests.support.live_world import LIMIT_S, ROOT, LiveWorld, fetch
from tests.support.prometheus import FILES, Prometheus, program
from tests.support.wait import wait_until

pytestmark = pytest.mark.slow

GRAFANA = ROOT / "deploy/grafana"
DASHBOARDS = [json.loads(path.read_text()) for path in sorted((GRAFANA / "dashboards").glob("*.json"))]
PANELS = [panel for dashboard in DASHBOARDS for panel in dashboard["panels"] if panel["type"] != "row"]
GROUPS = yaml.safe_load((FILES / "alerts.yml").read_text())["groups"]
RULES = {rule["alert"]: rule for group in GROUPS for rule in group["rules"]}
IDS = {"gateway-1", "shard-1", "isles-1", "ops"}
BOTS = 4


def promtool(*arguments, text=None):
    result = subprocess.run([program("promtool"), *arguments], input=text, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


def served_metrics(world):
    with fetch(f"{world.ops_url}targets") as response:
        groups = json.load(response)
    assert groups == json.loads((world.data / "targets.json").read_text())
    assert {group["labels"]["id"] for group in groups} == IDS
    for group in groups:
        with fetch(f"http://{group['targets'][0]}/metrics") as response:
            yield response.read().decode()


def test_prometheus_finds_a_loaded_world_and_every_panel_has_data(tmp_path):
    """One test, so that parallel runs do not each start a world."""
    program("prometheus")
    with LiveWorld(data=tmp_path / "tessera-data", terrain="wild", tick_ms=100, isles_shards=1) as world:
        world.up("--bots", BOTS)
        prometheus = Prometheus(tmp_path)
        try:
            check_names(list(served_metrics(world)))
            for query in (f"sum(tessera_world_players) == {BOTS}", *panel_queries()):
                prometheus.wait_for_data(query)
            assert {labels["id"] for labels in prometheus.query("up == 1")} == IDS
            for alert in ("TesseraProcessDown", "TesseraRoleMissing", "TesseraRedisDown"):
                assert prometheus.query(RULES[alert]["expr"]) == []
            check_that_the_file_follows_a_restart(world)
        finally:
            prometheus.close()


def check_names(pages):
    for page in pages:
        promtool("check", "metrics", text=page)
    served = set(re.findall(r"^# TYPE (tessera_\w+)", "".join(pages), re.MULTILINE))
    cells = re.findall(r"^\| (`.*?) \|", (ROOT / "docs/metrics.md").read_text(), re.MULTILINE)
    assert set(re.findall(r"`(tessera_\w+)`", "".join(cells))) == served
    used = " ".join([*panel_queries(), *(rule["expr"] for rule in RULES.values())])
    assert {re.sub("_(bucket|sum|count)$", "", name) for name in re.findall(r"tessera_\w+", used)} <= served


def panel_queries():
    """As Grafana sends them when all shards and gateways are chosen."""
    variables = {
        each["name"]: each["allValue"] for board in DASHBOARDS for each in board["templating"]["list"]
    }
    variables["__rate_interval"] = "1m"
    for target in (target for panel in PANELS for target in panel["targets"]):
        if sys.platform == "linux" or "process_" not in target["expr"]:
            yield re.sub(r"\$(\w+)", lambda match: variables[match[1]], target["expr"])


def check_that_the_file_follows_a_restart(world):
    def addresses():
        groups = json.loads((world.data / "targets.json").read_text())
        return [group["targets"][0] for group in groups if group["labels"]["instance"] == "gateway-1"]

    (before,) = addresses()
    os.kill(world.process("gateway")["pid"], signal.SIGKILL)
    wait_until(lambda: addresses() != [before], LIMIT_S)
    (after,) = addresses()
    with fetch(f"http://{after}/readyz") as response:
        assert response.read() == b"ok\n"


def test_each_alert_fires_when_it_should_and_only_then():
    promtool("test", "rules", FILES / "alerts_test.yml")

    tests = yaml.safe_load((FILES / "alerts_test.yml").read_text())["tests"]
    cases = {
        (case["alertname"], bool(case["exp_alerts"])) for test in tests for case in test["alert_rule_test"]
    }
    assert cases == set(itertools.product(RULES, (True, False)))


def test_each_alert_has_its_entry_in_the_runbook():
    entries = re.findall(r"^## (\w+)\n\n\S", (ROOT / "docs/runbook.md").read_text(), re.MULTILINE)

    assert entries == list(RULES)
    for name, rule in RULES.items():
        assert rule["annotations"]["runbook"] == f"docs/runbook.md#{name.lower()}"


def test_each_panel_is_explained_and_reads_the_provisioned_source():
    (source,) = yaml.safe_load((GRAFANA / "provisioning/datasources/prometheus.yml").read_text())[
        "datasources"
    ]

    assert len(PANELS) > len(DASHBOARDS) > 0
    for panel in PANELS:
        assert panel["description"] and panel["fieldConfig"]["defaults"]["unit"] and panel["targets"]
        assert panel["datasource"]["uid"] == source["uid"]


@pytest.mark.parametrize("dashboard", DASHBOARDS, ids=lambda each: each["uid"])
def test_the_panels_fill_their_grid_without_overlapping(dashboard):
    cells = [
        (at["y"] + y, at["x"] + x)
        for at in (panel["gridPos"] for panel in dashboard["panels"])
        for y, x in itertools.product(range(at["h"]), range(at["w"]))
    ]

    assert sorted(cells) == list(itertools.product(range(len(cells) // 24), range(24)))
