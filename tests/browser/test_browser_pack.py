import csv
import re
import zipfile
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
import yaml
from playwright.sync_api import expect
from rdflib import RDF, RDFS, Graph

from daemons import places
from daemons.gate.rdf import GD
from daemons.model.change import AddEdge
from daemons.model.finding import Move, Signal
from daemons.model.fragment import edge
from daemons.review.moves import MOVES, ON_ANY_CLAIM
from daemons.rules.spec import Commit
from daemons.service.browser.pack import finding_link, queue_link, style
from daemons.service.browser.queries import saved_queries
from daemons.service.browser.verdicts import take_up_verdicts
from daemons.store.address import Address, from_environment
from tests import rogues
from tests.browser import saved
from tests.chromium import chromium, new_page
from tests.compat.test_compat import Release
from tests.graphs import Sketch
from tests.judgments.desk import TERMS, Desk


def test_the_style_names_only_real_labels_and_types():
    terms = Graph().parse(places.shipped("ontology") / "vocabulary.ttl")
    for selector, kind, more in (
        ("node", RDFS.Class, {"DaemonMade", "Proposal"}),
        ("relationship", RDF.Property, set()),
    ):
        named = set(re.findall(rf"{selector}\.(\w+)", style()))
        assert named and named <= {str(one).removeprefix(GD) for one in terms.subjects(RDF.type, kind)} | more


@pytest.mark.parametrize(
    ("uri", "page", "dbms"),
    [
        ("bolt://db.example:7687", "http://db.example:7474/browser/", "bolt://ada@db.example:7687"),
        ("neo4j+s://db.example", "https://db.example:7473/browser/", "neo4j+s://ada@db.example"),
        ("bolt://[::1]:7687", "http://[::1]:7474/browser/", "bolt://ada@[::1]:7687"),
        ("neo4j+s://a.databases.neo4j.io", "https://browser.neo4j.io/", "neo4j+s://ada@a.databases.neo4j.io"),
    ],
)
def test_a_link_names_the_server_and_never_the_password(uri, page, dbms, monkeypatch):
    address = Address(uri, "ada", "secret", "debate")
    for link in (finding_link(address, "ab12"), queue_link(address)):
        fields = parse_qs(urlsplit(link).query)
        assert link.startswith(f"{page}?") and "secret" not in link
        assert (fields["dbms"], fields["db"]) == ([dbms], ["debate"])
        assert len(link) < 7_000, "Neo4j refuses a request whose header passes 8 KB"
        assert not set("&#") & set(fields["arg"][0])
    assert finding_link(address, "x'}) DELETE f //") is None
    monkeypatch.setenv("NEO4J_BROWSER_URL", "http://localhost:17474/browser/")
    assert queue_link(address).startswith("http://localhost:17474/browser/?")


def raise_two(world):
    world.load(Sketch().support("p", "c").support("q", "c"))
    alike = Commit((AddEdge(edge("p", "SIMILAR_TO", "q")),))
    world.run(rogues.daemon(rogues.finding(), rogues.finding(claim="q"), alike))
    return [record.id for record in world.queue()]


