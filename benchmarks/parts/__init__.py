"""Each part is a module with `measure(bench)`, which yields figures. A new part is one more entry here."""

from benchmarks.parts import (
    deciding,
    extremes,
    files,
    importing,
    judged,
    mapped,
    pages,
    structural,
    ticks,
    waiting,
)

PARTS = {
    "import": importing.measure,
    "structural": structural.measure,
    "deciding": deciding.measure,
    "pages": pages.measure,
    # Last, since they edit the main graph or take it out.
    "ticks": ticks.measure,
    "all-ticks": ticks.measure_all,
    "mapped": mapped.measure,
    "extremes": extremes.measure,
    "waiting": waiting.measure,
}
ONLY_WHEN_NAMED = ("all-ticks",)
"""Its first pass puts every claim through the models, which is too slow at the default size."""
WITHOUT_DATABASE = {"files": files.measure, "judged": judged.measure}
"""These are given the number of claims and the seed."""
