"""The live log: exporting it, verifying it, and going on after a restore."""

from collections.abc import Iterable, Iterator
from functools import partial

from daemons.errors import DaemonsError, Refused
from daemons.gate.anchor import is_in_log
from daemons.gate.transaction import Transaction
from daemons.model.actor import Person
from daemons.model.chain import ERASED, MOST_FAULTS, Chain, Check, Verdict, missing
from daemons.model.events import GENESIS, LOG
from daemons.model.fragment import Props
from daemons.progress import Progress, unwatched
from daemons.review.judgments.integrity import Replay
from daemons.service.log import reading
from daemons.service.log.reading import number_of, recent
from daemons.store.reader import Reader
from daemons.workspace import Workspace


def exported(workspace: Workspace, progress: Progress = unwatched) -> Iterator[Props]:
    """The log as it is now, with its last event marked. Raises at the end if that is not the head."""
    newest, head = workspace.database.read(_ends)
    whole = False
    for event in _events(workspace, max(newest, number_of(head)), "Exporting the log", progress):
        event.pop("id", None)
        whole = (event["seq"], event.get("hash")) == (head.get("seq"), head.get("hash"))
        yield event | {"head": True} if whole else event
    if not whole and (newest or number_of(head)):
        raise DaemonsError("the log does not end at its head, so this export will not verify")


def verify_live(workspace: Workspace, progress: Progress = unwatched) -> Verdict:
    """The chain, its head in the graph, and the head kept in the home. Others may write meanwhile."""
    replay, (start, _) = Replay(), workspace.database.read(_ends)
    verdict = _verify_graph(workspace, progress, [replay])
    if not verdict.ok and workspace.database.read(lambda reader: recent(reader, 1, kind=ERASED, after=start)):
        # Values went while they were being read, and the event that says so came too late.
        return verify_live(workspace, progress)
    for fault in workspace.database.read(replay.faults_in_graph):
        verdict.add(fault)
    try:
        kept = workspace.anchor.read()
    except DaemonsError as error:
        verdict.add(str(error))
        return verdict
    # Another process may have moved the kept head.
    workspace.database.catch_up()
    if kept is None:
        if verdict.events:
            verdict.notes.append("This home keeps no head of this log yet, so a full rewrite would not show.")
    elif not workspace.database.read(partial(is_in_log, kept)):
        sound = verdict.ok
        how = "cut back or restored" if kept["seq"] > verdict.events else "rewritten or replaced"
        verdict.add(
            f"event {kept['seq']}, as kept in {workspace.anchor.path}, is not in the log: it was {how}"
        )
        if sound:
            verdict.notes.append("If you restored a backup on purpose: daemons log reanchor --reason TEXT")
    return verdict


def reanchor(workspace: Workspace, who: Person, reason: str, progress: Progress = unwatched) -> int | None:
    """Trusts the log as it now stands, and logs that. Gives the event, or `None` if there was no need."""
    if not (verdict := _verify_graph(workspace, progress)).ok:
        raise Refused(
            f"the log is broken in itself, and a new anchor would not mend that: {verdict.faults[0]}"
        )
    try:
        kept = workspace.anchor.read()
    except DaemonsError:
        kept = None
    if kept and workspace.database.read(partial(is_in_log, kept)):
        return None

    def record(tx: Transaction) -> Props:
        tx.log("log.reanchored", LOG.id, {"given_up": kept}, reason)
        return tx.head

    head = workspace.gate.write(who, record)
    workspace.anchor.keep(head)
    return int(head["seq"])


def _verify_graph(workspace: Workspace, progress: Progress, checks: Iterable[Check] = ()) -> Verdict:
    newest, head = workspace.database.read(_ends)
    chain, last = Chain(checks), number_of(head)
    for event in _events(workspace, max(newest, last), "Verifying the log", progress):
        chain.add(event)
    verdict = chain.close()
    for id_, seq in workspace.database.read(lambda reader: reader.rows("stray_events", limit=MOST_FAULTS)):
        verdict.add(f"the event with the id {id_!r:.80} has the number {seq!r:.80}")
    if not head:
        if verdict.events:
            verdict.add("the head of the log is missing from the graph")
    elif last > chain.newest:
        verdict.add(f"{missing(chain.newest + 1, last)} from the end")
    elif last < chain.newest:
        verdict.add(f"the head of the log names event {last}, but the log goes on to event {chain.newest}")
    elif (expected := verdict.head if last else GENESIS) and expected != head.get("hash"):
        verdict.add(f"event {last} is not the one that the head of the log names")
    return verdict


def _ends(reader: Reader) -> tuple[int, Props]:
    # In this order, a write between the two reads cannot leave an event beyond the head.
    newest = max(map(number_of, recent(reader, 1)), default=0)
    return newest, reader.node(LOG) or {}


def _events(workspace: Workspace, last: int, task: str, progress: Progress) -> Iterator[Props]:
    after = 0
    while after < last and (page := workspace.database.read(partial(_page, after))):
        yield from (event for event in page if event["seq"] <= last)
        after = page[-1]["seq"]
        progress(task, min(after, last), last)


def _page(after: int, reader: Reader) -> list[Props]:
    return reader.records("events", after=after, limit=reading.PAGE)
