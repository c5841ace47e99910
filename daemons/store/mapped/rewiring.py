"""What operations on arguments come to, where those arguments are stored as direct links."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from daemons.errors import Refused
from daemons.model.change import Operation, applied, touched
from daemons.model.fragment import Fragment, Ref, edge
from daemons.model.vocabulary import ARGUMENT, CLAIM
from daemons.store.mapped.direct import DirectLink
from daemons.store.rows import native


def rewired(before: dict[str, DirectLink], change: Sequence[Operation]) -> tuple[list[str], list[DirectLink]]:
    """The keys of the links to remove, and the links to add."""
    start = Fragment({ref: {} for ref in touched(change)[0] if ref.label == CLAIM})
    for step in before.values():
        start.nodes[Ref(ARGUMENT, step.argument)] = step.node_props
        start.edges[edge(step.premise, "PREMISE_OF", step.argument)] = native(step.props)
        start.edges[edge(step.argument, step.type, step.conclusion)] = step.target_props
    if undercut := next((link for link in touched(change)[1] if link.type == "UNDERCUTS"), None):
        raise Refused(f"{undercut}: an undercut needs argument nodes, and these are direct links")
    old = {_identity(step): step for step in before.values()}
    new = {_identity(step): step for step in _steps(applied(start, change))}
    gone = [key for key, step in before.items() if new.get(_identity(step)) != old[_identity(step)]]
    return gone, [step for identity, step in new.items() if step != old.get(identity)]


def _identity(step: DirectLink) -> tuple[str, ...]:
    return step.premise, step.argument, step.type, step.conclusion


def _steps(fragment: Fragment) -> Iterator[DirectLink]:
    aims = defaultdict(list)
    for link, props in fragment.edges.items():
        if link.start.label == ARGUMENT:
            aims[link.start].append((link, props))
    for (type_, premise, argument), props in fragment.edges.items():
        for aim, aim_props in aims[argument] if type_ == "PREMISE_OF" else ():
            yield DirectLink(
                premise.id, argument.id, aim.type, aim.end.id, props, fragment.nodes[argument], aim_props
            )
