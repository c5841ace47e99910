"""From paths to documents. A new format is one more entry in `_READERS`."""

import gc
import hashlib
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from daemons.errors import BadInput
from daemons.formats import strict_json
from daemons.formats.aif.reader import is_aif, read_aif
from daemons.formats.argdown.reader import read_argdown
from daemons.formats.kialo.outline import HEAD, is_kialo
from daemons.formats.kialo.reader import read_kialo
from daemons.formats.native.reader import read_native
from daemons.formats.retraction_watch import Notices, read_notices
from daemons.formats.tables import naming, sets
from daemons.formats.tables.reader import read_tables
from daemons.formats.works import one_source_per_work
from daemons.model.fragment import Document
from daemons.progress import Progress
from daemons.settings import Settings


def _read_json(content: bytes, file: str, settings: Settings) -> Document:
    data = strict_json.parse(content, file)
    if not isinstance(data, dict):
        raise BadInput(
            f'{file}: top level: not an argument graph; expected an object with "claims" or "nodes"'
        )
    return read_aif(data, file, settings.importing) if is_aif(data) else read_native(data, file)


def _read_tables(content: bytes, file: str, settings: Settings) -> Document:
    given, limit = Path(file), settings.importing.max_megabytes
    return read_tables(
        {one: content if one == given else _content(one, limit) for one in sets.members(given)},
        settings.importing,
    )


_READERS: dict[str, Callable[[bytes, str, Settings], Document]] = {
    ".json": _read_json,
    ".aif": _read_json,
    ".xaif": _read_json,
    ".argdown": read_argdown,
    ".ad": read_argdown,
    **dict.fromkeys(sets.SUFFIXES, _read_tables),
    ".txt": lambda content, file, _: read_kialo(content, file),
}


def find_files(
    paths: Sequence[Path], passed_over: list[str] | None = None, settings: Settings | None = None
) -> list[Path]:
    """Each file once, in the order of `paths`. A file that is named is taken whatever its suffix."""
    found: dict[str, Path] = {}
    for path in paths:
        with _os_errors(path):
            path.stat()
            for file in _wanted(path, passed_over, settings or Settings()) if path.is_dir() else [path]:
                first = sets.members(file)[0]
                found.setdefault(os.path.realpath(first), first)
    return list(found.values())


def read_file(path: Path, settings: Settings) -> Document:
    content = _content(path, settings.importing.max_megabytes)
    with collector_paused():
        read = _READERS.get(path.suffix.lower(), _read_json)
        document = read(content, str(path), settings)
        # A native file must read back exactly as it was written.
        document = document if read is _read_json else one_source_per_work(document)
    if not document.nodes:
        document.skipped.append("the file holds no claims")
    return document


def content_hash(path: Path, settings: Settings | None = None) -> str:
    """It changes with any of the files that `read_file` reads for this path, and with how tables are read."""
    hashes = []
    for one in sets.members(path):
        with _os_errors(one), one.open("rb") as stream:
            hashes.append(hashlib.file_digest(stream, "sha256").hexdigest())
    if settings and path.suffix.lower() in sets.SUFFIXES:
        hashes += filter(None, [naming.fingerprint(settings.importing)])
    return hashes[0] if len(hashes) == 1 else hashlib.sha256(" ".join(hashes).encode()).hexdigest()


def read_retractions(path: Path, settings: Settings, progress: Progress) -> Notices:
    with collector_paused():
        return read_notices(_content(path, settings.importing.max_megabytes), str(path), progress)


def _wanted(folder: Path, passed_over: list[str] | None, settings: Settings) -> list[Path]:
    """A folder of debates often holds a readme or a licence too."""
    files = _files_under(folder)
    others = {file for file in files if _is_other_text(file) or sets.is_other_table(file, settings.importing)}
    if len(others) == len(files):
        raise BadInput(
            f"{folder}: the folder has no argument graph; no Kialo export or table of claims is in it"
        )
    if passed_over is not None:
        for file in sorted(others):
            expected = "a Kialo export" if file.suffix.lower() == ".txt" else "a table of claims"
            passed_over.append(f"{file}: passed over, since it is not {expected}")
    return [file for file in files if file not in others]


def _is_other_text(file: Path) -> bool:
    if file.suffix.lower() != ".txt":
        return False
    try:
        with file.open("rb") as stream:
            return not is_kialo(stream.read(HEAD))
    except OSError:
        # Reading it will name the cause, without stopping the other files.
        return False


def _files_under(folder: Path) -> list[Path]:
    files: list[Path] = []
    for parent, folders, names in os.walk(folder, onerror=_raise):
        folders[:] = [name for name in folders if not name.startswith(".")]
        files += (Path(parent, name) for name in names if not name.startswith("."))
    if readable := sorted(file for file in files if file.suffix.lower() in _READERS):
        return readable
    raise BadInput(f"{folder}: the folder has no file ending in {', '.join(_READERS)}")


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


@contextmanager
def collector_paused() -> Iterator[None]:
    """A file makes millions of objects and hardly a cycle, so looking for cycles only costs time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
