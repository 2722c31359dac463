"""Tries the strategies in order, with more effort each round, until one works or time runs out."""

from __future__ import annotations

from ..errors import TooLarge
from ..kernel.logic import LITERALS, literal, negate, side
from ..kernel.normal import polynomial
from ..terms.term import AVERAGES, FALSE, Term, conjuncts
from . import analysis
from .algebra import closed_parts, deep_atoms, root_degree
from .arithmetic import denominators, extremes, functions, ground, logarithms, roots, signs
from .arithmetic.equations import simplify, tidy
from .arithmetic.saturate import notice
from .logic import cases, hypotheses, structure, unfold
from .measure import integrals as measure
from .scope import Exhausted, Scope, Strategy
from .sums import cauchy, induction, pairs, products, ranges, summands, sums, tangents, totals
from .sums.links import has_loose_piece, has_loose_sum

MAX_NESTING = 60
FEW_FACTS = 22


def _either_sign(scope: Scope, goal: Term, effort: int) -> bool:
    """An inequation from a strict sign, or an equation from two weak ones."""
    if goal.op == "ne" and (found := signs.sign(scope, side(goal), effort, strict=True)):
        scope.offer(found.fact)
        return scope.follows(goal, found.fact)
    both = [literal("ge", side(goal)), literal("ge", -side(goal))]
    return (
        goal.op == "eq"
        and effort > 2
        and all(scope.prove(b, effort - 1) for b in both)
        and scope.follows(goal, *both)
    )


def _with_conditions(scope: Scope, goal: Term, effort: int) -> bool:
    if not hypotheses.meet_conditions(scope, goal, 0 if scope.marked("numbers") else max(effort - 1, 0)):
        return False
    notice(scope, goal)
    return signs.quickly(scope, goal)


def _with_signs_of_sums(scope: Scope, goal: Term, effort: int) -> bool:
    """Not a proof, but what later strategies may need: the sign of each sum in the goal."""
    for atom in deep_atoms(goal):
        if len(side(goal).terms) == 1 and side(goal).atoms == (atom,):
            continue
        if atom.op in ("sum", "maximum") and (found := signs.sign(scope, polynomial(atom))):
            scope.offer(found.fact)
    return False


def _at_once(strategy: Strategy) -> Strategy:
    """The strategy at its cheapest, to be tried ahead of those that may wander."""
    return lambda scope, goal, effort: strategy(scope, goal, 1)


def _if_few_facts(strategy: Strategy) -> Strategy:
    """One that goes through all the facts waits for more effort where there are many."""

    def attempt(scope: Scope, goal: Term, effort: int) -> bool:
        return (effort > 1 or len(conjuncts(scope.chain[-1].given)) <= FEW_FACTS) and strategy(
            scope, goal, effort
        )

    return attempt


def _if_bounded(strategy: Strategy) -> Strategy:
    """Arithmetic can do without a bound on a sum only if the facts conflict, which is rare."""

    def attempt(scope: Scope, goal: Term, effort: int) -> bool:
        if effort <= 2 and scope.models and has_loose_sum(scope, goal):
            return False
        will_split = effort == 1 and not scope.marked("numbers") and has_loose_piece(scope, goal)
        return not will_split and strategy(scope, goal, effort)

    return attempt


def _aligning(interlocked: bool) -> Strategy:
    return lambda scope, goal, effort: (
        ranges.is_interlocked(goal) == interlocked and ranges.by_aligning(scope, goal, effort)
    )


def _averages_as_numbers(scope: Scope, goal: Term, effort: int) -> bool:
    """Beside a root, an average is seldom to be worked out, and to open it leads far astray."""
    found = deep_atoms(goal)
    is_mixed = any(atom.op in AVERAGES for atom in found) and any(a.height and root_degree(a) for a in found)
    return is_mixed and ground.by_nlsat(scope, goal, effort)


def _has_sums(scope: Scope, goal: Term) -> bool:
    return goal.height > 0 and not scope.marked("numbers")


def _unless_sums(strategy: Strategy) -> Strategy:
    """Multiplying out a goal hides how its sums match, so with sums it waits for those strategies."""
    return lambda scope, goal, effort: not _has_sums(scope, goal) and strategy(scope, goal, effort)


def _if_sums(strategy: Strategy) -> Strategy:
    return lambda scope, goal, effort: _has_sums(scope, goal) and strategy(scope, goal, effort)


