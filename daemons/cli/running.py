"""`demo` and `run`: one pass of the daemons."""

from pathlib import Path
from typing import TYPE_CHECKING

import typer

from daemons.cli.common import DaemonNames, person, workspace
from daemons.cli.finding_text import print_list
from daemons.cli.output import AsJson, emit_json, line, paragraph, progress_bars, say
from daemons.errors import Refused
from daemons.terminal import one_line

if TYPE_CHECKING:
    from daemons.runs.record import Report
    from daemons.service.workspace import Workspace

app = typer.Typer()
EXAMPLE = Path(__file__).parent.parent / "example.json"


@app.command()
def demo(as_json: AsJson = False) -> None:
    """Load a small invented debate, run the daemons once, and show what they found."""
    from daemons.model.events import timestamp
    from daemons.review import lookup
    from daemons.review.views import record_view
    from daemons.service.imports.importing import Importer

    with workspace() as space:
        _require_no_other_claims(space)
        Importer(space, person("demo")).run([EXAMPLE])
        if not as_json:
            line("The example is an invented debate: its speakers, sources and figures are made up.\n")
        reports = _run(space, None, quiet=as_json)
        queue = space.database.read(lambda reader: lookup.waiting(reader, timestamp(space.clock())))
    views = [record_view(record) for record in queue]
    if as_json:
        emit_json({"findings": views, "browser": space.database.address.browser})
    else:
        line()
        print_list(views)
        _print_next_steps(views[0]["id"] if views else "ID", space)
    _exit_if_failed(reports)


def _require_no_other_claims(space: "Workspace") -> None:
    from daemons.formats.files import read_file

    ours = [ref for ref in read_file(EXAMPLE, space.settings).nodes if ref.label == "Claim"]
    count, known = space.database.read(lambda r: (r.value("count_nodes", {"label": "Claim"}), r.nodes(ours)))
    if count and not known:
        raise Refused(
            "this graph has claims of its own, and the example would be mixed in with them. "
            "Run the demo in another home: set DAEMONS_HOME to a new folder, and unset NEO4J_URI."
        )


def _print_next_steps(id_: str, space: "Workspace") -> None:
    line("What next", "bold")
    line(f"  daemons show {id_}                read a finding in full")
    line(f"  daemons accept {id_} --as NAME    or reject it")
    line("  daemons review                           go through them all by single keys")
    line("  daemons browser                          review in Neo4j Browser")
    line("  daemons serve                            keep the daemons running, with a web page")
    if browser := space.database.address.browser:
        line(f"\nNeo4j Browser: {browser}")
        line("`daemons db status` gives the password, and `daemons db stop` stops the server.")


@app.command()
def run(names: DaemonNames = None, as_json: AsJson = False) -> None:
    """Take up verdicts from Neo4j Browser, run the daemons once, and deliver pending interrupts."""
    from daemons.service.judging import tend_judgments
    from daemons.service.notices.delivery import deliver_pending
    from daemons.service.notices.destinations import addresses
    from daemons.service.verdicts import take_up_verdicts

    with workspace() as space:
        receivers = addresses(space.settings)
        for said in (*take_up_verdicts(space), *tend_judgments(space)):
            say(one_line(said))
        reports = _run(space, names, quiet=as_json)
        for failure in deliver_pending(space, receivers):
            say(f"Warning: {failure}. The next run tries again.")
    if as_json:
        emit_json({"runs": [report.view() for report in reports]})
    _exit_if_failed(reports)


def _run(space: "Workspace", names: list[str] | None, *, quiet: bool) -> list["Report"]:
    from daemons.instruments.registry import chosen, plugin_faults
    from daemons.runs.run import run_pass
    from daemons.store.unseen import unseen

    # A broken file of shapes is the user's to mend, and must not count as a daemon's failure.
    space.gate.own_shapes()
    for fault in plugin_faults():
        say(one_line(f"Warning: {fault}"))
    reports = []
    with progress_bars() as progress:
        for report in run_pass(space, chosen(space.daemons, names), progress):
            reports.append(report)
            if not quiet:
                paragraph(f"{report.daemon}: {report.outcome}: {report.reason}")
                for unchecked in report.unchecked:
                    paragraph(f"not checked, {unchecked}", 2, "dim")
                if report.paused:
                    paragraph("It has failed too often, and has paused itself.", 2, "bold")
    for hidden in unseen(space.database):
        say(one_line(f"Not seen: {hidden}"))
    return reports


def _exit_if_failed(reports: list["Report"]) -> None:
    if any(report.failed for report in reports):
        raise typer.Exit(1)
