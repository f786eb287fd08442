"""The verbs of `tessera admin` that act on an account."""

import typer

app = typer.Typer()
