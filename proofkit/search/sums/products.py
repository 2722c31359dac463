"""Products over a range: their signs, comparing them factor by factor, and their logarithms."""

from __future__ import annotations

from collections.abc import Iterator

from ...kernel.logic import LITERALS, literal, side
from ...kernel.normal import polynomial
from ...kernel.poly import UNIT, Poly, decode
from ...terms.term import TRUE, Term, node, substitute
from ..algebra import deep_atoms
from ..arithmetic.equations import Rewriting, tidy
from ..axioms import use
from ..notes import Chore
from ..scope import Scope
from .links import as_numbers
from .sums import INDEX, Limits, gathered, may_hold, spread, total_of

_SIGNED: Chore[Term] = Chore()


def _products(goal: Term) -> list[Term]:
    return [atom for atom in deep_atoms(goal) if atom.op == "prod" and atom.args[3] is TRUE]


def _opened(product: Term) -> tuple[Limits, Poly]:
    index, low, high, _, body = product.args
    return (low, high), polynomial(substitute(body, {index: INDEX}))


def _as_exponential(scope: Scope, factor: Poly, limits: Limits) -> Term | None:
    return use(scope, 1, "product_log", total_of(factor, limits, "prod"))


def with_signs(scope: Scope, goal: Term, effort: int) -> bool:
    """Offer what each product's factors say of it: that it is positive, at most 1, or at least 1."""
    for product in _products(goal):
        if not _SIGNED.first_time(scope, product):
            continue
        (limits, factor), whole = _opened(product), Poly.atom(product)
        if (fact := _as_exponential(scope, factor, limits)) is not None:
            logarithms = total_of(polynomial(node("log", factor.term)), limits)
            scope.follows(literal("gt", whole), fact, scope.axiom("exp.positive", logarithms))
        elif (
            fact := use(scope, 1, "product_order", total_of(factor, limits, "prod"), factor.term)
        ) is not None:
            scope.follows(literal("ge", whole), fact)
        for low, high, bound in ((factor, UNIT, UNIT - whole), (UNIT, factor, whole - UNIT)):
            if (fact := use(scope, 1, "product_order", total_of(low, limits, "prod"), high.term)) is not None:
                ones = _as_exponential(scope, UNIT, limits)
                scope.follows(literal("ge", bound), fact, TRUE if ones is None else ones)
        for op, poly in (("gt", whole), ("ge", whole), ("ge", UNIT - whole), ("ge", whole - UNIT)):
            if scope.knows(literal(op, poly)):
                scope.offer(literal(op, poly))
    return scope.knows(goal)


def _rivals(goal: Term, product: Term, limits: Limits) -> Iterator[Poly]:
    """The factors of other products in the goal, an exponential of a sum being one."""
    for atom in side(goal).atoms:
        if atom.op == "prod" and atom is not product and atom.args[1:4] == (*limits, TRUE):
            yield _opened(atom)[1]
        elif atom.op == "exp":
            body, outside = gathered(decode(atom.args[0]), limits)
            yield polynomial(node("exp", (body + spread(outside, limits)[0]).term))


def by_factor(scope: Scope, goal: Term, effort: int) -> bool:
    for product in _products(goal):
        limits, factor = _opened(product)
        for rival in _rivals(goal, product, limits):
            facts = []
            for low, high in ((factor, rival), (rival, factor)):
                if may_hold(scope, node("le", low.term, high.term), limits):
                    facts.append(
                        use(scope, max(effort, 2), "product_order", total_of(low, limits, "prod"), high.term)
                    )
            if rival.term.op == "exp" and any(f is not None for f in facts):
                equation = _as_exponential(scope, rival, limits)
                if equation is not None and equation.op in LITERALS:
                    plain = tidy(scope, side(equation))
                    facts.append(literal("eq", plain.poly))
                    scope.follows(literal("eq", plain.poly), equation, *plain.evidence)
            known = [fact for fact in facts if fact is not None and scope.knows(fact)]
            if known and as_numbers(scope, goal, known, effort):
                return True
    return False


def by_logarithm(scope: Scope, goal: Term, effort: int) -> bool:
    """A product of positive factors is the exponential of a sum."""
    rewriting = Rewriting(scope, side(goal))
    for product in _products(goal):
        limits, factor = _opened(product)
        if (fact := _as_exponential(scope, factor, limits)) is not None:
            logarithms = total_of(polynomial(node("log", factor.term)), limits)
            rewriting.put(product, polynomial(node("exp", logarithms)), fact)
    return rewriting.proves(goal, effort)
