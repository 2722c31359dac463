"""Series: that they converge absolutely, and their closed forms."""

from __future__ import annotations

from collections.abc import Iterator

from flint import fmpq

from ...kernel.axioms import axiom
from ...kernel.axioms.series import MAX_DEGREE, limit_of_sequence
from ...kernel.certificate import Instance, has_sort
from ...kernel.logic import conjoin, side
from ...kernel.normal import normal, polynomial
from ...kernel.poly import UNIT, Monomial, Poly, decode, is_integer
from ...terms.term import INFINITY, TRUE, ZERO, Term, conjuncts, fresh, node, num, substitute, whole
from ..algebra import coefficients, factors, kinds_in, literals
from ..analysis.expressions import call, parts, power
from ..arithmetic.saturate import notice
from ..arithmetic.signs import Signed, multiply
from ..scope import Scope
from ..sums.sums import INDEX
from .approach import growth
from .identities import equal
from .integrals import integral_value
from .limits import towards
from .pieces import border, is_concrete, pieces, zeros
from .primitives import in_powers, over, partial_fractions, with_multipliers
from .rational import lowest, ratio
from .reasoning import (
    NOTHING,
    REAL,
    at_least,
    by_axiom,
    exists,
    has,
    holds,
    moving_parts,
    positive,
    put_in,
    remembered,
    same,
    sign,
    wish,
)
from .totals import Inside, canonical_total, existing

MAX_STEP = 4  # between two terms that cancel in a telescoping series


def series_value(scope: Scope, series: Term) -> Poly | None:
    """A closed form, or one in simpler series, or at least the series itself if it converges absolutely."""
    return _simpler(scope, series) or (Poly.atom(series) if is_summable(scope, series) else None)


@remembered
def _simpler(scope: Scope, series: Term) -> Poly | None:
    inside = Inside(scope, series)
    if holds(scope, normal(whole(series.args[1]))):
        if (simpler := inside.plainer()).term is not inside.body.term:
            return inside.from_parts([(UNIT, simpler)], series_value)
        for way in (_past_kinks, _as_power_series, _by_telescoping, _by_linearity):
            if (value := way(inside)) is not None:
                return value
    return None


def _by_linearity(inside: Inside) -> Poly | None:
    return inside.by_linearity(series_value)


# Moving the start


def _link(scope: Scope, series: Term, other: Term, rest: Poly, name: str, argument: Poly) -> Poly | None:
    """The series as another and a rest, by an axiom that makes either exist if the other does."""
    if not (scope.knows(exists(series)) or scope.knows(exists(other)) or series_value(scope, other)):
        return None
    value = Poly.atom(other) + rest
    return (
        value
        if by_axiom(scope, conjoin([exists(other), has(series, value)]), name, series, argument.term)
        else None
    )


def shifted(scope: Scope, series: Term, offset: Poly) -> Poly | None:
    """The same series, with k + offset in place of its index k."""
    k, start, body = series.args
    moved = put_in(decode(body), k, Poly.atom(k) + offset)
    other = canonical_total(node("series", k, (decode(start) - offset).term, moved.term))
    return _link(scope, series, other, NOTHING, "series_shift", offset) if offset.terms else Poly.atom(series)


def tail(scope: Scope, series: Term, middle: Poly) -> Poly | None:
    """The series as its terms before the middle, and the series of the others."""
    k, start, body = series.args
    if middle.term is start:
        return Poly.atom(series)
    if not holds(scope, conjoin([at_least(middle, decode(start)), normal(whole(middle.term))])):
        return None
    head = polynomial(node("sum", k, start, middle.term, TRUE, body))
    return _link(
        scope, series, canonical_total(node("series", k, middle.term, body)), head, "series_tail", middle
    )


def series_in(poly: Poly) -> Term:
    """The series among the terms that `shifted` or `tail` gives."""
    return next(atom for atom in poly.atoms if atom.op == "series")


