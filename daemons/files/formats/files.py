"""From paths to documents. The suffix tells the format, and failing that the content."""

import hashlib
import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from daemons.errors import BadInput
from daemons.files.formats.aif.reader import is_aif, read_aif
from daemons.files.formats.argdown.config import in_strict_project
from daemons.files.formats.decisions import holds_decisions
from daemons.files.formats.kept_ids import with_kept_ids
from daemons.files.formats.kialo.outline import HEAD, is_kialo
from daemons.files.formats.native.reader import is_native, read_native
from daemons.files.formats.rdf.signs import holds_arguments, is_rdf
from daemons.files.formats.retraction_watch import Notices, read_notices
from daemons.files.formats.tables import naming, sets
from daemons.files.formats.tables.reader import read_tables
from daemons.files.formats.works import one_source_per_address
from daemons.model.fragment import Document
from daemons.model.parsing import strict_json
from daemons.model.parsing.faults import NotRead, shown
from daemons.model.parsing.text import decode_loosely, decode_text, guessed_letters, read_start
from daemons.progress import Progress
from daemons.settings import Settings
from daemons.startup import collector_paused

_ARGDOWN = (".argdown", ".ad")
_JSON = (".json", ".aif", ".xaif")
_RDF = (".ttl", ".nt", ".rdf", ".owl", ".xml")
_SUFFIXES = (*_JSON, *_ARGDOWN, *sets.SUFFIXES, ".txt", *_RDF)
_JSON_START = re.compile(r'\s*(?:\{\s*["}]|\[\s*[{\]]|\Z)')
_GRAPH_SIGN = re.compile(r'"nodeID"\s*:|"claims"\s*:\s*\[')
_GRAPH_KEY = re.compile(
    r"""["'{,\s](?:claims|nodes|edges|aif|arguments|sources|authors)["']?\s*:""", re.IGNORECASE
)
_KIALO_TITLE = re.compile(r'\s*"?discussion (?:title|name) ?:', re.IGNORECASE)
_KIALO_CLAIM = re.compile(
    r'^"?1\.(?:1\. (?:pro|con|thesis):| (?:thesis|question):)', re.IGNORECASE | re.MULTILINE
)
# A spreadsheet puts a whole line in quotes, or fills a short one up with empty cells.
_IN_CELLS = re.compile(
    r'(?im)^"(?:[\d.]+ (?:pro|con|thesis):|discussion (?:title|name))|^[,;]+\r?$|\A.*[,;]\r?$'
)
_BINARY = ("%PDF", "PK\x03", "\ufffdPNG")
_MOST_NAMED = 3


def _read_kialo(content: bytes, file: str) -> Document:
    # A reader with a large parser is loaded by its first file.
    from daemons.files.formats.kialo.reader import read_kialo

    return read_kialo(content, file)


def _read_json(content: bytes, file: str, settings: Settings) -> Document:
    data = strict_json.parse(content, file)
    if not isinstance(data, dict):
        raise NotRead(
            f'{file}: top level: not an argument graph; expected an object with "claims" or "nodes"'
        )
    return read_aif(data, file, settings.importing) if is_aif(data) else read_native(data, file)


def _read_tables(content: bytes, file: str, settings: Settings) -> Document:
    if _is_kialo_as_table(decode_loosely(content[:HEAD])):
        if _IN_CELLS.search(decode_text(content, file)):
            cause = "a Kialo export that a spreadsheet has saved again; import the .txt file that Kialo gave"
            raise BadInput(f"{file}: line 1: it is {cause}")
        return _read_kialo(content, file)
    given, limit = Path(file), settings.importing.max_megabytes
    return read_tables(
        {member: content if member == given else _content(member, limit) for member in sets.members(given)},
        settings.importing,
    )


