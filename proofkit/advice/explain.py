"""Puts a counterexample into words and exact numerals."""

from __future__ import annotations

from flint import fmpq

from ..kernel.counterexample import Counterexample
from ..kernel.witness import Ball, at_point
from ..notation.printer import show
from ..numeric.blame import culprit, undefined_part
from ..terms.evaluate import State, Undefined, Unsure
from ..terms.kinds import KINDS
from ..terms.term import BINDERS, Term, fresh, make, substitute, var
from .failure import Failure
from .values import numeral, values_of

__all__ = ["explain", "numeral", "subgoal", "values_of"]


def subgoal(formula: Term) -> str:
    """In the user's notation, with letters for the arbitrary values that the search introduced."""

    def lettered(term: Term) -> Term:
        if not term.height:
            return term
        args = tuple(map(lettered, term.args))
        if term.op in BINDERS and args[0].data.name.startswith("?"):
            _, integer, shape, _ = args[0].data
            letter = fresh(var("k" if integer else "z", integer, shape), args[-1].free)
            args = tuple(substitute(arg, {args[0]: letter}) for arg in args)
        return make(term.op, args, term.data)

    return show(lettered(formula))


def _decimal(value: fmpq | Ball, digits: int) -> str:
    if isinstance(value, fmpq) and len(str(value)) <= 16:
        return str(value)
    return "≈ " + Ball.of(value).ball.str(digits, radius=False)


def _is_test(term: Term) -> bool:
    """Whether it is the 1 or 0 of a property, which has no two sides to show."""
    return KINDS[term.op].opaque and KINDS[term.op].whole == "always"


def explain(claim: Term, found: Counterexample) -> Failure | None:
    def question(state: State) -> Failure | None:
        if found.verdict == "undefined":
            part = undefined_part(state, claim)
            return None if part is None else Failure(show(part))
        comparison = culprit(state, claim)
        if comparison is None or _is_test(comparison.args[0]):
            return None
        sides = [state(side) for side in comparison.args]
        digits = next((n for n in (6, 12, 24, 36) if _decimal(sides[0], n) != _decimal(sides[1], n)), 6)
        indices = {v: value for v, value in state.values.items() if v not in found.point}
        return Failure(show(comparison), values_of(indices), *(_decimal(side, digits) for side in sides))

    try:
        return at_point(found.point, question)
    except (Undefined, Unsure):
        return None
