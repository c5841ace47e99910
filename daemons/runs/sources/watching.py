"""Checks the sources of a database or of files, and keeps what is learned: in the graph, or in the home."""

import secrets
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import TypeAdapter, ValidationError

from daemons.gate.tiers import Tier, stamped
from daemons.gate.transaction import Transaction
from daemons.model.actor import Machine
from daemons.model.change import AddNode, Operation, updates
from daemons.model.fragment import Props, Ref
from daemons.model.graph import ArgumentGraph
from daemons.model.learned import SOURCE_CHECK, check_ref, with_learned
from daemons.model.vocabulary import SOURCE
from daemons.overwriting import overwrite
from daemons.progress import Progress, unwatched
from daemons.review import daemon_state
from daemons.runs.sources.rotation import due_in, is_due
from daemons.settings.importing import Sources
from daemons.store.reader import Reader
from daemons.store.snapshot import read_graph, source_checks
from daemons.workspace import Workspace

DAEMON = "staleness"
_PER_WRITE = 50
_KEPT = TypeAdapter(dict[str, Props])


def watch_sources(
    space: Workspace, progress: Progress = unwatched, must_stop: Callable[[], bool] = lambda: False
) -> str | None:
    """Says what it did, if anything was due."""
    if not space.settings.sources.check or not space.database.read(partial(_has_work, space)):
        return None
    try:
        # Two passes at once would ask a host twice, and count a failure twice.
        with FileLock(space.home / "sources.lock", timeout=0):
            return _pass(space, progress, must_stop)
    except Timeout:
        return "Another process is checking the sources."
    except OSError as error:
        return f"The sources could not be checked: {error}"


def _has_work(space: Workspace, reader: Reader) -> bool:
    """Spares reading the whole graph."""
    if _is_paused(reader):
        return False
    checks, now = source_checks(reader), space.clock()
    refs = (check_ref(source.get("url"), source.get("doi")) for source in reader.all_nodes(SOURCE))
    return any(is_due(checks.get(ref), space.settings.sources, now) for ref in refs if ref)


def _is_paused(reader: Reader) -> bool:
    """The checks are urgent work: they bring the news of retractions."""
    return daemon_state.is_stopped(daemon_state.state_of(reader, DAEMON), urgent=True)


def _pass(space: Workspace, progress: Progress, must_stop: Callable[[], bool]) -> str:
    # Only a pass should pay for loading its libraries.
    from daemons.runs.sources.checking import check_sources

    settings, now, paused = space.settings.sources, space.clock(), False
    actor = Machine(DAEMON, f"sources:{secrets.token_hex(4)}")
    checks = space.database.read(source_checks)
    due = due_in(space.database.read(read_graph), checks, settings, now)

    def keep(learned: dict[Ref, Props]) -> None:
        nonlocal paused
        items = list(learned.items())
        for start in range(0, len(items), _PER_WRITE):
            space.gate.write(actor, partial(_write, dict(items[start : start + _PER_WRITE])))
        paused = space.database.read(_is_paused)

    done = check_sources(due, checks, settings, now, keep, progress, lambda: paused or must_stop())
    return f"Sources checked: {done:,} of {len(due):,} that were due."


def _write(learned: dict[Ref, Props], tx: Transaction) -> None:
    present = tx.reader.nodes(learned)
    change: list[Operation] = [
        AddNode(ref, _without_none(learned[ref])) for ref in learned if ref not in present
    ]
    for ref, current in present.items():
        change += updates(ref, current, learned[ref] | {"run": tx.provenance["run"]})
    tx.apply(stamped(change, tx.provenance), Tier.OBSERVE)
    tx.log("sources.checked", DAEMON, {"count": len(learned), "run": tx.provenance["run"]})


def checked_online(
    graph: ArgumentGraph, home: Path, settings: Sources, now: datetime, progress: Progress
) -> None:
    """For files. Failures add up in the home, as they do in a database."""
    from daemons.runs.sources.checking import check_sources

    file, checks = home / "source-checks.json", dict[Ref, Props]()
    # If the file is damaged, every source is checked afresh.
    with suppress(FileNotFoundError, ValidationError):
        kept = _KEPT.validate_json(file.read_bytes())
        checks |= {Ref(SOURCE_CHECK, id_): check for id_, check in kept.items()}

    def keep(learned: dict[Ref, Props]) -> None:
        checks.update({ref: _without_none(checks.get(ref, {}) | new) for ref, new in learned.items()})
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        overwrite({file: _KEPT.dump_json({ref.id: check for ref, check in checks.items()})})

    if due := due_in(graph, checks, settings, now):
        check_sources(due, dict(checks), settings, now, keep, progress)
    with_learned(graph, checks)


def _without_none(props: Props) -> Props:
    return {key: value for key, value in props.items() if value is not None}
