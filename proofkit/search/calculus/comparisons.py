"""Goals about integrals and series that have no closed form: bring them to one range, and compare terms."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice, product

from flint import fmpq

from ...errors import Rejected
from ...kernel.areas import area
from ...kernel.calculus import slope
from ...kernel.logic import literal, side
from ...kernel.normal import polynomial
from ...kernel.poly import UNIT, Poly, decode
from ...terms.kinds.row import NUMBER
from ...terms.term import INFINITY, TRUE, Term, node, num, substitute
from ..algebra import atoms, coefficients
from ..analysis.expressions import at, branches, call, linear_in, parts
from ..analysis.regions import rounded
from ..analysis.samples import value_of
from ..arithmetic.equations import Rewriting
from ..arithmetic.signs import Signed, as_inequalities, multiply
from ..axioms import use
from ..scope import Scope
from .identities import PLAIN, equal, rewritten
from .integrals import along, by_primitive, integral_value, split
from .pieces import is_concrete
from .primitives import in_powers, over
from .reasoning import NOTHING, at_least, by_axiom, exists, has, holds, put_in, same, sign, signed
from .series import as_area, by_height, index_offset, potential_bound, series_in, series_value, shifted, tail
from .totals import Inside, weighted

MAX_STEPS = 12
MAX_BOUNDS = 6
TAIL = 16  # from where an integrand is bounded, and no longer enclosed
PEELED = (-1, 0, 3, 20)  # terms of a series that are added up before the rest is compared with an integral

EVALUATE = {"integral": integral_value, "series": series_value}


def totals_in(poly: Poly) -> list[Term]:
    return [atom for atom in poly.atoms if atom.op in EVALUATE]


def _unshifted(scope: Scope, total: Term, poly: Poly) -> Poly | None:
    """The same total, with its arbitrary function read at the variable itself."""
    if total.op == "series":
        return shifted(scope, total, index_offset(total))
    inside = Inside(scope, total)
    places = [decode(a.args[1]) for a in parts(inside.body.term) if a.op == "apply" and inside.x in a.free]
    line = in_powers(places[0], inside.x) if len({place.term for place in places}) == 1 else None
    if line is None or len(line) != 2 or places[0].term is inside.x:
        return None
    changed = along(inside, over(-line[0], line[1]), call("inv", line[1]))
    if changed is None:
        return None
    there = Inside(scope, changed)
    plain = rewritten(there.here, there.body, PLAIN)
    value = Poly.atom(there.of(plain))
    links = (same(Poly.atom(changed), other) for other in (Poly.atom(total), value))
    is_same = there.combine(plain, [(UNIT, there.body)]) and scope.follows(
        same(Poly.atom(total), value), *links
    )
    return value if is_same else None


def _cut(scope: Scope, total: Term, poly: Poly) -> Poly | None:
    """The total in two parts, where another range in the polynomial ends inside its own."""
    kinds = ("integral",) if total.op == "integral" else ("series", "sum")
    others = (atom for atom in poly.atoms if atom.op in kinds and atom is not total)
    ends = {end for other in others for end in other.args[1 : 2 if other.op == "series" else 3]}
    for end in sorted(end for end in ends if end.type == NUMBER and end not in total.args[1:-1]):
        if total.op == "series":
            found = tail(scope, total, decode(end))
        else:
            found = (
                Poly.total(map(Poly.atom, halves)) if (halves := split(scope, total, decode(end))) else None
            )
        if found is not None:
            return found
    return None


def _aligned(scope: Scope, poly: Poly) -> Rewriting:
    rewriting, seen = Rewriting(scope, poly), {poly.term}
    for _ in range(MAX_STEPS):
        own = totals_in(rewriting.poly)
        is_alone = len(own) + sum(atom.op == "sum" for atom in rewriting.poly.atoms) < 2
        moves = ((total, move(scope, total, rewriting.poly)) for move in (_unshifted, _cut) for total in own)
        if is_alone or not any(new and new.term is not old and rewriting.put(old, new) for old, new in moves):
            break
        if rewriting.poly.term in seen:
            break
        seen.add(rewriting.poly.term)
    return rewriting


def _gathered(scope: Scope, poly: Poly, first: Term) -> tuple[Inside, Poly] | None:
    """One total for all those over the first one's range, and the rest, which together are the polynomial."""
    inside, terms, rest = Inside(scope, first), [], poly
    for total in (t for t in totals_in(poly) if t.op == first.op and t.args[1:-1] == first.args[1:-1]):
        rest, *weight = coefficients(rest, total)
        if len(weight) > 1 or (weight and totals_in(weight[0])):
            return None
        terms += [(w, inside.term_of(total)) for w in weight]
    body = Poly.total(weight * part for weight, part in terms)
    return (Inside(scope, inside.of(body)), rest) if inside.combine(body, terms) else None


