"""`python -m benchmarks.speed --claims N [PART…]`. Only a wrong answer makes it fail."""

import signal
from collections.abc import Generator
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.bench import Bench, Figure, own_workspace
from benchmarks.generator import generate
from benchmarks.parts import ONLY_WHEN_NAMED, PARTS, WITHOUT_DATABASE
from benchmarks.sample import Sample

_NAMES = [*PARTS, *WITHOUT_DATABASE]


def main(
    parts: Annotated[
        list[str] | None, typer.Argument(help=f"Of {', '.join(_NAMES)}. By default all but all-ticks.")
    ] = None,
    claims: Annotated[int, typer.Option(min=1000)] = 100_000,
    seed: int = 1,
    joined: Annotated[bool, typer.Option("--joined/--apart", help="One giant debate, or many.")] = True,
    files: Annotated[Path | None, typer.Option(help="A folder of maps, for import or all-ticks.")] = None,
    heap: str = "2g",
    page_cache: str = "512m",
) -> None:
    """Time the product beside plain Cypher, on a generated graph in a temporary Neo4j."""
    if unknown := set(parts or ()) - set(_NAMES):
        raise typer.BadParameter(f"there is no part {min(unknown)!r}; there are {', '.join(_NAMES)}")
    names, missed = parts or [name for name in _NAMES if name not in ONLY_WHEN_NAMED], []
    sample = Sample.of_files(files) if files else generate(claims, seed, joined=joined)
    print(f"{len(sample.graph.nodes):,} nodes and {len(sample.graph.edges):,} edges")
    with closing(_figures(names, sample, (claims, seed), (heap, page_cache), joined)) as figures:
        for figure in figures:
            print(_line(figure), flush=True)
            missed += [figure.work.strip()] * figure.missed
    print("\n  ".join([f"\nTargets missed: {len(missed)}", *missed]))


def _figures(
    names: list[str], sample: Sample, size_and_seed: tuple[int, int], memory: tuple[str, str], joined: bool
) -> Generator[Figure]:
    if on_database := [PARTS[name] for name in names if name in PARTS]:
        with own_workspace(*memory) as workspace:
            bench = Bench(workspace, sample, joined)
            for part in on_database:
                yield from part(bench)
            yield from bench.comparisons()
    for name in names:
        if name in WITHOUT_DATABASE:
            yield from WITHOUT_DATABASE[name](*size_and_seed)


def _line(figure: Figure) -> str:
    line = f"{figure.work:<64}{figure.seconds:8.3f} s"
    if figure.baseline:
        line += f"  against {figure.baseline:.3f} s: {figure.seconds / figure.baseline:.2f} times"
    line += f" (target {figure.target:g})" if figure.target else ""
    line += f", peak {figure.megabytes:,.0f} MB" if figure.megabytes else ""
    return line + ", MISSED" * figure.missed


if __name__ == "__main__":
    # The server outlives this process unless it is stopped on the way out.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    typer.run(main)
