"""Stand-ins that can be evaluated, for formulas about all reals or all arrays."""

from __future__ import annotations

from functools import cache

from flint import fmpq

from ..terms.term import ONE, ZERO, Term, along_axes, bare, make, new_indices, node, num, substitute, subterms

_REALS = ((0, 1), (1, 1), (-1, 1), (1, 2), (-1, 3), (1, 20), (3, 1), (-4, 1), (30, 1), (-30, 1))
_WHOLES = (0, 1, -1, 2, 3, -4, 10)


@cache
def is_unbounded(formula: Term) -> bool:
    return any(part.op in ("forall", "exists") for part in subterms(formula))


def _trials(variable: Term, body: Term) -> list[Term]:
    _, integer, shape, _ = variable.data
    if not shape:
        return [*map(num, _WHOLES)] if integer else [num(fmpq(*pair)) for pair in _REALS]
    indices = new_indices(len(shape), body, *shape)
    first, second = (node("indicator", node("eq", indices[-1], n)) for n in (ZERO, ONE))
    entries = (ONE, num(-1), first, second, node("sub", first, second), node("sub", num(3), indices[-1]))
    return [along_axes("array", indices, shape, entry) for entry in entries]


@cache
def copies(formula: Term) -> int:
    """How many cases its stand-in has, which grows exponentially as quantifiers nest."""
    if not is_unbounded(formula):
        return 0
    formula = bare(formula)
    inner = sum(map(copies, formula.args))
    return len(_trials(*formula.args)) * (1 + inner) if formula.op in ("forall", "exists") else inner


@cache
def at_trials(formula: Term) -> Term:
    """With each quantifier over a few values only. It proves nothing, either way."""
    if not is_unbounded(formula):
        return formula
    formula = bare(formula)
    if formula.op not in ("forall", "exists"):
        return make(formula.op, tuple(map(at_trials, formula.args)), formula.data)
    variable, body = formula.args
    cases = tuple(at_trials(substitute(body, {variable: value})) for value in _trials(variable, body))
    return make("and" if formula.op == "forall" else "or", cases)
