"""Each part is a module with `measure(bench)`, which yields figures. A new part is one more entry here."""

from benchmarks.parts import deciding, extremes, importing, judged, pages, structural

PARTS = {
    "import": importing.measure,
    "structural": structural.measure,
    "extremes": extremes.measure,
    "deciding": deciding.measure,
    "pages": pages.measure,
}
WITHOUT_DATABASE = {"judged": judged.measure}
"""These are given the number of claims and the seed."""
