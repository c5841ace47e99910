import shutil
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rdflib import RDF, RDFS, SH, Graph

from daemons import places
from daemons.errors import Refused
from daemons.gate.bulk import BulkShapes
from daemons.gate.rdf import GD, add_subject
from daemons.gate.shapes import Shapes, write_as_rdf
from daemons.gate.tiers import Tier, describe_write
from daemons.model import vocabulary
from daemons.model.actor import Machine, Person
from daemons.model.change import AddNode, RemoveNode, SetProperty
from daemons.model.finding import Status
from daemons.model.fragment import Edge, Fragment, Ref, edge
from tests.graphs import Sketch

ONTOLOGY = places.shipped("ontology")
HASH, STAMP = "0" * 64, {"daemon": "d", "run": "r", "created_at": "now"}
ENDS = vocabulary.ENDS | {"ABOUT": ("Finding", "Claim"), "RAISED": ("Daemon", "Finding")}


def texts(keys):
    return dict.fromkeys(keys.split(), "x")


REQUIRED = {
    "Claim": texts("text"),
    "Argument": {},
    "Author": {},
    "Source": {},
    "Concept": {},
    "Finding": STAMP
    | texts("rule name summary content_hash daemon_version")
    | {"tier": "flag", "status": "open", "move_names": ["cite"], "facts": ["Valued"]},
    "Daemon": {"name": "d", "state": "active"},
    "Run": {"daemon": "d", "outcome": "done"},
    "Decision": texts("finding by") | {"verdict": "accept"},
    "DaemonVerdict": texts("message processed_at") | {"outcome": "done"},
    "Log": {"seq": 1, "hash": HASH},
    "Event": texts("kind at") | {"seq": 1, "hash": HASH, "previous": HASH, "actor_digest": HASH},
    "Lease": texts("holder"),
    "Outbox": texts("name"),
    "Question": texts("daemon") | {"stage": "waiting"},
    "Spend": {"calls": 1},
    "Draft": texts("subject"),
    "Judgment": texts("subject source closes") | {"confidence": 0.5, "digest": HASH, "state": "committed"},
    "Entry": texts("judgment"),
    "OutcomeSource": texts("controller"),
    "Embedding": STAMP | texts("model text_hash") | {"vector": b"1234"},
    "SourceCheck": {"daemon": "staleness", "checked_at": "2026-06-01T12:00:00.000Z"},
    "ModelResults": texts("daemon"),
    "Import": {"state": "done"},
    "Origin": texts("file import_id"),
}
OPTIONAL = {
    "SourceCheck": {"link": "alive"},
    "Claim": {"kind": "fact", "terminus": "value", "sorry": True, "contested": False, "common_ground": True}
    | texts("debate_title retired_because")
    | {"as_of": "2024", "valid_until": "2024-06", "reviewed_at": "2024-06-30T10:00Z", "horizon_days": 1}
    | {"speaks_as_of": True}
    | {"reaffirmed_sources": ["s", "t"]},
    "Argument": texts("scheme"),
    "Concept": {"name": "freedom", "contested": True},
    "Author": {"name": "Ada", "neutral": True, "placeholder": False},
    "Source": texts("title url doi superseded_by published_from")
    | {"published": "2020", "retracted": True}
    | texts("retraction_reason retraction_doi retraction_from")
    | {"retraction_date": "2021-03-04", "reinstated": "2022"},
}
WRONG = {
    "Claim": {
        "text": [" ", 7, "x" * 100_001],
        "kind": ["Fact"],
        "terminus": [" ", 7],
        "as_of": ["2024-13", "June"],
        "valid_until": ["2024-06-32"],
        "reviewed_at": ["24"],
        "horizon_days": [0, "3", 1.5, True],
        "reaffirmed_sources": [[7]],
        "reaffirmed_links": [[7]],
        "conceded": [[7]],
        "retired_because": [" ", True],
    }
    | {key: ["true"] for key in ("sorry", "contested", "common_ground", "speaks_as_of")},
    "Judgment": {"settled_by": ["x"], "confidence": [1.5]},
    "Question": {"brief": ["", "x" * 50_001]},
    "Argument": {"scheme": [7]},
    "Author": {"name": [7], "neutral": [1], "placeholder": ["no"]},
    "Source": {key: [7] for key in OPTIONAL["Source"]},
    "Finding": {"mechanisms": [["lexical"], ["nli", "nli"], ["nli", "hunch"]], "facts": [["Said"]]}
    | {"rule": ["circular-support", "expired", "sorry-frontier", "withdrawn-source", "same-claim"]},
}


