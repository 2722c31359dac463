"""What an author takes for granted: real powers and Γ are of positive numbers, and integrals run upwards.

A slip is sought under these conventions. A link is accepted only if it also holds outside them.
"""

from __future__ import annotations

from dataclasses import replace
from functools import cache

from ..kernel.normal import canonical
from ..read.latex.formulas import Reading
from ..terms.term import BINDERS, INFINITY, MINUS_INFINITY, ZERO, Term, make, node, subterms
from .fitting import is_equation

_COUNTS = frozenset("dijklmnrstKMNT")


def with_positive_bases(reading: Reading) -> Reading:
    """Only for an equation with no absolute value, since others may be about those very signs."""
    formula = reading.formula
    if not is_equation(formula) or any(
        part.op in ("abs", "sign") and not _is_weight(part) for part in subterms(formula)
    ):
        return reading
    if not any(
        part.op == "gamma" or (_is_power(part) and not _may_be_whole(part.args[1]))
        for part in subterms(formula)
    ):
        return reading
    return replace(reading, formula=_guarded(formula))


@cache
def oriented(term: Term) -> Term:
    """The kernel's integral has no value if it runs downwards, where a paper's changes sign."""
    if not term.args:
        return term
    found = make(term.op, tuple(map(oriented, term.args)), term.data)
    if term.op != "integral":
        return found
    x, low, high, body = found.args
    if low is MINUS_INFINITY or high is INFINITY or not (low.free or high.free):
        return found
    return node("ite", node("le", low, high), found, node("neg", node("integral", x, high, low, body)))


@cache
def with_odd_roots(term: Term) -> Term:
    """The kernel's x^(1/3) has no value below 0, where a paper's may be the real root."""
    if not term.args:
        return term
    found = make(term.op, tuple(map(with_odd_roots, term.args)), term.data)
    if term.op != "pow" or not term.args[0].free or term.args[1].free:
        return found
    base, exponent = found.args
    if (ratio := canonical(exponent)).op != "num" or ratio.data.q == 1 or ratio.data.q % 2 == 0:
        return found
    mirrored = node("pow", node("neg", base), exponent)
    return node("ite", node("ge", base, ZERO), found, node("neg", mirrored) if ratio.data.p % 2 else mirrored)


def _is_weight(part: Term) -> bool:
    """The reader writes the weights of an unnamed measure as absolute values."""
    return part.args[0].op == "apply" and part.args[0].args[0].data.name.startswith("atom")


def _is_power(term: Term) -> bool:
    return term.op == "pow" and all(part.free for part in term.args)


def _may_be_whole(exponent: Term) -> bool:
    parts = list(subterms(exponent))
    is_fraction = any(part.op in ("div", "inv", "log") for part in parts)
    return not is_fraction and all(v.data.integer or v.data.name[0] in _COUNTS for v in exponent.free)


def _runs_with(term: Term, indices: frozenset[Term]) -> bool:
    """Whether one of the indices occurs other than as a subscript."""
    parts = term.args[:1] if term.op == "shown" else term.args[1:] if term.op == "given" else term.args
    return term in indices or (
        term.op not in ("read", "apply") and any(_runs_with(part, indices) for part in parts)
    )


@cache
def _guarded(term: Term, indices: frozenset[Term] = frozenset()) -> Term:
    if not term.args or not term.free:
        return term
    count = 1 if term.op == "shown" else len(term.args)
    inner = indices | {term.args[0]} if term.op in BINDERS and term.args[0].data.integer else indices
    found = make(
        term.op, (*(_guarded(part, inner) for part in term.args[:count]), *term.args[count:]), term.data
    )
    is_real = _is_power(term) and not all(v.data.integer for v in term.args[1].free)
    is_meant = is_real or (_is_power(term) and not _may_be_whole(term.args[1])) or term.op == "gamma"
    # To take 3 - k to be positive under a sum over k would cut the sum short.
    if is_meant and not _runs_with(term.args[0], indices):
        return node("given", node("gt", found.args[0], ZERO), found)
    return found
