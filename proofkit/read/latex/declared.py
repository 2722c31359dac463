"""Makes the outline of a declared proof, which is then judged as a script's is."""

from __future__ import annotations

import ast
from collections import ChainMap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import product
from typing import Any

from flint import fmpq

from ...errors import InputError, Rejected, SizeMismatch
from ...kernel.theorem import admissible, decided
from ...kernel.witness import status
from ...notation.printer import show
from ...notation.spelling import pretty_name
from ...terms.build.arrays import Array
from ...terms.build.chance import OUTCOME, almost_surely
from ...terms.build.sorts import formula, named
from ...terms.build.variables import implied_by_sorts, value_of
from ...terms.reader import Reader
from ...terms.spelling import syntax
from ...terms.term import TRUE, Term, conjunction, substitute, subterms, variables
from ...terms.text import declare
from .. import outline as outlines
from ..outline import Block, Chain, Claim, Heading, Induction, Item, Outline, Unreadable, Use, stated
from .document import Document, Passage
from .planning.planner import Plans
from .planning.plans import Calculation, Inductive, Nested, Omitted, Plan, Step, Using, flattened
from .planning.statements import Definition
from .tokens import Place

MAX_TRIED = 4  # variables in the range of an index, for which it is seen not to be empty


@lru_cache(maxsize=8)
def _library(document: Document) -> tuple[Plans, dict[Plan, Outline]]:
    return Plans(document), {}


def outline(document: Document, passage: Passage) -> Outline:
    """The same object each time, also where another proof uses it."""
    plans, made = _library(document)
    return _outline(plans.of(passage), made)


def _outline(plan: Plan, made: dict[Plan, Outline]) -> Outline:
    if plan not in made:
        made[plan] = _Outliner(plan, made).outline()
    return made[plan]


def _may_hold(guard: Term) -> bool:
    """False only for a condition on a few whole numbers that fails at all the likely values."""
    free = variables(guard)
    if len(free) > MAX_TRIED or not all(v.data.integer and not v.data.shape for v in free):
        return True
    numerals = {int(t.data.p) + n for t in subterms(guard) if t.op == "num" and t.data.q == 1 for n in (0, 1)}
    values = [fmpq(n) for n in dict.fromkeys([1, 2, 0, 5, 12, -1, *numerals, *(-n for n in numerals)])]
    points = (dict(zip(free, point, strict=True)) for point in product(values, repeat=len(free)))
    return any(status([guard], TRUE, point) == "holds" for point in points)


class _UnreadableUse(Exception):
    pass