def _from(inside: Inside, moved: Poly | None) -> Poly | None:
    if moved is None or (value := series_value(inside.scope, other := series_in(moved))) is None:
        return None
    facts = same(Poly.atom(inside.total), moved), same(Poly.atom(other), value)
    return inside.settle(moved - Poly.atom(other) + value, *facts)


def _past_kinks(inside: Inside) -> Poly | None:
    start = decode(inside.total.args[1])
    for point in (p for atom in pieces(inside.body, inside.x) for p in zeros(border(atom), inside.x)):
        for middle in (call("floor", point), call("floor", point) + UNIT):
            if holds(inside.scope, positive(middle - start)):
                return _from(inside, tail(inside.scope, inside.total, middle))
            if not holds(inside.scope, at_least(start, middle)):
                wish(inside.scope, positive(middle - start))
                return None
    return None


# Power series


def _geometric(kernel: Monomial, k: Term) -> tuple[Poly, Poly, Poly]:
    """A product as its geometric part at 0, that part's ratio, and the rest."""
    first, step, rest = UNIT, UNIT, UNIT
    for atom, count in kernel:
        own, times = (atom.args[0], -count) if atom.op == "inv" else (atom, count)
        line = in_powers(decode(own.args[-1]), k) if own.op in ("exp", "pow") else None
        if line is None or len(line) != 2 or any(k in base.free for base in own.args[:-1]):
            rest *= Poly.monomial([(atom, count)])
        else:
            start, rate = (power(call(own.op, *map(decode, own.args[:-1]), row), fmpq(times)) for row in line)
            first, step = first * start, step * rate
    return first, step, rest


