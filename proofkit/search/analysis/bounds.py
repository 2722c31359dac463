"""Replaces one atom of a goal by a bound on it, from a hypothesis, from monotonicity or from a table."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import islice
from typing import NamedTuple

from flint import fmpq

from ...kernel.axioms import FORMULAS
from ...kernel.certificate import Product
from ...kernel.logic import LITERALS, OPPOSITE, literal, side
from ...kernel.normal import normal, polynomial
from ...kernel.poly import UNIT, Poly, decode
from ...terms.term import Term, conjuncts, num, substitute
from ...terms.text import X, fill, template
from ..algebra import coefficients, cofactor, root_degree
from ..arithmetic.signs import Signed, sign
from ..scope import Scope
from .expressions import at, call, is_algebraic, is_transcendental, linear_in, parts, power
from .regions import apply, borrow, limits, region, rounded
from .samples import Sample, is_moderate, plausible

MAX_TRIES = 3  # of the bounds that seem to work
MAX_TERMS = 400

# Candidates, the crudest first. None is trusted: each is proved where it is used.
TABLE = {
    "exp": [
        ("True", "exp(x) > 0"),
        ("True", "exp(x) >= 1 + x"),
        ("x < 1", "exp(x) <= 1/(1 - x)"),
        ("x <= 1", "exp(x) <= 1 + x + x**2"),
        ("x >= 0", "exp(x) >= 1 + x + x**2/2"),
        ("x <= 0", "exp(x) <= 1 + x + x**2/2"),
        ("0 <= x <= 1", "exp(x) <= 1 + (E - 1)*x"),
        ("-1 <= x <= 0", "exp(x) <= 1 + (1 - 1/E)*x"),
        ("x <= 0", "exp(x) <= 1/(1 - x + x**2/2)"),
        ("True", "exp(x) >= 1 + x + x**2/2 + x**3/6"),
    ],
    "log": [
        ("x > 0", "log(x) <= x - 1"),
        ("x > 0", "log(x) >= 1 - 1/x"),
        ("x >= 1", "log(x) >= 2*(x - 1)/(x + 1)"),
        ("0 < x <= 1", "log(x) <= 2*(x - 1)/(x + 1)"),
        ("x >= 1", "log(x) <= (x - 1/x)/2"),
        ("0 < x <= 1", "log(x) >= (x - 1/x)/2"),
        ("x > 0", "log(x) <= x/E"),
        ("x > 0", "log(x) <= 2*sqrt(x)/E"),
        ("x > 0", "log(x) <= (x - 1)*(x + 5)/(4*x + 2)"),
        ("x > 0", "log(x) >= (x - 1)*(5*x + 1)/(2*x*(x + 2))"),
    ],
    "sin": [
        ("True", "sin(x) <= 1"),
        ("True", "sin(x) >= -1"),
        ("0 <= x <= pi", "sin(x) >= 0"),
        ("x >= 0", "sin(x) <= x"),
        ("x <= 0", "sin(x) >= x"),
        ("x >= 0", "sin(x) >= x - x**3/6"),
        ("0 <= x <= pi/2", "sin(x) >= 2*x/pi"),
        ("x >= 0", "sin(x) <= x - x**3/6 + x**5/120"),
    ],
    "cos": [
        ("True", "cos(x) <= 1"),
        ("True", "cos(x) >= -1"),
        ("True", "cos(x) >= 1 - x**2/2"),
        ("True", "cos(x) <= 1 - x**2/2 + x**4/24"),
        ("True", "cos(x) >= 1 - x**2/2 + x**4/24 - x**6/720"),
    ],
    "atan": [
        ("True", "atan(x) < pi/2"),
        ("True", "atan(x) > -pi/2"),
        ("x >= 0", "atan(x) <= x"),
        ("x >= 0", "atan(x) >= x/(1 + x**2)"),
        ("x > 0", "atan(x) >= pi/2 - 1/x"),
        ("x > 0", "atan(x) <= pi/2 - x/(1 + x**2)"),
    ],
    "asin": [("0 <= x <= 1", "asin(x) >= x"), ("0 <= x <= 1", "asin(x) <= pi*x/2")],
    "erf": [
        ("True", "erf(x) < 1"),
        ("True", "erf(x) > -1"),
        ("x >= 0", "erf(x) <= 2*x/sqrt(pi)"),
        ("x > 0", "1 - erf(x) < exp(-x**2)/(x*sqrt(pi))"),
        ("x > 0", "1 - erf(x) > 2*x/(2*x**2 + 1)*exp(-x**2)/sqrt(pi)"),
    ],
}


class Bound(NamedTuple):
    """`fact` is linear in the atom. `establish` makes it known where the conditions hold."""

    fact: Term
    conditions: tuple[Term, ...]
    establish: Callable[[Scope, int], bool]


def _known(fact: Term) -> Bound:
    return Bound(fact, (), lambda scope, effort: True)


def _axiom(fact: Term, conditions: Iterable[Term], name: str, *args: Term) -> Bound:
    return Bound(
        fact, tuple(conditions), lambda scope, effort: apply(scope, scope.axiom(name, *args), fact, effort)
    )


def _from_table(condition: Term, lemma: Term, value: Term, scope: Scope, effort: int) -> bool:
    for name in (f"{atom.op}.{kind}" for atom in side(lemma).atoms for kind in ("tangent", "bounds", "tail")):
        if name in FORMULAS and apply(
            scope, scope.axiom(name, value), normal(substitute(lemma, {X: value})), effort
        ):
            return True
    source = region(scope.session, conjuncts(condition))
    return source.prove(lemma, 12) and borrow(scope, source, lemma, {X: value}, effort)


@cache
def _tabulated(op: str, value: Term) -> list[Bound]:
    found = []
    for texts in TABLE.get(op, ()):
        condition, lemma = (normal(template(text)) for text in texts)
        fact, needed = (normal(substitute(formula, {X: value})) for formula in (lemma, condition))
        found.append(Bound(fact, conjuncts(needed), partial(_from_table, condition, lemma, value)))
    return found


def _of_ratio(atom: Term, bottom: Poly) -> Iterator[Bound]:
    """The difference of two logarithms is the logarithm of a ratio."""
    top, reciprocal = decode(atom.args[0]), call("inv", bottom)
    joined = call("log", top * reciprocal)

    def establish(bound: Bound, fact: Term, scope: Scope, effort: int) -> bool:
        signs = [literal("gt", poly) for poly in (top, bottom, reciprocal)]
        laws = [
            scope.axiom("log.product", top.term, reciprocal.term),
            scope.axiom("log.inverse", bottom.term),
        ]
        return (
            all(scope.prove(s, effort) for s in signs)
            and bound.establish(scope, effort)
            and scope.follows(fact, bound.fact, *signs, *laws)
        )

    for bound in _tabulated("log", joined.term.args[0]) if joined.term.op == "log" else ():
        fact = literal(
            bound.fact.op, at(side(bound.fact), joined.term, Poly.atom(atom) - call("log", bottom))
        )
        yield Bound(fact, bound.conditions, partial(establish, bound, fact))


def _monotone(atom: Term, arguments: Iterable[Poly], strictly: bool = False) -> Iterator[Bound]:
    """The function's values at other arguments."""
    inner, rest = decode(atom.args[0]), atom.args[1:]
    for term in dict.fromkeys(argument.term for argument in arguments):
        other = decode(term)
        gap = Poly.atom(atom) - call(atom.op, other, *map(decode, rest))
        domain = [literal("gt", other)] * (atom.op in ("log", "gamma"))
        for trend, direction in (("rising", 1), ("falling", -1)):
            if (name := f"{atom.op}.{trend}") not in FORMULAS or not gap.terms:
                continue
            for low, high, order in ((other, inner, 1), (inner, other, -1)):
                for op, suffix in (("gt", ".strictly"), ("ge", ""))[not strictly :]:
                    fact = literal(op, gap.scaled(fmpq(order * direction)))
                    yield _axiom(
                        fact, [literal(op, high - low), *domain], name + suffix, low.term, *rest, high.term
                    )


