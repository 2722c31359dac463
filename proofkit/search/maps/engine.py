"""Proves an inequality between vectors and values of functions from instances at the points in sight."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...kernel.logic import LITERALS, literal, negate, side
from ...kernel.poly import UNIT, Poly
from ...terms.term import FALSE, Term
from ..algebra import halves
from ..arithmetic.roots import squared_fact
from ..arithmetic.saturate import notice
from ..arithmetic.signs import quickly, sign
from ..notes import Note
from ..scope import Scope
from ..sums.links import Link
from . import inequalities, jensen, lipschitz, minima, norms, slopes
from .certify import Combined, MayVanish, certified
from .combination import Combiner, Row
from .congruence import identify
from .forms import Reading, is_plain
from .qualities import unpack_smoothness
from .sight import Sight
from .vectors import as_inner_product

BASIC, RICH, WIDE = range(3)  # how many instances are taken
MAX_RETRIES = 3  # after a fact that was counted on has no proof

_TRIED: Note[set[tuple[Term, int]]] = Note(set)


def _known(fact: Term) -> Row:
    return Row.of(Link(fact, lambda: fact))


def gathered(
    scope: Scope, seeds: Sequence[Term], level: int, step: Term | None = None
) -> tuple[Sight, list[Row]]:
    """The facts at the points of these formulas. Each is proved only once it turns out to be needed."""
    unpack_smoothness(scope)
    sight = Sight(scope, seeds, int(level == WIDE), step)
    slopes.learn_defined_gradients(sight)
    identify(sight)
    inequalities.learn_constants(sight)
    rows = [*jensen.rows(sight), *(minima.rows(sight) if level > BASIC else ())]
    rows += inequalities.rows(sight, level > BASIC)
    rows += lipschitz.rows(sight)
    if level > BASIC:
        rows += inequalities.at_gradient_steps(sight)
        slopes.learn_at_vertices(sight)
    for fact in (fact for fact in sight.facts if fact.op != "ne"):
        has_length = any(map(norms.is_length, side(fact).atoms))
        squared = squared_fact(scope, fact) if has_length else fact
        rows += map(_known, dict.fromkeys([squared, fact][: level + 1]))
    return sight, [row for row in rows if row.link and row.link.fact.op in LITERALS]


def _signs(scope: Scope, polys: Sequence[Poly]) -> Iterator[Row]:
    """Of the sums that are no inner products. Those of powers and the like are only offered."""
    for atom in dict.fromkeys(atom for poly in polys for atom in poly.atoms):
        is_total = atom.op == "sum" and not as_inner_product(atom)
        is_wanted = is_total or (is_plain(atom) and atom.op in ("pow", "exp", "log"))
        if is_wanted and (found := sign(scope, Poly.atom(atom))):
            scope.offer(found.fact)
            yield from [_known(found.fact)] * is_total


def combined(
    sight: Sight, target: Poly, rows: list[Row], level: int, arbitrary: Term | None = None
) -> Combined | None:
    """No multiple of a spare row may depend on the `arbitrary` variable, nor a row on a witness that does."""
    scope, varying = sight.scope, set[Term]()
    if arbitrary is not None:
        depth = [outer.variable for outer in scope.chain].index(arbitrary)
        chosen = {name for inner in scope.chain[: depth + 1] for name in inner.witnesses}
        rows = [row for row in rows if row.link or chosen.isdisjoint(row.poly.term.free)]
        varying = {arbitrary, *chosen}
    rows = [*rows, *(norms.rows(scope, sight.equations, target, rows) if level > BASIC else ())]
    rows += _signs(scope, [target, *(row.poly for row in rows)])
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
        both = halves(goal)
        return all(_at_level(scope, half, level) for half in both) and scope.follows(goal, *both)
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


def by_levels(scope: Scope, goal: Term, effort: int) -> bool:
    """Take more and more instances, as far as the effort allows."""
    tried = _TRIED.of(scope)
    for level in range(min(effort, WIDE) + 1) if goal.op in (*LITERALS, "false") else ():
        try:
            if (goal, level) not in tried and _at_level(scope, goal, level):
                return True
        except MayVanish as doubt:
            if by_vanishing(scope, goal, doubt.divisor, effort):
                return True
        tried.add((goal, level))
    return scope.knows(goal)


def by_cases(scope: Scope, goal: Term, test: Term, effort: int) -> bool:
    if quickly(scope, test) or quickly(scope, negate(test)):
        return False
    cases = []
    for case in map(scope.assuming, (test, negate(test))):
        notice(case, goal)
        if not (case.prove(goal, 0) or by_levels(case, goal, effort)):
            return False
        cases.append(case.discharge(goal))
    return scope.follows(goal, *cases)


def by_vanishing(scope: Scope, goal: Term, divisor: Poly, effort: int) -> bool:
    return by_cases(scope, goal, literal("ne", divisor), effort)