def _vanishes(scope: Scope, goal: Term, poly: Poly, effort: int) -> bool:
    facts = []
    while totals := totals_in(poly):
        if not (found := _gathered(scope, poly, totals[0])):
            return False
        inside, rest = found
        if not (equal(inside.here, inside.body) or inside.here.prove(same(inside.body), effort)):
            return False
        if inside.combine(inside.body, []) is None:
            return False
        facts += [same(Poly.atom(inside.total), poly - rest), same(Poly.atom(inside.total))]
        poly = rest
    return (equal(scope, poly) or scope.prove(same(poly), effort)) and scope.follows(goal, same(poly), *facts)


def _from_claim(inside: Inside, rest: Poly) -> Iterator[tuple[Poly, Poly]]:
    """Where the rest depends on an end of the range, the term whose total it would be, and its primitive."""
    x, total = Poly.atom(inside.x), inside.total
    for end, direction in zip(total.args[1:-1], (1, -1), strict=False):
        for v in (v for v in sorted(end.free & rest.term.free) if v not in inside.body.term.free):
            if v not in (offset := decode(end) - Poly.atom(v)).term.free:
                height = signed(put_in(rest, v, x - offset), direction)
                with suppress(Rejected):
                    step = put_in(height, inside.x, x + UNIT) - height
                    yield (step if total.op == "series" else slope(height, inside.x)), height


def _near_a_point(inside: Inside, rest: Poly) -> Iterator[Poly]:
    """The term with what a stated Lipschitz or smoothness constant allows, seen from a point in the goal."""
    calls = [atom for atom in (rest + inside.body).atoms if atom.op == "apply" and len(atom.args) == 2]
    stated = (a for a in atoms(inside.scope.chain[-1].given) if a.op in ("lipschitz", "smooth"))
    for quality, moving, fixed in product(stated, calls, calls):
        f = moving.args[0]
        if (
            f is fixed.args[0]
            and f in quality.free
            and inside.x in moving.free
            and inside.x not in fixed.free
        ):
            step, constant = decode(moving.args[1]) - decode(fixed.args[1]), decode(quality.args[1])
            line, error = Poly.atom(fixed), constant * call("abs", step)
            if quality.op == "smooth":
                line += (
                    polynomial(node("derivative", inside.x, fixed.args[1], node("apply", f, inside.x))) * step
                )
                error = constant * (step * step).scaled(fmpq(1, 2))
            yield from (at(inside.body, moving, line + signed(error, d)) for d in (-1, 1))


def _minorants(inside: Inside, rest: Poly) -> Iterator[tuple[Poly, Poly | None]]:
    """Terms that may lie below the total's own, the plainest first. Some come with a primitive."""
    yield NOTHING, None
    low, high = inside.total.args[1], inside.total.args[-2]
    if inside.total.op == "integral" and low.type == high.type == NUMBER and rest.terms:
        yield over(-rest, decode(high) - decode(low)), None
    for smaller in islice(inside.lower_bounds(inside.body), MAX_BOUNDS):
        yield smaller, None
        yield from ((least, None) for least in islice(inside.lower_bounds(smaller), 2))
    yield from ((smaller, None) for smaller in _near_a_point(inside, rest))
    if is_concrete(rest + inside.body, inside.x) and not any(atom.height for atom in rest.atoms):
        yield from _from_claim(inside, rest)
    yield from ((smaller, None) for smaller in islice(inside.simpler_terms(), MAX_BOUNDS))


