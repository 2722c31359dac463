"""Puts a region's facts in the forms that the moves can use, and takes them apart into cases."""

from __future__ import annotations

from flint import arb, fmpq

from ...kernel.certificate import Product
from ...kernel.enclosure import Evaluation
from ...kernel.logic import LITERALS, literal, negate, side
from ...kernel.poly import UNIT, Poly, decode
from ...terms.term import FALSE, ONE, ZERO, Term, conjuncts, substitute
from ..arithmetic.denominators import cleared_fact
from ..arithmetic.equations import HOLE
from ..arithmetic.logarithms import offer_logarithm
from ..arithmetic.signs import nonzero
from ..notes import Chore
from ..scope import Scope
from .boxes import box_of
from .expressions import PIECES, at, branches, call, fraction, linear_in, renamed
from .identities import simplified
from .regions import beyond, borrow, end, limits, region, rounded
from .samples import is_moderate, samples

_RESTATED: Chore[Term] = Chore()
_LIMIT_SOUGHT: Chore[tuple[Term, int, int]] = Chore()


def _solve(scope: Scope, equation: Term) -> None:
    """Divide by the coefficient of a variable, if none has a number for it."""
    lines = [(x, line) for x in sorted(equation.free) if (line := linear_in(side(equation), x))]
    for x, (rest, slope) in () if any(line[1].is_constant for _, line in lines) else lines:
        if known := nonzero(scope, slope, 1):
            reciprocal = call("inv", slope)
            unit, solved = (
                literal("eq", slope * reciprocal - UNIT),
                literal("eq", Poly.atom(x) + rest * reciprocal),
            )
            scope.follows(unit, known.fact, scope.axiom("inverse", slope.term))
            steps = [Product((equation,), reciprocal.term), Product((unit,), x)]
            if scope.follows(solved, *map(scope.derive, steps)):
                scope.offer(solved)
            return


def _restate(scope: Scope, fact: Term) -> None:
    if fact.op not in LITERALS or not _RESTATED.first_time(scope, fact):
        return
    poly, found = side(fact), []
    for atom in (a for a in poly.atoms if a.op in PIECES and fact.op in ("gt", "ge")):
        for piece in branches(atom):
            weaker = literal(fact.op, at(poly, atom, piece))
            found += [weaker] * scope.follows(weaker, fact, scope.axiom(f"{atom.op}.above", *atom.args))
    rewriting = simplified(scope, poly)
    if rewriting.evidence and scope.follows(
        simpler := literal(fact.op, rewriting.poly), fact, *rewriting.evidence
    ):
        scope.retire(fact)
        found.append(simpler)
    elif len(fact.free) == 1 or not any(poly.terms.keys() >= {((x, 1),)} for x in fact.free):
        found.append(cleared_fact(scope, fact))
    if fact.op == "eq" and not any(a.op == "inv" for a in poly.atoms):
        _solve(scope, fact)
    offer_logarithm(scope, fact)
    for new in found:
        scope.offer(new)
        _restate(scope, new)


def _limit(scope: Scope, x: Term, direction: int) -> None:
    """Find a number that limits x, from a limit that is not one, or from a fact that is not linear."""
    for limit in (found for found in limits(scope, x) if found.direction == direction):
        values = Evaluation(box_of(scope, limit.value.term.free))
        if is_moderate(edge := values.range(limit.value.term)[direction < 0]):
            number = Poly.constant(rounded(edge, direction, 20))
            for op in ("gt", "ge"):
                claim = literal(
                    "ge" if limit.fact.op == "gt" else op, (limit.value - number).scaled(fmpq(direction))
                )
                if scope.prove(claim, 0) and scope.follows(
                    new := beyond(x, number, direction, op), claim, limit.fact
                ):
                    scope.offer(new)
                    return
    for fact in [
        f for f in scope.facts() if f.op in ("gt", "ge") and f.free == {x} and not linear_in(side(f), x)
    ]:
        edge = (min if direction > 0 else max)((point[x] for point in samples(scope)), default=arb(0))
        for margin in (fmpq(1, 16), fmpq(1)) if abs(edge) < 10**5 else ():
            test = beyond(
                x, Poly.constant(rounded(edge - direction * margin * abs(edge), direction, 8)), direction
            )
            others = [other.fact for d in (1, -1) if (other := end(scope, x, d))]
            outside, denied = region(scope.session, [negate(test), *others]), scope.assuming(negate(test))
            if outside.prove(negate(fact), 4) and borrow(denied, outside, negate(fact), {}):
                denied.follows(FALSE, fact, negate(fact))
                scope.offer(denied.discharge(FALSE))
                return


