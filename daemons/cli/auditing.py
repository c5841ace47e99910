"""`audit` and `purge`."""

import typer

app = typer.Typer()
