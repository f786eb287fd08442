"""Reads a folder of TOML files into `Content`, or says in one line what is wrong with it."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from protocol.common.files import parse_toml
from shard.content_files import ContentError, Problem, error_of, parse_files, read_file, suggestion
from shard.games.greed.content.checks.consistency import CHECKS
from shard.games.greed.content.schema import Content

SHIPPED_FOLDER = Path(__file__).parent
FEATURES = tuple(table for table, field in Content.model_fields.items() if not field.is_required())
FEATURE_FILES = tuple(f"{feature}.toml" for feature in FEATURES)
# A feature's file brings the rows that it needs, so it also fits an operator's own copy of these tables.
SHARED_TABLES = ("bases", "turrets", "items", "loot", "enemies", "triggers", "shops", "dialogue", "quests")
TABLES_OF_FILE = {
    f"{table}.toml": [table, *SHARED_TABLES] if table in FEATURES else [table]
    for table in Content.model_fields
    if table not in ("matrix", "marks")
}
TABLES_OF_FILE |= {"turrets.toml": ["turrets", "matrix"], "sites.toml": ["marks", "sites"]}
FILE_NAMES = tuple(TABLES_OF_FILE)

Check = Callable[[Content], Iterable[Problem]]


def load_content(folder: Path | None = None, more_checks: Iterable[Check] = ()) -> Content:
    return load_files(folder, more_checks)[1]


def load_files(folder: Path | None, more_checks: Iterable[Check] = ()) -> tuple[dict[str, bytes], Content]:
    """Read and check the content."""
    paths = find_files(folder)
    files = {name: read_file(path) for name, path in paths.items()}
    return files, parse_content(files, paths, more_checks)


def find_files(folder: Path | None) -> dict[str, Path]:
    """A file in `folder` takes the place of the shipped one of its name."""
    return {name: SHIPPED_FOLDER / name for name in FILE_NAMES} | (own_files(folder) if folder else {})


def parse_content(
    files: Mapping[str, bytes], paths: Mapping[str, Path], more_checks: Iterable[Check] = ()
) -> Content:
    tables_of_file = {name: tables for name, tables in TABLES_OF_FILE.items() if name in files}
    return parse_files(Content, tables_of_file, files, paths, (*CHECKS, *more_checks))


def error_in(problem: Problem, paths: Mapping[str, Path], *versions: Mapping[str, bytes]) -> ContentError:
    """Names the file that has the row, in the first of these versions that has it."""
    table, row = [*problem.key.split("."), ""][:2]
    for files in versions:
        for name, held in TABLES_OF_FILE.items():
            if table in held and name in files and row in parse_toml(files[name]).get(table, ()):
                return ContentError(paths[name], problem.cause, problem.key)
    return error_of(problem, TABLES_OF_FILE, paths)


def own_files(folder: Path) -> dict[str, Path]:
    """A misnamed file is refused, or the shipped one would quietly be used in its place."""
    try:
        paths = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    except OSError as error:
        raise ContentError(folder, f"cannot be read as a folder of content: {error.strerror}") from None
    found: dict[str, Path] = {}
    for path in paths:
        name = path.name.lower()
        if name in found:
            raise ContentError(path, f"differs from {found[name].name} only in letter case: remove one")
        if name in FILE_NAMES:
            found[name] = path
        elif name.endswith((".toml", ".toml.txt")):
            hint = suggestion(name, FILE_NAMES) or f"; they are {', '.join(FILE_NAMES)}"
            raise ContentError(path, f"no content file has this name{hint}")
    if not found:
        raise ContentError(folder, f"holds none of {', '.join(FILE_NAMES)}")
    return found
