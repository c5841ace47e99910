"""The stored questions, waiting, answered or unusable: in the graph, or without one in the home."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from daemons.errors import BadInput, NotFound, Refused
from daemons.gate.tiers import Tier
from daemons.gate.transaction import Transaction
from daemons.model.actor import Machine
from daemons.model.change import AddNode, Operation, RemoveNode, updates
from daemons.model.codec import digest
from daemons.model.fragment import Ref
from daemons.model.prompt import ANSWERED, UNUSABLE, WAITING, Question
from daemons.overwriting import overwrite
from daemons.store.reader import Reader
from daemons.workspace import Workspace


def question_id(model: str, instruction: str, subject: str) -> str:
    return f"question:{subject}:{digest(model + digest(instruction))[:12]}"


@dataclass(frozen=True)
class GraphSpool:
    workspace: Workspace
    actor: Machine

    def find(self, ids: Iterable[str]) -> list[Question]:
        refs = [Ref("Question", id_) for id_ in ids]
        nodes = self.workspace.database.read(lambda reader: reader.nodes(refs))
        return [Question(id=ref.id, **props) for ref, props in nodes.items()]

    def own(self) -> list[Question]:
        return self.workspace.database.read(lambda reader: questions(reader, self.actor.daemon))

    def save(self, changed: Sequence[Question]) -> None:
        # A reply that was paid for is kept even if another process has taken over, which would pay again.
        is_paid = all(question.is_closed for question in changed)
        self.workspace.gate.write(self.actor, lambda tx: _save(tx, changed), fenced=not is_paid)

    def remove(self, unwanted: Sequence[Question]) -> None:
        def write(tx: Transaction) -> None:
            nodes = tx.reader.nodes(question.ref for question in unwanted)
            tx.apply([RemoveNode(ref, props) for ref, props in nodes.items()], Tier.HEARTBEAT)

        if unwanted:
            self.workspace.gate.write(self.actor, write)


@dataclass(frozen=True)
class FolderSpool:
    """Keeps only answers. No timer comes back for the rest, and to give the command again is to ask again."""

    folder: Path
    daemon: str

    def find(self, ids: Iterable[str]) -> list[Question]:
        return _read_files(self._path(id_) for id_ in ids)

    def own(self) -> list[Question]:
        return [q for q in _read_files(self.folder.glob("question-*.json")) if q.daemon == self.daemon]

    def save(self, changed: Sequence[Question]) -> None:
        for question in changed:
            if question.answer:
                self.folder.mkdir(exist_ok=True)
                overwrite({self._path(question.id): question.model_dump_json().encode()})

    def remove(self, unwanted: Sequence[Question]) -> None:
        for question in unwanted:
            self._path(question.id).unlink(missing_ok=True)

    def _path(self, id_: str) -> Path:
        return self.folder / f"{id_.replace(':', '-')}.json"


def _read_files(paths: Iterable[Path]) -> list[Question]:
    found = []
    for path in paths:
        with suppress(OSError, ValidationError):
            found.append(Question.model_validate_json(path.read_bytes()))
    return found


def _save(tx: Transaction, changed: Sequence[Question]) -> None:
    """The first answer stands."""
    nodes = tx.reader.nodes(question.ref for question in changed)
    change: list[Operation] = []
    for question in changed:
        current, wanted = nodes.get(question.ref), question.model_dump(exclude={"id"}, exclude_none=True)
        if current is None:
            change.append(AddNode(question.ref, wanted))
        elif current["stage"] in (ANSWERED, UNUSABLE):
            continue
        else:
            change += updates(question.ref, current, dict.fromkeys(current) | wanted)
        if question.is_closed:
            payload = question.model_dump(include={"rule", "model", "instruction_hash"})
            payload["verdict"] = question.result and question.result.data.get("verdict", "stored")
            tx.log(f"question.{question.stage}", question.finding, payload, question.cause or "")
    tx.apply(change, Tier.HEARTBEAT)


def questions(reader: Reader, daemon: str | None = None, stages: list[str] | None = None) -> list[Question]:
    """Without their briefs."""
    return [Question(**props) for props in reader.records("questions", daemon=daemon, stages=stages)]


def find_question(reader: Reader, id_: str) -> Question:
    """The last one sent about the finding whose id starts so, which may have been vetoed and never raised."""
    prefix = f"question:{id_.strip().lower()}"
    records = reader.records("records_by_prefix", label="Question", prefixes=[prefix])
    findings = sorted({props["finding"] for props in records})
    if len(findings) > 1:
        raise BadInput(f"{id_!r} could be {' or '.join(findings[:5])}")
    if not findings:
        raise NotFound(f"no model has been asked about {id_!r}")
    return Question(**max(records, key=lambda props: props.get("sent_at", "")))


def ask_again(tx: Transaction, ids: Sequence[str]) -> list[str]:
    """Reopens these findings' questions, or all, that got no usable answer. Gives the findings' ids."""
    named = {find_question(tx.reader, id_).finding for id_ in ids}
    unusable = [q for q in questions(tx.reader, stages=[UNUSABLE]) if not ids or q.finding in named]
    reopened = dict.fromkeys(question.finding for question in unusable)
    others = sorted(named - reopened.keys())
    if others:
        raise Refused(f"the question about {others[0]} is answered or still waits")
    afresh = {"stage": WAITING, "cause": None, "losses": None, "first_stop": None}
    for ref, props in tx.reader.nodes(question.ref for question in unusable).items():
        tx.apply(updates(ref, props, afresh), Tier.DECIDE)
        tx.log("question.reopened", props["finding"], {"rule": props["rule"]})
    return list(reopened)
