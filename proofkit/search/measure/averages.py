"""Probabilities and expectations: conditioning, symmetry, and simpler terms to put in their place."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import permutations

from ...kernel.logic import LITERALS, conjoin, disjoin, literal, negate, side
from ...kernel.normal import normal, polynomial
from ...kernel.poly import Poly, decode
from ...terms.kinds.chance import ON_THE_SPACE
from ...terms.kinds.laws import LAWS
from ...terms.laws import stated
from ...terms.term import (
    AVERAGES,
    ONE,
    TRUE,
    ZERO,
    Term,
    along_axes,
    conjuncts,
    entry,
    fresh,
    in_range,
    new_index,
    new_indices,
    node,
    shape_of,
    substitute,
    subterms,
    var,
)
from ..algebra import closed_parts, coefficients, deep_atoms, halves, is_closed, replace, root_degree
from ..arithmetic.signs import as_inequalities
from ..axioms import use
from ..scope import Scope
from .pointwise import by_outcomes, under_laws

MAX_TOSSES = 6
HOLE = var("?average")

# A rule finds an equal term, and makes the equation known.
Rule = Callable[[Scope, Term, int], Term | None]


def _averages(goal: Term) -> list[Term]:
    """Those that stand in no other."""
    found = [
        part for part in closed_parts(goal) if part.op in AVERAGES and part.args[1].op not in ON_THE_SPACE
    ]
    return [a for a in found if a in deep_atoms(goal) or not any(a in closed_parts(b.args[2]) for b in found)]


def _reads(average: Term) -> list[Term]:
    return [r for r in subterms(average.args[2]) if r.op == "read" and r.args[0] is average.args[0]]


def _rows(average: Term) -> list[Term]:
    return list(dict.fromkeys(r.args[1] for r in _reads(average))) if average.args[1].op == "iid" else []


def by_conditioning(scope: Scope, goal: Term, effort: int) -> bool:
    averages = [a for a in side(goal).atoms if a.op in AVERAGES and _rows(a)]
    if len(averages) == 1 and goal.op == "eq" and effort > 1:
        return as_inequalities(scope, goal, effort)
    for average in averages if goal.op == "ge" else ():
        bound, *weight = coefficients(side(goal), average)
        for row in filter(is_closed, _rows(average)) if len(weight) == 1 else ():
            fact = use(scope, effort, "conditioning", average, row, bound.term, (-weight[0]).term)
            if fact is not None:
                return scope.follows(goal, fact)
    return False


def _equation(left: Term, right: Term) -> Term:
    return normal(node("eq", left, right))


def _by_linearity(scope: Scope, average: Term, value: Term, effort: int) -> Term | None:
    equation = _equation(average, value)
    return value if equation is TRUE or under_laws(scope, equation, effort, [average.args[1]]) else None


def _expanded(x: Term, law: Term, body: Poly) -> Term:
    """The expectation, with sums and fixed factors moved outside."""
    total = ZERO
    for monomial, c in body.terms.items():
        fixed = Poly.monomial((f for f in monomial if x not in f[0].free), c).term
        random = Poly.monomial(f for f in monomial if x in f[0].free).term
        if random.op == "sum" and x not in random.args[1].free | random.args[2].free:
            random = node("sum", *random.args[:4], _expanded(x, law, decode(random.args[4])))
        elif random.op == "indicator":
            random = node("prob", x, law, random.args[0])
        elif random is not ONE:
            random = node("expect", x, law, random)
        total = node("add", total, node("mul", fixed, random))
    return total


def _linear(scope: Scope, average: Term, effort: int) -> Term | None:
    x, law, body = average.args
    if average.op == "expect":
        value = _expanded(x, law, decode(body))
    elif body.op == "exists":
        value = node("sub", ONE, node("prob", x, law, negate(body)))
    else:
        return None
    return None if polynomial(value).term is average else _by_linearity(scope, average, value, effort)


def _not_random(scope: Scope, average: Term, effort: int) -> Term | None:
    x, _, body = average.args
    value = node("indicator", body) if average.op == "prob" else body
    return None if x in body.free else _by_linearity(scope, average, value, effort)


def _certain(scope: Scope, average: Term, effort: int) -> Term | None:
    for value in (ZERO, ONE) if average.op == "prob" else ():
        if _by_linearity(scope, average, value, effort) is not None:
            return value
    return None


def _solved(scope: Scope, average: Term, fact: Term | None) -> Term | None:
    for part in conjuncts(fact) if fact is not None else ():
        rest, *weight = coefficients(side(part), average) if part.op == "eq" else [Poly({})]
        if len(weight) == 1 and weight[0].is_constant:
            return rest.scaled(-1 / weight[0].offset).term
    return None


def _toss(scope: Scope, average: Term, effort: int) -> Term | None:
    law, rows = average.args[1], _rows(average)
    few = 0 < len(rows) <= MAX_TOSSES and all(map(is_closed, rows))
    if law.op == "bernoulli" or (few and law.args[1].op == "bernoulli"):
        return _solved(scope, average, use(scope, effort, "coin", average, *rows[:1]))
    return None


def of_one_row(average: Term, body: Term) -> Term:
    """The average of the body when all rows are one."""
    x, law, _ = average.args
    own = fresh(var("ω", False, shape_of(law)[1:]), frozenset(subterms(average, body)))
    indices = new_indices(len(x.data.shape), x, own)
    value = along_axes("array", indices, x.data.shape, entry(own, indices[1:]))
    return node(average.op, own, law.args[1], substitute(body, {x: value}))


def marginal(scope: Scope, average: Term, effort: int) -> Term | None:
    if len(rows := _rows(average)) != 1 or not is_closed(rows[0]):
        return None
    single = of_one_row(average, average.args[2])
    return _solved(scope, average, use(scope, effort, "marginal", single, average.args[1].args[0], rows[0]))


def _independent(scope: Scope, average: Term, effort: int) -> Term | None:
    x, law, body = average.args
    parts = conjuncts(body) if average.op == "prob" else (body,)
    if law.op != "iid" or not all(part.op in ("forall", "prod") for part in parts):
        return None
    count, index = law.args[0], new_index(average, x, name="i")
    each = [substitute(part.args[-1], {part.args[0]: index}) for part in parts]
    if _rows(node(average.op, x, law, node("and", *each))) != [index]:
        return None
    if average.op == "prob":
        outside = {negate(normal(limit)) for limit in in_range(index, ZERO, count).args}
        options = [e.args if e.op == "or" else (e,) for e in map(normal, each)]
        each = [conjoin(disjoin(o for o in some if o not in outside) for some in options)]
    single = of_one_row(average, each[0])
    joint = node(
        average.op, x, law, node("all" if average.op == "prob" else "prod", index, ZERO, count, TRUE, each[0])
    )
    fact = use(scope, effort, "independence", single, count, index)
    if fact is None or _by_linearity(scope, average, joint, effort) is None:
        return None
    value = node("prod", index, ZERO, count, TRUE, single)
    return value if scope.follows(_equation(average, value), fact, _equation(average, joint)) else None


def _threshold(x: Term, event: Term) -> tuple[Term, bool] | None:
    """For a comparison that is linear in x, where it changes, and whether it holds below that."""
    rest, *weight = coefficients(side(event), x) if event.op in LITERALS else [Poly({})]
    if len(weight) != 1 or not weight[0].is_constant or x in rest.term.free:
        return None
    return rest.scaled(-1 / weight[0].offset).term, weight[0].offset < 0


def interval(scope: Scope, average: Term, effort: int) -> Term | None:
    x, law, event = average.args
    if average.op != "prob" or law.op not in LAWS or not (text := LAWS[law.op].distribution):
        return None
    if event.op in ("or", "ne"):
        return _by_linearity(scope, average, node("sub", ONE, node("prob", x, law, negate(event))), effort)
    tests = halves(event) if event.op == "eq" else conjuncts(event)
    found = {test: edge for test in tests if (edge := _threshold(x, test))}
    if len(found) < len(tests):
        return None
    for (a, (p, below)), (b, (q, same)) in permutations(list(found.items()), 2):
        tighter = normal(node("le" if below else "ge", p, q))
        if below == same and a in found and b in found and scope.prove(tighter, effort):
            del found[b]
    tests, edges = tuple(found), list(found.values())
    if len({below for _, below in edges}) < len(edges):
        return None
    chances = value = ZERO if any(below for _, below in edges) else ONE
    facts = []
    for test, (point, below) in zip(tests, edges, strict=True):
        sign = "add" if below else "sub"
        chances = node(sign, chances, node("prob", x, law, test if below else negate(test)))
        value = node(sign, value, stated(law, text, point))
        facts.append(use(scope, effort, "distribution", law, point))
    known = [fact for fact in facts if fact is not None]
    if len(known) < len(facts) or _by_linearity(scope, average, chances, effort) is None:
        return None
    return value if scope.follows(_equation(average, value), _equation(average, chances), *known) else None


def _row_by_row(scope: Scope, average: Term, effort: int) -> Term | None:
    rows = _rows(average)
    if average.op != "expect" or len(rows) < 2 or not all(map(is_closed, rows)) or average.args[2].height:
        return None
    return _solved(scope, average, use(scope, effort, "one_row", average, rows[0]))


def _by_rules(scope: Scope, goal: Term, effort: int, *rules: Rule) -> bool:
    for average in _averages(goal):
        for rule in rules:
            if (value := rule(scope, average, effort)) is not None:
                context, equation = replace(goal, average, HOLE), _equation(average, value)
                simpler = normal(substitute(context, {HOLE: value}))
                swap = scope.axiom("equals", HOLE, context, value, average)
                return scope.prove(simpler, effort) and scope.follows(goal, simpler, equation, swap)
    return False


def by_known_values(scope: Scope, goal: Term, effort: int) -> bool:
    return _by_rules(scope, goal, effort, _not_random, _toss, interval)


def by_simpler_averages(scope: Scope, goal: Term, effort: int) -> bool:
    return _by_rules(scope, goal, effort, _linear, marginal, _independent, _row_by_row)


def by_certainty(scope: Scope, goal: Term, effort: int) -> bool:
    return goal.op in ("gt", "ne") and _by_rules(scope, goal, effort, _certain)


def is_beside_root(scope: Scope, goal: Term, effort: int) -> bool:
    """Beside a root, an average is seldom to be worked out, and to open it leads far astray."""
    found = deep_atoms(goal)
    return any(atom.op in AVERAGES for atom in found) and any(a.height and root_degree(a) for a in found)


def by_exchange(scope: Scope, goal: Term, effort: int) -> bool:
    """Fubini alone, ahead of the strategies that would open the two averages."""
    nested = [atom for atom in side(goal).atoms if atom.op == "expect" and atom.args[2].op == "prob"]
    facts = [fact for atom in nested if (fact := use(scope, effort, "exchange", atom)) is not None]
    return bool(facts) and scope.follows(goal, *facts)


def by_symmetry(scope: Scope, goal: Term, effort: int) -> bool:
    """Average the goal with its mirror image on the sphere."""
    mirrored, facts = side(goal), []
    for average in (atom for atom in side(goal).atoms if atom.op in AVERAGES):
        fact = use(scope, effort, "antipodal", average)
        if fact is not None and (image := _solved(scope, average, fact)) is not None:
            mirrored = polynomial(replace(mirrored.term, average, image))
            facts.append(fact)
    if not facts or scope.follows(goal, *facts):
        return scope.knows(goal)
    both = literal(goal.op, side(goal) + mirrored)
    return both.op in LITERALS and by_outcomes(scope, both, effort) and scope.follows(goal, both, *facts)


def _dominators(scope: Scope, mean: Term) -> Iterator[Term]:
    x, law, body = mean.args
    if polynomial(expanded := _expanded(x, law, decode(body))).term is not mean:
        yield expanded
    yield from (hint for hint in scope.session.hints if hint.op not in ("array", "var") and is_closed(hint))
    seen = (a for fact in scope.facts() for a in deep_atoms(fact) if a.op == "has_mean" and a.args[1] is law)
    others = [other for a in seen if (other := node("expect", *a.args)) is not mean]
    yield from others
    yield from (ONE, *(node("add", ONE, other) for other in others))


def has_a_mean(scope: Scope, goal: Term, effort: int) -> bool:
    for atom in (a for a in side(goal).atoms if a.op == "has_mean"):
        mean = node("expect", *atom.args)
        if goal is not _equation(atom, ONE):
            continue
        if len(rows := _rows(mean)) == 1 and is_closed(rows[0]):
            single = of_one_row(mean, mean.args[2])
            own = _equation(node("has_mean", *single.args), ONE)
            fact = use(scope, effort, "marginal", single, mean.args[1].args[0], rows[0])
            if fact is not None and scope.prove(own, effort):
                return scope.follows(goal, fact, own)
        return any(
            use(scope, effort, "dominated_mean", mean, t) is not None for t in _dominators(scope, mean)
        )
    return False