def node(label, props, id_="n"):
    graph = Sketch().support("p", "c", id_) if label == "Argument" else Sketch()
    graph.nodes[Ref(label, id_)] = props
    return graph


def link(type_, start, end, props):
    graph = Sketch()
    for ref in (start, end):
        made = node(ref.label, REQUIRED[ref.label], ref.id)
        graph.nodes |= made.nodes
        graph.edges |= made.edges
    if type_ in vocabulary.ARGUMENT_TARGETS:
        graph.edges.pop(edge(start.id, "SUPPORTS", "c"), None)
    graph.edges[Edge(type_, start, end)] = props
    return graph


def wrong_nodes():
    for label, required in REQUIRED.items():
        sound = required | OPTIONAL.get(label, {})
        cases = [(key, value) for key, values in WRONG.get(label, {}).items() for value in values]
        cases += [(key, value) for key in required for value in (None, " ")]
        cases += [(key, [value]) for key, value in sound.items() if not isinstance(value, list)]
        for key, value in cases:
            if value != " " or not isinstance(sound[key], list):
                yield f"{label}.{key}={value!r:.30}", node(label, sound | {key: value})
    for id_ in ("", " ", "x" * 501):
        yield f"id={id_!r:.9}", node("Source", {}, id_)


def wrong_edges():
    for type_, (start, end) in ENDS.items():
        props = STAMP | {"value": 1}
        yield f"{type_} start", link(type_, Ref("Lease", "a"), Ref(end, "b"), props)
        yield f"{type_} end", link(type_, Ref(start, "a"), Ref("Lease", "b"), props)
    for type_ in vocabulary.MACHINE_EDGES:
        yield f"{type_} unstamped", link(type_, Ref(ENDS[type_][0], "a"), Ref(ENDS[type_][1], "b"), {})
    yield "no vote", Sketch().link("ada", "VOTED", "c")
    yield "two votes", Sketch().link("ada", "VOTED", "c", value=[1, -1])
    yield "blank passage", Sketch().link("c", "CITES", "s", passage=" ")
    yield "blank sense", Sketch().link("c", "USES_CONCEPT", "freedom", sense=" ")
    yield "no senses", node("Finding", REQUIRED["Finding"] | {"rule": "equivocation"})
    asked = REQUIRED["Finding"] | {"mechanisms": ["llm"], "asked_by": "Ada"}
    yield "nobody asked", node("Finding", asked | {"asked_by": " "})
    yield "one model proposes", node("Finding", asked | {"tier": "proposal"})
    yield "no premise", Sketch().link("a", "SUPPORTS", "c")
    yield "no target", Sketch().link("p", "PREMISE_OF", "a")
    yield "a property for a target", Sketch().link("p", "PREMISE_OF", "a").node("Argument", "a", aim="c")
    yield "two aims at one claim", Sketch().support("p", "c").link("a1", "ATTACKS", "c")
    yield "misspelt label", node("Cliam", {"text": "x"})
    yield "misspelt type", link("SUPORTS", Ref("Claim", "a"), Ref("Claim", "b"), {})


CLAIM, DAEMON, ADA = Ref("Claim", "c"), Machine("d", "r"), Person("Ada")
PEOPLE = (Tier.FLAG, Tier.ACCEPT, Tier.MOVE, Tier.UNDO, Tier.DECIDE, Tier.PURGE, Tier.IMPORT, Tier.JUDGE)
PEOPLE += (Tier.ERASE,)
FINDING, VERDICT = Ref("Finding", "f"), Ref("DaemonVerdict", "v")


