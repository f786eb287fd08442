"""`tessera init`."""

import json
from dataclasses import asdict

import typer

from tessera.cli.options import Config, ContentFolder, Json, Redis, Seed, Weak, settings_of

app = typer.Typer()


@app.command()
def init(
    context: typer.Context,
    redis: Redis = None,
    seed: Seed = None,
    content: ContentFolder = None,
    allow_weak_redis: Weak = None,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Create a world in an outside Redis, unless one is there."""
    from tessera.admin.init import init

    result = init(settings_of(context))
    if as_json:
        print(json.dumps(asdict(result)))
    else:
        print(
            f"Created world {result.world}." if result.created else f"World {result.world} is already there."
        )
