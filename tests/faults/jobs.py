"""The commands that faults strike.

A job has the command's `arguments`, and makes a `twin` of its own `kind`. Once the command has ended,
`settle` checks what it left, and says whether its work was saved.
"""

from contextlib import nullcontext
from dataclasses import dataclass
from itertools import cycle
from unittest.mock import patch

from daemons import Edit
from daemons.files.formats.native.writer import dumps
from daemons.files.importing.importing import Importer
from daemons.model.actor import Person
from daemons.rules.reading.answers import KINDS
from daemons.rules.reading.exam import PAPERS
from tests.faults import promises
from tests.graphs import Sketch
from tests.reading import ferry
from tests.world import WORKER

ADA = Person("Ada")
_WHOLE = {
    "cite": ["decision", "event", "link", "source"],
    "accept": ["decision", "event"],
    "reject": ["decision", "event"],
    "note": ["event"],
}

# What each move on the claim `mid` is given. The braces stand for the debate's name.
_MOVES = {
    "move": ["to={}-side", "side=attack"],
    "same": ["other={}-side"],
    "merge": ["into={}-side"],
    "split": ["part=One half of {}.", "part=The rest of {}.", "second={}-con"],
    "retire": [],
    "date": ["as_of=2019", "scope=debate"],
}
# In turn, since a draw can miss one for a whole run.
_TO_MAKE, _TO_UNDO = cycle(_MOVES), cycle(_MOVES)


@dataclass
class Decided:
    token: str
    whole: list
    acknowledged: bool = False


def _decided(rig, whole):
    rig.decisions.append(decided := Decided(rig.name("decision"), whole))
    return decided


class Decision:
    logged_writes = 1

    def __init__(self, rig, action=None):
        self._rig, self._claim = rig, rig.flagged()
        action = action or rig.random.choice(["cite", "cite", *_WHOLE])
        self._decided = _decided(rig, _WHOLE[action])
        token = self._decided.token
        self.kind, cite = action, ["accept", "--move", "cite", "--with", f"url=https://example.org/{token}"]
        verb = cite if action == "cite" else [action]
        self.arguments = [*verb, rig.finding(self._claim), "--as", "Ada", "--reason", token]

    def twin(self):
        return Decision(self._rig, self.kind)

    def settle(self, acknowledged):
        self._decided.acknowledged = acknowledged
        self._rig.mend(self._claim)
        return self._decided.token in promises.traces(self._rig)


class Import:
    kind, logged_writes = "import", 3

    def __init__(self, rig):
        self._rig, self._name, sketch = rig, (name := rig.name("file")), Sketch()
        for n in range(4):
            sketch.support(f"{name}-c{n + 1}", f"{name}-c{n}", f"{name}-a{n}")
        # Two spellings of one name, which `upkeep` joins by a machine edge.
        for n, spelling in enumerate((name.upper(), name.title())):
            sketch.node("Author", f"{name}-p{n}", name=spelling).link(
                f"{name}-p{n}", "ASSERTS", f"{name}-c{n}"
            )
        (path := rig.folder / f"{name}.json").write_text(dumps(sketch))
        self.arguments, self._whole = (
            ["import", path],
            {"nodes": len(sketch.nodes), "links": len(sketch.edges)},
        )

    def twin(self):
        return Import(self._rig)

    def _written(self):
        query = """MATCH (n:Claim|Argument|Author) WHERE n.id STARTS WITH $name
            RETURN count(n) AS nodes, sum(COUNT { (n)-[:PREMISE_OF|SUPPORTS|ASSERTS]->() }) AS links"""
        return self._rig.cypher(query, name=self._name)[0]

    def settle(self, acknowledged):
        """The file is one batch, so it is all there or not at all. The same command completes the import."""
        saved = self._written() == self._whole
        assert saved or (not acknowledged and not self._written()["nodes"]), f"left {self._written()}"
        if not acknowledged:
            promises.check(self._rig)
        assert not Importer(self._rig.world.space, ADA).run(self.arguments[1:]).errors
        assert self._written() == self._whole
        assert not self._rig.cypher("MATCH (i:Import) WHERE i.finished_at IS NULL RETURN i.id")
        return saved


class _OnADebate:
    """One logged write to a small debate of its own, which an undo must restore exactly."""

    logged_writes = 1

    def __init__(self, rig, whole):
        self._rig, self._name, self._decided = rig, rig.name("debate"), _decided(rig, whole)
        self._signed = ["--as", "Ada", "--reason", self._decided.token]
        self._load(pro="support", con="attack")
        self._original = self._state()

    def _load(self, **replies):
        name, sketch = self._name, Sketch()
        sketch.support(f"{name}-mid", f"{name}-top", f"{name}-a1")
        sketch.support(f"{name}-side", f"{name}-top", f"{name}-a2")
        for reply, side in replies.items():
            getattr(sketch, side)(f"{name}-{reply}", f"{name}-mid", f"{name}-a-{reply}")
        (path := self._rig.folder / f"{name}.json").write_text(dumps(sketch))
        return Importer(self._rig.world.space, ADA).run([path])

    def _state(self):
        query = """MATCH (c:Claim) WHERE c.text CONTAINS $name
            OPTIONAL MATCH (c)-[r]-(o) WHERE NOT o:DaemonMade
            RETURN c {.*} AS claim, type(r) AS type, r {.*} AS link, o {.*} AS other
            ORDER BY c.id, type, o.id"""
        return self._rig.cypher(query, name=self._name)

    def _given(self, move):
        return [pair.format(self._name) for pair in _MOVES[move]]

    def _is_saved(self, acknowledged):
        self._decided.acknowledged = acknowledged
        return self._decided.token in promises.traces(self._rig)

    def _undo(self, id_):
        assert self._rig.world.decide("undo", id_).done
        assert self._state() == self._original


