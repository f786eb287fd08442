"""`tessera backup` and `tessera restore`."""

import typer

app = typer.Typer()
