"""The verbs of `tessera admin` that act on the world."""

import json
from typing import Annotated

import typer

from tessera import finding
from tessera.cli.options import (
    Config,
    Data,
    Json,
    Redis,
    settings_of,
)

app = typer.Typer()


# So that a negative coordinate is reported as outside the world, not as an unknown option.
@app.command(context_settings={"ignore_unknown_options": True})
def teleport(
    context: typer.Context,
    name: str,
    x: int,
    y: int,
    data: Data = None,
    redis: Redis = None,
    config: Config = None,
) -> None:
    """Move a mech to the free tile nearest to X, Y."""
    from tessera import admin

    x, y = admin.teleport(finding.connect(settings_of(context)), name, x, y)
    print(f"{name} is at {x}, {y}")


@app.command()
def reports(
    context: typer.Context,
    last: Annotated[int, typer.Option(metavar="N", min=1, max=10_000, help="How many to show")] = 50,
    data: Data = None,
    redis: Redis = None,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Show what players have reported of each other, oldest first."""
    from tessera import admin

    found = admin.read_reports(finding.connect(settings_of(context)), last)
    if as_json:
        print(json.dumps({"reports": found}))
    else:
        print("\n".join(map(admin.describe_report, found)) or "Nobody has been reported.")
