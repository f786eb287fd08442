"""`tessera ops`."""

import typer

app = typer.Typer()
