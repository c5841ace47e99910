"""One difference between a file and the graph, judged against what the file said when it was imported."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from daemons.files.formats.merge import argument_of, shapes
from daemons.files.importing.difference import named, shape_in_words
from daemons.files.importing.origins import Entries, mark
from daemons.files.patching.decided import Decided, Property, Subject
from daemons.model.change import AddNode, SetProperty
from daemons.model.fragment import Edge, Fragment, Ref, ends_of
from daemons.model.parsing.faults import shown
from daemons.model.vocabulary import ARGUMENT, AUTHOR, CLAIM, SOURCE

_BOTH = "the file has changed here too since it was imported; `daemons import` shows the conflict"


@dataclass
class PatchStep:
    subject: Subject
    words: str
    wanted: Fragment
    """All that the file should say afterwards."""
    obstacle: str | None = None
    order: Sequence[Ref] = ()
    """Where it places the part of a split claim: that claim, and then all its parts."""


class PatchSteps:
    def __init__(self, decided: Decided, base: Entries, own: set[Ref]) -> None:
        """`own` is what decisions on this file's claims have added."""
        self._decided, self._graph, self._base, self._own = decided, decided.graph, base, own
        self._premises = {link.start for link in self._graph.edges if link.type == "PREMISE_OF"}
        self._was = shapes(base)
        self.stranded: set[Ref] = set()
        """New nodes that the file could not take. What is built on them is still this file's to report."""

    def step(self, subject: Subject, said: Fragment) -> PatchStep | None:
        """`None` if the file agrees already, or if the subject is not this file's."""
        if isinstance(subject, Property):
            return self._property(subject, said)
        if isinstance(subject, Edge):
            return self._link(subject, said)
        return self._claim(subject, said) if subject.label == CLAIM else self._argument(subject, said)

    def _claim(self, claim: Ref, said: Fragment) -> PatchStep | None:
        """A premise comes and goes with its argument. Any other, such as a part of a thesis, stands alone."""
        if claim in self._graph.nodes:
            if (
                claim in said.nodes
                or claim in self._base
                or claim in self._premises
                or claim not in self._own
            ):
                return None
            props = self._graph.nodes[claim]
            wanted = Fragment(said.nodes | {claim: props}, said.edges)
            return PatchStep(claim, f"add {shown(props['text'])}", wanted, order=self._order({claim}))
        if claim not in said.nodes:
            return None
        wanted = Fragment(dict(said.nodes), dict(said.edges))
        self._sweep(wanted, {claim})
        return None if claim in wanted.nodes else PatchStep(claim, f"remove {claim}", wanted)

    def _order(self, claims: Collection[Ref]) -> list[Ref]:
        """The claims of the decision that added one of these: those that it changed, and then the new."""
        for change in self._decided.changes:
            added = [operation.node for operation in change if isinstance(operation, AddNode)]
            if any(node in claims for node in added):
                changed = [operation.node for operation in change if isinstance(operation, SetProperty)]
                return [ref for ref in (*changed, *added) if ref.label == CLAIM]
        return []

    def _property(self, subject: Property, said: Fragment) -> PatchStep | None:
        node, key = subject
        if node not in said.nodes or node not in self._graph.nodes:
            return None
        now, held = said.nodes[node].get(key), self._graph.nodes[node].get(key)
        was = self._base[node].marks.get(key) if node in self._base else None
        ours = self._decided.values[subject]
        if now == held or (mark(now) not in ours and (mark(held) == was or mark(held) not in ours)):
            return None
        props = {k: v for k, v in (said.nodes[node] | {key: held}).items() if v is not None}
        words = f"{key} of {node} is {'not set' if held is None else shown(held)}"
        # The first wording of a claim that a move added is in no import's record.
        free = mark(now) in (was, *ours) or node not in self._base
        return PatchStep(
            subject, words, Fragment(said.nodes | {node: props}, said.edges), None if free else _BOTH
        )

    def _link(self, link: Edge, said: Fragment) -> PatchStep | None:
        held = link in self._graph.edges
        if held == (link in said.edges):
            return None
        if not held:
            known = link in self._base or link in self._decided.added
            return self._step(link, f"remove {named(link)}", said, {link}, set()) if known else None
        owner = link.end if link.type == "ASSERTS" else link.start
        # One that is on record has been taken out of the file by hand.
        if link in self._base or link not in self._decided.added or not self._is_ours(owner, said):
            return None
        return self._step(link, f"add {named(link)}", said, set(), {link})

    def _argument(self, argument: Ref, said: Fragment) -> PatchStep | None:
        now, held = shape_of(argument, said), self._decided.shapes.get(argument, set())
        was, added = self._was.get(argument, set()), self._decided.added
        if now == held or (held == was and not now & added):
            return None
        targets = (link.end for link in held if link.start == argument)
        if not now and not was and not any(self._is_ours(target, said) for target in targets):
            return None
        words = f"{argument}: {shape_in_words(held)}" if held else f"remove {argument}: {shape_in_words(now)}"
        step = self._step(argument, words, said, now - held, held - now)
        step.order = self._order({link.start for link in held - now if link.type == "PREMISE_OF"})
        if now - was - added or (was and not now):
            step.obstacle = _BOTH
        return step

    def _is_ours(self, node: Ref, said: Fragment) -> bool:
        return node in said.nodes or node in self.stranded

    def _step(
        self, subject: Subject, words: str, said: Fragment, going: set[Edge], new: set[Edge]
    ) -> PatchStep:
        nodes, edges = dict(said.nodes), {e: props for e, props in said.edges.items() if e not in going}
        step = PatchStep(subject, words, Fragment(nodes, edges))
        for link in sorted(new):
            edges[link] = self._graph.edges[link]
            for end in {link.start, link.end} - nodes.keys():
                comes_along = end == subject or (link.type == "PREMISE_OF" and end in self._decided.added)
                if not comes_along and end.label not in (AUTHOR, SOURCE):
                    step.obstacle = f"{end} is not in this file"
                nodes[end] = self._graph.nodes[end]
        self._sweep(step.wanted, ends_of(going))
        return step

    def _sweep(self, wanted: Fragment, loosened: set[Ref]) -> None:
        """An argument goes with its links. So does what a move added, once the move is undone."""
        for node in sorted(loosened, key=lambda ref: ref.label != CLAIM):
            undone = node in self._decided.added and node not in self._graph.nodes
            links = {link for link in wanted.edges if node in (link.start, link.end)}
            if node.label == ARGUMENT:
                goes = not any(argument_of(link) == node for link in links)
            else:
                goes = undone and not any(node.label != CLAIM or argument_of(link) for link in links)
            if goes and wanted.nodes.pop(node, None) is not None and node.label == CLAIM:
                for link in links:
                    del wanted.edges[link]
                self._sweep(wanted, ends_of(links) - {node})


def shape_of(argument: Ref, fragment: Fragment) -> set[Edge]:
    return {link for link in fragment.edges if argument_of(link) == argument}


def parts_of(argument: Ref, fragment: Fragment) -> tuple[list[Ref], Edge | None]:
    """An argument's premises, and the link to its target."""
    shape = sorted(shape_of(argument, fragment))
    premises = [link.start for link in shape if link.type == "PREMISE_OF"]
    return premises, next((link for link in shape if link.start == argument), None)
