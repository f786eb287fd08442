"""Gives a subcommand the flags of its settings, and a context that loads them."""

import inspect
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, get_args, get_type_hints

import typer

from protocol.common.cli import Subcommand, path_value
from shard.plugins import registry
from store.client.connections import BlockingConnection
from tessera.logs import warn_once
from tessera.settings import Settings, flag_of, load_settings

Config = Annotated[Path | None, typer.Option(metavar="FILE", parser=path_value, help="TOML file of settings")]


class Context:
    """A `shard.plugins.base.CliContext`."""

    def __init__(self, config: Path | None, flags: Mapping[str, object]) -> None:
        self._config = config
        self.flags = flags

    @cached_property
    def settings(self) -> Settings:
        return self.load_settings()

    def load_settings(self, *, fills_data: bool = False) -> Settings:
        settings = load_settings(self._config, self.flags, fills_data=fills_data)
        # Whoever has chosen the games does not miss a broken one. So the children of `up` say nothing.
        if "games" not in settings.model_fields_set:
            for failure in registry.failures.values():
                warn_once(failure, settings)
        return settings

    def connect(self) -> BlockingConnection:
        from tessera.connect import connect

        return connect(self.settings)


def game_flags(command: str) -> list[str]:
    """The settings for which the installed games add a flag to one of Tessera's own commands."""
    return [key for plugin in registry.installed_games().values() for key in plugin.flags.get(command, ())]


def with_setting_flags(subcommand: Subcommand) -> Callable[..., None]:
    """The function that typer is shown. An argument of its own that is named as a setting sets that too."""
    function = subcommand.function
    hints = get_type_hints(function, include_extras=True)
    _, *own = (
        each.replace(kind=each.KEYWORD_ONLY, annotation=hints[each.name])
        for each in inspect.signature(function).parameters.values()
    )
    added = {key: _flag(key) for key in subcommand.settings} | {"config": Config}

    def run(**arguments: Any) -> None:
        flags = {k: v for k, v in arguments.items() if k in Settings.model_fields and v is not None}
        function(Context(arguments["config"], flags), **{each.name: arguments[each.name] for each in own})

    keyword = inspect.Parameter.KEYWORD_ONLY
    parameters = [
        *own,
        *(inspect.Parameter(k, keyword, default=None, annotation=v) for k, v in added.items()),
    ]
    parameters.sort(key=lambda each: each.name == "as_json")
    run.__doc__, run.__annotations__ = function.__doc__, {}
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return run


def _flag(key: str) -> Any:
    """Its value stays text here, so that one place checks all sources."""
    field = Settings.model_fields[key]
    if field.annotation is bool:
        names = f"{flag_of(key)}/{flag_of('no_' + key)}" if field.default else flag_of(key)
        return Annotated[bool | None, typer.Option(names, help=field.description)]
    is_number = int in (field.annotation, *get_args(field.annotation))
    metavar = field.title or ("N" if is_number else "TEXT")
    default = "" if field.default is None else f" (default: {field.default})"
    return Annotated[
        str | None, typer.Option(flag_of(key), metavar=metavar, help=f"{field.description}{default}")
    ]