class _Outliner(Reader):
    def __init__(self, plan: Plan, made: dict[Plan, Outline]) -> None:
        super().__init__("", {})
        self.plan, self.made, self.place = plan, made, plan.place
        heading = Heading(plan.name, plan.label, plan.place.file, plan.place.line, " ".join(plan.notes))
        self.result = Outline(heading)
        self.symbols: dict[str, Term] = {}
        self.calculated: dict[int, Chain] = {}

    def outline(self) -> Outline:
        plan, result = self.plan, self.result
        if plan.fault:
            result.error = InputError(plan.fault.message, *plan.fault.place[:2])
            return result
        try:
            self.symbols = declare(plan.sorts)
            self.names.update({name: value_of(v) for name, v in self.symbols.items()} | plan.definitions)
            hypotheses = [*map(self.statement, (*plan.hypotheses, *plan.means))]
            result.items = self.steps(plan.steps)
        except InputError as error:
            error = error.worded(show) if isinstance(error, SizeMismatch) else error
            result.error = InputError(error.message, *self.place[:2])
            return result
        except _UnreadableUse as error:
            result.unreadable_use = str(error)
            return result
        result.conclusion = [
            self.calculated[id(step)] for step in plan.conclusion if id(step) in self.calculated
        ]
        if plan.is_cited_in_part or not plan.conclusion:
            result.conclusion = [*stated(result.items)]
        result.variables = tuple(v for v in variables(*hypotheses, *result.formulas) if not v.data.serial)
        implied = implied_by_sorts(result.variables)
        result.hypotheses, result.implicit = [*dict.fromkeys([*implied, *hypotheses])], len(implied)
        return result

    # Formulas

    @contextmanager
    def parsed(self, text: str) -> Iterator[ast.expr]:
        outer = self.source
        tree, self.source = syntax(text)
        try:
            yield tree
        finally:
            self.source = outer

    def value(self, text: str) -> Any:
        with self.parsed(text) as tree:
            return self.read(tree)

    def statement(self, text: str) -> Term:
        return almost_surely(formula(self.value(text)))

    def read_name(self, tree: ast.Name) -> Any:
        found = super().read_name(tree)
        return self.defined(found, []) if isinstance(found, Definition) and not found.parameters else found

    def call(self, callee: Any, tree: ast.Call) -> Any:
        if isinstance(callee, Definition):
            return self.defined(callee, self.read_all(tree.args))
        return super().call(callee, tree)

    def defined(self, definition: Definition, args: list[Any]) -> Any:
        outer, depth = self.names, self.depth
        self.names, self.depth = (
            ChainMap(dict(zip(definition.parameters, args, strict=True)), outer.maps[-1]),
            0,
        )
        try:
            return named(
                pretty_name(definition.name), self.value(definition.body.text), args, definition.name
            )
        finally:
            self.names, self.depth = outer, depth

    # Steps

    def claim(self, statement: Term, place: Place, **details: Any) -> Claim:
        return Claim(outlines.Place(place.file, place.line), statement, **details)

    def steps(self, steps: Sequence[Step]) -> list[Item]:
        items: list[Item] = []
        for step in steps:
            if isinstance(step, Calculation):
                items += self.calculation(step)
                continue
            self.place = step.place
            match step:
                case Omitted():
                    items.append(Unreadable(outlines.Place(*step.place[:2]), step.source, step.reason))
                case Nested():
                    items.append(self.block(step))
                case Inductive():
                    items.append(self.induction(step))
                case Using():
                    items.append(self.use(step))
        return items

    def calculation(self, step: Calculation) -> Iterator[Item]:
        links: list[tuple[Place, Term]] = []
        for place, text in step.links:
            try:
                links.append((place, self.statement(text)))
            except InputError as error:
                yield from [self.chain(links)] if links else ()
                links, reason = [], error.worded(show) if isinstance(error, SizeMismatch) else error
                yield Unreadable(outlines.Place(*place[:2]), text, reason.message)
        if links:
            self.calculated[id(step)] = self.chain(links)
            yield self.calculated[id(step)]

    def chain(self, links: Sequence[tuple[Place, Term]]) -> Chain:
        found = Chain.of([self.claim(link, place) for place, link in links])
        self.result.formulas += found.formulas
        return found

    def block(self, step: Nested) -> Block:
        name, over, test = step.loop
        with self.scope():
            index, guard = self.arbitrary(ast.Name(name), self.value(over)) if name else (None, TRUE)
            guard = conjunction([guard, formula(self.value(test)) if test else TRUE])
            if OUTCOME in guard.free:
                raise InputError("a case, or an assumption that follows a step, cannot be random")
            if index is not None and not _may_hold(guard):
                raise InputError(f"no value of `{name}` meets {show(guard)}, so nothing would be checked")
            self.result.formulas.append(guard)
            text = f"the condition {show(guard)} is defined"
            has_value = self.claim(decided(guard), step.place, text=text, routine=True)
            is_interval = index is not None and not index.data.integer
            is_claimed = is_interval and not any(isinstance(inner, Using) for inner in flattened(step.steps))
            items = self.steps(step.steps)
            return Block(index, guard, has_value, items, is_hypothesis=step.is_hypothesis or is_claimed)

    def induction(self, step: Inductive) -> Induction:
        found = Induction.of(self.claim(formula(self.value(f"all({step.claim})")), step.place))
        self.result.formulas.append(found.claim)
        return found

    def use(self, step: Using) -> Use:
        used = _outline(step.plan, self.made)
        self.result.uses.append(used)
        if not used.is_read:
            raise _UnreadableUse(used.lemma.label)
        own = {variable.data.name: variable for variable in used.variables}
        given = {own[name]: self.value(text) for name, text in step.values.items() if name in own}
        values = {old: new.as_term() if isinstance(new, Array) else new for old, new in given.items()}
        try:
            fitting = admissible(used.statement, values)
        except Rejected as error:
            raise InputError(str(error)) from None
        self.result.formulas += [v for v in used.variables if v not in values]
        conditions = [*fitting, *(substitute(hypothesis, values) for hypothesis in used.hypotheses)]
        texts = {h: f"hypothesis of {used.lemma.label}: {show(h)}" for h in conditions}
        claims = (self.claim(h, step.place, text=text, minor=True, routine=True) for h, text in texts.items())
        return Use(outlines.Place(*step.place[:2]), used, values, tuple(claims))
