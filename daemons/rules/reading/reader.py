"""Works out, from the stored answers, what the models have found and what is still to be put to them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property, partial
from random import Random
from typing import Any, NamedTuple

import numpy as np

from daemons.errors import Blocked
from daemons.model.codec import canonical, digest
from daemons.model.prompt import Prompt, Question
from daemons.rules.reading import answers, exam
from daemons.rules.reading.answers import KINDS, SCHEMA, Fault, Kind, Reading
from daemons.rules.reading.brief import INSTRUCTION, NEAREST, Brief, Briefs
from daemons.rules.reading.tree import Tree
from daemons.rules.spec import Agenda, Scene
from daemons.settings.llm import LanguageModel

EXAM = "exam"
_SPARE = 500
"""Bytes by which an exam's part may outgrow the one that it was made from."""
_LEAST_TO_PLANT = 4

Wanted = Sequence[tuple[Tree, Sequence[str]]]
"""Debates, each with some of its claims."""


class Part(NamedTuple):
    briefs: Briefs
    claims: list[str]

    @property
    def name(self) -> str:
        """It does not change with the rest of the debate, which is only shown beside it."""
        return digest(canonical([self.briefs.tree.fingerprint(id_) for id_ in self.claims]))[:16]


class Reader:
    """One model's work on the debates of a scene."""

    def __init__(self, scene: Scene, model: LanguageModel, trees: Sequence[Tree]) -> None:
        self._scene, self.model, self._trees = scene, model, trees
        self._stored = _current(scene.questions, model)
        self.score = _score(self._stored)
        self._readings = {
            question.id: Reading(**question.result.data)
            for question in self._stored
            if question.rule != EXAM and question.result
        }
        self.read = {fingerprint for reading in self._readings.values() for fingerprint in reading.read}

    def is_trusted(self, kind: Kind) -> bool:
        return bool(self.score and self.score.passes(kind))

    @property
    def has_failed(self) -> bool:
        return bool(self.score) and not any(map(self.is_trusted, KINDS))

    def require_examinable(self) -> None:
        if not self._exam_trees:
            raise Blocked(f"no debate has the {_LEAST_TO_PLANT} supports or attacks that the exam needs")

    def require_able(self) -> None:
        """It is believed for some rule, or may yet be."""
        if self.score is None:
            self.require_examinable()
        elif self.has_failed:
            self.require_trusted(KINDS[0])

    def require_trusted(self, kind: Kind) -> None:
        if self.score is None:
            self.require_examinable()
            raise Blocked(f"{self.model.model} has yet to finish the exam")
        if not self.score.passes(kind):
            raise Blocked(f"{self.model.model} failed the exam: {self.score}")

    def faults(self, tree: Tree) -> list[Fault]:
        reported = (fault for id_ in tree.entries for fault in self._reported.get(id_, ()))
        return [standing for fault in reported if (standing := fault.as_it_stands(tree))]

    @cached_property
    def _reported(self) -> Mapping[str, list[Fault]]:
        reported = defaultdict(list)
        for _, reading in sorted(self._readings.items()):
            for fault in reading.faults:
                reported[fault.claim].append(fault)
        return reported

    @property
    def discarded(self) -> int:
        return sum(reading.discarded for reading in self._readings.values())

    def unread(self, tree: Tree, claims: Iterable[str]) -> list[str]:
        return [id_ for id_ in claims if tree.fingerprint(id_) not in self.read]

    def read_with(self, tree: Tree, faults: Iterable[Fault]) -> list[str]:
        """The claims of the parts in which these faults were found. Who reads those gets no hint."""
        wanted = {fault.fingerprint for fault in faults}
        parts = (reading.read for reading in self._readings.values() if wanted.intersection(reading.read))
        together = {fingerprint for part in parts for fingerprint in part}
        return [id_ for id_ in tree.entries if tree.fingerprint(id_) in together]

    def due(self, wanted: Wanted) -> list[Part]:
        """The parts that hold the unread ones of these claims: by debate as given, and the heaviest first."""
        if self.has_failed:
            return []
        given_up = {question.finding for question in self._stored if question.is_closed}
        index, due = self._scene.graph.claims.index, []
        for tree, claims in wanted:
            briefs = self._briefs(tree)
            parts = [Part(briefs, part) for part in briefs.parts(self.unread(tree, claims))]
            parts.sort(key=lambda part: -round(self._scene.weight_of([index[id_] for id_ in part.claims]), 6))
            due += [part for part in parts if part.name not in given_up]
        return due

    @property
    def papers_due(self) -> list[int]:
        done = {question.finding for question in self._stored if question.is_closed}
        due = [number for number in range(exam.PAPERS) if f"{EXAM}-{number}" not in done]
        return due if due and self._exam_trees else []

    def papers(self) -> list[Prompt]:
        return [self._paper(number) for number in self.papers_due]

    def agenda(self, wanted: Wanted) -> Agenda:
        """The exam comes before the first part."""
        parts = self.due(wanted)
        if self.score is None:
            papers = self.papers()
            return Agenda([(self.model, paper) for paper in papers], later=len(parts) if papers else 0)
        # More could not be paid for today.
        today = parts[: max(self._scene.settings.llm.max_calls_per_day, 1)]
        return Agenda([(self.model, self._prompt(part)) for part in today], later=len(parts) - len(today))

    def needed(self) -> set[str]:
        """The ids of the stored questions that still tell something about these debates."""
        present = {tree.fingerprint(id_) for tree in self._trees for id_ in tree.entries}
        spent = {id_ for id_, reading in self._readings.items() if present.isdisjoint(reading.read)}
        return {question.id for question in self._stored if question.is_closed} - spent

    def _prompt(self, part: Part) -> Prompt:
        tree = part.briefs.tree
        brief = part.briefs.of(part.claims, self._nearest(tree, part.claims))
        return _prompt(brief, "", part.name, partial(_keep_reading, brief, tree))

    @cached_property
    def _exam_trees(self) -> list[Tree]:
        """The largest debates, whichever one a person has asked to have read."""
        trees = self._trees if self._scene.focus is None else debates(self._scene)
        sizes = {tree: sum(map(exam.is_plantable, tree.entries.values())) for tree in trees}
        fit = [tree for tree, size in sizes.items() if size >= _LEAST_TO_PLANT]
        return sorted(fit, key=lambda tree: -sizes[tree])[: exam.PAPERS]

    def _paper(self, number: int) -> Prompt:
        turn, place = divmod(number, len(self._exam_trees))
        tree = self._exam_trees[place]
        parts = self._briefs(tree).parts(list(tree.entries))
        plantable = [part for part in parts if any(exam.is_plantable(tree.entries[id_]) for id_ in part)]
        fit = [part for part in plantable if len(part) > 1] or plantable
        # By the day, so that an exam that is sat again has other questions.
        Random(str(self._scene.today)).shuffle(fit)
        # No part comes twice if there are others, or its own faults would count twice against the model.
        claims = fit[turn % len(fit)]
        copy, planted = exam.plant(tree, claims, Random(f"{self._scene.today} {number}"))
        claims = [id_ for id_ in copy.by_family if id_ in claims]
        briefs, nearest = self._briefs(copy), self._nearest(copy, claims)
        while True:
            brief = briefs.of(claims, nearest)
            paper = _prompt(brief, EXAM, f"{EXAM}-{number}", partial(_keep_paper, brief, copy, planted))
            if paper.size <= self.model.max_prompt_size or len(claims) == 1:
                return paper
            # A moved claim brings its new parent into the part, which a small window may have no room for.
            untouched = [id_ for id_ in claims if id_ not in planted]
            moved = [id_ for id_ in claims if planted.get(id_) == "wrong-parent"]
            claims.remove((untouched[1:] or moved or untouched or claims)[-1])

    def _briefs(self, tree: Tree) -> Briefs:
        fixed = len(INSTRUCTION.encode()) + len(canonical(SCHEMA)) + _SPARE
        return Briefs(tree, self.model.max_prompt_size - fixed)

    def _nearest(self, tree: Tree, claims: Sequence[str]) -> dict[str, list[str]]:
        ids, texts = list(tree.entries), [entry.text for entry in tree.entries.values()]
        vectors = self._scene.signals.embedding.vectors(texts)
        matrix, nearest = np.array([vectors[text] for text in texts]), {}
        for claim in claims:
            # Rounded, since the last digits vary with the processor and must not change a brief.
            cosines = (matrix @ vectors[tree.entries[claim].text]).round(3)
            best = np.argsort(-cosines, kind="stable")[: NEAREST + 1]
            nearest[claim] = [ids[i] for i in best if ids[i] != claim][:NEAREST]
        return nearest


