"""Signs: from linear facts, from the signs of every monomial, and from those of the factors."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import NamedTuple

from ...kernel.certificate import Product
from ...kernel.logic import LITERALS, literal, side
from ...kernel.poly import UNIT, Monomial, Poly, decode
from ...terms.term import TRUE, ZERO, Term, node
from ..algebra import factors, halves
from ..notes import Note
from ..scope import Scope

MAX_ROWS = 24
QUICK_WORK = 600
GROUP = 50  # signs that are added up at once; elimination takes work in the square of their number


class Signed(NamedTuple):
    """The known fact `poly op 0`, where `poly` is `direction` times what was asked about."""

    op: str
    poly: Poly
    direction: int = 1

    @property
    def fact(self) -> Term:
        return literal(self.op, self.poly)

    @property
    def factor(self) -> Term:
        return node(self.op, self.poly.term, ZERO)


_GUESSES: Note[list[Scope]] = Note(list)
# Each with the version of the scope at which it was tried.
_NOT_QUICK: Note[dict[Term, int]] = Note(dict)
_MONOMIAL_SIGNS: Note[dict[Monomial, tuple[int, Signed | None]]] = Note(dict)


def _is_bounded(scope: Scope, goal: Term, monomial: Monomial) -> bool:
    """Whether any fact limits the monomial on the side that the goal needs."""
    rising = side(goal).terms[monomial] > 0
    return any(
        "eq" in (fact.op, goal.op) or goal.op == "ne" or (side(fact).terms[monomial] > 0) == rising
        for fact in scope.literals_with(monomial)
    )


def quickly(scope: Scope, goal: Term) -> bool:
    """Prove a literal from the nearest linear facts."""
    if scope.knows(goal):
        return True
    if goal.op not in LITERALS or _NOT_QUICK.of(scope).get(goal) == scope.version:
        return False
    wanted = [m for m in side(goal).terms if m]
    rows: dict[Term, None] = {}
    if all(_is_bounded(scope, goal, m) for m in wanted):
        own = set(wanted)
        for fact in scope.literals_with(wanted[0]):  # most often one fact says it, with another constant
            if side(fact).terms.keys() - {()} == own and scope.follows(goal, fact):
                return True
        for monomial in wanted:
            for fact in scope.literals_with(monomial):
                terms = side(fact).terms
                near = monomial in own or (len(terms) <= 6 and len(rows) < MAX_ROWS)
                if near and fact not in rows and (fact.op != "ne" or (monomial in own and len(terms) <= 3)):
                    rows[fact] = None
                    wanted += [m for m in terms if m and m not in wanted and len(terms) <= 12]
    if rows and scope.follows(goal, *rows, work=QUICK_WORK):
        return True
    _NOT_QUICK.of(scope)[goal] = scope.version
    return False


@contextmanager
def guessing(scope: Scope) -> Iterator[None]:
    """Meanwhile the dearest strategies stay out: most subgoals are false, or are not for them."""
    _GUESSES.of(scope.session).append(scope)
    try:
        yield
    finally:
        _GUESSES.of(scope.session).pop()


def is_guessing(scope: Scope) -> bool:
    return bool(_GUESSES.of(scope.session))


@cache
def _options(term: Term, strict: bool) -> tuple[list[Signed], list[Term]]:
    """The signs that a polynomial may have, the strict ones first, and the facts that state them."""
    poly, ops = decode(term), ("gt",) if strict else ("gt", "ge")
    options = [Signed(op, p, d) for op in ops for p, d in ((poly, 1), (-poly, -1))]
    return options, [option.fact for option in options]


def sign(scope: Scope, poly: Poly, effort: int = 0, strict: bool = False) -> Signed | None:
    """The strongest sign that can be proved."""
    options, facts = _options(poly.term, strict)
    if scope.knows(facts[0]):
        return options[0]
    effort = 0 if any(map(scope.knows, facts[2:])) else effort
    with guessing(scope):
        if strict or effort or scope.knows(facts[1]):
            return next((options[n] for n, fact in enumerate(facts) if scope.prove(fact, effort)), None)
        # Most signs are not to be had, and the strict one is not where the weak one is not.
        weak = next((n for n in (2, 3) if scope.prove(facts[n], 0)), None)
        return None if weak is None else options[weak - 2 if scope.prove(facts[weak - 2], 0) else weak]


def nonzero(scope: Scope, poly: Poly, effort: int = 0) -> Signed | None:
    found = sign(scope, poly, effort, strict=True)
    return found or (Signed("ne", poly) if scope.prove(literal("ne", poly), effort) else None)


def multiply(scope: Scope, parts: Sequence[Signed]) -> Signed:
    if len(parts) == 1:
        return parts[0]
    scope.derive(Product(tuple(part.factor for part in parts)))
    ops, direction = {part.op for part in parts}, 1
    for part in parts:
        direction *= part.direction
    op = next((op for op in ("eq", "ne", "ge") if op in ops), "gt")
    return Signed(op, Poly.product(part.poly for part in parts), direction)


def square(scope: Scope, poly: Poly, effort: int = 0) -> Signed | None:
    """Nothing, in the rare case that the kernel's normal form of the square is not this product."""
    rule = scope.axiom("square", poly.term)
    found = nonzero(scope, poly, effort)
    result = Signed("gt" if found else "ge", poly * poly)
    return result if scope.follows(result.fact, rule, found.fact if found else TRUE) else None


