"""Finds the records that hold the words, and rewrites them in logged batches. People's graph stays."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from daemons.errors import Blocked, NotFound
from daemons.files.importing.origins import unfinished_imports
from daemons.gate.tiers import erasing_tier
from daemons.gate.transaction import Transaction
from daemons.model.actor import Machine, Person
from daemons.model.chain import ERASED, payload_of
from daemons.model.change import Operation, RemoveNode, SetProperty, touched, updates
from daemons.model.events import LOG, SEALED, event_ref
from daemons.model.finding import Status
from daemons.model.fragment import Props, Ref
from daemons.model.quoting import GONE, Wordings
from daemons.model.vocabulary import CLAIM
from daemons.overwriting import overwrite
from daemons.progress import Progress, unwatched
from daemons.review import ledger, lookup
from daemons.review.handing_over import applying_host
from daemons.review.life import WORDS_ERASED, Transition, transition
from daemons.service.admin.purge import BATCH, files_to_remove
from daemons.service.erasure.scope import Scope, change_of, claims_of
from daemons.service.log import live
from daemons.signals.vector_cache import text_hash
from daemons.store.queries import VERDICT
from daemons.store.reader import Reader
from daemons.workspace import Workspace

_KEEPER = Machine("scheduler", "erasure")
_INDEXES = ("catalog/*.sqlite*", "neighbours.*")
# The findings come last. They are how a deleted claim is noticed, and its words known, after an interruption.
_MENDS: dict[str, Callable[[Scope, Props], Props | None]] = {
    "Embedding": lambda _scope, _props: None,
    "Question": Scope.question,
    "Event": Scope.event,
    "Daemon": Scope.daemon,
    "Decision": Scope.decision,
    "Finding": Scope.finding,
}


@dataclass(frozen=True)
class Erasure:
    scope: Scope
    due: dict[str, list[Ref]]
    """By label."""
    standing: list[str]
    """The claims that are still in the graph, from where a run may quote them again."""

    @property
    def counts(self) -> dict[str, int]:
        return {f"{label.lower()}s": len(refs) for label, refs in self.due.items()}


def forget_deleted(space: Workspace) -> list[str]:
    """A chore. It leaves the log and the stored inverses, so that a deletion can still be undone."""
    if not (deleted := space.database.read(_deleted)):
        return []
    erase(space, _plan(space, Scope(deleted)), _KEEPER)
    with suppress(Blocked), space.catalog.current():
        return [f"Deleted claims whose words have left the findings and stored answers: {len(deleted):,}."]
    return []


def _deleted(reader: Reader) -> set[str]:
    ((ids, readings, accepted),) = reader.rows("quoted_claims", awaited=bool(applying_host(reader)))
    faults = (fault for one in readings for fault in json.loads(one["answer"]).get("faults", ()))
    added = touched(step for one in accepted for step in ledger.inverse_of(one))[0]
    ids = {id_ for id_ in ids if isinstance(id_, str)} | {id_ for one in faults for id_ in claims_of(one)}
    ids |= {ref.id for ref in added if ref.label == CLAIM}
    deleted: set[str] = ids and ids - {ref.id for ref in reader.captions(CLAIM, list(ids), ("text",), 1)}
    # A read that went wrong looks like an empty graph, and an import may be about to bring a claim back.
    return deleted if deleted and reader.count_nodes(CLAIM) and not unfinished_imports(reader) else set()


def plan(space: Workspace, claims: Iterable[str], who: str | None, progress: Progress = unwatched) -> Erasure:
    """`who` is an author's id or name, or the name under which someone decided."""

    def look(reader: Reader) -> Scope:
        scope = Scope(set(claims), names=[who] if who else [], asked=True)
        with suppress(NotFound):
            if who and (author := lookup.author(reader, who)):
                scope.author = author.id
                scope.claims |= set(lookup.asserted_by(reader, author.id))
                name = str((reader.node(author) or {}).get("name", author.id))
                # A name that another author has too does not say who acted.
                scope.names = list({who, author.id, *[name] * (len(lookup.namesakes(reader, name)) == 1)})
        return scope

    return _plan(space, space.database.read(look), progress)


