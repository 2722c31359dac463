"""The terms that may telescope along a sequence, as a claim and its hypotheses suggest them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement

from ...kernel.normal import polynomial
from ...kernel.poly import Poly, decode
from ...terms.term import Term, node, substitute, subterms
from ..algebra import ENTRIES, coefficients, deep_atoms, owner, replace
from ..arithmetic.saturate import Slot, reads
from ..sums.sums import Limits, openings
from .forms import is_plain
from .sight import Sight
from .vectors import as_inner_product, as_vector, total

MAX_VECTORS = 4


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
        for end in limits if is_product or atom.op in ENTRIES else ():
            if (moved := shifted(Poly.atom(atom), slots, end, t)).term is not atom:
                yield moved


def distances(sight: Sight, slots: frozenset[Slot], t: Term) -> Iterator[Poly]:
    """The inner products among the members at t and the vectors that stay where they are."""
    vectors = []
    for point in sight.ages:
        if point.op == "array" and point.args[2].op in ("read", "apply") and (vector := as_vector(point)):
            indices = [index for slot, index in reads(point) if slot in slots]
            vectors += [vector] * (indices == [t] or t not in point.free and not indices)
    for (space, first), (other, second) in combinations_with_replacement(vectors[:MAX_VECTORS], 2):
        if space == other:
            yield total(space, first * second)


def growing(goal: Poly, slots: frozenset[Slot], high: Term, t: Term) -> Iterator[tuple[Poly, Poly]]:
    """The goal's terms at t that have a factor which changes with the number of steps: it, and the rest.

    The goal is first multiplied by such denominators.
    """
    counter = next((atom for atom in decode(high).atoms if atom.op == "var"), None)
    if counter is None:
        return
    for atom in [a for a in goal.atoms if a.op == "inv" and counter in a.free]:
        parts = coefficients(goal, atom)
        goal = Poly.total(part * decode(atom.args[0]) ** (len(parts) - 1 - n) for n, part in enumerate(parts))
    now, weights = (Poly.atom(t) - decode(high) + Poly.atom(counter)).term, dict[Term, Poly]()
    for monomial, c in goal.terms.items():
        weight = Poly.monomial((f for f in monomial if counter in f[0].free and is_plain(f[0])), c)
        rest = Poly.monomial(f for f in monomial if counter not in f[0].free or not is_plain(f[0]))
        moved = shifted(rest, slots, high, t).term
        weights[moved] = weights.get(moved, Poly({})) + polynomial(substitute(weight.term, {counter: now}))
    for moved, weight in weights.items():
        if not weight.is_constant and counter not in moved.free:
            heavy = (
                f
                for monomial in decode(moved).terms
                for f in monomial
                if not is_plain(f[0]) or t in f[0].free
            )
            yield weight.scaled(1 / weight.leading), Poly.monomial(heavy)
