"""`same-claim`: one point, made more than once in a debate."""

from collections import Counter
from collections.abc import Iterator

from daemons.model.change import AddEdge
from daemons.model.finding import Observation
from daemons.model.graph import ArgumentGraph
from daemons.model.witness import Unlinked
from daemons.rules.reuse.existing_descent import Descents
from daemons.rules.reuse.placement import REFUSED, Placement, Role
from daemons.rules.reuse.repeats import LARGEST, Repeat, survey
from daemons.rules.reuse.structure import RIVAL_COSINE, SAME_PART, TOPIC_COSINE
from daemons.rules.shared import requirements
from daemons.rules.shared.candidate_pairs import READ, unreadable
from daemons.rules.shared.paraphrases import MATCH_SETTINGS, SAME_WORDS, THE_SAME, THRESHOLDS, signals_of
from daemons.rules.shared.second_opinion import second_opinion
from daemons.rules.shared.wording import capped, claim_named
from daemons.rules.spec import PLAIN_FAULT, Rule, Scene, Unchecked

_VERBS = {"SUPPORTS": "support", "ATTACKS": "attack", "UNDERCUTS": "undercut"}


def same_claim(scene: Scene) -> Iterator[Observation | Unchecked]:
    leaves_descents = scene.is_on("reuse", "existing-descent")
    surveyed = survey(scene, scene.in_focus())
    placement = surveyed.placement
    targets, descents = _targets(scene.graph, placement), Descents(scene, placement)
    for repeat in surveyed.repeats:
        if not (leaves_descents and descents.within(repeat)):
            yield _sameness(scene, placement, repeat, targets)
    yield from unreadable(scene)


def _targets(graph: ArgumentGraph, placement: Placement) -> dict[Role, int]:
    """For each role, a target that can stand for it."""
    named: dict[Role, int] = {}
    for type_ in ("SUPPORTS", "ATTACKS"):
        for target in sorted(set(graph[type_].end.tolist()), key=graph.claims.ids.__getitem__):
            named.setdefault((type_, placement.point[target]), target)
    return named | {("UNDERCUTS", target): target for target in graph["UNDERCUTS"].end.tolist()}


def _sameness(scene: Scene, placement: Placement, repeat: Repeat, targets: dict[Role, int]) -> Observation:
    graph, (first, *others) = scene.graph, repeat.claims
    links = [graph.edge(first, "SAME_AS", other) for other in others]
    held = Counter(role for claim in repeat.claims for role in placement.roles[claim])
    places = sorted((-count, _place(graph, role[0], targets[role])) for role, count in held.items())
    lines = (
        f"{'One' if count == -1 else 'Both' if len(links) == 1 else f'{-count:,}'} "
        + place.replace(" ", "s " if count == -1 else " ", 1)
        for count, place in places
    )
    these = "These two claims" if len(links) == 1 else f"These {len(repeat.claims):,} claims"
    if (most := max(held.values(), default=0)) > 1:
        fault = f"in separate arguments, so the point counts {'twice' if most == 2 else f'{most:,} times'}"
    else:
        fault = "in different places, so a reply to one does not reach " + (
            "the other" if len(links) == 1 else "the others"
        )
    shared = placement.structure.agreement(first, *others) if most < 2 and len(others) == 1 else None
    return Observation(
        about=tuple(graph.claims.ids[claim] for claim in repeat.claims),
        summary=f"{these} say one thing {fault}. Accept to mark them as the same; each stays as it is.",
        evidence=(*capped(lines, len(places)), *filter(None, [shared])),
        witness=tuple(map(Unlinked, links)),
        signals=signals_of(scene, repeat.matches),
        change=tuple(map(AddEdge, links)),
        weight=scene.weight_of(repeat.claims, PLAIN_FAULT),
    )


def _place(graph: ArgumentGraph, type_: str, target: int) -> str:
    named = f"argument {graph.arguments.ids[target]}" if type_ == "UNDERCUTS" else claim_named(graph, target)
    return f"{_VERBS[type_]} {named}"


_QUESTION = """\
Do c1 and c2 make the same point, so that counting both would count one reason twice?

Different words do not matter. A different number, date, name, scope, negation or direction of cause does. \
If one adds a
reason that the other lacks, they are not the same."""

SAME_CLAIM = Rule(
    "same-claim",
    same_claim,
    scope="debate",
    needs=("embedding", "lexical", "nli"),
    asks=second_opinion(_QUESTION),
    recalls=REFUSED,
    title="A debate makes one point more than once.",
    explanation=f"""It compares the claims of a whole debate: those that are among each other's two nearest by
    embedding, and those at `same_cosine` or more. In a debate of over {LARGEST:,} wordings, shared words
    choose the pairs. All the wordings of a point are one proposal of `SAME_AS`, which says whether the point
    is counted twice or argued in several places. A bare premise with one supported twin elsewhere is left to
    `existing-descent`, and a premise that repeats its own conclusion to `restated-conclusion`.

    {THE_SAME}

    It never joins claims of different kinds, premises of one argument, claims that are at odds or on
    opposite sides of one conclusion, claims that use one concept in different senses, or claims that a person
    has refused to join. {SAME_PART}

    {READ}""",
    example="“Traders need to park nearby” and “Traders need nearby parking” attack one claim.",
    requires=(requirements.PREMISE,),
    thresholds=THRESHOLDS,
    settings=(SAME_WORDS, TOPIC_COSINE, RIVAL_COSINE, *MATCH_SETTINGS),
)
