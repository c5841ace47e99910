"""Arguments with several premises.

A premise-conclusion structure becomes one Argument for each inference. It can only support, so premises
that attack together stand under an argument marked `{premises: linked}`, which is then no claim.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass

from daemons.files.formats.argdown.draft import Draft
from daemons.files.formats.argdown.syntax import Element, Fault, Inference, Structure, SyntaxTree
from daemons.model.fragment import Props, Ref
from daemons.model.parsing.faults import shown
from daemons.model.vocabulary import ARGUMENT

MARK = {"premises": "linked"}
LEADS = {"SUPPORTS": "For", "ATTACKS": "Against", "UNDERCUTS": "Doubt on"}
"""How a title that is made for an argument starts. The words of its target follow."""
_SHAPE = (
    "an argument with linked premises needs statements under +, and one -> or +> to a statement"
    " or one _> to an argument that has premises; besides, it can only be undercut"
)


@dataclass
class Reconstruction:
    statements: set[Ref]
    conclusion: Ref
    last_inference: Ref


def add_structures(
    draft: Draft, outline: SyntaxTree
) -> tuple[dict[Ref, Reconstruction], dict[Inference, Ref]]:
    """Returns the titled arguments that are reconstructed, and each inference's Argument."""
    titled: dict[Ref, Reconstruction] = {}
    inferences: dict[Inference, Ref] = {}
    for structure in outline.structures:
        owner = draft.ref(structure.argument) if structure.argument else None
        if owner in titled:
            cause = "this argument already has a premise-conclusion structure; give this one another title"
            raise Fault(structure.steps[0].statement.line, cause)
        made = _add(draft, structure, owner, inferences)
        if owner:
            titled[owner] = made
    return titled, inferences


def _add(
    draft: Draft, structure: Structure, owner: Ref | None, inferences: dict[Inference, Ref]
) -> Reconstruction:
    steps = structure.steps
    claims = [draft.ref(step.statement) for step in steps]
    numbered = {step.number: i for i, step in enumerate(steps)}
    if len(numbered) < len(steps):  # Some number every line (1), as in a Markdown list.
        numbered = {str(i + 1): i for i in range(len(steps))}
    unused, start, seen = set(range(len(steps) - 1)), 0, Counter[Ref]()
    for i, step in enumerate(steps):
        if not (inference := step.inference):
            continue
        used = _uses(draft, inference, numbered, i) or range(start, i)
        seen[claims[i]] += 1
        if owner is None:
            argument = draft.generated(
                ARGUMENT, "inference", claims[i].id, *sorted(claims[j].id for j in used)
            )
        elif step is steps[-1]:
            argument = Ref(ARGUMENT, owner.id)
        else:
            argument = draft.generated(ARGUMENT, "step", owner.id, claims[i].id, str(seen[claims[i]]))
        described = structure.argument.data if structure.argument else {}
        scheme = inference.rules or inference.data.get("scheme") or described.get("scheme")
        draft.node(argument, _scheme(scheme), inference.line)
        for j in used:
            draft.edge("PREMISE_OF", claims[j], argument, steps[j].statement.line)
        draft.edge("SUPPORTS", argument, claims[i], step.statement.line)
        inferences[inference], start = argument, i
        unused.difference_update(used)
    for i in unused:
        cause = f"no inference lists ({steps[i].number}) under uses, so it is a claim but not a premise"
        draft.skip(steps[i].statement.line, cause)
    return Reconstruction(set(claims), claims[-1], argument)


def _uses(draft: Draft, inference: Inference, numbered: dict[str, int], conclusion: int) -> list[int]:
    if not (given := inference.data.get("uses") or inference.data.get("from")):
        return []
    listed = given if isinstance(given, list) else str(given).split(",")
    used = [numbered.get(str(number).strip("() "), conclusion) for number in listed]
    if max(used) < conclusion:
        return used
    cause = f"{shown(given)} are not all numbers of earlier statements; those just above are used instead"
    draft.skip(inference.line, cause)
    return []


def take_linked(
    draft: Draft,
    outline: SyntaxTree,
    reconstructed: dict[Ref, Reconstruction],
    inferences: dict[Inference, Ref],
) -> set[Ref]:
    """Adds them, takes their relations out of `outline`, and returns what would have been their claims."""
    marked = (
        element
        for element in outline.elements
        if element.is_argument and MARK.items() <= element.data.items()
    )
    linked = {ref: element for element in marked if (ref := draft.ref(element)) not in reconstructed}
    if not linked:
        return set()
    arguments = {ref: whole.last_inference for ref, whole in reconstructed.items()}
    arguments |= {ref: Ref(ARGUMENT, ref.id) for ref in linked}
    premised, aims, others = set(), defaultdict(set), []
    for relation in outline.relations:
        source, type_, to, line = draft.ref(relation.source), relation.type, relation.target, relation.line
        target = draft.ref(to) if isinstance(to, Element) else inferences[to]
        aim = arguments.get(target, target)
        if source in linked and type_ != "CONTRADICTS" and (aim.label == ARGUMENT) == (type_ == "UNDERCUTS"):
            aims[source].add((type_, aim))
            draft.edge(type_, arguments[source], aim, line)
        elif source not in linked and target not in linked:
            others.append(relation)
        elif source in arguments or type_ not in ("SUPPORTS", "UNDERCUTS"):
            raise Fault(line, _SHAPE)
        elif type_ == "SUPPORTS":
            premised.add(target)
            draft.edge("PREMISE_OF", source, aim, line)
        else:
            draft.argument(source, type_, aim, line)
    for ref, element in linked.items():
        if ref not in premised or len(aims[ref]) != 1:
            raise Fault(element.line, _SHAPE)
        draft.node(arguments[ref], _scheme(element.data.get("scheme")), element.line)
    for element in outline.elements:
        if element.is_argument and element.text and draft.ref(element) in linked:
            draft.skip(element.line, "the description of an argument with linked premises")
    outline.relations = others
    return set(linked)


def _scheme(given: object) -> Props:
    return {"scheme": given} if isinstance(given, str) and given.strip() else {}
