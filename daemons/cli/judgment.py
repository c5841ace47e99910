"""`judgment`: commit before the outcome, and let someone else settle."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from daemons.cli import judgment_text
from daemons.cli.common import Operator, person, workspace
from daemons.cli.output import AsJson, emit_json, line, paragraph, say
from daemons.errors import BadInput

if TYPE_CHECKING:
    from daemons.gate.transaction import Transaction
    from daemons.judgments.record import Judgment

app = typer.Typer(
    help="Commit to a judgment before its outcome, and let someone else settle it.", no_args_is_help=True
)
source_app = typer.Typer(help="Where outcomes come from.", no_args_is_help=True)
app.add_typer(source_app, name="source")
_LARGEST_EXPORT = 100_000_000

Id = Annotated[str, typer.Argument(metavar="ID", help="A judgment's id, or the start of it.")]
Who = Annotated[str, typer.Option("--as", metavar="NAME", help="The person who does this.")]
Why = Annotated[str, typer.Option("--reason", metavar="TEXT", help="Why. It stays in the timeline.")]
Proposition = Annotated[str | None, typer.Option(metavar="TEXT", help="What you hold will turn out true.")]
Rationale = Annotated[str | None, typer.Option(metavar="TEXT", help="Why.")]
Confidence = Annotated[float | None, typer.Option(help="Its probability, from 0 to 1.")]
FalsifiedIf = Annotated[
    str | None, typer.Option(metavar="TEXT", help="The observation that would make it false.")
]
Source = Annotated[str | None, typer.Option(metavar="NAME", help="A registered outcome source.")]
Day = Annotated[str | None, typer.Option(metavar="DATE", help="Of the window for the outcome.")]
Claim = Annotated[str | None, typer.Option(metavar="ID", help="The claim that it is about.")]
Public = Annotated[bool | None, typer.Option("--public/--internal", help="Only a public record is exported.")]


def _act(
    name: str,
    as_json: bool,
    work: Callable[["Transaction"], "Judgment"],
    show: Callable[[dict[str, Any]], None] = judgment_text.print_standing,
) -> None:
    from daemons.judgments.views import advice, summary

    def act(tx: "Transaction") -> dict[str, Any]:
        return summary(judgment := work(tx)) | advice(tx.reader, judgment, tx.today)

    with workspace() as space:
        view = space.gate.write(person(name), act)
    (emit_json if as_json else show)(view)


def _fields(given: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in given.items() if key not in ("context", "id_", "name", "as_json")}


@app.command()
def create(
    context: typer.Context,
    name: Who,
    proposition: Proposition = None,
    rationale: Rationale = None,
    confidence: Confidence = None,
    falsified_if: FalsifiedIf = None,
    source: Source = None,
    fallback: Source = None,
    opens: Day = None,
    closes: Day = None,
    claim: Claim = None,
    public: Public = None,
    as_json: AsJson = False,
) -> None:
    """Write a draft, and hear what it lacks."""
    from daemons.judgments import drafts

    _act(name, as_json, lambda tx: drafts.create(tx, _fields(context.params)))


@app.command()
def edit(
    context: typer.Context,
    id_: Id,
    name: Who,
    proposition: Proposition = None,
    rationale: Rationale = None,
    confidence: Confidence = None,
    falsified_if: FalsifiedIf = None,
    source: Source = None,
    fallback: Source = None,
    opens: Day = None,
    closes: Day = None,
    claim: Claim = None,
    public: Public = None,
    as_json: AsJson = False,
) -> None:
    """Change your draft. An empty --claim or --fallback takes that away."""
    from daemons.judgments import drafts

    _act(name, as_json, lambda tx: drafts.edit(tx, id_, _fields(context.params)))


@app.command()
def commit(id_: Id, name: Who, as_json: AsJson = False) -> None:
    """Sign your draft. It can then never be changed or deleted."""
    from daemons import places
    from daemons.judgments import drafts

    _act(name, as_json, lambda tx: drafts.commit(tx, id_, places.home()))


@app.command()
def append(
    id_: Id,
    name: Who,
    text: Annotated[str, typer.Option("--text", help="What to add.")],
    as_json: AsJson = False,
) -> None:
    """Add evidence or a correction."""
    from daemons.judgments import outcomes

    _act(name, as_json, lambda tx: outcomes.append(tx, id_, text), judgment_text.print_appended)


@app.command()
def observe(
    id_: Id,
    name: Who,
    source: Annotated[str, typer.Option(metavar="NAME", help="A source that you control.")],
    value: Annotated[str | None, typer.Option(help="What it shows. A stored query gives its own.")] = None,
    available_at: Annotated[
        str | None, typer.Option(metavar="TIME", help="When that could first be known.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Report the outcome for a source that was bound at commitment."""
    from daemons.judgments.views import summary
    from daemons.service import judging

    with workspace() as space:
        judgment, value = judging.observe(space, person(name), id_, source, value, available_at)
    if as_json:
        emit_json(summary(judgment) | {"value": value})
    else:
        paragraph(f"Reported for {judgment.id}: {value}")


