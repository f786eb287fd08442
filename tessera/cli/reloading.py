"""`tessera admin reload`."""

import typer

app = typer.Typer()
