"""The rules by which an average gets a simpler value. Each makes known that it is the same."""

from __future__ import annotations

from functools import cache
from itertools import combinations

from ...kernel.axioms.averages import spread
from ...kernel.logic import indicator, literal, negate, side
from ...kernel.normal import normal, polynomial
from ...kernel.poly import UNIT, Poly, decode
from ...terms.space import OUTCOME, SPACE, Frame
from ...terms.term import AVERAGES, TRUE, Term, node, substitute, subterms
from ..algebra import cofactor, is_closed
from ..measure import averages as named
from ..scope import Scope
from .clauses import clauses, completed, instance, matches, plainly
from .definitions import solved
from .events import options_of
from .existence import conditions
from .factors import as_product, factors, joined, splits, tidied, with_same_mean
from .facts import pointwise
from .frames import (
    PLAIN,
    indices_of,
    integrand,
    is_conditional,
    is_leaf,
    mean,
    opened,
    random_variables,
    stated,
)
from .knowledge import apart, field_of, is_finer, is_independent_of_any, knows
from .laws import named_value, under_law
from .outcomes import chained, citing, replaced, same, surely
from .premises import use
from .rewriting import RULES, SET_ASIDE, simplified


def _same(scope: Scope, average: Term, value: Poly, *facts: Term | None) -> Poly | None:
    """The value, if the known facts show by linear arithmetic that it is that of the average."""
    known = [fact for fact in facts if fact is not None]
    is_new = value.term is not average and len(known) == len(facts)
    return (
        value if is_new and surely(scope, PLAIN, literal("eq", Poly.atom(average) - value), known) else None
    )


def _of(frame: Frame, body: Poly) -> Poly:
    return polynomial(frame.average(body.term))


def _with_body(scope: Scope, average: Term, body: Poly) -> Term | None:
    """The fact that it is the mean of this other term."""
    frame, own = opened(average)[0], integrand(average)
    return (
        same(PLAIN, Poly.atom(average), _of(frame, body)) if with_same_mean(scope, frame, own, body) else None
    )


def _linear(scope: Scope, average: Term) -> Poly | None:
    frame, body = opened(average)
    value = polynomial(spread(frame, integrand(average))[0])
    return (
        None if value.term is average else _same(scope, average, value, use(scope, "linearity", *frame, body))
    )


def _inside(scope: Scope, average: Term) -> Poly | None:
    frame, body = opened(average)[0], integrand(average)
    if average.op == "prob":
        return None
    simpler = simplified(scope, body, frame, unfolds=frame.law is SPACE)
    simpler = tidied(frame, body) if simpler.term is body.term else simpler
    return (
        None
        if simpler.term is body.term
        else _same(scope, average, _of(frame, simpler), _with_body(scope, average, simpler))
    )


def _known(scope: Scope, average: Term) -> Poly | None:
    frame, parts = opened(average)[0], factors(integrand(average))
    if not frame.is_conditional or not any(flags := [knows(scope, frame.under, p.term) for p in parts]):
        return None
    known, rest = (
        joined(p for p, flag in zip(parts, flags, strict=True) if flag == side) for side in (True, False)
    )
    link = use(scope, "pull_out", *frame, known.term, rest.term)
    return _same(scope, average, known * mean(frame, rest), _with_body(scope, average, known * rest), link)


@cache
def _leader(equation: Term) -> Term | None:
    """The average that an equation is read as giving. It is the largest, and no other is of its variables."""
    found = [atom for atom in side(equation).atoms if atom.op in AVERAGES] if equation.op == "eq" else []

    def rank(atom: Term) -> tuple[bool, int, int, Term]:
        degree = max((sum(n for _, n in m) for m in integrand(atom).terms), default=0)
        return is_conditional(atom), degree, -atom.height, atom

    best = max(found, key=rank, default=None)
    if best is None or solved(equation, best) is None:
        return None
    is_recurrence = any(
        o is not best
        and rank(o)[:3] == rank(best)[:3]
        and o.free == best.free
        and any(v.data.name == "#" for v in o.free)
        for o in found
    )
    return None if is_recurrence else best


def _stated(scope: Scope, average: Term) -> Poly | None:
    for clause in clauses(scope):
        if (pattern := _leader(clause.says)) is not None and clause not in SET_ASIDE.of(scope.session):
            for values in matches(clause.variables, pattern, average):
                fact = instance(scope, clause, completed(clause, values))
                if fact is not None and (value := solved(stated(fact), average)) is not None:
                    return _same(scope, average, value, fact)
    return None


