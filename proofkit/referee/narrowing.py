"""Narrows a link to where its sides differ. Floats choose among the kernel's reductions."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

from ..errors import IllFormed, TooLarge
from ..kernel.reduction import Problem, at_one_outcome, by_parts, hidden, unfolded
from ..terms.term import Term
from .fitting import Fit, core, is_equation

MAX_PARTS = 4


def narrowed(problem: Problem) -> list[Problem]:
    """Problems that together imply it, and seem to hold."""
    with suppress(IllFormed, TooLarge):
        found = [_coarser(part) for part in _cores(problem)]
        if len(found) <= MAX_PARTS:
            return found
    return [problem]


def _seems_true(problem: Problem) -> bool:
    return Fit((), tuple(problem.facts), problem.claim).holds(problem.claim)


def _cores(problem: Problem) -> Iterator[Problem]:
    problem = at_one_outcome(problem)
    opened = unfolded(problem)
    for parts in chain(by_parts(problem), by_parts(opened) if opened is not problem else ()):
        if all(map(_seems_true, parts)):
            for part in parts:
                yield from _cores(part)
            return
    yield opened if is_equation(opened.claim) else problem


def _keys(*terms: Term) -> set[Term]:
    found: set[Term] = set()
    for term in terms:
        hidden(Problem({}, term), lambda key: bool(found.add(key)))  # type: ignore[func-returns-value]
    return found


def _coarser(problem: Problem) -> Problem:
    """Without the insides of what is only carried from one side to the other, or from a fact."""
    if len(sides := core(problem.claim).args) != 2 or not problem.claim.height:
        return problem
    left, right = _keys(sides[0]), _keys(sides[1])
    for shared in dict.fromkeys(
        map(frozenset, (left & right | (left | right) & _keys(*problem.facts), left & right))
    ):
        if shared and _seems_true(coarse := hidden(problem, shared.__contains__)):
            return coarse
    return problem
