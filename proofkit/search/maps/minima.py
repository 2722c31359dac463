"""What a minimum says of the slopes there, with or without conditions and kinks."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ...errors import Rejected
from ...kernel.axioms import axiom
from ...kernel.axioms.maps import CONVEXITIES
from ...kernel.certificate import Choose, Instance, Product, conclusion
from ...kernel.logic import LITERALS, literal, negate, side
from ...kernel.maps import along, by_form
from ...kernel.normal import canonical, normal, polynomial
from ...kernel.poly import UNIT, Poly, decode
from ...terms.term import ONE, TRUE, ZERO, Term, applied, axes, conjuncts, node, substitute, var
from ..algebra import coefficients, literals
from ..arithmetic.roots import squared_fact
from ..arithmetic.signs import Signed
from ..axioms import use
from ..scope import Scope
from ..sums.links import Link
from .certify import settled
from .combination import Row
from .inequalities import is_differentiable, stepped
from .norms import is_length
from .qualities import stated
from .sight import Sight
from .slopes import as_function, slope_vector
from .vectors import as_point, as_vector, vanishing

MAX_ENDS = 6
SHARE = var("?share")  # of the way from one point to another


def rising(scope: Scope, height: Poly, prove: Callable[[Scope, Term], list[Term] | None]) -> Link | None:
    """That the slope at 0 of a term in SHARE is at least 0. `prove` gives facts that it is no less beyond."""
    curve = as_function(SHARE, height.term)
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


class Minimum:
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
            function, (_, weight, *higher) = as_function(self.u, atom), coefficients(self.height, atom)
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

        return rising(self.scope, Poly.total([self.of(self.height, between), *bounds]), prove)

    def flatness(self) -> Term | None:
        """With no conditions and no kinks, the fact that the gradient is 0."""
        slope, vector = slope_vector(as_function(self.u, self.height.term), self.point), as_vector(self.point)
        if slope is None or vector is None or not slope.terms:
            return None
        link = self.towards(stepped(self.point, UNIT, as_point(vector[0], slope)), [])
        return None if link is None or link.prove() is None else vanishing(self.scope, vector[0], slope)


def rows(sight: Sight) -> Iterator[Row]:
    for fact, point in list(sight.taken):
        if not (least := Minimum(sight.scope, fact, point)).height.terms:
            continue
        is_curved = any(a.op != "sum" and least.u in a.free for a in least.height.atoms) or (
            (slope := slope_vector(as_function(least.u, least.height.term), least.u))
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
