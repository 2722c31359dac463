"""Opening an average: its term at an outcome that has a name, and the frame in which it is taken."""

from __future__ import annotations

from functools import cache

from ...kernel.axioms.averages import test_of
from ...kernel.normal import canonical, normal, polynomial
from ...kernel.poly import Poly
from ...terms.kinds.chance import CHANCE, ON_THE_SPACE
from ...terms.signatures import Signature, is_random
from ...terms.space import OUTCOME, SPACE, Frame
from ...terms.term import AVERAGES, Term, is_formula, node, shape_of, substitute, subterms, var
from ..algebra import is_closed, kinds_in

PLAIN = Frame()
MEANS = (*AVERAGES, "has_mean")  # the rest of the search sees these as numbers
TESTS = ("has_mean", "almost", "moments", "coarser", "independent", "mutual", "same_law")


def frame_under(law: Term) -> Frame:
    if law.op in ON_THE_SPACE:
        return PLAIN if law is SPACE else Frame(OUTCOME, law.args[0])
    return Frame(var("?z", False, shape_of(law), 1), law)


def unconditioned(frame: Frame) -> Frame:
    return Frame(frame.x, frame.law)


@cache
def opened(binder: Term) -> tuple[Frame, Term]:
    """For an average, `has_mean` or `almost`."""
    frame = frame_under(binder.args[1])
    return frame, canonical(substitute(binder.args[2], {binder.args[0]: frame.x}))


def integrand(average: Term) -> Poly:
    body = opened(average)[1]
    return polynomial(node("indicator", body) if is_formula(body) else body)


def mean(frame: Frame, body: Poly) -> Poly:
    return polynomial(frame.mean(body.term))


@cache
def stated(fact: Term) -> Term:
    """What a normal literal says, of the outcome if it is about almost all."""
    test = test_of(fact)
    return opened(test)[1] if test is not None and test.op == "almost" and test.args[1] is SPACE else fact


def closed(formula: Term, frame: Frame = PLAIN) -> Term:
    return normal(frame.almost(formula))


def is_about_chance(term: Term) -> bool:
    return not kinds_in(term).isdisjoint(CHANCE)


def has_averages(term: Term) -> bool:
    return not kinds_in(term).isdisjoint(AVERAGES)


def is_conditional(average: Term) -> bool:
    return average.op in AVERAGES and average.args[1].op == "conditional"


def is_leaf(term: Term) -> bool:
    """Whether it is the value of a random variable, or the generator of a σ-algebra."""
    return term.op == "apply" and is_random(term.args[0])


def indices_of(leaf: Term) -> tuple[Term, ...]:
    place = len(Signature.of(leaf.args[0]).parameters)
    return (*leaf.args[1:place], *leaf.args[place + 1 :])


@cache
def random_variables(term: Term) -> frozenset[Term]:
    return frozenset(filter(is_random, term.free))


@cache
def averages_in(term: Term) -> tuple[Term, ...]:
    """Those that can be opened where the term stands, outermost first."""
    return tuple(t for t in subterms(term) if t.op in AVERAGES and can_open(t))


def can_open(average: Term) -> bool:
    outcomes = {v for v in average.free if v.data.name in (OUTCOME.data.name, "?z")}
    if is_conditional(average):
        return (
            is_closed(average) and average.args[1].args[1] is OUTCOME and OUTCOME not in average.args[2].free
        )
    return is_closed(average) and not outcomes


def parted(poly: Poly, x: Term) -> tuple[Poly, Poly]:
    """The monomials that are fixed, and those that are random."""
    fixed = Poly({m: c for m, c in poly.terms.items() if not any(x in atom.free for atom, _ in m)})
    return fixed, poly - fixed
