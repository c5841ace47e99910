"""`strength`."""

import typer

app = typer.Typer()
