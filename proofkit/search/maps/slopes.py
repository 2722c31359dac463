"""Gradients by the chain rule: of defined functions, and of quadratic bounds."""

from __future__ import annotations

from contextlib import suppress

from ...errors import Rejected
from ...kernel.certificate import Instance
from ...kernel.logic import side
from ...kernel.maps import by_form, function_in
from ...kernel.normal import canonical, normal, polynomial
from ...kernel.poly import UNIT, Poly
from ...terms.term import ONE, TRUE, ZERO, Term, axes, conjuncts, entry, node, substitute, var
from ..algebra import cancelled, coefficients, cofactor, literals
from ..arithmetic.equations import tidy
from ..axioms import use
from ..scope import Scope
from ..sums.sums import INDEX, openings
from .congruence import whole_value
from .inequalities import reciprocal
from .qualities import definitions, is_explicit
from .sight import Sight, calls
from .vectors import Space, as_point, for_each_index


def as_function(variable: Term, body: Term) -> Term:
    return canonical(node("lambda", variable, body))


def space_of(point: Term) -> Space:
    return (ZERO, axes(point)[0]) if axes(point) else None


def slope_vector(function: Term, point: Term) -> Poly | None:
    """The gradient that the chain rule gives."""
    direction = var("?direction", False, axes(point))
    with suppress(Rejected):
        slope = polynomial(by_form(function, point, direction if axes(point) else ONE).slope)
        if len(axes(point)) != 1:
            return None if axes(point) else slope
        lead, parts = ((entry(direction, (INDEX,)), 1),), []
        for monomial, c in slope.terms.items():
            ways = ((a, cofactor(body, lead)) for a, _ in monomial for _, body in openings(a))
            if (found := next(((a, rest) for a, rest in ways if rest.terms), None)) is None:
                return None
            parts.append(cofactor(Poly.monomial(monomial, c), ((found[0], 1),)) * found[1])
        return Poly.total(parts)
    return None


def _defined_gradient(scope: Scope, space: Space, value: Term, explicit: Term) -> Term | None:
    point = value.args[1]
    slope = slope_vector(explicit, point)
    if slope is None or (rule := use(scope, 1, "gradient_by_form", explicit, point)) is None:
        return None

    def prove(inside: Scope, index: Term, goal: Term) -> bool:
        facts = [
            use(inside, 0, "same_function", substitute(value, {INDEX: index}), explicit),
            *conjuncts(rule),
        ]
        for each in (fact for fact in conjuncts(rule) if fact.op == "forall"):
            instance = inside.derive(Instance(each, index))
            for equation in (o for o in instance.args if o.op == "eq"):
                facts += [instance, inside.given, *tidy(inside, side(equation)).evidence]
        return inside.follows(goal, *(fact for fact in facts if fact is not None))

    equation = node("eq", value, slope.term)
    if space is None:
        return normal(equation) if prove(scope, INDEX, normal(equation)) else None
    return for_each_index(scope, space, equation, prove)


def learn_defined_gradients(sight: Sight) -> None:
    done: set[Term] = set()
    for _ in range(2):  # one definition may rest on another
        for call in [call for call in sight.calls if call.atom.op != "apply"]:
            if (found := whole_value(call.atom)) is None or found[1] in done:
                continue
            done.add(found[1])
            function = canonical(function_in(call.atom))
            for explicit in [function] if is_explicit(function) else definitions(sight.scope, function)[:1]:
                if (fact := _defined_gradient(sight.scope, *found, explicit)) is not None:
                    sight.scope.offer(fact)
                    sight.learn(fact, 0)


def learn_at_vertices(sight: Sight) -> None:
    """A quadratic bound on all points says most where it is least."""
    for fact in list(sight.quantified):
        bound, u = fact.args[0], var("?u", False, fact.args[0].data.shape)
        main = max(literals(fact.args[1]), key=lambda option: option.size, default=TRUE)
        if (
            bound.data.integer
            or len(axes(u)) > 1
            or main.op not in ("ge", "gt")
            or any(bound in c.point.free for c in calls(main))
        ):
            continue
        space, own = space_of(u), entry(u, (INDEX,) * len(axes(u)))
        slope = slope_vector(as_function(bound, side(main).term), u)
        rest, *higher = coefficients(slope or UNIT, own)
        if len(higher) == 1 and u not in (rest + higher[0]).term.free and INDEX not in higher[0].term.free:
            sight.instantiate(fact, as_point(space, cancelled(-rest * reciprocal(higher[0]))))
