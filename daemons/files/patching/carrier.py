"""Takes one file through the decisions. A change is kept only if the file then reads exactly as it should."""

from collections.abc import Callable

from daemons.errors import BadInput
from daemons.files.formats.kept_ids import with_kept_ids
from daemons.files.formats.merge import in_scope
from daemons.files.importing.origins import Record
from daemons.files.importing.peoples_work import Past
from daemons.files.importing.rewording import with_former_ids
from daemons.files.patching.decided import Decided, Subject
from daemons.files.patching.editor import CannotHold, Editor, ParsedFiles, Texts
from daemons.files.patching.matching import agrees, needed_notes
from daemons.files.patching.steps import PatchStep, PatchSteps
from daemons.model.fragment import Document, Fragment, Ref

_NO_WAY = "the format has no way to say this here without changing something else"


class Carrier:
    def __init__(
        self,
        editor: Editor,
        texts: Texts,
        record: Record,
        decided: Decided,
        fetch: Callable[[set[Ref]], Fragment],
    ) -> None:
        self._editor, self._record, self._decided, self._fetch = editor, record, decided, fetch
        self._past, self._fetched, self._graph = Past(record, decided.changes), set[Ref](), Fragment()
        self.reading = self._parsed(texts, editor.read(texts))
        self.carried: list[str] = []
        self.left_out: dict[Subject, tuple[str, str]] = {}
        """The change in words, and the reason."""

    def carry(self) -> None:
        decided = self._decided
        steps, before = PatchSteps(decided, self._record.entries_for_patch(), self._past.added), -1
        # One change may clear the way for another, as when an argument goes after its undercut.
        while before < len(self.carried):
            before, self.left_out = len(self.carried), {}
            for subject in decided.subjects:
                if step := steps.step(subject, self.reading.document):
                    if reason := step.obstacle or self._make(step):
                        self.left_out[subject] = step.words, reason
                        steps.stranded |= (step.wanted.nodes.keys() & decided.added) - set(
                            self.reading.document.nodes
                        )
                    else:
                        self.carried.append(step.words)
        if not decided.judged.isdisjoint(self.reading.document.nodes):
            noted = self._tried(self.reading.texts, self.reading.document)
            if noted and noted.texts != self.reading.texts:
                self.reading = noted
                self.carried.append("note the ids that rejections and confirmations name")

    def _make(self, step: PatchStep) -> str | None:
        """Gives the reason if it cannot."""
        try:
            for texts in self._editor.attempts(self.reading, step):
                if reading := self._tried(texts, step.wanted):
                    self.reading = reading
                    return None
        except CannotHold as reason:
            return str(reason)
        except BadInput:
            return _NO_WAY
        return _NO_WAY

    def _tried(self, texts: Texts, wanted: Fragment) -> ParsedFiles | None:
        """The texts with the notes on ids that they need, if they then say what is wanted."""
        try:
            read = self._editor.read(texts)
            reading = self._parsed(texts, read)
            notes = needed_notes(read, reading.document, wanted, self._decided.judged, self._record.scope)
            if notes.keys() != set(read.id_notes):
                texts = self._editor.noted(texts, notes)
                reading = self._parsed(texts, self._editor.read(texts))
        except BadInput:
            return None
        return reading if agrees(reading.document, wanted) else None

    def _parsed(self, texts: Texts, read: Document) -> ParsedFiles:
        """Under the ids that `import` would give it."""
        said = in_scope(with_kept_ids(read), self._record.scope)
        unknown = (said.nodes.keys() ^ self._record.nodes) - self._fetched
        self._graph.nodes |= self._fetch(unknown).nodes
        self._fetched |= unknown
        document = with_former_ids(said, self._past, self._graph)
        return ParsedFiles(texts, document, dict(zip(document.nodes, read.nodes, strict=True)))
