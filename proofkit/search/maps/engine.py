"""Proves an inequality between vectors and values of functions from instances at the points in sight."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from ...kernel.logic import LITERALS, literal, negate, side
from ...kernel.poly import UNIT, Poly
from ...terms.kinds.row import FUNCTION
from ...terms.term import FALSE, Term, subterms
from ..algebra import atoms, halves, kinds_in
from ..arithmetic.roots import by_sides, squared_fact
from ..arithmetic.signs import sign
from ..logic.cases import split
from ..notes import Note
from ..scope import Scope
from ..sums.links import Link
from . import inequalities, jensen, norms, slopes
from .certify import Combined, MayVanish, certified
from .combination import Combiner, Row
from .congruence import identify
from .forms import Reading, is_plain, takes_reals
from .qualities import tested
from .sight import NOT_POINTWISE, Sight
from .vectors import as_inner_product, equations_in, total, vanishing

BASIC, RICH, WIDE = range(3)  # how many instances are taken
MAX_RETRIES = 3  # after a fact that was counted on has no proof

_TRIED: Note[set[tuple[Term, int]]] = Note(set)


@cache
def _has_subject(formula: Term) -> bool:
    if "sup" in kinds_in(formula) or any(v.type == FUNCTION and takes_reals(v) for v in formula.free):
        return True
    quantified = (part for part in subterms(formula) if part.op == "forall")
    return any(part.args[0].data.shape or _equates_vectors(part) for part in quantified)


def _equates_vectors(fact: Term) -> bool:
    return any(len(zero.terms) > 1 and not zero.term.height for _, zero in equations_in(fact))


def applies(scope: Scope, goal: Term, effort: int) -> bool:
    """Whether there is a function, an equation between vectors, or a fact about all of them."""
    is_pointwise = kinds_in(goal).isdisjoint(NOT_POINTWISE) and all(a.op != "indicator" for a in atoms(goal))
    return is_pointwise and any(map(_has_subject, (goal, *(s.given for s in scope.chain))))


def _known(fact: Term) -> Row:
    return Row.of(Link(fact, lambda: fact))


def gathered(
    scope: Scope, seeds: Sequence[Term], level: int, step: Term | None = None
) -> tuple[Sight, list[Row]]:
    sight = Sight(scope, seeds, int(level == WIDE), step)
    slopes.learn_defined_gradients(sight)
    identify(sight)
    rows = [*jensen.rows(sight), *(slopes.at_minima(sight) if level > BASIC else ())]
    rows += inequalities.rows(sight, level > BASIC)
    rows += slopes.under_lipschitz(sight)
    if level > BASIC:
        rows += inequalities.at_gradient_steps(sight)
        slopes.learn_at_vertices(sight)
    for fact in (fact for fact in sight.facts if fact.op != "ne"):
        has_length = any(map(norms.is_length, side(fact).atoms))
        squared = squared_fact(scope, fact) if has_length else fact
        rows += map(_known, {squared: 0, fact: 0} if level > BASIC else [squared])
    return sight, [row for row in rows if row.link and row.link.fact.op in LITERALS]


def combined(
    sight: Sight, target: Poly, rows: list[Row], level: int, varying: Term | None = None
) -> Combined | None:
    """The multiples of the spare rows may not depend on `varying`."""
    scope = sight.scope
    rows = [*rows, *(norms.rows(scope, sight.equations, target, rows) if level > BASIC else ())]
    for atom in dict.fromkeys(a for poly in (target, *(row.poly for row in rows)) for a in poly.atoms):
        is_free = atom.op == "sum" and not as_inner_product(atom)
        if (is_free or is_plain(atom) and atom.op in ("pow", "exp", "log")) and (
            found := sign(scope, Poly.atom(atom))
        ):
            scope.offer(found.fact)
            rows += [_known(found.fact)] * is_free
    plain = [fact for fact in sight.facts if all(map(is_plain, side(fact).atoms))]
    for moving in dict.fromkeys([frozenset(sight.moving), frozenset()]):
        for _ in range(MAX_RETRIES):
            reading = Reading(scope, sight.equations, [target, *(row.poly for row in rows)], plain, moving)
            scope.session.spend(len(rows))
            failed: list[Row] = []
            for used, solution in Combiner(scope, reading, rows, varying).solutions():
                if failed := [row for row in used if row.link and row.link.prove() is None]:
                    break
                if (result := certified(scope, reading, target, used, solution)) is not None:
                    return result
            if not failed:
                break
            rows = [row for row in rows if row not in failed]
    return None


def _at_level(scope: Scope, goal: Term, level: int) -> bool:
    if goal.op == "eq":
        return all(_at_level(scope, half, level) for half in halves(goal)) and scope.follows(
            goal, *halves(goal)
        )
    if goal.op == "gt":
        denied = scope.assuming(negate(goal))
        return _at_level(denied, FALSE, level) and scope.follows(goal, denied.discharge(FALSE))
    sight, rows = gathered(scope, [scope.given if goal is FALSE and scope.parent else goal], level)
    if goal is not FALSE:
        return scope.knows(goal) or combined(sight, side(goal), rows, level) is not None
    strict = [
        row
        for row in rows
        if row.link and row.link.fact.op == "gt" and not all(map(is_plain, row.poly.atoms))
    ]
    for poly in (UNIT, *(row.poly for row in strict[:MAX_RETRIES])):
        if combined(sight, -poly, rows, level) is not None:
            return scope.follows(FALSE, literal("ge", -poly), literal("gt", poly))
    return False


def _by_squaring(scope: Scope, goal: Term, effort: int) -> bool:
    poly = side(goal)
    degrees = {sum(power for atom, power in m if norms.is_length(atom)) for m in poly.terms}
    if goal.op not in ("ge", "gt") or max(degrees) != 1:
        return False
    large = Poly({m: c for m, c in poly.terms.items() if c > 0})
    return scope.prove(literal("ge", large), 0) and by_sides(scope, goal, large, large - poly, effort)


def by_combining(scope: Scope, goal: Term, effort: int) -> bool:
    tried = _TRIED.of(scope)
    if (
        goal.op == "ne"
        or tested(goal) is not None
        or (goal is not FALSE and _by_squaring(scope, goal, effort))
    ):
        return scope.knows(goal)
    for level in range(min(effort, WIDE) + 1):
        try:
            if (goal, level) not in tried and _at_level(scope, goal, level):
                return True
        except MayVanish as doubt:
            zero = literal("eq", doubt.divisor)
            if not scope.knows(negate(zero)) and split(scope, goal, [negate(zero), zero], effort):
                return True
        tried.add((goal, level))
    return False


def is_about_vectors(scope: Scope, goal: Term, effort: int) -> bool:
    return not all(map(is_plain, atoms(goal))) and applies(scope, goal, effort)


def is_about_numbers(scope: Scope, goal: Term, effort: int) -> bool:
    return all(map(is_plain, atoms(goal))) and len(scope.chain) < 4 and applies(scope, goal, effort)


def by_distance(scope: Scope, goal: Term, effort: int) -> bool:
    """Two vectors are equal by the equations, or because the distance between them is at most 0."""
    for limits, zero in equations_in(goal)[:1]:
        sight, _ = gathered(scope, [goal], RICH)
        fact = sight.equations.zero(limits, zero)
        if fact is None and by_combining(scope, literal("ge", -total(limits, zero * zero)), effort):
            fact = vanishing(scope, limits, zero)
        return fact is goal
    return False
