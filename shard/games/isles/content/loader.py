"""Reads the TOML files into `Content`, or says in one line what is wrong with them."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from protocol.isles.limits import MIN_SEATS
from shard.content_files import ContentError, key_and_cause, read_tables
from shard.games.isles.content.schema import Content, Magic

SHIPPED_FOLDER = Path(__file__).parent
TABLES_OF_FILE = {
    "numbers.toml": ("map", "economy", "winter", "combat", "ruins", "undead"),
    "races.toml": ("races", "horrors"),
    "magic.toml": ("spells", "effects"),
    "artifacts.toml": ("artifacts",),
    "guide.toml": ("chapters",),
}


def load_content(folder: Path = SHIPPED_FOLDER) -> Content:
    tables: dict[str, Any] = {}
    for name, expected in TABLES_OF_FILE.items():
        tables |= read_tables(folder / name, expected)
    try:
        content = Content.model_validate(tables)
    except ValidationError as error:
        raise _error_at(folder, *key_and_cause(error)) from None
    if problem := next(_problems(content), None):
        raise _error_at(folder, *problem)
    return content


def _error_at(folder: Path, key: str, cause: str) -> ContentError:
    name = next(name for name, tables in TABLES_OF_FILE.items() if key.partition(".")[0] in tables)
    return ContentError(folder / name, cause, key)


def _problems(content: Content) -> Iterator[tuple[str, str]]:
    for key in content.horrors.keys() & content.races.keys():
        yield f"horrors.{key}", "a race has this key too"
    if content.combat.root_effect not in content.effects:
        yield "combat.root_effect", f"there is no effect {content.combat.root_effect!r}"
    for key, magic in _all_magic(content).items():
        for field in ("friend_effect", "foe_effect", "region_effect"):
            if (effect := getattr(magic, field)) and effect not in content.effects:
                yield f"{key}.{field}", f"there is no effect {effect!r}"
    names = {start + end for start in content.map.name_starts for end in content.map.name_ends}
    for size, layouts in content.map.sizes:
        for seats, layout in enumerate(layouts, MIN_SEATS):
            if seats * (layout.home + layout.between) + layout.centre > len(names):
                yield "map.name_starts", f"too few names for a {size} map of {seats} seats"
    for key, words in _all_texts(content):
        try:
            words()
        except (KeyError, AttributeError, IndexError, TypeError, ValueError) as error:
            yield key, f"braces should hold the name of a number: {error}"


def _all_magic(content: Content) -> dict[str, Magic]:
    powers = {f"races.{key}.power": race.power for key, race in content.races.items()}
    return powers | {f"spells.{key}": spell for key, spell in content.spells.items()}


def _all_texts(content: Content) -> Iterator[tuple[str, Callable[[], str]]]:
    for key, magic in _all_magic(content).items():
        yield f"{key}.text", partial(content.magic_text, magic)
    for key, race in content.races.items():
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
