"""When an edit that mends a link is evidence of a slip. A false alarm costs more trust than a miss.

A sound step that rests on prose is often one edit from something that can be proved. These tests tell such
steps from slips by what the edit does.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from statistics import fmean

from ..notation.names import names_for
from ..notation.printer import naming, show
from ..read.latex.macros import texts
from ..terms.term import AVERAGES, FALSE, RELATIONS, ZERO, Term, bare, node, subterms, variables
from .context import Premise
from .edits import Edit
from .fitting import Fit, core, defined_by, is_bound, is_equation
from .world import NoValue, Unknown, World


def one_sided(claim: Term) -> set[Term]:
    """The variables that only one side mentions, but for sizes and indices."""
    comparison = core(claim)
    if comparison.op not in ("eq", "le", "lt", "ge", "gt") or bare(comparison.args[0]).op in ("psd", "pd"):
        return set()
    left, right = (side.free for side in comparison.args)
    if comparison.op != "eq":  # an indicator only makes a side smaller, whatever it tests
        tests = {v for part in subterms(claim) if part.op == "ite" for v in part.args[0].free}
        left, right = left - tests, right - tests
    else:  # nor a function's letter at an argument of a second sort, which is seldom meant
        names = {v.data.name for v in claim.free if v.type == "function"}
        twins = {
            v
            for v in claim.free
            if v.type == "function" and v.data.name[-1] == "_" and v.data.name[:-1] in names
        }
        left, right = left - twins, right - twins
    if any(part.op in ("sup", "inf") for part in subterms(claim)):  # a value may be one of those in its range
        return {v for v in left ^ right if v in claim.free and v.type == "function"}
    return {v for v in left ^ right if v in claim.free and (v.data.shape or not v.data.integer)}


def is_plausible(edit: Edit, claim: Term, mended: Term, found: Fit) -> bool:
    """`found` has worlds in which the mended link holds, and some in which the claim fails."""
    if not edit.is_telling:
        # A term may vanish on average, and to put in what the prose says of a symbol leaves it on one side.
        is_averaged = any(part.op in (*AVERAGES, "sum", "integral") for part in subterms(claim))
        is_explained = one_sided(claim) <= set(variables(*filter(is_equation, found.formulas)))
        may_vanish = edit.kind == "function" or (edit.kind == "term" and is_averaged)
        defined = {*map(defined_by, found.formulas)} if edit.kind == "letter" else set()
        gone = (one_sided(claim) ^ one_sided(mended)).union(
            () if edit.kind == "letter" else claim.free - mended.free
        )
        return is_equation(claim) and is_explained and gone <= defined and not may_vanish
    if is_equation(mended) or edit.kind == "sign":
        return True
    # An inequality that holds for small numbers, or for large ones, may rest on the prose saying which.
    is_identity = Fit(found.sorts, (), claim).holds(_tied(mended))
    return not is_identity or found.always_fails(claim)


def is_hopeless(claim: Term, found: Fit) -> bool:
    """Whether no condition, such as a small step, could save it. A chance of 0 meets any bound."""
    return any(part.op == "prob" for part in subterms(claim)) or found.always_fails(claim)


def _tied(inequality: Term) -> Term:
    comparison = bare(inequality)
    return node("eq", *comparison.args) if comparison.op in RELATIONS else FALSE


def is_tight(mended: Term, found: Fit) -> bool:
    """Whether its sides are equal where the premises hold with nothing to spare."""
    if is_equation(mended) or _tied(mended) is FALSE:
        return is_equation(mended)
    tie = node("and", _tied(mended), node("ne", bare(mended).args[0], ZERO))
    return sum(bool(world.truth(tie)) for world in found) > 1


def slack(mended: Term, found: Fit) -> float:
    """How far apart its sides typically are, from 0 to 1."""
    with suppress(NoValue, Unknown):
        if _tied(mended) is not FALSE:
            sides = [[world.value(side) for side in bare(mended).args] for world in found]
            return fmean(abs(left - right) / (abs(left) + abs(right) or 1) for left, right in sides)
    return 1


def is_idle(mended: Term, used: Sequence[Term], found: Fit) -> bool:
    """Whether the mended link holds for a cheap reason, such as x/x or the signs of its sides."""
    if any(part.op == "div" and part.free and part.args[0] is part.args[1] for part in subterms(mended)):
        return True
    if is_equation(mended):
        return False
    if one_sided(mended).difference(variables(*(fact for fact in used if not _is_sign(fact)))):
        return True
    with suppress(NoValue, Unknown):
        if core(mended) is bare(mended) and bare(mended).op in RELATIONS:
            sides = [[world.value(side) for side in bare(mended).args] for world in found]
            return all(left * right <= 0 for left, right in sides)
    return False


def _is_sign(fact: Term) -> bool:
    return is_bound(fact) and ZERO in map(bare, core(fact).args)


def is_another_case(edit: Edit, given: Sequence[Premise], used: Sequence[Term]) -> bool:
    """A link that differs a little from a formula above, or reverses one in a sentence, is seldom a slip."""
    if any(texts(premise.tokens) == texts(edit.link.tokens) for premise in given):
        return True
    are_signs = all(map(_is_sign, used))
    return edit.kind == "relation" and not are_signs and any(premise.is_inline for premise in given)


def witness(world: World, claim: Term) -> dict[str, str]:
    """The plain numbers of a point at which it fails."""
    with naming(names_for(claim)):
        return {show(v): f"{world.value(v):.4g}" for v in variables(claim) if not v.data.shape}
