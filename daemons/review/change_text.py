"""A change to people's graph, in the claims' own words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from daemons.model.change import AddEdge, AddNode, Operation, RemoveEdge, RemoveNode, SetProperty, touched
from daemons.model.fragment import Edge, Props, Ref, ends_of
from daemons.model.vocabulary import (
    ARGUMENT,
    ARGUMENT_TARGETS,
    AUTHOR,
    CLAIM,
    CONCEPT,
    PASSAGE,
    RETIRED,
    SOURCE,
    SPEAKS_AS_OF,
)
from daemons.store.reader import Reader
from daemons.terminal import one_line

_WIDTH, _MOST = 110, 200
_NAMED_BY = {CLAIM: ("text",), AUTHOR: ("name",), CONCEPT: ("name",), SOURCE: ("title", "url", "doi")}
_LINKS = {
    "SAME_AS": "says the same as",
    "REUSES": "reuses the support of",
    "MISREPRESENTS": "misrepresents",
    "ALIAS_OF": "is another name for",
    "SAME_CONCEPT": "is the same concept as",
    "USES_CONCEPT": "uses the concept",
    "ATTRIBUTED_TO": "only reports the view of",
    "AGREES_WITH": "agrees with",
    "VOTED": "voted on",
    "PREMISE_OF": "is a premise of",
}
_AIMS = {"SUPPORTS": "a reason for", "ATTACKS": "an objection to", "UNDERCUTS": "an answer to"}
_MARKS = {
    "neutral": "takes no side",
    "common_ground": "is common ground",
    SPEAKS_AS_OF: "speaks as of its date, and does not age",
    "reaffirmed_sources": "still holds despite a withdrawn source",
    "reaffirmed_links": "keeps its link as it now reads",
}


def change_in_words(reader: Reader, change: Sequence[Operation]) -> list[str]:
    """Ask before the change is made, while all that it removes can still be read."""
    dated = [step for step in change if isinstance(step, SetProperty) and step.key == SPEAKS_AS_OF]
    if len(dated) > 1 and 2 * len(dated) == len(change):
        return [_debate_dated(change, len(dated))]
    shown = change[:_MOST]
    lines = [
        line.removesuffix(".") if line.endswith(".”.") else line for line in _Words(reader, shown).lines()
    ]
    return lines + [f"And {len(change) - _MOST:,} more changes like these."] * (len(change) > _MOST)


def _debate_dated(change: Sequence[Operation], count: int) -> str:
    step = next(step for step in change if isinstance(step, SetProperty) and step.key != SPEAKS_AS_OF)
    said = f"{count:,} claims of the debate speak as of {step.after or step.before}, and do not age"
    return f"{'Record' if step.after else 'Take back'} that {said}."


def quote_items(reader: Reader, items: Sequence[Ref | Edge]) -> dict[Ref | Edge, str]:
    """Each node or link as a change would speak of it."""
    change = [
        AddEdge(item) if isinstance(item, Edge) else SetProperty(item, "", None, None) for item in items
    ]
    words = _Words(reader, change)
    return {item: words.describe(item) for item in items}


def items_in_words(reader: Reader, items: Sequence[Ref | Edge], width: int) -> dict[Ref | Edge, str]:
    """Each of these nodes and links that the graph has. A node's words are cut to the width."""
    nodes = reader.nodes(item for item in items if isinstance(item, Ref))
    links = reader.edges(item for item in items if isinstance(item, Edge))
    named = quote_items(reader, list(links))
    return named | {ref: one_line(_name(ref, props), width) for ref, props in nodes.items()}