def _read(content: bytes, path: Path, settings: Settings, given: Sequence[Path]) -> Document:
    file, suffix, head = str(path), path.suffix.lower(), decode_loosely(content[:HEAD])
    if suffix in _ARGDOWN:
        from daemons.files.formats.argdown.reader import read_argdown

        return one_source_per_address(read_argdown(content, file, settings, given))
    if suffix in sets.SUFFIXES:
        return one_source_per_address(_read_tables(content, file, settings))
    if suffix == ".txt":
        if not is_kialo(head):
            cause = 'not a Kialo export; expected "Discussion Title:" or "Discussion Name:"'
            raise NotRead(f"{file}: line 1: {cause}")
        return one_source_per_address(_read_kialo(content, file))
    # No sources are joined from here on, since an export must read back exactly as it was written.
    if _JSON_START.match(head):
        return _read_json(content, file, settings)
    if suffix in (".ttl", ".nt") or (is_rdf(head) and not head.startswith(_BINARY)):
        from daemons.files.formats.rdf.reader import read_rdf

        return read_rdf(content, file, settings)
    if _KIALO_TITLE.match(head):
        return one_source_per_address(_read_kialo(content, file))
    if suffix in _JSON and not head.lstrip().startswith(("<", *_BINARY)):
        return _read_json(content, file, settings)
    raise NotRead(f"{file}: neither its name nor its content is that of a format that is read")


def find_files(
    paths: Sequence[Path], passed_over: list[str] | None = None, settings: Settings | None = None
) -> list[Path]:
    """Each file once, in the order of `paths`. Any named file is taken, unless another includes it."""
    found: dict[Path, Path] = {}
    for path in paths:
        with _os_errors(path):
            path.stat()
            for file in _wanted(path, passed_over, settings or Settings()) if path.is_dir() else [path]:
                first = sets.members(file)[0]
                found.setdefault(Path(os.path.realpath(first)), first)
    parts: set[Path] = set()
    for real, file in found.items():
        # Of maps that include each other, the first stands for all.
        if real not in parts:
            parts.update(included(file, paths))
    return [file for real, file in found.items() if real not in parts]


def read_file(path: Path, settings: Settings, given: Sequence[Path] = ()) -> Document:
    """`given` is what the user named: a map may include files from a folder among them that holds it."""
    content = _content(path, settings.importing.max_megabytes)
    with collector_paused():
        document = with_kept_ids(_read(content, path, settings, given))
    if not document.nodes:
        document.skipped.append("the file holds no claims")
    for member in [*sets.members(path), *included(path, given)]:
        own = member == path
        if guess := guessed_letters(content if own else _content(member, settings.importing.max_megabytes)):
            place = f"line {guess[0]}" + ("" if own else f" of {member.name}")
            advice = f"if {shown(guess[1])} looks wrong, save the file as UTF-8"
            document.skipped.append(f"{place}: not UTF-8, so taken as Windows-1252; {advice}")
    return document


def content_hash(path: Path, settings: Settings | None = None, given: Sequence[Path] = ()) -> str:
    """It changes with any of the files that `read_file` reads for this path, and with how they are read."""
    hashes = []
    for member in [*sets.members(path), *included(path, given)]:
        with _os_errors(member), member.open("rb") as stream:
            hashes.append(hashlib.file_digest(stream, "sha256").hexdigest())
    if path.suffix.lower() in _ARGDOWN and in_strict_project(path, []):
        hashes.append("strict")
    whole = hashes[0] if len(hashes) == 1 else hashlib.sha256(" ".join(hashes).encode()).hexdigest()
    return f"{whole}:{way}" if settings and (way := _way_of_reading(path, settings)) else whole


def is_read_alike(path: Path, settings: Settings, former_hash: str) -> bool:
    """Whether these settings read the file as those of a `content_hash` did, even if it was edited since."""
    return former_hash.partition(":")[2] == _way_of_reading(path, settings)


def _way_of_reading(path: Path, settings: Settings) -> str:
    named = path.suffix.lower() in sets.SUFFIXES and naming.fingerprint(settings.importing)
    if path.suffix.lower() in _RDF and settings.languages != Settings.model_fields["languages"].default:
        named = " ".join(settings.languages)
    return hashlib.sha256(named.encode()).hexdigest()[:16] if named else ""


