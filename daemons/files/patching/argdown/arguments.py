"""Edits how statements bear on each other: relations, linked premises and premise-conclusion structures."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain

from daemons.files.formats.argdown.escaping import escaped, spelt
from daemons.files.formats.argdown.structures import LEADS, MARK
from daemons.files.formats.argdown.syntax import SIGNS, Element, Relation, Structure
from daemons.files.patching.argdown.edit import Edit
from daemons.files.patching.editor import CannotHold
from daemons.files.patching.steps import parts_of
from daemons.model.fragment import Edge, Ref
from daemons.model.vocabulary import CLAIM

_USES = re.compile(r"""\b(?:uses|from)["']? *: *[\["']([0-9(), ]+)""")
_ONLY_STATEMENTS = "an inference joins only statements, and one of these is an <argument>"


class ArgumentEdit(Edit):
    def _change(self) -> None:
        match self._subject:
            case Edge() as contradiction if contradiction in self._wanted.edges:
                self._contradict(contradiction.start, contradiction.end)
            case Edge() as contradiction:
                self._unrelate(self._relations(contradiction))
            case Ref() as argument if argument.label != CLAIM:
                self._reshape(argument)
            case Ref() as claim if claim in self._wanted.nodes:
                self._add_paragraph(claim)

    def _add_paragraph(self, claim: Ref) -> None:
        statement = self._statement(claim)
        if self._gently and (before := self._before(claim)):
            end = self.page.paragraph_end(self.page.item(self._members(before[-1])[0]).start)
            self._put(end, end, f"\n\n{statement}")
        else:
            self._append(statement)

    def _contradict(self, claim: Ref, other: Ref) -> None:
        if self._members(claim)[0].is_argument:
            claim, other = other, claim
        self._hang(SIGNS["CONTRADICTS"], self._statement(claim), other)

    def _reshape(self, argument: Ref) -> None:
        (were, old), (premises, aim) = parts_of(argument, self._said), parts_of(argument, self._wanted)
        if were != premises:
            premises.sort(key=lambda claim: self._order.index(claim) if claim in self._order else -1)
        structure = self._structure(argument) if old else None
        if old and aim and structure and aim.type == old.type:
            which = self.page.outline.structures.index(structure)
            lines = [step.inference and step.inference.line for step in structure.steps]
            conclusion = lines.index(self._line(argument))
            if aim == old or (conclusion == len(lines) - 1 and not self._linking):
                self._restructure(which, conclusion, were, premises)
                if aim != old:
                    self._reconclude(which, old.end, aim.end)
                return
        stays_a_line = were == premises and not structure and not self._linking
        if old and aim and stays_a_line and self._redirect(old, aim):
            return
        if structure:
            self._dissolve(structure, self._line(argument))
        elif old and self._is_linked(argument):
            self._relink(argument, were, old)
            return
        elif old:
            self._unrelate(self._relations(argument))
        if not aim:
            return
        if self._linking or (len(premises) > 1 and aim.type != "SUPPORTS"):
            self._add_linked(argument)
        elif len(premises) > 1:
            self._infer(argument, premises, aim.end)
        else:
            self._aim(self._statement(premises[0]), aim, self._before(premises[0]))

    def _is_linked(self, argument: Ref) -> bool:
        """If so, its title can from now on be looked up as a claim's is."""
        title = Ref(CLAIM, self._derived[argument].id)
        elements = (element for element in self.page.outline.elements if self.page.ref(element) == title)
        if not any(MARK.items() <= element.data.items() for element in elements):
            return False
        self._derived[argument] = title
        return True

    def _add_linked(self, argument: Ref) -> None:
        premises, aim = parts_of(argument, self._wanted)
        assert aim
        about = aim.end if aim.end.label == CLAIM else parts_of(aim.end, self._wanted)[0][0]
        title = self._title(f"{LEADS[aim.type]} {self._wanted.nodes[about]['text']}")
        scheme = {key: value for key, value in self._wanted.nodes[argument].items() if key == "scheme"}
        self._aim(f"<{title}> {spelt(MARK | scheme)}", aim)
        element = next(element for element in self.page.outline.elements if element.title == title)
        self._derived[argument] = self.page.ref(element)
        for premise in premises:
            self._hang("+", self._statement(premise), argument)

    def _relink(self, argument: Ref, were: list[Ref], old: Edge) -> None:
        premises, aim = parts_of(argument, self._wanted)
        if aim != old:
            raise CannotHold("its argument with linked premises would have to be written anew")
        leaving = [
            self._relations(Edge("PREMISE_OF", claim, argument)) for claim in were if claim not in premises
        ]
        self._unrelate(sorted(chain(*leaving), key=lambda relation: -relation.line))
        for claim in premises:
            if claim not in were:
                self._hang("+", self._statement(claim), argument)

    def _redirect(self, old: Edge, aim: Edge) -> bool:
        """Changes the sign of its line, or moves that with all under it. False if there is no such line."""
        relations = self._relations(old)
        if aim.end == old.end:
            for relation in relations:
                start, end = self.page.item(self._child(relation)).marker
                self._put(start, end, self.page.text[start:end].replace(SIGNS[old.type], SIGNS[aim.type]))
            return True
        if not self._gently or len(relations) != 1:
            return False
        child = self._child(relations[0])
        if child is not relations[0].source:
            # It is stated under its premise, as in `+> [Target]`.
            if aim.end.label != CLAIM or child.text or child.data or self.page.children(child):
                return False
            turn, name = self.page.outline.elements.index(child), self._statement(aim.end)
            item = self.page.item(self.page.outline.elements[turn])
            self._put(item.marker[0], item.end, f"{SIGNS[aim.type]}> {name}")
            return True
        parent = self._parent(aim)
        return bool(parent and self._rehang(child, SIGNS[aim.type], self._members(parent)[0]))

    def _reconclude(self, which: int, old: Ref, new: Ref) -> None:
        """Gives a structure another last conclusion."""
        statement, former = self._statement(new), self._statement(old)
        if statement.startswith("<"):
            raise CannotHold(_ONLY_STATEMENTS)
        structure = self.page.outline.structures[which]
        conclusion, owner = structure.steps[-1].statement, structure.argument
        span = self.page.item(conclusion).content, self.page.tree_end(conclusion)
        self._put(*span, statement + self._paragraph(conclusion))
        if owner:
            self._hand_over(owner.name, old, former, new)

    def _hand_over(self, title: str, old: Ref, former: str, new: Ref) -> None:
        """A relation that leaves an argument leaves its conclusion, so it must now name the old one."""
        while relation := next(self._leaving(title, new), None):
            target, child = relation.target, self._child(relation)
            if isinstance(target, Element) and self.page.ref(target) == self._derived[old]:
                self._detach(child)
            elif isinstance(target, Element) and child is target:
                sign = self.page.text[slice(*self.page.item(child).marker)]
                if not self._rehang(child, sign, self._members(old)[0]):
                    return
            else:
                item, turn = self.page.item(child), self.page.outline.elements.index(child)
                self._put(item.start, item.start, f"{self.page.text[item.start : item.content]}{former}\n")
                self._detach(self.page.outline.elements[turn + 1])

    def _leaving(self, title: str, conclusion: Ref) -> Iterator[Relation]:
        for relation in self.page.outline.relations:
            aim = self.page.ref(relation.target) if isinstance(relation.target, Element) else None
            is_own = relation.type == "SUPPORTS" and aim == self._derived[conclusion]
            if relation.source.name == title and not is_own:
                yield relation

    def _parent(self, aim: Edge) -> Ref | None:
        """The item under which a relation says this. None for the undercut of a structure's inference."""
        if aim.end.label == CLAIM or self._is_linked(aim.end):
            return aim.end
        # Argdown aims an undercut at the objection, and so at all that leaves it.
        return None if self._structure(aim.end) else parts_of(aim.end, self._wanted)[0][0]

    def _aim(self, statement: str, aim: Edge, after: Sequence[Ref] = ()) -> None:
        if parent := self._parent(aim):
            self._hang(SIGNS[aim.type], statement, parent, after)
            return
        # Under the inference's line, which serves whether or not it is the last or has a title above it.
        page, line = self.page, self._line(aim.end)
        steps = (step for structure in page.outline.structures for step in structure.steps)
        step = next(step for step in steps if step.inference and step.inference.line == line)
        under = (element for element in page.outline.elements if line < element.line < step.statement.line)
        first = min(under, key=lambda found: found.line, default=None)
        indent = page.indent(first) if first else page.indent(step.statement) + "  "
        self._put(at := page.line_start(step.statement.line), at, f"{indent}_ {statement}\n")

    def _infer(self, argument: Ref, premises: list[Ref], conclusion: Ref) -> None:
        lines = [f"({n}) {self._statement(claim)}" for n, claim in enumerate([*premises, conclusion], 1)]
        if any(re.match(r"\(\d+\) <", line) for line in lines):
            raise CannotHold(_ONLY_STATEMENTS)
        scheme = self._wanted.nodes[argument].get("scheme")
        lines.insert(-1, f"-- {escaped(scheme)} --" if scheme else "----")
        # Untitled, it would be taken to reconstruct whichever argument stands above it.
        title = self._title(f"For {self._wanted.nodes[conclusion]['text']}")
        self._append(f"<{title}>\n\n" + "\n".join(lines))

    def _structure(self, argument: Ref) -> Structure | None:
        line = self._line(argument)
        for structure in self.page.outline.structures:
            if any(step.inference and step.inference.line == line for step in structure.steps):
                return structure
        return None

    def _dissolve(self, structure: Structure, line: int) -> None:
        """Takes an inference out. Its statements stay, as paragraphs of their own."""
        page, steps = self.page, structure.steps
        which = page.outline.structures.index(structure)
        first, *later = (at for at, step in enumerate(steps) if step.inference)
        inference, owner = steps[first].inference, structure.argument
        if not inference or inference.line != line or (owner and owner.text and not later):
            raise CannotHold("the argument above its premise-conclusion structure rests on this inference")
        loose = [step.statement for step in steps[: first if later else None]]
        blocks = "".join(map(self._paragraph, loose))
        start, end = page.item(loose[0]).start, page.paragraph_end(page.item(loose[0]).start)
        if later:
            self._put(start, end, page.text[page.item(steps[first].statement).start : end] + blocks)
            for _ in loose:
                self._recount_uses(which, 1, None)
            self._renumber(which)
        else:
            self._put(page.item(owner).start if owner else start, end, blocks.lstrip("\n"))

    def _restructure(self, which: int, conclusion: int, were: list[Ref], premises: list[Ref]) -> None:
        """Gives other premises to the inference above the statement at index `conclusion`."""
        for claim in [premise for premise in premises if premise not in were]:
            statement = self._statement(claim)
            step = self.page.outline.structures[which].steps[conclusion]
            assert step.inference
            if statement.startswith("<"):
                raise CannotHold(_ONLY_STATEMENTS)
            at = self.page.line_start(step.inference.line)
            self._put(at, at, f"{self.page.indent(step.statement)}({step.number}) {statement}\n")
            conclusion += 1
            self._recount_uses(which, conclusion, conclusion)
        for claim in [premise for premise in were if premise not in premises]:
            steps = self.page.outline.structures[which].steps
            refs = [self.page.ref(step.statement) for step in steps]
            if self._derived[claim] in refs:
                at = refs.index(self._derived[claim])
                if steps[at].inference:
                    raise CannotHold("it is also a conclusion in a premise-conclusion structure")
                self._detach(steps[at].statement)
                self._recount_uses(which, at + 1, None)
        if were != premises:
            self._renumber(which)

    def _recount_uses(self, which: int, number: int, user: int | None) -> None:
        """The statement with this number has gone, or has come for the inference at index `user`."""
        for at, step in reversed(list(enumerate(self.page.outline.structures[which].steps))):
            if not step.inference:
                continue
            span = self.page.line_start(step.inference.line), self.page.line_start(step.statement.line)
            if found := _USES.search(self.page.text, *span):
                used = [int(digits) for digits in re.findall("[0-9]+", found[1])]
                if user is None:
                    used = [old - (old > number) for old in used if old != number]
                else:
                    used = [old + (old >= number) for old in used] + [number] * (at == user)
                self._put(*found.span(1), (", " if ", " in found[1] else ",").join(map(str, used)))

    def _renumber(self, which: int) -> None:
        for number in range(len(self.page.outline.structures[which].steps), 0, -1):
            step = self.page.outline.structures[which].steps[number - 1]
            if step.number != str(number):
                self._put(*self.page.item(step.statement).marker, f"({number})")
