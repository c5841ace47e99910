"""Two unlike schemas: the example renamed throughout, and a graph of direct links with whole-number ids."""

import re
import tomllib
from pathlib import Path

import pytest
import tomlkit

import daemons
from daemons import places
from daemons.api import Client
from daemons.api.views.claims import claim_view
from daemons.errors import BadInput, Refused
from daemons.files.formats.files import read_file
from daemons.files.formats.native.writer import dumps
from daemons.gate.tiers import Tier
from daemons.model.actor import Person
from daemons.model.change import AddEdge, AddNode
from daemons.model.fragment import Ref, edge
from daemons.model.vocabulary import ENDS
from daemons.service.admin.audit import Audit
from daemons.settings import Settings, read_settings
from daemons.store.queries import quote_name
from daemons.store.snapshot import read_graph
from daemons.web.drawing import argument_picture

EXAMPLE = Path(daemons.__file__).with_name("example.json")
LABELS = {
    "Claim": "Event",
    "Argument": "line of `reasoning`",
    "Author": "Run",
    "Source": "a}) DELETE n //",
    "Concept": "Term",
}
KEYS = {"id": "the `key`", "text": "body text", "kind": "sort of", "published": "name", "terminus": "ends at"}
RENAMED = {
    "claim": {
        "label": "Event",
        "optional": [KEYS["kind"]],
        **{key: KEYS[key] for key in ("id", "text", "kind", "terminus")},
    },
    "argument": {"label": LABELS["Argument"], "id": KEYS["id"]},
    "author": {"label": "Run", "id": KEYS["id"]},
    "source": {"label": LABELS["Source"], "id": KEYS["id"], "published": "name"},
    "concept": {"label": "Term", "id": KEYS["id"]},
    "links": {
        t: {"type": f"is `{t}` by", "reversed": True} for t in ENDS if t not in ("SIMILAR_TO", "ALIAS_OF")
    },
}
DIRECT = """
CREATE (ann:Speaker {uid: 1, fullName: 'Ann Example'}), (bo:Speaker {uid: 2, fullName: 'Bo Example'})
CREATE (old:Paper {uid: 1, headline: 'An old count', year: 2001, link: 'https://example.org/count'})
CREATE (top:Thesis {uid: 1, wording: 'The square should be closed to cars.', id: 'theirs', text: 7})
CREATE (a:Statement {uid: 2, wording: 'Most shoppers now arrive on foot.'})
CREATE (b:Statement {uid: 3, wording: 'Most of the shoppers now come on foot.'})
CREATE (c:Statement {uid: 4, wording: 'The buses can take another route.'})
CREATE (d:Statement {uid: 5, wording: 'The other bridge is too weak for a bus.'})
CREATE (e:Statement {uid: 6, wording: 'Crowds would come in the evenings.'})
CREATE (f:Statement {uid: 7, wording: 'New cafes would open on the pavement.'})
FOREACH (one IN [a, b, c, e] | CREATE (one)-[:RELATES {polarity: 'pro'}]->(top))
CREATE (d)-[:RELATES {polarity: 'con'}]->(c), (a)-[:REFERENCES]->(old), (c)-[:MADE_BY]->(ann)
CREATE (d)-[:MADE_BY]->(bo)
CREATE (e)-[:RELATES {polarity: 'pro', weight: 0.5, since: date('2020-01-02')}]->(f)
CREATE (f)-[:RELATES {polarity: 'pro', weight: 0.7}]->(e), (top)-[:TAGGED]->(:Tag {label: 'traffic'})
"""
ARGUMENTS = {
    "support": [("text", "A first reason"), ("text", "A second reason")],
    "cite": [("title", "A new count"), ("published", "2026")],
    "terminus": [("terminus", "empirical")],
    "kind": [("kind", "fact")],
}


def theirs(world):
    """All of their graph, as their own tools see it."""
    nodes = "MATCH (n:!DaemonMade) RETURN labels(n) AS labels, properties(n) AS props"
    links = "MATCH (a:!DaemonMade)-[r]->(b:!DaemonMade) RETURN a {.*}, type(r), r {.*}, b {.*}"
    rows = (row.values() for query in (nodes, links) for row in world.cypher(query))
    return sorted(str([sorted(v.items()) if isinstance(v, dict) else v for v in row]) for row in rows)


