"""`patch`: for each file, the changes that it takes, and those that it cannot."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from daemons.errors import BadInput
from daemons.files.formats.aif.reader import is_aif
from daemons.files.formats.decisions import holds_decisions
from daemons.files.formats.files import included, is_read_alike, read_file
from daemons.files.formats.tables import sets
from daemons.files.importing import origins
from daemons.files.patching import diffs
from daemons.files.patching.carrier import Carrier
from daemons.files.patching.decided import Decided, read_decided
from daemons.files.patching.editor import CannotHold, Editor, ParsedFiles, Texts
from daemons.files.patching.native import NativeEditor
from daemons.files.patching.steps import PatchStep
from daemons.files.patching.tables.editor import TablesEditor
from daemons.model.fragment import Document, Fragment, Ref
from daemons.model.parsing import strict_json
from daemons.model.parsing.text import encoding_of
from daemons.overwriting import overwrite
from daemons.settings import Settings
from daemons.workspace import Workspace


@dataclass
class Carried:
    file: str
    change: str


@dataclass
class LeftOut:
    file: str
    change: str
    reason: str


@dataclass
class Patch:
    diff: str = ""
    carried: list[Carried] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    written: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


@dataclass
class Surroundings:
    """What a file's patch depends on besides the decisions."""

    settings: Settings
    given: Sequence[Path] = ()
    fetch: Callable[[set[Ref]], Fragment] = lambda refs: Fragment()
    imported: Callable[[], list[Path]] = list


def make_patch(space: Workspace, files: Sequence[Path], given: Sequence[Path], *, write: bool) -> Patch:
    files, read = [file for file in files if not holds_decisions(file)], space.database.read
    around = Surroundings(
        space.settings,
        given,
        lambda refs: Fragment(read(lambda reader: reader.nodes(refs)) if refs else {}),
        cache(lambda: [Path(record.file) for record in read(origins.every_record)]),
    )
    decided, records = space.database.read(
        lambda reader: (read_decided(reader), origins.recorded(reader, map(str, files)))
    )
    patch = Patch()
    for file in files:
        try:
            if not (record := records.get(origins.prefix(str(file)))):
                raise BadInput(
                    f"{file}: it has not been imported from here; run `daemons import` on it first"
                )
            patch_file(patch, file, record, decided, around, write=write)
        except BadInput as error:
            patch.errors.append(str(error))
        except OSError as error:
            patch.errors.append(f"{file}: {error.strerror}")
    return patch


def patch_file(
    patch: Patch, file: Path, record: origins.Record, decided: Decided, around: Surroundings, *, write: bool
) -> None:
    if not is_read_alike(file, around.settings, record.file_hash):
        raise BadInput(
            f"{file}: it was imported with other names for its columns or words, or another date_order; "
            "give `patch` the same --column options and settings, or import it again"
        )
    # This also refuses a file that is too large or wrong, in the words of `import`.
    document = read_file(file, around.settings, around.given)
    editor, members = _editor(file, around), [*sets.members(file), *included(file, around.given)]
    originals = {path: _read(path)[0] for path in members} if editor else {}
    texts = {path: diffs.plain(text) for path, text in originals.items()}
    carrier = Carrier(editor or _Unpatched(document), texts, record, decided, around.fetch)
    carrier.carry()
    patch.carried += [Carried(str(file), words) for words in carrier.carried]
    patch.left_out += [LeftOut(str(file), *why) for why in carrier.left_out.values()]
    changed = {
        path: diffs.restored(text, originals.get(path, "\r\n" * ("\r\n" in originals[file])))
        for path, text in carrier.reading.texts.items()
        if text != texts.get(path)
    }
    patch.diff += "".join(diffs.diff(path, originals.get(path), text) for path, text in changed.items())
    if write and changed:
        _write(changed, originals)
        patch.written += map(str, changed)


def _editor(file: Path, around: Surroundings) -> Editor | None:
    if (suffix := file.suffix.lower()) in (".argdown", ".ad"):
        # It brings a parser and YAML, which most commands need not wait for.
        from daemons.files.patching.argdown.editor import ArgdownEditor

        return ArgdownEditor(file, around.settings, around.given, _shared(file, around))
    if suffix in sets.SUFFIXES:
        return TablesEditor(around.settings.importing)
    try:
        data = strict_json.parse(file.read_bytes(), str(file))
    except BadInput:
        return None
    return NativeEditor(file) if isinstance(data, dict) and not is_aif(data) else None


def _shared(file: Path, around: Surroundings) -> list[Path]:
    if not (own := included(file, around.given)):
        return []
    # Another map may have been imported from any folder above it.
    others = (path for path in around.imported() if path != file.resolve())
    theirs = {part for path in others for part in included(path, path.parents)}
    return [part for part in own if part in theirs]


@dataclass
class _Unpatched:
    """Stands for a format that another program writes, so that its changes are still listed."""

    document: Document

    def read(self, texts: Texts) -> Document:
        return self.document

    def attempts(self, reading: ParsedFiles, step: PatchStep) -> Iterator[Texts]:
        raise CannotHold("only Argdown, tables and the native file are patched; use `daemons export`")

    def noted(self, texts: Texts, notes: dict[str, str]) -> Texts:
        return texts


def _read(path: Path) -> tuple[str, str]:
    """The text and its encoding. The text keeps UTF-8's byte order mark, which a diff must show."""
    content = path.read_bytes()
    encoding = encoding_of(content).removesuffix("-sig")
    return content.decode(encoding, "replace"), encoding


def _write(changed: Texts, originals: Texts) -> None:
    contents = {}
    for path, text in changed.items():
        present, encoding = _read(path) if path.exists() else (None, "utf-8")
        if present != originals.get(path):
            raise BadInput(f"{path}: it changed while the patch was made, so it was not written")
        try:
            contents[path] = text.encode(encoding)
        except UnicodeEncodeError as error:
            lacking = text[error.start]
            raise BadInput(f"{path}: {encoding} has no {lacking!r}; save the file as UTF-8") from error
    overwrite(contents, new_like=next(iter(originals)))