def _by_law(scope: Scope, average: Term) -> Poly | None:
    frame, body = opened(average)
    if average.op == "prob" or frame.is_conditional:
        return None
    if frame.law is SPACE:
        return next(
            (_same(scope, average, Poly.atom(other), link) for other, link in under_law(scope, body)), None
        )
    if (value := named_value(scope, average)) is not None:
        return value
    tests = [atom.args[0] for atom in decode(body).atoms if atom.op == "indicator"]
    if len(tests) == len(decode(body).atoms):
        chance = polynomial(frame.average(node("and", *tests))).term
        if chance.op == "prob" and (found := named.interval(scope, chance, 1)) is not None:
            link = use(scope, "linearity", *frame, opened(chance)[1])
            return _same(
                scope, average, polynomial(found), link, same(PLAIN, Poly.atom(chance), polynomial(found))
            )
    found = named.marginal(scope, average, 1)
    return None if found is None else polynomial(found)


def _independent(scope: Scope, average: Term) -> Poly | None:
    frame, body = opened(average)[0], integrand(average)
    if frame.law.op == "iid":
        return _row_by_row(scope, average)
    if frame.law is not SPACE or not is_independent_of_any(scope) or average.op == "prob":
        return None
    if frame.is_conditional:
        return _same(scope, average, _of(PLAIN, body), use(scope, "independent_mean", *frame, body.term))
    for first, second in splits(body):
        if apart(scope, field_of(first.term), field_of(second.term)):
            link = use(scope, "independent_product", OUTCOME, first.term, second.term)
            value = mean(frame, first) * mean(frame, second)
            return _same(scope, average, value, link, _with_body(scope, average, first * second))
    if body.term.op == "indicator":
        return _of_events(scope, average, body.term.args[0])
    product = as_product(scope, frame, body.term)
    if product is None or (link := use(scope, "mutual_product", OUTCOME, product)) is None:
        return None
    value = polynomial(node("prod", *product.args[:4], frame.average(product.args[4])))
    return _same(scope, average, value, link, _with_body(scope, average, polynomial(product)))


def _of_events(scope: Scope, average: Term, event: Term) -> Poly | None:
    """It or its opposite says that independent events all occur."""
    for some in (some for options in (event, negate(event)) for some in options_of(PLAIN, options)):
        if some.op == "any" and some.args[3] is TRUE:
            each = node("all", *some.args[:4], node("not", some.args[4]))
            value = polynomial(node("prod", *some.args[:4], PLAIN.average(each.args[4])))
            links = [use(scope, "mutual_product", OUTCOME, each), use(scope, "linearity", *PLAIN, each)]
            joint = polynomial(node("indicator", each))
            if None not in links and joint.term is not integrand(average).term:
                if not pointwise(scope, PLAIN, literal("eq", integrand(average) - joint), 2):
                    joint, value = UNIT - joint, UNIT - value
                links += [_with_body(scope, average, joint), use(scope, "linearity", *PLAIN, joint.term)]
            return _same(scope, average, value, *links)
    return None


def _rows(frame: Frame, term: Term) -> list[Term]:
    if frame.law is SPACE:
        found = (indices_of(leaf)[:1] for leaf in subterms(term) if is_leaf(leaf))
    else:
        found = (read.args[1:2] for read in subterms(term) if read.op == "read" and read.args[0] is frame.x)
    return list(dict.fromkeys(row for rows in found for row in rows))


def _row_by_row(scope: Scope, average: Term) -> Poly | None:
    frame, body = opened(average)[0], integrand(average)
    for first, second in splits(body):
        own, others = _rows(frame, first.term), _rows(frame, second.term)
        is_one_row = len(own) == 1 and all(map(is_closed, [*own, *others]))
        if is_one_row and all(plainly(scope, normal(node("ne", own[0], other))) for other in others):
            link = use(scope, "row_product", *frame, own[0], first.term, second.term)
            value = mean(frame, first) * mean(frame, second)
            return _same(scope, average, value, link, _with_body(scope, average, first * second))
    return None