def rename_example(world):
    example = read_file(EXAMPLE, Settings())
    for label, their_label in LABELS.items():
        held = (props | {"id": ref.id} for ref, props in example.nodes.items() if ref.label == label)
        rows = [
            {KEYS.get(key, key): value for key, value in props.items()} | {"was": label} for props in held
        ]
        world.cypher(f"UNWIND $rows AS row CREATE (n:{quote_name(their_label)}) SET n = row", rows=rows)
    for type_ in {link.type for link in example.edges}:
        world.cypher(
            "UNWIND $rows AS row MATCH (a {was: row[0]}), (b {was: row[2]}) "
            "WHERE a[$key] = row[1] AND b[$key] = row[3] "
            f"CREATE (b)-[r:{quote_name(f'is `{type_}` by')}]->(a) SET r = row[4]",
            rows=[
                [*link.start, *link.end, held] for link, held in example.edges.items() if link.type == type_
            ],
            key=KEYS["id"],
        )
    world.cypher("MATCH (n) REMOVE n.was")
    world.configure(tomlkit.dumps({"mapping": RENAMED}))
    return example


def draft_direct(world):
    world.cypher(DIRECT)
    drafted = world.json("init")
    world.configure((world.home / "daemons.toml").read_text())
    return drafted


def try_everything(world, moves):
    """Each proposal and each of these moves changes their graph, and its undo restores it."""
    before, tried = theirs(world), set()
    name = world.read(lambda reader: reader.authors())[0].id
    for record in world.queue():
        offered = [move for move in record.finding.seen.moves if move.name in moves - tried][:1]
        for move in offered if record.props["tier"] == "flag" else [None]:
            findings = Client.over(world.space).findings
            assert findings.show(record.id)["strength"]
            assert "<svg" in argument_picture(findings.surroundings(record.id))
            given = {"move": move.name, "arguments": ARGUMENTS.get(move.name, move.arguments)} if move else {}
            assert world.decide("accept", record.id, "A reason.", name=name, **given).done
            assert theirs(world) != before
            world.decide("undo", record.id, name=name)
            assert theirs(world) == before
            tried.add(move.name if move else record.props["rule"])
    return tried


@pytest.mark.changes_indexes
def test_a_renamed_graph_gives_the_same_findings_and_a_purge_leaves_it_as_it_was(world):
    example = rename_example(world)
    before = theirs(world)
    assert world.export() == dumps(example)
    checked = [world.json("check", *more)["findings"] for more in ([], ["--file", EXAMPLE])]
    assert [one["id"] for one in checked[0]] == [one["id"] for one in checked[1]]
    reports = world.run(*(daemon.name for daemon in world.space.daemons))
    assert reports.pop("reading").outcome == "idle"
    assert {report.outcome for report in reports.values()} == {"done"}
    assert {record.id for record in world.queue()} == {one["id"] for one in checked[0]}
    assert world.read(lambda reader: claim_view(reader, "danger-1"))["similar"][0]["id"] == "danger-2"
    assert world.export() == dumps(example) and list(Audit(world.space.database).faults()) == []
    assert world.json("status")["readings"]["claims"]["human"] == world.json("check", "staleness")["claims"]
    tried = try_everything(world, {"support", "retract", "attribute"})
    assert tried >= {"support", "retract", "attribute", "same-claim", "existing-descent", "misrepresentation"}
    tended, name = theirs(world), world.read(lambda reader: reader.authors())[0].id
    for move, arguments, parents in [
        ("move", [("to", "keep"), ("side", "attack")], {"buses": "keep", "bridge": "buses"}),
        ("merge", [("into", "air")], {"bridge": "air"}),
        ("split", [("part", "Buses can turn."), ("part", "A route exists.")], {"bridge": "claim"}),
        ("retire", [], {}),
        ("same", [("other", "air")], {"buses": "close", "bridge": "buses"}),
        ("date", [("as_of", "2019"), ("scope", "debate")], {"buses": "close", "bridge": "buses"}),
    ]:
        made = Client.over(world.space).claims.edit(Person(name), daemons.Edit("buses", move, arguments, "x"))
        graph = world.read(read_graph)
        steps = (
            pair
            for side in (graph.supports, graph.attacks)
            for pair in zip(side.premise, side.target, strict=True)
        )
        under = {graph.claims.ids[low]: graph.claims.ids[high].partition("-")[0] for low, high in steps}
        assert {id_: under[id_] for id_ in ("buses", "bridge") if id_ in under} == parents
        assert theirs(world) != tended
        world.decide("undo", made.id, name=name)
        assert theirs(world) == tended
    world.cli("purge", "--yes", "--as", "Ada")
    assert theirs(world) == before
    assert world.cypher("MATCH (n:DaemonMade)--() RETURN n") == []