class Move(_OnADebate):
    def __init__(self, rig, move=None):
        super().__init__(rig, ["decision", "event"])
        self.kind = move or next(_TO_MAKE)
        given = [f"--with={pair}" for pair in self._given(self.kind)]
        self.arguments = ["edit", f"{self._name}-mid", "--move", self.kind, *given, *self._signed]

    def twin(self):
        return Move(self._rig, self.kind)

    def settle(self, acknowledged):
        """The undo is of the whole move, so it would refuse a part of one."""
        saved = self._is_saved(acknowledged)
        assert (self._state() != self._original) == saved
        if saved:
            query = "MATCH (d:Decision {reason: $token}) RETURN d.finding AS id"
            self._undo(self._rig.cypher(query, token=self._decided.token)[0]["id"])
        return saved


class Undo(_OnADebate):
    kind = "undo of a move"

    def __init__(self, rig):
        super().__init__(rig, ["event"])
        self._id, self._changed = self._change(), self._state()
        assert self._changed != self._original
        self.arguments = ["undo", self._id, *self._signed]

    def _change(self):
        move = next(_TO_UNDO)
        given = [tuple(pair.split("=")) for pair in self._given(move)]
        return self._rig.world.client.claims.edit(ADA, Edit(f"{self._name}-mid", move, given, "Why")).id

    def twin(self):
        return type(self)(self._rig)

    def settle(self, acknowledged):
        saved = self._is_saved(acknowledged)
        assert self._state() == (self._original if saved else self._changed)
        if not saved:
            self._undo(self._id)
        return saved


class UndoImport(Undo):
    kind = "undo of an import"

    def _change(self):
        """The file turns one reply round, drops one and adds one."""
        return self._load(pro="attack", new="support").undo

    def settle(self, acknowledged):
        """The record of the file must have gone back too, or the same import would change nothing."""
        saved = super().settle(acknowledged)
        assert self._change() and self._state() == self._changed
        return saved


def _load_ferry(rig):
    name, sketch, debate = rig.name("ferry"), Sketch(), ferry.ferry()
    for ref, props in debate.nodes.items():
        sketch.node(ref.label, f"{name}-{ref.id}", **props)
    for (type_, start, end), props in debate.edges.items():
        sketch.link(f"{name}-{start.id}", type_, f"{name}-{end.id}", **props)
    rig.world.load(sketch, f"{name}.json")
    return name


class Reading:
    """A new model sits the exam and reads a new debate, under a ceiling that has no call to spare."""

    kind, calls = "reading", PAPERS + 1
    # The request, each answer, the findings and the run.
    logged_writes = calls + 3

    def __init__(self, rig):
        # The exam is set on the largest debates, and the stand-in can read only the ferry's.
        (ferries,) = rig.cypher("MATCH (c:Claim {text: $thesis}) RETURN count(c) AS n", thesis=ferry.THESIS)
        for _ in range(max(PAPERS - ferries["n"], 1)):
            name = _load_ferry(rig)
        self._rig, self._name = rig, name
        rig.model.script = ferry.good()
        rig.resume("reading")
        self._allow(self.calls)
        self._report = None
        self.arguments = ["read", f"{name}-keep", "--as", "Ada"]

    def twin(self):
        return Reading(self._rig)

    def _allow(self, calls):
        rig = self._rig
        rig.ceiling = promises.booked(rig)["calls"] + calls
        rig.configure(
            f"[llm]\nenabled = true\nmax_calls_per_day = {rig.ceiling}\nmax_tokens_per_day = 100_000_000\n"
            f"context_window = 200_000\n{rig.model.as_local(self._name)}"
        )

    def _missing(self):
        query = "MATCH (q:Question {model: $name, stage: 'answered'}) RETURN count(q) AS n"
        return self.calls - self._rig.cypher(query, name=self._name)[0]["n"]

    def _is_raised(self):
        query = """MATCH (f:Finding {daemon: 'reading'}) WHERE f.about[0] STARTS WITH $name
            RETURN f.rule AS rule"""
        return sorted(row["rule"] for row in self._rig.cypher(query, name=self._name)) == sorted(KINDS)

    def _read_again(self):
        with patch("daemons.api.reading.Worker", lambda _: nullcontext(WORKER)):
            self._report = self._rig.world.client.reading.read(ADA, self.arguments[1])["report"]

    def settle(self, acknowledged):
        """A call that the fault wasted stays charged, and no stored answer is asked for again."""
        rig, saved = self._rig, self._is_raised()
        assert saved or not acknowledged
        if not saved:
            missing, sent = self._missing(), len(rig.model.requests)
            self._read_again()
            promises.check(rig)
            if self._missing():
                assert promises.booked(rig)["calls"] == rig.ceiling
                rig.tally["readings stopped by the ceiling"] += 1
                self._allow(self._missing())
                self._read_again()
            assert len(rig.model.requests) - sent == missing
        assert self._is_raised() and not self._missing(), self._report
        rig.pause("reading")
        rig.configure()
        return saved
