"""`doctor`: whether the daemons can work here, and what each rule lacks. It writes nothing to the graph."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from daemons import places
from daemons.errors import BadInput, Blocked, DaemonsError, ServerTooOld, Stale
from daemons.gate.versions import version_of
from daemons.llm import provider
from daemons.model.actor import READING
from daemons.model.graph import ArgumentGraph
from daemons.model.vocabulary import ARGUMENT, CLAIM, KINDS, PROPERTIES, QUESTIONS, SOURCE
from daemons.rules import registry
from daemons.rules.shared.wording import quoted
from daemons.runs.plan import READING_IS_OFF
from daemons.service.mapping.misreading import misreadings
from daemons.settings import Settings
from daemons.settings.mapping import QUESTION_LINKS, Mapping
from daemons.signals.classifier import Classifier
from daemons.signals.embedding import Encoder
from daemons.store import survey
from daemons.store.database import Database
from daemons.store.mapped import direct
from daemons.store.mapped.peers import given_to_new, read_peers
from daemons.store.mapped.values import DAYS
from daemons.store.matching import require_claims
from daemons.store.queries import statement
from daemons.store.schema import SCHEMA_VERSION
from daemons.store.snapshot import read_graph
from daemons.store.unseen import Unread, unread, unseen
from daemons.workspace import Workspace

_AS_A_GUEST = (
    "it needs DETACH DELETE to delete a claim or an author, since runs add links to them",
    "where Neo4j has roles, runs and decisions need `architect`; `reader` will do for init, doctor and check",
)


class Verdict(NamedTuple):
    check: str
    level: Literal["ok", "note", "error"]
    message: str


def examine(workspace: Workspace) -> Iterator[Verdict]:
    try:
        yield from _database(workspace)
    except ServerTooOld as error:
        yield Verdict("version", "error", str(error))
    except DaemonsError as error:
        yield Verdict("mapping" if isinstance(error, BadInput) else "connection", "error", str(error))
    yield from (Verdict("plug-in", "error", str(fault)) for fault in registry.plugin_faults())
    yield from _models(workspace.settings)


def _database(workspace: Workspace) -> Iterator[Verdict]:
    database = workspace.database
    database.ping()
    yield Verdict("connection", "ok", database.address.uri)
    version, edition = survey.server_version(database)
    yield Verdict("version", "ok", f"Neo4j {version} {edition}")
    try:
        written = database.read(version_of)
    except Stale as error:
        yield Verdict("version", "error", str(error))
        return
    if written != SCHEMA_VERSION:
        yield Verdict("version", "note", f"the next command migrates the graph from schema version {written}")
        return
    for fault in misreadings(survey.survey(database), workspace.settings.mapping):
        yield Verdict("mapping", "error", fault)
    graph = require_claims(database.read(read_graph))
    counts = ", ".join(
        f"{label.lower()}s {len(nodes):,}" for label, nodes in graph.nodes.items() if label in PROPERTIES
    )
    yield Verdict("graph", "ok", counts)
    yield from (Verdict("not seen", "note", line) for line in unseen(database, graph))
    if strange := sorted({str(k) for k in graph.claims.column("kind").values() if k not in KINDS}):
        advice = f"[mapping.kinds] can translate them to {', '.join(KINDS)}"
        yield Verdict("graph", "note", f"kinds that are not ours: {', '.join(strange[:8]):.200}; {advice}")
    if mapping := workspace.settings.mapping:
        yield from _mapping(workspace, mapping, graph)
    yield from _rules(workspace, graph)


def _mapping(workspace: Workspace, mapping: Mapping, graph: ArgumentGraph) -> Iterator[Verdict]:
    for one in unread(graph, mapping):
        if _fails(one, mapping):
            table = f"[mapping.{one.label.lower()}.values]"
            advice = (
                "Dates must be like 2024, 2024-06 or 2024-06-30"
                if one.key in DAYS
                else f"{table} can translate them"
            )
            yield Verdict("mapping", "error", f"{one}. {advice}")
    yield from (Verdict("your application", "note", advice) for advice in _AS_A_GUEST)
    for label in (label for label in (CLAIM, SOURCE, ARGUMENT) if getattr(mapping, label.lower())):
        if lacking := read_peers(workspace.database, mapping, label).lacking(given_to_new(mapping, label)):
            advice = f"no move can add a {label.lower()}, which would lack {' and '.join(lacking)}"
            yield Verdict(
                "mapping", "note", f"{advice}. See `new`, `new_times`, `from_parent` and `optional`"
            )
    for advice in advised_indexes(workspace.database, mapping):
        yield Verdict("mapping", "note", f"on a large graph, pages and decisions are slow without: {advice}")
    for label in (label for label in PROPERTIES if getattr(mapping, label.lower(), None)):
        names, nodes = mapping.node(label), graph.nodes[label]
        if names.label and not len(nodes):
            wanted = f"the id property {names.id!r}" + " and the values in `where`" * bool(names.where)
            yield Verdict("mapping", "error", f"no {' or '.join(names.label)} has {wanted}")
        for ours, theirs in names.properties.items():
            if ours != "text" and len(nodes) and not nodes.column(ours):
                yield Verdict(
                    "mapping", "note", f"no {label.lower()} has {theirs!r}, which stands for {ours}"
                )
    for ours, link in mapping.links.items():
        if not len(graph.claims.column(QUESTIONS) if ours in QUESTION_LINKS else graph[ours]):
            yield Verdict("mapping", "note", f"no {' or '.join(link.type)} joins the nodes that {ours} needs")
    for type_ in ("SUPPORTS", "ATTACKS"):
        # A link that is read the wrong way round breaks no rule, so only a person can tell.
        pairs = ((p, end) for start, end in graph[type_].pairs() for p in graph["PREMISE_OF"].into(start))
        if pair := next(pairs, None):
            said = f" {type_.lower()} ".join(quoted(graph.text[claim]) for claim in pair)
            yield Verdict("mapping", "note", f"if this is backwards, change `reversed` in {type_}: {said}")


def _fails(values: Unread, mapping: Mapping) -> bool:
    """A translation may leave words out, and a claim needs no kind, but neither may miss every value."""
    translated = values.key in mapping.words(values.label)
    if values.key == "kind" and not translated and "kind" not in mapping.claim.properties:
        return False
    return values.is_all or not (translated or values.key == "kind")


def advised_indexes(database: Database, mapping: Mapping) -> list[str]:
    """We make none ourselves, since an index stands in the way of a constraint that they may want later."""
    indexed, used = (
        survey.indexed(database),
        (one for one in PROPERTIES if one != ARGUMENT or mapping.argument),
    )
    ids = {(theirs, mapping.node(label).id) for label in used for theirs in mapping.labels(label)}
    present = survey.labels(database)
    advice = [statement("survey/advice", label=a, key=b) for a, b in sorted(ids - indexed) if a in present]
    if mapping.argument is None:
        types = {
            theirs for type_ in direct.TYPES if type_ in mapping.links for theirs in mapping.link(type_).type
        }
        lacking = (one for one in sorted(types) if (one, direct.MARKS[0]) not in indexed)
        advice += [statement("survey/link_advice", type=one) for one in lacking]
    return [" ".join(one.split()) for one in advice]


def _rules(workspace: Workspace, graph: ArgumentGraph) -> Iterator[Verdict]:
    for daemon in workspace.daemons:
        for rule in registry.active_rules(daemon, workspace.settings):
            try:
                if lacking := [one.missing for one in rule.requires if not one.met(graph)]:
                    yield Verdict(rule.name, "note", f"can find nothing: {'; '.join(lacking)}")
            except DaemonsError as fault:
                yield Verdict("plug-in", "error", f"a requirement of {rule.name} failed: {fault}")


def _models(settings: Settings) -> Iterator[Verdict]:
    loaders: dict[str, Callable[[], object]] = {"embedding": lambda: Encoder(settings.embedding)}
    loaders |= {"nli": lambda: Classifier(settings.nli, places.cache())} if settings.nli.enabled else {}
    if settings.checks_again:
        loaders["nli_check"] = lambda: Classifier(settings.nli_check, places.cache())
    for name, load in loaders.items():
        try:
            load()
            model = getattr(settings, name)
            yield Verdict(name, "ok", str(model.folder or model.model))
        except Blocked as cause:
            yield Verdict(name, "error", str(cause))
    yield from _language_models(settings)


def _language_models(settings: Settings) -> Iterator[Verdict]:
    if not settings.llm.enabled:
        yield Verdict("llm", "ok", "off")
        yield Verdict(READING, "note", READING_IS_OFF)
        return
    for name, model in zip(("llm", "llm.second"), settings.llm.models, strict=False):
        sent = "claims and the key" if provider.key_variable(model) else "claims"
        try:
            provider.connection(model)
            yield Verdict(
                name, "ok", f"{model.model}; {sent} go to {provider.address(model)}; no call was made"
            )
        except Blocked as cause:
            yield Verdict(name, "error", str(cause))