def _total_of(inside: Inside, poly: Poly, height: Poly | None) -> Poly | None:
    if not poly.terms:
        return NOTHING
    own = inside.of(poly)
    found = height and (by_primitive if own.op == "integral" else by_height)(
        Inside(inside.scope, own), height
    )
    return found or EVALUATE[own.op](inside.scope, own)


def _is_above(inside: Inside, smaller: Poly, op: str, effort: int) -> bool:
    gap = inside.body - smaller
    return inside.here.plausible(literal(op, gap)) and (
        inside.here.prove(literal(op, gap), effort)
        or (op == "ge" and equal(inside.here, gap) and inside.here.follows(at_least(gap), same(gap)))
    )


def _compared(inside: Inside, smaller: Poly, value: Poly, op: str) -> list[Term]:
    """Facts from which the total is no less than that of a term known to be smaller, which has this value."""
    gap, parts = inside.body - smaller, weighted((1, inside.body), (-1, smaller))
    if (total := inside.combine(gap, parts)) is None or not inside.has_sign(gap, op):
        return []
    own, other = (Poly.atom(inside.of(poly)) for poly in (gap, smaller))
    return [literal(op, own), same(own, total), *[same(other, value)] * bool(smaller.terms)]


def _by_minorant(scope: Scope, goal: Term, inside: Inside, rest: Poly, effort: int) -> bool:
    link = same(Poly.atom(inside.total), side(goal) - rest)
    for smaller, height in _minorants(inside, rest):
        for own, left in (("ge", goal.op), *[("gt", "ge")] * (goal.op == "gt")):
            if not smaller.terms and not scope.plausible(literal(left, rest)):
                continue
            if (
                not _is_above(inside, smaller, own, effort)
                or (value := _total_of(inside, smaller, height)) is None
            ):
                break
            if is_so(scope, easier := literal(left, rest + value), effort):
                return scope.follows(goal, link, easier, *_compared(inside, smaller, value, own))
    return False


def is_so(scope: Scope, goal: Term, effort: int) -> bool:
    """Prove a comparison of closed forms, which is often an identity."""
    if goal.op in ("eq", "ge") and equal(scope, side(goal)):
        return scope.follows(goal, same(side(goal)))
    return scope.prove(goal, effort)


def _by_reflection(scope: Scope, goal: Term, inside: Inside, rest: Poly, effort: int) -> bool:
    """Average an integrand with its mirror image, which is all that convexity needs."""
    low, high = inside.total.args[1], inside.total.args[-2]
    if (
        inside.total.op != "integral"
        or not low.type == high.type == NUMBER
        or is_concrete(inside.body, inside.x)
    ):
        return False
    if (mirrored := along(inside, decode(low) + decode(high), -UNIT)) is None or mirrored.args[1:3] != (
        low,
        high,
    ):
        return False
    both = side(goal) + rest + Poly.atom(mirrored)
    facts = (
        same(Poly.atom(inside.total), side(goal) - rest),
        same(Poly.atom(inside.total), Poly.atom(mirrored)),
    )
    doubled = literal(goal.op, both)
    found = _gathered(scope, side(doubled), mirrored) if doubled.op == goal.op else None
    return bool(found and _by_minorant(scope, doubled, *found, effort)) and scope.follows(
        goal, doubled, *facts
    )


def _as_integral(scope: Scope, rewriting: Rewriting, total: Term, low: Poly) -> bool:
    """Put the integral of a step function from `low` on in place of a series or a sum."""
    k, start = total.args[:2]
    offset = decode(start) - low
    if total.op == "series":
        moved = shifted(scope, total, offset)
        own = None if moved is None else series_in(moved)
    else:
        body = substitute(total.args[4], {k: node("add", k, offset.term)})
        own = node("sum", k, low.term, (decode(total.args[2]) - offset).term, TRUE, body)
        moved = polynomial(own) if use(scope, 0, "shift", total, (-offset).term) is not None else None
    if moved is None or own is None:
        return False
    steps = as_area(own)
    is_area = by_axiom(scope, has(steps, moved), "staircase", own)
    return is_area and rewriting.put(
        total, Poly.atom(steps), has(steps, moved), same(Poly.atom(total), moved)
    )


