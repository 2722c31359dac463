"""Finds what links the sums in sight, and then reasons about them as plain numbers."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import permutations, product

from ...kernel.certificate import Product
from ...kernel.logic import LITERALS, conjoin, literal, side
from ...kernel.normal import normal, polynomial
from ...kernel.poly import UNIT, Poly, decode, is_integer
from ...terms.term import FALSE, ONE, ZERO, Term, conjuncts, in_range, node, substitute
from ..algebra import ENTRIES, atoms, cofactor, deep_atoms, is_closed, quotient
from ..arithmetic.equations import Rewriting, tidy
from ..arithmetic.saturate import reads
from ..arithmetic.signs import sign
from ..notes import Chore, Note
from ..scope import FEW_POINTS, Scope
from . import cauchy, series
from .links import Link, as_numbers, subtract, sums_in
from .ranges import aligned
from .sums import (
    INDEX,
    Limits,
    each_term,
    gathered,
    may_hold,
    openings,
    ranges_of,
    summed,
    termwise,
    total_of,
)

MAX_SUMS = 8  # that are compared in pairs
MAX_LINKS = 14

_SUMMED: Note[dict[tuple[Term, Term, Term], list[Link]]] = Note(dict)
_SUBTRACTING: Note[set[Term]] = Note(set)
_TERM_BOUNDED: Chore[tuple[Term, Term]] = Chore()


def _sum_of_fact(
    scope: Scope, body: Poly, limits: Limits, op: str, evidence: Sequence[Term], fact: Term
) -> Term | None:
    total = summed(scope, body, limits, 1, op)
    return fact if total is not None and scope.follows(fact, total, *evidence) else None


def _summed_facts(scope: Scope, in_sight: list[Term], ranges: Sequence[Limits] = ()) -> Iterator[Link]:
    """Each fact about every index, summed as it is, and with the weights that it has in the sums in sight."""
    terms = [opening for atom in in_sight for opening in openings(atom)]
    spans = list(dict.fromkeys([*(limits for limits, _ in terms), *ranges]))[:2]
    for fact in (fact for fact in scope.facts() if fact.op == "forall"):
        for limits, body, op in each_term(fact) or [t for span in spans for t in each_term(fact, span)]:
            own = [m for m in body.terms if any(INDEX in atom.free for atom, _ in m)]
            found = (cofactor(term, m) for over, term in terms if over == limits for m in own)
            weights = dict.fromkeys([UNIT.term, *(w.term for w in found if w.terms and len(own) == 1)])
            for weight in map(decode, weights) if len(body.terms) > 1 else ():
                known, key = _SUMMED.of(scope), (fact, body.term, weight.term)
                if key not in known:
                    known[key] = _summed_fact(scope, weight, body, limits, op)
                yield from known[key]


def _summed_fact(scope: Scope, weight: Poly, body: Poly, limits: Limits, op: str) -> list[Link]:
    if op != "eq" and not may_hold(scope, node("ge", weight.term, ZERO), limits):
        return []
    shifted = aligned(scope, Rewriting(scope, polynomial(total_of(weight * body, limits))), [])
    plain = tidy(scope, shifted.poly)
    result, evidence = literal(op, plain.poly), shifted.evidence + plain.evidence
    prove = partial(_sum_of_fact, scope, weight * body, limits, op, evidence, result)
    return [Link(result, prove)] if result.op in LITERALS else []


def _are_alike(short: Poly, long: Poly) -> bool:
    """Whether one term is the other times a factor, or a test of it."""
    if len(short.terms) != 1 or len(long.terms) != 1 or long.term.height > 1:
        return False
    if long.term.op == "indicator":
        return short.is_constant or (short.term.op in ENTRIES and reads(short.term) == reads(long.term))
    extra = quotient(next(iter(long.terms)), next(iter(short.terms)))
    return not short.is_constant and extra is not None and len(extra) == 1


def _comparisons(scope: Scope, sums: list[Term], thoroughly: bool) -> Iterator[Link]:
    terms = list(
        dict.fromkeys((limits, body.term) for atom in sums[:MAX_SUMS] for limits, body in openings(atom))
    )
    terms += dict.fromkeys((limits, ONE) for limits, _ in terms)
    for (limits, short), (other, long) in permutations(terms, 2):
        is_filter = any(atom.op == "indicator" for atom in decode(long).atoms)
        if limits == other and (is_filter or thoroughly) and _are_alike(decode(short), decode(long)):
            gap = decode(short) - decode(long)
            for body in (gap, -gap) if len(scope.models) == FEW_POINTS else (gap,):
                if may_hold(scope, node("ge", body.term, ZERO), limits):
                    fact = literal("ge", polynomial(total_of(body, limits)))
                    yield Link(fact, partial(summed, scope, body, limits, 1))


def _subjects(formula: Term) -> frozenset[Term]:
    """What a fact is about: its sums, entries and maxima, and failing these its real variables."""
    found = deep_atoms(formula)
    return frozenset(
        a for a in found if a.op in ENTRIES or (a.op in ("sum", "maximum") and a.args[4].op != "num")
    )


def _near(scope: Scope, goal: Term) -> list[Term]:
    """The stated facts with sums that the goal may depend on, nearest first."""
    stated = [f for s in scope.chain for f in conjuncts(s.given) if f.op in LITERALS]
    stated = list(dict.fromkeys([*stated, *(f for f in scope.facts() if f.op in LITERALS and f.height)]))
    reach = {a for a in deep_atoms(goal) if not is_integer(a) or a.height}
    found: dict[Term, None] = {}
    for _ in range(2):
        found |= dict.fromkeys(f for f in stated if not reach.isdisjoint(deep_atoms(f)))
        reach |= {a for f in found for a in deep_atoms(f) if not is_integer(a) or a.height}
    root = conjuncts(scope.chain[-1].given)
    return [f for f in dict.fromkeys([*found, *(f for f in stated if f in root)]) if f.height]


def _useful(links: list[Link], goal: Term, facts: list[Term]) -> list[Link]:
    """Those that lead to the goal, and have no sum of which nothing else speaks."""
    anchored = frozenset().union(*map(_subjects, [goal, *facts]))
    while True:
        uses = Counter(atom for link in links for atom in _subjects(link.fact))
        origins = Counter((atom, link.fact) for link in links for atom in _subjects(link.fact))
        kept = [
            link
            for link in links
            if all(
                a in anchored or a.op != "sum" or uses[a] > origins[a, link.fact]
                for a in _subjects(link.fact)
            )
        ]
        if len(kept) == len(links):
            break
        links = kept
    reach = {a for a in deep_atoms(goal) if not is_integer(a) or a.op != "var"}
    chosen: dict[Term, Link] = {}
    for _ in range(3):
        chosen |= {link.fact: link for link in links if not reach.isdisjoint(_subjects(link.fact))}
        linked = [*chosen, *(f for f in facts if not reach.isdisjoint(deep_atoms(f)))]
        reach = reach.union(*map(_subjects, linked))
    return list(chosen.values())[:MAX_LINKS]


def by_totals(scope: Scope, goal: Term, effort: int) -> bool:
    facts = _near(scope, goal)
    sums = sums_in([goal, *facts])
    if not sums and not any(atom.op in (*ENTRIES, "maximum") for atom in deep_atoms(goal)):
        return False
    links = list(_summed_facts(scope, sums))
    links += series.links(scope, sums_in([goal, *facts, *(link.fact for link in links)]))
    aim = conjoin(facts) if goal is FALSE else goal
    near = [link.fact for link in links if not set(sums).isdisjoint(deep_atoms(link.fact))]
    links += cauchy.links(scope, [goal, *facts])
    links += _comparisons(
        scope, sums_in([goal, *facts, *near]), effort > 1 and len(scope.models) == FEW_POINTS
    )
    links = _useful(links, aim, facts)
    found = [fact for link in links if (fact := link.prove()) is not None]
    for atom in sums_in([goal, *facts, *found])[: 2 * MAX_SUMS] if found or facts else ():
        if known := sign(scope, Poly.atom(atom), 1 if atom in sums[:MAX_SUMS] and effort > 1 else 0):
            found.append(known.fact)
    return bool(found) and as_numbers(scope, goal, [f for f in found if f.op in LITERALS], effort)


def by_summed_bound(scope: Scope, goal: Term, effort: int) -> bool:
    """Remove a sum, or n times a bound on n terms, by a summed fact that says the same at more length."""
    if goal.op not in ("ge", "gt") or not goal.height:
        return False
    for link in _summed_facts(scope, [], ranges_of(side(goal))):
        poly, busy = side(link.fact), _SUBTRACTING.of(scope.session)
        if (
            link.fact.op != "ge"
            or link.fact in busy
            or (len(poly.terms) < 3 and effort < 2 and poly.term.height < 2)
        ):
            continue
        pivots = [
            m for m in poly.terms if (len(m) > 1 or m and m[0][0].height) and cofactor(side(goal), m).terms
        ]
        busy.add(link.fact)
        try:
            if any(subtract(scope, goal, link, pivot, effort) for pivot in pivots[:2]):
                return True
        finally:
            busy.remove(link.fact)
    return False


def by_weights(scope: Scope, goal: Term, effort: int) -> bool:
    """Where weights add up to a number, share among them what stands outside the goal's sums."""
    if goal.op == "ne":
        return False
    ranges = ranges_of(side(goal))
    stated = [f for s in scope.chain for f in conjuncts(s.given)]
    drawn = (f for f in scope.facts() if f.op == "eq" and set(reads(f)) <= set(reads(goal)))
    for fact in (f for f in dict.fromkeys([*stated, *drawn]) if f.op == "eq" and f.height):
        known = side(fact)
        for limits in (r for r in ranges_of(known) if r in ranges and len(known.terms) == 2):
            total = gathered(known, limits)[1]
            if len(total.terms) != 1:
                continue
            weight = cofactor(gathered(side(goal), limits)[1], *total.terms).scaled(1 / total.leading)
            shared = literal(goal.op, side(goal) - weight * known)
            if weight.terms and (
                scope.knows(shared) or shared.op in LITERALS and termwise(scope, shared, effort)
            ):
                return scope.follows(goal, shared, scope.derive(Product((fact,), weight.term)))
    return False


