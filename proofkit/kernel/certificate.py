"""Certificates and their replay. A certificate derives a contradiction from normal formulas."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

from ..errors import Rejected
from ..terms.kinds.row import FUNCTION
from ..terms.measurable import is_measurable
from ..terms.signatures import sorts_agree
from ..terms.term import TRUE, Term, conjuncts, node, substitute
from . import linear, solver
from .axioms import axiom
from .logic import literal, negate, side
from .normal import normal, polynomial
from .poly import Poly, decode, is_integer


@dataclass(frozen=True)
class Have:
    """A formula, with a certificate against its negation."""

    formula: Term
    proof: Certificate


@dataclass(frozen=True)
class General:
    """A formula that is proved from no facts at all, and so holds for any values of its variables."""

    formula: Term
    proof: Certificate
    values: tuple[tuple[Term, Term], ...]


@dataclass(frozen=True)
class Instance:
    """A `forall` fact at one value."""

    fact: Term
    value: Term


@dataclass(frozen=True)
class Choose:
    """A new name for the thing that an `exists` fact promises."""

    fact: Term
    name: Term


@dataclass(frozen=True)
class Axiom:
    name: str
    args: tuple[Term, ...]


@dataclass(frozen=True)
class Product:
    """The sign of a product of polynomials of known sign. With an equation, any cofactor will do."""

    factors: tuple[Term, ...]
    cofactor: Term | None = None


Step = Have | General | Instance | Choose | Axiom | Product


@dataclass(frozen=True)
class Certificate:
    """After the steps, the facts in `conflict` cannot hold together."""

    steps: tuple[Step, ...]
    conflict: tuple[Term, ...]
    needs_solver: bool = False


_SIGNS = {"gt": {1}, "ge": {0, 1}, "eq": {0}, "ne": {-1, 1}}


def premises(step: Step) -> tuple[Term, ...]:
    if isinstance(step, Product):
        return tuple(literal(factor.op, side(factor)) for factor in step.factors)
    return (step.fact,) if isinstance(step, Instance | Choose) else ()


def conclusion(step: Step) -> Term:
    if isinstance(step, General):
        if not all(variable.op == "var" and has_sort(value, variable) for variable, value in step.values):
            raise Rejected("a value does not have the sort of its variable")
        return normal(substitute(step.formula, {v: _stepwise(value) for v, value in step.values}))
    return step.formula if isinstance(step, Have) else _conclusion(step)


@cache
def _conclusion(step: Instance | Choose | Axiom | Product) -> Term:
    match step:
        case Axiom(name, args):
            return normal(axiom(name, args))
        case Instance(fact, value) if fact.op == "forall" and has_sort(value, fact.args[0]):
            return normal(substitute(fact.args[1], {fact.args[0]: _stepwise(value)}))
        case Choose(fact, name) if fact.op == "exists" and name.op == "var":
            if name.data[1:3] == fact.args[0].data[1:3]:
                return normal(substitute(fact.args[1], {fact.args[0]: name}))
        case Product(factors, cofactor):
            product = Poly.product(map(side, factors))
            signs = {1} if cofactor is None else {-1, 0, 1}
            for factor in factors:
                signs = {a * b for a in signs for b in _SIGNS[factor.op]}
            op = next((op for op, allowed in _SIGNS.items() if allowed == signs), None)
            return (
                TRUE
                if op is None
                else literal(op, product if cofactor is None else product * decode(cofactor))
            )
    raise Rejected(f"{type(step).__name__} does not apply to this fact and term")


def _stepwise(value: Term) -> Term:
    """An array variable counts as Borel in its indices, so its value has to be, also between whole ones."""
    if value.op != "array" or is_measurable(value):
        return value
    index, size, item = value.args
    return node("array", index, size, _stepwise(substitute(item, {index: node("floor", index)})))


def has_sort(value: Term, variable: Term) -> bool:
    if FUNCTION in (value.type, variable.type):  # a `lambda` need be neither whole nor measurable
        return value.op == "var" and value.type == variable.type and sorts_agree(value, variable)
    rank = len(variable.data.shape)
    while rank and value.op == "array":
        value, rank = value.args[2], rank - 1
    if rank:
        return (
            value.op == "var"
            and len(value.data.shape) == rank
            and value.data.integer >= variable.data.integer
        )
    return is_integer(polynomial(value).term) >= bool(variable.data.integer)


def replay(certificate: Certificate, given: frozenset[Term]) -> None:
    """Raise `Rejected` unless the certificate shows that the given facts are contradictory."""
    facts = set(given)

    def require(needed: tuple[Term, ...]) -> None:
        if not all(part in facts for fact in needed for part in conjuncts(fact)):
            raise Rejected("the certificate uses a fact that it has not established")

    for step in certificate.steps:
        require(premises(step))
        if isinstance(step, Have):
            replay(step.proof, frozenset(facts.union(conjuncts(negate(step.formula)))))
        if isinstance(step, General):
            replay(step.proof, frozenset(conjuncts(negate(normal(step.formula)))))
        if isinstance(step, Choose) and any(step.name in fact.free for fact in facts):
            raise Rejected("the name of a witness is already in use")
        facts.update(conjuncts(conclusion(step)))
    require(certificate.conflict)
    if certificate.needs_solver:
        if not solver.unsatisfiable(certificate.conflict):
            raise Rejected("z3 does not confirm the conflict")
    elif linear.contradiction(certificate.conflict) is None:
        raise Rejected("the facts do not conflict")


@dataclass(frozen=True)
class Found:
    """A proof of a claim, as it is offered to the kernel."""

    certificate: Certificate
    used: tuple[Term, ...]  # the facts that it needs
    granted: frozenset[Term]