def power_sign(scope: Scope, poly: Poly, power: int, effort: int = 0) -> Signed | None:
    odd = sign(scope, poly, effort) if power % 2 else Signed("gt", UNIT)
    if odd is None or power == 1:
        return odd
    even = square(scope, poly, effort)
    return even and multiply(scope, [odd, *[even] * (power // 2)])


def monomial_sign(scope: Scope, monomial: Monomial) -> Signed | None:
    known = _MONOMIAL_SIGNS.of(scope)
    version, found = known.get(monomial, (None, None))
    if found is None and version != scope.version:
        parts = []
        for atom, power in monomial:
            parts.append(power_sign(scope, Poly.atom(atom), power))
            if parts[-1] is None:
                break
        else:
            found = multiply(scope, [p for p in parts if p]) if parts else Signed("gt", UNIT)
        known[monomial] = scope.version, found
    return found


def as_inequalities(scope: Scope, goal: Term, effort: int) -> bool:
    both = halves(goal)
    return all(scope.prove(half, effort) for half in both) and scope.follows(goal, *both)


def by_either_sign(scope: Scope, goal: Term, effort: int) -> bool:
    """An inequation from a strict sign, or an equation from two weak ones."""
    if goal.op == "ne" and (found := sign(scope, side(goal), effort, strict=True)):
        scope.offer(found.fact)
        return scope.follows(goal, found.fact)
    return goal.op == "eq" and effort > 2 and as_inequalities(scope, goal, effort - 1)


def by_monomials(scope: Scope, goal: Term, effort: int) -> bool:
    monomials = [m for m in side(goal).terms if m]
    if len(side(goal).atoms) == 1 and monomials == [((side(goal).atoms[0], 1),)]:
        return False
    signs = []
    for monomial in monomials:
        found = monomial_sign(scope, monomial)
        if found is None or (goal.op in ("ge", "gt") and found.direction * side(goal).terms[monomial] < 0):
            return False
        signs.append(found.fact)
    if len(signs) > GROUP and goal.op in ("ge", "gt"):
        groups = (slice(start, start + GROUP) for start in range(0, len(signs), GROUP))
        signs = [_added_up(scope, side(goal), monomials[group], signs[group]) for group in groups]
    return scope.follows(goal, *signs)


def _added_up(scope: Scope, poly: Poly, monomials: Sequence[Monomial], signs: Sequence[Term]) -> Term:
    """The sign of some of the polynomial's terms together."""
    part = Poly({monomial: poly.terms[monomial] for monomial in monomials})
    return next((fact for op in ("gt", "ge") if scope.follows(fact := literal(op, part), *signs)), TRUE)


def by_factors(scope: Scope, goal: Term, effort: int) -> bool:
    poly = side(goal)
    # Rounding hides the factors of a strict inequality between integers.
    unrounded = poly + UNIT
    for op, whole in ((goal.op, poly), *([("gt", unrounded)] if literal("gt", unrounded) is goal else ())):
        constant, parts = factors(whole.term)
        if sum(power for _, power in parts) > 1 and _from_factors(
            scope, goal, op, constant > 0, parts, effort
        ):
            return True
    return False


def _from_factors(
    scope: Scope, goal: Term, op: str, positive: bool, parts: Sequence[tuple[Poly, int]], effort: int
) -> bool:
    if op == "eq":
        for part, _ in parts:
            if scope.prove(literal("eq", part), effort):
                others = Poly.product(p ** (n - (p is part)) for p, n in parts)
                return scope.follows(goal, scope.derive(Product((Signed("eq", part).factor,), others.term)))
        return False
    if op == "ne":
        found = [nonzero(scope, part, effort) for part, power in parts for _ in range(power)]
        return all(found) and scope.follows(goal, multiply(scope, [f for f in found if f]).fact)
    signs, rest = [], Poly.constant(1 if positive else -1)
    for number, (part, power) in enumerate(parts):
        last = number == len(parts) - 1 and power % 2 and rest.is_constant
        known = None if last else power_sign(scope, part, power, min(effort, 1))
        if known is None or (op == "gt" and known.op != "gt"):
            rest = rest * part**power
        else:
            signs.append(known)
            rest = rest if known.direction > 0 else -rest
    remaining = Signed(op, rest)
    if not signs or not scope.prove(remaining.fact, effort):
        return False
    return scope.follows(goal, multiply(scope, [*signs, remaining]).fact)