def test_every_query_of_the_pack_runs_and_what_it_hands_over_works(world, tmp_path):
    first, second = raise_two(world)
    files = world.json("browser", "--no-open", "--out", tmp_path / "pack")["files"]
    with zipfile.ZipFile(files["zip"]) as archive, Path(files["csv"]).open(newline="") as table:
        assert [archive.read(name).decode() for name in archive.namelist()] == [
            query.text for query in saved_queries()
        ]
        folder, *rows = csv.DictReader(table)
    assert [row["query"] for row in rows] == [query.text for query in saved_queries(classic=False)]
    assert {row["parentId"] for row in rows} == {folder["id"]}
    assert Path(files["style"]).read_text() == style()
    assert "cannot be written" in world.cli("browser", "--no-open", "--out", files["zip"], code=2).stderr

    world.decide("snooze", second, until="2999-01-01")
    queue, props = saved.text(world, "The queue"), world.queue()[0].props
    assert f"FLAG {first}" in queue and "Accepting mends nothing" in queue and second not in queue
    assert " • ".join([props["summary"], *props["texts"]]) in saved.unwrapped(queue)
    # The new Browser has a cell for each statement, and no line breaks.
    _, row = world.cypher(rows[0]["query"])
    assert [row["accept"], row["reject"]] == saved.statements(queue) and "\n" not in row["queue"]
    (drawing,) = parse_qs(urlsplit(finding_link(world.space.database.address, first)).query)["arg"]
    assert world.cypher(drawing)[0]["arguments"]
    world.cypher(row["accept"], name="Ada")
    assert saved.text(world, "Verdicts").startswith("WAITING")
    take_up_verdicts(world.space)
    assert world.status(first) == "confirmed"

    desk = Desk(world)
    internal, public = desk.committed(), desk.draft(public=True)
    given = {"finding": first, "name": "ada", "claim": "p", "words": "CLAIM q"}
    found = {query.name[3:]: world.cypher(query.text, **given) for query in saved_queries()}
    assert [name for name, rows in found.items() if not rows] == []
    shown = {name: "\n".join(str(cell) for row in found[name] for cell in row.values()) for name in found}
    assert re.findall(r"(j-\w+), by .*: (\w+).*\n(.*)", shown["judgments"]) == [
        (public, "draft", TERMS["proposition"]),
        (internal, "committed", "(internal)"),
    ]
    assert "next town" not in str(found)
    for part in ("It is confirmed", props["texts"][0], "confirmed by Ada", "move: 'cite'"):
        assert part in shown["read-a-finding"]
    assert first in shown["set-aside"] and second in shown["set-aside"]
    assert re.findall(r'claim => "(\w+)"', shown["find-a-claim"]) == ["q"]
    assert "Open findings: 0. Held back: 0. Last run: 2026" in shown["health"], (
        "its one open finding is snoozed"
    )
    counted = {"daemon": "rogue", "what": "SIMILAR_TO", "machine": 1, "machine_then_accepted": 0}
    assert counted in found["machine-written"]
    counts = [(row["what"], row["machine"]) for row in found["machine-written"]]
    assert not dict(counts).keys() & {"Decision", "Judgment", "Draft", "OutcomeSource", "Import", "Origin"}
    by_daemons = [event for event in world.events() if event["actor"].startswith("daemon:")]
    assert sum(count for what, count in counts if what == "Event") == len(by_daemons)
    world.cypher(saved.statements(shown["my-decisions"])[0], name="ada")
    assert "Verdict by ada" in world.cli("run", "coherence").stderr
    assert world.status(first) == "open"


AWKWARD = 'Ada\'s "café" \\u0022}) DETACH DELETE x //"],["\\'


