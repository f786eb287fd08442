"""`tessera repair`."""

from pathlib import Path
from typing import Annotated

import typer

from tessera.cli.options import Config, ContentFolder, Data, Json, Redis, path_value, settings_of

app = typer.Typer()


@app.command()
def repair(
    context: typer.Context,
    mend: Annotated[bool, typer.Option("--mend", help="Mend all that can be mended without a loss")] = False,
    source: Annotated[
        Path | None,
        typer.Option(
            "--from", metavar="BACKUP", parser=path_value, help="Also take what is lost from this backup"
        ),
    ] = None,
    write_off: Annotated[
        bool, typer.Option("--write-off", help="Also give up what cannot be found, and book it in the ledger")
    ] = False,
    content: ContentFolder = None,
    data: Data = None,
    redis: Redis = None,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """List the damage in a world, running or stopped, or mend it. Exits with 1 while any is left."""
    from tessera.admin.repair import print_repair, repair

    result = repair(settings_of(context), mend=mend, source=source, write_off=write_off)
    print_repair(result, as_json)
    raise typer.Exit(1 if result.left.problems else 0)