@pytest.mark.changes_indexes
def test_init_drafts_direct_links_and_moves_write_links_that_their_tools_can_see(world):
    drafted = draft_direct(world)
    assert drafted["left_out"] == ["label Tag", "relationship TAGGED"]
    assert tomllib.loads((world.home / "daemons.toml").read_text())["mapping"] == {
        "claim": {"label": ["Statement", "Thesis"], "id": "uid", "text": "wording"},
        "author": {"label": "Speaker", "id": "uid", "name": "fullName"},
        "source": {"label": "Paper", "id": "uid", "url": "link", "published": "year"},
        "links": {
            "ASSERTS": {"type": "MADE_BY", "reversed": True},
            "CITES": "REFERENCES",
            "SUPPORTS": {"type": "RELATES", "where": {"polarity": "pro"}},
            "ATTACKS": {"type": "RELATES", "where": {"polarity": "con"}},
        },
    }
    before = theirs(world)
    world.run("staleness", "completeness", "coherence", "reuse")
    found = {record.props["rule"]: record for record in world.queue()}
    about = {rule: sorted(record.props["about"]) for rule, record in found.items()}
    assert about == {
        "aged-evidence": ["2"],
        "undefended-premise": ["4"],
        "circular-support": ["6", "7"],
        "same-claim": ["2", "3"],
    }
    assert len(try_everything(world, {"cite", "terminus", "retract"})) == 4
    world.run("completeness")
    world.decide("accept", found["undefended-premise"].id, move="support", arguments=ARGUMENTS["support"])
    reasons = (
        "MATCH (s:Statement)-[:RELATES {polarity: 'pro'}]->({uid: 4}) RETURN s.wording AS said ORDER BY said"
    )
    assert world.cypher(reasons) == [{"said": "A first reason"}, {"said": "A second reason"}]
    assert [len(a["premises"]) for a in world.json("export")["arguments"] if a.get("supports") == "4"] == [2]
    assert "A second reason" in argument_picture(Client.over(world.space).claims.surroundings("4"))
    world.decide("undo", found["undefended-premise"].id)
    world.cli("audit")
    world.cli("purge", "--yes", "--as", "Ada")
    assert theirs(world) == before


def test_a_map_of_direct_links_is_rearranged_in_its_own_terms_and_restored(world):
    draft_direct(world)
    before, client = theirs(world), Client.over(world.space)
    linked = "MATCH (a)-[r:RELATES]->(b) RETURN a.uid + r.polarity + b.uid AS link"
    for claim, move, arguments, link, size in [
        ("4", "move", [("to", "2"), ("side", "attack")], "4con2", 7),
        ("4", "merge", [("into", "3")], "5con3", 6),
        ("4", "split", [("part", "Buses can turn."), ("part", "A route exists.")], "4pro1", 8),
        ("4", "retire", [], "5con4", 5),
        ("2", "same", [("other", "3")], "2pro1", 7),
        ("2", "date", [("as_of", "2019"), ("scope", "debate")], "2pro1", 7),
    ]:
        made = client.claims.edit(Person("Ada"), daemons.Edit(claim, move, arguments, "Why"))
        assert theirs(world) != before
        assert {"link": link} in world.cypher(linked)
        assert client.debates.show("1")["size"] == size
        assert client.claims.show(claim)["text"]
        world.decide("undo", made.id)
        assert theirs(world) == before


