"""Shows that a series converges absolutely."""

from __future__ import annotations

from collections.abc import Iterator

from flint import fmpq

from ...kernel.certificate import Instance, has_sort
from ...kernel.logic import conjoin, side
from ...kernel.normal import polynomial
from ...kernel.poly import UNIT, Poly, decode
from ...terms.term import TRUE, Term, node
from ..algebra import kinds_in, literals
from ..analysis.expressions import call, power
from ..arithmetic.saturate import notice
from ..arithmetic.signs import Signed, multiply
from ..scope import Scope
from ..sums.sums import INDEX
from .approach import growth
from .identities import equal
from .pieces import is_concrete
from .primitives import over
from .reasoning import (
    NOTHING,
    at_least,
    by_axiom,
    evaluate,
    exists,
    holds,
    moving_parts,
    put_in,
    remembered,
    same,
    sign,
)
from .steps import height_of, sequence_limit
from .tails import as_area, index_offset, series_in, shifted, tail
from .totals import Inside, canonical_total, existing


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
        (scope.knows(exists(other)) or evaluate(scope, other) is not None)
        and equal(inside.here, inside.body, factor * weight)
        and inside.everywhere(same(inside.body, factor * weight))
        and by_axiom(
            scope, exists(inside.total), "bounded_factor", inside.written(inside.body), other, factor.term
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
                rest.terms and not evaluate(inside.scope, inside.of(rest))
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
    if inside.by_majorant():
        return True
    if not is_concrete(inside.body, inside.x):
        return None
    return _by_limit_comparison(inside) or by_integral_test(inside) or inside.by_simpler_term() or None


def by_integral_test(inside: Inside) -> bool:
    """From its second term on, a falling series lies below the integral of its terms."""
    scope, k, start = inside.scope, inside.x, decode(inside.total.args[1])
    later = inside.of(put_in(inside.body, k, Poly.atom(k) + UNIT))
    steps = Inside(scope, as_area(later))
    curve = put_in(inside.body, k, Poly.atom(steps.x))
    if not evaluate(scope, steps.of(curve)):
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
