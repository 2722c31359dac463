"""Every strategy, in the order in which they are tried."""

from __future__ import annotations

from ..terms.term import AVERAGES, Term, conjuncts
from .algebra import ENTRIES
from .analysis import entry, orderings, radicals, squares
from .analysis.expressions import PIECES
from .arithmetic import denominators, extremes, ground, logarithms, roots, signs
from .calculus import strategies as calculus
from .chance import strategies as chance
from .lemmas import powers
from .logic import cases, hypotheses, structure, unfold
from .maps import strategies as maps
from .matrices import strategies as matrices
from .measure import averages, integrals, pointwise
from .scope import Scope
from .strategy import Strategy
from .sums import (
    binomials,
    cauchy,
    induction,
    links,
    means,
    pairs,
    products,
    ranges,
    reindexing,
    summands,
    sums,
    tangents,
    totals,
)

FEW_FACTS = 22
# Each has strategies for a literal that come `FIRST` or `LATER`, and some that come first `FOR_FORMULAS`.
SUBJECTS = (chance, matrices, calculus, maps)
SUM, FOLDS = ("sum",), ("sum", "prod")


def few_facts(scope: Scope, goal: Term, effort: int) -> bool:
    """A strategy that goes through all the facts waits for more effort where there are many."""
    return effort > 1 or len(conjuncts(scope.chain[-1].given)) <= FEW_FACTS


def has_lemmas(scope: Scope, goal: Term, effort: int) -> bool:
    return scope.session.has_lemmas


def has_real_facts(scope: Scope, goal: Term, effort: int) -> bool:
    """An earlier step may bound an integrand, and then a closed form would only lead astray."""
    stated = (fact.args[0].data for fact in conjuncts(scope.chain[-1].given) if fact.op == "forall")
    is_about_numbers = not any(variable.data.shape for variable in goal.free)
    return is_about_numbers and any(not (sort.integer or sort.shape) for sort in stated)


def has_sums(scope: Scope, goal: Term, effort: int) -> bool:
    return goal.height > 0 and not scope.sums_are_numbers


def has_no_sums(scope: Scope, goal: Term, effort: int) -> bool:
    """Multiplying out a goal hides how its sums match, so with sums it waits for their strategies."""
    return not has_sums(scope, goal, effort)


# Those that serve more than one kind of goal.
LINEAR = Strategy("linear", ground.by_linear, 1)
TOTALS = Strategy("totals", totals.by_totals, 1, opens_sums=True, when=few_facts)
CONDITION = Strategy("split on condition", cases.on_condition, 2)
CLAUSE = Strategy("split on clause", cases.on_clause, 2)
CONTRADICTION = Strategy("contradiction", structure.by_contradiction, 2)

