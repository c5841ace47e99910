"""Each format's editor, judged by the real reader. No database is needed."""

import subprocess
from pathlib import Path

import pytest

from daemons.files.formats.files import content_hash, read_file
from daemons.files.formats.merge import shapes
from daemons.files.importing import origins
from daemons.files.importing.peoples_work import Past
from daemons.files.importing.rewording import with_former_ids
from daemons.files.patching.decided import Decided
from daemons.files.patching.matching import agrees
from daemons.files.patching.patching import Patch, Surroundings, patch_file
from daemons.model.change import AddEdge, AddNode, RemoveEdge, RemoveNode, SetProperty, applied
from daemons.model.fragment import Edge, Ref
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

    def __init__(self, name, text, **importing):
        self.file, self.settings = Path(name), Settings.model_validate({"importing": importing})
        self.file.write_bytes(text.encode())
        self.decided = Decided(document := self.read())
        source = origins.Source(document, content_hash(self.file, self.settings))
        self.record = origins.Record(
            [one.props for one in origins.rewritten(source, origins.entries(document), "")]
        )

    def read(self):
        return read_file(self.file, self.settings)

    def imported(self):
        return with_former_ids(self.read(), Past(self.record, self.decided.changes), self.decided.graph)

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
        around = Surroundings(self.settings, fetch=lambda refs: self.decided.graph)
        patch_file(made := Patch(), self.file, self.record, self.decided, around, write=False)
        return made

    def patched(self):
        made = self.patch()
        assert made.left_out == []
        subprocess.run(["patch", "-p0"], input=made.diff.encode(), check=True, capture_output=True)
        assert agrees(self.imported(), self.decided.graph)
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
    assert kept in patched and patched[0] == text[0] and "graph-id" not in patched
    assert patched.count("\r\n") == (patched.count("\n") if "\r" in text else 0)


@every_format
def test_a_passage_comes_and_goes_with_its_citation(name, text, kept):
    trial = Trial(name, text)
    source = AddNode(Ref("Source", "source-1"), {"title": "A survey"})
    citation = AddEdge(Edge("CITES", trial.claim("Trade"), source.node), {"passage": "Half: fewer sales"})
    trial.decide(source, citation)
    assert "Half: fewer sales" in trial.patched()
    trial.decide(RemoveEdge(citation.edge, citation.props), RemoveNode(source.node, source.props))
    patched = trial.patched()
    assert kept in patched and "fewer sales" not in patched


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


def test_an_id_that_a_rejection_or_a_concession_names_is_noted_for_an_empty_graph():
    trial = Trial("town.argdown", MAP)
    trial.argue("ATTACKS", close := trial.claim("Close"), "It costs money.")
    trial.argue("SUPPORTS", close, "It is quiet.")
    assert "graph-id" not in trial.patched()

    trial.set(close, "conceded", [trial.claim("It costs").id])
    assert trial.patched().count("graph-id") == 1
    trial.decided.judged.add(trial.claim("It is"))
    assert trial.patched().count("graph-id") == 2
    assert {trial.claim("It costs"), trial.claim("It is")} < trial.read().nodes.keys()


def test_an_inference_that_lists_its_premises_by_number_follows_them():
    text = "(1) Cars pollute.\n(2) Harm is bad.\n-- {uses: [1,2]} --\n(3) Cars are bad.\n(4) Bans work.\n"
    trial = Trial("town.argdown", text + "-- {uses: [3, 4]} --\n(5) Ban cars.\n")
    trial.premise(trial.aim("Bans").start, "implicit", "Nothing else works.")
    trial.decide(RemoveEdge(Edge("PREMISE_OF", trial.claim("Harm"), trial.aim("Harm").start)))
    patched = trial.patched()
    assert "{uses: [1]}" in patched and "(4) Nothing else works.\n-- {uses: [2, 3, 4]} --" in patched


