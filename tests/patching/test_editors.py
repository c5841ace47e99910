"""Each format's editor, judged by the real reader. No database is needed."""

import subprocess
from pathlib import Path

import pytest

from daemons.formats.files import content_hash, read_file
from daemons.formats.merge import shapes
from daemons.importing import origins
from daemons.model.change import AddEdge, AddNode, RemoveEdge, RemoveNode, SetProperty, applied
from daemons.model.fragment import Edge, Ref
from daemons.patching.decided import Decided
from daemons.patching.matching import agrees
from daemons.patching.patching import Patch, patch_file
from daemons.settings import Settings

AWKWARD = 'It costs [more] {a: 1} *now*, // see #3; "https://example.org/x" <b>: .v. /* no */'
MAP = """\ufeff// The town's map
[Close]: Close the *high street*
  to cars. #policy // agreed in May
    + Most shoppers arrive on foot, says [a count](https://example.org/count).
    - [Trade]: Trade will fall. {author: Bo}
        + Rents are high.

<Air>: Cleaner air.

(1) Cars pollute.
(2) Pollution harms.
----
(3) [Close]
""".replace("\n", "\r\n")
TABLE = """\ufeffid;text;supports;attacks;source;note\r
1;"Close the high street to cars.";;;;keep me\r
2;Most shoppers arrive on foot, says a count.;1;;https://example.org/count;\r
3;Trade will fall.;;1;;\r
4;Rents are high.;3;;;"""
BY_WORDS = """text\tparent\trelation\turl
Close the high street to cars.\t\t\t
Most shoppers arrive on foot.\tClose the high street to cars.\tpro\thttps://example.org/count
Trade will fall.\tClose the high street to cars.\tcon\t
Rents are high.\tTrade will fall.\tpro\t
"""
NATIVE = """{
  "sources": [{"id": "s", "url": "https://example.org/count"}],
  "claims": [
    {"id": 1,   "text": "Close the high street to cars."},
    {"id": 2, "text": "Most shoppers arrive on foot, says a count.", "cites": "s"},
    {"id": 3, "text": "Trade will fall."},
    {"id": 4, "text": "Rents are high."}
  ],
  "arguments": [
    {"id": "a", "premises": [2], "supports": 1},
    {"id": "b", "premises": 3, "attacks": 1},
    {"id": "c", "premises": [4], "supports": 3}
  ]
}
"""


class Trial:
    """A file as it was imported, and the decisions since."""

    def __init__(self, name, text):
        self.file = Path(name)
        self.file.write_bytes(text.encode())
        self.decided = Decided(document := self.read())
        source = origins.Source(document, content_hash(self.file))
        self.record = origins.Record(
            [one.props for one in origins.rewritten(source, origins.entries(document), "")]
        )

    def read(self):
        return read_file(self.file, Settings())

    def claim(self, words):
        return next(r for r, p in self.decided.graph.nodes.items() if p.get("text", "").startswith(words))

    def aim(self, words):
        edges, claim = self.decided.graph.edges, self.claim(words)
        return next(e for e in edges if Edge("PREMISE_OF", claim, e.start) in edges)

    def decide(self, *change):
        self.decided.take(change)
        self.decided.graph = applied(self.decided.graph, change)
        self.decided.shapes = dict(shapes(self.decided.graph.edges))

    def set(self, node, key, value):
        self.decide(SetProperty(node, key, self.decided.graph.nodes[node].get(key), value))

    def argue(self, type_, target, *texts):
        number = len(self.decided.subjects)
        self.decide(
            AddNode(argument := Ref("Argument", f"argument-{number}")), AddEdge(Edge(type_, argument, target))
        )
        for at, text in enumerate(texts):
            self.premise(argument, f"claim-{number}-{at}", text)

    def premise(self, argument, id_, text):
        self.decide(
            AddNode(claim := Ref("Claim", id_), {"text": text}), AddEdge(Edge("PREMISE_OF", claim, argument))
        )

    def retract(self, words):
        argument = self.aim(words).start
        self.decide(*map(RemoveEdge, shapes(self.decided.graph.edges)[argument]), RemoveNode(argument))

    def patch(self):
        patch_file(made := Patch(), self.file, self.record, self.decided, Settings(), write=False)
        return made

    def patched(self):
        made = self.patch()
        assert made.left_out == []
        subprocess.run(["patch", "-p0"], input=made.diff.encode(), check=True, capture_output=True)
        assert agrees(self.read(), self.decided.graph)
        assert self.patch() == Patch()
        return self.file.read_bytes().decode()


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


