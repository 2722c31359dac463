"""The instances of a law that the text recalls in letters of its own, such as log(1 + x) ≤ x."""

from __future__ import annotations

from contextlib import suppress
from functools import lru_cache

from ..clock import cpu_time
from ..errors import IllFormed, Rejected, TooLarge
from ..kernel.definedness import defined
from ..terms.term import RELATIONS, ZERO, Term, bare, conjunction, node, substitute, subterms, where
from .fitting import Fit, core
from .proving import Prover

MAX_LETTERS, LEAST_LIKENESS = 3, 2
MAX_SECONDS = 2  # for an attempt to prove a law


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
    with suppress(IllFormed, Rejected, TooLarge):
        if best[1] and (signs := _signs_needed(formula, foreign)) is not None:
            instance = substitute(formula, best[1])
            # A premise is taken to have a value, and log x ≤ x - 1 must not tell that x is positive.
            conditions = [defined(instance), *(substitute(sign, best[1]) for sign in signs)]
            return where(conjunction(conditions), instance)
    return None


@lru_cache(maxsize=256)
def _signs_needed(formula: Term, letters: frozenset[Term]) -> tuple[Term, ...] | None:
    """Those under which the kernel proves it. Otherwise the text may mean it of particular values."""
    for signs in ((), tuple(node("gt", letter, ZERO) for letter in sorted(letters))):
        seems_true = Fit(signs, (), formula).holds(formula)
        if seems_true and Prover(cpu_time() + MAX_SECONDS).used(signs, formula) is not None:
            return signs
    return None


def _matched(pattern: Term, target: Term, letters: frozenset[Term], values: dict[Term, Term]) -> int:
    """How many nodes agree. Every instance is true, so those that do not are passed over."""
    pattern, target = bare(pattern), bare(target)
    if pattern in letters and target.type == pattern.type:
        return int(values.setdefault(pattern, target) is target)
    if (pattern.op, len(pattern.args), pattern.data) != (target.op, len(target.args), target.data):
        return 0
    return 1 + sum(_matched(a, b, letters, values) for a, b in zip(pattern.args, target.args, strict=True))