def test_a_maintainer_does_the_whole_job_with_the_statements_that_are_handed_over(world):
    world.configure("[brakes]\nmin_decisions = 1\nthreshold = 0.01\n")
    world.load(Sketch().support("p", "c").support("q", "c").attack("r", "c").claim(AWKWARD, "An odd one."))
    signals = (Signal("lexical", "a", 1, 'They share “all” "words"'), Signal("embedding", "b", 1, "Near"))
    same = rogues.finding(AddEdge(edge("q", "SAME_AS", "p")), about=("q", "p"), signals=signals, moves=())
    moves = (
        Move("reword", (("text", AWKWARD),)),
        Move("retract", (("link", "r:PREMISE_OF:a3"),)),
        Move("cite"),
    )
    world.run(rogues.daemon(same, rogues.finding(claim="r", moves=moves)))
    proposal, flag = (record.id for record in sorted(world.queue(), key=lambda record: record.props["about"]))
    before = world.export()

    def read(id_):
        return saved.text(world, "Read a finding", finding=id_)

    def give(shown, *parts, old="", new=""):
        (statement,) = saved.statements(shown, *parts)
        return saved.give(world, statement.replace(old, new))

    shown = read(proposal)
    assert '• lexical: They share “all” "words"\n• embedding: Near' in shown
    assert "• Record that “Claim q.” says the same as “Claim p.”" in shown
    drawn = (
        "MATCH (f:Proposal)-[r:ABOUT]->(c) RETURN f.name + ' ' + r.role + ' ' + c.id AS link ORDER BY link"
    )
    assert [row["link"] for row in world.cypher(drawn)] == [
        "Proposed: SAME_AS from q",
        "Proposed: SAME_AS to p",
    ]
    assert "would: Record that" in give(shown, "'accept'", old="accept", new="preview")
    assert (world.export(), world.status(proposal)) == (before, "open")
    assert "says the same as" in give(shown, "'accept'")
    assert "has changed since you saw it" in give(shown, "'reject'")
    assert give(read(proposal), "'undo'").startswith("done")
    assert (world.export(), world.status(proposal)) == (before, "open")

    shown = read(flag)
    assert "Remove these links: “Claim r.”, As an objection to “Claim c.”" in shown
    assert "only a placeholder" in give(shown, "'cite'", 'with: ["url=URL", "published=DATE"]')
    assert saved.statements(shown, "'retract'", '["link=r:PREMISE_OF:a3"], reason: "…"')
    assert give(shown, "'reword'").startswith("done")
    assert world.client.claims.show("r")["text"] == AWKWARD
    assert give(read(flag), "'undo'").startswith("done")
    assert give(read(flag), "'assign'", old="NAME", new="Bo").startswith("done")
    assert "assigned to Bo" in saved.text(world, "The queue")

    assert "resumes it" in give(read(proposal), "'reject'", old='""', new='"It\'s not so"')
    paused = saved.text(world, "The queue")
    assert "PAUSED" in paused and "rejected by Ada: It's not so" in read(proposal)
    world.space = world.with_daemons(*world.space.daemons, rogues.daemon())
    assert give(paused, "'resume'") == "done: rogue is active."
    assert give(saved.text(world, "health"), "'pause'") == "done: rogue is paused."
    assert "has changed since you saw it" in give(paused, "'resume'")
    assert give(saved.text(world, "health"), "'resume'").startswith("done")

    shown = saved.text(world, "Read a claim", claim=AWKWARD)
    offered = {name for name, move in MOVES.items() if move.on_claim}
    assert set(re.findall(r"move: '([\w-]+)'", shown)) == offered >= {move.name for move in ON_ANY_CLAIM}
    assert give(shown, "'flag'", old="…", new="It's vague").startswith("done")
    assert set(re.findall(r"move: '([\w-]+)'", read(world.queue("flagged")[0].id))) == offered
    shown = saved.text(world, "Read a claim", claim="r")
    assert "It attacks “Claim c.” (c), by the link a3:ATTACKS:c" in shown
    assert "needs a reason" in give(shown, "'retract'", old="LINK", new="a3:ATTACKS:c")
    assert "as a reason for" in give(shown, "'flip'", old="LINK", new="a3:ATTACKS:c")
    assert saved.give(world, saved.statements(saved.text(world, "My decisions", name="Ada"))[0]).startswith(
        "done"
    )
    assert world.export() == before

    suggestion = """decision: 'flag', reason: "Misplaced", with: ["to=p"]"""
    shown = saved.text(world, "Read a claim", claim="q")
    assert give(shown, "move: 'move'", old='with: ["to=ID"]', new=suggestion).startswith("done: Flagged")
    (flagged,) = (record.id for record in world.queue("flagged") if record.props["about"] == ["q"])
    assert re.search(r"Suggested: .*“Claim p.”", saved.unwrapped(read(flagged)))
    assert "Add “Claim q.” as a reason for “Claim p.”" in give(read(flagged), '["to=p"]')

    shown = saved.text(world, "Read a claim", claim="r")
    assert give(shown, "'retire'", old="…", new="It was a slip.").startswith("done")
    assert flag not in saved.text(world, "The queue").partition("FLAG")[2]
    assert "Claim r." not in saved.text(world, "Find a claim", words="claim")
    assert "Claim r." not in saved.text(world, "Read a claim", claim="c")