def _plan(space: Workspace, scope: Scope, progress: Progress = unwatched) -> Erasure:
    labels = ("Question", "Finding", *(("Daemon", "Decision") if scope.asked else ()))
    records = {label: space.database.read(partial(_records, label)) for label in labels}
    if scope.asked:
        events = live.exported(space, lambda _, done, total: progress("Reading the log", done, total))
        records["Event"] = [event | {"id": event_ref(event["seq"]).id} for event in events]
    claims = space.database.read(lambda reader: reader.all_nodes(CLAIM))
    texts = {claim.get("id"): str(claim.get("text", "")) for claim in claims}
    standing = {str(id_): texts.pop(id_) for id_ in scope.claims & texts.keys()}
    # What another claim says too is that claim's to keep.
    kept = set(texts.values())
    known = {*standing.items(), *_wordings(scope, records)}
    scope.wordings = Wordings((id_, text) for id_, text in known if text not in kept and text != GONE)
    scope.findings = {props["id"] for props in records["Finding"] if scope.is_about(props)}
    hashes = set(map(text_hash, kept))
    embeddings = space.database.read(lambda reader: reader.value("ids_by_prefix", prefix="embedding:"))
    due = {"Embedding": [Ref("Embedding", id_) for id_ in embeddings if id_.split(":")[-1] not in hashes]}
    for label in (label for label in _MENDS if label in records):
        refs = ((Ref(label, props["id"]), props) for props in records[label])
        due[label] = [ref for ref, props in refs if _change(scope, ref, props)]
    return Erasure(scope, due, sorted(standing))


def _records(label: str, reader: Reader) -> list[Props]:
    return reader.records("records", {"label": label})


def _wordings(scope: Scope, records: dict[str, list[Props]]) -> Iterator[tuple[str, str]]:
    for props in records["Finding"]:
        for ids, texts in (("about", "texts"), ("quoted", "quoted_texts")):
            pairs = zip(props.get(ids, ()), props.get(texts, ()), strict=False)
            yield from (pair for pair in pairs if pair[0] in scope.claims)
        yield from scope.texts_in(change_of(props))
    for props in records.get("Decision", ()):
        yield from scope.texts_in(ledger.inverse_of(props))
    for props in records.get("Event", ()):
        yield from scope.texts_in(change_of(payload_of(props)))


def _change(scope: Scope, ref: Ref, props: Props) -> list[Operation]:
    wanted = _MENDS[ref.label](scope, props | {"id": ref.id})
    return [RemoveNode(ref, props)] if wanted is None else updates(ref, props, wanted)


def erase(
    space: Workspace, planned: Erasure, by: Person | Machine, reason: str = "", progress: Progress = unwatched
) -> None:
    scope, done = planned.scope, 0
    space.gate.write(by, partial(_mend_verdicts, scope))
    _mend_home(space.home, scope)
    for refs in planned.due.values():
        for batch in (refs[start : start + BATCH] for start in range(0, len(refs), BATCH)):
            space.gate.write(by, partial(_batch, scope, batch, reason))
            progress("Erasing", done := done + len(batch), sum(planned.counts.values()))


def _batch(scope: Scope, refs: Sequence[Ref], reason: str, tx: Transaction) -> None:
    changes = {ref: _change(scope, ref, props) for ref, props in tx.reader.nodes(refs).items()}
    if not (change := [step for steps in changes.values() for step in steps]):
        return
    tx.apply(change, erasing_tier(tx.actor))
    label, reason = refs[0].label, scope.redacted(reason)
    if label != "Event":
        tx.log("words.erased", "graph", {f"{label.lower()}s": sum(map(bool, changes.values()))}, reason)
    for key in SEALED if label == "Event" else ():
        erased = (step.node.id for step in change if isinstance(step, SetProperty) and step.key == key)
        if events := sorted(int(id_.removeprefix("event:")) for id_ in erased):
            tx.log(ERASED, LOG.id, {"events": events, "fields": [key]}, reason)
    records = lookup.with_ids(tx.reader, [ref.id for ref in refs if ref.id in scope.findings])
    waiting = (record for record in records if record.status in (Status.OPEN, Status.CONFIRMED))
    transition(tx, [Transition(record, Status.INVALIDATED, WORDS_ERASED) for record in waiting])


def _mend_verdicts(scope: Scope, tx: Transaction) -> None:
    """Only our answers. The rest of a verdict is its author's."""
    answers = ((key, old, scope.redacted(old)) for key, old in tx.reader.rows("verdict_messages"))
    if change := [
        SetProperty(Ref(VERDICT, key), "message", None, new) for key, old, new in answers if new != old
    ]:
        tx.apply(change, erasing_tier(tx.actor))
        tx.log("words.erased", "graph", {"verdicts": len(change)})


def _mend_home(home: Path, scope: Scope) -> None:
    for path in home.glob("digests/????-??-??.md"):
        old = path.read_text(encoding="utf-8", errors="replace")
        if (new := "\n".join(scope.redacted(old.split("\n")))) != old:
            overwrite({path: new.encode()})
    for path in files_to_remove(home, _INDEXES if scope.asked else ()):
        path.unlink(missing_ok=True)