class _Words:
    def __init__(self, reader: Reader, change: Sequence[Operation]) -> None:
        self._change = change
        nodes, links = touched(change)
        refs = set(nodes)
        self._whole = {step.node: step.props for step in change if isinstance(step, AddNode | RemoveNode)}
        kept = [ref for ref in refs if ref.label == ARGUMENT and ref not in self._whole]
        self._edges = {*links, *reader.edges_at(kept, ("PREMISE_OF", *ARGUMENT_TARGETS))}
        refs |= ends_of(self._edges)
        listed = (step for step in change if isinstance(step, SetProperty) and step.key == "conceded")
        refs |= {Ref(CLAIM, id_) for step in listed for id_ in _entered(step)}
        self._props: dict[Ref, Props] = {}
        for label, keys in _NAMED_BY.items():
            if ids := [ref.id for ref in refs if ref.label == label]:
                self._props |= reader.captions(label, ids, keys, 2 * _WIDTH)
        self._props |= self._whole
        self._premises: dict[Ref, list[Ref]] = defaultdict(list)
        for link in sorted(link for link in self._edges if link.type == "PREMISE_OF"):
            self._premises[link.end].append(link.start)

    def lines(self) -> Iterator[str]:
        """A node that comes or goes is spoken of with its links, if it has any."""
        linked = ends_of(self._edges)
        for step in self._change:
            if isinstance(step, SetProperty):
                yield self._setting(step)
            elif isinstance(step, AddEdge | RemoveEdge):
                yield from self._link(step.edge, "Add" if isinstance(step, AddEdge) else "Remove")
                if isinstance(step, AddEdge) and PASSAGE in step.props:
                    yield f"Quote “{one_line(step.props[PASSAGE], 4 * _WIDTH)}” from it."
            elif step.node.label == CLAIM and step.node not in linked:
                verb = "Add" if isinstance(step, AddNode) else "Remove"
                yield f"{verb} {self._named(step.node)}, which stands alone."

    def describe(self, item: Edge | Ref) -> str:
        if isinstance(item, Ref):
            return self._named(item)
        if item.type == "PREMISE_OF":
            aims = (link for link in self._edges if link.type in _AIMS and link.start == item.end)
            return next((f"As {_AIMS[aim.type]} {self._named(aim.end)}" for aim in aims), str(item))
        if item.type in _AIMS:
            return f"{self._reasons(item.start)}, {_AIMS[item.type]} {self._named(item.end)}"
        return f"{self._named(item.start)} {_does(item.type)} {self._named(item.end)}"

    def _link(self, link: Edge, verb: str) -> Iterator[str]:
        type_, start, end = link
        if type_ in _AIMS:
            yield f"{verb} {self._reasons(start)} as {_AIMS[type_]} {self._named(end)}."
        elif not (type_ == "PREMISE_OF" and end in self._whole):
            said = f"{self._named(start)} {_does(type_)} {self._named(end)}"
            yield f"Record that {said}." if verb == "Add" else f"Remove the link by which {said}."

    def _setting(self, step: SetProperty) -> str:
        name, key = self._named(step.node), step.key.replace("_", " ")
        if step.key == "text":
            return f"Reword “{one_line(step.before, 4 * _WIDTH)}” as “{one_line(step.after, 4 * _WIDTH)}”."
        if step.key == RETIRED:
            return f"Retire {name}." if step.after else f"Bring {name} back to the map."
        if step.key == "conceded":
            granted = " and ".join(self._named(Ref(CLAIM, id_)) for id_ in _entered(step))
            return f"Concede {granted} against {name}." if granted else f"Take back a concession on {name}."
        if step.key in _MARKS:
            more = step.after is True or bool(_entered(step))
            return f"{'Record' if more else 'Take back'} that {name} {_MARKS[step.key]}."
        return (
            f"Clear “{key}” on {name}." if step.after is None else f"Set “{key}” to {step.after} on {name}."
        )

    def _reasons(self, argument: Ref) -> str:
        return " and ".join(map(self._named, self._premises[argument])) or f"argument {argument.id}"

    def _named(self, ref: Ref) -> str:
        if ref.label == ARGUMENT:
            return f"the argument from {self._reasons(ref)}"
        name = one_line(_name(ref, self._props.get(ref, {})), _WIDTH)
        return name if ref.label == AUTHOR else f"“{name}”"


def _name(ref: Ref, props: Props) -> str:
    return str(next(filter(None, map(props.get, _NAMED_BY.get(ref.label, ()))), ref.id))


def _does(type_: str) -> str:
    return _LINKS.get(type_, type_.lower().replace("_", " "))


def _entered(step: SetProperty) -> list[str]:
    before, after = (value if isinstance(value, list) else [] for value in (step.before, step.after))
    return [str(entry) for entry in after if entry not in before]
