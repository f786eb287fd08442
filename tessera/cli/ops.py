"""`tessera ops`."""

from typing import Annotated

import typer
import uvloop

from tessera.cli.options import Config, Data, Redis, setting, settings_of
from tessera.logs import start_logging

app = typer.Typer()


@app.command()
def ops(
    context: typer.Context,
    data: Data = None,
    redis: Redis = None,
    ops_host: Annotated[str | None, setting("ops_host", "HOST")] = None,
    ops_port: Annotated[str | None, setting("ops_port", "N")] = None,
    config: Config = None,
) -> None:
    """Serve a running world's live page, its figures, and its targets for Prometheus."""
    from tessera.ops.service import run_ops

    settings = settings_of(context)
    start_logging(settings, "ops")
    uvloop.run(run_ops(settings))