def _against_integral(scope: Scope, goal: Term, effort: int) -> bool:
    """Compare a sum or a series with an integral, as the area under its steps."""
    poly = side(goal)
    areas = [atom for atom in poly.atoms if atom.op == "integral" and atom.args[1].type == NUMBER]
    sums = [atom for atom in poly.atoms if atom.op == "series" or (atom.op == "sum" and atom.args[3] is TRUE)]
    if len(areas) != 1 or len(sums) != 1 or (sums[0].op == "series") == (areas[0].args[2].type == NUMBER):
        return False
    for rewriting, total in _peeled(scope, poly, sums[0], areas[0]):
        if _as_integral(scope, rewriting, total, decode(areas[0].args[1])) and rewriting.proves(goal, effort):
            return True
    return False


def _peeled(scope: Scope, poly: Poly, total: Term, integral: Term) -> Iterator[tuple[Rewriting, Term]]:
    """The sum, as long as the integral's range: as it is, or without its first or last term."""
    k, start = total.args[:2]
    if total.op == "series":
        yield Rewriting(scope, poly), total
        if (parts := tail(scope, total, decode(start) + UNIT)) and (rewriting := Rewriting(scope, poly)).put(
            total, parts
        ):
            yield rewriting, series_in(parts)
        return
    surplus = decode(total.args[2]) - decode(start) - decode(integral.args[2]) + decode(integral.args[1])
    if not surplus.terms:
        yield Rewriting(scope, poly), total
    for middle in (decode(start) + UNIT, decode(total.args[2]) - UNIT) if surplus.term is UNIT.term else ():
        if (fact := use(scope, 1, "split", total, middle.term)) is not None:
            halves = [
                polynomial(node("sum", k, *ends, *total.args[3:]))
                for ends in ((start, middle.term), (middle.term, total.args[2]))
            ]
            if (rewriting := Rewriting(scope, poly)).put(total, Poly.total(halves), fact):
                yield from ((rewriting, half.term) for half in halves if half.term.op == "sum")


def _by_integral_test(scope: Scope, goal: Term, inside: Inside, rest: Poly, effort: int) -> bool:
    """A series of known terms is no less than some of them and the integral of the others."""
    k, start, link = inside.x, decode(inside.total.args[1]), same(Poly.atom(inside.total), side(goal) - rest)
    if inside.total.op != "series" or not is_concrete(inside.body, k):
        return False
    is_negative = not inside.here.prove(at_least(inside.body), 1)
    for count in PEELED[1 - is_negative : 2 + effort]:
        low = start + Poly.constant(count)
        if (parts := tail(scope, inside.total, low + Poly.constant(is_negative))) is None:
            return False
        rewriting = Rewriting(scope, parts)
        if not _as_integral(scope, rewriting, series_in(parts), low):
            return False
        steps = Inside(scope, next(atom for atom in rewriting.poly.atoms if atom.op == "integral"))
        curve = put_in(inside.body, k, Poly.atom(steps.x))
        if (value := _total_of(steps, curve, None)) is None or totals_in(value):
            curve = value = NOTHING
        easier = literal(goal.op, rest + rewriting.poly - Poly.atom(steps.total) + value)
        if scope.plausible(easier) and _is_above(steps, curve, "ge", effort) and is_so(scope, easier, effort):
            facts = same(Poly.atom(inside.total), parts), *rewriting.evidence
            return scope.follows(goal, link, easier, *facts, *_compared(steps, curve, value, "ge"))
    return False