def _exclude(scope: Scope, x: Term) -> None:
    """Note the simple values of x that break a fact."""
    ends = [limit for d in (1, -1) if (limit := end(scope, x, d))]
    for fact in [
        f for f in scope.facts() if f.op in ("gt", "ne") and f.free == {x} and not linear_in(side(f), x)
    ]:
        for point in [ZERO, ONE, *(limit.value.term for limit in ends)]:
            if renamed(fact, {x: point}) is FALSE:
                rule = scope.axiom("equals", HOLE, substitute(fact, {x: HOLE}), x, point)
                if scope.follows(apart := beyond(x, decode(point), 1, "ne"), fact, rule):
                    scope.offer(apart)
    for limit in ends:
        apart, strict = (beyond(x, limit.value, limit.direction, op) for op in ("ne", "gt"))
        if scope.knows(apart) and scope.follows(strict, apart, limit.fact):
            scope.offer(strict)


def prepare(scope: Scope) -> None:
    if scope.is_prepared:
        return
    scope.is_prepared = True
    if scope.parent:
        prepare(scope.parent)
    for fact in conjuncts(scope.given):
        _restate(scope, fact)
    for x in sorted(scope.given.free):
        _exclude(scope, x)
    for x, direction in [(x, d) for x in sorted(scope.given.free) for d in (1, -1)] * 2:
        if end(scope, x, direction) is None and _LIMIT_SOUGHT.first_time(
            scope, (x, direction, scope.version)
        ):
            _limit(scope, x, direction)


def definition(scope: Scope, goal: Term) -> tuple[Term, Poly, Term] | None:
    """A variable of the goal, what an equation says that it is, and the equation."""
    found = [
        (x, limit.value, limit.fact)
        for x in sorted(goal.free)
        for limit in limits(scope, x)
        if limit.fact.op == "eq"
    ]
    return min(found, key=lambda entry: entry[1].term.size, default=None)


def by_substituting(scope: Scope, goal: Term, effort: int) -> bool:
    """Pass to a region without a variable that an equation defines."""
    if (found := definition(scope, goal)) is None:
        return False
    x, value, equation = found

    def carry(formula: Term, old: Term, new: Term) -> Term:
        return scope.axiom("equals", HOLE, substitute(formula, {x: HOLE}), old, new)

    facts = []
    for fact in scope.facts():
        if scope.follows(new := renamed(fact, {x: value.term}), fact, equation, carry(fact, x, value.term)):
            is_idle = new.op == "eq" and not fraction(new.args[0])[0].terms
            facts += [new] * (not is_idle)
    source, lemma = region(scope.session, facts), renamed(goal, {x: value.term})
    return (
        source.prove(lemma, effort)
        and borrow(scope, source, lemma, {})
        and scope.follows(goal, lemma, equation, carry(goal, value.term, x))
    )


def _is_linear(fact: Term) -> bool:
    return all((line := linear_in(side(fact), x)) and line[1].is_constant for x in fact.free)


def on_alternatives(scope: Scope, goal: Term, effort: int) -> bool | None:
    """Split on a clause, or on the sides of an excluded point; `None` if there is none."""
    for fact in scope.facts():
        if fact.op == "or" and fact.free & goal.free:
            options = fact.args
        elif fact.op == "ne" and fact.free <= goal.free and _is_linear(fact):
            options = (literal("gt", side(fact)), literal("gt", -side(fact)))
        else:
            continue
        if not any(scope.knows(option) or scope.prove(option, 0) for option in options):
            return scope.by_cases(goal, options, effort, fact)
    return None
