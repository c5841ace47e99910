"""Answers prompts: from the spool if it can, and otherwise by a call within the ceiling and the deadline."""

import json
import math
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from filelock import FileLock, Timeout
from tenacity import RetryCallState, Retrying, retry_if_exception_type, wait_random_exponential

from daemons.errors import BadInput, Blocked
from daemons.llm import ceiling, provider
from daemons.llm.ceiling import Cost
from daemons.llm.home import HomeOnly
from daemons.llm.provider import CallFailed, PermanentError, RequestRejected, TransientError
from daemons.llm.replies import CUT_OFF, OFF_SCHEMA, Reply, Unusable, parse_answer
from daemons.llm.spool import FolderSpool, GraphSpool, question_id
from daemons.model.actor import Machine
from daemons.model.codec import digest
from daemons.model.events import timestamp
from daemons.model.prompt import ANSWERED, UNUSABLE, Prompt, Question, display_name
from daemons.progress import Progress, unwatched
from daemons.settings.llm import BYTES_PER_TOKEN, LanguageModel
from daemons.terminal import one_line
from daemons.workspace import Workspace

MOST_LOSSES = 3
"""After so many lost replies or rejections, a question is given up."""
_MOST_ATTEMPTS = 6
_REJECTIONS_IN_A_ROW = 2
"""So many suggest that the server would reject every question."""
_MORE_ROOM = 4
"""An answer that was cut off is asked for again with so many times the tokens and the time."""
_LEAST_SECONDS = 5
"""A call begun with less of the run left would be paid for, and then cut off."""
_BACK_OFF = wait_random_exponential(multiplier=1, min=0.5, max=30)


@dataclass
class CircuitBreaker:
    """Shared by the daemons of one pass, so that an outage costs them one probe between them."""

    outages: dict[str, str] = field(default_factory=dict)
    """The cause, by model."""


