"""A scan of the edited debates sees there what a full pass does, and nothing that a full pass does not."""

import random
from collections import Counter
from dataclasses import replace

from daemons.model.debates import debates_around
from daemons.model.fragment import Ref
from daemons.rules import registry
from daemons.rules.coherence import contradiction
from daemons.runs.scan import dry_run
from tests.graphs import Sketch, scene

SUBJECTS = ("market", "library", "school", "station", "harbour", "clinic", "museum", "stadium")
WORDINGS = (
    "The visitors of the town {} arrive on foot.",
    "The visitors of the town {} all arrive on foot.",
    "The visitors of the town {} do not arrive on foot.",
    "Visitors of the town {} do not arrive on foot.",
    "The town {} needs 20 more parking places.",
    "The town {} needs 30 more parking places.",
    "The roof of the town {} is in need of repair.",
)


def debates_that_share_words(chance):
    """More wordings than the word index compares one by one."""
    graph = Sketch().claim("signed", "The contract was signed.").claim("not", "The contract was not signed.")
    for debate in range(12):
        claims = [f"d{debate}"]
        graph.claim(claims[0], "Visitors need wider footpaths in the town.")
        for place in range(7):
            text = chance.choice(WORDINGS).format(chance.choice(SUBJECTS))
            graph.claim(id_ := f"d{debate}c{place}", text, sorry=chance.random() < 0.1)
            chance.choice([graph.support] * 4 + [graph.attack])(id_, chance.choice(claims))
            claims.append(id_)
    return graph.link("d0c1", "REUSES", "d1c2").claim("d2c0", valid_until="2019")


def plain(findings):
    return {f.id: (f.seen.summary, f.seen.evidence, round(f.seen.weight, 6), f.debate) for f in findings}


def test_each_rule_agrees_with_a_full_pass_on_the_debates_in_focus():
    chance, across, left_out = random.Random(1), Counter(), Counter()
    for _ in range(3):
        whole = scene(debates_that_share_words(chance), nli={"enabled": False}, coherence={"cosine": 0.6})
        for daemon in registry.chosen(
            registry.shipped(), ["staleness", "completeness", "coherence", "reuse"]
        ):
            full = dry_run(daemon, whole)[1].findings
            for debate in range(0, 12, 2):
                focus = debates_around(whole.graph, [Ref("Claim", f"d{debate}")])
                seen = dry_run(daemon, replace(whole, focus=focus))[1].findings
                due = [finding for finding in full.values() if not focus.isdisjoint(finding.seen.about)]
                assert plain(due).items() <= plain(seen.values()).items() <= plain(full.values()).items()
                across.update(finding.rule for finding in due if not focus.issuperset(finding.seen.about))
                left_out.update(finding.rule for id_, finding in full.items() if id_ not in seen)
    assert min(across["existing-descent"], across["unnoticed-contradiction"]) > 10
    assert {"existing-descent", "unnoticed-contradiction", "same-claim", "expired"} <= left_out.keys()


def test_claims_of_one_pattern_are_not_all_compared_with_those_in_focus(monkeypatch):
    graph, compared = Sketch(), []
    for n in range(600):
        graph.claim(f"c{n}", f"The town market needs {n} more parking places.").support(
            f"c{n}", f"top{n // 100}"
        )
    monkeypatch.setattr(contradiction, "denial", lambda *pair: compared.append(pair))
    whole = scene(graph, nli={"enabled": False})
    list(contradiction.unnoticed_contradiction(whole))
    in_full_pass = len(compared)
    list(contradiction.unnoticed_contradiction(replace(whole, focus={f"c{n}" for n in range(100)})))
    assert len(compared) == 2 * in_full_pass > 0


def test_an_edit_puts_its_debate_in_focus_with_those_that_are_linked_to_it():
    sketch = Sketch().support("a", "b", "for").support("c", "d").support("e", "f").claim("lone")
    graph = scene(
        sketch.link("a", "CONTRADICTS", "c").link("e", "CITES", "s").link("b", "SIMILAR_TO", "e")
    ).graph
    assert debates_around(graph, [Ref("Argument", "for")]) == set("abcd")
    assert debates_around(graph, [Ref("Source", "s"), Ref("Claim", "deleted")]) == {"e", "f", "deleted"}
    assert debates_around(graph, [Ref("Author", "nobody")]) == set()
