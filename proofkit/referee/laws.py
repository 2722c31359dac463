"""The instances of a law that the text recalls in letters of its own, such as log(1 + x) ≤ x."""

from __future__ import annotations

from contextlib import suppress

from ..errors import IllFormed, TooLarge
from ..terms.term import RELATIONS, ZERO, Term, bare, conjunction, node, substitute, subterms, where
from .fitting import Fit, core

MAX_LETTERS, LEAST_LIKENESS = 3, 2


def applied_law(formula: Term, claim: Term) -> Term | None:
    """Its foreign letters take the values that make a side most like a part of the claim."""
    foreign = formula.free - claim.free
    comparison = core(formula)
    if comparison.op not in RELATIONS or not 0 < len(foreign) <= MAX_LETTERS:
        return None
    if any(
        v.data.shape or v.data.integer or not all(v in side.free for side in comparison.args) for v in foreign
    ):
        return None
    best: tuple[int, dict[Term, Term]] = LEAST_LIKENESS - 1, {}
    for side in map(core, comparison.args):
        for part in (part for part in subterms(claim) if part.op == side.op):
            values: dict[Term, Term] = {}
            likeness = _matched(side, part, foreign, values)
            is_closed = all(value.free <= claim.free for value in values.values())
            if likeness > best[0] and is_closed and values.keys() == foreign:
                best = likeness, values
    alone = Fit((), (), formula)
    if not best[1] or not alone.is_met or any(alone.failures(formula)):
        return None
    # One that the text states for any value may still need a positive one.
    signs = [] if alone.holds(formula) and alone.withstands(formula) else [*best[1].values()]
    if signs and not Fit([node("gt", v, ZERO) for v in foreign], (), formula).withstands(formula):
        return None
    with suppress(IllFormed, TooLarge):
        return where(conjunction(node("gt", value, ZERO) for value in signs), substitute(formula, best[1]))
    return None


def _matched(pattern: Term, target: Term, letters: frozenset[Term], values: dict[Term, Term]) -> int:
    """How many nodes agree. Every instance is true, so those that do not are passed over."""
    pattern, target = bare(pattern), bare(target)
    if pattern in letters and target.type == pattern.type:
        return int(values.setdefault(pattern, target) is target)
    if (pattern.op, len(pattern.args), pattern.data) != (target.op, len(target.args), target.data):
        return 0
    return 1 + sum(_matched(a, b, letters, values) for a, b in zip(pattern.args, target.args, strict=True))
