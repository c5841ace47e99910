"""Chooses what to show: the fault first, then as much of its surroundings as reads well."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from daemons.api.claims import Excerpt, Subject
from daemons.model.fragment import Edge, Ref
from daemons.model.vocabulary import ARGUMENT, CLAIM_LINKS
from daemons.web.drawing.bundles import Bundle, bundles
from daemons.web.drawing.captions import box_of
from daemons.web.drawing.diagram import Box, Connector, Diagram
from daemons.web.wording import counted

TONES = {"SUPPORTS": "support", "ATTACKS": "attack", "UNDERCUTS": "undercut"}
MUTUAL = ("CONTRADICTS", "SAME_AS")
DOWNWARD = ("CITES", "ATTRIBUTED_TO")
ROW = 4
"""Claims side by side under one claim."""
RING_LINKS = 14


class Chooser:
    def __init__(self, subject: Subject, excerpt: Excerpt) -> None:
        self.subject, self.live = subject, excerpt
        self.graph = replace(excerpt, edges=subject.proposed.edges | excerpt.edges)
        self.bundles = bundles(subject, self.graph)
        self.diagram = Diagram(subject.title, remarks=list(subject.remarks))
        self.placed: dict[Ref, int] = {}
        self.drawn: list[Bundle] = []

    def make(self) -> Diagram:
        subject, remarks = self.subject, self.diagram.remarks
        for claim in subject.claims:
            self._box(claim)
        self._involved_arguments()
        self._plain_links()
        if subject.gap:
            rest = self.diagram.add(Box("more", f"{subject.gap:,} more claims, each supporting the next"))
            for start, end in ((self._box(subject.claims[-1]), rest), (rest, self._box(subject.claims[0]))):
                self.diagram.lines.append(Connector(start, end, "support", subject.mark, head=True))
        for claim in subject.claims if subject.has_context else ():
            self._context(claim)
        for setting in subject.settings:
            if setting.node in self.placed:
                done = str(self.live.nodes.get(setting.node, {}).get(setting.key)) == str(setting.after)
                box = Box("more", f"{setting.key}: {setting.after}", mark="" if done else "proposed")
                self._tie(box, self.placed[setting.node])
        if gone := sum(link not in self.live.edges for link in subject.links):
            remarks.append(f"The graph has changed: {counted(gone, 'link')} of this finding no longer there.")
        return self.diagram

    def _box(self, node: Ref) -> int:
        if node not in self.placed:
            self.placed[node] = self.diagram.add(box_of(node, self.subject, self.live))
        return self.placed[node]

    def _tie(self, box: Box, to: int, *, above: bool = False) -> None:
        mark = "proposed" if box.mark == "proposed" else ""
        self.diagram.lines.append(Connector(self.diagram.add(box), to, "tie", mark, downward=above))

    def _mark(self, link: Edge) -> str:
        if link in self.subject.proposed.edges:
            return "focus" if link in self.live.edges else "proposed"
        return self.subject.mark if link in self.subject.links else ""

    def _is_cut(self, link: Edge) -> bool:
        return str(link) in self.subject.cuts

    def _involved_arguments(self) -> None:
        involved = _in_turn(bundle for bundle in self.bundles if bundle.involved)
        shown = involved[: RING_LINKS if self.subject.ring else ROW - 1]
        for bundle in shown:
            self._argument(bundle, 0 if self.subject.ring else (ROW - 1) // len(shown))
        hidden = sum(len(bundle.arguments) for bundle in involved[len(shown) :])
        if hidden and not self.subject.has_context:
            self.diagram.remarks.append(f"Not drawn: {counted(hidden, 'more argument')} of this finding.")

    def _argument(self, bundle: Bundle, room: int, *, follow: bool = True) -> int:
        """Premises that have a box already are always joined. `room` is how many others may get one."""
        aim, diagram = bundle.aim, self.diagram
        if bundle in self.drawn:
            return self.placed[aim.start]
        self.drawn.append(bundle)
        tone, mark = TONES[aim.type], self._mark(aim)
        others = [premise for premise in bundle.premises if premise not in self.placed]
        shown = [premise for premise in bundle.premises if premise not in others[room:]]
        hidden = bundle.size - len(shown)
        words = f"together {tone}" if bundle.size > 1 else f"{tone}s"
        if hidden and shown and self.subject.proposed.edges:
            # Two claims abreast fill the row, so the count gets no box of its own.
            words, hidden = f"with {counted(hidden, 'more premise')}, {tone}{'s' * (len(shown) == 1)}", 0
        words += f" ×{len(bundle.arguments)}" if len(bundle.arguments) > 1 else ""
        junction = diagram.add(Box("junction", words, mark=mark, tone=tone))
        self.placed.update(dict.fromkeys(bundle.arguments, junction))
        for premise in shown:
            link = Edge("PREMISE_OF", premise, aim.start)
            start = self._box(premise)
            diagram.lines.append(Connector(start, junction, tone, self._mark(link), self._is_cut(link)))
        if hidden:
            text = f"and {counted(hidden, 'more premise')}" if shown else counted(hidden, "premise")
            self._tie(Box("more", text), junction)
        target = self._target(aim.end, follow)
        if target == junction:
            target = diagram.add(Box("more", "this same argument"))
        diagram.lines.append(Connector(junction, target, tone, mark, self._is_cut(aim), head=True))
        return junction

    def _target(self, node: Ref, follow: bool) -> int:
        if node.label != ARGUMENT or node in self.placed:
            return self._box(node)
        undercut = next((bundle for bundle in self.bundles if node in bundle.arguments), None)
        if undercut and follow:
            return self._argument(undercut, 1, follow=False)
        return self.diagram.add(Box("more", "another argument"))

    def _plain_links(self) -> None:
        subject = self.subject
        links = [link for link in (*subject.proposed.edges, *subject.links) if link in self.graph.edges]
        if subject.alone:
            (claim,) = subject.claims
            links = sorted(e for e in self.graph.edges if e.type in CLAIM_LINKS and claim in (e.start, e.end))
            total = sum(self.graph.degree(claim, t, way) for t in CLAIM_LINKS for way in ("in", "out"))
            if total > 2:
                self.diagram.remarks.append(f"Not drawn: {counted(total - 2, 'more link')} to other claims.")
            links = links[:2]
        for link in links:
            mirrored = link.type in MUTUAL and Edge(link.type, link.end, link.start) in links
            if ARGUMENT not in (link.start.label, link.end.label) and not (
                mirrored and link.end < link.start
            ):
                self._plain_link(link)

    def _plain_link(self, link: Edge) -> None:
        diagram, mark, down = self.diagram, self._mark(link), link.type in DOWNWARD
        tone, words = "mutual" if link.type in MUTUAL else "plain", link.type.lower().replace("_", " ")
        start, end = self._box(link.start), self._box(link.end)
        words += "?" if mark == "proposed" else ""
        junction = diagram.add(Box("junction", words, mark=mark, tone=tone))
        diagram.lines.append(Connector(start, junction, tone, mark, downward=down))
        diagram.lines.append(Connector(junction, end, tone, mark, self._is_cut(link), tone == "plain", down))
        if link.start.label == link.end.label and start != end and diagram.abreast is None:
            diagram.abreast = start, junction, end

    def _context(self, claim: Ref) -> None:
        if claim not in self.live.nodes:
            return
        alone, box = self.subject.alone, self.placed[claim]
        uses = [bundle for bundle in self.bundles if claim in bundle.premises]
        # A conclusion that the other claim shares is what shows a point counted twice.
        shared = Counter(b.aim.end for b in self.bundles if set(b.premises) & set(self.subject.claims))
        uses.sort(key=lambda bundle: -shared[bundle.aim.end])
        uses = uses[: 2 if len(self.subject.claims) == 1 else 1]
        for bundle in uses:
            self._argument(bundle, int(len(uses) == len(self.subject.claims) == 1))
        used = sum(len(bundle.arguments) for bundle in self.drawn if claim in bundle.premises)
        if hidden := self.graph.degree(claim, "PREMISE_OF", "out") - used:
            self._tie(Box("more", f"a premise of {counted(hidden, 'more argument')}"), box, above=True)
        self._under(claim, ROW if alone else 2)

    def _under(self, claim: Ref, room: int) -> None:
        box, graph = self.placed[claim], self.graph
        under = _in_turn(bundle for bundle in self.bundles if bundle.aim.end == claim)
        taken = sum(bundle in self.drawn for bundle in under)
        shown = [bundle for bundle in under if bundle not in self.drawn][: max(room - taken, 0)]
        for bundle in shown:
            self._argument(bundle, room // len(shown))
        for bundle in [b for b in self.bundles if b.aim.end in {a for s in shown for a in s.arguments}][:2]:
            self._argument(bundle, 1)
        rest = []
        for type_ in ("SUPPORTS", "ATTACKS"):
            drawn = sum(len(b.arguments) for b in self.drawn if (b.aim.type, b.aim.end) == (type_, claim))
            if hidden := graph.degree(claim, type_, "in") - drawn:
                rest.append(counted(hidden, f"more {TONES[type_]}"))
        if rest:
            self._tie(Box("more", f"and {', '.join(rest)}"), box)
        if claim in self.subject.bare and self._is_bare(claim):
            self._tie(Box("ghost", "nothing under it", mark="fault" * (self.subject.mark == "fault")), box)

    def _is_bare(self, claim: Ref) -> bool:
        live = self.live
        backing = [live.degree(claim, "SUPPORTS", "in"), live.degree(claim, "REUSES", "out")]
        ended = live.nodes[claim].get("terminus") not in (None, False, "false", "")
        return not (any(backing) or live.degree(claim, "CITES", "out") or ended)


def _in_turn(found: Iterable[Bundle]) -> list[Bundle]:
    """One of each type, then a second of each, so that many supports cannot hide the one attack."""
    turns = Counter[str]()
    ranked: list[tuple[int, bool, int, Bundle]] = []
    for bundle in found:
        turns[bundle.aim.type] += 1
        ranked.append((turns[bundle.aim.type], bundle.aim.type != "SUPPORTS", len(ranked), bundle))
    return [bundle for *_, bundle in sorted(ranked)]
