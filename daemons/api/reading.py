"""Having a language model read a debate because a person asks, and examining that model."""

import logging
import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from typing_extensions import TypedDict

from daemons.api.runs import Check, Report, Runs
from daemons.api.session import Part, Session
from daemons.api.views.debate_names import with_debates
from daemons.errors import Blocked, DaemonsError, Refused, Stale
from daemons.llm.asker import Asker
from daemons.llm.home import HomeOnly
from daemons.llm.spool import questions
from daemons.model.actor import READING, Machine, Person
from daemons.model.events import LOG, timestamp
from daemons.model.fragment import Ref
from daemons.model.prompt import Question
from daemons.model.vocabulary import CLAIM
from daemons.progress import Progress
from daemons.review import lookup
from daemons.review.catalog.catalog import named
from daemons.review.catalog.pieces import Piece
from daemons.review.catalog.tables import Debate
from daemons.review.views import RecordView, record_view
from daemons.rules.reading import DAEMON
from daemons.rules.reading.exam import PAPERS, ExamResult
from daemons.rules.reading.forecast import forecast
from daemons.rules.reading.reader import EXAM, Reader, debates, exam_result
from daemons.rules.spec import Daemon, Scene
from daemons.runs.plan import READING_IS_OFF, Plan
from daemons.runs.reading import read_debates
from daemons.runs.run import plan_run, run
from daemons.runs.scan import ScanResult, dry_run
from daemons.runs.snapshot import Snapshot, snapshot_of, take_snapshot
from daemons.runs.worker import Worker
from daemons.service.monitoring.status import exams_of
from daemons.workspace import configured

_log = logging.getLogger(__name__)


class DebateRead(TypedDict):
    report: Report
    findings: list[RecordView]
    """The reading daemon's that are now in the queue for this debate."""


class ReadingState(TypedDict):
    debate: str
    title: str
    calls: int | None
    """The most that a reading would take now, without retries. None if there can be no reading."""
    forecast: str
    """The same in words, or why there can be none."""
    running: bool
    task: str
    done: int
    total: int
    outcome: str | None
    """Of the last reading of the debate that this process started, with its reason and gaps."""
    reason: str
    unchecked: list[str]


