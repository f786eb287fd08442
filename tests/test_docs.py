import re
from pathlib import Path

from prometheus_client import CollectorRegistry, generate_latest

from core_ext.relay.relay import Relay
from gateway.metrics import GatewayMetrics
from shard.metrics import ShardMetrics
from tessera.settings import Settings, load_settings

ROOT = Path(__file__).parents[1]
COMMANDS = (ROOT / "docs/commands.md").read_text()


def first_column(heading):
    section = COMMANDS.partition(f"## {heading}\n")[2].partition("\n## ")[0]
    cells = re.findall(r"^\| (`.*?) \|", section, re.MULTILINE)
    return {name for cell in cells for name in re.findall(r"`(\w+)`", cell)}


def test_the_documented_settings_are_the_real_ones():
    assert first_column("Settings") == set(Settings.model_fields)


def test_the_documented_metrics_are_the_real_ones():
    registry = CollectorRegistry()
    ShardMetrics(registry)
    GatewayMetrics(registry, Relay(1))

    served = re.findall(r"^# TYPE (\w+)", generate_latest(registry).decode(), re.MULTILINE)

    assert first_column("Metrics") == {name for name in served if not name.endswith("_created")}


def test_the_example_settings_load():
    assert load_settings(ROOT / "deploy/tessera.toml", {}).shards == 2


def test_every_link_between_pages_leads_somewhere():
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    targets = [
        page.parent / to for page in pages for to in re.findall(r"\]\(([\w./]+)[)#]", page.read_text())
    ]

    assert len(targets) > len(pages)
    assert [target for target in targets if not target.exists()] == []
