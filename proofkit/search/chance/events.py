"""The union bound: an event as a union of simpler ones, or of those that the facts make unlikely."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from ...kernel.axioms.averages import at_outcome
from ...kernel.certificate import Instance
from ...kernel.logic import LITERALS, conjoin, indicator, literal, negate, side
from ...kernel.normal import normal, polynomial
from ...kernel.poly import UNIT, Poly, decode
from ...terms.space import Frame
from ...terms.term import ZERO, Term, conjuncts, in_range, node, substitute
from ..algebra import replace
from ..arithmetic.equations import tidy
from ..scope import Scope
from .clauses import Clause, clauses, first_value, for_each, instance, plain_facts, without_chance
from .facts import sure_facts
from .frames import PLAIN, closed, is_about_chance, opened, parted, stated, unconditioned
from .matching import Values, put
from .numbers import implied
from .outcomes import can_hide, citing, surely
from .premises import establish
from .rewriting import in_normal_form
from .tangents import integrated


def over_range(index: Term, conditions: Sequence[Term], body: Term) -> Term | None:
    """`any`, over the whole numbers that meet the conditions."""
    guard = conjoin(conditions)
    low, last = first_value(guard, index), first_value(put(guard, {index: node("neg", index)}), index)
    if low is None or last is None:
        return None
    high = (UNIT - decode(last)).term
    rest = conjoin(c for c in conditions if c not in conjuncts(normal(in_range(index, low, high))))
    return node("any", index, low, high, rest, body)


def _ranged(formula: Term, x: Term) -> Term | None:
    """A normal `exists` as `any`, with what does not depend on the outcome x as its range and filter."""
    if formula.op != "exists" or formula.args[0].data[1:3] != (True, ()):
        return None
    fixed = [part for part in conjuncts(formula.args[1]) if x not in part.free]
    return over_range(
        formula.args[0], fixed, conjoin(p for p in conjuncts(formula.args[1]) if p not in fixed)
    )


def options_of(frame: Frame, event: Term) -> list[Term]:
    """Events of which one occurs if this one does."""
    if event.op == "or":
        return list(event.args)
    if (found := _ranged(event, frame.x)) is not None:
        return [found]
    random = parted(side(event), frame.x)[1] if event.op in ("ge", "gt") else UNIT
    if len(random.atoms) != 1 or random.leading < 0:
        return []
    (atom,) = random.atoms
    if atom.op == "maximum":
        some = node("any", *atom.args[:4], replace(event, atom, atom.args[4]))
        return list(normal(some).args) if normal(some).op == "or" else [some]
    values = (
        (atom.args[0], node("neg", atom.args[0]))
        if atom.op == "abs"
        else atom.args
        if atom.op == "max"
        else ()
    )
    return [normal(replace(event, atom, value)) for value in values]


def over_options(option: Term, measure: Callable[[Term], Term]) -> Term:
    """The measure of an event, which is summed over the range of an `any`."""
    if option.op != "any":
        return measure(option)
    return node("sum", *option.args[:4], over_options(option.args[4], measure))


def _guard(union: Term, i: Term) -> Term:
    index, low, high, test, _ = union.args
    return node("and", in_range(i, low, high), substitute(test, {index: i}))


def _count(option: Term) -> Term:
    return over_options(option, partial(node, "indicator"))


def _counted(scope: Scope, option: Term) -> list[Term]:
    """Known facts by which its count is not negative, and is 1 or more where it occurs."""
    if option.op != "any":
        return [scope.axiom("indicator", option)]
    index, body, guard = option.args[0], option.args[4], partial(_guard, option)
    denied = scope.assuming(normal(node("all", *option.args[:4], node("le", _count(body), ZERO))))

    def has_sign(inside: Scope, i: Term) -> list[Term]:
        one = substitute(body, {index: i})
        sign = normal(node("ge", _count(one), ZERO))
        return [sign] * inside.follows(sign, *_counted(inside, one))

    def fails(inside: Scope, i: Term) -> list[Term]:
        one = substitute(body, {index: i})
        zero = (inside.derive(Instance(f, i)) if f.op == "forall" else f for f in conjuncts(denied.given))
        return [negate(normal(one))] * inside.follows(
            negate(normal(one)), inside.given, *zero, *_counted(inside, one)
        )

    return [
        *for_each(scope, index, guard, has_sign),
        *map(denied.discharge, for_each(denied, index, guard, fails)),
        *(scope.axiom(name, _count(option)) for name in ("sum_sign", "sum_positive")),
    ]


def union_bound(scope: Scope, frame: Frame, event: Term, options: Sequence[Term]) -> list[Term]:
    """For an event that implies one of the options. It is the mean of a bound on its indicator."""
    cover = normal(node("implies", event, node("or", *options)))
    claim = literal("ge", Poly.total(polynomial(_count(option)) for option in options) - indicator(event))

    def steps(inside: Scope) -> list[Term]:
        return [fact for option in (event, *options) for fact in _counted(inside, option)]

    is_bound = establish(scope, closed(cover, frame)) and surely(
        scope, frame, claim, [closed(cover, frame)], steps
    )
    return integrated(scope, frame, claim) if is_bound else []


def bounded_sides(formula: Term, average: Term) -> list[bool]:
    """Whether the literal bounds it from above, or from below, or both."""
    signs = (
        {c < 0 for m, c in side(formula).terms.items() if average in dict(m)}
        if formula.op in ("ge", "gt")
        else {True, False}
    )
    return sorted(signs or {True}, reverse=True)


def _unlikely(clause: Clause, frame: Frame) -> Iterator[Term]:
    """The events whose chance the clause bounds from above, for any of its indices."""
    says = clause.says
    for chance in (
        (a for a in side(says).atoms if a.op == "prob") if says.op in LITERALS and clause.is_countable else ()
    ):
        own, event = opened(chance)
        for is_upper in bounded_sides(says, chance) if own == frame else ():
            found: Term | None = event if is_upper else negate(event)
            for outer, inner in reversed(list(zip(clause.path, clause.path[1:], strict=False))):
                if outer.op == "forall" and found is not None:
                    limits = (
                        [negate(o) for o in inner.args if not is_about_chance(o)] if inner.op == "or" else []
                    )
                    found = over_range(outer.args[0], limits, found)
            if found is not None:
                yield found


def _summed(scope: Scope, clause: Clause, union: Term, values: Values) -> Poly | None:
    """The side of the clause, summed over the ranges of its union. It is made known to be at least 0."""
    if len(values) == len(clause.variables):
        if (fact := instance(scope, clause, values)) is None or stated(fact).op not in ("ge", "gt"):
            return None
        poly = side(stated(fact))
        return poly if surely(scope, PLAIN, literal("ge", poly), [fact]) else None
    index, low, high, test, _ = substitute(union, values).args
    totals: list[Term] = []

    def each(inside: Scope, i: Term) -> Iterator[Term]:
        if (poly := _summed(inside, clause, union.args[4], values | {union.args[0]: i})) is not None:
            totals.append(node("sum", i, low, high, substitute(test, {index: i}), poly.term))
            yield closed(literal("ge", poly))

    facts = for_each(scope, index, partial(_guard, substitute(union, values)), each)
    for total in totals:
        if surely(scope, PLAIN, literal("ge", polynomial(total)), facts, citing("sum_sign", total)):
            return polynomial(total)
    return None


def _with_counts(scope: Scope, fact: Term) -> Term:
    """A known literal with n in place of a sum of n ones, and 1 in place of n/n."""
    if (said := stated(fact)).op not in LITERALS:
        return fact
    rewriting = tidy(scope, side(said))
    for share in (a for a in rewriting.poly.atoms if a.op == "inv" and a.args[0].op == "var"):
        size, pair = Poly.atom(share.args[0]), Poly.atom(share) * Poly.atom(share.args[0])
        is_one, nonzero = literal("eq", pair - UNIT), literal("ne", size)
        if without_chance(scope, nonzero, 0) and scope.follows(
            is_one, nonzero, scope.axiom("inverse", size.term)
        ):
            rewriting.reduce(is_one, next(iter(pair.terms)))
    simpler = literal(said.op, rewriting.poly)
    return closed(simpler) if surely(scope, PLAIN, simpler, [fact, *rewriting.evidence]) else fact


def _union_in(total: Term, frame: Frame) -> Term | None:
    """For a sum of chances, that one of their events occurs."""
    if total.op == "sum":
        inner = _union_in(total.args[4], frame)
        return None if inner is None else node("any", *total.args[:4], inner)
    is_own = total.op == "prob" and total.args[1] is frame.law
    return substitute(total.args[2], {total.args[0]: frame.x}) if is_own else None


def by_stated_events(scope: Scope, frame: Frame, event: Term, goal: Term) -> Iterator[Term]:
    """It cannot occur outside the events that the facts make unlikely, or whose chances the goal sums."""
    sources = {bad: clause for clause in clauses(scope) for bad in _unlikely(clause, frame)}
    atoms = side(goal).atoms if goal.op in LITERALS else ()
    summed = [union for a in atoms if a.op == "sum" and (union := _union_in(a, frame)) is not None]
    avoided = {normal(node("not", bad)): bad for bad in (*summed, *sources)}
    avoided.pop(normal(event), None)
    premises = [
        *plain_facts(scope),
        *(normal(at_outcome(fact, unconditioned(frame))) for fact in sure_facts(scope)),
    ]
    found = (
        implied(scope.session, [*filter(can_hide, premises), *avoided], negate(event), 2) if avoided else None
    )
    if found is not None:
        step, used = found
        others = [avoided[f] for f in used if f in avoided]
        facts = [fact for fact in sure_facts(scope) if normal(at_outcome(fact, unconditioned(frame))) in used]
        claim = normal(node("implies", event, node("or", *others)))
        facts += (f for f in used if scope.knows(f))
        is_implied = surely(scope, frame, claim, facts, lambda inside: [inside.derive(step)])
        if is_implied and (bounds := union_bound(scope, frame, event, others)):
            totals = (
                _summed(scope, sources[bad], bad, {}) for bad in others if bad.op == "any" and bad in sources
            )
            bounds += (in_normal_form(scope, closed(literal("ge", t))) for t in totals if t is not None)
            yield from (_with_counts(scope, fact) for fact in bounds)
