"""`tessera admin reload`."""

import contextlib
import json
from typing import Annotated

import typer

from tessera import connect
from tessera.cli.options import Config, Data, Json, Redis, settings_of

app = typer.Typer()


@app.command()
def reload(
    context: typer.Context,
    content: Annotated[
        str | None,
        typer.Argument(
            metavar="[DIR]", help="Folder of content (default: the content setting, or the shipped files)"
        ),
    ] = None,
    shipped: Annotated[
        bool, typer.Option("--shipped", help="Let shipped files replace edited ones that the folder lacks")
    ] = False,
    data: Data = None,
    redis: Redis = None,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Check GREED's content files, and switch every shard to them."""
    from tessera.admin.reload import reload_content

    settings = settings_of(context)
    with contextlib.closing(connect.connect(settings)) as connection:
        done = reload_content(connection, settings.content, shipped=shipped)
    if as_json:
        print(json.dumps(vars(done)))
        return
    source = settings.content or "the shipped files"
    if done.changed:
        print(f"The world now has content {done.content}, from {source}. Changed: {', '.join(done.changed)}")
    else:
        print(f"The world already has content {done.content}, the same as {source}.")
    for shard in done.silent_shards:
        print(f"{shard} does not answer. If it comes back, it switches before its next tick.")
