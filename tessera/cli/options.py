"""The flags that several commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer

from protocol.files import FileError, read_path
from tessera.settings import Settings, load_settings


def path_value(text: str | Path) -> Path:
    """The `parser` of every flag and argument that is a path."""
    try:
        return text if isinstance(text, Path) else read_path(text)
    except FileError as error:
        raise typer.BadParameter(f"it {error}") from None


def setting(key: str, metavar: str) -> Any:
    """A flag that overrides a setting. It stays text here, so that one place checks all sources."""
    field = Settings.model_fields[key]
    default = "" if field.default is None else f" (default: {field.default})"
    return typer.Option(metavar=metavar, help=f"{field.description}{default}")


Config = Annotated[Path | None, typer.Option(metavar="FILE", parser=path_value, help="TOML file of settings")]
Data = Annotated[str | None, setting("data", "DIR")]
Redis = Annotated[str | None, setting("redis", "URL")]
Weak = Annotated[
    bool | None,
    typer.Option("--allow-weak-redis", help=Settings.model_fields["allow_weak_redis"].description),
]
Host = Annotated[str | None, setting("host", "HOST")]
Port = Annotated[str | None, setting("port", "N")]
Seed = Annotated[str | None, setting("seed", "N")]
WorldSize = Annotated[str | None, setting("world_size", "N")]
ContentFolder = Annotated[str | None, setting("content", "DIR")]
Delivery = Annotated[str | None, setting("delivery", "paced|strict")]
MetricsPort = Annotated[str | None, setting("metrics_port", "N")]
Id = Annotated[str | None, typer.Option("--id", metavar="NAME", help="Name in 'tessera status'")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object")]


def settings_of(context: typer.Context, *, fills_data: bool = False) -> Settings:
    flags = {key: value for key, value in context.params.items() if key in Settings.model_fields}
    return load_settings(context.params.get("config"), flags, fills_data=fills_data)


def given_flags(context: typer.Context) -> dict[str, Any]:
    """A flag that takes a list between commas may also be repeated."""
    return {
        key: ",".join(value) if isinstance(value, tuple | list) else value
        for key, value in context.params.items()
        if value not in (None, (), [])
    }
