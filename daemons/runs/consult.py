"""The step of a run that puts its findings to a language model, heaviest first and as there is room."""

from collections import Counter
from dataclasses import replace

from daemons.errors import Refused
from daemons.llm.asker import Asker
from daemons.llm.opinions import Opinions
from daemons.model.events import timestamp
from daemons.model.finding import heaviest_first
from daemons.model.graph import ArgumentGraph
from daemons.model.prompt import UNUSABLE, display_name
from daemons.model.quoting import Wordings
from daemons.progress import Progress
from daemons.review.backlog import Backlog
from daemons.rules.spec import Daemon
from daemons.runs.plan import Ending, Plan
from daemons.runs.reconcile import queued_elsewhere
from daemons.runs.scan import ScanResult
from daemons.runs.snapshot import Snapshot
from daemons.workspace import Workspace


def consult(
    asker: Asker, plan: Plan, daemon: Daemon, snapshot: Snapshot, result: ScanResult, progress: Progress
) -> ScanResult:
    try:
        return _consult(asker, plan, daemon, snapshot.scene.graph, result, progress)
    except Refused as error:
        return replace(result, stopped=Ending.of(error))


def _consult(
    asker: Asker, plan: Plan, daemon: Daemon, graph: ArgumentGraph, result: ScanResult, progress: Progress
) -> ScanResult:
    space, name = asker.place, display_name(asker.model.model)
    assert isinstance(space, Workspace)
    backlog = space.database.read(lambda reader: Backlog.of(reader, plan.daemon, timestamp(space.clock())))
    stored = asker.spool.own()
    opinions = Opinions(result.findings, plan.rules_of(daemon), asker.model.model, stored, backlog.open)

    # Only what is in the queue, or would get a place in it, is worth a call.
    unanswered = opinions.unanswered()
    hopeful = opinions.weigh(graph).findings | unanswered
    rivals = [f for f in hopeful.values() if backlog.is_due(f) and f.rule not in plan.urgent]
    seen = queued_elsewhere(space, plan, result) | dict(result.findings)
    placed = backlog.open | {f.id for f in backlog.shared(rivals, seen, space.settings.brakes)[0]}
    due = heaviest_first([finding for id_, finding in unanswered.items() if id_ in placed])

    if prompts := [opinions.asks[f.id].prompt(f, graph) for f in due]:
        wordings = Wordings.of(graph)
        prompts = [replace(one, quoted=tuple(sorted(wordings.quoted_in(one.text)))) for one in prompts]
    asked = asker.ask_all(prompts, progress).values()
    opinions.questions |= {question.finding: question for question in asked}
    needed = {question.id for question in asked}
    asker.spool.remove(
        [q for q in stored if not (q.is_closed or q.id in needed or q.rule in result.unfinished)]
    )

    weighed = opinions.weigh(graph)
    # What has not had its turn waits for it, and does not take the place that a veto has just freed.
    early = {
        i for i, f in unanswered.items() if i not in placed and i in weighed.findings and backlog.is_due(f)
    }
    waiting = [question for question in asked if not question.is_closed]
    blocked = [f"llm: {waiting[-1].cause}; questions waiting: {len(waiting):,}"] if waiting else []
    unusable = Counter(
        question.rule for question in opinions.questions.values() if question.stage == UNUSABLE
    )
    unchecked = [
        f"{rule}: questions with no usable answer from {name}: {n:,}" for rule, n in unusable.items()
    ]
    return replace(
        result,
        findings={id_: finding for id_, finding in weighed.findings.items() if id_ not in early},
        unchecked=[*result.unchecked, *unchecked],
        blocked=[*result.blocked, *blocked],
        vetoed=weighed.vetoed,
        marks=weighed.marks,
        wrote=result.wrote + Counter({f"put to {name}": len(asked) - len(waiting)}),
        held_back=len(early),
    )