def wrong_writes():
    for tier in Tier:
        actor = ADA if tier in PEOPLE else DAEMON
        # A person who imports an edited file does reword and delete. No daemon can borrow that tier.
        editor = DAEMON if tier is Tier.IMPORT else actor
        yield f"{tier} deletes", describe_write(tier, editor, [RemoveNode(CLAIM, STAMP)])
        # A person may also correct a claim's words, and undo that.
        editor = DAEMON if tier in (Tier.MOVE, Tier.UNDO) else editor
        yield f"{tier} rewords", describe_write(tier, editor, [SetProperty(CLAIM, "text", "a", "b")])
        yield f"{tier} unlogs", describe_write(tier, actor, [RemoveNode(Ref("Event", "event:1"))])
        yield f"{tier} rewrites", describe_write(tier, actor, [SetProperty(FINDING, "summary", "a", "b")])
        for who in (actor, Machine("verdicts", "r")):
            yield f"{tier} gives a verdict", describe_write(tier, who, [AddNode(VERDICT)])
            for key, before in (("decision", None), ("by", "Ada"), ("processed_at", "then")):
                change = [SetProperty(VERDICT, key, before, "x")]
                yield f"{tier} edits a verdict's {key}", describe_write(tier, who, change)
        for who, outcome in ((DAEMON, "refused"), (Machine("verdicts", "r"), "done")):
            yield (
                f"{tier} answers",
                describe_write(tier, who, [SetProperty(VERDICT, "outcome", None, outcome)]),
            )
        if tier is not Tier.LOG:
            yield f"{tier} by the other", describe_write(tier, DAEMON if tier in PEOPLE else ADA, [])
            yield (
                f"{tier} by nobody",
                describe_write(tier, Person(" ") if tier in PEOPLE else Machine(" ", ""), []),
            )
    yield "forged", describe_write(Tier.PROPOSE, DAEMON, [AddNode(CLAIM, {"accepted_by": "Ada"})])


def wrong_descriptions():
    yield from ((name, write_as_rdf(write)) for name, write in wrong_writes())
    loop = Graph()
    for key, value in {RDF.type: GD.NewSupport, GD.premise: GD.c, GD.conclusion: GD.c}.items():
        loop.add((GD.support, key, value))
    yield "cycle", loop
    add_subject(join := Graph(), GD.freedom, ["NewlyJoined"], {"contested": True})
    yield "contested", join


@cache
def shapes():
    return Shapes(ONTOLOGY)


@cache
def verdicts():
    found = [(name, shapes().violations(graph)) for name, graph in (*wrong_nodes(), *wrong_edges())]
    return found + [(name, shapes().violations(Fragment(), write)) for name, write in wrong_descriptions()]


def test_every_wrong_case_is_refused():
    assert [name for name, found in verdicts() if not found] == []


def test_every_message_in_the_shapes_is_produced_by_some_case():
    whole = Graph()
    for path in ONTOLOGY.glob("*.ttl"):
        whole.parse(path)
    produced = {violation.message for _, found in verdicts() for violation in found}
    assert produced == {*map(str, whole.objects(None, SH.message)), "no shape covers this"}


@pytest.mark.parametrize("label", REQUIRED)
def test_sound_nodes_pass_whatever_their_own_properties_are_called(label):
    own = {"aim": "high", "CITES": "a book", "SUPPORTS": ["x"], "odd key <>": 1}
    for more in ({}, OPTIONAL.get(label, {}) | own):
        assert shapes().violations(node(label, REQUIRED[label] | more)) == set()


@pytest.mark.parametrize("type_", ENDS)
def test_sound_edges_pass(type_):
    start, end = ENDS[type_]
    assert shapes().violations(link(type_, Ref(start, "a"), Ref(end, "b"), STAMP | {"value": 1})) == set()