@app.command()
def settle(
    id_: Id,
    name: Who,
    outcome: Annotated[str, typer.Option(help="true, false, inconclusive or invalidated.")],
    reason: Why,
    source: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="What you go by. One that was not bound invalidates it."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Settle someone else's judgment, or hear a dispute about it."""
    from daemons.judgments import outcomes

    _act(name, as_json, lambda tx: outcomes.settle(tx, id_, outcome, reason, source))


@app.command()
def dispute(id_: Id, name: Who, reason: Why, as_json: AsJson = False) -> None:
    """Contest a settlement. This interrupts the maintainers."""
    from daemons.judgments import outcomes

    _act(name, as_json, lambda tx: outcomes.dispute(tx, id_, reason))


@app.command()
def show(id_: Id, name: Operator = None, as_json: AsJson = False) -> None:
    """Show a record with its timeline. Reading an internal one is logged."""
    from daemons.judgments.views import read

    with workspace() as space:
        view = space.gate.write(person(name), lambda tx: read(tx, id_))
    (emit_json if as_json else judgment_text.print_record)(view)


@app.command("list")
def list_(
    state: Annotated[str | None, typer.Option(help="Only those in this state.")] = None,
    claim: Claim = None,
    name: Annotated[str | None, typer.Option("--as", hidden=True)] = None,
    as_json: AsJson = False,
) -> None:
    """List the records, without the words of internal ones."""
    from daemons.judgments.views import listed

    with workspace() as space:
        views = space.database.read(lambda reader: listed(reader, state, claim))
    if as_json:
        emit_json({"judgments": views})
    else:
        judgment_text.print_list(views, narrowed=bool(state or claim))


@app.command()
def export(name: Operator = None, as_json: AsJson = False) -> None:
    """Write the public records to standard output, with people pseudonymised. This is logged."""
    from daemons.judgments import publishing

    with workspace() as space:
        emit_json(exported := space.gate.write(person(name), publishing.export))
    say(f"Public records exported: {len(exported['judgments']):,}.")


@app.command()
def verify(file: Annotated[Path, typer.Argument(metavar="FILE")], as_json: AsJson = False) -> None:
    """Check the signatures in an export. It needs no database."""
    from daemons.formats import strict_json
    from daemons.judgments.publishing import verify_export

    with file.open("rb") as stream:
        if len(content := stream.read(_LARGEST_EXPORT + 1)) > _LARGEST_EXPORT:
            raise BadInput(f"{file}: it is larger than {_LARGEST_EXPORT // 10**6} MB")
    verdict = verify_export(strict_json.parse(content, str(file)), str(file))
    (emit_json if as_json else judgment_text.print_verdict)(verdict)
    raise typer.Exit(0 if verdict["ok"] else 1)


@app.command()
def calibration(name: Operator = None, as_json: AsJson = False) -> None:
    """Show how well your own judgments, and the forecasts about each daemon, have turned out."""
    from daemons.judgments import scores

    with workspace() as space:
        view = space.database.read(lambda reader: scores.calibration(reader, person(name).name))
    (emit_json if as_json else judgment_text.print_calibration)(view)


@source_app.command("add")
def add_source(
    source: Annotated[str, typer.Argument(metavar="NAME")],
    name: Who,
    query: Annotated[
        str | None, typer.Option(metavar="CYPHER", help="A read-only query for its value.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Register a source that you control. You alone report for it, and you cannot settle on it."""
    from daemons.service import judging

    with workspace() as space:
        added = judging.add_source(space, person(name), source, query)
    _show_sources([added], as_json)


@source_app.command("list")
def list_sources(as_json: AsJson = False) -> None:
    """List the sources, with who controls each."""
    from daemons.judgments.sources import all_sources

    with workspace() as space:
        _show_sources(space.database.read(all_sources), as_json)


def _show_sources(sources: list[dict[str, Any]], as_json: bool) -> None:
    if as_json:
        emit_json(
            {"sources": [{key: one.get(key) for key in ("name", "controller", "query")} for one in sources]}
        )
        return
    for one in sources:
        paragraph(
            f"{one['name']}, controlled by {one['controller']}"
            + (f": {one['query']}" if "query" in one else "")
        )
    if not sources:
        line("There is no source yet. Register one with `daemons judgment source add`.")
