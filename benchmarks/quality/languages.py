"""The microtexts in German and in English: a claim is either served or counted as unchecked."""

import csv
from collections.abc import Iterator

from benchmarks.quality.measures import Share, Trial


def measure(trial: Trial) -> Iterator[Share]:
    (path,) = (trial.data / "microtexts-de").glob("*.csv")
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    served = trial.signals.is_served
    yield Share("German units judged", sum(served(row["german"]) for row in rows), len(rows))
    yield Share("English units left unchecked", sum(not served(row["english"]) for row in rows), len(rows))
