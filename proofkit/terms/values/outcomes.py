"""Lists the outcomes of a law that has only a few, so that an average can be computed exactly."""

from __future__ import annotations

from functools import cache, reduce
from itertools import product
from math import comb
from typing import Any

from flint import fmpq

from ..kinds import KINDS
from ..laws import chances
from ..term import BINDERS, ZERO, Term, bare, in_range, node, subterms
from .evaluator import Evaluator

Outcomes = list[tuple[Any, Any]]  # each value with its chance, which is not 0


def _toss(state: Evaluator, law: Term) -> Outcomes:
    sides = [(value.data, state(chance)) for value, chance in chances(law)]
    return [(value, chance) for value, chance in sides if state.compare(chance, fmpq(0)) != 0]


def outcomes(state: Evaluator, law: Term) -> Outcomes | None:
    """For parameters in the law's domain. None if there are too many."""
    if state.outcomes < 2:
        return None
    if KINDS[law.op].outcomes:
        return _toss(state, law)
    if law.op == "uniform_range":
        low, high = (state.whole(state(end), law) for end in law.args)
        count = high - low
        return [(fmpq(n), fmpq(1, count)) for n in range(low, high)] if count <= state.outcomes else None
    if law.op not in ("sphere", "iid"):
        return None
    size = state.whole(state(law.args[0]), law)
    if law.op == "sphere":
        return [([fmpq(sign)], fmpq(1, 2)) for sign in (1, -1)] if size == 1 else None
    row = outcomes(state, law.args[1])
    if row is None or size > state.outcomes or len(row) ** size > state.outcomes:
        return None
    return [
        ([value for value, _ in rows], _product(state, [chance for _, chance in rows]))
        for rows in product(row, repeat=size)
    ]


def _product(state: Evaluator, factors: list[Any]) -> Any:
    state.meter.work += len(factors)
    return reduce(lambda a, b: state.arithmetic("mul", a, b), factors, fmpq(1))


def by_count(state: Evaluator, average: Term) -> Outcomes | None:
    """The binomial law: one outcome for each number of ones, if nothing else matters."""
    law = average.args[1]
    if not _counts_only(average) or (size := state.whole(state(law.args[0]), law)) >= state.outcomes:
        return None
    sides = _toss(state, law.args[1])
    if len(sides) == 1:
        return [([sides[0][0]] * size, fmpq(1))]
    (zero, tails), (one, heads) = sides
    return [
        (
            [one] * k + [zero] * (size - k),
            _product(state, [fmpq(comb(size, k)), *[heads] * k, *[tails] * (size - k)]),
        )
        for k in range(size + 1)
    ]


@cache
def _counts_only(average: Term) -> bool:
    """Whether the outcome is read only by sums and products over all its entries, one entry a term."""
    x, law, body = average.args
    if law.op != "iid" or law.args[1].op != "bernoulli":
        return False
    size = law.args[0]

    def is_symmetric(term: Term) -> bool:
        if x not in (term := bare(term)).free:
            return True
        if term.op in ("sum", "prod") and bare(term.args[1]) is ZERO and bare(term.args[2]) is size:
            return all(is_entrywise(part, term.args[0]) for part in term.args[3:])
        return term is not x and all(map(is_symmetric, term.args))

    def is_entrywise(term: Term, index: Term) -> bool:
        if (term := bare(term)).free.isdisjoint((x, index)):
            return True
        if term is node("read", x, index) or term in in_range(index, ZERO, size).args:
            return True
        return term.op not in ("var", *BINDERS) and all(is_entrywise(part, index) for part in term.args)

    rebound = any(part.op in BINDERS and part.args[0] in size.free for part in subterms(body))
    return not rebound and is_symmetric(body)
