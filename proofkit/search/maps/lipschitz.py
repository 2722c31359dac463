"""No gradient or subgradient is longer than a Lipschitz constant."""

from __future__ import annotations

from collections.abc import Iterator

from ...kernel.certificate import Instance
from ...kernel.logic import literal
from ...kernel.maps import gradient
from ...kernel.normal import canonical, polynomial
from ...kernel.poly import UNIT, Poly, decode
from ...terms.term import ONE, Term, applied, axes, node
from ..algebra import coefficients
from ..axioms import use
from ..lemmas import lengths
from ..scope import Scope
from ..sums.links import Link
from .combination import Row
from .inequalities import is_differentiable, modulus, points_of, stepped
from .minima import SHARE, Minimum, rising
from .qualities import stated
from .sight import Sight
from .slopes import as_function, slope_vector, space_of
from .vectors import as_point, as_vector, squared_norm, total


def _short_rise(scope: Scope, lipschitz: Term, x: Term, slope: Poly, t: Term) -> Term | None:
    """Over t times a vector g, the function rises by at most t·(G² + ‖g‖²)/2."""
    f, space = lipschitz.args[0], space_of(x)
    end = stepped(x, -decode(t), as_point(space, slope))
    use(scope, 0, "from_definition", lipschitz, end, x)
    squared_norm(scope, space, slope)
    rise = polynomial(node("sub", applied(f, [end]), applied(f, [x]))).term
    return lengths.below_mean.use(
        scope, 0, x=total(space, slope * slope).term, u=t, p=rise, q=lipschitz.args[1]
    )


def _short_subgradient(scope: Scope, lipschitz: Term, fact: Term, x: Term) -> Link | None:
    least, f, space = Minimum(scope, fact, x), lipschitz.args[0], space_of(x)
    rest, *weights = coefficients(least.height, canonical(applied(f, [least.u])))
    if least.conditions or len(weights) != 1 or not weights[0].is_constant or weights[0].offset <= 0:
        return None
    line = as_function(least.u, rest.scaled(-1 / weights[0].offset).term)
    if (slope := slope_vector(line, least.u)) is None or least.u in slope.term.free or not slope.terms:
        return None
    bound = literal("ge", modulus(lipschitz) ** 2 - total(space, slope * slope))

    def prove() -> Term | None:
        above = scope.derive(Instance(fact, stepped(x, -UNIT, as_point(space, slope))))
        below = _short_rise(scope, lipschitz, x, slope, ONE)
        return bound if below is not None and scope.follows(bound, above, below) else None

    return Link(bound, prove)


def _short_gradient(scope: Scope, lipschitz: Term, x: Term) -> Link | None:
    f, vector = lipschitz.args[0], as_vector(canonical(gradient(lipschitz.args[0], x)))
    if vector is None:
        return None
    space, slope = vector
    rise = polynomial(
        node("sub", applied(f, [stepped(x, -Poly.atom(SHARE), as_point(space, slope))]), applied(f, [x]))
    )
    room = Poly.atom(SHARE) * (modulus(lipschitz) ** 2 + total(space, slope * slope)) - rise - rise

    def prove(inside: Scope, t: Term) -> list[Term] | None:
        return None if (fact := _short_rise(inside, lipschitz, x, slope, t)) is None else [fact]

    return rising(scope, room, prove)


def rows(sight: Sight) -> Iterator[Row]:
    scope = sight.scope
    for quality in (q for q in stated(scope) if q.op == "lipschitz" and q.args[0].args[1].op == "apply"):
        points = [x for x in points_of(sight, quality.args[0]) if len(axes(x)) < 2]
        links = [_short_subgradient(scope, quality, fact, x) for fact, x in sight.taken if x in points]
        links += (
            _short_gradient(scope, quality, x) for x in points if is_differentiable(scope, quality.args[0], x)
        )
        yield from (Row.of(link) for link in links if link is not None)
