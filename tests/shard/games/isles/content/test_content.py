import codecs
import shutil
from collections import Counter
from itertools import pairwise

import pytest

from shard.content_files import ContentError
from shard.games.isles.content import catalog_of, load_content
from shard.games.isles.content.loader import SHIPPED_FOLDER
from tests.shard.games.isles.scenario import CONTENT

# The concept's ranks, from the lowest up.
RANKS = {
    "gold": ["manhawk elf treeman frostling fallen", "centaur catra greenskin", "human titan dwarf giant"],
    "mana": [
        "human",
        "manhawk dwarf greenskin",
        "elf catra",
        "titan treeman centaur frostling giant",
        "fallen",
    ],
    "health": [
        "manhawk elf frostling zombie soul",
        "human titan centaur dwarf catra greenskin",
        "treeman giant fallen",
    ],
    "attack": [
        "manhawk frostling zombie",
        "human centaur dwarf giant catra soul",
        "titan elf treeman fallen greenskin",
    ],
    "initiative": [
        "giant",
        "titan treeman dwarf fallen zombie",
        "human centaur greenskin",
        "manhawk elf frostling catra soul",
    ],
}


@pytest.mark.parametrize("stat", RANKS)
def test_races_keep_the_concepts_ranks(stat):
    ranks = [[getattr(CONTENT.creatures[race], stat) for race in rank.split()] for rank in RANKS[stat]]
    assert all(max(lower) < min(higher) for lower, higher in pairwise(ranks))


def test_fallen_cost_the_most_mana_of_all():
    assert max(CONTENT.races, key=lambda race: CONTENT.races[race].mana) == "fallen"


def test_the_catalog_has_four_races_and_spells_a_sphere_and_twelve_artifacts():
    catalog = catalog_of(CONTENT)
    fours = dict.fromkeys(["blue", "green", "white", "red"], 4)
    assert Counter(race.sphere for race in catalog.races) == fours | {None: 2}
    assert Counter(spell.sphere for spell in catalog.spells) == fours
    assert len(catalog.artifacts) >= 12


def test_texts_carry_the_numbers_that_the_rules_use():
    catalog = catalog_of(CONTENT)
    fireball = next(spell for spell in catalog.spells if spell.key == "fireball")
    assert f"{CONTENT.spells['fireball'].damage} damage" in fireball.text
    assert not any("{" in paragraph for _, paragraphs in catalog.rules for paragraph in paragraphs)


@pytest.fixture
def folder(tmp_path):
    for path in SHIPPED_FOLDER.glob("*.toml"):
        shutil.copy(path, tmp_path)
    return tmp_path


def test_files_saved_on_windows_load_the_same(folder):
    for path in folder.iterdir():
        path.write_bytes(codecs.BOM_UTF8 + path.read_bytes().replace(b"\n", b"\r\n"))
    assert load_content(folder).model_dump() == CONTENT.model_dump()


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        (
            "races.toml",
            "initiative = 1\n",
            "initiative = 11\n",
            "races.giant.initiative: should be less than",
        ),
        ("races.toml", "flies =", "flys =", "races.manhawk.trait.flys: unknown key"),
        (
            "magic.toml",
            '"mighty"',
            '"mite"',
            "spells.increase_might.friend_effect: there is no 'mite' in effects",
        ),
        ("artifacts.toml", "{gold}", "{gld}", "artifacts.misers_purse.text: braces should hold"),
        ("guide.toml", "{economy.conversion}", "{economy.rate}", "paragraphs: braces should hold"),
        (
            "numbers.toml",
            "conversion = 2",
            "conversion = 2.5",
            "economy.conversion: should be a valid integer",
        ),
        ("numbers.toml", "[winter]", "[winter", "not valid TOML"),
    ],
)
def test_a_mistake_is_explained_in_one_line(folder, name, old, new, message):
    (folder / name).write_text((folder / name).read_text().replace(old, new))
    with pytest.raises(ContentError, match=f"^[^\n]*{name}: [^\n]*{message}[^\n]*$"):
        load_content(folder)


def test_the_guide_gives_the_real_rules_and_numbers():
    guide = " ".join((SHIPPED_FOLDER.parents[3] / "docs/isles.md").read_text().split())
    catalog = catalog_of(CONTENT)
    expected = [paragraph for _, paragraphs in catalog.rules for paragraph in paragraphs]
    expected += [f"{spell.mana} | {spell.cooldown} | {spell.text}" for spell in catalog.spells]
    expected += [artifact.text for artifact in catalog.artifacts]
    expected += [text for race in catalog.races for text in (race.trait, race.power, race.castle)]
    expected += [
        f"{race.name} | {race.sphere} | {race.gold} | {race.mana} | {race.health} | {race.attack} | "
        for race in CONTENT.races.values()
    ]
    assert [text for text in expected if text not in guide] == []
