"""Model-labelled quotations that a graph takes for agreement, and agreements that are real."""

from collections.abc import Iterator

from benchmarks.quality.measures import Share, Trial
from benchmarks.quality.written import Case, cases, fired, shares
from benchmarks.sample import Sample


def measure(trial: Trial) -> Iterator[Share]:
    chosen = cases("stance", trial.split)
    texts = [(case["view"], case["reply"]) for case in chosen]
    return shares(trial, chosen, fired(trial, "agreement-across-opposition", chosen, build), texts)


def build(sample: Sample, case: Case) -> str:
    author, speaker = sample.node("Author"), sample.node("Author", **case.get("speaker", {}))
    view, reply = (sample.node("Claim", text=case[key], **case.get("marks", {})) for key in ("view", "reply"))
    sample.link(author, "ASSERTS", view)
    sample.link(speaker, "ASSERTS", reply)
    if case.get("opposed", True):
        sample.link(speaker, "OPPOSES", author)
    if case["link"] == "SUPPORTS":
        sample.argue([reply], "SUPPORTS", view)
    else:
        sample.link(speaker if case["link"] == "AGREES_WITH" else reply, case["link"], view)
    return reply
