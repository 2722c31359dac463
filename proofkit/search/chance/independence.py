"""The rules by which a mean comes apart: by independence, and by cases on the order of two indices."""

from __future__ import annotations

from itertools import combinations
from typing import Any

from ...kernel.logic import LITERALS, conjoin, indicator, literal, negate
from ...kernel.normal import normal, polynomial
from ...kernel.poly import UNIT, Poly, decode
from ...terms.space import OUTCOME, SPACE, Frame
from ...terms.term import TRUE, Term, node, substitute, subterms
from ..algebra import is_closed, kinds_in
from ..scope import Scope
from .clauses import clauses, without_chance
from .definitions import solved
from .events import options_of
from .existence import conditions
from .factors import as_product, over_rows, splits
from .facts import pointwise
from .frames import (
    PLAIN,
    indices_of,
    integrand,
    is_leaf,
    mean,
    opened,
)
from .hypotheses import leader
from .knowledge import apart, field_of, is_independent_of_any
from .outcomes import chained, citing, replaced, same, surely
from .premises import use
from .rewriting import average_of, simplified, valued, with_body


def product_rule(scope: Scope, frame: Frame, first: Poly, second: Poly) -> tuple[Any, ...] | None:
    """If they are independent: the axiom, with its arguments, by which their means multiply."""
    if frame.law is SPACE:
        is_apart = is_independent_of_any(scope) and apart(scope, field_of(first.term), field_of(second.term))
        return ("independent_product", OUTCOME, first.term, second.term) if is_apart else None
    own, others = rows_in(frame, first.term), rows_in(frame, second.term)
    is_one_row = frame.law.op == "iid" and len(own) == 1 and all(map(is_closed, [*own, *others]))
    if is_one_row and all(without_chance(scope, normal(node("ne", own[0], other))) for other in others):
        return "row_product", *frame, own[0], first.term, second.term
    return None


def by_independence(scope: Scope, average: Term) -> Poly | None:
    frame, body = opened(average)[0], integrand(average)
    has_use = frame.law.op == "iid" or (frame.law is SPACE and is_independent_of_any(scope))
    if not has_use or average.op == "prob":
        return None
    if frame.is_conditional:
        link = use(scope, "independent_mean", *frame, body.term)
        return valued(scope, average, average_of(PLAIN, body), link)
    for first, second in splits(body):
        if (rule := product_rule(scope, frame, first, second)) is not None:
            value, link = mean(frame, first) * mean(frame, second), use(scope, *rule)
            return valued(scope, average, value, link, with_body(scope, average, first * second))
    if (found := over_rows(scope, frame, body.term)) is not None:
        whole, means, link = found
        return valued(scope, average, polynomial(means), link, with_body(scope, average, polynomial(whole)))
    if frame.law is not SPACE:
        return None
    if body.term.op == "indicator":
        return _of_events(scope, average, body.term.args[0])
    product = as_product(scope, frame, body.term)
    if product is None or (link := use(scope, "mutual_product", OUTCOME, product)) is None:
        return None
    value = polynomial(node("prod", *product.args[:4], frame.average(product.args[4])))
    return valued(scope, average, value, link, with_body(scope, average, polynomial(product)))


def _of_events(scope: Scope, average: Term, event: Term) -> Poly | None:
    """It or its opposite says that independent events all occur."""
    for some in (some for options in (event, negate(event)) for some in options_of(PLAIN, options)):
        if some.op != "any":
            return _as_options(scope, average, event)
        if some.args[3] is TRUE:
            each = node("all", *some.args[:4], node("not", some.args[4]))
            value = polynomial(node("prod", *some.args[:4], PLAIN.average(each.args[4])))
            links = [use(scope, "mutual_product", OUTCOME, each), use(scope, "linearity", *PLAIN, each)]
            joint = polynomial(node("indicator", each))
            if None not in links and joint.term is not integrand(average).term:
                if not pointwise(scope, PLAIN, literal("eq", integrand(average) - joint), 2):
                    joint, value = UNIT - joint, UNIT - value
                links += [with_body(scope, average, joint), use(scope, "linearity", *PLAIN, joint.term)]
            return valued(scope, average, value, *links)
    return None


def _as_options(scope: Scope, average: Term, event: Term) -> Poly | None:
    """An event about the larger of two terms is one about each."""
    for test in (test for test in (event, negate(event)) if "max" in kinds_in(test)):
        if (options := options_of(PLAIN, test)) and all(option.op in LITERALS for option in options):
            none = indicator(conjoin(map(negate, options)))
            body = UNIT - none if test is event else none
            return valued(scope, average, average_of(PLAIN, body), with_body(scope, average, body))
    return None


def rows_in(frame: Frame, term: Term) -> list[Term]:
    if frame.law is SPACE:
        found = (indices_of(leaf)[:1] for leaf in subterms(term, frame.under) if is_leaf(leaf))
    else:
        found = (read.args[1:2] for read in subterms(term) if read.op == "read" and read.args[0] is frame.x)
    return list(dict.fromkeys(row for rows in found for row in rows))


def by_cases(scope: Scope, average: Term) -> Poly | None:
    """On the order of two indices, if that settles the mean wherever they differ."""
    frame, body = opened(average)[0], integrand(average)
    has_use = (
        frame.law.op == "iid"
        or is_independent_of_any(scope)
        or any(True for _ in conditions(scope, body.term))
        or any(leader(c.says) is not None and len(c.variables) > 1 for c in clauses(scope))
    )
    rows = (
        sorted(r for r in rows_in(frame, body.term) if is_closed(r) and frame.x not in r.free)
        if has_use
        else []
    )
    for first, second in combinations(rows, 2):
        gap = polynomial(first) - polynomial(second)
        later = max((a for a in gap.atoms if a.op == "var"), key=lambda a: (a.data.serial, a), default=None)
        equal = literal("eq", gap)
        if later is None or (value := solved(equal, later)) is None:
            continue
        if without_chance(scope, negate(equal)) or without_chance(scope, equal):
            continue
        cases = [scope.assuming(literal("gt", g)) for g in (gap, -gap)]
        values = [
            simplified(case, Poly.atom(average))
            for case in cases
            if not without_chance(scope, negate(case.given))
        ]
        if not values or any(v.term is average for v in values):
            continue
        values *= 2 // len(values)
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
        if scope.knows(negate(case.given)):
            facts.append(negate(case.given))
            continue
        settled = {}
        for test in tests:
            truth = without_chance(case, test.args[0])
            known = test.args[0] if truth else negate(test.args[0])
            settled[test] = Poly.constant(int(truth))
            without_chance(case, known)
            case.follows(
                same(PLAIN, Poly.atom(test), settled[test]), known, case.axiom("indicator", test.args[0])
            )
        found = replaced(case, PLAIN, value.term, settled)
        if found is None or not chained(case, PLAIN, Poly.atom(average), own, decode(found), value):
            return None
        facts.append(case.discharge(goal))
    return value if scope.follows(goal, *facts) else None
