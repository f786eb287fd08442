"""`tessera play`, which is also `tessera-play`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from clients.desktop.installation import has_server
from protocol.common.cli import new_app, path_value, require_extra, run_app, subcommand


def require_desktop() -> None:
    # The client's own wheel has no extras: it depends on these.
    if has_server():
        require_extra("play", "the desktop client", "filelock", "pyglet", "tomli_w")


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


def main() -> None:
    app = new_app()
    app.command()(play.function)
    run_app(app, "tessera-play", sys.argv[1:])
