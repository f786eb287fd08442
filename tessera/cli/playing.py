"""`tessera play`."""

from pathlib import Path
from typing import Annotated

import typer

from tessera.cli.options import path_value

app = typer.Typer()


@app.command()
def play(
    url: Annotated[str | None, typer.Argument(help="The world (default: tcp://127.0.0.1:7777)")] = None,
    name: Annotated[
        str | None, typer.Option("--name", metavar="NAME", help="Join at once, as this player")
    ] = None,
    screenshot: Annotated[
        Path | None, typer.Option(metavar="FILE", parser=path_value, help="Save one frame and exit")
    ] = None,
    certificate: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", parser=path_value, help="Trust this PEM certificate for tls://, from now on"
        ),
    ] = None,
) -> None:
    """Play GREED in a window."""
    from tessera import play

    play.play(url, name, screenshot, certificate)