def debates(scene: Scene, focus: Collection[str] | None = None) -> list[Tree]:
    """Those with a claim in `focus`, or all, the heaviest first. A lone claim is not worth a call."""
    members = defaultdict(list)
    for claim, debate in enumerate(scene.debates.of.tolist()):
        members[debate].append(claim)
    ids = scene.graph.claims.ids
    groups = [claims for claims in members.values() if len(claims) > 1]
    if focus is not None:
        groups = [claims for claims in groups if any(ids[claim] in focus for claim in claims)]
    groups.sort(key=lambda claims: (-round(scene.weight_of(claims), 6), min(ids[claim] for claim in claims)))
    return [Tree.of(scene.graph, claims) for claims in groups]


def exam_result(questions: Iterable[Question], model: LanguageModel) -> exam.ExamResult:
    return exam.result(model.model, _score(_current(questions, model)))


def _current(questions: Iterable[Question], model: LanguageModel) -> list[Question]:
    """Those that were put to this model under today's instruction."""
    instruction = digest(INSTRUCTION)
    return [q for q in questions if (q.model, q.instruction_hash) == (model.model, instruction)]


def _score(questions: Iterable[Question]) -> exam.Score | None:
    """None until the exam is finished."""
    closed = [question for question in questions if question.rule == EXAM and question.is_closed]
    if len(closed) < exam.PAPERS:
        return None
    return exam.Score([exam.Paper(**question.result.data) for question in closed if question.result])


def _prompt(brief: Brief, rule: str, name: str, keep: "partial[dict[str, Any]]") -> Prompt:
    return Prompt(
        INSTRUCTION, brief.part, SCHEMA, prefix=brief.outline, rule=rule, name=name, keep=keep, room=2
    )


def _keep_reading(brief: Brief, tree: Tree, answer: Mapping[str, Any]) -> dict[str, Any]:
    return answers.check(answer, brief, tree).model_dump(mode="json", exclude_defaults=True)


def _keep_paper(
    brief: Brief, tree: Tree, planted: Mapping[str, Kind], answer: Mapping[str, Any]
) -> dict[str, Any]:
    return exam.mark(answers.check(answer, brief, tree).faults, planted, brief.claims).model_dump(mode="json")
