"""Binomial coefficients: what links neighbours, their bounds, and the binomial theorem."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations, product

from ...kernel.logic import literal, side
from ...kernel.normal import polynomial
from ...kernel.poly import UNIT, Poly, decode
from ...terms.term import ZERO, Term, node
from ..algebra import coefficients, deep_atoms, kinds_in
from ..arithmetic.equations import Rewriting
from ..lemmas import binomials
from ..lemmas.argument import Lemma
from ..scope import Scope
from .links import sums_in
from .sums import INDEX, openings, summed, total_of

MAX_STEP = 2  # between neighbours in Pascal's triangle


def _steps(first: Term, second: Term) -> Iterator[tuple[Lemma, Term, Term]]:
    """The rules that lead from one coefficient to another nearby, each with its row and place."""
    down, right = (decode(b) - decode(a) for a, b in zip(first.args, second.args, strict=True))
    if not all(d.is_constant and d.offset.q == 1 and abs(d.offset) <= MAX_STEP for d in (down, right)):
        return
    rows, places = int(down.offset.p), int(right.offset.p)
    for row, place in product(range(rows + 1), range(min(places, 0) - bool(rows), max(places, 0) + 1)):
        x, k = ((decode(a) + Poly.constant(n)).term for a, n in zip(first.args, (row, place), strict=True))
        yield from ((lemma, x, k) for lemma in (binomials.ratio, *[binomials.pascal] * (row < rows)))


def with_relations(scope: Scope, goal: Term, effort: int) -> bool:
    """Not a proof: offers what is known of the goal's coefficients, in the terms that the goal has."""
    own, kinds = [atom for atom in deep_atoms(goal) if atom.op == "binomial"], kinds_in(goal)
    for first, second in permutations(own, 2):
        for lemma, x, k in _steps(first, second):
            lemma.offer(scope, x=x, k=k)
    for atom in own:
        is_mirrored = any(o is not atom and o.args[0] is atom.args[0] for o in own)
        wanted = {
            binomials.signed: True,
            binomials.positive: True,
            binomials.by_factorials: "gamma" in kinds or is_mirrored or effort > 1,
            binomials.below_power: "pow" in kinds and atom.args[1].op != "num",
            binomials.below_total: "pow" in kinds,
        }
        for lemma in (lemma for lemma, is_wanted in wanted.items() if is_wanted):
            lemma.offer(scope, n=atom.args[0], k=atom.args[1])
    return False


def _bases(factors: dict[Term, int]) -> tuple[Poly, Poly] | None:
    """The x and y for which the factors are xⁱ and y⁻ⁱ, up to a constant."""
    bases = [UNIT, UNIT]
    for atom, power in factors.items():
        parts = coefficients(decode(atom.args[-1]), INDEX) if atom.op in ("pow", "exp") else []
        if len(parts) != 2 or any(INDEX in t.free for t in (*atom.args[:-1], *(p.term for p in parts))):
            return None
        falls = parts[1].leading < 0 and bool(parts[0].terms)
        slope = -parts[1] if falls else parts[1]
        bases[falls] *= polynomial(node(atom.op, *atom.args[:-1], slope.term)) ** power
    return bases[0], bases[1]


def by_theorem(scope: Scope, goal: Term, effort: int) -> bool:
    """A whole row is put in closed form, and that is offered as a bound on a part of one."""
    rewriting = Rewriting(scope, side(goal))
    for total in sums_in([goal]):
        limits, body = openings(total)[0]
        factors = {atom: n for atom, n in body.ordered[0][0] if atom.op != "indicator"}
        degree = factors.pop(INDEX, 0)
        choice = next((a for a in factors if a.op == "binomial" and a.args[1] is INDEX), None)
        if choice is None or factors.pop(choice) > 1 or degree > 1 or not (bases := _bases(factors)):
            continue
        k, x, y = choice.args[0], bases[0].term, bases[1].term
        lemma, row = binomials.mean if degree else binomials.theorem, (ZERO, (decode(k) + UNIT).term)
        if INDEX in k.free or (fact := lemma.use(scope, 0, k=k, x=x, y=y)) is None:
            continue
        powers = node("mul", node("pow", x, INDEX), node("pow", y, node("sub", k, INDEX)))
        term = Poly.atom(choice) * polynomial(powers) * Poly.atom(INDEX) ** degree
        whole = polynomial(total_of(term, row))
        if fact.op != "eq" or not (slope := side(fact).terms.get(whole.ordered[0][0])):
            continue
        value = whole - side(fact).scaled(whole.leading / slope)
        plain = Poly.monomial(f for f in body.ordered[0][0] if f[0].op != "indicator")
        if (same := summed(scope, plain - term, row, 2, "eq")) is None:
            continue
        if limits == row and plain.term is body.term:
            rewriting.put(total, value, fact, same)
        elif scope.plausible(part := literal("ge", polynomial(total_of(plain, row)) - Poly.atom(total))):
            bound = literal("ge", value - Poly.atom(total))
            if part is not goal and scope.prove(part, 1) and scope.follows(bound, part, fact, same):
                scope.offer(bound)
    return rewriting.proves(goal, effort)
