"""Compares a function with its value at an anchor, by the sign of its derivative in between."""

from __future__ import annotations

from collections.abc import Iterator

from flint import fmpq

from ...kernel.calculus import regular, slope
from ...kernel.certificate import Choose, Product, conclusion
from ...kernel.logic import LITERALS, literal, negate, side
from ...kernel.normal import normal
from ...kernel.poly import UNIT, Poly, decode
from ...terms.term import TRUE, ZERO, Term, fresh, node, var
from ..algebra import coefficients, factors
from ..arithmetic.signs import Signed, sign
from ..scope import Scope
from .expressions import PIECES, at, call, cancelled, fraction, linear_in, parts, power, renamed, zero_of
from .regions import beyond, borrow, limits, region
from .samples import plausible


def rate(poly: Poly, x: Term) -> Poly | None:
    is_rough = any(x in a.free and a.op in (*PIECES, "gamma") for a in parts(poly.term))
    return None if is_rough else slope(poly, x)


def _path(scope: Scope, x: Term, anchor: Poly, direction: int) -> Scope:
    """The region that x sweeps on its way from the anchor."""
    facts = [f for f in scope.facts() if f.op in LITERALS and f.op != "ne"]
    kept = [
        fact
        for fact in facts
        if x not in fact.free
        or (fact.op != "eq" and plausible(scope, literal("ge", at(side(fact), x, anchor))))
    ]
    # Between the two, an upper limit on x is strict; and other limits on the anchor's side say nothing.
    own = {limit.fact: limit for limit in limits(scope, x)}
    kept = [
        literal("gt", side(f)) if f in own else f
        for f in kept
        if f not in own or own[f].direction != direction
    ]
    return region(scope.session, [*kept, beyond(x, anchor, direction, "gt")])


def _throughout(scope: Scope, claim: Term, path: Scope, lemmas: list[Term], x: Term) -> bool:
    """A `forall` over the points between two limits, from lemmas on the path."""
    if scope.knows(claim):
        return True
    t = fresh(
        var("?t", serial=len(scope.chain)),
        frozenset().union(claim.free, *(s.given.free for s in scope.chain)),
    )
    inner = Scope(scope.session, scope, TRUE, t)
    body = negate(conclusion(Choose(negate(claim), t)))
    options = body.args if body.op == "or" else (body,)
    instances = [renamed(lemma, {x: t}) for lemma in lemmas]
    outside = [o for o in options if o.op == "ge" and o not in instances and linear_in(side(o), t)]
    inside = inner.assuming(*map(negate, outside))
    if not all(borrow(inside, path, lemma, {x: t}, 2) for lemma in lemmas if lemma is not TRUE):
        return False
    return (
        inside.follows(body, *instances)
        and inner.follows(body, inside.discharge(body))
        and inner.generalize(claim)
    )


def grows(
    scope: Scope, poly: Poly, x: Term, anchor: Poly, direction: int, op: str, effort: int
) -> Term | None:
    """The fact that the polynomial is above its value at the anchor, for x on one side of that."""
    f = poly.scaled(fmpq(direction))
    continuous, smooth = map(normal, regular(f, x))
    ends = [continuous, renamed(continuous, {x: anchor.term}), beyond(x, anchor, direction, op)]
    if not all(scope.prove(condition, min(effort, 2)) for condition in ends):
        return None
    path, lemmas = _path(scope, x, anchor, direction), [continuous, smooth, literal(op, slope(f, x))]
    if not (plausible(path, *lemmas) and all(path.prove(lemma, effort) for lemma in lemmas)):
        return None
    t = var("?s")
    rule = scope.axiom(
        "mean_value", t, node(op, at(f, x, Poly.atom(t)).term, ZERO), *(anchor.term, x)[::direction]
    )
    claims = [negate(option) for option in rule.args if option.op == "exists"] if rule.op == "or" else []
    result = literal(op, poly - at(poly, x, anchor))
    if all(_throughout(scope, claim, path, lemmas, x) for claim in claims) and scope.follows(
        result, rule, *ends, *claims
    ):
        return result
    return None


def from_anchor(scope: Scope, goal: Term, x: Term, anchor: Poly, direction: int, effort: int) -> bool:
    """A strict goal gets its strictness from the value at the anchor, or else from the derivative."""
    start = at(side(goal), x, anchor)
    for first, then in [("ge", "ge")] if goal.op == "ge" else [("gt", "ge"), ("ge", "gt")]:
        if scope.prove(base := literal(first, start), effort):
            growth = grows(scope, side(goal), x, anchor, direction, then, effort)
            return growth is not None and scope.follows(goal, base, growth)
    return False


