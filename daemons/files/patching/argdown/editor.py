"""Makes a step in an Argdown map, by the smallest edit that says it."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from daemons.files.formats import kept_ids
from daemons.files.formats.argdown.reader import read_argdown
from daemons.files.formats.works import one_source_per_address
from daemons.files.patching.argdown.arguments import ArgumentEdit
from daemons.files.patching.argdown.metadata import MetadataEdit
from daemons.files.patching.argdown.parts import Whole
from daemons.files.patching.editor import CannotHold, ParsedFiles, Texts
from daemons.files.patching.steps import PatchStep
from daemons.model.fragment import Document, Edge, Ref
from daemons.settings import Settings


class ArgdownEditor:
    def __init__(
        self, file: Path, settings: Settings, given: Sequence[Path], shared: Collection[Path]
    ) -> None:
        """`shared` are the included files that other maps have too, where an edit would change those."""
        self._file, self._settings, self._given, self._shared = file, settings, given, shared

    def read(self, texts: Texts) -> Document:
        content = texts[self._file].encode()
        return one_source_per_address(
            read_argdown(content, str(self._file), self._settings, self._given, texts)
        )

    def attempts(self, reading: ParsedFiles, step: PatchStep) -> Iterator[Texts]:
        whole, blocked = Whole(self._file, reading.texts, self._given), None
        subject = step.subject
        is_relation = isinstance(subject, Ref) or (
            isinstance(subject, Edge) and subject.type == "CONTRADICTS"
        )
        edit_class = ArgumentEdit if is_relation else MetadataEdit
        for gently, linking in ((True, False), (False, False), (True, True)):
            edit = edit_class(self._file, whole, reading, step, gently, linking)
            edit.make()
            texts = whole.parted(edit.page.text)
            blocked = next((path for path in self._shared if texts[path] != reading.texts[path]), None)
            if not blocked:
                yield texts
        if blocked:
            raise CannotHold(f"it stands in {blocked.name}, which another map includes too")

    def noted(self, texts: Texts, notes: dict[str, str]) -> Texts:
        lines = texts[self._file].split("\n")
        present = {at: found[1] for at, line in enumerate(lines) if (found := kept_ids.COMMENT.match(line))}
        text = "\n".join(line for at, line in enumerate(lines) if at not in present or present[at] in notes)
        if new := "".join(f"// graph-id {note}\n" for note in notes if note not in present.values()):
            apart = not kept_ids.COMMENT.match(text.rstrip("\n").rpartition("\n")[2])
            text = text.removesuffix("\n") + "\n" + "\n" * (apart and not text.endswith("\n\n")) + new
        return texts | {self._file: text}