@pytest.mark.parametrize("content", [None, b"", b"# nothing\n", b"not turtle", b"\xff\xfe"])
@pytest.mark.parametrize("name", ["people", "tiers"])
def test_missing_empty_or_broken_shapes_are_a_refusal(tmp_path, name, content):
    path = shutil.copytree(ONTOLOGY, tmp_path / "ontology") / f"{name}.shapes.ttl"
    path.unlink() if content is None else path.write_bytes(content)
    with pytest.raises(Refused, match=f"{name}.shapes.ttl"):
        Shapes(path.parent)


def test_the_vocabulary_agrees_with_the_ontology():
    terms, graph = Graph().parse(ONTOLOGY / "vocabulary.ttl"), shapes().graph

    def short(term):
        return str(term).removeprefix(GD)

    def allowed(message):
        (shape,) = [s for s, said in graph.subject_objects(SH.message) if str(said).startswith(message)]
        return tuple(map(str, graph.items(graph.value(shape, SH["in"]))))

    assert {
        short(p): (short(d), short(terms.value(p, RDFS.range))) for p, d in terms.subject_objects(RDFS.domain)
    } == ENDS
    assert set(map(short, terms.subjects(RDF.type, RDFS.Class))) == set(REQUIRED)
    for label, keys in vocabulary.PROPERTIES.items():
        paths = graph.objects(GD[f"{label}Shape"], SH.property / SH.path)
        assert {short(path) for path in paths if path.startswith(GD)} - {"aim"} == set(keys)
    assert allowed("kind must") == vocabulary.KINDS
    assert allowed("no finding has") == tuple(Status)


ODD = st.sampled_from(
    [
        None,
        "",
        " ",
        "x",
        "fact",
        "2024",
        "2024-13",
        "1",
        0,
        1,
        2024,
        1.0,
        True,
        [],
        ["x"],
        ["x", 1],
        ["2024"],
        "x" * 100_001,
    ]
)


@st.composite
def damaged(draw):
    """Two like halves, so that a sound item may stand as the example for a damaged one."""
    graph = Sketch()
    for n in "12":
        graph.support(f"p{n}", f"c{n}", f"a{n}").argue(f"c{n}", "UNDERCUTS", f"a{n}", f"u{n}")
        graph.link(f"w{n}", "VOTED", f"c{n}", value=1).link(f"p{n}", "CITES", f"s{n}")
    for ref, props in graph.nodes.items():
        props |= OPTIONAL[ref.label]
    refs, edges = st.sampled_from(list(graph.nodes)), st.sampled_from(list(graph.edges))
    for harm in draw(
        st.lists(st.sampled_from(["value", "value", "drop", "link", "edge", "id"]), min_size=1, max_size=2)
    ):
        if harm == "value":
            props = graph.nodes[draw(refs)]
            props[draw(st.sampled_from([*props, "daemon", "aim", "CITES"]))] = draw(ODD)
        elif harm == "drop":
            graph.edges.pop(draw(edges), None)
        elif harm == "link":
            graph.edges[Edge(draw(st.sampled_from([*ENDS, "CITE"])), draw(refs), draw(refs))] = {}
        elif harm == "edge":
            graph.edges[draw(edges)] = {draw(st.sampled_from(["value", "run"])): draw(ODD)}
        else:
            graph.node("Source", draw(st.sampled_from([" ", "x" * 500, "x" * 501])), **OPTIONAL["Source"])
    return graph


@cache
def bulk():
    return BulkShapes(shapes())


@settings(max_examples=80)
@given(damaged())
def test_checking_in_bulk_gives_the_verdict_on_the_whole(graph):
    whole, sampled = shapes().violations(graph), bulk().violations(graph, [*graph.nodes, *graph.edges])
    assert bool(sampled) == bool(whole)
    assert {found.message for found in sampled} <= {found.message for found in whole}
    assert bulk().all_violations(graph) == whole
