"""The sets whose cases come with the project: one small graph for each case."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from benchmarks.quality.measures import BASELINE_COSINE, Share, Trial
from benchmarks.sample import Sample

Case = dict[str, Any]


def cases(name: str, split: str) -> list[Case]:
    held = json.loads((Path(__file__).with_name("cases") / f"{name}.json").read_text(encoding="utf-8"))
    return [case for case in held["cases"] if case["split"] == split]


def fired(trial: Trial, rule: str, chosen: list[Case], build: Callable[[Sample, Case], str]) -> list[bool]:
    """`build` adds a case, with authors of its own, and gives the claim that a finding would name."""
    sample = Sample()
    claims = [build(sample, case) for case in chosen]
    named = {claim for pair in trial.pairs(rule, sample.graph) for claim in pair}
    return [claim in named for claim in claims]


def shares(
    trial: Trial, chosen: list[Case], hits: list[bool], texts: list[tuple[str, str]]
) -> Iterator[Share]:
    near = [cosine >= BASELINE_COSINE for cosine in trial.signals.embedding.cosines(texts)]
    for how, outcomes in (("", hits), (" by cosine alone", near)):
        for what, fires in (("faults found", True), ("near misses fired on", False)):
            among = [hit for case, hit in zip(chosen, outcomes, strict=True) if case["fires"] == fires]
            yield Share(what + how, sum(among), len(among))
