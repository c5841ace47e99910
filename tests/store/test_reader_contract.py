"""One graph, stored under the product's names and under a mapping, must read the same."""

import gc
from types import FunctionType, MethodType, ModuleType

import neo4j
import pytest
import tomlkit

from daemons.model.fragment import Edge, Ref, edge
from daemons.model.vocabulary import CLAIM_LINKS, ENDS, PROPERTIES, PROVENANCE, RESERVED_LABEL
from daemons.store.database import Database
from daemons.store.mapped.reader import MappedReader
from daemons.store.mapped.writer import MappedWriter
from daemons.store.native_reader import NativeReader
from daemons.store.queries import Queries
from daemons.store.reader import ALL_ENDS, Reader
from daemons.store.writer import Writer
from tests.store.test_reader import debate, picture, write
from tests.world import World

pytestmark = pytest.mark.changes_indexes
LINKS = {t: {"type": f"has_{t}", "reversed": True} for t in ENDS if t not in ("SIMILAR_TO", "ALIAS_OF")}
DIRECT = {
    "claim": {"label": "Statement", "id": "key", "text": "body"},
    "author": {"label": "Speaker", "id": "key", "name": "called"},
    "source": {"label": "Paper", "id": "key"},
    "links": LINKS,
}
MAPPINGS = {"renamed": DIRECT | {"argument": {"label": "Step", "id": "key"}}, "direct": DIRECT}
ACCEPTED = {"daemon": "d", "run": "r", "created_at": "then", "accepted_by": "Ada"}
MACHINES = """
MATCH (p:{claim} {{{id}: 'p'}}), (q:{claim} {{{id}: 'q'}}), (lone:{claim} {{{id}: 'lone'}})
SET q:Starred
CREATE (d:DaemonMade:Daemon {{id: 'daemon:d'}}), (p)-[:SIMILAR_TO {{daemon: 'd', cosine: 0.9}}]->(q)
FOREACH (n IN ['1', '2'] |
  CREATE (d)-[:RAISED]->(f:DaemonMade:Finding {{id: 'f' + n, daemon: 'd', status_at: n}})
  CREATE (f)-[:ABOUT {{daemon: 'd'}}]->(lone))
CREATE (:DaemonMade:Run {{id: 'run', daemon: 'd'}})
"""
CLAIMS, WAYS = [*"pqmcxy", "lone", "made", "absent"], ("in", "out")
P, Q, F1, DAEMON = Ref("Claim", "p"), Ref("Claim", "q"), Ref("Finding", "f1"), Ref("Daemon", "daemon:d")
REFS = [
    *(Ref("Claim", id_) for id_ in CLAIMS),
    Ref("Argument", "a1"),
    Ref("Source", "s"),
    Ref("Author", "bo"),
]
EDGES = [edge("bo", "VOTED", "c"), edge("a1", "SUPPORTS", "m"), edge("x", "CITES", "s")]
LABELS = (*PROPERTIES, RESERVED_LABEL)


def unordered(items):
    def plain(value):
        if isinstance(value, dict):
            return sorted(value.items())
        return list(map(plain, value)) if isinstance(value, tuple) else value

    return sorted(repr(plain(item)) for item in items)


def audited(reader, label):
    """The key and the labels are as stored, and the audit needs only the product's mark among them."""
    nodes = (node for page in range(3) for node in reader.audit_nodes(label, page, 3))
    ours = (node for node in nodes if {"Event", "Log"}.isdisjoint(node.labels))
    if label == RESERVED_LABEL:
        # Of these it reads the provenance alone, which no mapping renames.
        return unordered({key: node.props.get(key) for key in PROVENANCE} for node in ours)
    return unordered((RESERVED_LABEL in n.labels, n.props, n.premised, n.aims) for n in ours)


def audited_edges(reader, type_, bare):
    found = (one for page in range(3) for one in reader.audit_edges(type_, page, 3, bare))
    start, end = ALL_ENDS[type_]
    return unordered((start in e.start_labels, e.start, end in e.end_labels, e.end, e.props) for e in found)


