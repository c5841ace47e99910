"""ARCT: pairs of warrants that are alike in words and opposite in meaning."""

import csv
from collections.abc import Iterator

from benchmarks.quality.measures import BASELINE_COSINE, Share, Trial
from benchmarks.sample import Sample


def measure(trial: Trial) -> Iterator[Share]:
    with (trial.data / "arct" / f"{trial.split}-full.txt").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    sample, opposites = Sample(), set[frozenset[str]]()
    texts = list(dict.fromkeys((row["warrant0"], row["warrant1"]) for row in rows))
    for number, both in enumerate(texts):
        top, pair = sample.node("Claim", text=f"Topic {number}"), [sample.node("Claim", text=t) for t in both]
        for claim in pair:
            sample.argue([claim], "SUPPORTS", top)
        opposites.add(frozenset(pair))
    for what, rule in (("proposed as the same", "same-claim"), ("found", "unnoticed-contradiction")):
        yield Share(f"opposites {what}", len(trial.pairs(rule, sample.graph) & opposites), len(opposites))
    near = sum(cosine >= BASELINE_COSINE for cosine in trial.signals.embedding.cosines(texts))
    yield Share("opposites matched by cosine alone", near, len(texts))