def test_the_parts_of_a_split_claim_follow_it_in_their_order():
    trial = Trial("town.argdown", MAP)
    for whole in ("Most shoppers", "Pollution"):
        aim, change = trial.aim(whole), [SetProperty(trial.claim(whole), "retired_because", None, "Split")]
        # Their ids sort the other way.
        for id_, text in ((f"z-{len(whole)}", f"{whole} one."), (f"a-{len(whole)}", f"{whole} two.")):
            change.append(AddNode(part := Ref("Claim", id_), {"text": text}))
            argument = aim.start if whole == "Pollution" else Ref("Argument", f"argument-{id_}")
            if argument != aim.start:
                change += [AddNode(argument), AddEdge(Edge("SUPPORTS", argument, aim.end))]
            change.append(AddEdge(Edge("PREMISE_OF", part, argument)))
        trial.decide(*change)
    patched = trial.patched().replace("\r", "")
    assert "false}\n    + Most shoppers one.\n    + Most shoppers two.\n    - [Trade]" in patched
    assert "false}\n(3) Pollution one.\n(4) Pollution two.\n----" in patched


def test_an_objection_may_have_several_premises():
    trial = Trial("town.argdown", MAP)
    trial.argue("ATTACKS", trial.claim("Close"), "Cars pay.", "Pay is good.")
    assert "{premises: linked}\r\n        + Cars pay.\r\n        + Pay is good." in trial.patched()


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


def test_argdown_holds_each_link_between_claims_and_loses_it_again():
    trial = Trial("town.argdown", MAP.replace("Cleaner air.", "Cleaner air.\r\n  - The wind clears it."))
    most, trade, air = map(trial.claim, ("Most", "Trade", "Cleaner"))
    links = [Edge("SAME_AS", trade, most), Edge("REUSES", most, air), Edge("REPHRASES", air, trade)]
    trial.decide(*map(AddEdge, links))
    trial.set(air, "conceded", [trial.claim("The wind").id])
    patched = trial.patched()
    assert 'same_as: "Most shoppers arrive on foot"' in patched and '{reuses: "<Air>"}' in patched
    assert "Cleaner air. {of_description: {rephrases: Trade, conceded: [" in patched

    trial.decide(*map(RemoveEdge, links))
    assert not {"same_as:", "{reuses:", "{rephrases:"} & set(trial.patched().split())


@pytest.mark.parametrize("ending", ["", "\n"])
def test_a_change_goes_into_the_included_file_that_says_it(ending):
    part = Path("part.argdown")
    part.write_text("Trade will fall.\n\t+ Rents are high.\n\t- Tourists come." + ending)
    trial = Trial(
        "town.argdown", "[Close]: Close it.\n\n@include(part.argdown)\n\n[Air]: Air.\n  + Cars smell.\n"
    )
    trial.set(trial.claim("Tourists"), "terminus", "value")
    trial.decide(AddEdge(Edge("SAME_AS", trial.claim("Close"), trial.claim("Trade"))))
    trial.decide(RemoveEdge(aim := trial.aim("Rents")), AddEdge(aim._replace(type="ATTACKS")))
    trial.decide(RemoveEdge(aim := trial.aim("Cars")), AddEdge(aim._replace(type="ATTACKS")))

    shared = Surroundings(trial.settings, imported=lambda: [Path("other.argdown")])
    Path("other.argdown").write_text("@include(part.argdown)")
    patch_file(made := Patch(), trial.file, trial.record, trial.decided, shared, write=False)
    assert ["another map includes" in one.reason for one in made.left_out] == [True] * 3

    assert "}\n\n@include(part.argdown)\n\n[Air]: Air.\n  - Cars smell.\n" in trial.patched()
    wanted = "[Trade will fall]: Trade will fall.\n\t- Rents are high.\n\t- Tourists come. {terminus: value}"
    assert part.read_text() == wanted + ending


