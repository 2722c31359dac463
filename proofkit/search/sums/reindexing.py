"""Changes of index: reading a range backwards, and swapping sums over a triangle."""

from __future__ import annotations

from collections.abc import Iterator

from ...kernel.logic import side
from ...kernel.normal import polynomial
from ...kernel.poly import UNIT, decode
from ...terms.kinds.functions import FUNCTIONS
from ...terms.term import TRUE, Term, conjunction, in_range, new_index, node, substitute, subterms, var
from ..algebra import ENTRIES, coefficients, replace
from ..arithmetic.equations import Rewriting
from ..axioms import use
from ..lemmas.reversal import REVERSALS
from ..scope import Scope
from .links import sums_in
from .ranges import folds
from .sums import INDEX, Limits, openings, total_of

MAX_NAMES = 64


def _counts_down(fold: Term) -> Iterator[bool]:
    """For each index, exponent or other argument that moves with the fold's: is it measured from the end?"""
    index, high = fold.args[0], fold.args[2]
    for part in subterms(fold.args[4]):
        for argument in part.args if part.op in (*ENTRIES, "inv", *FUNCTIONS) else ():
            terms = decode(argument).terms if index in argument.free and argument.op != "read" else {}
            if slope := terms.get(((index, 1),)):
                yield any(terms.get(m, 0) * c * slope < 0 for m, c in decode(high).terms.items() if m)


def _runs_backwards(fold: Term, others: list[Term]) -> bool:
    """All of it counts down, or some does and it may then match another, which stays as it is."""
    downward = list(_counts_down(fold))
    is_matched = any(o is not fold and (o < fold or not any(_counts_down(o))) for o in others)
    return any(downward) and (all(downward) or is_matched)


def by_reversing(scope: Scope, goal: Term, effort: int) -> bool:
    rewriting, own = Rewriting(scope, side(goal)), folds(goal)
    for fold in own:
        index, low, high, test, body = fold.args
        if test is TRUE and _runs_backwards(fold, [other for other in own if other.op == fold.op]):
            last = (decode(low) + decode(high) - UNIT).term
            mirrored = polynomial(substitute(body, {index: node("sub", last, INDEX)}))
            values = {"a": node("array", INDEX, high, mirrored.term), "l": low, "h": high, "n": last}
            if (fact := REVERSALS[fold.op].use(scope, 0, **values)) is not None:
                rewriting.put(fold, polynomial(total_of(mirrored, (low, high), fold.op)), fact)
                break
    return rewriting.proves(goal, effort)


def _widest(limit: Term, end: int, limits: Limits) -> Term | None:
    """The furthest that an inner sum's limit goes, or the outer one's own if that is a little further."""
    start, *slope = coefficients(decode(limit), INDEX)
    if not slope:
        return limit
    if len(slope) > 1 or not slope[0].is_constant or INDEX in start.term.free:
        return None
    at_top = (slope[0].offset > 0) == bool(end)
    extreme = start + slope[0] * (decode(limits[1]) - UNIT if at_top else decode(limits[0]))
    gap = decode(limits[end]) - extreme
    return limits[end] if gap.is_constant and (gap.offset >= 0 if end else gap.offset <= 0) else extreme.term


def _as_rectangle(total: Term) -> tuple[Term, Term] | None:
    """The sum, and the same with a filter in place of an inner range that moves with the index."""
    for limits, body in openings(total):
        for inner in (a for a in body.atoms if a.op == "sum" and INDEX in a.args[1].free | a.args[2].free):
            low, high = (_widest(inner.args[1 + end], end, limits) for end in (0, 1))
            if low is None or high is None:
                continue
            index = new_index(inner)
            term = substitute(inner.args[4], {inner.args[0]: index})
            tests = [
                t
                for t, old, new in zip(
                    in_range(index, *inner.args[1:3]).args, inner.args[1:3], (low, high), strict=True
                )
                if old is not new
            ]
            wide = node("sum", index, low, high, conjunction(tests), term)
            # Whether the normal form turns the filter into its complement depends on the index's name.
            names = (var("?row", integer=True, serial=serial) for serial in range(MAX_NAMES))
            for name in (n for n in names if len(polynomial(substitute(wide, {INDEX: n})).terms) == 1):
                bodies = (body.term, replace(body.term, inner, wide))
                old, new = (node("sum", name, *limits, TRUE, substitute(b, {INDEX: name})) for b in bodies)
                return old, new
    return None


def by_rectangles(scope: Scope, goal: Term, effort: int) -> bool:
    """Sums over triangles become filtered sums over rectangles, whose order is a matter of form."""
    rewriting, sums = Rewriting(scope, side(goal)), sums_in([goal])
    for total in sums if len(sums) > 1 else ():
        if pair := _as_rectangle(total):
            gap = node("sum", *pair[0].args[:4], node("sub", *(form.args[4] for form in pair)))
            if (fact := use(scope, 1, "sum_zero", gap)) is not None:
                rewriting.put(total, polynomial(pair[1]), fact)
    return rewriting.proves(goal, effort)