def by_ratio(
    scope: Scope, goal: Term, divisor: Poly, x: Term, anchor: Poly, direction: int, effort: int
) -> bool:
    """The goal, divided by something positive, grows away from the anchor."""
    if not divisor.term.free:
        return from_anchor(scope, goal, x, anchor, direction, effort)
    if (positive := sign(scope, divisor, effort, strict=True)) is None:
        return False
    reciprocal = call("inv", positive.poly)
    ratio, unit = Signed(goal.op, side(goal) * reciprocal), literal("eq", positive.poly * reciprocal - UNIT)
    if not from_anchor(scope, ratio.fact, x, anchor, direction, effort):
        return False
    scope.follows(unit, positive.fact, scope.axiom("inverse", positive.poly.term))
    steps = [Product((ratio.factor, positive.factor)), Product((unit,), side(goal).term)]
    return scope.follows(goal, *map(scope.derive, steps))


def _balance_of_powers(factor: Poly, x: Term, atom: Term) -> Iterator[Poly]:
    """The zero of a·x + b·xᵖ."""
    line = linear_in(factor, atom) if atom.op == "pow" and atom.args[0] is x else None
    other = line and linear_in(line[0], x)
    if line and other and not other[0].terms and x not in line[1].term.free | atom.args[1].free:
        yield call("pow", -other[1] * call("inv", line[1]), call("inv", decode(atom.args[1]) - UNIT))


def _critical_points(derivative: Poly, x: Term) -> Iterator[Poly]:
    """Where a factor of the derivative vanishes, if it has just one power, logarithm or exponential of x."""
    for factor, _ in factors(fraction(derivative.term)[0].term)[1]:
        moving = [a for a in factor.atoms if x in a.free]
        if len(moving) == 2 and x in moving:
            yield from _balance_of_powers(factor, x, next(a for a in moving if a is not x))
        rows = coefficients(factor, moving[0]) if len(moving) == 1 else []
        if sum(bool(row.terms) for row in rows) != 2 or not rows[0].terms:
            continue
        atom, value = moving[0], power(-rows[0] * call("inv", rows[-1]), fmpq(1, len(rows) - 1))
        if atom.op in ("exp", "log"):
            atom, value = atom.args[0], call("log" if atom.op == "exp" else "exp", value)
        elif atom.op == "pow" and atom.args[1].op == "num":
            atom, value = atom.args[0], power(value, 1 / atom.args[1].data)
        if (point := zero_of(decode(atom) - value, x)) is not None:
            yield point


def _anchors(scope: Scope, poly: Poly, derivative: Poly, x: Term) -> Iterator[Poly]:
    yield from (limit.value for limit in limits(scope, x))
    for atom in parts(poly.term):
        if x in atom.free and atom.op not in ("var", "inv"):
            centre = UNIT if atom.op in ("log", "pow") else Poly({})
            if (point := zero_of(decode(atom.args[0]) - centre, x)) is not None:
                yield point
    yield from (Poly.atom(other) for other in sorted(poly.term.free - {x}))
    if len(derivative.terms) <= 24:
        yield from map(cancelled, _critical_points(derivative, x))


def _sides(scope: Scope, goal: Term, x: Term, anchor: Poly, effort: int) -> bool:
    for direction in (1, -1):
        if plausible(scope, test := beyond(x, anchor, direction)) and scope.prove(test, 1):
            return from_anchor(scope, goal, x, anchor, direction, effort)
    tests = [beyond(x, anchor, direction) for direction in (1, -1)]
    if not scope.prove(literal(goal.op, at(side(goal), x, anchor)), effort):
        return False
    for direction, test in zip((1, -1), tests, strict=True):
        if not from_anchor(scope.assuming(test), goal, x, anchor, direction, effort):
            return False
    return scope.follows(goal, *(scope.assuming(test).discharge(goal) for test in tests))


def by_anchoring(scope: Scope, goal: Term, effort: int) -> bool:
    """Move one variable to where the goal is tightest: a limit, a centre of symmetry or a critical point."""
    poly, options = side(goal), []
    for x in sorted(goal.free):
        if (derivative := rate(poly, x)) is None or all(x not in a.free or a is x for a in poly.atoms):
            continue
        for anchor in {anchor.term: anchor for anchor in _anchors(scope, poly, derivative, x)}.values():
            start = at(poly, x, anchor)
            away = literal("ge", derivative * (Poly.atom(x) - anchor))
            defined = renamed(normal(regular(poly, x)[0]), {x: anchor.term})
            if plausible(scope, defined, literal("ge", start), away):
                options.append((start.term.size + derivative.term.size, x, anchor))
    options.sort(key=lambda option: option[0])
    return any(_sides(scope, goal, x, anchor, effort - 1) for _, x, anchor in options[:3])