CASES = {
    "above": lambda r: r.above(REFS),
    "with_above": lambda r: r.with_above(r.fragment(REFS), ()),
    "retired_among": lambda r: r.retired_among([*REFS, Ref("Claim", "under")]),
    # A server remembers the keys of earlier tests, so only a no would be wrong, and only after a retirement.
    "may_hold_retired": lambda r: r.may_hold_retired() or not r.retired_among(REFS),
    "other_names": lambda r: r.other_names([Ref("Concept", "walk")]),
    "accepted_ids": lambda r: r.accepted_ids("Claim"),
    "all_edges": lambda r: [unordered(r.all_edges(type_)) for type_ in ENDS],
    "all_nodes": lambda r: [unordered(r.all_nodes(label)) for label in PROPERTIES],
    # The far end is named for a message, by what each can tell of it.
    "attached": lambda r: [
        [one[:2] for one in r.attached(label, [id_])] for label, id_ in (("Claim", "lone"), DAEMON)
    ],
    "audit_edges": lambda r: [audited_edges(r, type_, bare) for type_ in ALL_ENDS for bare in (True, False)],
    "audit_nodes": lambda r: [audited(r, label) for label in LABELS],
    "authors": lambda r: unordered(r.authors()),
    "captions": lambda r: (
        r.captions("Claim", CLAIMS, ("text", "kind"), 7) | r.captions("Finding", ["f1"], ("daemon",), 7)
    ),
    "claim_findings": lambda r: [r.claim_findings("lone", limit) for limit in (1, 9)],
    "claim_links": lambda r: [
        unordered(r.claim_links(id_, ("ASSERTS", "VOTED", "CITES", "SIMILAR_TO", *CLAIM_LINKS), 9))
        for id_ in CLAIMS
    ],
    "count_edges": lambda r: [r.count_edges(type_) for type_ in ALL_ENDS],
    "count_nodes": lambda r: [r.count_nodes(label) for label in LABELS],
    "edges": lambda r: r.edges([*EDGES, Edge("RAISED", DAEMON, F1), Edge("ABOUT", F1, Ref("Claim", "lone"))]),
    "edges_at": lambda r: [r.edges_at([ref], tuple(ENDS)) for ref in (*REFS, F1)],
    "edges_between": lambda r: r.edges_between("VOTED", "Author", "Claim", [("bo", "c"), ("ada", "c")]),
    "everything": lambda r: r.everything(),
    "fragment": lambda r: r.fragment(REFS, EDGES),
    "feeds": lambda r: {a + b for a in "pmcx" for b in "pmcx" if r.feeds(a, b)},
    "findings_about": lambda r: r.findings_about(CLAIMS),
    "graph": lambda r: picture(r.graph({})),
    "has_other_labels": lambda r: [r.has_other_labels(ref) for ref in (*REFS, F1)],
    "is_plain": lambda r: [r.is_plain(item) for item in (P, Q, *EDGES)],
    "links": lambda r: r.links(ENDS),
    "links_by_origin": lambda r: [r.links_by_origin(type_) for type_ in ENDS],
    "neighbourhood": lambda r: r.neighbourhood([P]),
    "node": lambda r: [r.node(ref) for ref in (P, F1, Ref("Claim", "absent"))],
    "nodes": lambda r: r.nodes([*REFS, F1]),
    "nodes_with": lambda r: unordered(r.nodes_with("Claim", CLAIMS) + r.nodes_with("Finding", ["f1"])),
    "purge_edges": lambda r: [r.purge_edges(t, d, 9) for t in ("SIMILAR_TO", "ALIAS_OF") for d in "de"],
    "purge_nodes": lambda r: [
        unordered((props, sorted(links)) for props, links in r.purge_nodes(label, "d", False, 9))
        for label in ("Finding", "Run")
    ],
    "sample": lambda r: [
        unordered((id_, total, sorted(others)) for id_, total, others in r.sample(ids, type_, way, 9))
        + [(one.total, len(one.others)) for one in r.sample(["a1"], type_, way, 1)]
        for ids in (CLAIMS, ["a1", "a2"])
        for type_ in ENDS
        for way in WAYS
    ],
    "strength_step": lambda r: [
        (r.strength_step([ref], way, 9), r.strength_step([ref], way, 1)[1]) for ref in REFS for way in WAYS
    ],
    "types_in_use": lambda r: [type_ for type_ in r.types_in_use() if r.count_edges(type_)],
    "support_step": lambda r: [r.support_step([id_], way) for id_ in CLAIMS for way in WAYS],
}
UNCONSTRAINED = "DROP CONSTRAINT daemons_Source_id IF EXISTS"
DAMAGE = "CREATE (:{source} {{{id}: 's'}})-[:TAGGED]->(:Tag)"
ON_DAMAGE = {
    "audit_repeated_ids": lambda r: [r.audit_repeated_ids(label) for label in LABELS],
    "audit_other_edges": lambda r: r.audit_other_edges(),
}


