"""Tells RDF by the start of a file, with no parser."""

import re

_RDF = re.compile(
    r"(?im)^\s*(?:@?(?:prefix\s+[\w.-]*:|base)\s*<|(?:<[^\s<>]+>\s+){2}[<\"_])|/22-rdf-syntax-ns#"
)
_ARGUMENTS = re.compile(r"urn:graph-daemons:(?:Claim|Argument|Author|Source)/|[:#/](?:I|RA|CA)[-_]?[nN]ode\b")


def is_rdf(head: str) -> bool:
    return bool(_RDF.search(re.sub(r"\n\s+", "\n", head)))


def holds_arguments(head: str) -> bool:
    return is_rdf(head) and bool(_ARGUMENTS.search(head))
