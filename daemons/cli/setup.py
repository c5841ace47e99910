"""`init` and `doctor`: fitting the daemons to a database that you already have."""

from typing import Any

import typer

from daemons.cli.common import workspace
from daemons.cli.output import AsJson, console, emit_json, line, say, table
from daemons.errors import BadInput
from daemons.model.vocabulary import CLAIM
from daemons.terminal import one_line

app = typer.Typer()


@app.command()
def init(as_json: AsJson = False) -> None:
    """Look at the database, and draft its mapping into daemons.toml. One that is there is left alone."""
    from daemons.service.drafting import draft
    from daemons.store.survey import survey
    from daemons.store.unseen import unseen_links

    with workspace() as space:
        seen, hidden = survey(space.database), unseen_links(space.database, None)
    if not seen.nodes:
        raise BadInput("the database is empty. Set NEO4J_URI to your own, or use `daemons import`.")
    mapping, left, doubts = draft(seen)
    direct = any(s.type in ("SUPPORTS", "ATTACKS") and CLAIM in s.start and CLAIM in s.end for s in hidden)
    path, needed = space.home / "daemons.toml", direct or not _is_ours(mapping)
    written = needed and space.settings.mapping is None
    if written:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a", encoding="utf-8") as file:
            file.write(f"\n{_as_toml(mapping)}")
    if as_json:
        drafted = mapping if needed else None
        emit_json({"mapping": drafted, "left_out": left, "doubts": doubts, "written": written})
        return
    if needed:
        line(_as_toml(mapping))
    if left:
        say(one_line(f"Left out: {', '.join(left)}."))
    for doubt in doubts:
        say(one_line(f"Warning: {doubt}"))
    if needed:
        say(f"Added to {path}." if written else f"{path} has a mapping already, and was not changed.")
        say("It is a guess: check which way each link runs. Then: daemons doctor")
    else:
        line("This graph has the product's own names, and needs no mapping. Next: daemons doctor")


def _is_ours(mapping: dict[str, Any]) -> bool:
    nodes = {kind: names for kind, names in mapping.items() if kind != "links"}
    named = all(v == (kind.title() if k == "label" else k) for kind, n in nodes.items() for k, v in n.items())
    return named and all(ours == theirs for ours, theirs in mapping["links"].items())


def _as_toml(mapping: dict[str, Any]) -> str:
    import tomlkit

    return tomlkit.dumps({"mapping": mapping})


@app.command()
def doctor(as_json: AsJson = False) -> None:
    """Check the connection, version, mapping and models, and say what each rule lacks on this graph."""
    from daemons.service.doctor import examine

    with workspace(as_it_is=True) as space:
        say("Reading the graph and loading the models. The first time, they are downloaded.")
        verdicts = list(examine(space))
    sound = all(verdict.level != "error" for verdict in verdicts)
    if as_json:
        emit_json({"ok": sound, "checks": [verdict._asdict() for verdict in verdicts]})
    else:
        rows = table("Check", "", "Finding")
        for check, level, message in verdicts:
            rows.add_row(check, level, one_line(message), style="bold red" if level == "error" else "")
        console().print(rows)
    raise typer.Exit(0 if sound else 1)
