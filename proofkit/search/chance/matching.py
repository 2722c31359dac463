"""Values for the variables of a pattern, at which it is a given term."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice, product

from flint import fmpq

from ...kernel.certificate import has_sort
from ...kernel.logic import LITERALS, side
from ...kernel.normal import canonical
from ...kernel.poly import decode
from ...terms.kinds.functions import FUNCTIONS
from ...terms.kinds.row import NUMBER
from ...terms.term import AVERAGES, Term, substitute, subterms
from ..algebra import ENTRIES, coefficients, cofactor, is_closed, owner
from .frames import opened

MAX_TRIES = 24  # of values for the variables of one pattern


Values = dict[Term, Term]


def put(formula: Term, values: Values) -> Term:
    return canonical(substitute(formula, values)) if values else formula


@cache
def _places(term: Term) -> tuple[tuple[tuple[str, int], Term], ...]:
    """What stands as an index, as the end of a range, or in a function or an event."""
    found: list[tuple[tuple[str, int], Term]] = []
    for part in subterms(term, *([opened(term)[1]] if term.op in (*AVERAGES, "has_mean") else ())):
        if part.op in ENTRIES:
            found += (((owner(part), n), at) for n, at in enumerate(part.args) if at.type == NUMBER)
        elif part.op in ("sum", "prod", "maximum", "array"):
            found.append((("", 0), part.args[1 if part.op == "array" else 2]))
        elif part.op in LITERALS:
            found += ((("literal", 0), (side(part).scaled(fmpq(sign))).term) for sign in (1, -1))
        elif part.op in FUNCTIONS:
            found += (((part.op, n), at) for n, at in enumerate(part.args))
    return tuple(dict.fromkeys(found))


def _candidates(variable: Term, pattern: Term, target: Term) -> Iterator[Term]:
    for slot, at in _places(pattern):
        if variable in at.free and len(parts := coefficients(decode(at), variable)) == 2:
            rest, weight = parts
            others = (decode(t) for place, t in _places(target) if place == slot)
            for other, (monomial, c) in product(others, weight.ordered):
                value = cofactor(other - rest, monomial).scaled(1 / c).term
                if is_closed(value) and has_sort(value, variable) and not _is_random(value):
                    yield value


def _is_random(value: Term) -> bool:
    return any(v.data.name in ("?ω", "?z") for v in value.free)


def guesses(variables: Sequence[Term], pattern: Term, target: Term) -> Iterator[Values]:
    """Values that make the pattern's indices and arguments those of the target, in part at least."""
    whole = [v for v in variables if v in pattern.free and v.data.integer]
    for found in islice(product(*(dict.fromkeys(_candidates(v, pattern, target)) for v in whole)), MAX_TRIES):
        values = dict(zip(whole, found, strict=True))
        real = [v for v in variables if v in pattern.free and not v.data.integer]
        options = (dict.fromkeys(_candidates(v, put(pattern, values), target)) for v in real)
        yield from (
            values | dict(zip(real, more, strict=True)) for more in islice(product(*options), MAX_TRIES)
        )


def matches(variables: Sequence[Term], pattern: Term, target: Term) -> Iterator[Values]:
    if pattern.op == target.op and {v for v in pattern.free if v.data.shape} == {
        v for v in target.free if v.data.shape
    }:
        yield from (
            values for values in guesses(variables, pattern, target) if put(pattern, values) is target
        )
