"""Turns exact weights and squares into the kernel's steps."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from flint import fmpq_mpoly

from ...kernel.certificate import Product
from ...kernel.logic import literal
from ...kernel.normal import polynomial
from ...kernel.poly import UNIT, Monomial, Poly
from ...terms.term import TRUE, Term, node
from ..arithmetic.denominators import by_clearing
from ..arithmetic.ground import by_nlsat
from ..arithmetic.signs import Signed, multiply, square
from ..scope import Scope
from .combination import Row
from .exact import Solution
from .forms import Reading
from .parameters import Parameters
from .ratios import Ratio, common_bottom
from .vectors import Space, opened, squared_norm, total


class MayVanish(Exception):
    """The weights divide by this polynomial, which is not known to differ from 0."""

    def __init__(self, divisor: Poly) -> None:
        self.divisor = divisor


class Combined(NamedTuple):
    rest: Poly  # the target less its spare terms, which is known to be at least 0
    spare: list[tuple[Row, Poly]]  # each with its multiple


def settled(scope: Scope, goal: Term) -> bool:
    """For a literal about parameters."""
    return scope.prove(goal, 0) or (goal.op != "false" and by_nlsat(scope, goal, 2))


def _as_poly(parameters: Parameters, ratio: Ratio) -> Poly:
    constant, parts = ratio.bottom.factor()
    divisors = (polynomial(node("inv", parameters.poly(part).term)) ** int(power) for part, power in parts)
    return Poly.product([parameters.poly(ratio.top / constant), *divisors])


def _positive_multiple(scope: Scope, parameters: Parameters, poly: fmpq_mpoly) -> Signed:
    parts = [Signed("gt", UNIT)]
    for part, power in poly.factor()[1]:
        divisor = parameters.poly(part)
        oriented = divisor if parameters.signs(Ratio(part)).sum() > 0 else -divisor
        if settled(scope, literal("gt", oriented)):
            parts += [Signed("gt", oriented)] * int(power)
        elif settled(scope, literal("ne", divisor)) and (positive := square(scope, divisor)):
            parts += [positive] * ((int(power) + 1) // 2)
        else:
            raise MayVanish(divisor)
    return multiply(scope, parts[1:] or parts)


def _squares(reading: Reading, solution: Solution) -> Iterator[tuple[Ratio, Space, Poly]]:
    """Each with no denominator in its root."""
    field, basis = reading.parameters, list(reading.basis)
    for weight, root in solution.squares:
        scale = Ratio(common_bottom(field.one.top, root.values()))
        entries = (field.poly((c * scale).top) * polynomial(basis[n][1]) for n, c in root.items())
        yield weight / (scale * scale), basis[min(root)][0], Poly.total(entries)


def _vanishes(scope: Scope, reading: Reading, poly: Poly) -> list[Term] | None:
    """Facts from which it is 0: the equations between vectors, and then those between parameters."""
    evidence: list[Term | None] = []
    left = Poly({})
    for space, body in opened(poly, reading.familiar).items():
        reduced = reading.equations.reduced(space, body)
        if (change := body - reduced).terms:
            evidence.append(reading.equations.zero_total(space, change))
        left += total(space, reduced)
    groups: dict[Monomial, Poly] = {}
    for monomial, c in left.terms.items():
        own, rest = reading.split(monomial)
        groups[rest] = groups.get(rest, Poly({})) + Poly.monomial(own, c)
    for rest, coefficient in groups.items():
        fact = literal("eq", coefficient)
        if not (scope.knows(fact) or by_clearing(scope, fact, 0) or settled(scope, fact)):
            return None
        evidence.append(scope.derive(Product((Signed("eq", coefficient).factor,), Poly.monomial(rest).term)))
    known = [fact for fact in evidence if fact is not None]
    return known if len(known) == len(evidence) else None


def certified(
    scope: Scope, reading: Reading, target: Poly, rows: Sequence[Row], solution: Solution
) -> Combined | None:
    """The facts of the rows are known."""
    field, squares = reading.parameters, list(_squares(reading, solution))
    ratios = [*solution.weights, *(weight for weight, _, _ in squares)]
    scale = _positive_multiple(scope, field, common_bottom(field.one.top, ratios))
    weighted = list(zip(rows, solution.weights, strict=True))
    addends = [(weight, Signed(row.link.fact.op, row.poly)) for row, weight in weighted if row.link]
    spare = [(row, _as_poly(field, weight)) for row, weight in weighted if not row.link]
    target -= Poly.total(row.poly * multiple for row, multiple in spare)
    for weight, space, root in squares:
        if squared_norm(scope, space, root) is None:
            return None
        addends.append((weight, Signed("ge", total(space, root * root))))
    so_far, known = Poly({}), TRUE
    for weight, fact in (addend for addend in addends if not field.is_zero(addend[0].top)):
        factor = Signed("ge", field.poly((weight * field.ratio(scale.poly)).top))
        if fact.op != "eq" and not settled(scope, factor.fact):
            return None
        step = (
            Product((fact.factor,), factor.poly.term)
            if fact.op == "eq"
            else Product((fact.factor, factor.factor))
        )
        so_far += fact.poly * factor.poly
        if not scope.follows(literal("ge", so_far), known, scope.derive(step)):
            return None
        known = literal("ge", so_far)
    evidence, scaled = (
        _vanishes(scope, reading, scale.poly * target - so_far),
        literal("ge", scale.poly * target),
    )
    if evidence is None or not scope.follows(scaled, known, *evidence):
        return None
    goal, denial = literal("ge", target), Product((Signed("gt", -target).factor, scale.factor))
    is_known = scope.follows(goal, scaled, scale.fact) or scope.by_contradiction(goal, [denial], scaled)
    return Combined(target, spare) if is_known else None
