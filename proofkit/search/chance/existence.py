"""That a mean exists: by growth, by a bound, by the law of a variable, or factor by factor."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice, product

from flint import fmpq

from ...kernel.axioms.averages import test_of
from ...kernel.logic import LITERALS, conjoin, literal, side
from ...kernel.normal import normal, polynomial
from ...kernel.poly import UNIT, Poly, decode
from ...terms.laws import chances
from ...terms.space import OUTCOME, SPACE, Frame, is_one
from ...terms.term import INFINITY, ONE, TRUE, ZERO, Term, node, subterms
from ..algebra import coefficients, is_closed, literals, root_degree
from ..scope import Scope
from .clauses import clauses, completed, guesses, instance, matches, put, tests
from .definitions import solved, unfolded
from .factors import as_product, exponential, factors, joined, splits, tidied, with_same_mean
from .facts import pointwise, sure_facts
from .frames import PLAIN, closed, is_leaf, mean, opened, parted, random_variables, stated
from .knowledge import apart, field_of, is_independent_of_any, knows
from .laws import generating_function, under_law
from .outcomes import by_numbers
from .premises import WAYS, WITNESSES, establish, use

MAX_BOUNDS = 3


def exists(scope: Scope, frame: Frame, body: Poly) -> bool:
    return establish(scope, normal(frame.has_mean(body.term)))


def _like(scope: Scope, frame: Frame, body: Poly, other: Poly) -> None:
    """It has a mean if the other has, which it equals."""
    if (
        other.term is not body.term
        and exists(scope, frame, other)
        and with_same_mean(scope, frame, other, body)
    ):
        link = use(scope, "same_mean", *frame, other.term, body.term)
        scope.follows(
            normal(frame.has_mean(body.term)),
            TRUE if link is None else link,
            normal(frame.has_mean(other.term)),
        )


def _by_growth(scope: Scope, test: Term) -> None:
    frame, body = opened(test)
    if use(scope, "growth", *frame, body, ONE) is None and not factors(decode(body)):
        use(scope, "linearity", *frame, body)


def _by_bounds(scope: Scope, test: Term) -> None:
    frame, body = opened(test)
    use(scope, "growth", *frame, body, INFINITY)


def _by_form(scope: Scope, test: Term) -> None:
    frame, body = opened(test)[0], decode(opened(test)[1])
    _like(scope, frame, body, tidied(frame, body))
    if body.term.op == "exp" and len((parts := parted(decode(body.term.args[0]), frame.x))[1].terms) == 1:
        _like(scope, frame, body, exponential(parts[0]) * exponential(parts[1]))


def _by_law(scope: Scope, test: Term) -> None:
    frame, body = opened(test)
    if frame.law is SPACE:
        for other, link in under_law(scope, body):
            there = normal(is_one(node("has_mean", *other.args)))
            if establish(scope, there) and scope.follows(normal(frame.has_mean(body)), link, there):
                return
    else:
        generating_function(scope, frame, body)


def conditions(scope: Scope, term: Term) -> Iterator[Term]:
    """The σ-algebras given which the facts speak of a part of the term."""
    seen = set()
    for clause in clauses(scope):
        for average in (
            t for t in subterms(clause.says) if t.op in ("expect", "prob") and t.args[1].op == "conditional"
        ):
            frame, body = opened(average)
            for values in (
                guesses(clause.variables, body, term)
                if random_variables(body) & random_variables(term)
                else ()
            ):
                if is_closed(field := put(frame.under, values)) and field not in seen:
                    seen.add(field)
                    yield field


def _by_factors(scope: Scope, test: Term) -> None:
    frame, body = opened(test)[0], decode(opened(test)[1])
    if frame.law is not SPACE:
        return
    if is_independent_of_any(scope) and (whole := as_product(scope, frame, body.term)) is not None:
        use(scope, "mutual_product", OUTCOME, whole)
        _like(scope, frame, body, polynomial(whole))
    for first, second in splits(body) if is_independent_of_any(scope) else ():
        is_apart = apart(scope, field_of(first.term), field_of(second.term))
        if is_apart and use(scope, "independent_product", OUTCOME, first.term, second.term) is not None:
            return _like(scope, frame, body, first * second)
    for field in conditions(scope, body.term) if len(parts := factors(body)) > 1 else ():
        known = joined(p for p in parts if knows(scope, field, p.term))
        rest = joined(p for p in parts if not knows(scope, field, p.term))
        if not (known.is_constant or rest.is_constant) and _given(scope, Frame(OUTCOME, field), known, rest):
            return _like(scope, frame, body, known * rest)


def _given(scope: Scope, frame: Frame, known: Poly, rest: Poly) -> bool:
    """A factor that is known, times one that is not negative and has a bounded conditional mean."""
    link, inner = use(scope, "pull_out", *frame, known.term, rest.term), mean(frame, rest)
    sign = use(scope, "positivity", *frame, node("ge", rest.term, ZERO))
    size = known if pointwise(scope, PLAIN, literal("ge", known)) else polynomial(node("abs", known.term))
    for clause in list(clauses(scope)) if link is not None and sign is not None else ():
        for pattern in side(clause.says).atoms if clause.says.op in LITERALS else ():
            for values in matches(clause.variables, pattern, inner.term):
                fact = instance(scope, clause, completed(clause, values))
                if (
                    fact is None
                    or sign is None
                    or (limit := solved(literal("eq", side(stated(fact))), inner.term)) is None
                ):
                    continue
                between = conjoin(literal("ge", size * limit + p) for p in (known * inner, -known * inner))
                if by_numbers(scope, PLAIN, between, [fact, sign, *sure_facts(scope)], 1) is not None:
                    small = use(scope, "domination", *PLAIN, (known * inner).term, (size * limit).term)
                    facts = (f for f in (link, small, closed(literal("ge", rest))) if f is not None)
                    return scope.follows(normal(frame.has_mean((known * rest).term)), *facts)
    return False


def _size(term: Poly) -> Poly:
    return polynomial(node("abs", term.term))


def _dominating(scope: Scope, frame: Frame, body: Poly) -> Iterator[Poly]:
    stated = [
        b
        for t, upper in ((body, True), (body, False), (_size(body), True))
        for b in _stated_bounds(scope, t.term, upper, True)
    ]
    if stated:
        yield Poly.total(map(_size, stated))
    for first, second in (pair for split in splits(body) for pair in (split, split[::-1])):
        if all(ends := [bounds(scope, frame, first, upper)[:1] for upper in (True, False)]):
            yield Poly.total(_size(end) for (end,) in ends) * _size(second)
    others = []
    for clause, pattern in list(tests(scope, "has_mean")):
        own, term = opened(pattern)
        for values in islice(guesses(clause.variables, term, body.term), MAX_BOUNDS) if own == frame else ():
            if instance(scope, clause, values := completed(clause, values)) is not None:
                others.append(other := decode(put(term, values)))
                if factors(body) and (c := other.terms.get(next(iter(body.terms)))) and len(other.terms) > 1:
                    yield (_size(other) + _size(other - body.scaled(c))).scaled(1 / abs(c))
    if others:
        yield Poly.total([UNIT, *map(_size, others)]).scaled(fmpq(2))


def _by_domination(scope: Scope, test: Term) -> None:
    frame, body = opened(test)
    if is_leaf(body) and (value := unfolded(scope, body)) is not None:
        _like(scope, frame, decode(body), value)
    any(
        use(scope, "domination", *frame, body, b.term) is not None
        for b in _dominating(scope, frame, decode(body))
    )


def _stated_bounds(scope: Scope, atom: Term, upper: bool, may_be_random: bool = False) -> Iterator[Poly]:
    """What some fact would put on that side of the atom, were its conditions met."""
    given = [*sure_facts(scope), *(outer.given for outer in scope.chain)]
    for fact in dict.fromkeys(t for t in subterms(*given) if t.op in LITERALS):
        test = test_of(fact)
        said = opened(test)[1] if test is not None and test.op == "almost" else fact
        for part in literals(said):
            for pattern in side(part).atoms:
                if (
                    _is_like(pattern, atom)
                    and len(parts := coefficients(side(part), pattern)) == 2
                    and parts[1].is_constant
                ) and (part.op == "eq" or said.op == "or" or (parts[1].offset < 0) == upper):
                    variables = sorted(v for v in pattern.free if v.data.name == "#" and not v.data.shape)
                    for values in [*islice(guesses(variables, pattern, atom), MAX_BOUNDS), {}]:
                        bound = put(parts[0].scaled(-1 / parts[1].offset).term, values)
                        if is_closed(bound) and (may_be_random or OUTCOME not in bound.free):
                            yield decode(bound)


def _is_like(pattern: Term, atom: Term) -> bool:
    if pattern.op == atom.op == "apply":
        return pattern.args[0] is atom.args[0]
    return pattern is atom or (
        pattern.op == atom.op != "var"
        and bool(random_variables(atom))
        and random_variables(pattern) == random_variables(atom)
    )


def bounds(scope: Scope, frame: Frame, term: Poly, upper: bool) -> list[Poly]:
    """Fixed terms that may well bound this one. They are only suggested."""
    found = list(_stated_bounds(scope, term.term, upper)) if len(term.terms) == 1 else []
    for test in (t for t in subterms(*sure_facts(scope)) if t.op == "almost" and is_closed(t)):
        if (said := opened(test)[1]).op == "ge" and term.term.op == "poly":
            gap = side(said).scaled(abs(term.ordered[0][1] / side(said).terms.get(term.ordered[0][0], 1)))
            found.append(term + gap if upper else term - gap)
    options = []
    for monomial, c in term.terms.items():
        random = [f for f in monomial if frame.x in f[0].free]
        fixed = Poly.monomial((f for f in monomial if f not in random), c)
        if not random:
            options.append([fixed])
        elif len(random) == 1 and random[0][1] == 1 and fixed.is_constant:
            options.append([fixed * b for b in _of_atom(scope, frame, random[0][0], upper == (c > 0))])
        elif len(random) == 1 and fixed.is_constant:
            (atom, power), is_far = random[0], upper == (c > 0)
            ends = (b**power for high in (True, False) for b in _of_atom(scope, frame, atom, high)[:1])
            options.append([fixed * b for b in (*ends, Poly({}))[:: 1 if is_far else -1]])
        else:
            options.append([Poly({})] if upper != (c > 0) else [])
    found += map(Poly.total, islice(product(*options), MAX_BOUNDS))
    return list({b.term: b for b in found if frame.x not in b.term.free}.values())


def _of_atom(scope: Scope, frame: Frame, atom: Term, upper: bool) -> list[Poly]:
    found, op = list(_stated_bounds(scope, atom, upper)), atom.op
    if atom is frame.x and frame.law.op == "uniform":
        found.append(polynomial(frame.law.args[upper]))
    if atom is frame.x and (values := [value for value, _ in chances(frame.law)]):
        found.append(polynomial(values[upper]))
    if op in ("inv", "log", "exp"):
        inner = bounds(scope, frame, decode(atom.args[0]), upper != (op == "inv"))
        found += (polynomial(node(op, b.term)) for b in inner if b.terms or op == "exp")
    if op == "max" and not upper:
        found += (decode(arg) for arg in atom.args if frame.x not in arg.free)
    if op == "indicator" and upper:
        found.append(UNIT)
    if not upper and (op in ("inv", "abs", "relu", "exp", "indicator", "sum") or root_degree(atom)):
        found.append(Poly({}))
    if is_leaf(atom):
        sizes = (*_stated_bounds(scope, polynomial(node("abs", atom)).term, True),)
        found += (size if upper else -size for size in sizes)
    return found


def _witnesses(scope: Scope, goal: Term) -> list[Term]:
    """For a term to be almost surely on one side of some number."""
    if (test := test_of(goal.args[1])) is None or test.op != "almost":
        return []
    frame, said = opened(test)
    rest, *weight = coefficients(side(said), goal.args[0]) if said.op == "ge" else [UNIT]
    if len(weight) != 1 or not weight[0].is_constant:
        return []
    return [b.term for b in bounds(scope, frame, rest.scaled(-1 / weight[0].offset), weight[0].offset > 0)]


WAYS["has_mean"] += [_by_growth, _by_law, _by_form, _by_bounds, _by_factors, _by_domination]
WAYS["moments"].append(lambda scope, test: use(scope, "all_moments", test))
WITNESSES.append(_witnesses)
