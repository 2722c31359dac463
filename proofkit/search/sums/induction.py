"""Induction on the length of a sum or product, on an exponent, or along a recurrence."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import permutations, product

from ...kernel.certificate import Instance
from ...kernel.logic import LITERALS, literal, side
from ...kernel.normal import normal, polynomial
from ...kernel.poly import UNIT, Poly, decode, is_integer
from ...terms.term import ONE, Term, conjuncts, implication, in_range, node, num, substitute, subterms, var
from ..algebra import ENTRIES, cofactor, deep_atoms
from ..arithmetic.equations import Rewriting
from ..arithmetic.saturate import Slot, patterns, reads
from ..arithmetic.signs import quickly, sign
from ..axioms import use
from ..scope import Scope
from .links import Link, subtract, sums_in
from .ranges import aligned, folds
from .sums import INDEX, openings, total_of

K = var("?k", integer=True)

Step = Callable[[Scope, Term, Term], bool]  # from one case to the next


@cache
def recurrent_in(formula: Term) -> frozenset[Slot]:
    """The arrays that the formula reads at a bound index and at its neighbour."""
    places: dict[Slot, list[Poly]] = defaultdict(list)
    for slot, index in reads(formula):
        if not index.free <= formula.free:
            places[slot].append(decode(index))
    return frozenset(
        slot
        for slot, at in places.items()
        if any((a - b).is_constant and (a - b).terms for a in at for b in at)
    )


def recurrences(scope: Scope) -> frozenset[Slot]:
    """The arrays and sequences that one fact reads at neighbouring places, or several do together."""
    given = [fact for s in scope.chain for fact in conjuncts(s.given) if fact.op == "forall"]
    shifts = {(slot, shift.term) for fact in given for slot, shift in patterns(fact) if shift.is_constant}
    shared = Counter(slot for slot, _ in shifts)
    return frozenset(slot for slot in shared if shared[slot] > 1).union(*map(recurrent_in, given))


def _recurring(scope: Scope, goal: Term) -> Iterator[Poly]:
    """What counts the steps, where a fact or a term of the goal links each step to those before it."""
    recurrent = recurrences(scope)
    places = [(slot, decode(at)) for slot, at in reads(goal) if slot in recurrent and at.free <= goal.free]
    for (slot, late), (other, early) in permutations(places, 2):  # from one place in the sequence to another
        if slot == other and not early.is_constant and not (late - early).is_constant:
            yield late - early
    yield from (at for _, at in places)
    for fold in (fold for fold in folds(goal) if reads(fold)):
        inner = (part for part in subterms(fold.args[4]) if part.op in ("sum", "prod"))
        if recurrent_in(goal) or any(fold.args[0] in part.args[2].free for part in inner):
            yield decode(fold.args[2]) - decode(fold.args[1])


def _lengths(goal: Term, effort: int) -> Iterator[Poly]:
    for fold in folds(goal):
        if effort > 1 or not reads(fold) or fold.op == "prod":
            yield decode(fold.args[2]) - decode(fold.args[1])
    for total in sums_in([goal]) if effort > 1 else ():
        yield from (decode(high) - decode(low) for (low, high), _ in openings(total)[1:])
    if effort > 2:
        yield from (decode(a.args[-1]) for a in deep_atoms(goal) if a.op in ("pow", "gamma"))


def _slacks(goal: Term, n: Term, start: Term) -> Iterator[Poly]:
    """Room that a bound must keep for the terms still to come."""
    poly = side(goal)
    if goal.op != "ge" and goal.op != "gt":
        return
    for monomial, c in poly.terms.items():  # the last term of a telescoping sum
        for fold in (
            atom for atom, _ in monomial if atom.op == "sum" and recurrent_in(node("ge", poly.term, ONE))
        ):
            index, _, high, _, body = fold.args
            last = polynomial(substitute(body, {index: (decode(high) - UNIT).term}))
            if c > 0 and any(at is high for _, at in reads(last.term)):
                yield last * Poly.monomial((f for f in monomial if f[0] is not fold), c)
    if all(atom.op == "sum" and not reads(atom) for atom in poly.atoms if n in atom.free):
        room = polynomial(substitute(poly.term, {n: start}))
        ratio = (
            node("div", node("add", start, ONE), node("add", n, ONE))
            if start is num(0)
            else node("div", start, n)
        )
        for decay in (ratio, node("sqrt", ratio)):
            yield room * polynomial(decay)


def _split_power(scope: Scope, atom: Term, other: Term) -> tuple[Poly, Term] | None:
    """A power or an exponential, as another that is in sight times what is left."""
    if atom.op != other.op or atom.op not in ("exp", "pow") or atom.args[:-1] != other.args[:-1]:
        return None
    whole, part = decode(atom.args[-1]), other.args[-1]
    gap = whole - decode(part)
    if not 0 < len(gap.terms) <= len(whole.terms) or not gap.terms.keys().isdisjoint(
        decode(part).terms.keys() - {()}
    ):
        return None
    fact = (
        use(scope, 0, "pow.successor", atom.args[0], part) if atom.op == "pow" and gap.term is ONE else None
    )
    if fact is None:
        fact = use(scope, 0, f"{atom.op}.add", *atom.args[:-1], part, gap.term)
    value = Poly.atom(other) * polynomial(node(atom.op, *atom.args[:-1], gap.term))
    return None if fact is None else (value, fact)


def in_terms_of(scope: Scope, before: Term, after: Term) -> Rewriting:
    """The next case, with the sums and powers of this one."""
    rewriting = Rewriting(scope, side(after))
    for atom in sums_in([after]):  # the range that grows may be an inner one
        for (low, high), body in openings(atom)[1:]:
            last = (decode(high) - UNIT).term
            shorter = polynomial(total_of(body, (low, last)))
            longer = total_of(body, (low, high))
            if shorter.term in folds(before) and (fact := use(scope, 0, "last_term", longer)) is not None:
                rewriting.put(atom, shorter + polynomial(substitute(body.term, {INDEX: last})), fact)
    aligned(scope, rewriting, folds(before))
    for atom, other in product(deep_atoms(literal("ge", rewriting.poly)), deep_atoms(before)):
        if atom not in deep_atoms(before) and (found := _split_power(scope, atom, other)):
            rewriting.put(atom, *found)
    return rewriting


def _step(scope: Scope, counter: Term, before: Term, after: Term, effort: int) -> bool:
    """Write the next case in the terms of this one, and take this one from it."""
    if before.op not in LITERALS or after.op not in LITERALS:
        return scope.prove(after, effort)
    rewriting = in_terms_of(scope, before, after)
    for total in sums_in([before]):
        if known := sign(scope, Poly.atom(total), 1):
            scope.offer(known.fact)
    scope.treat_sums_as_numbers()
    goal = literal(after.op, rewriting.poly)
    moving = [
        m
        for m in side(before).terms
        if any(a.op in ("sum", "prod", *ENTRIES) and counter in a.free for a, _ in m)
    ]
    shared = [m for m in moving if goal.op in ("ge", "gt") and cofactor(side(goal), m).terms]
    known_already = Link(before, lambda: before)
    proved = any(subtract(scope, goal, known_already, m, effort) for m in shared[:1]) or scope.prove(
        goal, effort
    )
    return proved and scope.follows(after, goal, *rewriting.evidence)


def induct(
    scope: Scope, claim: Term, n: Term, start: Term, effort: int, next_case: Step | None = None
) -> bool:
    """The hypotheses speak of the actual n, so the claim is made for each length up to n.

    A caller's own way to the next case is tried before the first case, being the likelier to fail.
    """
    reached, now = normal(node("ge", n, start)), substitute(claim, {n: K})
    so_far = implication(node("le", K, n), now)
    step = implication(
        node("and", node("ge", K, start), so_far), substitute(so_far, {K: node("add", K, ONE)})
    )
    inner = scope.assuming(reached)
    inner.is_induction = True
    first = normal(substitute(claim, {n: start}))
    arbitrary = inner.arbitrary(K)
    assert arbitrary.variable is not None
    k = arbitrary.variable
    before, after = (normal(substitute(claim, {n: at})) for at in (k, node("add", k, ONE)))
    inside = arbitrary.assuming(normal(in_range(k, start, n)), before)
    if next_case and not (inner.plausible(first) and next_case(inside, before, after)):
        return False
    if not (inner.plausible(first) and inner.prove(first, effort)):
        return False
    if not next_case and not _step(inside, k, before, after, max(effort, 2)):
        return False
    each = normal(node("forall", K, step))
    for part in conjuncts(each):
        instance = normal(substitute(part.args[1], {part.args[0]: k})) if part.op == "forall" else None
        if instance is None or not arbitrary.follows(instance, inside.discharge(after)):
            return False
        arbitrary.generalize(part)
    everywhere = normal(node("forall", K, implication(node("ge", K, start), so_far)))
    if not inner.follows(everywhere, inner.axiom("induction", K, start, so_far), first, each):
        return False
    instances = [inner.derive(Instance(part, n)) for part in conjuncts(everywhere) if part.op == "forall"]
    goal = normal(claim)
    return inner.follows(goal, reached, *instances) and scope.follows(goal, reached, inner.discharge(goal))


def _on(scope: Scope, goal: Term, lengths: Iterable[Poly], effort: int) -> bool:
    if any(s.is_induction for s in scope.chain) or goal.op == "ne":
        return False
    plans: dict[Term, Term] = {}
    for length in lengths:
        for n in (a for a in length.atoms if a.op == "var" and length.terms.get(((a, 1),)) == 1):
            starts = ((Poly.atom(n) - length + Poly.constant(terms)).term for terms in (2, 1, 0))
            reached = (
                s
                for s in starts
                if n not in s.free and is_integer(s) and quickly(scope, normal(node("ge", n, s)))
            )
            if is_integer(n) and n not in plans and (start := next(reached, None)) is not None:
                plans[n] = start
    for n, start in list(plans.items())[:2]:
        for slack in (*_slacks(goal, n, start), Poly({})):
            room, stronger = literal("ge", slack), literal(goal.op, side(goal) - slack)
            if not (scope.plausible(stronger, thoroughly=True) and scope.prove(room, 1)):
                continue
            if induct(scope, stronger, n, start, effort):
                return scope.follows(goal, stronger, room)
    return False


def from_previous_case(scope: Scope, goal: Term, effort: int) -> bool:
    """The step of an induction that the author set up is taken as one of our own would be."""
    if goal.op == "ne" or not folds(goal):
        return False
    assumed = {fact for s in scope.chain[:-1] for fact in conjuncts(s.given)}
    for k in (s.variable for s in scope.chain if s.variable in goal.free):
        if k is not None and is_integer(k) and not k.data.shape:
            before = normal(substitute(goal, {k: node("sub", k, ONE)}))
            if before in assumed and _step(inner := scope.assuming(before), k, before, goal, max(effort, 2)):
                return scope.follows(goal, before, inner.discharge(goal))
    return False


def by_recurrence(scope: Scope, goal: Term, effort: int) -> bool:
    return _on(scope, goal, _recurring(scope, goal), effort)


def by_induction(scope: Scope, goal: Term, effort: int) -> bool:
    return _on(scope, goal, _lengths(goal, effort), effort)
