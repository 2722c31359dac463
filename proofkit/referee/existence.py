"""Whether a link has a value anywhere. Floats cannot tell if a series converges, or a divisor is 0.

Every claim holds wherever it is defined if that is nowhere, and many do if it is only where a sum is empty.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import islice

from flint import fmpq

from ..kernel.definedness import defined
from ..kernel.reduction import where_defined
from ..kernel.theorem import decided
from ..terms.kinds import KINDS
from ..terms.kinds.row import NUMBER
from ..terms.term import (
    AVERAGES,
    BINDERS,
    FALSE,
    ONE,
    TRUE,
    ZERO,
    Term,
    make,
    node,
    num,
    substitute,
    subterms,
)
from .fitting import Fit
from .proving import Prover
from .world import NoValue, Unknown, World

WORLDS, WORK, DENOMINATORS = 4, 1500, (12, 100, 10_000)
_INFINITE = frozenset(op for op, kind in KINDS.items() if kind.exists).difference(AVERAGES)


def has_instance(claim: Term, facts: Sequence[Term], worlds: Fit, prover: Prover) -> bool:
    """What is explicit is proved to exist at a point. The rest must not be seen to conflict."""
    formulas = (claim, *facts)
    if not all(_may_have_terms(part, worlds) for part in subterms(*formulas) if part.op in ("sum", "prod")):
        return False
    numbers = frozenset(v for formula in formulas for v in formula.free if not v.data.shape)
    parts = {part: None for formula in formulas for part in _infinite_parts(formula, numbers)}
    explicit = [part for part in parts if _is_explicit(part, numbers)]

    def exist_in(world: World) -> bool:
        point = _Point(world)
        try:
            values = [_pinned(part, numbers, point.value) for part in explicit]
        except (NoValue, Unknown):
            return False
        return all(prover.hypotheses([], decided(node("eq", v, ZERO)), WORK) is not None for v in values)

    tries = WORLDS if any(part.free for part in explicit) else 1
    if explicit and not any(map(exist_in, islice(worlds, tries))):
        return False
    may_conflict = worlds.is_near_pole or any(part.op == "inf" for part in subterms(*formulas))
    if len(explicit) == len(parts) and not may_conflict:
        return True
    return prover.hypotheses([*facts, *where_defined(claim)], FALSE, WORK) is None


def _may_have_terms(fold: Term, worlds: Fit) -> bool:
    """The sum of 1/(i - 3) from 3 to n has a value only where it is empty."""
    _, low, high, _, body = fold.args
    if not (low.free or high.free) or defined(body) is TRUE or any(fold in w.filled for w in worlds):
        return True
    return Fit([node("lt", low, high)], (), node("eq", fold, ZERO)).is_met


def _infinite_parts(term: Term, numbers: frozenset[Term]) -> Iterator[Term]:
    """The largest that are explicit, and the totals that are not."""
    if _is_finite(term):
        return
    is_explicit = _is_explicit(term, numbers)
    if is_explicit or term.op in _INFINITE:
        yield term
    for part in () if is_explicit else term.args[:1] if term.op == "shown" else term.args:
        yield from _infinite_parts(part, numbers)


def _is_finite(term: Term) -> bool:
    return not any(part.op in _INFINITE for part in subterms(term))


def _is_explicit(term: Term, numbers: frozenset[Term]) -> bool:
    """Whether values for the numbers close it. In a total, or a choice of totals, constants count as such."""
    if term.type != NUMBER or term.free <= numbers:
        return term.type == NUMBER
    # That a supremum over arrays exists is seldom proved.
    return term.op in _INFINITE - {"sup"} | {"ite"} and not _pinned(term, numbers, lambda _: ONE).free


def _pinned(part: Term, numbers: frozenset[Term], value: Callable[[Term], Term]) -> Term:
    """With a value for each of the numbers, and for each constant such as f(x) or E[X] under its binders."""

    def visit(term: Term, bound: frozenset[Term]) -> Term:
        if term.free <= numbers | bound:
            return term
        if term.op == "shown":
            return visit(term.args[0], bound)
        if term.args and term.type == NUMBER and term.free.isdisjoint(bound) and _is_finite(term):
            return value(term)
        inner = bound | {term.args[0]} if term.op in BINDERS else bound
        return make(term.op, tuple(visit(arg, inner) for arg in term.args), term.data) if term.args else term

    found = visit(part, frozenset())
    return substitute(found, {v: value(v) for v in sorted(found.free & numbers)})


class _Point:
    """Simple fractions near a world's values. Rounding makes none whole, and no two alike."""

    def __init__(self, world: World) -> None:
        self._world, self._near = world, dict[float, Fraction]()

    def value(self, term: Term) -> Term:
        if not math.isfinite(exact := self._world.value(term)):
            raise Unknown
        if exact not in self._near:
            taken = {abs(near) for near in self._near.values()}
            tried = (Fraction(exact).limit_denominator(most) for most in DENOMINATORS)
            apart = (near for near in tried if near.denominator > 1 and abs(near) not in taken)
            self._near[exact] = next(apart, Fraction(exact))
        return num(fmpq(*self._near[exact].as_integer_ratio()))
