"""What a subcommand of `tessera` is made of, in whichever package it lives, and how a command ends."""

import sys
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, NamedTuple, NoReturn

import typer

from protocol.common.files import FileError, read_path

ERROR_PREFIX = "error: "
# The settings that say where a world is.
WORLD = ("data", "redis")

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object")]
Last = Annotated[int, typer.Option(metavar="N", min=1, max=10_000, help="How many to show")]


class CommandError(Exception):
    """A failure told in one clear line. The command line prints it and exits with status 1."""


class Subcommand(NamedTuple):
    words: tuple[str, ...]
    function: Callable[..., None]
    settings: tuple[str, ...]
    hidden: bool
    negative_numbers: bool


def subcommand(
    name: str, *settings: str, hidden: bool = False, negative_numbers: bool = False
) -> Callable[[Callable[..., None]], Subcommand]:
    """Declares a function in typer's style as `tessera NAME`. One that starts others' names is their group.

    Each of the `settings` gets a flag. With any, there is also --config, and the function's first argument is
    a `shard.plugins.base.CliContext`. With `negative_numbers`, -1 is an argument and not an unknown option.
    """
    return lambda function: Subcommand(tuple(name.split()), function, settings, hidden, negative_numbers)


def path_value(text: str | Path) -> Path:
    """The `parser` of every flag and argument that is a path."""
    try:
        return text if isinstance(text, Path) else read_path(text)
    except FileError as error:
        raise typer.BadParameter(f"it {error}") from None


def require_extra(extra: str, purpose: str, *modules: str) -> None:
    """For commands whose libraries a server does without."""
    if missing := [name for name in modules if find_spec(name) is None]:
        # Not by the project's name, which on a package index could be anyone's.
        raise CommandError(
            f"{purpose} needs {' and '.join(missing)}: in Tessera's source folder, pip install '.[{extra}]'"
        )


def new_app(callback: Callable[..., None] | None = None) -> typer.Typer:
    return typer.Typer(add_completion=False, pretty_exceptions_enable=False, callback=callback)


def _print_error(message: str) -> None:
    print(ERROR_PREFIX + message, file=sys.stderr)


def _describe_misuse(error: typer.TyperException, program: str) -> str:
    command = getattr(getattr(error, "ctx", None), "command_path", program)
    problem = error.format_message()
    return f"{problem}{'' if problem.endswith(('.', '?', '?)')) else '.'} See '{command} --help'."


def run_app(
    app: typer.Typer,
    program: str,
    arguments: Sequence[str],
    failures: tuple[type[Exception], ...] = (CommandError,),
    print_failure: Callable[[str], None] = _print_error,
) -> NoReturn:
    """Tells one of the `failures` in one line with status 1, and a misuse with status 2."""
    try:
        sys.exit(app(arguments, prog_name=program, standalone_mode=False))
    except failures as error:
        message, code = str(error), 1
    except typer.TyperException as error:
        message, code = _describe_misuse(error, program), 2
    except typer.Abort:
        sys.exit(130)
    print_failure(" ".join(message.split()))
    sys.exit(code)