every_format = pytest.mark.parametrize(
    ("name", "text", "kept"),
    [
        ("my town.argdown", MAP, " // agreed in May\r\n"),
        ("town.csv", TABLE, '1;"Close the high street to cars.";;;;keep me'),
        ("claims.tsv", BY_WORDS, "Close the high street to cars.\t\t"),
        ("town.json", NATIVE, '{"id": 1,   "text": "Close the high street to cars."'),
    ],
    ids=["argdown", "table", "table-without-ids", "native"],
)


@every_format
def test_additions_keep_their_ids_and_the_file_keeps_its_layout(name, text, kept):
    trial = Trial(name, text)
    close, trade = trial.claim("Close"), trial.claim("Trade")
    trial.set(trial.claim("Most"), "text", "Many shoppers walk.")
    trial.set(trade, "text", "Trade may fall; or not.")
    trial.set(close, "terminus", "value")
    trial.argue("UNDERCUTS", trial.aim("Trade").start, AWKWARD)
    trial.argue("SUPPORTS", close, "It is quiet.", "Quiet is good.")
    trial.premise(trial.aim("Many").start, "implicit", "Walkers need no road.")
    source = AddNode(Ref("Source", "source-1"), {"title": "A survey: 2020", "published": "2020"})
    trial.decide(source, AddEdge(Edge("CITES", trade, source.node)))
    trial.decide(RemoveEdge(aim := trial.aim("Rents")), AddEdge(aim._replace(type="ATTACKS")))
    trial.decide(AddEdge(Edge("CONTRADICTS", trade, close)))

    patched = trial.patched()
    assert kept in patched and patched[0] == text[0]
    assert patched.count("\r\n") == (patched.count("\n") if "\r" in text else 0)


@every_format
def test_removing_a_link_keeps_the_claims(name, text, kept):
    trial = Trial(name, text)
    trial.retract("Trade")
    trial.decide(*(RemoveEdge(link) for link in trial.decided.graph.edges if link.type == "CITES"))
    assert kept in trial.patched()


@every_format
def test_a_source_with_a_new_address_stays_the_same_source(name, text, kept):
    trial = Trial(name, text)
    (source,) = (ref for ref in trial.decided.graph.nodes if ref.label == "Source")
    trial.set(source, "url", "https://example.org/moved")
    assert kept in trial.patched()


def test_a_structure_gains_a_premise_or_loses_its_inference():
    trial = Trial("town.argdown", MAP)
    trial.premise(trial.aim("Cars").start, "implicit", "Harm is bad.")
    assert "(3) Harm is bad.\r\n----\r\n(4) [Close]" in trial.patched()

    trial = Trial("town.argdown", MAP.replace("<Air>: Cleaner air.", "<Air>"))
    trial.retract("Cars")
    assert "\r\n\r\nCars pollute.\r\n\r\nPollution harms.\r\n" in trial.patched()


@pytest.mark.parametrize(
    ("name", "text", "reason"),
    [
        ("town.argdown", MAP, "no line break"),
        ("town.csv", TABLE, "formula"),
        ("town.txt", "Discussion Title: Town\n\n1. Close it.\n1.1. Con: Trade will fall.\n", "only Argdown"),
    ],
    ids=["argdown", "table", "kialo"],
)
def test_what_a_format_cannot_hold_is_listed(name, text, reason):
    trial = Trial(name, text)
    trial.set(trial.claim("Trade"), "text", "=SUM(A1)\nfalls")
    made = trial.patch()
    assert (made.diff, [reason in one.reason for one in made.left_out]) == ("", [True])
