"""`browser`."""

import typer

app = typer.Typer()