def _unconditioned(scope: Scope, average: Term) -> Poly | None:
    """A conditional mean, times what its σ-algebra knows, stands for the term itself."""
    frame, body = opened(average)[0], integrand(average)
    for inner in filter(is_conditional, body.atoms if factors(body) and frame.law is SPACE else ()):
        given, term = opened(inner)[0], integrand(inner)
        known = cofactor(body, ((inner, 1),))
        if inner.op == "prob" or not knows(scope, given.under, known.term):
            continue
        whole = _of(given, known * term)
        tower = use(scope, "tower", *frame, given.under, (known * term).term)
        if tower is not None and (
            known is UNIT
            or known.is_constant
            or use(scope, "pull_out", *given, known.term, term.term) is not None
        ):
            link = (
                use(scope, "same_mean", *frame, body.term, whole.term)
                if whole.term is not body.term
                else TRUE
            )
            return _same(scope, average, _of(frame, known * term), tower, link)
    return None


def _conditioned(scope: Scope, average: Term) -> Poly | None:
    """The tower property, where the facts give the inner mean."""
    frame, body = opened(average)[0], integrand(average)
    for field in conditions(scope, body.term) if frame.law is SPACE and average.op == "expect" else ():
        if field is frame.under or (frame.is_conditional and not is_finer(scope, frame.under, field)):
            continue
        inner = _of(Frame(OUTCOME, field), body)
        value = simplified(scope, inner)
        if value.term is not body.term and not any(
            is_conditional(t) and t.args[1].op == "conditional" and random_variables(field) <= t.args[1].free
            for t in subterms(value.term)
        ):
            tower = use(scope, "tower", *frame, field, body.term)
            return _same(
                scope,
                average,
                _of(frame, value),
                tower,
                use(scope, "same_mean", *frame, inner.term, value.term),
            )
    return None


def _by_cases(scope: Scope, average: Term) -> Poly | None:
    """On the order of two indices, if that settles the mean wherever they differ."""
    frame, body = opened(average)[0], integrand(average)
    has_use = (
        frame.law.op == "iid"
        or is_independent_of_any(scope)
        or any(True for _ in conditions(scope, body.term))
        or any(_leader(c.says) is not None and len(c.variables) > 1 for c in clauses(scope))
    )
    rows = (
        sorted(r for r in _rows(frame, body.term) if is_closed(r) and frame.x not in r.free)
        if has_use
        else []
    )
    for first, second in combinations(rows, 2):
        gap = polynomial(first) - polynomial(second)
        later = max((a for a in gap.atoms if a.op == "var"), key=lambda a: (a.data.serial, a), default=None)
        equal = literal("eq", gap)
        if later is None or plainly(scope, negate(equal)) or (value := solved(equal, later)) is None:
            continue
        cases = [scope.assuming(literal("gt", g)) for g in (gap, -gap)]
        values = [simplified(case, Poly.atom(average)) for case in cases]
        if any(v.term is average for v in values):
            continue
        merged = polynomial(substitute(average, {later: value.term}))
        tie = scope.assuming(equal)
        surely(
            tie,
            PLAIN,
            literal("eq", Poly.atom(average) - merged),
            [equal],
            citing("equals", later, average, later, value.term),
        )
        return _joined_cases(scope, average, [(tie, merged), *zip(cases, values, strict=True)])
    return None


def _joined_cases(scope: Scope, average: Term, cases: list[tuple[Scope, Poly]]) -> Poly | None:
    (tie, merged), (above, high), (_, low) = cases
    is_tie = indicator(tie.given)
    apart_value = low + indicator(above.given) * (high - low)
    value = is_tie * merged + (UNIT - is_tie) * apart_value
    goal, facts = same(PLAIN, Poly.atom(average), value), []
    tests = [a for p in (is_tie, indicator(above.given)) for a in p.atoms]
    for case, own in cases:
        settled = {}
        for test in tests:
            truth = plainly(case, test.args[0])
            known = test.args[0] if truth else negate(test.args[0])
            settled[test] = Poly.constant(int(truth))
            plainly(case, known)
            case.follows(
                same(PLAIN, Poly.atom(test), settled[test]), known, case.axiom("indicator", test.args[0])
            )
        found = replaced(case, PLAIN, value.term, settled)
        if found is None or not chained(case, PLAIN, Poly.atom(average), own, decode(found), value):
            return None
        facts.append(case.discharge(goal))
    return value if scope.follows(goal, *facts) else None


RULES += [_linear, _inside, _known, _stated, _by_law, _unconditioned, _independent, _conditioned, _by_cases]
