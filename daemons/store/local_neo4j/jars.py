"""Fetching the jars of Neo4j and its Browser into the user's cache, each checked against its pinned sum."""

import hashlib
import os
import shutil
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tenacity import retry, stop_after_attempt, wait_exponential

from daemons.errors import DaemonsError
from daemons.progress import Progress, locked

LIST = Path(__file__).with_name("jars.txt")
MIRROR = "DAEMONS_MAVEN_MIRROR"
AT_ONCE = 8


@dataclass(frozen=True)
class Jar:
    """`coordinates` are Maven's: group, artifact, version and, for native code, a classifier."""

    coordinates: str
    sha256: str

    def path(self, folder: Path) -> Path:
        return folder / f"{self.coordinates.replace(':', '-')}.jar"

    def is_sound(self, folder: Path) -> bool:
        return self.path(folder).is_file() and sha256(self.path(folder)) == self.sha256


def pinned() -> list[Jar]:
    return [Jar(*line.split()) for line in LIST.read_text(encoding="utf-8").splitlines()]


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def maven(folder: Path) -> Any:
    """A Maven client that downloads into `folder`, from the user's mirror if there is one."""
    from jgo.maven import MavenContext  # Slow to import, and needed once per machine.

    mirror = os.environ.get(MIRROR)
    repositories = {"mirror": mirror.rstrip("/")} if mirror else None
    return MavenContext(repo_cache=folder, remote_repos=repositories, timeout=30)


def provide(jars: Sequence[Jar], folder: Path, say: Callable[[str], None], progress: Progress) -> list[Path]:
    """The paths of `jars` in `folder`, after fetching those that are missing or damaged."""
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder / "fetch.lock", progress, "fetching Neo4j"):
        wanted = [jar for jar in jars if not jar.is_sound(folder)]
        if wanted:
            say(f"Fetching Neo4j Community ({len(wanted)} of its {len(jars)} files) into {folder}")
            _fetch_all(wanted, folder, progress)
    return [jar.path(folder) for jar in jars]


def _fetch_all(jars: Sequence[Jar], folder: Path, progress: Progress) -> None:
    downloads = folder / "downloads"
    context = maven(downloads)
    pool = ThreadPoolExecutor(AT_ONCE)
    try:
        for done, _ in enumerate(pool.map(lambda jar: _fetch(jar, folder, context), jars), start=1):
            progress("Fetching Neo4j", done, len(jars))
    finally:
        pool.shutdown(cancel_futures=True)
        shutil.rmtree(downloads, ignore_errors=True)


def _fetch(jar: Jar, folder: Path, context: Any) -> None:
    """A jar gets its final name only once it is whole and checked."""
    advice = f"Run the command again, or set {MIRROR} to a Maven repository that this machine can reach."
    try:
        download = _download(jar, context)
    except (OSError, RuntimeError) as error:
        raise DaemonsError(f"Could not fetch {jar.coordinates}: {error}\n{advice}") from error
    if sha256(download) != jar.sha256:
        raise DaemonsError(f"The download of {jar.coordinates} does not have its pinned SHA-256.\n{advice}")
    download.replace(jar.path(folder))


@retry(stop=stop_after_attempt(3), wait=wait_exponential(0.2), reraise=True)
def _download(jar: Jar, context: Any) -> Path:
    group, name, version, *classifier = jar.coordinates.split(":")
    artifact = context.project(group, name).at_version(version).artifact(*classifier)
    # jgo trusts any file that exists, even half of one.
    artifact.cached_path.unlink(missing_ok=True)
    return Path(artifact.resolve())
