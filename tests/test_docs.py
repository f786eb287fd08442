import re
from pathlib import Path

from shard.games.greed.content import load_content
from tessera.settings import Settings, load_settings

ROOT = Path(__file__).parents[1]


def test_the_documented_settings_are_the_real_ones():
    cells = re.findall(r"^\| (`.*?) \|", (ROOT / "docs/settings.md").read_text(), re.MULTILINE)

    assert {name for cell in cells for name in re.findall(r"`(\w+)`", cell)} == set(Settings.model_fields)


def test_the_example_settings_load():
    assert load_settings(ROOT / "deploy/tessera.toml", {}).shards == 2


def test_the_guides_quote_the_shipped_numbers():
    content = load_content()
    rules, holdings = content.rules, content.holdings
    _, _, *army_levels = rules.army_levels
    phrases = [
        f"| Units in the field | 2 | {len(rules.army_levels)} | {', '.join(map(str, army_levels[:3]))},",
        f"+{rules.strength_percent_per_level}% a level, and {rules.late_strength_percent}% more",
        f"for each above {rules.late_level} |",
        f"within {rules.alert_steps} steps",
        f"make you {content.tiles['road'].speed_percent}% quicker",
        "levels {}, {}, {} and {}.".format(*holdings.holding_levels[1:]),
        f"| Posts | {holdings.max_posted} |",
        f"| The reserve | {holdings.max_reserve},",
        f"no more than {holdings.extra_levels} levels above",
        f"one every {holdings.day_s // holdings.mends_per_day} s",
        f"ends {holdings.raid_s} s after",
    ]
    text = " ".join(
        "".join((ROOT / "docs" / page).read_text() for page in ("guide.md", "holdings.md")).split()
    )

    assert [phrase for phrase in phrases if phrase not in text] == []


def leads_somewhere(target, anchor):
    if not (anchor and target.exists()):
        return target.exists()
    headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
    return anchor in {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def test_every_link_between_pages_leads_somewhere():
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
    links = [
        (page.parent / (path or page.name), anchor)
        for page in pages
        for path, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text())
    ]

    assert len(links) > len(pages)
    assert [link for link in links if not leads_somewhere(*link)] == []


def test_every_path_that_a_page_names_exists():
    folders = "|".join(path.parent.name for path in ROOT.glob("*/__init__.py"))
    pages = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *ROOT.glob("docs/*.md")]
    named = {
        (page.name, path)
        for page in pages
        for path in re.findall(rf"`((?:{folders}|tests|deploy|docs)/[\w./-]*)`", page.read_text())
    }

    assert len(named) > len(pages)
    assert [(page, path) for page, path in sorted(named) if not (ROOT / path).exists()] == []
