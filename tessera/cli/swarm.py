"""`tessera swarm`."""

import typer

app = typer.Typer()