def test_claims_are_found_and_edited_under_a_mapping(world):
    world.configure('[mapping.claim]\nlabel = ["Point", "Idea"]\nid = "uid"\ntext = "says"\n')
    world.cypher(
        "CREATE (:Point {uid: 1, says: 'Trams are quiet.'})-[:SUPPORTS]->(:Idea {uid: 2, says: 'Go.'})"
    )
    assert ':param claim => "1"' in saved.text(world, "Find a claim", words="trams")
    shown = saved.text(world, "Read a claim", claim="1")
    assert "It SUPPORTS “Go.” (2)" in shown
    assert saved.give(world, saved.statements(shown, "'reword'")[0].replace("TEXT", "Hush.")).startswith(
        "done"
    )
    assert "• Hush." in saved.text(world, "My decisions", name="Ada")


def test_the_findings_of_an_earlier_release_read_as_words(world):
    release = Release("c89254c")
    release.load(world)
    shown = "\n".join(saved.text(world, "Read a finding", finding=id_) for id_ in release.facts["findings"])
    for part in (
        "“coucnil” and “council” are one slip apart",
        "Add a link ALIAS_OF",
        "Add “It loses money.”",
    ):
        assert part in shown
    assert saved.statements(shown, "'retract'", 'with: ["link=') and '{"' not in shown and "\\u" not in shown


def test_a_person_decides_without_leaving_neo4j_browser(world):
    first, _ = raise_two(world)
    address = world.space.database.address
    with chromium() as browser:
        link = queue_link(address)
        page = new_page(browser, hosts=[urlsplit(link).hostname], viewport={"width": 1366, "height": 768})
        page.goto(link)
        page.get_by_test_id("password").fill(address.password)
        page.get_by_test_id("connect").click()
        page.get_by_text("You are connected").first.wait_for()

        def run(statement=None):
            if statement:
                page.get_by_test_id("activeEditor").click()
                page.keyboard.insert_text(statement)
            page.get_by_test_id("editor-Run").click()
            return page.get_by_test_id("frame").first

        def copy(cell, lines_from_the_end):
            box = cell.locator("span").first.bounding_box()
            line = box["height"] / len(cell.inner_text().splitlines())
            page.mouse.click(
                box["x"] + 30, box["y"] + box["height"] - line * (lines_from_the_end + 0.5), click_count=3
            )
            return page.evaluate("getSelection().toString()")

        cells = run().get_by_role("cell")
        row = cells.filter(has_text=f"FLAG {first}")
        box = row.bounding_box(timeout=60_000)
        assert box["x"] + box["width"] <= 1366
        name, reject = copy(cells.filter(has_text="your name"), 1), copy(row, 1)
        expect(run(name.replace("NAME", "Ada O'Neil"))).to_contain_text("Neil", timeout=60_000)
        expect(run(reject.replace('""', '"It\'s fine"'))).to_contain_text("Added 1 label", timeout=60_000)
    take_up_verdicts(world.space)
    assert [
        (event["subject"], event["actor"], event["reason"]) for event in world.events("finding.rejected")
    ] == [(first, "Ada O'Neil", "It's fine")]


def test_under_compose_a_link_names_the_server_as_a_browser_reaches_it(monkeypatch):
    compose = yaml.safe_load((Path(__file__).parents[2] / "docker/compose.yaml").read_text())
    given = compose["services"]["daemons"]["environment"]
    for name in ("NEO4J_URI", "NEO4J_BROWSER_URL", "NEO4J_PUBLIC_URI"):
        monkeypatch.setenv(name, given[name])
    assert queue_link(from_environment()).startswith(
        "http://127.0.0.1:7474/browser/?dbms=bolt://neo4j@127.0.0.1:7687&"
    )
    assert {"ANTHROPIC_API_KEY", "TZ"} <= given.keys()
