"""Reads the TOML files into `Content`, or says in one line what is wrong with them."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from protocol.isles.limits import MIN_SEATS
from shard.content_files import Problem, parse_files, read_file
from shard.games.isles.content.schema import Content

SHIPPED_FOLDER = Path(__file__).parent
TABLES_OF_FILE = {
    "numbers.toml": ("map", "economy", "winter", "combat", "ruins", "undead"),
    "races.toml": ("races", "horrors"),
    "magic.toml": ("spells", "effects"),
    "artifacts.toml": ("artifacts",),
    "guide.toml": ("chapters",),
}


def load_content(folder: Path = SHIPPED_FOLDER) -> Content:
    paths = {name: folder / name for name in TABLES_OF_FILE}
    files = {name: read_file(path) for name, path in paths.items()}
    return parse_files(Content, TABLES_OF_FILE, files, paths, [_problems])


def _problems(content: Content) -> Iterator[Problem]:
    for key in content.horrors.keys() & content.races.keys():
        yield Problem(f"horrors.{key}", "a race has this key too")
    names = {start + end for start in content.map.name_starts for end in content.map.name_ends}
    for size, layouts in content.map.sizes:
        for seats, layout in enumerate(layouts, MIN_SEATS):
            if seats * (layout.home + layout.between) + layout.centre > len(names):
                yield Problem("map.name_starts", f"too few names for a {size} map of {seats} seats")
    for key, words in _all_texts(content):
        try:
            words()
        except (KeyError, AttributeError, IndexError, TypeError, ValueError) as error:
            yield Problem(key, f"braces should hold the name of a number: {error}")


def _all_texts(content: Content) -> Iterator[tuple[str, Callable[[], str]]]:
    for key, spell in content.spells.items():
        yield f"spells.{key}.text", partial(content.magic_text, spell)
    for key, race in content.races.items():
        yield f"races.{key}.power.text", partial(content.magic_text, race.power)
        yield f"races.{key}.trait.text", partial(race.trait.fill_in, race.trait.text)
        yield f"races.{key}.castle.text", partial(race.castle.fill_in, race.castle.text)
    for key, horror in content.horrors.items():
        yield f"horrors.{key}.trait.text", partial(horror.trait.fill_in, horror.trait.text)
        yield f"horrors.{key}.power", partial(horror.trait.fill_in, horror.power)
    for table, entries in (("effects", content.effects), ("artifacts", content.artifacts)):
        for key, entry in entries.items():
            yield f"{table}.{key}.text", partial(entry.fill_in, entry.text)
    for index, chapter in enumerate(content.chapters):
        for paragraph in chapter.paragraphs:
            yield f"chapters.{index}.paragraphs", partial(content.fill_in, paragraph)
