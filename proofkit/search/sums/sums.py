"""Gathers the sums of a goal under one index, and compares term by term."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from itertools import combinations, islice

from ...kernel.logic import LITERALS, indicator, literal, negate, side
from ...kernel.normal import normal, polynomial, unnest
from ...kernel.poly import UNIT, Monomial, Poly, decode, is_integer
from ...terms.term import TRUE, ZERO, Term, conjuncts, in_range, node, substitute, subterms, var
from ..algebra import ENTRIES, coefficients, is_closed, owner, quotient
from ..arithmetic.saturate import Slot, reads, sighted
from ..arithmetic.signs import quickly
from ..scope import Scope

INDEX = var("?index", integer=True)
MAX_BODIES = 10

Limits = tuple[Term, Term]


@cache
def openings(atom: Term) -> tuple[tuple[Limits, Poly], ...]:
    """Each way to write a multi-sum as one sum over INDEX."""
    ranges, monomial = unnest(atom)
    found = []
    for index, low, high in ranges:
        body = monomial
        for other in reversed(ranges):
            body = body if other[0] is index else node("sum", *other, TRUE, body)
        found.append(((low, high), polynomial(substitute(body, {index: INDEX}))))
    return tuple(found)


def _slots(body: Poly) -> list[Slot]:
    return [slot for slot, index in reads(body.term) if INDEX in index.free]


def _choices(monomial: Monomial, limits: Limits) -> list[tuple[Poly, list[Slot]]]:
    return [
        (body * Poly.monomial(quotient(monomial, ((atom, 1),)) or ()), _slots(body))
        for atom, _ in monomial
        for found, body in openings(atom)
        if found == limits
    ]


def _alignments(poly: Poly, limits: Limits) -> Iterator[Poly]:
    """Where a monomial has several such indices, open those that read one array, or average over all."""
    choices = [(c, options) for m, c in poly.terms.items() if (options := _choices(m, limits))]
    slots = dict.fromkeys(s for _, options in choices if len(options) > 1 for _, own in options for s in own)
    settled = {s for _, options in choices if len(options) == 1 for s in options[0][1]}

    def promise(slot: Slot) -> tuple[bool, bool]:
        """Best is one that tells the indices apart, and is read where there is no choice."""
        return all(slot in own for _, o in choices if len(o) > 1 for _, own in o), slot not in settled

    for slot in [*sorted(slots, key=promise), None]:
        picked = [
            (c, [body for body, own in options if slot in own] or [b for b, _ in options])
            for c, options in choices
        ]
        yield Poly.total(Poly.total(bodies).scaled(c / len(bodies)) for c, bodies in picked)


def spread(rest: Poly, limits: Limits) -> tuple[Poly, Poly]:
    """Divide by the number of terms: the quotient can be shared among them."""
    length = decode(limits[1]) - decode(limits[0])
    shared = Poly({})
    for pivot in length.atoms[:1]:
        slope = coefficients(length, pivot)[-1]
        while (
            slope.is_constant
            and len(parts := coefficients(rest, pivot)) >= len(coefficients(length, pivot)) == 2
        ):
            share = (parts[-1] * Poly.atom(pivot) ** (len(parts) - 2)).scaled(1 / slope.offset)
            shared, rest = shared + share, rest - share * length
    return shared, rest


def _diagonals(scope: Scope, poly: Poly, body: Poly, rest: Poly, limits: Limits) -> Iterator[Poly]:
    """Ways to count what stands outside the sums as part of the term at some index."""
    slots = _slots(body)
    indices = [i for slot, i in reads(poly.term) if slot in slots and is_closed(i)]
    others = [i for slot, i in sighted(scope) if slot in slots]
    witnesses = [i for i in others if any(i in s.witnesses for s in scope.chain)]
    singled = list(dict.fromkeys([*witnesses, *indices, *others]))[:2]
    indices = [*witnesses, *indices] if rest.offset and witnesses else indices or others
    indices += [
        hint for hint in scope.session.hints if hint.op == "var" and is_integer(hint) and not hint.data.shape
    ]
    indices = [
        i
        for i in dict.fromkeys(indices)
        if all(quickly(scope, t) for t in conjuncts(normal(in_range(i, *limits))))
    ]
    if not rest.terms or not indices:
        return

    def at(index: Term, part: Poly) -> Poly:
        return indicator(normal(node("eq", INDEX, index))) * part

    def mentioned(monomial: Monomial) -> Term | None:
        used = [i for slot, i in reads(Poly.monomial(monomial).term) if slot in slots]
        return max((i for i in indices if i in used), key=used.count, default=None)

    if (
        rest.is_constant and rest.offset.q == 1 and 2 <= -rest.offset <= len(indices)
    ):  # one for each of several
        for chosen in islice(combinations(indices, -int(rest.offset.p)), 3):
            yield Poly.total(at(index, -UNIT) for index in chosen)
    for default in [indices[0], None, *indices[1:3]]:
        places = [(mentioned(m), Poly.monomial(m, c)) for m, c in rest.terms.items()]
        places = [(default if index is None else index, part) for index, part in places]
        yield Poly.total(at(index, part) for index, part in places if index is not None)
    for index in indices[:3]:
        yield at(index, rest)
    if witnesses and scope.models:  # the terms at two indices may outweigh all the others
        yield Poly.total(at(index, -polynomial(substitute(body.term, {INDEX: index}))) for index in singled)


def _bodies(scope: Scope, poly: Poly, limits: Limits) -> Iterator[Poly]:
    outside = Poly({m: c for m, c in poly.terms.items() if not _choices(m, limits)})
    shared, rest = spread(outside, limits)
    for body in _alignments(poly, limits):
        for share, left in [(shared, rest), (Poly({}), outside)][not shared.terms :]:
            for diagonal in _diagonals(scope, poly, body, left, limits):
                yield body + share + diagonal
            yield body + share


def gathered(poly: Poly, limits: Limits) -> tuple[Poly, Poly]:
    """The term of one sum over the range, and what is left outside it."""
    outside = Poly({m: c for m, c in poly.terms.items() if not _choices(m, limits)})
    return next(_alignments(poly, limits)), outside


def total_of(body: Poly, limits: Limits, op: str = "sum") -> Term:
    return node(op, INDEX, *limits, TRUE, body.term)


def for_each(formula: Term, limits: Limits) -> Term:
    return normal(node("all", INDEX, *limits, TRUE, formula))


def may_hold(scope: Scope, formula: Term, limits: Limits) -> bool:
    """Whether it holds at each index of the range, at every sample point."""
    return scope.plausible(node("all", INDEX, *limits, TRUE, formula), thoroughly=True)


def summed(
    scope: Scope, body: Poly, limits: Limits, effort: int, op: str = "ge", whole_sums: bool = False
) -> Term | None:
    """The fact that a sum is at least 0, or is 0, if each of its terms is."""
    total = total_of(body, limits)
    each, fact = for_each(node(op, body.term, ZERO), limits), literal(op, polynomial(total))
    rule = "sum_sign" if op == "ge" else "sum_zero"
    if scope.knows(fact):
        return fact
    if not may_hold(scope, node(op, body.term, ZERO), limits):
        return None
    if whole_sums:  # those that the terms mention are not to be opened
        inner = scope.assuming(TRUE)
        inner.treat_sums_as_numbers()
        if inner.prove(each, effort):
            inner.discharge(each)
    if scope.prove(each, 0 if whole_sums else effort) and scope.follows(fact, each, scope.axiom(rule, total)):
        return fact
    return None


@cache
def each_term(fact: Term, within: Limits | None = None) -> tuple[tuple[Limits, Poly, str], ...]:
    """A fact about each index of a range, as the signs of terms that can be summed.

    If the range has no end, the one `within` it is taken.
    """
    bound, body = fact.args
    if not bound.data.integer or bound.data.shape or body.op != "or":
        return ()
    ends: dict[int, Term] = {}
    options = []
    for option in normal(substitute(body, {bound: INDEX})).args:
        guard = side(negate(option)) if option.op == "ge" and is_integer(option.args[0]) else Poly({})
        slope = int(guard.terms.get(((INDEX, 1),), 0))
        edge = Poly.atom(INDEX) - (guard if slope == 1 else -guard - UNIT)
        if slope in (1, -1) and slope not in ends and INDEX not in edge.term.free:
            ends[slope] = edge.term
        else:
            options.append(option)
    if within and len(ends) == 1:
        ends = {1: within[0], -1: within[1]}
    if len(ends) < 2 or not options or not all(o.op in (*LITERALS, "and") for o in options):
        return ()
    main = max(options, key=lambda option: (option.op != "ne", option.size))
    weight = Poly.product(indicator(negate(option)) for option in options if option is not main)
    found = []
    for part in (p for p in conjuncts(main) if p.op in ("ge", "gt", "eq")):
        polys = [side(part)]
        for size in (a for a in side(part).atoms if a.op == "abs" and part.op != "eq"):
            rest, slope_, *higher = coefficients(side(part), size)
            if slope_.is_constant and slope_.offset < 0 and not higher:
                polys += [rest + slope_ * decode(size.args[0]), rest - slope_ * decode(size.args[0])]
        found += [((ends[1], ends[-1]), weight * poly, "eq" if part.op == "eq" else "ge") for poly in polys]
    return tuple(found)


def ranges_of(poly: Poly) -> list[Limits]:
    """The ranges summed over, those that more monomials share first."""
    counts: dict[Limits, int] = {}
    for monomial in poly.terms:
        for limits in dict.fromkeys(found for atom, _ in monomial for found, _ in openings(atom)):
            counts[limits] = counts.get(limits, 0) + 1
    return sorted(counts, key=lambda limits: -counts[limits])


@cache
def _constrained(formula: Term) -> frozenset[str]:
    """The arrays of which the formula compares a lone entry with a number."""
    lone = (side(part).atoms for part in subterms(formula) if part.op in LITERALS)
    return frozenset(owner(atoms[0]) for atoms in lone if len(atoms) == 1 and atoms[0].op in ENTRIES)


def _may_have_sign(scope: Scope, poly: Poly) -> bool:
    signed = _constrained(poly.term).union(*(_constrained(f) for f in scope.facts() if f.op == "forall"))
    factors = (f for atom in poly.atoms if atom.op == "sum" for m in decode(unnest(atom)[1]).terms for f in m)
    return all(owner(atom) in signed for atom, power in factors if atom.op in ENTRIES and power % 2)


def termwise(scope: Scope, goal: Term, effort: int) -> bool:
    poly = side(goal)
    if scope.sums_are_numbers and (effort or len(poly.terms) > 1):
        return False
    if goal.op == "ne" or (effort == 0 and (len(poly.terms) > 2 or not _may_have_sign(scope, poly))):
        return False
    for limits in ranges_of(poly):
        bodies = dict.fromkeys(body.term for body in _bodies(scope, poly, limits))
        for body in list(bodies)[: MAX_BODIES * max(effort, 1)]:
            if _by_body(scope, goal, node("sum", INDEX, *limits, TRUE, body), effort):
                return True
    return False


def _by_body(scope: Scope, goal: Term, total: Term, effort: int) -> bool:
    """Split the goal into this sum and the rest, and prove the sign of each."""
    if not may_hold(
        scope, node("eq" if goal.op == "eq" else "ge", total.args[4], ZERO), (total.args[1], total.args[2])
    ):
        return False
    rest = side(goal) - polynomial(total)

    def each(quantifier: str, relation: str) -> Term:
        return normal(node(quantifier, *total.args[:4], node(relation, total.args[4], ZERO)))

    plans = (
        [("sum_zero", "eq", [each("all", "eq")])]
        if goal.op == "eq"
        else [("sum_sign", goal.op, [each("all", "ge")])]
    )
    # Between integers, a strict inequality has been rounded to a weak one.
    if effort and (goal.op == "gt" or (goal.op == "ge" and rest.offset < 0)):
        plans.append(("sum_positive", "gt", [each("all", "ge"), each("any", "gt")]))
    for axiom, op, needed in plans:
        leftover = literal(op, rest)
        if axiom == "sum_positive":
            leftover = literal("ge", rest if goal.op == "gt" else rest + Poly.constant(1))
        if (
            leftover is not goal
            and scope.plausible(leftover, thoroughly=True)
            and scope.prove(leftover, max(effort - 1, min(effort, 1)))
            and all(scope.prove(part, effort) for part in needed)
            and scope.follows(goal, scope.axiom(axiom, total), leftover, *needed)
        ):
            return True
    return False
