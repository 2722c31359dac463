"""Steps that compare an exponential moment with the exponential of a fixed term."""

from __future__ import annotations

from ...kernel.axioms.averages import spread
from ...kernel.certificate import Product
from ...kernel.logic import literal
from ...kernel.normal import normal, polynomial
from ...kernel.poly import Poly
from ...terms.space import Frame
from ...terms.term import ZERO, Term, node
from ..scope import Scope
from .existence import exists
from .factors import exponential, with_same_mean
from .frames import PLAIN, closed, mean
from .outcomes import by_numbers, same, surely
from .premises import use
from .rewriting import simplified


def moment(frame: Frame, u: Poly) -> Poly:
    return mean(frame, exponential(u))


def bounded(frame: Frame, u: Poly, v: Poly) -> Term:
    """Given a σ-algebra, it is about the outcome."""
    return literal("ge", exponential(v) - moment(frame, u))


Found = tuple[Poly, Poly] | None  # an exponent with the same random part, and its bound


def concluded(scope: Scope, frame: Frame, u: Poly, v: Poly, *facts: Term | None) -> Found:
    known = [fact for fact in facts if fact is not None]
    goal = bounded(frame, u, v)
    is_shown = len(known) == len(facts) and (
        surely(scope, PLAIN, goal, known) or by_numbers(scope, PLAIN, goal, known, 1) is not None
    )
    return (u, v) if is_shown and exists(scope, frame, exponential(u)) else None


def as_moment(scope: Scope, frame: Frame, body: Poly, u: Poly) -> Term | None:
    """The fact that the mean of the body, which exists, is that of exp(u), which then exists too."""
    if not (exists(scope, frame, body) and with_same_mean(scope, frame, body, exponential(u))):
        return None
    if (
        body.term is not exponential(u).term
        and (link := use(scope, "same_mean", *frame, body.term, exponential(u).term)) is not None
    ):
        scope.follows(normal(frame.has_mean(exponential(u).term)), link, normal(frame.has_mean(body.term)))
    return same(PLAIN, mean(frame, body), moment(frame, u))


def shifted(scope: Scope, frame: Frame, u: Poly, v: Poly, shift: Poly) -> Poly | None:
    if shift.terms:
        body, gap = exponential(shift) * exponential(u), exponential(v) - moment(frame, u)
        scaled = literal("ge", exponential(shift) * gap)

        def steps(inside: Scope) -> list[Term]:
            inside.axiom("exp.positive", shift.term)
            return [
                inside.derive(
                    Product((node("gt", exponential(shift).term, ZERO), node("ge", gap.term, ZERO)))
                )
            ]

        surely(scope, PLAIN, scaled, [closed(bounded(frame, u, v))], steps)
        facts = (
            use(scope, "linearity", *frame, body.term),
            as_moment(scope, frame, body, u + shift),
            closed(scaled),
        )
        if (
            concluded(scope, frame, u + shift, v + shift, *facts, scope.axiom("exp.add", shift.term, v.term))
            is None
        ):
            return None
    u, v = u + shift, v + shift
    simpler = simplified(scope, exponential(v))
    links = closed(bounded(frame, u, v)), same(PLAIN, exponential(v), simpler)
    return logarithm(simpler) if concluded(scope, frame, u, logarithm(simpler), *links) else v


def logarithm(bound: Poly) -> Poly:
    return polynomial(node("log", bound.term))


def dominated(scope: Scope, frame: Frame, u: Poly, larger: Poly) -> Term | None:
    """Where exp(u) is known to be at most this, the fact that compares their means."""
    if (
        not exists(scope, frame, exponential(u))
        and use(scope, "domination", *frame, exponential(u).term, larger.term) is None
    ):
        return None
    return mean_sign(scope, frame, larger - exponential(u))


def mean_sign(scope: Scope, frame: Frame, term: Poly) -> Term | None:
    """Of a term that is known not to be negative: that its mean is not, by linearity and no other rule."""
    links = (
        use(scope, "linearity", *frame, term.term),
        use(scope, "positivity", *frame, node("ge", term.term, ZERO)),
    )
    fact, known = (
        normal(node("ge", spread(frame, term)[0], ZERO)),
        [link for link in links if link is not None],
    )
    return closed(fact) if len(known) == len(links) and surely(scope, PLAIN, fact, known) else None
