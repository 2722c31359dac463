"""Few orders of the indices of a multi-sum, which do not depend on the order in which it was written.

Any order gives the same sum, so a fault here can only keep two equal sums apart.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any

from ..terms.term import Term, kinds_in, substitute, var
from .poly import Poly, decode

_THIS, _OTHER = var("#this", integer=True), var("#other", integer=True)

Link = list[tuple[bytes, int]]  # the indices that one atom uses, each with its role there


@cache
def has_inverse(term: Term) -> bool:
    return "inverse" in kinds_in(term)


@cache
def _role(atom: Term, index: Term, used: frozenset[Term], normalised: Callable[[Term], Poly]) -> bytes:
    return normalised(substitute(atom, dict.fromkeys(used, _OTHER) | {index: _THIS})).term.digest


def _ranked(marks: Sequence[Any]) -> list[int]:
    """How many marks are less than each."""
    ordered = sorted(marks)
    return [ordered.index(mark) for mark in marks]


def _discrete(colours: list[int], links: list[Link]) -> Iterator[tuple[int, ...]]:
    """Tell indices apart by their neighbours, and where that ends in a tie, break it in each way."""
    while True:
        seen: list[list[Any]] = [[] for _ in colours]
        for link in links:
            neighbours = sorted((role, colours[place]) for role, place in link)
            for role, place in link:
                seen[place].append((role, neighbours))
        finer = _ranked([(colour, sorted(marks)) for colour, marks in zip(colours, seen, strict=True)])
        if finer == colours:
            break
        colours = finer
    tied = min((colour for colour, count in Counter(colours).items() if count > 1), default=None)
    if tied is None:
        yield tuple(colours)
    for chosen in (place for place, colour in enumerate(colours) if colour == tied):
        yield from _discrete(_ranked([(c, place != chosen) for place, c in enumerate(colours)]), links)


def refined_orderings(
    ranges: Sequence[tuple[Term, Term]],
    factors: Sequence[tuple[Term, dict[Term, int]]],
    normalised: Callable[[Term], Poly],
) -> Iterator[tuple[int, ...]]:
    """Each gives every range its position among the sorted ones."""
    links = []
    for factor, places in factors:
        for atom, power in (pair for monomial in decode(factor).terms for pair in monomial):
            used = atom.free.intersection(places)
            links += [[(_role(atom, index, used, normalised), places[index]) for index in used]] * power
    return _discrete(_ranked(ranges), links)
