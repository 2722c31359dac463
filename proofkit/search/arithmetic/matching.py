"""The values at which a fact about all reals, or all vectors, speaks of what a goal does."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from itertools import combinations, product

from ...kernel.normal import polynomial
from ...kernel.poly import decode
from ...terms.kinds.functions import FUNCTIONS
from ...terms.term import Term, axes, entry, node, subterms, var
from ..algebra import coefficients, cofactor, is_closed, owner

MAX_VECTORS = 3  # that are also added and subtracted in pairs

_POSITION = var("?position", integer=True)


def _numbers(bound: Term, body: Term, goal: Term) -> Iterator[Term]:
    """Where a function's argument is a multiple of the variable, and the goal has that function."""
    patterns = [part for part in subterms(body) if part.op in FUNCTIONS and bound in part.args[0].free]
    targets = [part for part in subterms(goal) if part.op in FUNCTIONS]
    for pattern, target in product(patterns, targets):
        rest, *slopes = coefficients(decode(pattern.args[0]), bound)
        if pattern.op != target.op or pattern.args[1:] != target.args[1:] or len(slopes) != 1:
            continue
        if len(slopes[0].terms) == 1:
            value = cofactor(decode(target.args[0]) - rest, *slopes[0].terms).scaled(1 / slopes[0].leading)
            if (rest + slopes[0] * value).term is target.args[0] and is_closed(value.term):
                yield value.term


def _vectors(size: Term, goal: Term) -> Iterator[Term]:
    """The goal's vectors and rows, the unit vectors at its indices, and sums and differences of these."""
    entries: dict[Term, None] = {}
    units: dict[Term, None] = {}
    for array, *indices in (part.args for part in subterms(goal) if part.op == "read"):
        for index, length in zip(indices, array.data.shape, strict=True):
            if is_closed(index) and polynomial(length).term is size:
                units[node("indicator", node("eq", _POSITION, index))] = None
        is_summed = not is_closed(indices[-1]) and all(map(is_closed, (array, *indices[:-1])))
        if is_summed and polynomial(array.data.shape[-1]).term is size:
            entries[entry(array, (*indices[:-1], _POSITION))] = None
    for group in (list(entries)[:MAX_VECTORS], list(units)[:MAX_VECTORS]):
        mixed = (node(op, *pair) for op in ("sub", "add") for pair in combinations(group, 2))
        yield from (node("array", _POSITION, size, term) for term in (*group, *mixed))


def _arguments(bound: Term, body: Term, goal: Term) -> Iterator[Term]:
    """Where the goal applies a function that the fact applies to its variable."""
    calls = [part for part in subterms(body) if part.op in ("apply", "grad")]
    places = {(owner(call), n) for call in calls for n, at in enumerate(call.args) if n and bound in at.free}
    for call in (part for part in subterms(goal) if part.op in ("apply", "grad")):
        own = (at for n, at in enumerate(call.args) if (owner(call), n) in places)
        yield from (at for at in own if is_closed(at) and axes(at) == bound.data.shape)


@cache
def matches(quantified: Term, goal: Term) -> tuple[Term, ...]:
    bound, body = quantified.args
    if bound.data.integer or goal.op in ("forall", "exists"):
        return ()
    if (applied := tuple(dict.fromkeys(_arguments(bound, body, goal)))) or len(bound.data.shape) > 1:
        return applied
    found = _vectors(bound.data.shape[0], goal) if bound.data.shape else _numbers(bound, body, goal)
    return tuple(dict.fromkeys(found))
