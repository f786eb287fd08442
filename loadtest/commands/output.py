"""How the commands print. Results go to standard output, and progress to standard error."""

import json
import sys
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from rich.console import Console
from rich.progress import track
from rich.table import Column, Table

from loadtest.bench.options import Progress, Results

T = TypeVar("T")


def show(results: Results, as_json: bool, print_for_people: Callable[[Results], None]) -> None:
    if as_json:
        print(json.dumps(results))
    else:
        print_for_people(results)


def tell(message: str) -> None:
    print(message, file=sys.stderr)


def progress(*, quiet: bool = False) -> Progress:
    """A script that asks for JSON finds the one line of a failure on standard error, and nothing else."""
    return lambda message: None if quiet else tell(f"{message}...")


def with_progress_bar(items: Iterable[T], title: str, total: int, *, quiet: bool) -> list[T]:
    is_hidden = quiet or not sys.stderr.isatty()
    return list(track(items, title, total, console=Console(stderr=True), transient=True, disable=is_hidden))


def plain_console() -> Console:
    return Console(highlight=False, markup=False)


def plain_table(*columns: Column | str, **options: Any) -> Table:
    return Table(*columns, box=None, pad_edge=False, **options)


def right(header: str = "") -> Column:
    return Column(header, justify="right", no_wrap=True)


def results_table(
    rows: Iterable[tuple[str, str, str, str]], results: Results, parts_keys: Mapping[str, str] = {}
) -> Table:
    """A row is a key, its label, its format and its unit. Its parts follow it: by default, by process."""
    table = plain_table("", right(), "", show_header=False)
    for key, label, form, unit in rows:
        if (value := results.get(key)) is None:
            continue
        parts_key = parts_keys.get(key, f"{key}_by_process")
        parts = value if isinstance(value, dict) else results.get(parts_key, {})
        table.add_row(label, "" if parts is value else format(value, form), unit.format_map(results))
        for name, part in parts.items():
            table.add_row(f"  {name.replace('_', ' ')}", format(part, form))
    return table