def _of_power(atom: Term) -> Iterator[Bound]:
    base, exponent = map(decode, atom.args)
    step, value = exponent * (base - UNIT), Poly.atom(atom)
    yield _axiom(literal("ge", value), [], "pow.exp", *atom.args)
    yield _axiom(literal("ge", value - UNIT - step), [], "pow.convex", *atom.args)
    yield _axiom(literal("ge", UNIT + step - value), [], "pow.concave", *atom.args)
    if not root_degree(atom):
        yield _axiom(literal("ge", call("exp", step) - value), [], "pow.exp", *atom.args)


def _stirling(atom: Term, x: Poly) -> Iterator[Bound]:
    """For the logarithm of Γ(x)."""
    gap = Poly.atom(atom) - polynomial(fill("(x - 1/2)*log(x) - x + log(2*pi)/2", x.term))
    for poly in (gap, call("inv", x.scaled(fmpq(12))) - gap):
        yield _axiom(literal("gt", poly), [literal("gt", x)], "gamma.tail", x.term)


def _of_gamma(atom: Term, other: Term) -> Iterator[Bound]:
    """Its logarithm is convex, which bounds the ratio of two values less than 1 apart on both sides."""
    for low, high in ((atom, other), (other, atom)):
        x, y = decode(low.args[0]), decode(high.args[0])
        if (y - x).is_constant and 0 < (gap := (y - x).offset) < 1:
            above = literal("ge", power(x, gap) * Poly.atom(low) - Poly.atom(high))
            yield _axiom(above, [], "gamma.convex", x.term, num(gap))
            below = literal("ge", power(y, 1 - gap) * Poly.atom(high) - x * Poly.atom(low))

            def establish(scope: Scope, effort: int, x: Poly = x, y: Poly = y, below: Term = below) -> bool:
                signs = [literal("gt", x), literal("gt", y)]
                laws = [
                    scope.axiom("gamma.convex", y.term, (x + UNIT - y).term),
                    scope.axiom("gamma.successor", x.term),
                ]
                return all(scope.prove(s, effort) for s in signs) and scope.follows(below, *signs, *laws)

            yield Bound(below, (), establish)


