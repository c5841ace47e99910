"""What a graph lacks for each rule to find anything, so that silence is not taken for health."""

from collections.abc import Iterator

from daemons.instruments.ages import ABSENT, days
from daemons.model.graph import ArgumentGraph


def lacks(graph: ArgumentGraph) -> Iterator[tuple[str, str]]:
    """A rule's name with what is missing."""
    claims, sources = graph.claims, graph.sources
    dated = (days(sources, "published") > ABSENT).any() or (days(claims, "as_of") > ABSENT).any()
    withdrawn = sources.column("retracted") or sources.column("superseded_by")
    needs = {
        "no claim has valid_until": (claims.column("valid_until"), "expired"),
        "no source has a date, and no claim has as_of": (dated, "aged-evidence"),
        "no claim cites a source": (len(graph["CITES"]), "withdrawn-source"),
        "no source is marked retracted or superseded; see `daemons retractions`": (
            withdrawn,
            "withdrawn-source",
        ),
        "no judgment has been committed": (len(graph.judgments), "judgment-due settled-false"),
        "no claim is marked sorry": (claims.column("sorry"), "sorry-frontier"),
        "no claim supports another": (
            len(graph["SUPPORTS"]),
            "sorry-frontier unsupported-value undefended-premise circular-support supports-and-attacks "
            "existing-descent terminus implicit-premise",
        ),
        "no claim attacks another": (len(graph["ATTACKS"]), "undefended-premise supports-and-attacks"),
        "no claim is a premise": (len(graph["PREMISE_OF"]), "aged-evidence same-claim"),
        "no claim CONTRADICTS another": (
            len(graph["CONTRADICTS"]),
            "inconsistent-premises inconsistent-author",
        ),
        "no argument has two premises": ((graph["PREMISE_OF"].in_degree > 1).any(), "inconsistent-premises"),
        "no claim has an author": (
            len(graph["ASSERTS"]),
            "inconsistent-author agreement-across-opposition misrepresentation same-author",
        ),
        "no authors oppose or attack each other": (
            len(graph["OPPOSES"]) or len(graph["ATTACKS"]),
            "agreement-across-opposition",
        ),
        "no claim is ATTRIBUTED_TO anyone": (len(graph["ATTRIBUTED_TO"]), "misrepresentation"),
    }
    for missing, (present, rules) in needs.items():
        yield from ((rule, missing) for rule in ([] if present else rules.split()))
