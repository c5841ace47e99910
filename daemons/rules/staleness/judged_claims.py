"""Where judgment records touch the graph. A finding quotes none of a record's words, which may be erased."""

from collections.abc import Iterator

from daemons.model.finding import Move, Observation
from daemons.model.graph import ArgumentGraph
from daemons.model.witness import Passed, Present, Valued
from daemons.rules.shared.ages import ABSENT, days
from daemons.rules.shared.wording import what_rests_on
from daemons.rules.spec import Requirement, Rule, Scene


def judgment_due(scene: Scene) -> Iterator[Observation]:
    graph, judgments = scene.graph, scene.graph.judgments
    for judgment, closes in enumerate(days(judgments, "closes").tolist()):
        if ABSENT < closes < scene.today.toordinal() and judgments.get(judgment, "settled_at") is None:
            ref, day, claims = (
                judgments.ref(judgment),
                judgments.get(judgment, "closes"),
                _claims(graph, judgment),
            )
            yield Observation(
                about=tuple(graph.claims.ids[claim] for claim in claims),
                summary=f"The window of judgment {ref.id} closed on {day}, and nobody has settled it.",
                evidence=(
                    f"Read it: daemons judgment show {ref.id}",
                    f"Settle it: daemons judgment settle {ref.id} --as NAME --outcome … --reason …",
                ),
                witness=(
                    Passed(ref, "closes", day),
                    Valued(ref, "settled_at", None),
                    *(Present(graph.claims.ref(claim)) for claim in claims),
                ),
                moves=(Move("settle", (("judgment", ref.id),)),),
                weight=float(scene.load[claims].sum()) if claims else 0,
            )


def settled_false(scene: Scene) -> Iterator[Observation]:
    graph, judgments = scene.graph, scene.graph.judgments
    for judgment in (one for one, outcome in judgments.column("outcome").items() if outcome == "false"):
        ref, day = judgments.ref(judgment), str(judgments.get(judgment, "settled_at"))[:10]
        for claim in _claims(graph, judgment):
            # Whoever has reaffirmed the claim since has had the last word.
            if str((reviewed := graph.claims.get(claim, "reviewed_at")) or "") < day:
                yield Observation(
                    about=(graph.claims.ids[claim],),
                    summary=f"Judgment {ref.id}, which is about this claim, was settled false on {day}.",
                    evidence=(f"Read it: daemons judgment show {ref.id}", *what_rests_on(graph, claim)),
                    witness=(
                        Valued(ref, "outcome", "false"),
                        Valued(graph.claims.ref(claim), "reviewed_at", reviewed),
                    ),
                    moves=(Move("reaffirm"), Move("cite"), Move("support")),
                    weight=float(scene.load[claim]),
                )


def _claims(graph: ArgumentGraph, judgment: int) -> list[int]:
    claim = graph.claims.index.get(str(graph.judgments.get(judgment, "claim") or ""))
    return [] if claim is None else [claim]


def _has_judgments(graph: ArgumentGraph) -> bool:
    return len(graph.judgments) > 0


_JUDGMENT = Requirement("no judgment has been committed", _has_judgments)

JUDGMENT_DUE = Rule(
    "judgment-due",
    judgment_due,
    urgent=True,
    title="A judgment's window has closed.",
    explanation="""It fires when the window of a judgment has closed and nobody has settled it. No move mends
    this: settle the judgment on its page, or with `daemons judgment settle`.""",
    example="Ada predicted that takings would rise by June. It is July, and no outcome is recorded.",
    requires=(_JUDGMENT,),
)
SETTLED_FALSE = Rule(
    "settled-false",
    settled_false,
    scope="debate",
    urgent=True,
    title="A judgment about a claim was settled false.",
    explanation="""It fires unless the claim's `reviewed_at` is the day of the settlement or later. The
    finding names what rests on the claim.""",
    example="Ada's prediction about “Takings will rise” was settled false, and the claim is unreviewed.",
    requires=(_JUDGMENT,),
    moves=("reaffirm", "cite", "support"),
)
