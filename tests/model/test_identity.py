"""Stored logs and findings depend on these spellings, so a change to one needs a new version."""

import hashlib
from dataclasses import replace
from datetime import datetime

import pytest

from daemons.model.events import CHAINED, GENESIS, SEALED, link_hash, next_event, seal, timestamp
from daemons.model.finding import Finding, Observation
from daemons.model.fragment import Ref, edge
from daemons.model.graph import ArgumentGraph
from daemons.model.witness import Degree, Linked, Passed, Ring, Unlinked, Valued
from tests.graphs import Sketch

CLEAR = {"actor": "Ada", "reason": "Café.", "payload": "{}"}
A, UP, DOWN = Ref("Claim", "a"), edge("a", "PREMISE_OF", "x"), edge("x", "SUPPORTS", "a")


def first_event():
    return next_event({"seq": 0, "hash": GENESIS}, "2026-06-01T12:00:00.000Z", "tried", "é", CLEAR)


def test_the_logs_format_is_fixed():
    event = first_event() | {f"{key}_digest": seal("salt", CLEAR[key]) for key in SEALED}
    assert event["actor_digest"] == hashlib.sha256(b"salt:Ada").hexdigest()
    assert link_hash(event) == "f32f4caec1ea592968a88a7faf800cd70e1010dd71de3664c06f3cb3a4f39264"
    assert timestamp(datetime.fromisoformat("2026-06-01T14:00+02:00")) == event["at"]


def test_each_event_is_chained_to_the_last_and_salted_anew():
    first = first_event()
    second = next_event(first, first["at"], "tried", "é", CLEAR)
    assert (second["seq"], second["previous"], second["hash"]) == (2, first["hash"], link_hash(second))
    assert second["actor_digest"] != first["actor_digest"]


def test_the_hash_covers_the_chained_fields_and_survives_erasing_the_rest():
    event = first_event()
    assert {key for key in event if link_hash(event | {key: "other"}) != event["hash"]} == set(CHAINED)
    assert not set(SEALED) & set(CHAINED)


def observation(a="a", b="b", days=1, ring=(UP, DOWN)):
    facts = Unlinked(edge(a, "SAME_AS", b)), Passed(A, "as_of", "2020", days), Ring(ring)
    more = Linked(UP), Degree(A, "CITES", "out"), Valued(A, "kind", "é")
    return Observation(about=(a, b), summary="Alike.", witness=facts + more)


def id_of(seen, text="Café.", daemon="reuse", rule="same-claim"):
    return Finding.of(daemon, rule, seen, ArgumentGraph.of(Sketch().claim("a", text).claim("b"))).id


SEEN = observation()


@pytest.mark.parametrize(
    "seen",
    [
        SEEN,
        observation("b", "a"),
        observation(days=9, ring=(DOWN, UP)),
        replace(SEEN, summary="Other.", weight=3, evidence=("more",), witness=SEEN.witness[::-1]),
    ],
)
def test_a_findings_id_is_fixed_whatever_its_order_wording_or_weight(seen):
    assert id_of(seen) == "127d36b20817"


def test_a_findings_id_changes_with_its_text_witness_rule_or_daemon():
    others = (
        id_of(SEEN, "Tea."),
        id_of(replace(SEEN, witness=())),
        id_of(SEEN, rule="r"),
        id_of(SEEN, daemon="d"),
    )
    assert len({id_of(SEEN), *others}) == 5