def _by_quadrature(scope: Scope, goal: Term, effort: int) -> bool:
    """An integral with no variables in it is enclosed, apart from its tails."""
    for integral in (t for t in totals_in(side(goal)) if t.op == "integral" and not t.free):
        rest, *weight = coefficients(side(goal), integral)
        low, high = integral.args[1:3]
        if low.type != NUMBER or high.type != NUMBER:
            if _by_cutting_tail(scope, goal, integral, effort):
                return True
            continue
        if (
            len(weight) != 1
            or not (ball := area(integral)).is_finite()
            or not (direction := sign(scope, weight[0]))
        ):
            continue
        least, most = (num(rounded(ball - fmpq(d, 2**50), d, 48)) for d in (1, -1))
        bound = decode(least if direction > 0 else most)
        gap = signed(Poly.atom(integral) - bound, direction)
        if holds(scope, at_least(decode(high), decode(low))) and by_axiom(
            scope, at_least(gap), "enclosed_integral", integral, least, most
        ):
            product = multiply(scope, [Signed("gt", signed(weight[0], direction)), Signed("ge", gap)])
            easier = literal(goal.op, rest + weight[0] * bound)
            return scope.prove(easier, effort) and scope.follows(goal, easier, product.fact)
    return False


def _by_cutting_tail(scope: Scope, goal: Term, integral: Term, effort: int) -> bool:
    end = integral.args[1] if integral.args[2] is INFINITY else integral.args[2]
    if end.type == NUMBER and not abs(value_of(decode(end))) < TAIL:
        return False
    cut = Poly.constant(0 if end.type != NUMBER else TAIL if integral.args[2] is INFINITY else -TAIL)
    rewriting, halves = Rewriting(scope, side(goal)), split(scope, integral, cut)
    return (
        bool(halves)
        and rewriting.put(integral, Poly.total(map(Poly.atom, halves)))
        and rewriting.proves(goal, effort)
    )


def _by_potential(scope: Scope, goal: Term, effort: int) -> bool:
    for series in (total for total in totals_in(side(goal)) if total.op == "series"):
        rest, *weight = coefficients(side(goal), series)
        if (
            len(weight) == 1
            and (bound := potential_bound(scope, series))
            and holds(scope, at_least(-weight[0]))
        ):
            gap = multiply(scope, [Signed("ge", -weight[0]), Signed("ge", bound - Poly.atom(series))])
            if is_so(scope, easier := literal(goal.op, rest + weight[0] * bound), effort):
                return scope.follows(goal, easier, gap.fact)
    return False


def by_both_signs(
    scope: Scope, goal: Term, effort: int, is_wanted: Callable[[Poly], object] = totals_in
) -> bool:
    """An upper bound on the size of a term with totals is two bounds on the term."""
    for size in (a for a in side(goal).atoms if a.op == "abs" and is_wanted(decode(a.args[0]))):
        line = linear_in(side(goal), size)
        if goal.op in ("ge", "gt") and line and line[1].is_constant and line[1].offset < 0:
            both = [literal(goal.op, line[0] + line[1] * branch) for branch in branches(size)]
            if all(scope.prove(half, effort) for half in both):
                return scope.follows(goal, *both, scope.axiom("abs.cases", *size.args))
    return False


def by_comparing(scope: Scope, goal: Term, effort: int) -> bool:
    totals = totals_in(side(goal))
    if not totals or not all(scope.knows(exists(t)) or EVALUATE[t.op](scope, t) for t in totals):
        return False
    if goal.op == "ne":
        return False
    if goal.op != "eq" and _by_potential(scope, goal, effort):
        return True
    if literal(goal.op, (rewriting := _aligned(scope, side(goal))).poly) is not goal and rewriting.proves(
        goal, effort
    ):
        return True
    if goal.op == "eq":
        return _vanishes(scope, goal, side(goal), effort) or (
            effort > 1 and as_inequalities(scope, goal, effort)
        )
    if _by_quadrature(scope, goal, effort) or _against_integral(scope, goal, effort):
        return True
    for first in {total.args[1:-1]: total for total in totals}.values():
        found = _gathered(scope, side(goal), first)
        if found and any(
            way(scope, goal, *found, effort) for way in (_by_minorant, _by_integral_test, _by_reflection)
        ):
            return True
    return False