class Reading(Part):
    def __init__(self, session: Session, runs: Runs) -> None:
        super().__init__(session)
        self._runs = runs
        self._started: dict[str, ReadingState] = {}
        self._starting, self._turn, self._stop = threading.Lock(), threading.Lock(), threading.Event()
        session.closing.callback(self._stop.set)

    def invitation(self) -> str | None:
        """While `[llm]` is off: what reading would add, and how to turn it on."""
        return None if self._space.settings.llm.enabled else f"`{READING}` is off: {READING_IS_OFF}."

    def read(self, person: Person, debate: str) -> DebateRead:
        """Raises what rests on one model's word too, which the timer does not."""
        space, found = self._space, self._find(debate)
        self._plan()
        snapshot = self._snapshot(found)
        # On a copy, since what a scene has worked out cannot be sent to the child process.
        self._session.say(forecast(replace(snapshot.scene))[1])
        self._log_request(person, found)
        with self._session.watching() as progress:
            report = self._run(person, snapshot, progress)
        queue = space.database.read(lambda reader: lookup.waiting(reader, timestamp(space.clock()), READING))
        own = [record for record in queue if record.props["about"][0] in (snapshot.covered or ())]
        return {"report": report, "findings": with_debates(space, [*map(record_view, own)])}

    def state(self, debate: str) -> ReadingState:
        """How many calls a reading would take, or how far it has got. This asks no model."""
        found = self._find(debate)
        state = self._started.get(found.id, _unstarted(found)).copy()
        if not state["running"]:
            try:
                self._plan()
                state["calls"], state["forecast"] = forecast(self._snapshot(found).scene)
            except (Blocked, Refused) as cause:
                state["calls"], state["forecast"] = None, str(cause)
        return state

    def start(self, person: Person, debate: str, calls: int | None = None) -> ReadingState:
        """Begins a reading and returns at once. It is refused if it would now take more than `calls`."""
        found = self._find(debate)
        with self._starting:
            state = self.state(found.id)
            if state["calls"] is None:
                raise Refused(state["forecast"])
            if calls is not None and state["calls"] > calls and not state["running"]:
                raise Stale(f"the debate has changed, and would now take {state['calls']:,} calls")
            self._log_request(person, found)
            if not state["running"]:
                state |= {"running": True, "task": "Waiting for its turn", "done": 0, "total": 0}
                state |= {"outcome": None, "reason": "", "unchecked": []}
                self._started[found.id] = state
                threading.Thread(target=self._work, args=(person, found), name=READING, daemon=True).start()
        return state

    def read_files(self, files: Sequence[Path], *, exam: bool = False, columns: Sequence[str] = ()) -> Check:
        """As `check` does, with no database. Answers are kept in the home, so that none is paid for twice."""
        place = HomeOnly(self._session.home, configured(self._session.home))
        plan = _require_able(Plan.of(DAEMON, place.settings, place.clock()))
        place.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        asker = Asker(place, Machine(READING, "files"))

        def read(daemon: Daemon, scene: Scene) -> tuple[Plan, ScanResult]:
            def scan(stored: Sequence[Question]) -> ScanResult:
                scene.questions = stored
                return dry_run(daemon, scene, "full")[1]

            if exam:
                _forget_exams(asker)
            # The scan meets the same cause, and reports it as `check` would.
            with suppress(Blocked):
                self._session.say(forecast(replace(scene, questions=asker.spool.own()))[1])
            return plan, read_debates(asker, scan, scene.signals.progress)

        return self._runs.check([READING], files, columns=columns, run=read)

    def examine(self) -> list[ExamResult]:
        """Has each model sit the exam again, and reads nothing else."""
        space = self._space
        asker, scene = Asker(space, self._plan().actor), take_snapshot(space).scene
        trees, papers = debates(scene), {}
        for model in space.settings.llm.models:
            candidate = Reader(scene, model, trees)
            candidate.require_examinable()
            papers[model] = candidate.papers()
        self._session.say(f"The exam takes {sum(map(len, papers.values()))} calls.")
        _forget_exams(asker)
        with self._session.watching() as progress:
            for model, prompts in papers.items():
                for question in replace(asker, chosen=model).ask_all(prompts, progress).values():
                    if not question.is_closed:
                        raise Blocked(f"the exam of {model.model} is unfinished: {question.cause}")
        return space.database.read(lambda reader: exams_of(reader, DAEMON, space.settings))

    def _work(self, person: Person, debate: Debate) -> None:
        """Each state is replaced whole, since other threads read it."""

        def progress(task: str, done: int, total: int) -> None:
            self._started[debate.id] = self._started[debate.id] | {"task": task, "done": done, "total": total}

        outcome, unchecked = "failed", list[str]()
        reason = "this is a bug, and the server's output has the details"
        try:
            # One at a time, since each has a process with the local models.
            with self._turn:
                progress("Preparing the parts", 0, 0)
                report = self._run(person, self._snapshot(debate), progress)
            outcome, reason, unchecked = report.outcome, report.reason, report.unchecked
        except DaemonsError as error:
            reason = str(error)
        except Exception:
            _log.exception("This is a bug in graph-daemons")
        ended = self._started[debate.id] | {"outcome": outcome, "reason": reason, "unchecked": unchecked}
        self._started[debate.id] = ended | {"running": False}

    def _run(self, person: Person, snapshot: Snapshot, progress: Progress) -> Report:
        plan = self._plan().as_asked_by(str(person))
        with Worker(self._stop) as worker:
            return run(self._space, plan, DAEMON, lambda: snapshot, worker, progress)

    def _plan(self) -> Plan:
        return _require_able(plan_run(self._space, DAEMON))

    def _log_request(self, person: Person, debate: Debate) -> None:
        """The gate refuses anyone who may not write, and so may not spend."""
        self._space.gate.write(person, lambda tx: tx.log("daemon.asked", READING, {"debate": debate.id}))

    def _find(self, name: str) -> Debate:
        with self._session.catalog() as tables:
            return named(tables, name)

    def _snapshot(self, debate: Debate) -> Snapshot:
        space = self._space
        head, stored = space.database.read(
            lambda reader: (reader.node(LOG) or {}, questions(reader, READING))
        )
        is_examined = all(exam_result(stored, model)["score"] for model in space.settings.llm.models)
        with self._session.catalog() as tables:
            claims = tables.claims_in([debate.id])
            # The exam holds for the whole graph, so it is not set on whichever debate is asked for first.
            others = [] if is_examined else tables.largest(0, PAPERS)
            seeds = {Ref(CLAIM, tables.one_claim_of(shown.id)) for shown in (debate, *others)}
            graph = space.catalog.around(tables, seeds).graph
        snapshot = snapshot_of(space, Piece(graph, claims), space.clock(), head.get("seq", 0))
        snapshot.scene.focus, snapshot.scene.questions = claims, stored
        return snapshot


def _require_able(plan: Plan) -> Plan:
    if plan.skip:
        raise Refused(f"{READING} is {plan.skip.outcome}: {plan.skip.reason}")
    if not plan.reads:
        raise Refused(f"all the rules of {READING} are switched off or paused")
    return plan


def _forget_exams(asker: Asker) -> None:
    asker.spool.remove([question for question in asker.spool.own() if question.rule == EXAM])


def _unstarted(debate: Debate) -> ReadingState:
    return ReadingState(
        debate=debate.id,
        title=debate.title,
        calls=None,
        forecast="",
        running=False,
        task="",
        done=0,
        total=0,
        outcome=None,
        reason="",
        unchecked=[],
    )
