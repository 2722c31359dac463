"""The terms that may telescope along a sequence, as a claim and its hypotheses suggest them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement

from ...kernel.normal import polynomial
from ...kernel.poly import Monomial, Poly, decode
from ...terms.term import Term, node, subterms
from ..algebra import ENTRIES, coefficients, deep_atoms, owner, replace
from ..arithmetic.saturate import Slot, reads
from ..sums.sums import Limits, openings
from .forms import is_plain
from .sight import Sight
from .vectors import Space, as_inner_product, as_vector, total

MAX_VECTORS = 5


def shifted(poly: Poly, slots: frozenset[Slot], old: Term, new: Term) -> Poly:
    """With the sequences read at another index."""
    term = poly.term
    for part in sorted((p for p in subterms(term) if p.op in ENTRIES), key=lambda p: -p.size):
        indices = (new if a is old and (owner(part), n) in slots else a for n, a in enumerate(part.args[1:]))
        term = replace(term, part, node(part.op, part.args[0], *indices))
    return polynomial(term)


def at_ends(formulas: Sequence[Term], slots: frozenset[Slot], limits: Limits, t: Term) -> Iterator[Poly]:
    """What is said of the first or the last member, as said of that at t."""
    for atom in dict.fromkeys(atom for formula in formulas for atom in deep_atoms(formula)):
        is_product = atom.op == "sum" and as_inner_product(atom) and limits not in dict(openings(atom))
        for end in limits if is_product or atom.op in (*ENTRIES, "log", "exp") else ():
            if (moved := shifted(Poly.atom(atom), slots, end, t)).term is not atom:
                yield moved


def _vectors(sight: Sight, slots: frozenset[Slot], t: Term) -> list[tuple[Space, Poly]]:
    """The members at t, and the vectors that stay where they are."""
    vectors = []
    for point in sight.ages:
        if point.op == "array" and point.args[2].op in ("read", "apply") and (vector := as_vector(point)):
            indices = [index for slot, index in reads(point) if slot in slots]
            vectors += [vector] * (indices == [t] or (t.free.isdisjoint(point.free) and not indices))
    return vectors[:MAX_VECTORS]


def products(sight: Sight, slots: frozenset[Slot], t: Term) -> Iterator[Poly]:
    for (space, first), (other, second) in combinations_with_replacement(_vectors(sight, slots, t), 2):
        if space == other:
            yield total(space, first * second)


def distances(sight: Sight, slots: frozenset[Slot], t: Term) -> Iterator[Poly]:
    """Squared, from a member at t to a vector that stays, or else to 0."""
    vectors = _vectors(sight, slots, t)
    for space, member in (vector for vector in vectors if t.free <= vector[1].term.free):
        fixed = [other for own, other in vectors if own == space and not t.free <= other.term.free]
        yield from (total(space, (member - other) ** 2) for other in fixed or [Poly({})])


def undivided(goal: Poly, counter: Term) -> Poly:
    """Times its denominators that change with the number of steps."""
    for atom in [a for a in goal.atoms if a.op == "inv" and counter in a.free]:
        parts = coefficients(goal, atom)
        goal = Poly.total(part * decode(atom.args[0]) ** (len(parts) - 1 - n) for n, part in enumerate(parts))
    return goal


def growing(goal: Poly, counter: Term) -> Iterator[tuple[Poly, Poly]]:
    """The goal's terms that have a factor which changes with the number of steps: it, and their quantity."""
    weights: dict[Monomial, Poly] = {}
    for monomial, c in goal.terms.items():
        own = [f for f in monomial if counter in f[0].free and is_plain(f[0])]
        rest = tuple(f for f in monomial if f not in own)
        weights[rest] = weights.get(rest, Poly({})) + Poly.monomial(own, c)
    for rest, weight in weights.items():
        if not weight.is_constant:
            yield weight.scaled(1 / weight.leading), Poly.monomial(f for f in rest if not is_plain(f[0]))
