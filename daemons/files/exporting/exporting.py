"""`export`: the graph in one format, and all that the format leaves out."""

from collections import Counter
from collections.abc import Collection, Iterator
from importlib import import_module
from typing import Literal, NamedTuple, get_args

from daemons.files.exporting.parts import debate_part, without_retired
from daemons.model.fragment import Fragment
from daemons.model.parsing.faults import shown
from daemons.model.vocabulary import DETAILS, MACHINE_EDGES, PROPERTIES, PROVENANCE
from daemons.startup import collector_paused

Format = Literal["native", "aif", "turtle", "argdown", "kialo"]
_EDGE_PROPERTY = {"VOTED": "value", **DETAILS}


_WRITERS = {format_: f"daemons.files.formats.{format_}.writer" for format_ in get_args(Format)}
"""The modules with `dumps(graph, left_out)`. Some bring a parser, which most commands need not wait for."""
_WRITERS["turtle"] = "daemons.files.exporting.turtle"


class Exported(NamedTuple):
    text: str
    left_out: list[str]


def exported(graph: Fragment, format_: Format, debate: Collection[str] | None = None) -> Exported:
    """`debate` is the ids of the claims to keep to."""
    left_out: list[str] = []
    with collector_paused():
        if debate is not None:
            graph = debate_part(graph, debate, left_out)
        if format_ not in ("native", "turtle"):
            graph = without_retired(graph, left_out)
        text = import_module(_WRITERS[format_]).dumps(graph, left_out)
    left_out += [f"{what}: {n:,}" for what, n in sorted(Counter(_in_no_format(graph)).items())]
    return Exported(text, left_out)


def _in_no_format(graph: Fragment) -> Iterator[str]:
    for ref, props in graph.nodes.items():
        # `origin` is the import's note of the file that an item came from.
        for key in props.keys() - {*PROPERTIES[ref.label], *PROVENANCE, "origin"}:
            yield f"your own property {shown(key)} of {ref.label.lower()}s"
    for edge, props in graph.edges.items():
        if edge.type not in MACHINE_EDGES:
            for key in props.keys() - {*PROVENANCE, _EDGE_PROPERTY.get(edge.type)}:
                yield f"the property {shown(key)} of {edge.type} links"
        elif "accepted_by" not in props:
            yield f"{edge.type} links that a daemon keeps"
