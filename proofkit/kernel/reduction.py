"""Smaller problems that imply a given one, for a link that is only claimed wherever it is defined.

Each rule rests on one property of the kinds that it enters: a term that has a value keeps it when a part
gets a value at more points.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from ..terms.kinds import KINDS
from ..terms.kinds.functions import FUNCTIONS
from ..terms.kinds.row import NUMBER
from ..terms.signatures import Signature, is_random, shape_in, sizes_of, sort
from ..terms.space import OUTCOME, SPACE, almost
from ..terms.term import (
    BINDERS,
    ONE,
    RANGED,
    RELATIONS,
    TRUE,
    ZERO,
    Term,
    along_axes,
    applied,
    axes,
    bare,
    between,
    conjuncts,
    entry,
    fresh,
    in_range,
    make,
    new_indices,
    node,
    substitute,
    subterms,
    var,
    variables,
)
from .definedness import defined
from .normal import canonical
from .theorem import decided

_ARITHMETIC = frozenset({"add", "sub", "mul", "neg", "div", "inv", "abs", "max", "min", *FUNCTIONS})
_LINEAR = frozenset({"sum", "integral", "series"})
_TOTALS = _LINEAR | {"prod", "maximum", "minimum", "expect", "limit"}
_OF_MATRICES = frozenset({"det", "inverse", "opnorm", "lambda_max"})
_ENTERED = _ARITHMETIC | _TOTALS | RELATIONS | {"all", "and", "implies", "given", "ite", "apply", "array"}
_SIMPLE = frozenset({"var", "num", "pi", "read", "shown", "true", "or", "not", "space"})


class Problem(NamedTuple):
    """That the claim holds wherever it is defined and the facts hold."""

    facts: Mapping[Term, frozenset[Term]]  # each with those of the first problem that it rests on
    claim: Term
    used: frozenset[Term] = frozenset()  # those that were put into the claim

    @property
    def taken(self) -> frozenset[Term]:
        return frozenset(part for part in subterms(self.claim, *self.facts) if part.op == "var").union(
            variables(self.claim, *self.facts)
        )

    def changed(self, change: Callable[[Term], Term]) -> Problem:
        return Problem({change(fact): on for fact, on in self.facts.items()}, change(self.claim), self.used)


def _rebuilt(term: Term, visit: Callable[[Term], Term]) -> Term:
    if term.op == "shown":
        return term if (inner := visit(term.args[0])) is term.args[0] else inner
    return make(term.op, tuple(map(visit, term.args)), term.data) if term.args else term


def _surely(formula: Term) -> Term | None:
    """The `almost` by which it says that something holds almost surely."""
    formula = bare(formula)
    test = bare(formula.args[0]) if formula.op == "eq" and formula.args[1] is ONE else formula
    return test if test is not formula and test.op == "almost" and test.args[1] is SPACE else None


def at_one_outcome(problem: Problem) -> Problem:
    """What follows at each outcome holds almost surely. There a random variable is a plain one."""
    outcome = fresh(OUTCOME, taken := problem.taken)
    bound = {part.args[0] for part in subterms(problem.claim, *problem.facts) if part.op in BINDERS}

    def opened(formula: Term) -> Term:
        if (found := _surely(formula)) is not None:
            return substitute(found.args[2], {found.args[0]: outcome})
        inner = bare(formula)  # countably many null sets make one
        if inner.op in ("all", "implies") and (last := opened(inner.args[-1])) is not inner.args[-1]:
            return node(inner.op, *inner.args[:-1], last)
        return formula

    @cache
    def plain(term: Term) -> Term:
        if outcome not in term.free:
            return term
        if term.op == "apply" and is_random(head := term.args[0]) and head not in bound:
            signature = Signature.of(head)
            count, result = len(signature.parameters), signature.result
            if term.args[count] is outcome and result.op in ("reals", "integers"):
                name = f"{head.data.name}@{head.digest.hex()}"
                like = var(name, result.op == "integers", shape_in(result))
                like = Signature(signature.parameters[:-1], result).variable(name) if count > 1 else like
                rest = tuple(map(plain, (*term.args[1:count], *term.args[count + 1 :])))
                if like not in taken:
                    return applied(like, rest) if count > 1 else entry(like, rest)
        return _rebuilt(term, plain)

    if opened(problem.claim) is problem.claim:
        return problem
    return problem.changed(lambda formula: plain(opened(formula)))


def _definition(fact: Term) -> tuple[Term, Term] | None:
    """The real variable or array that stands alone on one side, and the value of the other side."""
    indices, sizes, fact = list[Term](), list[Term](), bare(fact)
    while fact.op == "all" and fact.args[1] is ZERO and fact.args[3] is TRUE:
        indices.append(fact.args[0])
        sizes.append(fact.args[2])
        fact = bare(fact.args[4])
    for named, value in (fact.args, fact.args[::-1]) if fact.op == "eq" else ():
        named = _value(named)
        name, *place = named.args if named.op == "read" else (named,)
        is_whole = place == indices and len({*indices}) == len(indices) and name.op == "var"
        if is_whole and list(name.data.shape) == sizes and not name.data.integer and name not in value.free:
            return name, along_axes("array", indices, sizes, value)
    return None


def unfolded(problem: Problem) -> Problem:
    """With the value in place of each variable that a fact defines and the claim mentions."""
    for fact, grounds in problem.facts.items():
        if (found := _definition(fact)) is not None and found[0] in problem.claim.free:
            name, values = found[0], dict([found])
            facts = {
                substitute(other, values): on | grounds if name in other.free else on
                for other, on in problem.facts.items()
                if other is not fact
            }
            return unfolded(Problem(facts, substitute(problem.claim, values), problem.used | grounds))
    return problem


def _value(term: Term) -> Term:
    while term.op in ("shown", "given"):
        term = term.args[term.op == "given"]
    return term


def _equal(first: Term, second: Term, taken: frozenset[Term]) -> Term | None:
    if first.type == second.type == NUMBER:
        return node("eq", first, second)
    if first.op == second.op == "array" and (shape := axes(first)) == axes(second):
        indices = new_indices(len(shape), first, second, *taken)
        return along_axes("all", indices, shape, node("eq", entry(first, indices), entry(second, indices)))
    return None


def _operands(term: Term, joining: tuple[str, str], is_plus: bool = True) -> Iterator[tuple[Term, bool]]:
    """Its terms or its factors, and for each whether it is added or multiplied."""
    if (inner := _value(term)).op in joining:
        for position, part in enumerate(inner.args):
            yield from _operands(part, joining, is_plus != (position > 0 and inner.op == joining[1]))
    else:
        yield term, is_plus


def _cancelled(
    first: Term, second: Term, joining: tuple[str, str], unit: Term
) -> list[tuple[Term, Term]] | None:
    # To cancel the unit would turn 1 = 1/x into itself.
    left, right = (
        Counter(pair for pair in _operands(side, joining) if _value(pair[0]) is not unit)
        for side in (first, second)
    )

    def joined(operands: Counter[tuple[Term, bool]]) -> Term:
        whole = unit
        for part, is_plus in operands.elements():
            whole = part if whole is unit and is_plus else node(joining[not is_plus], whole, part)
        return whole

    return [(joined(left - right), joined(right - left))] if left & right else None


def _inside(term: Term, total: Term, point: Term) -> Term | None:
    """The f for which the term is that total of f(point). Factors move in, and so do like totals."""
    term = _value(term)
    if term.op == total.op and term.args[0].data[1:3] == point.data[1:3]:
        *mine, body = (substitute(part, {term.args[0]: point}) for part in term.args[1:])
        return body if mine == _range(total, point) else None
    is_mean = total.op == "expect" and total.args[1] is SPACE
    if not (is_mean or total.op in _LINEAR) or term.op not in ("add", "sub", "neg", "mul", "div"):
        return None
    parts = [_inside(part, total, point) for part in term.args]
    if term.op in ("mul", "div"):  # just one operand is opened, and never a divisor
        opened = 1 if term.op == "mul" and parts[0] is None else 0
        if parts[opened] is None:
            return None
        parts[1 - opened] = term.args[1 - opened]
    elif is_mean and parts != [None] * len(parts):  # a constant is its own mean
        parts = [whole if part is None else part for part, whole in zip(parts, term.args, strict=True)]
    found = [part for part in parts if part is not None]
    return node(term.op, *found) if len(found) == len(parts) else None


def _range(total: Term, point: Term) -> list[Term]:
    return [substitute(part, {total.args[0]: point}) for part in total.args[1:-1]]


def by_parts(problem: Problem) -> Iterator[list[Problem]]:
    """Ways to get an equation from equations between its parts. Under a binder, at every point in range."""
    claim, taken = bare(problem.claim), problem.taken
    if claim.op != "eq":
        return
    first, second = map(_value, claim.args)
    known = [part for part in where_defined(claim) if part.op in RELATIONS]

    def problems(claims: list[Term | None], *ranges: Term) -> Iterator[list[Problem]]:
        facts = {**problem.facts, **dict.fromkeys((*known, *ranges), frozenset[Term]())}
        if None not in claims:  # never no problem at all, which would forget the facts that were used
            yield [Problem(facts, part, problem.used) for part in claims or [TRUE] if part is not None]

    ways = [_cancelled(first, second, ("add", "sub"), ZERO), _cancelled(first, second, ("mul", "div"), ONE)]
    if first.op in _ARITHMETIC | _OF_MATRICES | {"apply"} and first.op == second.op:
        ways.append(
            [*zip(first.args, second.args, strict=True)] if len(first.args) == len(second.args) else None
        )
    for pairs in ways:
        if pairs is not None:
            yield from problems([_equal(bare(a), bare(b), taken) for a, b in pairs if a is not b])
    total = next((part for part in subterms(first) if part.op in _TOTALS), None)
    if total is None or not total.free <= first.free:
        return
    point = fresh(total.args[0], taken)
    left, right = (_inside(side, total, point) for side in (first, second))
    if left is not None and right is not None:
        equation, limits = node("eq", left, right), _range(total, point)
        if total.op in RANGED:
            yield from problems([equation], *in_range(point, *limits[:2]).args, *conjuncts(limits[2]))
        elif total.op == "integral":
            yield from problems([equation], *conjuncts(between(point, *limits)))
        else:
            yield from problems([almost(equation, point) if limits == [SPACE] else equation])


def where_defined(claim: Term) -> tuple[Term, ...]:
    """That both sides have a value: in every entry, and at every outcome. No array is empty.

    For other binders than these, `defined` asks for more than a value needs, and so cannot be granted.
    """
    if not all(map(_is_plainly_defined, subterms(claim))):
        return (decided(claim),)
    sizes = {size for variable in variables(claim) for size in sizes_of(variable)}

    def hoisted(condition: Term) -> Iterator[Term]:
        for part in conjuncts(condition):
            yield part
            if part.op == "all" and part.args[1:4:2] == (ZERO, TRUE) and _is_size(part.args[2], sizes):
                yield from (inner for inner in hoisted(part.args[4]) if part.args[0] not in inner.free)

    return tuple(dict.fromkeys(hoisted(defined(claim))))


def _is_plainly_defined(term: Term) -> bool:
    if term.op == "expect":
        return term.args[1].op in ("space", "conditional")
    if term.op in BINDERS:
        return term.op in _LINEAR or term.op in ("prod", "maximum", "minimum", "all", "array", "almost")
    return term.op in _ENTERED | _OF_MATRICES | _SIMPLE


def _is_size(count: Term, sizes: set[Term]) -> bool:
    return count.data > 0 if count.op == "num" else count.op == "var" and count in sizes


class Shape(NamedTuple):
    """A term as a function of the indices of its sequences, and of the variables that are bound around it."""

    key: Term  # its value, with a placeholder for each argument
    arguments: tuple[Term, ...]


def _shape(term: Term, around: frozenset[Term]) -> Shape | None:
    arguments: dict[Term, Term] = {}

    def placeholder(argument: Term, is_whole: bool) -> Term:
        return arguments.setdefault(argument, var("?argument", is_whole, serial=len(arguments) + 1))

    def is_index(part: Term, inner: frozenset[Term]) -> bool:
        kinds = ((p.op, p.data) for p in subterms(part))
        return part.free.isdisjoint(inner) and all(
            op in ("add", "sub") or (op == "num" and data.q == 1) or (op == "var" and data.integer)
            for op, data in kinds
        )

    @cache
    def visit(part: Term, inner: frozenset[Term]) -> Term:
        if part in around and part not in inner:
            return placeholder(part, part.data.integer)
        if part.op == "shown":
            return visit(part.args[0], inner)
        inside = inner | {part.args[0]} if part.op in BINDERS else inner
        count = len(Signature.of(part.args[0]).parameters) if part.op == "apply" else 0
        args = (
            placeholder(arg, True)
            if 0 < n <= count and is_index(arg, inner)
            else visit(arg, inside if part.op not in BINDERS or n in (0, *KINDS[part.op].binds) else inner)
            for n, arg in enumerate(part.args)
        )
        return make(part.op, tuple(args), part.data) if part.args else part

    if any(v.data.shape for v in term.free & around):
        return None
    pattern = visit(term, frozenset())
    return Shape(canonical(pattern), tuple(arguments)) if pattern.free.isdisjoint(around) else None


def hidden(problem: Problem, is_hidden: Callable[[Term], bool]) -> Problem:
    """With an unknown function in place of each sum, norm or the like for whose key `is_hidden` holds."""
    names: dict[tuple[Term, tuple[bool, ...]], Term] = {}
    taken = {variable.data.name for variable in problem.taken}

    @cache
    def visit(term: Term, around: frozenset[Term]) -> Term:
        is_heavy = term.op in _TOTALS | _OF_MATRICES or (term.op == "apply" and term.height > 0)
        if is_heavy and term.type == NUMBER and (shape := _shape(term, around)) and is_hidden(shape.key):
            wholes = tuple(a.op != "var" or a.data.integer for a in shape.arguments)
            name = f"hidden{len(names)}"
            if name not in taken:
                like = (
                    Signature(tuple(map(sort, wholes)), sort(False)).variable(name) if wholes else var(name)
                )
                function = names.setdefault((shape.key, wholes), like)
                return node("apply", function, *shape.arguments) if wholes else function
        if term.op == "expect" or (term.op != "shown" and term.op not in _ENTERED):
            return term
        inner = around | {term.args[0]} if term.op in BINDERS else around
        return _rebuilt(term, lambda part: visit(part, inner))

    return problem.changed(lambda formula: visit(formula, frozenset()))