def read_retractions(path: Path, settings: Settings, progress: Progress) -> Notices:
    with collector_paused():
        return read_notices(_content(path, settings.importing.max_megabytes), str(path), progress)


def included(path: Path, given: Sequence[Path]) -> list[Path]:
    if path.suffix.lower() not in _ARGDOWN:
        return []
    from daemons.files.formats.argdown.includes import parts_of

    return parts_of(path, given)


def _is_kialo_as_table(head: str) -> bool:
    # A real table may have such a title above its header.
    return bool(_KIALO_TITLE.match(head) and _KIALO_CLAIM.search(head))


def _wanted(folder: Path, passed_over: list[str] | None, settings: Settings) -> list[Path]:
    """A folder of debates often holds a readme or a licence too."""
    by_lack: dict[str | None, list[Path]] = defaultdict(list)
    for file in _files_under(folder):
        by_lack[_what_it_is_not(file, settings)].append(file)
    if not (wanted := by_lack.pop(None, None)):
        raise NotRead(
            f"{folder}: the folder has no argument graph; no Kialo export or table of claims is in it"
        )
    if passed_over is not None:
        passed_over += (_passed_over(folder, files, str(lack)) for lack, files in by_lack.items())
    return wanted


def _passed_over(folder: Path, files: list[Path], expected: str) -> str:
    if len(files) == 1:
        return f"{files[0]}: passed over, since it is not {expected}"
    names = [str(file.relative_to(folder)) for file in files[:_MOST_NAMED]] + ["…"] * (
        len(files) > _MOST_NAMED
    )
    return f"{folder}: {len(files):,} files passed over, since none is {expected}: {', '.join(names)}"


def _what_it_is_not(file: Path, settings: Settings) -> str | None:
    """What a file with this suffix would have to be, if it is something else."""
    suffix = file.suffix.lower()
    try:
        if suffix == ".txt" and not is_kialo(_head(file)):
            return "a Kialo export"
        if suffix == ".json" and _is_other_json(file, settings):
            return "an argument graph in JSON"
        if suffix in _RDF and not holds_arguments(_head(file)):
            return "an argument graph in RDF"
        if sets.is_other_table(file, settings.importing) and not _is_kialo_as_table(_head(file)):
            return "a table of claims"
    except OSError:
        pass  # Reading it will name the cause, without stopping the other files.
    return None


def _is_other_json(file: Path, settings: Settings) -> bool:
    """Such as a project's `package.json`. A broken argument graph is none, so that its fault is named."""
    head = _head(file)
    # Most graphs show it early, and need not be parsed twice.
    if _GRAPH_SIGN.search(head) or not head.strip() or holds_decisions(file):
        return False
    try:
        data = strict_json.parse(_content(file, settings.importing.max_megabytes), str(file))
    except BadInput:
        return not (_GRAPH_KEY.search(head) or is_kialo(head) or holds_arguments(head))
    return not (isinstance(data, dict) and (is_aif(data) or is_native(data)))


def _head(file: Path) -> str:
    return decode_loosely(read_start(file, HEAD))


def _files_under(folder: Path) -> list[Path]:
    files: list[Path] = []
    for parent, folders, names in os.walk(folder, onerror=_raise):
        folders[:] = [name for name in folders if not name.startswith(".") and name != "node_modules"]
        files += (Path(parent, name) for name in names if not name.startswith("."))
    if readable := sorted(file for file in files if file.suffix.lower() in _SUFFIXES):
        return readable
    raise NotRead(f"{folder}: the folder has no file ending in {', '.join(_SUFFIXES)}")


def _raise(error: OSError) -> None:
    raise error


def _content(path: Path, megabytes: int) -> bytes:
    limit = megabytes * 1_000_000
    with _os_errors(path), path.open("rb") as stream:
        # A pipe has no size until it is read.
        if path.stat().st_size <= limit and len(content := stream.read(limit + 1)) <= limit:
            return content
    raise BadInput(f"{path}: it is larger than {megabytes} MB; split it, or raise importing.max_megabytes")


@contextmanager
def _os_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadInput(f"{error.filename or path}: {error.strerror}") from error
