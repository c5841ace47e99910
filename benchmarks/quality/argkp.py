"""ArgKP: arguments as bare premises, and the key points that they may repeat as supported claims."""

import csv
from collections import defaultdict
from collections.abc import Iterator

from benchmarks.quality.measures import Share, Trial
from benchmarks.sample import Sample


def measure(trial: Trial) -> Iterator[Share]:
    sample, node, tops = Sample(), dict[str, str](), dict[str, str]()
    sides: dict[tuple[str, str], dict[str, dict[str, str]]] = defaultdict(lambda: defaultdict(dict))
    for table, key, column in (
        ("arguments", "arg_id", "argument"),
        ("key_points", "key_point_id", "key_point"),
    ):
        for row in _rows(trial, table):
            if row["topic"] not in tops:
                tops[row["topic"]] = sample.node("Claim", text=row["topic"])
            ended = {"terminus": "empirical"} if table == "key_points" else {}
            claim = node[row[key]] = sample.node("Claim", text=row[column], **ended)
            sample.argue([claim], "SUPPORTS" if row["stance"] == "1" else "ATTACKS", tops[row["topic"]])
            sides[row["topic"], row["stance"]][table][claim] = row[column]
    labels = {
        frozenset((node[row["arg_id"]], node[row["key_point_id"]])): row["label"] == "1"
        for row in _rows(trial, "labels")
    }
    matched = {node[row["arg_id"]] for row in _rows(trial, "labels") if row["label"] == "1"}
    baseline = {
        pair for side in sides.values() for pair in trial.nearest(side["arguments"], side["key_points"])
    }
    for name, pairs in (
        ("existing-descent", trial.pairs("existing-descent", sample.graph)),
        ("cosine alone", baseline),
    ):
        # A pair that nobody labelled is neither right nor wrong.
        right = sum(labels.get(pair, False) for pair in pairs)
        yield Share(f"{name}, precision", right, len(pairs & labels.keys()))
        yield Share(f"{name}, recall", right, len(matched))


def _rows(trial: Trial, table: str) -> list[dict[str, str]]:
    with (trial.data / "argkp" / f"{table}_{trial.split}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
