"""What convexity, smoothness and a Lipschitz constant say of the points in sight."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, partial
from itertools import combinations, permutations

from ...kernel.axioms import axiom
from ...kernel.axioms.maps import CONVEXITIES
from ...kernel.certificate import Choose, Instance, conclusion
from ...kernel.logic import LITERALS, literal, side
from ...kernel.maps import difference, entrywise, gradient, has_gradient, holds, inner
from ...kernel.normal import canonical, normal, polynomial
from ...kernel.poly import UNIT, Poly, decode
from ...terms.kinds.row import NUMBER
from ...terms.term import ZERO, Term, applied, axes, conjuncts, node, var
from ..algebra import atoms, is_closed, kinds_in, root_degree
from ..arithmetic.ground import by_linear
from ..arithmetic.saturate import reads
from ..arithmetic.signs import quickly
from ..axioms import use
from ..lemmas import lengths
from ..lemmas.argument import Lemma
from ..scope import Scope
from ..sums.links import Link
from .certify import settled
from .combination import Row
from .qualities import stated
from .sight import Sight, calls, function_variable
from .vectors import as_vector, squared_norm, total, vanishing

MAX_POINTS = 6  # of one function


@cache
def _said(name: str, *args: Term) -> tuple[Term, ...]:
    """The parts of an axiom's conclusion, in the order in which they are written."""
    return tuple(normal(part) for part in conjuncts(axiom(name, args).args[1]))


def _link(scope: Scope, name: str, *args: Term, part: int = 0) -> Link:
    def prove() -> Term | None:
        return use(scope, int(not scope.knows(normal(holds(args[0].op, *args[0].args)))), name, *args)

    return Link(_said(name, *args)[part], prove)


def modulus(quality: Term) -> Poly:
    return decode(quality.args[1] if len(quality.args) > 1 else ZERO)


def is_differentiable(scope: Scope, function: Term, point: Term) -> bool:
    return scope.prove(normal(has_gradient(function, point)), 0)


def supporting(scope: Scope, quality: Term, point: Term) -> Term | None:
    """The fact that the function lies above a line through the point, whose slope gets a name."""
    is_stated = normal(holds(quality.op, *quality.args))
    while (
        scope.parent
        and scope.parent.knows(is_stated)
        and point.free.isdisjoint({scope.variable, *scope.witnesses})
    ):
        scope = scope.parent  # the slope does not depend on what is arbitrary here
    promise = use(scope, 1, "subgradient", quality, point)
    if promise is None or promise.op != "exists":
        return None
    name = f"?{promise.digest.hex()}"
    for outer in scope.chain:
        if known := [fact for witness, fact in outer.witnesses.items() if witness.data.name == name]:
            return known[0]
    return scope.derive(Choose(promise, var(name, False, promise.args[0].data.shape, len(scope.chain))))


def _above_tangent(sight: Sight, quality: Term, x: Term, y: Term) -> Link | None:
    scope = sight.scope
    if is_differentiable(scope, quality.args[0], x):
        return _link(scope, "first_order", quality, x, y)
    if (support := supporting(scope, quality, x)) is None:
        return None
    sight.taken[support, x] = None
    return Link(conclusion(Instance(support, y)), partial(scope.derive, Instance(support, y)))


def stepped(x: Term, step: Poly, direction: Term) -> Term:
    return canonical(
        entrywise(axes(x), lambda a, s, g: node("sub", a, node("mul", s, g)), x, step.term, direction)
    )


def _interpolating(scope: Scope, convex: Term, smooth: Term, step: Poly, x: Term, y: Term) -> Link | None:
    """The tangent at x lies below the parabola at y, even where they are closest. Co-coercivity follows."""
    f = smooth.args[0]
    bend = stepped(difference(gradient(f, y), gradient(f, x)), modulus(convex), difference(y, x))
    z = stepped(y, step, bend)
    below, above = _link(scope, "first_order", convex, x, z), _link(scope, "descent", smooth, y, z)
    (value,) = polynomial(applied(f, [z])).terms
    if any(link.fact.op != "ge" or value not in side(link.fact).terms for link in (below, above)):
        return None
    fact = literal("ge", Poly.total(side(g).scaled(1 / abs(side(g).terms[value])) for g, _ in (below, above)))

    def prove() -> Term | None:
        are_known = below.prove() is not None and above.prove() is not None
        return fact if are_known and scope.follows(fact, below.fact, above.fact) else None

    return Link(fact, prove)


def reciprocal(poly: Poly) -> Poly:
    return polynomial(node("inv", poly.term))


def _curvatures(scope: Scope, smooth: Term) -> Iterator[tuple[Term, Poly]]:
    """Each convexity of a smooth function, with the step to where its two bounds are closest."""
    own = [quality for quality in stated(scope, smooth.args[0]) if quality.op in CONVEXITIES]
    if any(settled(scope, literal("ge", modulus(quality))) for quality in own):
        own.append(node("convex", smooth.args[0]))
    for quality in dict.fromkeys(own):
        gap = modulus(smooth) - modulus(quality)
        if scope.prove(literal("gt", gap), 0):
            yield quality, reciprocal(gap)
        elif scope.prove(literal("eq", gap), 0):
            yield quality, UNIT


