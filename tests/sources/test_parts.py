"""Addresses that point into one work are sources of their own, and share its fate."""

import pytest

from daemons import Edit
from daemons.errors import BadInput
from daemons.files.formats.kialo import reader as kialo
from daemons.files.formats.kialo.markup import source_of
from daemons.model.actor import Person
from daemons.rules import coherence, staleness
from daemons.runs.sources.watching import watch_sources
from tests.graphs import Sketch, observed
from tests.sources.test_watching import settings, web  # noqa: F401

ADA, THREAD = Person("Ada"), "https://example.org/issues/12"


def citing(*ends, page=THREAD):
    sketch = Sketch()
    for n, end in enumerate(ends):
        sketch.node("Source", f"s{n}", url=page + end).link(f"c{n}", "CITES", f"s{n}").support(f"c{n}", "top")
    return sketch


def cited(world):
    rows = world.cypher("MATCH (c:Claim)-[:CITES]->(s) RETURN s.url AS url ORDER BY c.id, s.url")
    return [row["url"] for row in rows]


@pytest.mark.parametrize(
    ("ends", "shared"),
    [(("#comment-1", "#comment-2"), 0), (("#page=1", "#page=2"), 1), (("?utm_source=x", "#:~:text=a"), 1)],
)
def test_two_comments_corroborate_each_other_and_two_pages_do_not(ends, shared):
    assert len(observed(coherence.DAEMON, "shared-source", citing(*ends))) == shared


def test_a_retraction_reaches_every_address_of_the_work(world):
    world.load(citing("#comment-1", "#comment-2", "3").node("Source", "s0", retracted=True))
    world.run("staleness")
    found = {record.props["about"][0]: record.id for record in world.queue("withdrawn-source")}
    assert found.keys() == {"c0", "c1"}
    world.decide("accept", found["c1"], move="reaffirm")
    world.run("staleness")
    assert [record.id for record in world.queue("withdrawn-source")] == [found["c0"]]


@pytest.mark.parametrize(("reason", "asks"), [("Error; Retract and Replace", True), ("Error", False)])
def test_a_replaced_paper_asks_for_its_corrected_version(reason, asks):
    sketch = citing("#a").node("Source", "s0", retracted=True, retraction_reason=reason)
    (seen,) = observed(staleness.DAEMON, "withdrawn-source", sketch)
    assert any("corrected version" in line for line in seen.evidence) == asks


def test_papers_that_share_a_page_do_not_share_a_retraction():
    sketch = citing("#a", "#b").node("Source", "s0", doi="10.5555/a", retracted=True)
    found = observed(staleness.DAEMON, "withdrawn-source", sketch.node("Source", "s1", doi="10.5555/b"))
    assert [seen.about for seen in found] == [("c0",)]


def test_a_dead_page_is_one_finding_and_its_parts_move_with_it(world, web):  # noqa: F811
    world.load(citing("#one", "#two", page=f"{web.url}/gone"))
    world.configure(settings(web, "failures = 1"))
    watch_sources(world.space)
    world.run("staleness")
    (dead,) = world.queue()
    world.decide("reject", dead.id)
    world.run("staleness")
    assert world.queue() == []
    world.decide("undo", dead.id)
    world.decide("accept", dead.id, move="readdress", arguments=[("url", THREAD)])
    assert cited(world) == [f"{THREAD}#one", f"{THREAD}#two"]


def test_cite_keeps_the_address_that_was_typed(world):
    world.load(citing("#one"))
    for claim, end in (("c0", "#two"), ("top", "#two")):
        world.client.claims.edit(ADA, Edit(claim, "cite", [("url", THREAD + end)]))
    assert cited(world) == [f"{THREAD}#one", f"{THREAD}#two", f"{THREAD}#two"]
    assert len(world.cypher("MATCH (s:Source) RETURN s.id")) == 2
    with pytest.raises(BadInput, match="cites s0 already"):
        world.client.claims.edit(ADA, Edit("c0", "cite", [("url", f"{THREAD}/?utm_source=x#one")]))


def test_a_source_that_was_imported_without_its_highlight_keeps_its_id(world, monkeypatch, tmp_path):
    text = f"Discussion Title: T\n\n1. Top\n1.1. Pro: It is [slow]({THREAD}#:~:text=slow).\n"
    (file := tmp_path / "map.txt").write_text(text)
    with monkeypatch.context() as earlier:
        earlier.setattr(kialo, "source_of", lambda address: source_of(address.partition("#")[0]))
        world.client.files.import_(ADA, [file])
    before = world.cypher("MATCH (s:Source) RETURN s.id, s.url")
    for more in ("1.2. Con: It is cheap.\n", "1.2. Con: It is cheap.\n1.3. Con: It is small.\n"):
        file.write_text(text + more)
        world.client.files.import_(ADA, [file])
        assert world.cypher("MATCH (s:Source) RETURN s.id, s.url") == before and cited(world) == [THREAD]