def _balance(poly: Poly, atom: Term) -> list[Poly]:
    """In c·x - b·log x, the points at which the tangent of log x uses up all of c·x, or half of it."""
    x = decode(atom.args[0])
    if len(x.terms) != 1 or not (line := linear_in(poly, atom)):
        return []
    rest = Poly({m: c for m, c in line[0].terms.items() if not any(a.op == "log" for a, _ in m)})
    slope = cofactor(rest, x.ordered[0][0]).scaled(1 / x.leading)
    if not slope.terms or slope.term.free & x.term.free:
        return []
    return [(line[1] * call("inv", slope)).scaled(fmpq(-k)) for k in (1, 2)]


def _of_function(poly: Poly, atom: Term, siblings: Iterable[Term]) -> Iterator[Bound]:
    others = [a for a in siblings if a.op == atom.op and a is not atom and a.free]
    if atom.op == "pow":
        yield from _of_power(atom)
    elif atom.op == "gamma":
        yield from (bound for other in others for bound in _of_gamma(atom, other))
    elif atom.op == "log" and atom.args[0].op == "gamma":
        yield from _stirling(atom, decode(atom.args[0].args[0]))
    elif atom.op == "log":
        offset = decode(atom.args[0]).offset
        bottoms = [decode(a.args[0]) for a in others] + [Poly.constant(offset)] * (0 < offset != 1)
        yield from (bound for bottom in bottoms for bound in _of_ratio(atom, bottom))
        yield from (bound for point in _balance(poly, atom) for bound in islice(_of_ratio(atom, point), 1))
    yield from _tabulated(atom.op, atom.args[0])