ROWS = "Most walk.,Close it.,{}\nTrade falls.,Close it.,{}\nRents are high.,Trade falls.,{}\n"
ROWS += "It rains.,Close it.,none\n"
NODES = "{}\nc,{}Close it.\nm,{}Most walk.\nt,{}Trade falls.\nr,{}Rents are high.\n"
OWN_NAMES = {"columns": {"from": "reply", "to": "post", "type": "verdict"}, "attack_words": ["nay"]}


@pytest.mark.parametrize(
    ("text", "links", "importing", "written"),
    [
        (
            "source,target,relation\n" + ROWS.format("support", "attack", "support"),
            "",
            {},
            "may fall.,attack",
        ),
        ("argument1,argument2,label\n" + ROWS.format(1, -1, 1), "", {}, "may fall.,-1"),
        ("reply,post,verdict\n" + ROWS.format("pro", "nay", "pro"), "", OWN_NAMES, "may fall.,nay"),
        (
            NODES.format("uid:ID,label:LABEL,title", *["CLAIM,"] * 4),
            ":START_ID,:END_ID,:TYPE\nm,c,SUPPORTS\nt,c,OPPOSES\nt,r,SUPPORTED_BY\n",
            {},
            "\nclaim-5-0,CLAIM,Quiet.",
        ),
        (
            NODES.format("Id,Label", *[""] * 4),
            "Source,Target,Type,Label\nm,c,Directed,pro\nt,c,Directed,con\nr,t,Directed,pro\n",
            {},
            "\nt,Trade may fall.\n",
        ),
    ],
    ids=["edge-list", "pairs", "own-names", "neo4j", "gephi"],
)
def test_a_table_is_patched_in_its_own_layout_and_words(text, links, importing, written):
    if links:
        Path("town-edges.csv").write_text(links)
    trial = Trial("town-nodes.csv" if links else "town.csv", text, **importing)
    trial.set(trial.claim("Trade"), "text", "Trade may fall.")
    trial.decide(RemoveEdge(aim := trial.aim("Rents")), AddEdge(aim._replace(type="ATTACKS")))
    trial.decide(AddEdge(Edge("SAME_AS", trial.claim("Most"), trial.claim("Rents"))))
    trial.argue("UNDERCUTS", trial.aim("Trade").start, "It is a guess; no more.")
    trial.argue("SUPPORTS", trial.claim("Close"), "Quiet.", "Quiet is good.")
    assert written in trial.patched()


LINKED = "[Close]: Close it.\n\n<A> {premises: linked}\n  + Cars pay.\n  + Pay is good.\n  -> [Close]\n"
APOC = "_id,_labels,text,_start,_end,_type\n1,:Claim,Close it.,,,\n2,:Claim,Cars pay.,,,\n,,,2,1,ATTACKS\n"


@pytest.mark.parametrize(
    ("name", "text", "written"),
    [
        ("town.argdown", MAP, "----\r\n  _ A guess.\r\n  _ Too old.\r\n(3) [Close]"),
        ("town.argdown", LINKED, "  -> [Close]\n  _ A guess.\n"),
        ("town.csv", APOC, ",:Claim,A guess."),
    ],
    ids=["structure", "linked", "apoc"],
)
def test_any_inference_can_be_undercut_and_freed_again(name, text, written):
    trial = Trial(name, text)
    for words in ("A guess.", "Too old."):
        trial.argue("UNDERCUTS", trial.aim("Cars").start, words)
    assert written in trial.patched()

    trial.retract("A guess")
    trial.patched()


def test_braces_in_a_title_are_escaped_since_argdown_heeds_them_even_in_quotes():
    trial, source = Trial("town.argdown", MAP), Ref("Source", "sets")
    trial.decide(AddNode(source, {"title": "Sets {a"}), AddEdge(Edge("CITES", trial.claim("Rents"), source)))
    assert r'{title: "Sets \u007ba"}' in trial.patched()
