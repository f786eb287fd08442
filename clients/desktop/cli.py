"""`tessera play`."""

from pathlib import Path
from typing import Annotated

import typer

from protocol.common.cli import path_value, require_extra, subcommand


def require_desktop() -> None:
    require_extra("play", "the desktop client", "pyglet", "tomli_w")


@subcommand("play")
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
    invitation: Annotated[
        str | None,
        typer.Option(metavar="CODE", help="Start beside the friend who made this code, in their party"),
    ] = None,
) -> None:
    """Play GREED in a window."""
    require_desktop()
    from clients.desktop.launch import launch

    launch(url, name, screenshot, certificate, invitation or "")