AT_A_GLANCE = (
    Strategy("monomials", signs.by_monomials, 0),
    Strategy("either sign", signs.by_either_sign, 0),
    Strategy("conditions", hypotheses.by_conditions, 0),
)
RESHAPING = (
    Strategy("split on indicator", cases.on_indicator, 1, ("indicator",)),
    Strategy("split on same index", cases.on_same_index, 1),
    Strategy("previous case", induction.from_previous_case, 1, FOLDS, opens_sums=True),
    Strategy("align", ranges.by_aligning, 1, FOLDS, opens_sums=True, when=ranges.can_align),
)
GATHERING_FACTS = (
    Strategy("signs of sums", links.with_signs_of_sums, 1, ("sum", "maximum")),
    Strategy("signs of products", products.with_signs, 1, ("prod",)),
    Strategy("binomials", binomials.with_relations, 1, ("binomial",), when=has_lemmas),
    Strategy("binomial theorem", binomials.by_theorem, 1, ("binomial",), opens_sums=True, when=has_lemmas),
    Strategy("whole powers", powers.with_sizes, 1, ("pow",), when=has_lemmas),
    Strategy("terms of sums", totals.with_terms, 1, ENTRIES, when=few_facts),
    Strategy("calculus", integrals.by_calculus, 1, ("integral", "integrable")),
)
ARITHMETIC = (
    Strategy("linear if bounded", ground.by_linear, 1, when=links.are_bounded),
    Strategy("averages as numbers", ground.by_nlsat, 1, AVERAGES, when=averages.is_beside_root),
    Strategy("rational bounds", radicals.by_rational_bounds, 2, ("pow",), when=has_lemmas),
    Strategy("analysis", entry.by_analysis, 1),
    Strategy("ordering", orderings.by_ordering, 1),
    Strategy("split on few integers", cases.on_few_integers, 1),
    Strategy("extremes", extremes.by_extremes, 1),
)
SIMPLIFYING = (
    Strategy("simpler terms", summands.by_simpler_terms, 1, SUM, opens_sums=True),
    Strategy("factors", signs.by_factors, 0),
    Strategy("clear", denominators.by_clearing, 0, ("inv",), when=has_no_sums),
    Strategy("bound at once", hypotheses.by_bounding, 1, cap=1),
    Strategy("split on easy case", cases.on_easy_case, 1),
    Strategy("unfold plainly", unfold.by_plain_unfolding, 1, ENTRIES),
    Strategy("roots of sums", cauchy.by_roots, 1, SUM, opens_sums=True),
    Strategy("square", roots.by_squaring, 1, ("pow",), when=has_no_sums),
    Strategy("split on piece with sum", cases.on_piece_with_sum, 1, PIECES, opens_sums=True),
)
MEASURE = (
    Strategy("integrands", integrals.by_integrands, 1, ("integral",)),
    Strategy("has a mean", averages.has_a_mean, 1, ("has_mean",)),
    Strategy("exchange", averages.by_exchange, 1, ("expect",)),
    Strategy("outcomes at once", pointwise.by_outcomes, 1, AVERAGES, cap=0),
    Strategy("known averages", averages.by_known_values, 1, AVERAGES),
    Strategy("conditioning", averages.by_conditioning, 1, AVERAGES),
    Strategy("outcomes", pointwise.by_outcomes, 1, AVERAGES),
    Strategy("simpler averages", averages.by_simpler_averages, 1, AVERAGES),
    Strategy("certainty", averages.by_certainty, 1, ("prob",)),
    Strategy("symmetry", averages.by_symmetry, 2, AVERAGES),
)
SUMS = (
    Strategy("termwise", sums.termwise, 0, SUM),
    Strategy("recurrence", induction.by_recurrence, 1, ENTRIES, opens_sums=True),
    Strategy("filter", ranges.by_filter, 1, SUM),
    Strategy("rectangles", reindexing.by_rectangles, 1, SUM, opens_sums=True),
    Strategy("reverse", reindexing.by_reversing, 1, FOLDS, opens_sums=True, when=has_lemmas),
    Strategy("split on empty range", cases.on_empty_range, 1, SUM, opens_sums=True),
    Strategy("means", means.by_means, 1, ("prod", "pow"), opens_sums=True, when=has_lemmas),
    Strategy("split on member", cases.on_member, 1, ("indicator",), opens_sums=True),
    Strategy("factorwise", products.by_factor, 1, ("prod",), opens_sums=True),
    Strategy("exponentiate", tangents.by_exponentiating, 1, ("log",), opens_sums=True),
    Strategy("split on zero exponent", cases.on_zero_exponent, 1, ("pow",), opens_sums=True),
    Strategy("split on sign of ratio", cases.on_sign_of_ratio, 1, ("pow",), opens_sums=True),
    Strategy("tangents", tangents.by_tangents, 1, SUM, opens_sums=True),
    Strategy("weights", totals.by_weights, 1, SUM, opens_sums=True),
    Strategy("pairs", pairs.by_pairs, 1, SUM, opens_sums=True),
    Strategy("other sum", totals.by_other_sum, 1, SUM, opens_sums=True, when=few_facts),
    Strategy("summed bound", totals.by_summed_bound, 1, opens_sums=True, when=few_facts),
    Strategy("unfold facts", unfold.by_unfolding_facts, 1, SUM, opens_sums=True, when=few_facts),
    TOTALS,
)
REWRITING = (
    Strategy("clear with sums", denominators.by_clearing, 0, ("inv",), when=has_sums),
    Strategy(
        "induction", induction.by_induction, 1, (*FOLDS, "pow", "gamma"), opens_sums=True, when=few_facts
    ),
    Strategy("logarithm of product", products.by_logarithm, 1, ("prod",), opens_sums=True),
    Strategy("square with sums", roots.by_squaring, 1, ("pow",), when=has_sums),
    Strategy("unfold", unfold.by_unfolding, 1),
    Strategy("expand logarithms", logarithms.by_expanding, 1, ("log", "exp")),
    Strategy("take logarithms", logarithms.by_logarithms, 1, ("exp", "pow", "gamma")),
)
SOLVERS = (
    Strategy("sum of squares", squares.by_squares, 2),
    Strategy("nlsat if bounded", ground.by_nlsat, 1, when=links.are_bounded),
)
LAST_RESORTS = (
    Strategy("align interlocked", ranges.by_aligning, 1, FOLDS, opens_sums=True, when=ranges.are_interlocked),
    Strategy("split on equality", cases.on_equality, 2),
    CONDITION,
    Strategy("bound", hypotheses.by_bounding, 2),
    Strategy("split on piece", cases.on_piece, 2, PIECES),
    CLAUSE,
    Strategy("split on first integer", cases.on_first_integer, 3),
    Strategy("algebraic analysis", entry.by_algebra, 2),
)

FOR_LITERALS = (
    matrices.AT_ONCE,  # that a determinant is not 0 is seldom shown by its sign
    *AT_A_GLANCE,
    Strategy("stated integrands", integrals.by_integrands, 1, ("integral",), when=has_real_facts, cap=1),
    *(strategy for subject in SUBJECTS for strategy in subject.FIRST),
    *RESHAPING,
    *GATHERING_FACTS,
    *ARITHMETIC,
    *SIMPLIFYING,
    *MEASURE,
    *SUMS,
    *(strategy for subject in SUBJECTS for strategy in subject.LATER),
    *REWRITING,
    *SOLVERS,
    *LAST_RESORTS,
)
# What is still tried on a literal whose simplified form has resisted.
AS_IT_STANDS = (LINEAR, Strategy("bound as it stands", hypotheses.by_bounding, 1))
_BY_FORM: dict[str, tuple[Strategy, ...]] = {
    "and": (Strategy("each part", structure.each_part, 0), LINEAR),
    "or": (Strategy("one option", structure.one_option, 0), LINEAR, CONTRADICTION),
    "forall": (Strategy("for all", structure.for_all, 0),),
    "exists": (
        Strategy("witness", structure.witness, 0),
        Strategy("witness from a sum", structure.from_a_sum, 1),
        LINEAR,
        CONTRADICTION,
        CLAUSE,
    ),
    "false": (
        LINEAR,
        Strategy("nlsat", ground.by_nlsat, 1),
        TOTALS,
        CONDITION,
        Strategy("against a fact", structure.against_a_fact, 2),
        CLAUSE,
    ),
}
FOR_FORMULAS = {
    op: (*(strategy for subject in SUBJECTS for strategy in subject.FOR_FORMULAS.get(op, ())), *general)
    for op, general in _BY_FORM.items()
}