@dataclass(frozen=True)
class Asker:
    place: Workspace | HomeOnly
    actor: Machine
    breaker: CircuitBreaker = field(default_factory=CircuitBreaker)
    deadline: float = math.inf
    """On the monotonic clock."""
    stop: threading.Event = field(default_factory=threading.Event)
    chosen: LanguageModel | None = None
    """The model to ask, if it is not the first."""

    @property
    def model(self) -> LanguageModel:
        return self.chosen or self.place.settings.llm

    @property
    def spool(self) -> GraphSpool | FolderSpool:
        if isinstance(self.place, Workspace):
            return GraphSpool(self.place, self.actor)
        return FolderSpool(self.place.home / "replies", self.actor.daemon)

    def look_up(self, prompts: Iterable[Prompt]) -> dict[Prompt, Question]:
        """Each prompt's question as it stands, in one read and with no call."""
        questions = {prompt: self._new_question(prompt) for prompt in prompts}
        stored = {question.id: question for question in self.spool.find(q.id for q in questions.values())}
        return {prompt: _merge(new, stored.get(new.id)) for prompt, new in questions.items()}

    def ask_all(self, prompts: Iterable[Prompt], progress: Progress = unwatched) -> dict[Prompt, Question]:
        """Asks in the order given, until something blocks it. Each question gets a `result` or a `cause`."""
        questions = self.look_up(prompts)
        waiting = {prompt: question for prompt, question in questions.items() if not question.is_closed}
        # One that has failed before goes last.
        order = sorted(waiting, key=lambda prompt: waiting[prompt].losses)
        stopped_by, rejections, label = None, 0, f"Asking {display_name(self.model.model)}"
        for done, prompt in enumerate(order):
            question = waiting[prompt]
            if stopped_by or prompt.size > self.model.max_prompt_size:
                # Some servers would silently cut a prompt that is too long.
                too_long = f"the prompt does not fit in context_window = {self.model.context_window:,}"
                question.cause = stopped_by or too_long
                continue
            progress(label, done, len(order))
            try:
                with self._turn():
                    # Another process may have had it answered while this one waited.
                    question = questions[prompt] = self.look_up([prompt])[prompt]
                    self._ask(prompt, question)
                rejections = 0
            except Blocked as cause:
                question.cause = question.cause if question.is_closed else str(cause)
                rejections += 1
                if not isinstance(cause, RequestRejected) or rejections == _REJECTIONS_IN_A_ROW:
                    stopped_by = str(cause)
        left = [question for question in questions.values() if not question.is_closed]
        if left:
            self.spool.save(left)
        if order and not stopped_by:
            progress(label, len(order), len(order))
        return questions

    def _new_question(self, prompt: Prompt) -> Question:
        words = [prompt.instruction, *prompt.blocks(self.place.clock().date())]
        return Question(
            id=question_id(self.model.model, prompt.instruction, prompt.subject),
            daemon=self.actor.daemon,
            rule=prompt.rule or self.actor.daemon,
            finding=prompt.subject,
            model=self.model.model,
            instruction_hash=digest(prompt.instruction),
            size=prompt.size,
            brief="\n\n".join(words) if prompt.finding else None,
            quoted=list(prompt.quoted) or None,
        )

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """A home makes one call at a time, so two processes never pay for one answer. A crash frees it."""
        lock = FileLock(self.place.home / "llm.lock")
        try:
            while not lock.is_locked:
                if self.stop.is_set() or self._seconds_left <= 0:
                    raise Blocked("the run had no time left to ask")
                with suppress(Timeout):
                    lock.acquire(timeout=min(self._seconds_left, 1))
            yield
        except (OSError, BadInput) as error:
            raise Blocked(f"spending cannot be recorded in the home: {error}") from error
        finally:
            lock.release()

    def _ask(self, prompt: Prompt, question: Question) -> None:
        """Closes the question, or raises `Blocked`."""
        if question.is_closed:
            return
        if not self.place.settings.llm.enabled:
            raise Blocked("no model is asked until `enabled = true` is set under [llm]")
        if self.model.model in self.breaker.outages:
            raise Blocked(self.breaker.outages[self.model.model])
        retry = retry_if_exception_type(TransientError)
        attempts = Retrying(retry=retry, wait=_wait, stop=self._gives_up, sleep=self._sleep, reraise=True)
        try:
            # What cannot be sent reserves nothing.
            provider.connection(self.model)
            attempts(self._attempt, prompt, question)
        except (TransientError, PermanentError) as failure:
            self.breaker.outages[self.model.model] = str(failure)
            raise

    @property
    def _seconds_left(self) -> float:
        """The time in which a call may still begin."""
        return self.deadline - time.monotonic() - min(self.model.timeout, _LEAST_SECONDS)

    def _gives_up(self, state: RetryCallState) -> bool:
        is_late = state.upcoming_sleep >= min(self._seconds_left, threading.TIMEOUT_MAX)
        return self.stop.is_set() or state.attempt_number >= _MOST_ATTEMPTS or is_late

    def _sleep(self, seconds: float) -> None:
        if self.stop.wait(seconds):
            raise Blocked("the scheduler is stopping")

    def _attempt(self, prompt: Prompt, question: Question) -> None:
        """The worst case counts as spent until the reply corrects it, so no crash passes the ceiling."""
        model, now = self.model, self.place.clock()
        room = _MORE_ROOM if CUT_OFF in (question.first_stop or "") else prompt.room
        tokens = min(model.max_answer_tokens * room, model.context_window - prompt.size // BYTES_PER_TOKEN)
        request = provider.request(model, prompt, now.date(), tokens)
        day, reserved = ceiling.day_of(timestamp(now)), ceiling.worst_cost(request, model)
        ceiling.charge(self.place, self.actor, day, reserved)
        question.sent_at = timestamp(now)
        try:
            reply = provider.send(model, request, min(model.timeout * room, self.deadline - time.monotonic()))
        except CallFailed as failure:
            if not failure.lost:
                ceiling.charge(self.place, self.actor, day, Cost(calls=1).plus(reserved, -1))
            if failure.lost or isinstance(failure, RequestRejected):
                self._count_loss(question, failure)
            raise
        self._take_reply(prompt, question, reply)
        cost = ceiling.actual_cost(reply.usage, reserved, model)
        ceiling.charge(self.place, self.actor, day, cost.plus(reserved, -1))
        if not question.is_closed:
            raise TransientError("the answer was cut off or outside its schema, and is to be asked for again")

    def _count_loss(self, question: Question, failure: CallFailed) -> None:
        question.losses += 1
        if question.losses >= MOST_LOSSES:
            question.stage, question.cause = UNUSABLE, f"given up after {MOST_LOSSES} tries: {failure}"
            self.spool.save([question])
            if failure.lost:
                # Going on would give up every question, and spend the budget, in one outage.
                raise PermanentError(str(failure)) from None

    def _take_reply(self, prompt: Prompt, question: Question, reply: Reply) -> None:
        met = (question.first_stop or "").split()
        if reply.stop_reason in {CUT_OFF, OFF_SCHEMA} - {*met}:
            question.first_stop = " ".join([*met, str(reply.stop_reason)])
            return
        question.answered_by = one_line(reply.model, 200)
        try:
            answer = parse_answer(reply, prompt.schema)
            question.answer = json.dumps(prompt.keep(answer) if prompt.keep else answer)
            question.stage, question.cause = ANSWERED, None
        except Unusable as fault:
            question.stage, question.cause = UNUSABLE, str(fault)
        self.spool.save([question])


def _merge(new: Question, stored: Question | None) -> Question:
    """A question that still waits gets today's brief, and keeps what its attempts have shown."""
    if stored is None or stored.is_closed:
        return stored or new
    return new.model_copy(update=stored.model_dump(include={"cause", "losses", "first_stop", "sent_at"}))


def _wait(state: RetryCallState) -> float:
    failure = state.outcome and state.outcome.exception()
    return max(_BACK_OFF(state), failure.wait if isinstance(failure, CallFailed) else 0)
