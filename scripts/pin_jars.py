"""Remake the list of jars that the local Neo4j runs on: `python scripts/pin_jars.py`.

Resolving takes about a minute, so it is done here once, and users only fetch what the list names.
"""

import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from jgo.maven import Artifact

from daemons.store.local import jars

SERVER = "org.neo4j:neo4j:5.26.30"
BROWSER = "org.neo4j.client:neo4j-browser:5.24.0"


def needed(folder: Path) -> list[Artifact]:
    """The server with what it needs at run time, and the Browser, which needs nothing more."""
    context = jars.maven(folder)
    server, dependencies = context.resolver.resolve([context.create_dependency(SERVER)])
    at_run_time = [each for each in dependencies if each.scope in ("compile", "runtime")]
    wanted = [*server, *at_run_time, context.create_dependency(BROWSER)]
    return [each.artifact for each in wanted if each.artifact.packaging == "jar"]


def line(artifact: Artifact) -> str:
    parts = (artifact.groupId, artifact.artifactId, artifact.version, artifact.classifier)
    return f"{':'.join(filter(None, parts))} {jars.sha256(artifact.resolve())}\n"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(jars.AT_ONCE) as pool:
        lines = sorted(set(pool.map(line, needed(Path(folder)))))
    jars.LIST.write_text("".join(lines), encoding="utf-8")
    print(f"Pinned {len(lines)} jars in {jars.LIST}")


if __name__ == "__main__":
    main()
