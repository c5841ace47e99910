"""Perspectrum: under each claim, groups of perspectives that mean the same."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations

from benchmarks.quality.measures import Share, Trial
from benchmarks.sample import Sample


def measure(trial: Trial) -> Iterator[Share]:
    sample, group_of = Sample(), dict[str, int]()
    sides: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    lines = (trial.data / "perspectrum" / f"{trial.split}.jsonl").read_text(encoding="utf-8").splitlines()
    groups: list[list[str]] = []
    for topic in map(json.loads, lines):
        top = sample.node("Claim", text=topic["claim"])
        for group in topic["groups"]:
            groups.append([sample.node("Claim", text=text) for text in group["texts"]])
            for claim, text in zip(groups[-1], group["texts"], strict=True):
                sample.argue([claim], "SUPPORTS" if group["stance"] == "support" else "ATTACKS", top)
                group_of[claim], sides[top, group["stance"]][claim] = len(groups), text
    repeated = sum(size for size in Counter(group_of.values()).values() if size > 1)
    same = {frozenset(pair) for group in groups for pair in combinations(group, 2)}
    proposed = trial.pairs("same-claim", sample.graph)
    baseline = {pair for texts in sides.values() for pair in trial.nearest(texts, texts)}
    for name, pairs in (("same-claim", proposed), ("cosine alone", baseline)):
        yield Share(f"{name}, precision", len(pairs & same), len(pairs))
        yield Share(f"{name}, recall", len({claim for pair in pairs & same for claim in pair}), repeated)
    contradicted = trial.pairs("unnoticed-contradiction", sample.graph)
    yield Share("same-meaning pairs flagged as contradictions", len(contradicted & same), len(same))