def near(goal: Term, close: Sample, closest: Sample) -> Iterator[tuple[Term, Bound]]:
    """Bounds for use at one end of an interval, given two points on the way there."""
    atoms = [a for a in side(goal).atoms if a.free and (is_transcendental(a) or root_degree(a))]
    for atom in atoms:
        values = [value for value in (close[atom.args[0]], closest[atom.args[0]]) if is_moderate(value)]
        numbers = [rounded(v * (1 + fmpq(k, 256)), 1, 10) for v in values if abs(v) < 10**6 for k in (-1, 1)]
        if not any(a.free for a in atom.args[1:]) and atom.op not in ("sin", "cos"):
            yield from ((atom, bound) for bound in _monotone(atom, map(Poly.constant, numbers)))
    for atom in atoms:
        yield from ((atom, bound) for bound in _of_function(side(goal), atom, atoms))


@cache
def _divided(goal: Term, atom: Term, fact: Term) -> tuple[Poly, int, Poly, Poly] | None:
    """b, n, r and q, where the fact is a + b·atom and bⁿ·goal = r + q·fact."""
    line, rows = coefficients(side(fact), atom) if fact.op in LITERALS else [], coefficients(side(goal), atom)
    degree = len(rows) - 1
    if len(line) != 2 or len(side(goal).terms) * len(side(fact).terms) ** min(degree, 3) > 20 * MAX_TERMS:
        return None
    quotient, rest = Poly({}), rows[-1]
    for n in reversed(range(degree)):
        quotient = quotient * line[1] + rest * Poly.atom(atom) ** n
        rest = rows[n] * line[1] ** (degree - n) - rest * line[0]
    return line[1], degree, rest, quotient


def remainders(
    goal: Term, atom: Term, bound: Bound, is_positive: Callable[[Poly], bool]
) -> list[Term] | None:
    """What is left to prove: the sign of the bound's coefficient, the goal at the bound, and the quotient."""
    if (found := _divided(goal, atom, bound.fact)) is None:
        return None
    slope, degree, rest, quotient = found
    direction = fmpq(1 if is_positive(slope) else -1)
    claims = [literal("gt", slope.scaled(direction)), literal("ge", rest.scaled(direction**degree))]
    return claims if bound.fact.op == "eq" else [*claims, literal("ge", quotient.scaled(direction**degree))]


def by_bound(scope: Scope, goal: Term, atom: Term, bound: Bound, effort: int) -> bool:
    found, fact = _divided(goal, atom, bound.fact), bound.fact
    if found is None or (slope := sign(scope, found[0], effort, strict=True)) is None:
        return False
    degree = found[1]
    rest, quotient = (poly.scaled(fmpq(slope.direction**degree)) for poly in found[2:])
    is_strict = fact.op == "gt" and goal.op == "gt" and not plausible(scope, literal("gt", rest))
    base, factor = (
        literal("ge" if is_strict else goal.op, rest),
        Signed("gt" if is_strict else "ge", quotient),
    )
    if not (scope.prove(base, effort) and (fact.op == "eq" or scope.prove(factor.fact, effort))):
        return False
    if not bound.establish(scope, effort + 1):
        return False
    surplus = scope.derive(
        Product((fact,), quotient.term) if fact.op == "eq" else Product((fact, factor.factor))
    )
    if slope.poly.is_constant:
        return scope.follows(goal, base, surplus)
    denial = Product((Signed(OPPOSITE[goal.op], -side(goal)).factor, *[slope.factor] * degree))
    return scope.by_contradiction(goal, [denial], base, surplus)


