"""Bounds on a chance: Markov's and Chebyshev's inequalities, Chernoff's method and the union bound."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from flint import fmpq

from ...kernel.axioms.averages import spread
from ...kernel.certificate import Instance, Product
from ...kernel.logic import LITERALS, disjoin, indicator, literal, negate, side
from ...kernel.normal import canonical, normal, polynomial
from ...kernel.poly import UNIT, Poly, decode
from ...terms.space import Frame
from ...terms.term import ZERO, Term, node, var
from ..algebra import cancelled, coefficients, halves, replace, root_degree
from ..arithmetic.equations import tidy
from ..scope import Scope
from .bounds import bounds
from .clauses import for_each
from .estimates import about_each, sighted
from .events import bounded_sides, by_stated_events, options_of, over_options, union_bound
from .exponents import exponent
from .factors import cleaned, exponential
from .facts import pointwise, sure_facts
from .frames import (
    PLAIN,
    averages_in,
    closed,
    integrand,
    mean,
    opened,
    parted,
)
from .hypotheses import normal_facts
from .moments import bounded, mean_sign
from .outcomes import by_numbers, citing, surely
from .rewriting import in_normal_form, simplified
from .tangents import by_tangent, integrated

RATE = var("?rate")


def bounds_on_chance(scope: Scope, average: Term, goal: Term, is_exponential: bool) -> Iterator[Term]:
    """By Chernoff's method, or else by moments."""
    frame, event = opened(average)
    for is_upper in bounded_sides(goal, average) if average.op == "prob" else ():
        unlikely = event if is_upper else negate(event)
        yield from () if is_exponential else by_stated_events(scope, frame, unlikely, goal)
        if unlikely.op in LITERALS:
            unlikely = literal(unlikely.op, simplified(scope, side(unlikely), frame))
        yield from _of_event(
            scope, frame, unlikely, [*averages_in(goal), *sighted(scope, average)], is_exponential
        )


def _of_event(
    scope: Scope, frame: Frame, event: Term, others: Sequence[Term], is_exponential: bool
) -> Iterator[Term]:
    if event.op in ("ge", "gt"):
        yield from (
            _by_chernoff(scope, frame, event) if is_exponential else _by_moments(scope, frame, event, others)
        )
    for options in ([half] for half in halves(event)) if event.op == "eq" else [options_of(frame, event)]:
        if not options or not (facts := union_bound(scope, frame, event, options)):
            continue
        yield from facts

        def of_part(here: Scope, chance: Term) -> Iterator[Term]:
            if opened(chance)[1] is not event:
                yield from _of_event(
                    here, frame, opened(chance)[1], [*others, *sighted(here, chance)], is_exponential
                )

        for option in options:
            yield from about_each(scope, canonical(over_options(option, frame.average)), of_part)


def _markov(scope: Scope, frame: Frame, event: Term, term: Poly, least: Poly) -> list[Term]:
    """It is known that the term is never negative, and is at least so large where the event occurs."""
    claim, chosen = literal("ge", term - least * indicator(event)), indicator(event)
    facts = [closed(f, frame) for f in (literal("ge", term), _where_it_occurs(event, term, least))]

    def steps(inside: Scope) -> Iterator[Term]:
        for test, value in ((event, UNIT), (negate(event), Poly({}))):
            case, settled = inside.assuming(test), literal("eq", chosen - value)
            case.follows(settled, test, case.axiom("indicator", event))
            yield case.discharge(case.derive(Product((settled,), least.term)))

    return integrated(scope, frame, claim) if surely(scope, frame, claim, facts, steps) else []


def _where_it_occurs(event: Term, term: Poly, least: Poly) -> Term:
    return disjoin([negate(event), literal("ge", term - least)])


def _chebyshev(scope: Scope, frame: Frame, event: Term, term: Poly, level: Poly) -> list[Term]:
    """The event is that the term passes the level."""
    sign, square = literal("ge", level), term * term
    if (
        not level.terms
        or by_numbers(scope, PLAIN, sign, [*sure_facts(scope), *normal_facts(scope)], 1) is None
    ):
        return []

    def steps(inside: Scope) -> Iterator[Term]:
        case = inside.assuming(event)
        signs = tuple(node("ge", part.term, ZERO) for part in (term - level, term + level))
        if all(case.follows(normal(s), event, sign) for s in signs):
            yield case.discharge(case.derive(Product(signs)))

    is_square = surely(scope, frame, literal("ge", square), [], citing("square", term.term))
    is_large = surely(scope, frame, _where_it_occurs(event, square, level * level), [closed(sign)], steps)
    return _markov(scope, frame, event, square, level * level) if is_square and is_large else []