def test_a_direct_link_can_gain_a_premise_but_no_undercut(world):
    draft_direct(world)

    def write(*change):
        world.act(lambda tx: (tx.apply(change, Tier.IMPORT), tx.log("test", "test", {})))

    write(AddEdge(edge("5", "PREMISE_OF", "2/supports/1")))
    (grown,) = [one for one in world.json("export")["arguments"] if one["id"] == "2/supports/1"]
    assert grown["premises"] == ["2", "5"]
    with pytest.raises(Refused, match="an undercut needs argument nodes"):
        write(
            AddNode(Ref("Argument", "u")),
            AddEdge(edge("4", "PREMISE_OF", "u")),
            AddEdge(edge("u", "UNDERCUTS", "3/supports/1")),
        )


def test_check_and_doctor_write_nothing_and_never_call_an_unseen_graph_healthy(world):
    world.cypher(DIRECT)
    indexes = "SHOW INDEXES YIELD name RETURN name ORDER BY name"
    before = world.cypher(indexes)
    assert "daemons init" in world.cli("check", code=2).stderr
    for wrong, cause in (
        ('claim = {label = "Statement"}', "no Statement has a text in 'text'"),
        (
            'claim = {label = "Statement", id = "uid", text = "wording"}\nlinks = {supports = "BACKS"}',
            "no BACKS",
        ),
    ):
        world.configure(f"[nli]\nenabled = false\n[mapping]\n{wrong}")
        for command in ("check", "run"):
            assert cause in world.cli(command, "staleness", code=2).stderr
    assert not world.json("doctor", code=1)["ok"]
    (world.home / "daemons.toml").write_text("[nli]\nenabled = false\n")
    world.cli("init")
    said = {(one["check"], one["message"]) for one in world.json("doctor")["checks"]}
    assert ("expired", "can find nothing: no claim has valid_until") in said
    assert ("not seen", "relationships that [mapping] would have to name: TAGGED from Thesis to Tag") in said
    world.cypher("MATCH (a:Statement {uid: 2}) SET a.kind = 'fact'")
    assert world.json("check", "staleness")["findings"]
    assert world.cypher("MATCH (n:DaemonMade) RETURN n") == [] and world.cypher(indexes) == before


def test_init_sees_that_our_own_names_need_no_mapping(world):
    world.load(read_file(EXAMPLE, Settings()))
    assert world.json("init") == {"mapping": None, "left_out": [], "doubts": [], "written": False}


@pytest.mark.parametrize(
    ("toml", "cause"),
    [
        ('claim = {txet = "a"}', "there is no 'txet' to map"),
        ('links = {suports = "A"}', "there is no 'SUPORTS' to map"),
        ('links = {supports = "A", attacks = "A"}', "tell them apart"),
        ('claim = {label = "N"}\nauthor = {label = "N"}', "both have the label"),
        ('claim = {label = "N", where = {a = [1, 2]}}\nauthor = {label = "N", where = {a = 2}}', "apart"),
        ('source.values.retracted = {yes = "gone"}', "there is no 'yes' to map"),
        ('kinds = {fact = ["A", "B"], value = "B"}', "two values of kind have one name"),
        ("exclusive_answers = true", "needs ANSWERS"),
    ],
)
def test_a_mapping_that_cannot_be_meant_is_refused(tmp_path, toml, cause):
    (tmp_path / "daemons.toml").write_text(f"[mapping]\n{toml}")
    with pytest.raises(BadInput, match=cause):
        read_settings(tmp_path)


def test_every_query_that_names_peoples_graph_is_answered_through_the_mapping():
    peoples = re.compile(r":(Claim|Argument|Author|Source)\b|(?<!DaemonMade):<<(label|types?)>>")
    paths = (places.shipped("cypher") / "read").glob("*.cypher")
    # Only these can be run by name.
    assert {bool(peoples.search(path.read_text())) for path in paths} == {False}
