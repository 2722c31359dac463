"""Whether a link has a value anywhere. Floats cannot tell if a series or an integral converges.

Of one that diverges, every claim holds wherever it is defined.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice

from flint import fmpq

from ..kernel.reduction import where_defined
from ..kernel.theorem import decided
from ..terms.kinds import KINDS
from ..terms.kinds.row import NUMBER
from ..terms.term import AVERAGES, FALSE, ZERO, Term, node, num, substitute, subterms
from .fitting import Fit
from .proving import Prover
from .world import World

WORLDS, WORK, LARGEST_DENOMINATOR = 4, 1500, 12
_INFINITE = frozenset(op for op, kind in KINDS.items() if kind.exists).difference(AVERAGES)


def has_instance(claim: Term, facts: Sequence[Term], worlds: Fit, prover: Prover) -> bool:
    """What is explicit is proved to exist at a point. The rest must not be seen to conflict."""
    formulas = (claim, *facts)
    numbers = frozenset(v for formula in formulas for v in formula.free if not v.data.shape)
    parts = {part: None for formula in formulas for part in _infinite_parts(formula, numbers)}
    explicit = [part for part in parts if part.free <= numbers]

    def exist_in(world: World) -> bool:
        values = {v: _rational(world.value(v)) for part in explicit for v in part.free}
        claims = (decided(node("eq", substitute(part, values), ZERO)) for part in explicit)
        return all(prover.hypotheses([], each, WORK) is not None for each in claims)

    tries = WORLDS if any(part.free for part in explicit) else 1
    if explicit and not any(map(exist_in, islice(worlds, tries))):
        return False
    if len(explicit) == len(parts):
        return True
    return prover.hypotheses([*facts, *where_defined(claim)], FALSE, WORK) is None


def _infinite_parts(term: Term, numbers: frozenset[Term]) -> Iterator[Term]:
    """The largest that depend on those numbers alone, and the totals that depend on more."""
    if not any(part.op in _INFINITE for part in subterms(term)):
        return
    is_explicit = term.type == NUMBER and term.free <= numbers
    if is_explicit or term.op in _INFINITE:
        yield term
    for part in () if is_explicit else term.args[:1] if term.op == "shown" else term.args:
        yield from _infinite_parts(part, numbers)


def _rational(value: float) -> Term:
    near = Fraction(value).limit_denominator(LARGEST_DENOMINATOR) or Fraction(value)
    return num(fmpq(near.numerator, near.denominator))
