import re
from pathlib import Path

from tessera.settings import Settings, load_settings

ROOT = Path(__file__).parents[1]


def test_the_documented_settings_are_the_real_ones():
    cells = re.findall(r"^\| (`.*?) \|", (ROOT / "docs/settings.md").read_text(), re.MULTILINE)

    assert {name for cell in cells for name in re.findall(r"`(\w+)`", cell)} == set(Settings.model_fields)


def test_the_example_settings_load():
    assert load_settings(ROOT / "deploy/tessera.toml", {}).shards == 2


def test_every_link_between_pages_leads_somewhere():
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    targets = [
        page.parent / to for page in pages for to in re.findall(r"\]\(([\w./]+)[)#]", page.read_text())
    ]

    assert len(targets) > len(pages)
    assert [target for target in targets if not target.exists()] == []
