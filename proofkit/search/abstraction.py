"""Forgets what stands inside the named terms that formulas share, and reasons about the terms as wholes.

Once `gain > 0` and `loss <= most` are known, what follows from them is easier to see without their
expansions.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from ..errors import TooLarge
from ..kernel.normal import polynomial
from ..kernel.poly import is_integer
from ..terms.functions import FUNCTIONS
from ..terms.term import BINDERS, Term, is_formula, is_named, make, var


def _key(term: Term) -> Term | None:
    """The same for two named terms of one value."""
    if not is_named(term) or is_formula(term):
        return None
    try:
        poly = polynomial(term)
    except TooLarge:
        return term
    return poly.term if any(a.op not in ("var", "read") for a in poly.atoms) or len(poly.terms) > 1 else None


def _has_function(term: Term) -> bool:
    return (term.op in FUNCTIONS and term.op != "pow") or any(map(_has_function, _children(term)))


def _children(term: Term) -> tuple[Term, ...]:
    """Those that are sure to be outside every binder."""
    return (
        () if term.op in BINDERS or term.op == "read" else term.args[:1] if term.op == "shown" else term.args
    )


def _keys(formula: Term) -> Iterator[Term]:
    seen, stack = {formula}, [formula]
    while stack:
        term = stack.pop()
        if (key := _key(term)) is not None:
            yield key
        stack += [child for child in _children(term) if child not in seen]
        seen.update(_children(term))


def abstract(formulas: Sequence[Term], keep_functions: bool) -> tuple[list[Term], dict[Term, Term]]:
    """The formulas with a variable for each largest shared term, and what each variable stands for."""
    shared = Counter(key for formula in formulas for key in set(_keys(formula)))
    names: dict[Term, Term] = {}
    values: dict[Term, Term] = {}

    def visit(term: Term) -> Term:
        key = _key(term)
        if key is not None and shared[key] > 1 and not (keep_functions and _has_function(term)):
            if key not in names:
                names[key] = var("?term", is_integer(key), serial=-len(names) - 1)
                values[names[key]] = term
            return names[key]
        if term.op == "shown":
            return visit(term.args[0])
        return make(term.op, tuple(map(visit, term.args)), term.data) if _children(term) else term

    return [visit(formula) for formula in formulas], values