# Each with the least effort at which it is tried.
FOR_LITERALS: list[tuple[int, Strategy]] = [
    (0, signs.by_monomials),
    (0, _either_sign),
    (0, _with_conditions),
    (1, cases.on_indicator),
    (1, cases.on_same_index),
    (1, induction.from_previous_case),
    (1, _aligning(interlocked=False)),
    (1, _with_signs_of_sums),
    (1, products.with_signs),
    (1, _if_few_facts(totals.with_terms)),
    (1, measure.by_calculus),
    (1, _if_bounded(ground.by_linear)),
    (1, _averages_as_numbers),
    *analysis.EARLY,
    (1, cases.on_few_integers),
    (1, extremes.by_extremes),
    (1, summands.by_simpler_terms),
    (0, signs.by_factors),
    (0, _unless_sums(denominators.by_clearing)),
    (1, _at_once(hypotheses.by_bounding)),
    (1, cases.on_easy_case),
    (1, unfold.by_plain_unfolding),
    (1, cauchy.by_roots),
    (1, _unless_sums(roots.by_squaring)),
    (1, cases.on_piece_with_sum),
    *measure.STRATEGIES,
    (0, sums.termwise),
    (1, induction.by_recurrence),
    (1, ranges.by_filter),
    (1, cases.on_empty_range),
    (1, products.by_factor),
    (1, tangents.by_exponentiating),
    (1, tangents.by_tangents),
    (1, totals.by_weights),
    (1, pairs.by_pairs),
    (1, _if_few_facts(totals.by_other_sum)),
    (1, _if_few_facts(totals.by_summed_bound)),
    (1, _if_few_facts(totals.by_totals)),
    (0, _if_sums(denominators.by_clearing)),
    (1, _if_few_facts(induction.by_induction)),
    (1, products.by_logarithm),
    (1, _if_sums(roots.by_squaring)),
    (1, unfold.by_unfolding),
    (1, logarithms.by_expanding),
    (1, logarithms.by_logarithms),
    *analysis.BEFORE_SOLVER,
    (1, _if_bounded(ground.by_nlsat)),
    (1, _aligning(interlocked=True)),
    (2, cases.on_equality),
    (2, cases.on_condition),
    (2, hypotheses.by_bounding),
    (2, cases.on_piece),
    (2, cases.on_clause),
    (3, cases.on_first_integer),
    *analysis.LAST,
]
FOR_FORMULAS: dict[str, list[tuple[int, Strategy]]] = {
    "and": [(0, structure.each_part), (1, ground.by_linear)],
    "or": [(0, structure.one_option), (1, ground.by_linear), (2, structure.by_contradiction)],
    "forall": [(0, structure.for_all)],
    "exists": [
        (0, structure.witness),
        (1, structure.from_a_sum),
        (1, ground.by_linear),
        (2, structure.by_contradiction),
        (2, cases.on_clause),
    ],
    "false": [
        (1, ground.by_linear),
        (1, ground.by_nlsat),
        (1, _if_few_facts(totals.by_totals)),
        (2, cases.on_condition),
        (2, structure.against_a_fact),
        (2, cases.on_clause),
    ],
}
# What is still tried on a goal whose simplified form has resisted.
AS_IT_STANDS: list[tuple[int, Strategy]] = [(1, ground.by_linear), (1, hypotheses.by_bounding)]


def prove(scope: Scope, goal: Term, effort: int) -> bool:
    if scope.knows(goal):
        return True
    session = scope.session
    tried, round_, version = scope.memo.get(("failed", goal), (-1, -1, -1))
    if tried >= effort and round_ == session.round and (effort > 0 or version == scope.version):
        return False
    if effort < 0 or len(scope.chain) > MAX_NESTING or not scope.plausible(goal):
        return False
    if scope.memo.get(("trying", goal)):
        return False
    session.spend(2 + (len(side(goal).terms) // 2 if goal.op in LITERALS else 0))
    scope.memo["trying", goal] = True
    try:
        proved = _attempt(scope, goal, effort) and scope.knows(goal)
    except (TooLarge, Exhausted):
        proved = False
    finally:
        scope.memo["trying", goal] = False
    if not proved and not session.saturating:
        scope.memo["failed", goal] = effort, session.round, scope.version
        session.left += [(scope, goal)] * (effort > 1 and goal.op in LITERALS)
    return proved


def _attempt(scope: Scope, goal: Term, effort: int) -> bool:
    if signs.quickly(scope, goal):
        return True
    if scope.parent and scope.first_time(("possible", scope.given)):
        for assumption in conjuncts(scope.given):
            if signs.quickly(scope.parent, negate(assumption)):
                scope.follows(FALSE, assumption, negate(assumption))
    if scope.knows(FALSE):
        return scope.follows(goal, FALSE)
    if scope.session.saturating:  # drawing consequences must stay cheap
        return goal.op in LITERALS and any(
            way(scope, goal, 0) for way in (signs.by_monomials, signs.by_factors)
        )
    if effort and not scope.plausible(goal, thoroughly=True):
        return False
    if goal.op in LITERALS and any(
        part.op in ("indicator", "sum", "abs", "relu") for part in closed_parts(goal)
    ):
        tidier = tidy(scope, side(goal))
        if tidier.evidence and literal(goal.op, tidier.poly) is not goal:
            return tidier.proves(goal, effort)
    if not goal.free and goal.op in LITERALS and functions.by_computing(scope, goal):
        return True
    notice(scope, goal)
    if scope.knows(FALSE):
        return scope.follows(goal, FALSE)
    if goal.op not in LITERALS:
        strategies = FOR_FORMULAS[goal.op]
    elif signs.quickly(scope, goal):
        return True
    elif (simpler := simplify(scope, side(goal))).evidence and literal(goal.op, simpler.poly) is not goal:
        if simpler.proves(goal, effort):
            return True
        strategies = AS_IT_STANDS
    else:
        strategies = FOR_LITERALS
    if goal.op in LITERALS and (strategies is FOR_LITERALS or effort):
        notice(scope, goal, functions=True)
        if signs.quickly(scope, goal):
            return True
    return any(
        scope.knows(goal) or strategy(scope, goal, effort)
        for least, strategy in strategies
        if effort >= least
    )