def graph_for(mapping):
    graph = debate().claim("lone").claim("made", **ACCEPTED).link("made", "REUSES", "p", **ACCEPTED)
    graph.claim("gone", retired_because="Off topic").support("under", "gone")
    graph.link("made", "SAME_AS", "x", **ACCEPTED)
    graph.link("p", "USES_CONCEPT", "walk", sense="on foot").link("walk", "SAME_CONCEPT", "walking")
    if "argument" not in mapping:
        # A direct link cannot be undercut.
        del graph.nodes[Ref("Argument", "a4")]
        graph.edges = {link: props for link, props in graph.edges.items() if "a4" not in str(link)}
    return graph


def answers(world, graph, mapping, cases, *edits):
    world.configure(tomlkit.dumps({"mapping": mapping} if mapping else {}))
    names = ("Statement", "Paper", "key") if mapping else ("Claim", "Source", "id")
    write(world.emptied(), graph)
    for edit in edits:
        world.cypher(edit.format(**dict(zip(("claim", "source", "id"), names, strict=True))))
    assert not mapping or world.cypher("MATCH (n:Claim|Argument|Author|Source) RETURN n") == []
    return {name: world.read(case) for name, case in cases.items()}


@pytest.fixture(scope="module")
def all_answers(neo4j, driver, tmp_path_factory):
    found = {(name, mapped): {} for name in MAPPINGS for mapped in (False, True)}
    with Database(neo4j) as database:
        world = World(database, driver, tmp_path_factory.mktemp("contract"))
        # The damage comes last for all, since dropping a constraint has every query planned again.
        for cases, *edits in ((CASES, MACHINES), (ON_DAMAGE, MACHINES, UNCONSTRAINED, DAMAGE)):
            for (name, mapped), given in found.items():
                given |= answers(world, graph_for(MAPPINGS[name]), mapped and MAPPINGS[name], cases, *edits)
        world.emptied()
    return found


@pytest.fixture(params=MAPPINGS)
def both(request, all_answers):
    return all_answers[request.param, False], all_answers[request.param, True]


@pytest.mark.parametrize("method", [*CASES, "audit_repeated_ids"])
def test_both_readers_give_the_same_answer(both, method):
    native, mapped = (one[method] for one in both)
    assert any(native) if isinstance(native, list) else native, "this case finds nothing to compare"
    assert mapped == native


def test_edges_that_a_mapping_leaves_out_are_not_audited(both):
    assert [one["audit_other_edges"] for one in both] == [[("TAGGED", 1, 0)], []]


@pytest.mark.parametrize("kind", [Reader, NativeReader, MappedReader])
def test_every_method_has_a_case(kind):
    methods = {name for name in dir(kind) if not name.startswith("_")} - set(dir(Queries))
    assert methods - {"host"} == {*CASES, *ON_DAMAGE}


def test_the_mapped_reader_inherits_no_native_query():
    assert not issubclass(MappedReader, NativeReader)
    assert Reader.__abstractmethods__ <= vars(MappedReader).keys()


def held_by(root):
    """Every object that attributes lead to."""
    found, waiting = {}, [root]
    while waiting:
        one = waiting.pop()
        if id(one) not in found and not isinstance(one, type | ModuleType | FunctionType):
            found[id(one)] = one
            waiting += [one.__self__] if isinstance(one, MethodType) else gc.get_referents(one)
    return list(found.values())


@pytest.mark.parametrize("settings", [{}, {"mapping": DIRECT}], ids=["native", "mapped"])
def test_a_reader_has_no_route_to_a_write(world, settings):
    def look(reader):
        writers = Writer | MappedWriter | neo4j.ManagedTransaction | neo4j.Session | Database
        assert not [one for one in held_by(reader) if isinstance(one, writers)]
        with pytest.raises(ValueError, match="is not a query"):
            reader.rows("../write/add_nodes", {"label": "Claim"}, rows=[{"id": "a"}])

    world.configure(tomlkit.dumps(settings))
    world.read(look)
    world.act(lambda tx: look(tx.reader))
    assert not issubclass(Writer, Reader)