def _standards(
    multiplier: Poly, step: Poly, rest: Poly, k: Term
) -> Iterator[tuple[Poly, str, tuple[Term, ...], int]]:
    """Weights for series in the table: an axiom, its arguments, and which of its series it is."""
    own = Poly.atom(k)
    factorial = call("inv", call("gamma", own + UNIT)).term
    if rest.term in (UNIT.term, factorial) and len(coefficients(multiplier, k)) <= MAX_DEGREE:
        for degree in reversed(range(len(rows := coefficients(multiplier, k)))):
            weight = [*coefficients(multiplier, k), *[NOTHING] * len(rows)][degree]
            multiplier -= weight * Poly.product(own - Poly.constant(n) for n in range(degree))
            name = "exponential_series" if rest.term is factorial else "geometric_series"
            yield from [(weight, name, (step.term, num(degree)), 0)] * bool(weight.terms)
    elif k not in multiplier.term.free:
        root = call("sqrt", step)
        constant, found = factors(step.term)
        if constant > 0 and all(count % 2 == 0 for _, count in found):
            root = call("sqrt", Poly.constant(constant)) * Poly.product(
                f ** (count // 2) for f, count in found
            )
        if rest.term is call("inv", own).term:
            yield multiplier, "logarithmic_series", (step.term,), 0
        elif rest.term is (call("inv", own) ** 2).term and step.term is UNIT.term:
            yield multiplier, "basel_series", (), 0
        elif rest.term is call("inv", call("gamma", own + own + UNIT)).term:
            yield multiplier, "hyperbolic_series", (root.term,), 0
        elif rest.term is call("inv", call("gamma", own + own + UNIT + UNIT)).term:
            yield multiplier * call("inv", root), "hyperbolic_series", (root.term,), 1


def _offset(inside: Inside) -> Poly:
    """The shift after which the terms may be those of a series in the table."""
    for atom in (a for a in inside.body.atoms if a.op == "inv" and inside.x in a.free):
        is_gamma = atom.args[0].op == "gamma"
        line = in_powers(decode(atom.args[0].args[0] if is_gamma else atom.args[0]), inside.x)
        if line is not None and len(line) == 2 and line[1].is_constant:
            offset = -call("floor", over(line[0] - Poly.constant(int(is_gamma)), line[1]))
            return offset if is_integer(offset.term) else NOTHING
    return decode(inside.total.args[1])


def _from_table(inside: Inside, name: str, args: tuple[Term, ...], which: int) -> tuple[Term, Poly] | None:
    """A series of the table from this one's start on, with its value."""
    scope, rule = inside.scope, axiom(name, args)
    premise, claim = rule.args if rule.op == "implies" else (TRUE, rule)
    written, value = [part for part in conjuncts(claim) if part.args[0].op == "series"][which].args
    standard, closed, start = canonical_total(written), polynomial(value), decode(inside.total.args[1])
    if not (holds(scope, normal(premise)) and by_axiom(scope, has(standard, closed), name, *args)):
        return None
    if (parts := tail(scope, standard, start)) is None:
        return None
    own = series_in(parts)
    closed_tail = closed - parts + Poly.atom(own)
    facts = has(standard, closed), same(Poly.atom(standard), parts)
    return (own, closed_tail) if scope.follows(same(Poly.atom(own), closed_tail), *facts) else None


def _table_parts(poly: Poly, k: Term) -> list[tuple[Poly, str, tuple[Term, ...], int]]:
    found = []
    for kernel, multiplier in with_multipliers(poly, k).items():
        first, step, rest = _geometric(kernel, k)
        if not (own := list(_standards(multiplier * first, step, rest, k))):
            return []
        found += own
    return found


def _as_power_series(inside: Inside) -> Poly | None:
    k, offset = inside.x, _offset(inside)
    if not (standards := _table_parts(put_in(inside.body, k, Poly.atom(k) + offset), k)):
        return None
    if offset.terms:
        return _from(inside, shifted(inside.scope, inside.total, offset))
    weighted, values = [], {}
    for weight, name, args, which in standards:
        if (found := _from_table(inside, name, args, which)) is None:
            return None
        values[found[0]] = found[1]
        weighted.append((weight, inside.term_of(found[0])))
    return inside.from_parts(weighted, series_value, values)


# Telescoping


def height_of(poly: Poly, k: Term) -> tuple[Poly, Poly]:
    """A term whose steps are the polynomial, but for a rest."""
    own, height = Poly.atom(k), NOTHING
    if all(in_powers(part, k) is not None for part in ratio(poly.term)):
        poles, rest = partial_fractions(poly, k)
        poly = rest + Poly.total(c * call("inv", line) ** order for c, line, order in poles)
    for _ in range(MAX_STEP * len(poly.terms)):
        groups = moving_parts(poly, k)
        terms = {Poly.monomial(monomial).term: weight for monomial, weight in groups.items() if monomial}
        earlier = (
            (decode(term), weight)
            for term, weight in terms.items()
            for n in range(1, MAX_STEP + 1)
            if len((moved := put_in(decode(term), k, own - Poly.constant(n))).terms) == 1
            and next(iter(moving_parts(moved, k))) in groups
        )
        if (found := next(earlier, None)) is None:
            break
        before = put_in(found[0] * found[1], k, own - UNIT)
        height, poly = height + before, poly - found[0] * found[1] + before
    return height, lowest(poly)


def is_height(inside: Inside, height: Poly) -> bool:
    step = put_in(height, inside.x, Poly.atom(inside.x) + UNIT) - height
    return equal(inside.here, step, inside.body) and inside.everywhere(same(step, inside.body))


def sequence_limit(scope: Scope, sequence: Poly, k: Term) -> Term | None:
    finder, limit = towards(scope, INFINITY, ZERO), limit_of_sequence(sequence.term, k)
    return finder.value(finder.of(limit.args[3], limit.args[0]))


def _by_telescoping(inside: Inside) -> Poly | None:
    k = inside.x
    height, rest = height_of(inside.body, k)
    if not height.terms:
        return None
    if rest.terms:
        step = put_in(height, k, Poly.atom(k) + UNIT) - height
        return (
            inside.from_parts([(UNIT, step), (UNIT, rest)], series_value) if _table_parts(rest, k) else None
        )
    return by_height(inside, height)


def by_height(inside: Inside, height: Poly) -> Poly | None:
    scope, k = inside.scope, inside.x
    if not is_height(inside, height) or (end := sequence_limit(scope, height, k)) is None or growth(end):
        return None
    if not (scope.knows(exists(inside.total)) or inside.keeps_sign() or is_summable(scope, inside.total)):
        return None
    value = decode(end) - put_in(height, k, decode(inside.total.args[1]))
    args, known = (
        (inside.written(inside.body), height.term),
        has(limit_of_sequence(height.term, k), decode(end)),
    )
    if not by_axiom(scope, has(inside.total, value), "telescoping", *args, using=(known,)):
        return None
    return inside.settle(value, has(inside.total, value))


# Convergence


def index_offset(total: Term) -> Poly:
    """The shift after which its first unknown sequence is read at the index itself."""
    k = total.args[0]
    places = (
        decode(a.args[1])
        for a in parts(total.args[-1])
        if a.op == "apply" and k in a.free and len(a.args) > 1
    )
    offsets = [Poly.atom(k) - place for place in places if k not in (Poly.atom(k) - place).term.free]
    return max(offsets, key=lambda offset: offset.offset, default=NOTHING)


def _from_stated(inside: Inside) -> bool:
    """It is a stated series, shifted or with another start."""
    scope, total = inside.scope, inside.total
    for other in existing(scope, "series"):
        moved = shifted(scope, other, index_offset(other) - index_offset(total))
        if moved is not None and inside.term_of(own := series_in(moved)).term is inside.body.term:
            tail(scope, own, decode(total.args[1])) or tail(scope, total, decode(own.args[1]))
    return scope.knows(exists(total))


def by_factor(inside: Inside, weight: Poly) -> bool:
    """Its terms are those of a series that converges, times a factor that has a limit."""
    scope, factor, other = inside.scope, over(inside.body, weight), inside.of(weight)
    if (end := sequence_limit(scope, factor, inside.x)) is None or growth(end):
        return False
    return (
        (scope.knows(exists(other)) or series_value(scope, other) is not None)
        and equal(inside.here, inside.body, factor * weight)
        and inside.everywhere(same(inside.body, factor * weight))
        and by_axiom(
            scope, exists(inside.total), "limit_comparison", inside.written(inside.body), other, factor.term
        )
    )


def _by_limit_comparison(inside: Inside) -> bool:
    place = Poly.atom(inside.x) - decode(inside.total.args[1]) + UNIT
    weights = call("inv", place) ** 2, power(place, fmpq(-5, 4))
    return any(by_factor(inside, weight) for weight in weights if weight.term is not inside.body.term)


def _potentials(inside: Inside) -> Iterator[tuple[Poly, Poly, tuple[Term, ...]]]:
    """A positive weight, a term that falls by that times the series' term at each step, and why."""
    here, k, own = inside.here, inside.x, Poly.atom(inside.x)
    (monomial, scale), *_ = moving_parts(inside.body, k).items()
    start, head = (
        inside.total.args[1],
        node("sum", INDEX, inside.total.args[1], k, TRUE, put_in(inside.body, k, Poly.atom(INDEX)).term),
    )
    notice(here, at_least(inside.body))
    for fact in [f for f in here.facts() if f.op in ("ge", "gt", "eq") and k in f.free]:
        for poly in (side(fact), -side(fact)) if fact.op == "eq" else (side(fact),):
            height, rest = height_of(poly, k)
            if not height.terms or (share := moving_parts(rest, k).get(monomial)) is None:
                continue
            weight = over(-share, scale)
            rest += weight * inside.body
            if sign(inside.scope, weight) <= 0 or (
                rest.terms and not series_value(inside.scope, inside.of(rest))
            ):
                continue
            facts = [fact]
            if rest.terms:
                later = tail(here, inside.of(rest), own)
                if later is None or (after := tail(here, series_in(later), own + UNIT)) is None:
                    continue
                height -= Poly.atom(series_in(later))
                facts.append(same(Poly.atom(series_in(later)), after))
            for least in (NOTHING, *inside.lower_bounds(-height)):
                if k not in least.term.free:
                    yield weight, -height - least, tuple(facts)
    for general in (f for f in inside.scope.facts() if f.op == "forall" and "sum" in kinds_in(f)):
        if has_sort(k, general.args[0]):
            instance = here.derive(Instance(general, k))
            step = here.axiom("last_term", node("sum", *head.args[:2], (own + UNIT).term, *head.args[3:]))
            for test in (t for t in literals(instance) if t.op in ("ge", "gt") and "sum" in kinds_in(t)):
                if k not in (side(test) + polynomial(head)).term.free:
                    yield UNIT, side(test), (instance, step, at_least(own, decode(start)))


@remembered
def potential_bound(scope: Scope, series: Term) -> Poly | None:
    """An upper bound on a series of terms at least 0, from a recurrence or a bound on its partial sums."""
    inside = Inside(scope, series)
    here, k = inside.here, inside.x
    if is_concrete(inside.body, k) or not holds(here, at_least(inside.body)):
        return None
    for weight, room, facts in _potentials(inside):
        term, fall = weight * inside.body, room - put_in(room, k, Poly.atom(k) + UNIT)
        needs = [at_least(term), at_least(fall, term), at_least(room)]
        if not all(here.follows(need, *facts) or holds(here, need) for need in needs):
            continue
        scaled, bound = inside.of(term), put_in(room, k, decode(series.args[1]))
        goal = conjoin([exists(scaled), at_least(bound, Poly.atom(scaled))])
        if not (
            inside.everywhere(conjoin(needs))
            and by_axiom(scope, goal, "bounded_sums", inside.written(term), room.term)
        ):
            continue
        share = call("inv", weight)
        if sign(scope, share) > 0 and (value := inside.combine(inside.body, [(share, term)])):
            gap = multiply(scope, [Signed("gt", share), Signed("ge", bound - Poly.atom(scaled))])
            if scope.follows(
                at_least(share * bound, Poly.atom(series)), gap.fact, same(Poly.atom(series), value)
            ):
                return share * bound
    return None


@remembered
def is_summable(scope: Scope, series: Term) -> bool | None:
    inside = Inside(scope, series)
    if scope.knows(exists(series)) or _from_stated(inside) or potential_bound(scope, series):
        return True
    if inside.by_majorant(series_value):
        return True
    if not is_concrete(inside.body, inside.x):
        return None
    return (
        by_integral_test(inside)
        or _by_limit_comparison(inside)
        or inside.by_simpler_term(series_value)
        or None
    )


def as_area(total: Term) -> Term:
    """The integral of the step function that a series or a plain finite sum is."""
    k, low, body = *total.args[:2], total.args[-1]
    x, high = fresh(REAL, total.free), INFINITY if total.op == "series" else total.args[2]
    return canonical_total(node("integral", x, low, high, substitute(body, {k: node("floor", x)})))


def by_integral_test(inside: Inside) -> bool:
    """From its second term on, a falling series lies below the integral of its terms."""
    scope, k, start = inside.scope, inside.x, decode(inside.total.args[1])
    later = inside.of(put_in(inside.body, k, Poly.atom(k) + UNIT))
    steps = Inside(scope, as_area(later))
    curve = put_in(inside.body, k, Poly.atom(steps.x))
    if not integral_value(scope, steps.of(curve)):
        return False
    signs = at_least(steps.body), at_least(curve, steps.body)
    if not (all(holds(steps.here, fact) for fact in signs) and steps.dominated(steps.body, curve, *signs)):
        return False
    rest = canonical_total(node("series", inside.total.args[0], (start + UNIT).term, inside.total.args[2]))
    return (
        by_axiom(scope, exists(later), "staircase", later)
        and shifted(scope, later, -UNIT) is not None
        and scope.knows(exists(rest))
        and by_axiom(scope, exists(inside.total), "series_tail", inside.total, rest.args[1])
    )
