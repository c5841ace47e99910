"""Model-labelled straw men, and renderings that only look like one."""

from collections.abc import Iterator

from benchmarks.quality.measures import Share, Trial
from benchmarks.quality.written import Case, cases, fired, shares
from benchmarks.sample import Sample


def measure(trial: Trial) -> Iterator[Share]:
    chosen = cases("strawman", trial.split)
    texts = [(case["asserts"][0], case["rendering"]) for case in chosen]
    return shares(trial, chosen, fired(trial, "misrepresentation", chosen, build), texts)


def build(sample: Sample, case: Case) -> str:
    author, rendering = sample.node("Author"), sample.node("Claim", text=case["rendering"])
    for text in case["asserts"]:
        sample.link(author, "ASSERTS", sample.node("Claim", text=text))
    sample.link(sample.node("Author"), "ASSERTS", rendering)
    sample.link(rendering, "ATTRIBUTED_TO", author)
    return rendering