def _stretch(scope: Scope, quality: Term, x: Term, y: Term) -> Iterator[Link]:
    """A Lipschitz constant, between lengths."""
    f, bound = quality.args
    change, gap = difference(applied(f, [x]), applied(f, [y])), difference(x, y)
    sizes = [change, node("neg", change)] if change.type == NUMBER else []

    def link(lemma: Lemma, **terms: Term) -> Link:
        values = {name: canonical(value) for name, value in terms.items()}

        def prove() -> Term | None:
            use(scope, 0, "from_definition", quality, x, y)
            for space, vector in filter(None, (as_vector(canonical(part)) for part in (change, gap))):
                squared_norm(scope, space, vector)
            return lemma.use(scope, 1, q=bound, **values)

        return Link(lemma.at(q=bound, **values)[1], prove)

    if not sizes:
        yield link(lengths.stretched_root, x=inner(gap, gap), y=inner(change, change))
    elif axes(x):
        yield from (link(lengths.stretched, x=inner(gap, gap), p=size) for size in sizes)
    else:
        yield from (link(lengths.stretched_number, y=gap, p=size) for size in sizes)


def doubtful_gaps(scope: Scope) -> Iterator[Poly]:
    """What co-coercivity divides by, where that is known to be at least 0 and no more."""
    for smooth in (quality for quality in stated(scope) if quality.op == "smooth"):
        for quality in (q for q in stated(scope, smooth.args[0]) if q.op in CONVEXITIES):
            gap = modulus(smooth) - modulus(quality)
            if scope.prove(literal("ge", gap), 0) and not any(
                scope.prove(literal(op, gap), 0) for op in ("gt", "eq")
            ):
                yield gap


def _times(point: Term) -> set[Term]:
    """The indices along sequences, apart from what is added to them."""
    return {(decode(at) - Poly.constant(decode(at).offset)).term for _, at in reads(point) if is_closed(at)}


def points_of(sight: Sight, function: Term) -> list[Term]:
    variable = function_variable(function)
    return [] if variable is None else list(sight.points[variable, 1])[:MAX_POINTS]


def _pairs(sight: Sight, function: Term) -> list[tuple[Term, Term]]:
    """An arbitrary step of a sequence is not set against its ends."""

    def is_mixed(x: Term, y: Term) -> bool:
        return sight.step is not None and bool(_times(x) and _times(y)) and _times(x) != _times(y)

    return [pair for pair in combinations(points_of(sight, function), 2) if not is_mixed(*pair)]


def _links(
    sight: Sight, quality: Term, x: Term, y: Term, is_rich: bool
) -> Iterator[tuple[Link | None, float]]:
    scope, f = sight.scope, quality.args[0]
    for start, end in permutations((x, y)):
        if quality.op in CONVEXITIES:
            yield _above_tangent(sight, quality, start, end), 1
        elif quality.op == "smooth":
            yield _link(scope, "descent", quality, start, end), 1
            if is_rich:
                yield _link(scope, "descent", quality, start, end, part=1), 3
                yield from (
                    (_interpolating(scope, q, quality, s, start, end), 2)
                    for q, s in _curvatures(scope, quality)
                )
    if quality.op == "lipschitz":
        is_number = f.args[1].type == NUMBER
        if is_rich or not is_number and "grad" not in kinds_in(f):
            yield _link(scope, "from_definition", quality, x, y), 2
        if is_rich and (is_number or any(map(root_degree, (a for seed in sight.seeds for a in atoms(seed))))):
            yield from ((link, 1) for link in _stretch(scope, quality, x, y))


def rows(sight: Sight, is_rich: bool) -> Iterator[Row]:
    for quality in stated(sight.scope):
        for x, y in _pairs(sight, quality.args[0]):
            for link, cost in _links(sight, quality, x, y, is_rich):
                sight.scope.session.spend(1)
                if link is not None and link.fact.op in LITERALS:
                    yield Row.of(link, cost)


def learn_constants(sight: Sight) -> None:
    """A Lipschitz constant of 0 gives equations, for which no finite weight on its bound would do."""
    scope = sight.scope
    for quality in (q for q in stated(scope) if q.op == "lipschitz"):
        for x, y in _pairs(sight, quality.args[0]) if quickly(scope, literal("eq", modulus(quality))) else ():
            change = as_vector(canonical(difference(*(applied(quality.args[0], [at]) for at in (x, y)))))
            if change and (bound := use(scope, 0, "from_definition", quality, x, y)) is not None:
                scope.offer(bound)
                is_still = by_linear(scope, literal("ge", -total(change[0], change[1] * change[1])), 1)
                if is_still and (same := vanishing(scope, *change)) is not None:
                    sight.learn(same, 0)


def at_gradient_steps(sight: Sight) -> Iterator[Row]:
    """A smooth function's lower bounds say most a gradient step away from a point."""
    for smooth in (q for q in stated(sight.scope) if q.op == "smooth"):
        f, variable = smooth.args[0], function_variable(smooth.args[0])
        bounds = [
            fact
            for fact in sight.quantified
            if not fact.args[0].data.integer
            and any(c.place[0] is variable and fact.args[0] in c.point.free for c in calls(fact.args[1]))
        ]
        sloped = dict.fromkeys(
            c.point for c in sight.calls if c.place[0] is variable and c.atom.op != "apply"
        )
        for x in list(sloped)[:2] if bounds and settled(sight.scope, literal("gt", modulus(smooth))) else ():
            z = stepped(x, step := reciprocal(modulus(smooth)), gradient(f, x))
            for fact in bounds:
                sight.instantiate(fact, z if axes(fact.args[0]) or not axes(x) else step.term)
            yield Row.of(_link(sight.scope, "descent", smooth, x, z), 2)
