"""`log`: read, export and verify it."""

import typer

app = typer.Typer()
