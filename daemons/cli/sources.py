"""`sources`: what has been learned of each source."""

from collections import Counter

import typer

from daemons.cli.common import connect
from daemons.cli.output import AsJson, emit_json, line, paragraph

app = typer.Typer()


@app.command()
def sources(as_json: AsJson = False) -> None:
    """List what was learned of each source: whether it answers or moved, its date and its notices."""
    with connect() as client:
        found = client.claims.sources()
    if as_json:
        emit_json({"sources": found})
        return
    for one in (one for one in found if one["in_words"]):
        line(f"{one['id']}  {one['url'] or one['doi']}", "bold")
        paragraph(one["in_words"], 2)
    links = Counter(one["link"] or "not fetched" for one in found)
    counts = "".join(f" {name.capitalize()}: {count:,}." for name, count in sorted(links.items()))
    line(f"Sources with an address or a DOI: {len(found):,}.{counts}")
