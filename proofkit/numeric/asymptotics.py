"""Guesses the constant or threshold of an asymptotic claim. Only a proof makes a guess count."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from flint import fmpq

from ..kernel.counterexample import opened
from ..kernel.thresholds import quantified
from ..terms.evaluate import Point
from ..terms.term import Term, conjunction, num
from ..terms.text import fill
from .answers import answer_at

MAX_DOUBLINGS = 64
POINTS = 12
# Thresholds in ε, for sequences that converge like 1/n, like 1/√n and like 1/log n. Here x is ε.
RATES = ("y + y/x", "y + (y/x)**2", "y + exp(y/x)")


def _last_failure(holds: Callable[[int], bool]) -> int | None:
    """Judged at the powers of 2 and then by bisection; None if it still fails at the largest."""
    failing = [k for k in range(MAX_DOUBLINGS + 1) if not holds(2**k)]
    if not failing or failing[-1] == MAX_DOUBLINGS:
        return None if failing else 0
    low, high = 1 << failing[-1], 2 << failing[-1]
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if holds(middle) else (middle, high)
    return low


def guesses(claim: Term, unknown: Term, points: Sequence[Point], also: Sequence[Term]) -> Iterator[Term]:
    """Values for the unknown, the sharpest first. The formulas in `also` have the same quantifier."""
    construct = unknown.data.name[1:]
    inner = quantified(claim)
    if construct == "tends_to":
        ε = inner.args[0]
        yield from (fill(rate, ε, num(n)) for rate in RATES for n in (1, 10, 1000))
        return
    matrix, variable = (claim, unknown) if construct == "big_o" else (opened(inner)[1], inner.args[0])

    matrix = conjunction([*(opened(quantified(formula))[1] for formula in also), matrix])

    def value(n: int) -> fmpq:
        return fmpq(1, n) if construct == "for_small" else fmpq(n)

    def holds(n: int) -> bool:
        tried = ({**point, variable: value(n)} for point in points[:: 1 + len(points) // POINTS])
        return all(answer_at(point, matrix) in ("true", "unsure") for point in tried)

    last = _last_failure(holds)
    for factor in (1, 2, 4, 8, 32, 1024) if last is not None else ():
        yield num(value(factor * ((last or 0) + 1)))
