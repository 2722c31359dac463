"""What is known of each function, and proofs that one is Borel, differentiable, convex and so on."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from ...kernel.logic import literal, negate, side
from ...kernel.maps import function_in, holds, point, with_function
from ...kernel.normal import canonical, normal
from ...kernel.poly import UNIT, Poly
from ...terms.term import FALSE, ONE, ZERO, Term, node, subterms
from ..algebra import coefficients, is_closed
from ..axioms import use
from ..scope import Scope

DEFINED = ("convex", "strongly_convex", "lipschitz", "smooth", "differentiable")
QUALITIES = (*DEFINED, "continuous", "borel")
TESTS = (*QUALITIES, "has_gradient", "has_derivative", "has_sup")


def tested(formula: Term, op: str = "eq") -> Term | None:
    """The test that the formula says is 1, or with `ne` is not."""
    atoms = side(formula).atoms if formula.op == op else ()
    is_test = len(atoms) == 1 and atoms[0].op in TESTS
    return atoms[0] if is_test and formula is literal(op, Poly.atom(atoms[0]) - UNIT) else None


def stated(scope: Scope, function: Term | None = None) -> list[Term]:
    """The qualities that are known to hold, of this function or of any."""
    found = (test for fact in scope.facts() if (test := tested(fact)) is not None and test.op in QUALITIES)
    return [quality for quality in found if function in (None, quality.args[0])]


@cache
def _defined_by(fact: Term) -> dict[Term, Term]:
    """For an equation at every u: each function that it can be solved for, and what that equals."""
    found: dict[Term, Term] = {}
    if fact.op != "forall" or fact.args[1].op != "eq" or fact.args[0].data.integer:
        return found
    u, poly = fact.args[0], side(fact.args[1])
    for call in (a for a in poly.atoms if a.op == "apply" and len(a.args) == 2):
        function, (rest, slope, *higher) = canonical(node("lambda", u, call)), coefficients(poly, call)
        is_plain = call.args[1] is canonical(point(function, u)) and call.args[0] not in rest.term.free
        if is_plain and slope.is_constant and not higher:
            found[function] = canonical(node("lambda", u, rest.scaled(-1 / slope.offset).term))
    return found


def definitions(scope: Scope, function: Term) -> list[Term]:
    return [_defined_by(fact)[function] for fact in scope.facts() if function in _defined_by(fact)]


def is_explicit(function: Term) -> bool:
    """Whether a `lambda` is more than a declared function under another name."""
    u, body = function.args
    if body.op != "apply" or u.data.integer:
        return True
    spelt = canonical(point(function, u))
    return [argument for argument in body.args if u in argument.free] != [spelt]


def unpack_smoothness(scope: Scope) -> None:
    """Smoothness is two other qualities."""
    for quality in (q for q in stated(scope) if q.op == "smooth"):
        if (parts := use(scope, 0, "from_definition", quality)) is not None:
            scope.offer(parts)


@cache
def _suggested(fact: Term) -> list[Term]:
    """The smoothness that a bound on the distance between two gradients would spell out."""
    body = fact.args[1].args[1] if fact.op == "forall" and fact.args[1].op == "forall" else FALSE
    functions = {part.args[0] for part in subterms(body) if part.op == "grad"}
    if body.op != "ge" or len(functions) != 1 or len(side(body).terms) != 2:
        return []
    (_, small), (large, c) = sorted(side(body).terms.items(), key=lambda term: term[1])
    constant = Poly.monomial((factor for factor in large if is_closed(factor[0])), -c / small)
    return [normal(holds("smooth", *functions, constant.term))]


def recognise_smoothness(scope: Scope) -> None:
    for quality in (quality for fact in scope.facts() for quality in _suggested(fact)):
        if scope.prove(quality, 1):
            scope.offer(quality)


def _alike(scope: Scope, goal: Term, test: Term, other: Term, effort: int) -> bool:
    """Pass the test with another function, which has the same values."""
    if (same := use(scope, 0, "same_function", test, other)) is None:
        return False
    there = normal(node("eq", with_function(test, other), ONE))
    return scope.prove(there, effort) and scope.follows(goal, same, there)


def _is_differentiable(scope: Scope, goal: Term, test: Term, effort: int) -> bool:
    function, x = canonical(function_in(test)), test.args[1]
    if scope.knows(normal(holds("differentiable", function))):
        use(scope, 0, "from_definition", node("differentiable", function), x)
    elif is_explicit(function):
        use(scope, effort, "gradient_by_form", function, x)
    others = definitions(scope, function)
    return scope.knows(goal) or any(_alike(scope, goal, test, other, effort) for other in others)


def _is_regular(scope: Scope, goal: Term, test: Term, effort: int) -> bool:
    function = test.args[0]
    if test.op == "borel":
        return use(scope, effort, "continuity", node("continuous", function)) is not None
    for quality in (q for q in stated(scope, function) if q.op in DEFINED):
        return use(scope, 0, "continuity", quality) is not None
    return is_explicit(function) and use(scope, effort, "continuous_by_form", function) is not None


def _ways(scope: Scope, goal: Term, test: Term, effort: int) -> Iterator[bool]:
    if test.op in ("has_gradient", "has_derivative"):
        yield _is_differentiable(scope, goal, test, effort)
        return
    if test.op not in DEFINED:
        yield _is_regular(scope, goal, test, effort)
    elif effort or test.op == "differentiable":
        if test.op == "lipschitz" and scope.prove(is_factor := normal(node("ge", test.args[1], ZERO)), 0):
            scope.offer(is_factor)
        yield use(scope, effort, "by_definition", test) is not None
    for other in definitions(scope, test.args[0]) if test.op not in DEFINED else ():
        yield _alike(scope, goal, test, other, effort)


def by_quality(scope: Scope, goal: Term, effort: int) -> bool:
    """Nothing else can prove that a function has a quality."""
    if (test := tested(goal)) is None or test.op == "has_sup":
        return False
    unpack_smoothness(scope)
    return scope.knows(goal) or any(_ways(scope, goal, test, effort))


def against_quality(scope: Scope, goal: Term, effort: int) -> bool:
    if tested(goal, "ne") is None:
        return False
    inner = scope.assuming(negate(goal))
    return inner.prove(FALSE, effort) and scope.follows(goal, inner.discharge(FALSE))
