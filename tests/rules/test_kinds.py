import pytest

from daemons.rules.completeness import DAEMON
from daemons.rules.scan import scan
from daemons.signals.kind_probe import examples
from tests.graphs import Sketch, observed, scene
from tests.rules.proved import about, stands, unchecked

RULE = "unsupported-value"
POLICY = "The harbour authority should charge cruise ships for their fumes."
NO_MODEL = {"embedding": {"folder": "no-such-folder"}}


def premise(text, **props):
    return Sketch().claim("p", text, **props).support("p", "top")


def scanned(sketch, **settings):
    (result,) = scan(DAEMON.name, [r for r in DAEMON.rules if r.name == RULE], scene(sketch, **settings))
    return result


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        (POLICY, "policy"),
        ("ZOOS  SHOULDN’T KEEP ELEPHANTS", "policy"),
        ("I don't think we should close rural libraries", "policy"),
        ("Evicting a family at Christmas is cruel.", "value"),
    ],
)
def test_two_signals_read_a_kindless_premise_as_a_judgement(text, kind):
    assert text not in examples()
    (seen,) = observed(DAEMON, RULE, premise(text))
    assert f"reads as a {kind} claim" in seen.summary
    assert [signal.mechanism for signal in seen.signals] == ["lexical", "embedding"]
    assert "kind" in [move.name for move in seen.moves]
    assert unchecked(DAEMON, RULE, premise(text)) == 0
    assert not stands(seen, premise(text, kind="fact"))


@pytest.mark.parametrize(
    "text",
    [
        "The harbour handled forty cruise ships in June.",
        "Should the harbour charge cruise ships for their fumes?",
        "That is unacceptable.",
        "They should charge cruise ships for their harbour fumes.",
        "The mayor doesn't think the harbour should charge cruise ships.",
        "The mayor said that the harbour should charge cruise ships.",
        "Terrible storms kept the cruise ships in harbour.",
        POLICY * 40,
    ],
    ids=lambda text: text[:40],
)
def test_what_the_words_rule_out_is_unchecked_and_loads_no_model(text):
    result = scanned(premise(text), **NO_MODEL)
    assert (result.findings, result.blocked) == ({}, None)
    assert result.unchecked == ["unsupported premises with no kind: 1"]


def test_a_cue_alone_is_not_enough():
    sketch = premise("The ferry should arrive in the harbour at noon on Friday.")
    assert about(DAEMON, RULE, sketch) == []
    assert about(DAEMON, RULE, sketch, completeness={"value_score": 0.001}) == [("p",)]


@pytest.mark.parametrize("kind", ["fact", "question", "opinion"])
def test_a_kind_that_a_person_wrote_is_never_second_guessed(kind):
    assert about(DAEMON, RULE, premise(POLICY, kind=kind)) == []


def test_proved_findings_stand_when_the_model_is_blocked():
    result = scanned(premise(POLICY).claim("v", kind="value").support("v", "top"), **NO_MODEL)
    assert result.blocked
    assert [finding.seen.about for finding in result.findings.values()] == [("v",)]