def _nearby(scope: Scope, atom: Term, siblings: Iterable[Term]) -> Iterator[Poly]:
    """Arguments to compare the atom's with: those of like atoms, and its own at its variables' limits."""
    inner = decode(atom.args[0])
    yield from (decode(a.args[0]) for a in siblings if a.op == atom.op and a.args[1:] == atom.args[1:])
    for x in sorted(inner.term.free):
        yield from (at(inner, x, limit.value) for limit in limits(scope, x))
    yield UNIT if atom.op in ("log", "pow") else Poly({})


def ranges(scope: Scope, atom: Term) -> Iterator[Term]:
    """Known facts that limit the value of a function."""
    siblings = [a for fact in scope.facts() if fact.op in LITERALS for a in side(fact).atoms]
    for op in ("gt", "ge"):
        if scope.prove(positive := literal(op, Poly.atom(atom)), 1):
            yield positive
            break
    for bound in _monotone(atom, _nearby(scope, atom, siblings), True):
        if bound.fact.op in LITERALS and plausible(scope, *bound.conditions, bound.fact):
            yield from [bound.fact] * bound.establish(scope, 1)


def _candidates(scope: Scope, goal: Term) -> Iterator[list[tuple[Term, Bound]]]:
    """In rounds, the cheapest first."""
    atoms, facts = (
        [a for a in side(goal).atoms if a.free],
        [f for f in scope.facts() if f.op in ("gt", "ge", "eq")],
    )
    buried = {part for atom in atoms for arg in atom.args for part in parts(arg)}
    functions = [a for a in atoms if is_transcendental(a) or root_degree(a)]
    siblings = list(dict.fromkeys([*functions, *(a for f in facts for a in side(f).atoms)]))
    given = [(a, _known(f)) for f in facts for a in atoms if a in side(f).atoms]
    yield [
        *((a, bound) for a, bound in given if a not in buried),
        *(
            (a, bound)
            for a in functions
            for bound in _monotone(a, _nearby(scope, a, siblings), goal.op == "gt")
        ),
    ]
    yield [(a, bound) for a in functions for bound in _of_function(side(goal), a, functions)]
    yield [(a, bound) for a, bound in given if a in buried]


def _cost(claim: Term) -> tuple[int, int, int]:
    atoms = [a for a in parts(claim) if a.free]
    return (
        sum(map(is_transcendental, atoms)),
        len(atoms),
        len(side(claim).terms) if claim.op in LITERALS else 0,
    )


def _by_bounds(scope: Scope, goal: Term, effort: int, rounds: range) -> bool:
    for number, candidates in zip(range(rounds.stop), _candidates(scope, goal), strict=False):
        options: dict[Term, tuple[Term, Bound]] = {}
        for atom, bound in candidates if number in rounds else ():
            if bound.fact.op in LITERALS and plausible(scope, *bound.conditions):
                claims = remainders(goal, atom, bound, lambda poly: plausible(scope, literal("gt", poly)))
                if claims and plausible(scope, *claims, bound.fact):
                    options.setdefault(claims[1], (atom, bound))
        for claim in sorted(options, key=_cost)[:MAX_TRIES]:
            # A plain bound that leaves fewer atoms cannot lead in a circle, and so costs no effort.
            is_free = number == 0 and not is_algebraic(goal) and _cost(claim)[1] < _cost(goal)[1]
            if by_bound(scope, goal, *options[claim], effort - (not is_free)):
                return True
    return False


def by_plain_bounds(scope: Scope, goal: Term, effort: int) -> bool:
    """Without functions there is little to go astray in, so a move costs no effort."""
    return is_algebraic(goal) and _by_bounds(scope, goal, effort + 1, range(1))


def by_further_bounds(scope: Scope, goal: Term, effort: int) -> bool:
    return is_algebraic(goal) and _by_bounds(scope, goal, effort + 1, range(1, 2))


def by_bounds_on_functions(scope: Scope, goal: Term, effort: int) -> bool:
    return not is_algebraic(goal) and _by_bounds(scope, goal, effort, range(2))


def by_last_bounds(scope: Scope, goal: Term, effort: int) -> bool:
    return _by_bounds(scope, goal, effort, range(2, 3))