def _by_moments(scope: Scope, frame: Frame, event: Term, others: Sequence[Term]) -> Iterator[Term]:
    """Where the event occurs, some term that is never negative is large."""
    fixed, r = parted(side(event), frame.x)
    level, candidates = -fixed, [(r, -fixed)]
    candidates += [(r - low, level - low) for low in bounds(scope, frame, r, upper=False)[:1] if low.terms]
    if len(r.terms) == len(r.atoms) == 1:
        atom, at = r.atoms[0], level.scaled(1 / r.leading)
        for body in (
            integrand(o) for o in dict.fromkeys(others) if o.op == "expect" and opened(o)[0] == frame
        ):
            candidates += ((body, decode(c)) for c in _where(body, atom, at) if frame.x not in c.free)
    for term, least in {(a.term, b.term): (a, b) for a, b in candidates if b.terms}.values():
        conditions = literal("ge", term), _where_it_occurs(event, term, least)
        if all(pointwise(scope, frame, condition) for condition in conditions):
            yield from _markov(scope, frame, event, term, least)
    yield from _chebyshev(scope, frame, event, r, level)
    if not any(atom.op == "abs" or root_degree(atom) for atom in r.atoms):
        centre = simplified(scope, mean(frame, r))
        yield from _chebyshev(scope, frame, event, r - centre, level - centre) if centre.terms else ()


def _where(body: Poly, atom: Term, value: Poly) -> Iterator[Term]:
    """The body where the atom has this value."""
    found = polynomial(replace(body.term, atom, value.term)).term
    exponent_there = cancelled(decode(found.args[0])).term if found.op == "exp" else found
    yield exponent_there.args[0] if found.op == "exp" and exponent_there.op == "log" else found
    if atom.op == "abs":
        inside = decode(atom.args[0])
        for part in inside.atoms:
            if len(parts := coefficients(inside, part)) == 2 and parts[1].is_constant:
                yield polynomial(
                    replace(body.term, part, (value - parts[0]).scaled(1 / parts[1].offset).term)
                ).term


def _at_best_rate(scope: Scope, find: Callable[[Scope, Term], tuple[Term, Poly] | None]) -> Iterator[Term]:
    """`find` gives a fact for any rate from 0 on, and a quadratic in it. Take the best rate for that."""
    found: list[list[Poly]] = []

    def each(inside: Scope, rate: Term) -> Iterator[Term]:
        if (result := find(inside, rate)) is not None:
            found.append(coefficients(result[1], rate))
            if len(found[0]) == 3 and not any(rate in part.term.free for part in found[0]):
                yield result[0]

    for general in for_each(scope, RATE, lambda rate: node("ge", rate, ZERO), each):
        _, slope, curve = (tidy(scope, part) for part in found[0])
        best = polynomial(node("div", (-slope.poly).term, curve.poly.scaled(fmpq(2)).term))
        if general.op == "forall":
            fact = scope.derive(Instance(general, best.term))
            allowed = literal("ge", best)
            rest = (
                [option for option in fact.args if option is not negate(allowed)] if fact.op == "or" else []
            )
            is_allowed = (
                len(rest) == 1 and by_numbers(scope, PLAIN, allowed, normal_facts(scope), 1) is not None
            )
            yield cleaned(scope, rest[0]) if is_allowed and scope.follows(rest[0], fact, allowed) else fact


def _by_chernoff(scope: Scope, frame: Frame, event: Term) -> Iterator[Term]:
    def find(inside: Scope, rate: Term) -> tuple[Term, Poly] | None:
        u = Poly.atom(rate) * side(event)
        if (v := exponent(inside, frame, u)) is None:
            return None
        gap = exponential(u) - indicator(event)

        def steps(here: Scope) -> Iterator[Term]:
            occurs = here.assuming(event)
            yield occurs.discharge(
                occurs.derive(Product((node("ge", rate, ZERO), node(event.op, side(event).term, ZERO))))
            )
            yield from (here.axiom(name, u.term) for name in ("exp.positive", "exp.tangent"))
            yield here.axiom("indicator", event)

        if not surely(inside, frame, literal("ge", gap), [normal(node("ge", rate, ZERO))], steps):
            return None
        if (sign := mean_sign(inside, frame, gap)) is None:
            return None
        fact = literal("ge", exponential(v) - polynomial(spread(frame, indicator(event))[0]))
        return (in_normal_form(inside, fact), v) if inside.follows(fact, bounded(frame, u, v), sign) else None

    return iter(()) if frame.is_conditional else _at_best_rate(scope, find)


def soft_maximum(scope: Scope, average: Term) -> Iterator[Term]:
    """By Jensen's inequality, a bound on the exponential moments of a maximum is one on its mean."""
    frame, body = opened(average)[0], integrand(average)

    def find(inside: Scope, rate: Term) -> tuple[Term, Poly] | None:
        u, at_mean = Poly.atom(rate) * body, Poly.atom(rate) * Poly.atom(average)
        below = literal("ge", mean(frame, exponential(u)) - exponential(at_mean))
        if (v := exponent(inside, frame, u)) is None or not by_tangent(inside, below, [], 1):
            return None
        fact = literal("ge", v - at_mean)
        is_shown = inside.follows(
            fact, below, bounded(frame, u, v), inside.axiom("exp.rising.strictly", v.term, at_mean.term)
        )
        return (fact, v - at_mean) if is_shown else None

    if body.term.op == "maximum" and not frame.is_conditional:
        yield from _at_best_rate(scope, find)