def by_other_sum(scope: Scope, goal: Term, effort: int) -> bool:
    """Compare the goal's sums term by term with those of a stated inequality."""
    ranges = set(ranges_of(side(goal))) if goal.op in ("ge", "gt") else set()
    for fact in (f for s in scope.chain for f in conjuncts(s.given) if f.op in ("ge", "gt") and ranges):
        is_other = ranges.intersection(ranges_of(side(fact))) and set(sums_in([fact])).isdisjoint(atoms(goal))
        if is_other and side(fact).offset and len(scope.models) == FEW_POINTS:
            rest = literal("ge" if fact.op == "gt" else goal.op, side(goal) - side(fact))
            if scope.plausible(rest, thoroughly=True) and termwise(scope, rest, effort):
                return scope.follows(goal, rest, fact)
    return False


def with_terms(scope: Scope, goal: Term, effort: int) -> bool:
    """Not a proof: an entry in the goal is at most a stated sum of such entries, if none is negative."""
    indices = sorted({i for _, i in reads(goal) if is_closed(i)}) if not goal.height else []
    stated = [f for f in conjuncts(scope.chain[-1].given) if f.op in LITERALS and len(atoms(f)) <= 3]
    for atom, index in product(sums_in(stated), indices):
        limits, body = openings(atom)[0]
        term = polynomial(substitute(body.term, {INDEX: index}))
        is_in_goal = set(term.atoms) <= set(deep_atoms(goal))
        is_tested = term.term.op == "indicator" and _subjects(term.term.args[0]) == _subjects(goal)
        if (is_in_goal or is_tested) and _TERM_BOUNDED.first_time(scope, (atom, index)):
            needed = [normal(in_range(index, *limits)), literal("ge", Poly.atom(atom))]
            fact = literal("ge", Poly.atom(atom) - term)
            if all(scope.prove(part, 0) for part in needed) and termwise(scope, fact, 1):
                scope.offer(fact)
                if is_tested:
                    scope.offer(scope.axiom("indicator", *term.term.args))
    return False
