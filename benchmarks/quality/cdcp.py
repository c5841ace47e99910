"""CDCP: sentences of public comments, each labelled with its kind. Its first half is `train`."""

import json
from collections.abc import Iterator

from benchmarks.quality.measures import Share, Trial
from benchmarks.sample import Sample
from daemons.signals.kind_cues import cue


def measure(trial: Trial) -> Iterator[Share]:
    lines = (trial.data / "cdcp" / "train.jsonl").read_text(encoding="utf-8").splitlines()
    half = len(lines) // 2
    sample, judging, cued = Sample(), set[str](), set[str]()
    for number, comment in enumerate(
        map(json.loads, lines[:half] if trial.split == "train" else lines[half:])
    ):
        top = sample.node("Claim", text=f"Comment {number}")
        for labelled in comment["claims"]:
            claim = sample.node("Claim", text=labelled["text"])
            sample.argue([claim], "SUPPORTS", top)
            if labelled["kind"] in ("value", "policy"):
                judging.add(claim)
            if cue(labelled["text"]):
                cued.add(claim)
    flagged = {finding.seen.about[0] for finding in trial.findings("unsupported-value", sample.graph)}
    for name, claims in (("unsupported-value", flagged), ("cue words alone", cued)):
        yield Share(f"{name}, precision", len(claims & judging), len(claims))
        yield Share(f"{name}, recall", len(claims & judging), len(judging))
