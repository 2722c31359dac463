"""Gradients of defined functions, and what is known of slopes at a minimum or under a Lipschitz constant."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from ...errors import Rejected
from ...kernel.axioms import axiom
from ...kernel.axioms.maps import CONVEXITIES
from ...kernel.certificate import Choose, Instance, Product, conclusion
from ...kernel.logic import LITERALS, literal, negate, side
from ...kernel.maps import along, by_form, function_in, gradient
from ...kernel.normal import canonical, normal, polynomial
from ...kernel.poly import UNIT, Poly, decode
from ...terms.term import ONE, TRUE, ZERO, Term, applied, axes, conjuncts, entry, node, substitute, var
from ..algebra import cancelled, coefficients, cofactor, literals
from ..arithmetic.equations import tidy
from ..arithmetic.roots import squared_fact
from ..arithmetic.signs import Signed
from ..axioms import use
from ..lemmas import lengths
from ..scope import Scope
from ..sums.links import Link
from ..sums.sums import INDEX, openings
from .certify import settled
from .combination import Row
from .congruence import whole_value
from .inequalities import is_differentiable, modulus, points_of, reciprocal, stepped
from .norms import is_length
from .qualities import definitions, is_explicit, stated
from .sight import Sight, calls
from .vectors import Space, as_point, as_vector, for_each_index, squared_norm, total, vanishing

MAX_ENDS = 6
SHARE = var("?share")  # of the way from one point to another


def _lambda(variable: Term, body: Term) -> Term:
    return canonical(node("lambda", variable, body))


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


def _rising(scope: Scope, height: Poly, prove: Callable[[Scope, Term], list[Term] | None]) -> Link | None:
    """That the slope at 0 of a term in SHARE is at least 0. `prove` gives facts that it is no less beyond."""
    curve = _lambda(SHARE, height.term)
    try:
        form = by_form(curve, ZERO, ONE)
    except Rejected:
        return None
    fact = literal("ge", polynomial(form.slope))
    if fact.op not in LITERALS or not scope.prove(normal(form.differentiable), 0):
        return None

    def prove_link() -> Term | None:
        each = normal(axiom("fermat", (curve, ZERO, ONE)).args[0].args[1])
        arbitrary = scope.arbitrary(SHARE)
        t = arbitrary.variable
        assert t is not None
        inside = arbitrary.assuming(normal(node("and", node("lt", ZERO, t), node("le", t, ONE))))
        goal = normal(node("ge", *(applied(curve, [at]) for at in (t, ZERO))))
        if (facts := prove(inside, t)) is None or not inside.follows(goal, *facts):
            return None
        if not arbitrary.follows(negate(conclusion(Choose(negate(each), t))), inside.discharge(goal)):
            return None
        arbitrary.generalize(each)
        parts = [use(scope, 0, "gradient_by_form", curve, ZERO), use(scope, 0, "fermat", curve, ZERO, ONE)]
        return fact if scope.follows(fact, *(part for part in parts if part is not None)) else None

    return Link(fact, lambda: fact if scope.knows(fact) else prove_link())


class _Kink(NamedTuple):
    """A convex part of an objective, which its chords stand in for."""

    atom: Term
    weight: Poly
    quality: Term


class _Minimum:
    """A fact that a term is at least 0 at every point that is allowed, and a point at which it is 0."""

    def __init__(self, scope: Scope, fact: Term, point: Term) -> None:
        self.scope, self.fact, self.point = scope, fact, point
        self.u = var("?u", False, axes(point))
        body = normal(substitute(fact.args[1], {fact.args[0]: self.u}))
        options = body.args if body.op == "or" else (body,)
        bounds = (part for option in options for part in conjuncts(option) if part.op == "ge")
        tight = next((bound for bound in bounds if not self.of(side(bound), point).terms), TRUE)
        self.height = Poly({}) if tight is TRUE else side(tight)
        if len(self.height.terms) == 2 and all(map(is_length, self.height.atoms)):  # its square is smooth
            squares = (decode(m[0][0].args[0]).scaled(c * abs(c)) for m, c in self.height.terms.items())
            self.height = Poly.total(squares)
        self.conditions = [negate(option) for option in options if tight not in conjuncts(option)]

    def _at(self, formula: Term, point: Term) -> Term:
        return normal(substitute(formula, {self.u: point}))

    def of(self, poly: Poly, point: Term) -> Poly:
        return polynomial(substitute(poly.term, {self.u: point}))

    def allows(self, sight: Sight, point: Term) -> bool:
        return all(sight.holds(self._at(condition, point)) for condition in self.conditions)

    def kinks(self) -> list[_Kink] | None:
        found = []
        for atom in (atom for atom in self.height.atoms if self.u in atom.free):
            function, (_, weight, *higher) = _lambda(self.u, atom), coefficients(self.height, atom)
            if is_differentiable(self.scope, function, self.point):
                continue
            own = [quality for quality in stated(self.scope, function) if quality.op in CONVEXITIES]
            if higher or self.u in weight.term.free or (atom.op == "apply" and not own):
                return None
            found.append(
                _Kink(atom, weight, max(own, key=lambda q: q.size, default=node("convex", function)))
            )
        return found

    def towards(self, end: Term, kinks: list[_Kink]) -> Link | None:
        """The term does not fall on the way from the point to another."""
        chords = [
            axiom("from_definition", (k.quality, self.point, end, SHARE)).args[1].args[1] for k in kinks
        ]
        gaps = [polynomial(node("sub", chord.args[1], chord.args[0])) for chord in chords]
        between = canonical(along(self.point, end, SHARE))
        bounds = (kink.weight * gap for kink, gap in zip(kinks, gaps, strict=True))

        def prove(inside: Scope, t: Term) -> list[Term] | None:
            here = canonical(substitute(between, {SHARE: t}))
            facts = [self._at(condition, here) for condition in self.conditions]
            if not all(inside.prove(fact, 1) for fact in facts):
                return None
            for kink, gap in zip(kinks, gaps, strict=True):
                rule = use(inside, 1, "from_definition", kink.quality, self.point, end, t)
                above, weight = (
                    Signed("ge", polynomial(substitute(gap.term, {SHARE: t}))),
                    Signed("ge", kink.weight),
                )
                if (
                    rule is None
                    or not inside.follows(above.fact, rule, inside.given)
                    or not settled(inside, weight.fact)
                ):
                    return None
                facts.append(inside.derive(Product((above.factor, weight.factor))))
            there = inside.derive(Instance(self.fact, here))
            for least in (o for o in literals(there) if o.op == "ge" and inside.follows(o, there, *facts)):
                facts += [least, squared_fact(inside, least)]
            return facts

        return _rising(self.scope, Poly.total([self.of(self.height, between), *bounds]), prove)

    def flatness(self) -> Term | None:
        """With no conditions and no kinks, the fact that the gradient is 0."""
        slope, vector = slope_vector(_lambda(self.u, self.height.term), self.point), as_vector(self.point)
        if slope is None or vector is None or not slope.terms:
            return None
        link = self.towards(stepped(self.point, UNIT, as_point(vector[0], slope)), [])
        return None if link is None or link.prove() is None else vanishing(self.scope, vector[0], slope)


def at_minima(sight: Sight) -> Iterator[Row]:
    for fact, point in list(sight.taken):
        if not (least := _Minimum(sight.scope, fact, point)).height.terms:
            continue
        is_curved = any(a.op != "sum" and least.u in a.free for a in least.height.atoms) or (
            (slope := slope_vector(_lambda(least.u, least.height.term), least.u))
            and least.u in slope.term.free
        )
        if not is_curved or not least.allows(sight, point) or (kinks := least.kinks()) is None:
            continue
        if not kinks and not least.conditions and (flat := least.flatness()) is not None:
            sight.learn(flat, 0)
            continue
        for end in list(sight.values_like(least.u, sight.ages))[:MAX_ENDS]:
            if end is not point and least.allows(sight, end) and (link := least.towards(end, kinks)):
                yield Row.of(link, 2)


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
        space, own = _space_of(u), entry(u, (INDEX,) * len(axes(u)))
        slope = slope_vector(_lambda(bound, side(main).term), u)
        rest, *higher = coefficients(slope or UNIT, own)
        if len(higher) == 1 and u not in (rest + higher[0]).term.free and INDEX not in higher[0].term.free:
            sight.instantiate(fact, as_point(space, cancelled(-rest * reciprocal(higher[0]))))


def _short_rise(scope: Scope, lipschitz: Term, x: Term, slope: Poly, t: Term) -> Term | None:
    """Over t times a vector g, the function rises by at most t·(G² + ‖g‖²)/2."""
    f, space = lipschitz.args[0], _space_of(x)
    end = stepped(x, -decode(t), as_point(space, slope))
    use(scope, 0, "from_definition", lipschitz, end, x)
    squared_norm(scope, space, slope)
    rise = polynomial(node("sub", applied(f, [end]), applied(f, [x]))).term
    return lengths.below_mean.use(
        scope, 0, x=total(space, slope * slope).term, u=t, p=rise, q=lipschitz.args[1]
    )


def _space_of(point: Term) -> Space:
    return (ZERO, axes(point)[0]) if axes(point) else None


def _short_subgradient(scope: Scope, lipschitz: Term, fact: Term, x: Term) -> Link | None:
    least, f, space = _Minimum(scope, fact, x), lipschitz.args[0], _space_of(x)
    rest, *weights = coefficients(least.height, canonical(applied(f, [least.u])))
    if least.conditions or len(weights) != 1 or not weights[0].is_constant or weights[0].offset <= 0:
        return None
    line = _lambda(least.u, rest.scaled(-1 / weights[0].offset).term)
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

    return _rising(scope, room, prove)


def under_lipschitz(sight: Sight) -> Iterator[Row]:
    """No gradient or subgradient is longer than the constant."""
    scope = sight.scope
    for quality in (q for q in stated(scope) if q.op == "lipschitz" and q.args[0].args[1].op == "apply"):
        points = [x for x in points_of(sight, quality.args[0]) if len(axes(x)) < 2]
        links = [_short_subgradient(scope, quality, fact, x) for fact, x in sight.taken if x in points]
        links += (
            _short_gradient(scope, quality, x) for x in points if is_differentiable(scope, quality.args[0], x)
        )
        yield from (Row.of(link) for link in links if link is not None)
