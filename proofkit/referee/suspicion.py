"""When an edit that mends a link is evidence of a slip. A false alarm costs more trust than a miss.

A sound step that rests on prose is often one edit from something that can be proved. These tests tell such
steps from slips by what the edit does.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from ..notation.names import names_for
from ..notation.printer import naming, show
from ..read.latex.macros import texts
from ..terms.term import AVERAGES, ZERO, Term, bare, node, subterms, variables
from .context import Premise
from .edits import Edit
from .fitting import Fit, core
from .world import NoValue, Unknown, World


def one_sided(claim: Term) -> set[Term]:
    """The variables that only one side mentions, but for sizes and indices."""
    comparison = core(claim)
    if comparison.op not in ("eq", "le", "lt", "ge", "gt") or bare(comparison.args[0]).op in ("psd", "pd"):
        return set()
    left, right = (side.free for side in comparison.args)
    return {v for v in left ^ right if v in claim.free and (v.data.shape or not v.data.integer)}


def is_plausible(edit: Edit, claim: Term, mended: Term, found: Fit) -> bool:
    """`found` has worlds in which the mended link holds, and some in which the claim fails."""
    if not edit.is_telling:
        # Putting in what the prose says of a symbol leaves it on one side; a term may vanish on average.
        vanishes = edit.kind == "term" and any(
            part.op in (*AVERAGES, "sum", "integral") for part in subterms(claim)
        )
        return core(claim).op == "eq" and edit.kind != "function" and not (vanishes or one_sided(claim))
    if core(mended).op == "eq" or edit.kind == "sign":
        return True
    # An inequality that holds for small numbers, or for large ones, may rest on the prose saying which.
    is_identity = found.holds(node("eq", *core(mended).args)) if core(mended) is bare(mended) else False
    positive = [world for world in found if world.style != "signed"]
    return not is_identity or len([*found.failures(claim)]) == len(positive)


def is_idle(mended: Term, used: Sequence[Term], found: Fit) -> bool:
    """Whether the mended inequality holds for a cheap reason, such as the signs of its sides."""
    comparison = core(mended)
    if comparison.op == "eq" and bare(comparison.args[0]).op not in ("psd", "pd"):
        return False
    if one_sided(mended).difference(variables(*(fact for fact in used if ZERO not in core(fact).args))):
        return True
    with suppress(NoValue, Unknown, KeyError):
        if comparison is bare(mended):
            sides = [[world.value(side) for side in comparison.args] for world in found]
            return all(left * right < 0 for left, right in sides)
    return False


def is_another_case(edit: Edit, given: Sequence[Premise], used: Sequence[Term]) -> bool:
    """A link that differs a little from a formula above, or reverses one in a sentence, is seldom a slip."""
    if any(texts(premise.tokens) == texts(edit.link.tokens) for premise in given):
        return True
    are_signs = all(ZERO in map(bare, core(fact).args) for fact in used)
    return edit.kind == "relation" and not are_signs and any(premise.is_inline for premise in given)


def witness(world: World, claim: Term) -> dict[str, str]:
    """The plain numbers of a point at which it fails."""
    with naming(names_for(claim)):
        return {show(v): f"{world.value(v):.4g}" for v in variables(claim) if not v.data.shape}
